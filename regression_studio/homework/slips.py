"""The usual ways in which a student's program differs from ours."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT
from regression_studio.solvers.registry import exact_method
from regression_studio.study.run import Run

Kind = Literal[
    "gradient_no_half",
    "gradient_no_mean",
    "gradient_neither",
    "uphill",
    "one_at_a_time",
    "slopes_first",
    "intercept_first",
    "intercept_last",
    "penalised_intercept",
    "no_penalty",
    "penalty_no_half",
    "penalty_no_mean",
    "ddof",
    "scaling",
    "min_max",
    "powers",
    "alpha",
    "start",
    "exact",
    "iterations",
    "cost_no_half",
    "cost_no_mean",
    "cost_neither",
    "cost_no_penalty",
    "cost_penalised_intercept",
    "cost_free_intercept",
]

_USUAL_ALPHAS = (0.01, 0.1, 0.03, 0.3, 1.0, 0.001, 0.003, 0.05, 0.5, 0.0001)
IN_TURN: tuple[Kind, ...] = ("one_at_a_time", "slopes_first", "intercept_first")
_BEYOND_SETTINGS = (*IN_TURN, "uphill", "penalised_intercept", "min_max", "intercept_last")
COST_KINDS: dict[Kind, Kind] = {
    "gradient_no_half": "cost_no_half",
    "gradient_no_mean": "cost_no_mean",
    "gradient_neither": "cost_neither",
}
"""For each factor on the gradient, the same factor on J. Together they are one slip."""


@dataclass(frozen=True)
class Slip:
    kind: Kind
    changes: dict[str, Any] = field(default_factory=dict)
    """The settings that have its effect on θ, as far as settings can."""

    @property
    def is_setting(self) -> bool:
        """Whether `changes` is the whole of its effect on θ."""
        return self.kind not in _BEYOND_SETTINGS


def cost_factors(run: Run) -> dict[Kind, float]:
    rows = run.problem.total_weight
    return {"cost_no_half": 2, "cost_no_mean": rows, "cost_neither": 2 * rows}


def variations(run: Run) -> list[tuple[Slip, ...]]:
    """No slip, then each that can change this run's θ, then the pairs that go together."""
    steps, order, penalty = list(_step_slips(run)), list(_order_slips(run)), list(_penalties(run))
    scalings, powers, alphas = list(_scalings(run)), list(_powers(run)), list(_alphas(run))
    exact = list(_exact(run))
    singles = [*exact, *steps, *order, *penalty, *scalings, *powers, *alphas, *_others(run)]
    pairs = [
        *product(exact, scalings + penalty + powers),
        *product(steps, order + penalty),
        *product(steps + order + penalty + alphas, scalings),
        *product(order, penalty + alphas),
        *product(steps + order + penalty + scalings, powers),
    ]
    return [(), *((slip,) for slip in singles), *pairs]


def _step_slips(run: Run) -> Iterator[Slip]:
    # A factor on the gradient is a factor on α. Adam divides it out again.
    if run.alpha and not run.method.adaptive:
        factors = cost_factors(run)
        for kind, cost_kind in COST_KINDS.items():
            yield Slip(kind, {"alpha": run.alpha * factors[cost_kind]})


def _order_slips(run: Run) -> Iterator[Slip]:
    count = run.problem.parameter_count
    if run.method is not GRADIENT_DESCENT or count < 2:
        return
    if count <= 50:
        yield Slip("one_at_a_time")
    if run.problem.design.intercept:
        yield Slip("slopes_first")
        if count > 2:
            yield Slip("intercept_first")


def _penalties(run: Run) -> Iterator[Slip]:
    ridge, lasso, count = run.settings.ridge, run.settings.lasso, run.problem.total_weight
    if ridge and run.settings.intercept:
        yield Slip("penalised_intercept")
    if ridge or lasso:
        yield Slip("no_penalty", {"ridge": 0.0, "lasso": 0.0})
        if ridge:
            yield Slip("penalty_no_half", {"ridge": 2 * ridge})
        yield Slip("penalty_no_mean", {"ridge": ridge * count, "lasso": lasso * count})


def _scalings(run: Run) -> Iterator[Slip]:
    settings = run.settings
    if settings.scaling == "standard":
        yield Slip("ddof", {"ddof": 1 - settings.ddof})
    else:
        yield Slip("scaling", {"scaling": "standard", "ddof": 1})
        yield Slip("scaling", {"scaling": "standard", "ddof": 0})
    for scaling in ("range", "none"):
        if scaling != settings.scaling:
            yield Slip("scaling", {"scaling": scaling})
    if settings.intercept:
        yield Slip("min_max", {"scaling": "range"})


def _powers(run: Run) -> Iterator[Slip]:
    if run.settings.degree > 1:
        yield Slip("powers", {"powers": "raw" if run.settings.powers == "scaled" else "scaled"})


def _alphas(run: Run) -> Iterator[Slip]:
    if run.alpha:
        yield from (Slip("alpha", {"alpha": a}) for a in _USUAL_ALPHAS if a != run.alpha)


def _exact(run: Run) -> Iterator[Slip]:
    if run.alpha:
        yield Slip("exact", {"method": exact_method(run.family, run.settings.lasso).name})


def _others(run: Run) -> Iterator[Slip]:
    if run.alpha:
        ones = (1.0,) * run.problem.parameter_count
        yield Slip("start", {"start": None if run.settings.start else ones})
        yield Slip("uphill")
