"""Decides whether a boundary can separate the classes, so that no best logistic fit exists."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.design import Design
from regression_studio.progress import checkpoint

_TASK = "Checking whether the classes overlap"
_ROWS_AT_ONCE = 1000
_ON_THE_BOUNDARY = 1e-10
_CLEAR_OF_IT = 1e-7


@dataclass(frozen=True)
class Separation:
    complete: bool
    """A boundary is known that leaves no row on it."""
    columns: tuple[str, ...] = ()
    """The columns that each separate the classes alone."""


def find_separation(design: Design, cost_reached: float) -> Separation | None:
    """`cost_reached` is the lowest J that a solver has got to."""
    # One row on the wrong side of the boundary, or on it, costs log 2 by itself.
    complete = cost_reached * len(design.data) < math.log(2)
    if found := _by_one_column(design):
        return found
    return Separation(complete) if complete or _can_be_separated(design) else None


def _by_one_column(design: Design) -> Separation | None:
    positive = design.data.y > 0
    found: dict[str, bool] = {}
    for j, variable in enumerate(design.variables):
        checkpoint(_TASK, j / len(design.variables))
        values = design.data.rows.variable(j)
        ones, zeros = values[positive], values[~positive]
        for below, above in ((zeros.max(), ones.min()), (ones.max(), zeros.min())):
            can_cut = design.intercept or below <= 0 <= above
            if below <= above and can_cut and variable.value_count > 1:
                complete = below < above if design.intercept else below < 0 < above
                found[variable.column] = found.get(variable.column, False) or bool(complete)
    for column in _columns_with_a_pure_baseline(design):
        found.setdefault(column, False)
    if not found:
        return None
    complete = any(found.values())
    return Separation(complete, tuple(name for name, full in found.items() if full == complete))


def _columns_with_a_pure_baseline(design: Design) -> list[str]:
    """The baseline level has no indicator of its own, but separates like any other."""
    in_other_levels: dict[str, Floats] = {}
    for j, variable in enumerate(design.variables):
        if variable.level is not None and design.intercept:
            so_far = in_other_levels.get(variable.column, 0.0)
            in_other_levels[variable.column] = so_far + design.data.rows.variable(j)
    y = design.data.y
    return [name for name, other in in_other_levels.items() if np.ptp(y[other == 0]) == 0]


def _can_be_separated(design: Design) -> bool:
    """Whether some direction puts no row on the wrong side and some row on the right one.

    A linear programme finds the best such direction for a few rows. Rows that it gets wrong are
    added until there are none, or until no direction is left.
    """
    from scipy.optimize import linprog

    margins = _Margins(design)
    chosen = np.arange(len(design.data))[design.data.rows.evenly(_ROWS_AT_ONCE)]
    objective = -margins.total()
    tight = {"primal_feasibility_tolerance": _ON_THE_BOUNDARY}
    while True:
        checkpoint(_TASK)
        bounds = -margins.of(chosen).T
        result = linprog(objective, bounds, np.zeros(len(chosen)), bounds=(-1, 1), options=tight)
        if not result.success or -result.fun < _CLEAR_OF_IT:
            return False
        distances = margins.along(result.x)
        wrong = np.setdiff1d(np.flatnonzero(distances < -_ON_THE_BOUNDARY), chosen)
        if not len(wrong):
            return bool(distances.max() > _CLEAR_OF_IT)
        chosen = np.concatenate([chosen, wrong[np.argsort(distances[wrong])[:_ROWS_AT_ONCE]]])


class _Margins:
    """Rows as unit vectors, turned towards their own class.

    Columns are divided by their typical size, not their spread, so a far point hides nothing.
    """

    def __init__(self, design: Design) -> None:
        self._basis, self._rows = design.basis, design.data.rows
        self._kept = design.independence.triangle.kept
        self._signs = 2 * design.data.y - 1
        sample = abs(self._basis.values(self._rows, self._rows.evenly(_ROWS_AT_ONCE)))[self._kept]
        typical = [np.median(line[line > 0]) if line.any() else 1.0 for line in sample]
        self._sizes = np.array(typical)[:, None]

    def _unit(self, block: Floats, signs: Floats) -> Floats:
        block = block[self._kept] / self._sizes
        return block * (signs / np.maximum(np.linalg.norm(block, axis=0), 1e-300))

    def of(self, positions: Ints) -> Floats:
        return self._unit(self._basis.values(self._rows, positions), self._signs[positions])

    def total(self) -> Floats:
        blocks = self._basis.blocks(self._rows, _TASK)
        return np.sum([self._unit(b, self._signs[part]).sum(axis=1) for part, b in blocks], axis=0)

    def along(self, direction: Floats) -> Floats:
        blocks = self._basis.blocks(self._rows, _TASK)
        return np.concatenate([direction @ self._unit(b, self._signs[part]) for part, b in blocks])
