"""What a lesson's handout says. Its page is `resources/templates/handout.html.j2`."""

from dataclasses import dataclass

from regression_studio.data.cells import cell_text
from regression_studio.errors import InputError
from regression_studio.lessons.course import Course
from regression_studio.lessons.figures import fill
from regression_studio.lessons.lesson import Step
from regression_studio.progress import checkpoint
from regression_studio.study.pins import Pinned
from regression_studio.study.run import Run
from regression_studio.study.view_states import PanesState, ViewStates

_MOST_ROWS, _MOST_COLUMNS = 12, 8


@dataclass(frozen=True)
class Sheet:
    """A step, or the guess before it, with the figures filled in."""

    number: int
    step: Step
    title: str
    text: str
    run: Run
    frame: int | None
    views: tuple[str, ...]
    options: ViewStates
    pins: Pinned = ()
    task: str = ""
    choices: tuple[str, ...] = ()
    """Only a guess has any."""
    answer: int | None = None
    solution: str = ""

    @property
    def table(self) -> list[list[str]]:
        """A line for each column in use, if the step speaks of a table that is small enough."""
        panes, selection = self.options[PanesState], self.run.selection
        columns, rows = (*selection.features, selection.target), self.run.study.table.row_count
        listed = (
            self.step.guess.controls if self.step.guess and self.choices else self.step.controls
        )
        is_shown = (
            panes.data or panes.solver_x or panes.wide_table or "data_table" in (listed or ())
        )
        if not is_shown or rows > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
            return []
        return [[c.name, *(cell_text(c, row) for row in range(rows))] for c in columns]


def sheets(course: Course, *, answers: bool) -> list[Sheet]:
    """Without `answers`, a step that asks for a guess is only that question."""
    steps, found = course.lesson.steps, []
    for number, step in enumerate(steps, 1):
        checkpoint("Fitting the lesson’s steps", number / len(steps))
        try:
            found += _sheets_of(course, number, step, answers)
        except InputError as error:
            raise InputError(f"Step {number} cannot be fitted. {error}") from error
    return found


def _sheets_of(course: Course, number: int, step: Step, answers: bool) -> list[Sheet]:
    worked, guess, found = course.work(step), step.guess, []

    def worded(text: str) -> str:
        return fill(text, worked.quoted.get, plain=course.lesson.plain)

    if guess:
        question = Sheet(
            *(number, step, "Guess first", worded(guess.question), worked.facts.others["before"]),
            *(guess.frame, guess.views or step.views, guess.options or step.options),
            choices=tuple(map(worded, guess.choices)),
            answer=guess.answer if answers else None,
        )
        found.append(question)
    if answers or not guess:
        shown = Sheet(
            *(number, step, worded(step.title), worded(step.text), worked.facts.run),
            *(None if step.play else step.frame, step.views, step.options, course.pinned(step)),
            task=worded(step.task),
            solution=solution_text(step) if answers else "",
        )
        found.append(shown)
    return found


def solution_text(step: Step) -> str:
    """What Show me changes, by the names that settings and options have in the file."""
    solution, changes = step.solution, {}
    if solution is None:
        return ""
    if new := solution.settings:
        changes = {name: getattr(new, name) for name in sorted(step.settings.differences(new))}
    for view in solution.options.__struct_fields__ if solution.options else ():
        old, state = getattr(step.options, view), getattr(solution.options, view)
        differing = (n for n in state.__struct_fields__ if getattr(state, n) != getattr(old, n))
        changes |= {f"{view}.{name}": getattr(state, name) for name in differing}
    if solution.frame is not None:
        changes["iteration"] = solution.frame
    return ", ".join(f"{name} = {_written(value)}" for name, value in changes.items())


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    return f"{value:g}" if isinstance(value, float) else "auto" if value is None else str(value)
