"""A lesson made ready to teach: its tables built, its steps turned into studies and figures."""

from collections.abc import Iterator
from dataclasses import dataclass

from regression_studio.data.samples.tables import load_sample
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.lessons import conditions
from regression_studio.lessons.figures import Facts, Value, figures_in
from regression_studio.lessons.lesson import Lesson, Step
from regression_studio.lessons.tables import restore
from regression_studio.scenes.playground import walk
from regression_studio.study.pins import Pin, Pinned
from regression_studio.study.run import solve
from regression_studio.study.samples import SAMPLES
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.study.view_states import FunctionsState
from regression_studio.text.phrases import quoted


@dataclass(frozen=True)
class Worked:
    """A step's runs, and the figures that its texts quote."""

    facts: Facts
    quoted: dict[str, Value]


class Course:
    """Creating one checks the lesson, and names the step at fault."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._tables = {name: restore(name, stored) for name, stored in lesson.tables.items()}
        for position, step in enumerate(lesson.steps, 1):
            try:
                self._check(step)
            except InputError as error:
                raise InputError(f"Step {position}: {error}") from error

    def study(self, step: Step, settings: Settings | None = None) -> Study:
        return Study(self._table(step.data), settings or step.settings)

    def pinned(self, step: Step) -> Pinned:
        return tuple(
            Pin(
                pin.name,
                Study(self._table(pin.data or step.data), pin.settings),
                position if pin.colour is None else pin.colour,
            )
            for position, pin in enumerate(step.pins)
        )

    def work(self, step: Step) -> Worked:
        run = solve(self.study(step))
        others = {
            f"pin{position}": solve(pin.study, run)
            for position, pin in enumerate(self.pinned(step), 1)
        }
        if step.guess:
            others["before"] = solve(self.study(step, step.guess.before), run)
        facts = Facts(
            run, others, run.last_step if step.frame is None else step.frame, step.options
        )
        return Worked(facts, {name: facts.value(name) for name in quoted_figures(step)})

    def _table(self, name: str) -> Table:
        return self._tables.get(name) or load_sample(name)

    def _check(self, step: Step) -> None:
        for name in (step.data, *(pin.data for pin in step.pins if pin.data)):
            if name in self._tables:
                continue
            if name not in SAMPLES:
                raise InputError(f"The data {quoted(name)} is no sample, nor a table in the file.")
            load_sample(name)  # now, so that turning to the step never waits for a file
        parts = [part for part in (step, step.guess, step.solution) if part]
        for options in filter(None, (part.options for part in parts)):
            walk(options[FunctionsState])
        for settings in _all_settings(step):
            settings.check()
        for text in (*step.goal, *step.claims):
            conditions.parse(text)


def texts_of(step: Step) -> tuple[str, ...]:
    guess = (step.guess.question, *step.guess.choices) if step.guess else ()
    return step.title, step.text, step.task, *guess


def quoted_figures(step: Step) -> set[str]:
    return {name for text in texts_of(step) for name in figures_in(text)}


def _all_settings(step: Step) -> Iterator[Settings]:
    yield step.settings
    yield from (pin.settings for pin in step.pins)
    if step.guess:
        yield step.guess.before
    if step.solution and step.solution.settings:
        yield step.solution.settings
