"""How a table is to be fitted, as plain values that can be saved and compared."""

import math
import sys
from typing import Any, Literal

import msgspec

from regression_studio.data.derived import Derived
from regression_studio.errors import InputError
from regression_studio.limits import (
    MAX_COMPUTED_COLUMNS,
    MAX_CONDITIONS,
    MAX_DEGREE,
    MAX_ITERATIONS,
)

Model = Literal["linear", "logistic"]
Comparison = Literal["<", "<=", "=", "!=", ">=", ">"]

DEFAULT_TOLERANCE = 1e-12
THETA_SETTINGS = (
    *("target", "features", "model", "degree", "interactions", "intercept"),
    *("categorical", "baselines", "positive_class", "scaling", "powers", "ddof"),
)
"""These say what the values of θ stand for, so a starting θ does not outlive a change of one."""


class Condition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Picks the rows where `column` compares so with `value`: a number, or a level's label."""

    column: str
    comparison: Comparison
    value: float | str


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """None leaves a choice to the defaults; `Study.chosen` fills in the first four."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    model: Model | None = None
    method: str | None = None

    alpha: float | None = None
    iterations: int = 1500
    tolerance: float = DEFAULT_TOLERANCE
    """0 runs all the iterations."""
    start: tuple[float, ...] | None = None
    """θ at iteration 0, in the solver's coordinates."""
    batch_size: int = 8
    damped: bool = True
    """Newton's method shortens a step that would raise the cost."""
    seed: int = 0

    degree: int = 1
    interactions: bool = False
    intercept: bool = True
    ridge: float = 0.0
    scaling: Literal["standard", "range", "none"] = "standard"
    powers: Literal["scaled", "raw"] = "scaled"
    ddof: Literal[0, 1] = 1

    validation: float = 0.0
    """The fraction of rows to hold out."""
    split: str | None = None
    """A column that marks rows as train, validation or test."""

    derived: tuple[Derived, ...] = ()
    categorical: tuple[str, ...] = ()
    """Numeric columns whose values are codes for categories."""
    baselines: tuple[tuple[str, str], ...] = ()
    """Pairs of a column and the level that its indicators are measured against."""
    positive_class: str | None = None
    excluded: tuple[int, ...] = ()
    """Rows, counted from 0, that are left out of the fit."""
    excluded_where: tuple[Condition, ...] = ()
    faults_as_missing: tuple[str, ...] = ()
    """Columns whose unreadable cells are skipped instead of refused."""

    def replace(self, **changes: Any) -> "Settings":
        return msgspec.structs.replace(self, **changes)

    def check(self) -> None:
        """Refuse values that are out of range, whatever the table."""
        if self.alpha is not None and not 0 < self.alpha < math.inf:
            raise InputError(f"The learning rate α (alpha) must be above 0, not {self.alpha:g}.")
        _check_range("The number of iterations", self.iterations, 0, MAX_ITERATIONS)
        _check_range("The degree", self.degree, 1, MAX_DEGREE)
        _check_range("The tolerance", self.tolerance, 0, 1)
        _check_range("The ridge penalty λ", self.ridge, 0)
        _check_range("The batch size", self.batch_size, 1, sys.maxsize)
        _check_range("The number of computed columns", len(self.derived), 0, MAX_COMPUTED_COLUMNS)
        _check_range("The number of conditions", len(self.excluded_where), 0, MAX_CONDITIONS)
        _check_range("The seed", self.seed, 0)
        if not 0 <= self.validation < 1:
            raise InputError(
                f"The validation fraction must be at least 0 and below 1, not {self.validation:g}."
            )
        if self.validation and self.split is not None:
            raise InputError("Choose a validation fraction or a split column, not both.")
        if self.start is not None and not all(map(math.isfinite, self.start)):
            raise InputError("Every value of the starting θ must be a finite number.")


def _check_range(what: str, value: float, least: int, most: float = math.inf) -> None:
    if not least <= value <= most or value == math.inf:
        allowed = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"{what} must be {allowed}, not {value:,}.")
