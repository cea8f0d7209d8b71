"""A lesson that a teacher is putting together. Each function returns a new one."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from regression_studio.data.samples.tables import load_sample
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.files import printable
from regression_studio.lessons.conditions import parse
from regression_studio.lessons.figures import FIGURES, PER_TERM
from regression_studio.lessons.lesson import (
    MAX_STEPS,
    MAX_TEXT,
    VERSION,
    Guess,
    Lesson,
    Step,
    StoredPin,
    StoredTable,
)
from regression_studio.lessons.tables import store
from regression_studio.limits import MAX_PINS
from regression_studio.study.samples import SAMPLES
from regression_studio.study.saved import SavedDocument

EMPTY = Lesson(version=VERSION, title="My lesson", steps=())
GOALS = {
    "No goal": (),
    "The run converges": ("status = converged",),
    "The run diverges": ("status = diverged",),
    "J is within 1% of its minimum": ("excess < 1",),
    "J is within 10% of its minimum": ("excess < 10",),
}
_USUAL_FIGURES = "cost", "steps", "alpha", "theta0", "theta1", "r_squared", "validation_cost"
_OTHER_FIGURES = *FIGURES, *(f"{name}1" for name in PER_TERM), "prediction", "precision", "recall"
FIGURE_NAMES = tuple(dict.fromkeys([*_USUAL_FIGURES, *sorted(_OTHER_FIGURES)]))
"""Those that the editor offers. It takes any."""


def with_capture(
    lesson: Lesson, position: int, document: SavedDocument, *, update: bool = False, **scene: Any
) -> Lesson:
    """Insert a step that shows this document, or make the step there show it.

    `scene` holds the other fields that are captured.
    """
    if len(lesson.steps) >= MAX_STEPS and not update:
        raise InputError(f"A lesson can have up to {MAX_STEPS} steps.")
    if len(document.pins) > MAX_PINS:
        raise InputError(f"A lesson step can have up to {MAX_PINS} pinned runs.")
    tables, study = dict(lesson.tables), document.study
    used = dict.fromkeys([study.table, *(pin.study.table for pin in document.pins)])
    taken = {name for step in lesson.steps for name in _data_of(step)}
    taken |= {table.name for table in used if _is_sample(table)}
    names = {table: _carry(table, tables, taken) for table in used}
    pins = tuple(
        StoredPin(
            name=pin.name[:MAX_TEXT],
            data=None if pin.study.table is study.table else names[pin.study.table],
            settings=pin.study.settings,
            colour=pin.colour,
        )
        for pin in document.pins
    )
    data = names[study.table]
    old = lesson.steps[position] if update else Step(data=data)
    step = replace(old, data=data, settings=study.settings, pins=pins, **scene)
    steps = (*lesson.steps[:position], step, *lesson.steps[position + update :])
    return with_steps(replace(lesson, tables=tables), steps)


def with_steps(lesson: Lesson, steps: Sequence[Step]) -> Lesson:
    """Tables that no step uses are dropped, so that removed data is not handed out."""
    used = {name for step in steps for name in _data_of(step)}
    tables = {name: table for name, table in lesson.tables.items() if name in used}
    return replace(lesson, steps=tuple(steps), tables=tables)


def alone(lesson: Lesson, step: Step) -> Lesson:
    """A lesson of only what this step sets up, which stands however unfinished its words are."""
    guess = step.guess and Guess(question="", choices=("", ""), answer=1, before=step.guess.before)
    bare = replace(step, title="", text="", task="", goal=(), claims=(), guess=guess)
    return with_steps(replace(EMPTY, tables=lesson.tables), [bare])


def shows(lesson: Lesson, step: Step, table: Table) -> bool:
    """Whether this is the step's table."""
    if step.data not in lesson.tables:
        return table.name == step.data and _is_sample(table)
    return _packed(store(table)) == _packed(lesson.tables[step.data])


def blank_guess(lesson: Lesson, position: int) -> Guess:
    """The class thinks over the step before or, if that has other data, over a fit not begun."""
    step, last = lesson.steps[position], lesson.steps[max(position - 1, 0)]
    blank = partial(Guess, question="", choices=("", ""), answer=1)
    if position and last.data == step.data:
        return blank(before=last.settings, frame=last.frame, views=last.views, options=last.options)
    # With the step's own α, the verdict could give the answer away.
    not_begun = step.settings.replace(method="gd", alpha=None, iterations=1)
    return blank(before=not_begun, frame=0, views=("fit",))


def unfinished(lesson: Lesson) -> str:
    """What must be filled in before the lesson is taken; empty if nothing."""
    for place, step in enumerate(lesson.steps, 1):
        if step.guess and not all(map(str.strip, (step.guess.question, *step.guess.choices))):
            return f"The guess in step {place} lacks its question or one of its answers."
        try:
            for comparison in (*step.goal, *step.claims):
                parse(comparison)
        except InputError as error:
            return f"Step {place}: {error}"
    return "" if lesson.steps else "The lesson has no steps yet."


def _data_of(step: Step) -> list[str]:
    return [step.data, *(pin.data for pin in step.pins if pin.data)]


def _is_sample(table: Table) -> bool:
    return table.name in SAMPLES and table is load_sample(table.name)


def _packed(table: StoredTable) -> bytes:
    """Bytes compare equal where NaNs do not."""
    return msgspec.msgpack.encode(table)


def _carry(table: Table, tables: dict[str, StoredTable], taken: set[str]) -> str:
    """The name by which steps find this table, which is added to `tables` if need be."""
    if _is_sample(table) and table.name not in tables:
        return table.name
    stored, stem = store(table), printable(table.name) or "table"
    packed = _packed(stored)
    for name, known in tables.items():
        if _packed(known) == packed:
            return name
    candidates = (stem if copy == 1 else f"{stem} {copy}" for copy in count(1))
    name = next(name for name in candidates if name not in taken and name not in tables)
    tables[name] = stored
    return name
