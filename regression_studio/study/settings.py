"""How a table is to be fitted, as plain values that can be saved and compared."""

import math
import sys
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, Literal

import msgspec

from regression_studio.analysis.covariance import Errors
from regression_studio.data.derived import Derived
from regression_studio.errors import InputError
from regression_studio.families.equation import EQUATION
from regression_studio.families.logistic import LOGISTIC
from regression_studio.families.registry import FAMILIES
from regression_studio.limits import (
    MAX_COMPUTED_COLUMNS,
    MAX_CONDITIONS,
    MAX_DEGREE,
    MAX_ITERATIONS,
    MAX_RESAMPLES,
    MIN_RESAMPLES,
)
from regression_studio.solvers.registry import METHODS

DEFAULT_TOLERANCE = 1e-12
FORMULA_FIELDS = ("target", "features", "degree", "interactions", "intercept")
TERM_FIELDS = ("formula", *FORMULA_FIELDS, "model", "ridge", "lasso")
Query = tuple[tuple[str, str | float], ...]


class Stage(IntEnum):
    """What is made from the settings, in order. Making one again makes all the later ones."""

    SELECTION = 0
    DESIGN = 1
    PROBLEM = 2
    RUN = 3


@dataclass(frozen=True)
class Affects:
    """What a change of a field invalidates. A field without this tag invalidates everything."""

    stage: Stage = Stage.SELECTION
    theta: bool = True
    """It says what the values of θ stand for, so a starting θ does not outlive its change."""
    only_with: str | None = None
    """Unless this other field is set, it affects only the run."""


_COLUMNS = Affects(Stage.SELECTION)
_ROWS = Affects(Stage.SELECTION, theta=False)
_TERMS = Affects(Stage.DESIGN)
_SCALING = Affects(Stage.PROBLEM)
_PENALTY = Affects(Stage.PROBLEM, theta=False)
_SOLVER = Affects(Stage.RUN, theta=False)


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """None leaves a choice to the defaults; `Study.chosen` fills in the first four."""

    target: Annotated[str | None, _COLUMNS] = None
    features: Annotated[tuple[str, ...] | None, _COLUMNS] = None
    model: Annotated[str | None, _COLUMNS] = None
    method: Annotated[str | None, _SOLVER] = None

    alpha: Annotated[float | None, _SOLVER] = None
    iterations: Annotated[int, _SOLVER] = 1500
    tolerance: Annotated[float, _SOLVER] = DEFAULT_TOLERANCE
    """0 runs all the iterations."""
    start: Annotated[tuple[float, ...] | None, _SOLVER] = None
    """θ at iteration 0, in the solver's coordinates."""
    batch_size: Annotated[int, _SOLVER] = 8
    constant_alpha: Annotated[bool, _SOLVER] = False
    """Stochastic descent keeps its α, where it would let it decay."""
    damped: Annotated[bool, _SOLVER] = True
    """Newton's method shortens a step that would raise the cost."""
    seed: Annotated[int, Affects(Stage.SELECTION, theta=False, only_with="validation")] = 0
    errors: Annotated[Errors, _SOLVER] = "classical"
    """What standard errors, p-values and intervals rest on."""
    resamples: Annotated[int, _SOLVER] = 2000

    formula: Annotated[str | None, _COLUMNS] = None
    """It stands in place of the `FORMULA_FIELDS`, which `Study.chosen` then takes from it."""
    equation: Annotated[str | None, _COLUMNS] = None
    """A curve with named parameters, in place of all the `TERM_FIELDS`."""
    degree: Annotated[int, _TERMS] = 1
    interactions: Annotated[bool, _TERMS] = False
    intercept: Annotated[bool, _COLUMNS] = True
    ridge: Annotated[float, _PENALTY] = 0.0
    lasso: Annotated[float, _PENALTY] = 0.0
    delta: Annotated[float | None, _PENALTY] = None
    """Huber's threshold, in the target's units. None takes it from the fit's own residuals."""
    bandwidth: Annotated[float | None, _PENALTY] = None
    """A local model's τ, as a distance between the scaled features. None cross-validates."""
    query: Annotated[Query, _PENALTY] = ()
    """Where a local model is fitted: pairs of a column and its value. Others are at their means."""
    weights: Annotated[str | None, _ROWS] = None
    """A column that says how much each row counts."""
    uncertainty: Annotated[str | None, _ROWS] = None
    """A column that holds each y's standard deviation."""
    scaling: Annotated[Literal["standard", "range", "none"], _SCALING] = "standard"
    powers: Annotated[Literal["scaled", "raw"], _SCALING] = "scaled"
    ddof: Annotated[Literal[0, 1], _SCALING] = 1

    validation: Annotated[float, _ROWS] = 0.0
    """The fraction of rows to hold out."""
    split: Annotated[str | None, _ROWS] = None
    """A column that marks rows as train, validation or test; or a column or condition that is
    true for the training rows and false for the test rows."""

    derived: Annotated[tuple[Derived, ...], _ROWS] = ()
    categorical: Annotated[tuple[str, ...], _COLUMNS] = ()
    """Numeric columns whose values are codes for categories."""
    baselines: Annotated[tuple[tuple[str, str], ...], _COLUMNS] = ()
    """Pairs of a column and the level that its indicators are measured against."""
    positive_class: Annotated[str | None, _COLUMNS] = None
    excluded: Annotated[tuple[int, ...], _ROWS] = ()
    """Rows, counted from 0, that are left out of the fit."""
    excluded_where: Annotated[tuple[str, ...], _ROWS] = ()
    """Conditions, such as "age < 18"."""
    faults_as_missing: Annotated[tuple[str, ...], _ROWS] = ()
    """Columns whose unreadable cells are skipped instead of refused."""

    def replace(self, **changes: Any) -> "Settings":
        """Exactly these changes. A user's edits go through `changed`."""
        return msgspec.structs.replace(self, **changes)

    def changed(self, **changes: Any) -> "Settings":
        """These changes, with whatever made sense only before them put back to its default."""
        new = self.replace(**changes)
        different = self.differences(new)
        outdated: dict[str, Any] = {}
        if "target" in different:
            features = tuple(name for name in new.features or () if name != new.target)
            outdated.update(model=None, positive_class=None, features=features or None)
        if "formula" in different and new.formula is not None:
            outdated.update({name: getattr(Settings(), name) for name in FORMULA_FIELDS})
            if self._left_side not in (None, new._left_side):
                different.add("target")
                outdated.update(model=None, positive_class=None)
        if "equation" in different and new.equation is not None:
            outdated.update({name: getattr(Settings(), name) for name in TERM_FIELDS})
            outdated.update(positive_class=None, delta=None)
            different.add("model")
            if self.equation is None:  # what suited the terms would crawl here
                outdated.update(method=None, alpha=None)
        elif self.equation is not None and (new.equation is None or new._describes_terms):
            outdated.update(equation=None, model=None)
            different.add("model")
        family = FAMILIES.get(new.model or "")
        if (
            "positive_class" in different
            and new.positive_class
            and family
            and family.scores_each_class
        ):
            outdated["model"] = LOGISTIC.name
        if any(_AFFECTS[name].theta for name in different):
            outdated["start"] = None
        if "validation" in different and new.validation:
            outdated["split"] = None
        if "split" in different and new.split is not None:
            outdated["validation"] = 0.0
        if "weights" in different and new.weights is not None:
            outdated["uncertainty"] = None
        if "uncertainty" in different and new.uncertainty is not None:
            outdated["weights"] = None
        if new.features and different & {"weights", "uncertainty"}:
            others = tuple(each for each in new.features if each not in new.weight_columns)
            if others != new.features:
                outdated.update(features=others or None, start=None)
        if different & {"target", "model", "lasso"}:
            new = new.replace(**{**outdated, **changes})
            return new if "method" in changes else new.with_a_possible_method()
        return new.replace(**{**outdated, **changes})

    @property
    def _describes_terms(self) -> bool:
        named = (self.formula, self.target, self.features)
        return named != (None, None, None) or self.model not in (None, EQUATION.name)

    @property
    def _left_side(self) -> str | None:
        if self.formula is None:
            return self.target
        left = self.formula.partition("~")[0].strip()
        return (left.removeprefix("factor(")[:-1] if left.startswith("factor(") else left).strip(
            " `"
        )

    def with_a_possible_method(self) -> "Settings":
        """Without its method, if that cannot fit the model or one that the defaults may choose."""
        method = METHODS.get(self.method or "")
        families = [FAMILIES[self.model]] if self.model in FAMILIES else FAMILIES.values()
        if self.equation is not None:
            families = [EQUATION]
        refused = method and any(method.refusal(family, self.lasso) for family in families)
        return self.replace(method=None) if refused else self

    @property
    def weight_columns(self) -> list[str]:
        return [name for name in (self.weights, self.uncertainty) if name is not None]

    def differences(self, other: "Settings") -> set[str]:
        # In lists, so that a million excluded rows are known by their identity, not one by one.
        return {name for name in _AFFECTS if [getattr(self, name)] != [getattr(other, name)]}

    def first_stage_changed(self, other: "Settings") -> Stage:
        """The stages before this one are the same for both. A run is never reused."""
        tags = (_AFFECTS[name] for name in self.differences(other))
        stages = (tag.stage for tag in tags if not tag.only_with or getattr(other, tag.only_with))
        return min(stages, default=Stage.RUN)

    def before(self, stage: Stage) -> "Settings":
        """With the fields that affect only this stage and later ones at their defaults."""
        kept = (name for name, tag in _AFFECTS.items() if tag.stage < stage)
        return Settings(**{name: getattr(self, name) for name in kept})

    def check(self) -> None:
        """Refuse values that are out of range, whatever the table."""
        if self.alpha is not None and not 0 < self.alpha < math.inf:
            raise InputError(f"The learning rate α (alpha) must be above 0, not {self.alpha:g}.")
        _check_range("The number of iterations", self.iterations, 0, MAX_ITERATIONS)
        _check_range("The degree", self.degree, 1, MAX_DEGREE)
        _check_range("The tolerance", self.tolerance, 0, 1)
        _check_range("The ridge penalty λ", self.ridge, 0)
        _check_range("The lasso penalty λ₁", self.lasso, 0)
        if self.delta is not None and not 0 < self.delta < math.inf:
            raise InputError(f"Huber's threshold δ (delta) must be above 0, not {self.delta:g}.")
        if self.bandwidth is not None and not 0 < self.bandwidth < math.inf:
            raise InputError(f"The bandwidth τ must be above 0, not {self.bandwidth:g}.")
        if len(self.weight_columns) > 1:
            raise InputError("Choose a column of weights or one of uncertainties, not both.")
        if self.equation is None and self.model == EQUATION.name:
            raise InputError("The equation model needs an equation, such as y = a * exp(-x / tau).")
        if self.equation is not None and (self.ridge or self.lasso):
            raise InputError(
                "An equation's parameters have units of their own, so it takes no ridge or lasso.",
                setting="ridge" if self.ridge else "lasso",
            )
        _check_range("The batch size", self.batch_size, 1, sys.maxsize)
        _check_range("The number of computed columns", len(self.derived), 0, MAX_COMPUTED_COLUMNS)
        _check_range("The number of conditions", len(self.excluded_where), 0, MAX_CONDITIONS)
        _check_range("The number of resamples", self.resamples, MIN_RESAMPLES, MAX_RESAMPLES)
        _check_range("The seed", self.seed, 0)
        if not 0 <= self.validation < 1:
            raise InputError(
                f"The validation fraction must be at least 0 and below 1, not {self.validation:g}."
            )
        if self.validation and self.split is not None:
            raise InputError("Choose a validation fraction or a split column, not both.")
        if self.start is not None and not all(map(math.isfinite, self.start)):
            raise InputError("Every value of the starting θ must be a finite number.")


_AFFECTS: dict[str, Affects] = {
    name: getattr(hint, "__metadata__", [Affects()])[0]
    for name, hint in Settings.__annotations__.items()
}


def _check_range(what: str, value: float, least: int, most: float = math.inf) -> None:
    if not least <= value <= most or value == math.inf:
        allowed = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"{what} must be {allowed}, not {value:,}.")
