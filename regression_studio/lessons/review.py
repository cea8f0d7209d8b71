"""What is amiss in a step that a teacher is writing, and the figures that its words quote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from regression_studio.errors import InputError
from regression_studio.lessons.conditions import all_hold, parse
from regression_studio.lessons.course import Course, quoted_figures, texts_of
from regression_studio.lessons.draft import FIGURE_NAMES, alone
from regression_studio.lessons.figures import Facts, Value, figures_in, is_figure
from regression_studio.lessons.lesson import Lesson, Step
from regression_studio.study.run import solve
from regression_studio.text.phrases import quoted

# Braces after a command, a ^, a _ or other braces are LaTeX's.
_MEANT_AS_FIGURE = re.compile(r"(?<![\w^}\]])\{([A-Za-z][\w.]+)\}")


@dataclass(frozen=True)
class Review:
    warnings: tuple[str, ...]
    quoted: dict[str, Value]


class Reviewer:
    """It keeps the last step's runs, so that typing fits nothing again."""

    def __init__(self) -> None:
        self._known: tuple[Lesson, Facts, Facts | None] | None = None

    def review(self, lesson: Lesson, step: Step) -> Review:
        warnings = [] if lesson.plain else list(_misspelt(step))
        if any(map(figures_in, lesson.recap)):
            warnings.append("The recap belongs to no run, so it cannot quote a figure.")
        try:
            facts, solved = self._facts(alone(lesson, step))
        except InputError as error:
            return Review((f"This step cannot be fitted. {error}", *warnings), {})
        values = {name: facts.value(name) for name in sorted(quoted_figures(step))}
        warnings += [
            f"This step’s run has no {quoted(name)}, so a dash is shown."
            for name, value in values.items()
            if value is None
        ]
        try:
            warnings += _of_comparisons(step, facts, solved)
        except InputError as error:
            warnings.append(str(error))
        return Review(tuple(warnings), values)

    def _facts(self, lesson: Lesson) -> tuple[Facts, Facts | None]:
        """Of the step, and of its solution."""
        known = self._known
        if known is None or known[0] != lesson:
            course, step, solved = Course(lesson), lesson.steps[0], None
            facts = course.work(step).facts
            if solution := step.solution:
                run = solve(course.study(step, solution.settings), facts.run)
                frame = run.last_step if solution.frame is None else solution.frame
                solved = Facts(run, facts.others, frame, solution.options or step.options)
            known = self._known = lesson, facts, solved
        return known[1:]


def _misspelt(step: Step) -> Iterator[str]:
    for name in dict.fromkeys(_MEANT_AS_FIGURE.findall("\n".join(texts_of(step)))):
        if not is_figure(name):
            like = get_close_matches(name.lower(), FIGURE_NAMES, 1)
            hint = f"Did you mean {quoted(like[0])}?" if like else "It is shown as written."
            yield f"There is no figure called {quoted(name)}. {hint}"


def _of_comparisons(step: Step, facts: Facts, solved: Facts | None) -> Iterator[str]:
    for condition in map(parse, step.goal):
        for name in (condition.figure, condition.other):
            is_named = isinstance(name, str) and is_figure(name)
            if is_named and all(each.value(str(name)) is None for each in (facts, solved or facts)):
                yield f"The goal needs {quoted(str(name))}, which this step’s run does not have."
    if step.goal and all_hold(step.goal, facts):
        yield "The goal is already met when the step begins."
    elif step.goal and solved and not all_hold(step.goal, solved):
        yield "What Show me sets up does not meet the goal."
    if step.goal and not step.task.strip():
        yield "The goal is shown beside what there is to try, and that is empty."
    for claim in step.claims:
        if not parse(claim).holds(facts):
            yield f"The claim {quoted(claim)} is not true of this step’s run."
