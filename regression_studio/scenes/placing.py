"""The cells that a place on the fit plot stands for, where each axis is a column as it stands."""

import math
from dataclasses import dataclass

from regression_studio.errors import InputError
from regression_studio.study.run import Run


@dataclass(frozen=True)
class Placing:
    across: str
    up: str | None
    """None where the height only chooses the class."""
    target: str
    classes: tuple[float, ...]
    """The target's value for each class, if it has them."""
    shared: dict[str, float]
    """What else a new row needs to be fitted: constant features, and the mark for training."""

    def moved(self, place: tuple[float, float], pixel: tuple[float, float]) -> dict[str, float]:
        """Without the digits that a pixel cannot tell."""
        x, y = (
            round(v, -math.floor(math.log10(p))) + 0.0 for v, p in zip(place, pixel, strict=True)
        )
        if self.up is None:
            return {self.across: x, self.target: self.classes[y > 0.5]}
        return {self.across: x, self.up: y}

    def added(
        self, place: tuple[float, float], pixel: tuple[float, float], place_of_class: int
    ) -> dict[str, float]:
        label = {self.target: self.classes[place_of_class]} if self.classes else {}
        return self.shared | label | self.moved(place, pixel)


def placing(run: Run, shown: tuple[int, ...]) -> Placing:
    """For a plot of the inputs at these positions. An InputError says why there is none."""
    selection, table = run.selection, run.study.table
    if not shown or not selection.encoder.settled_by(shown):
        raise InputError("Points can be edited with one feature, or with two and a class target.")
    if selection.encoder.offset and run.family.has_link:
        raise InputError("With an offset, edit the counts in the table.")
    variables, target = [selection.encoder.inputs[j] for j in shown], selection.target.name
    if any(map(selection.encoder.labels, shown)):
        raise InputError("Points can be edited only where the features are numbers.")
    if run.family.scores_each_class and len(shown) < 2:
        raise InputError("Points of several classes can be edited with two features.")
    names = [variable.column for variable in variables]
    others = [*selection.constants, *({run.settings.split or ""} & set(run.study.full_table.names))]
    if computed := [name for name in (*names, target, *others) if name not in table.by_name]:
        raise InputError(f"“{computed[0]}” is computed, so edit its source in the table.")
    index = selection.rows.index
    row = 0 if index is None else index[0]
    shared = {name: float(table.by_name[name].values[row]) for name in others}
    up = names[1] if len(names) == 2 else None if selection.classes else target
    return Placing(names[0], up, target, _class_values(run), shared)


def _class_values(run: Run) -> tuple[float, ...]:
    target, labels = run.selection.target, run.selection.classes or ()
    try:
        return tuple(float(target.levels.index(c) if target.levels else c) for c in labels)
    except ValueError:
        raise InputError("Points can be edited only where the target has two classes.") from None
