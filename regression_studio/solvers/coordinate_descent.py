"""Coordinate descent: each θ in turn is moved to where it is best, with the others held."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.sparse import exact_minimum, sweep
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import vector
from regression_studio.text.worked import Line

_HALVINGS = 60
_SWEEPS, _SWEEPS_WHEN_LARGE, _LARGE = 100, 10, 200_000
_SCRIPT = """\
{% if not lasso %}
l1 = np.zeros(n)
{% endif %}
{% if at_optimum and (rank is none or ridge or lasso) %}
iterations = 100_000  # the app finishes a long zigzag with an exact solve; this goes on sweeping
{% endif %}
for i in range(iterations):
    g, H, new = gradient(theta), hessian(theta), theta.copy()
    for j in np.flatnonzero(H.diagonal()):
        free = new[j] - (g[j] + H[j] @ (new - theta)) / H[j, j]
        new[j] = np.sign(free) * max(abs(free) - l1[j] / m / H[j, j], 0)
    for halving in range(60):  # damp a sweep that would raise the cost
        if J(new) <= J(theta) * (1 + 1e-14):
            break
        new = (theta + new) / 2
    else:
        break  # only rounding is left
    theta, change = new, abs(new - theta).max()
    if change <= 1e-14 * abs(theta).max():
        break
"""


def coordinate_descent(cost: RowCost, theta: Floats, options: StepOptions) -> Steps:
    """A step is one sweep over a quadratic model of the cost. Between correlated terms sweeps
    zigzag for very long, so late steps solve that model exactly. The working says which."""
    is_large = max(cost.row_count, len(theta)) * len(theta) > _LARGE
    sweeps, exact = _SWEEPS_WHEN_LARGE if is_large else _SWEEPS, False
    l1 = np.zeros_like(theta) if options.l1 is None else options.l1
    value, gradient = cost.evaluate(theta)
    while True:
        yield Step(theta, value, exact)
        sweeps, exact = sweeps - 1, sweeps <= 0
        moved = proximal_step(cost, theta, value, gradient, l1, exact)
        if moved is None:
            return
        theta, value, gradient = moved


def swept(step: Step | None) -> bool:
    """Whether this step was reached one θ at a time, and not by solving for them together."""
    return step is not None and not step.working


def proximal_step(
    cost: RowCost, theta: Floats, value: float, gradient: Floats, l1: Floats, exact: bool
) -> tuple[Floats, float, Floats] | None:
    """θ, J and its gradient after one step, damped if need be; None if nothing can be gained."""
    trial = (exact_minimum if exact else sweep)(cost.hessian(theta), gradient, theta, l1)
    for _ in range(_HALVINGS):
        if np.array_equal(trial, theta):
            break
        lower, slope = cost.evaluate(trial)
        if lower <= value * (1 + 1e-14):
            return trial, lower, slope
        trial = (theta + trial) / 2
    return None


def _typeset(sheet: Worksheet) -> list[Line]:
    rule = r"\theta_j - \frac{1}{H_{jj}}\frac{\partial J}{\partial\theta_j}"
    remark = "Each θ in turn moves to where J is least, and the next sees its new value."
    if sheet.penalty.l1:
        rule = rf"S\left({rule},\; \frac{{\lambda_1}}{{m H_{{jj}}}}\right)"
        remark += " S(v, t) moves v towards 0 by t and stops there, which is what drops a term."
    arrival = sheet.arrival
    if arrival is None:
        l1 = np.zeros_like(sheet.theta) if sheet.options.l1 is None else sheet.options.l1
        arrival = sweep(sheet.cost.hessian(sheet.theta), sheet.gradient, sheet.theta, l1)
    when = "The run ends here; this is one more sweep." if sheet.is_last else "This is one sweep."
    if sheet.working:
        when = "Sweeps would zigzag for long, so here the terms in play are solved for together."
    numbers = (
        f"= {vector(sheet.theta)}",
        rf"-\; {vector(sheet.theta - arrival)}",
        f"= {vector(arrival)}",
    )
    return [
        Line("One coordinate", (rf"\theta_j \leftarrow {rule}",), (), remark),
        Line("Update", (r"\theta \leftarrow \theta - \text{moves}",), numbers, when),
    ]


COORDINATE_DESCENT = Method(
    name="cd",
    label="Coordinate descent",
    steps=coordinate_descent,
    typeset=_typeset,
    script=_SCRIPT,
    takes_l1=True,
    adaptive=True,
    by_coordinate=True,
    needs_hessian=True,
)
