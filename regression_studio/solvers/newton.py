"""Newton's method: θ ← θ - H⁻¹∇J."""

from typing import NamedTuple

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.design.linalg import nonzero, without_rounding
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import kept, matrix, vector
from regression_studio.text.worked import Line, T

_HALVINGS = 20
ROUNDING = 1e-14
# Convergence is quadratic, so a step that gains this share of J leaves θ at machine precision.
LAST_GAIN = 1e-15
_SCRIPT = """\
{% set singular = rank is not none and not ridge %}
{% if singular %}
# H is singular. Moving only in the directions V that change a prediction gives the least norm.
V = np.linalg.svd(X, full_matrices=False)[2][:{{ rank }}].T
{% endif %}
{% if family.scores_each_class %}
# Adding the same to every class's score changes nothing, so move only in their differences.
V = np.kron(np.linalg.svd(np.eye(K) - 1 / K)[0][:, :-1], {{ "V" if singular else "np.eye(p)" }})
{% set singular = true %}
{% endif %}
{% if singular and start and iterations %}
theta = V @ V.T @ theta
{% endif %}
for i in range(iterations):{{ "  # the last few only polish the digits" if at_optimum else "" }}
    g, H = gradient(theta), hessian(theta)
{% if not family.quadratic and family.has_terms and start and damped %}
    stiffness = np.linalg.norm(g) / (1 + np.linalg.norm(theta))
    if np.linalg.eigvalsh({{ "V.T @ H @ V" if singular else "H" }})[0] < 1e-9 * stiffness:
        H += stiffness * np.eye(n)  # far out, J is flat and H says nothing
{% endif %}
{% if singular %}
    step = V @ np.linalg.solve(V.T @ H @ V, V.T @ g)
{% else %}
{% if family.has_terms %}
    step = np.linalg.solve(H, g)
{% else %}
    units = np.sqrt(abs(H.diagonal())) + 1e-300
    step = np.linalg.lstsq(H / units / units[:, None], g / units, rcond=None)[0] / units
{% if damped %}
    if g @ step < 0:  # J curves downwards here, so step as if it curved upwards
        curvatures, axes = np.linalg.eigh(H / units / units[:, None])
        step = axes @ (g / units @ axes / np.maximum(abs(curvatures), 1e-8)) / units
{% endif %}
{% endif %}
{% endif %}
{% if not family.quadratic and damped %}
    while J(theta - step) > J(theta) * (1 + 1e-14):  # damp a step that would raise the cost
        step /= 2
{% endif %}
    theta = theta - step
"""


class Move(NamedTuple):
    """How a step was reached from the one before."""

    direction: Floats
    """H⁻¹∇J there."""
    share: float | None = 1.0
    """How much of it was taken; None if no part lowered J, and the run turned downhill."""


def newton(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    value, gradient = cost.evaluate(theta)
    negligible = LAST_GAIN**2 * 100 * abs(value)
    yield Step(theta, value)
    while gradient.any():
        direction = newton_direction(cost.hessian(theta), gradient)
        gain = abs(float(gradient @ direction))
        if direction.any() and gain <= negligible:
            return
        if options.damped:
            moved = _damped(cost, theta, value, gradient, direction)
        elif direction.any():
            moved = theta - direction, *cost.evaluate(theta - direction), 1.0
        else:
            return
        if moved is None:
            return
        theta, value, gradient, share = moved
        yield Step(theta, value, Move(direction, share))
        if direction.any() and gain <= LAST_GAIN * abs(value):
            return


def newton_direction(hessian: Floats, gradient: Floats) -> Floats:
    """H⁻¹∇J; nothing along a direction in which the cost does not curve."""
    units = np.sqrt(abs(hessian.diagonal()))
    units[units == 0] = 1.0
    balanced = hessian / units / units[:, None]
    try:
        return np.linalg.solve(balanced, gradient / units) / units
    except np.linalg.LinAlgError:
        return np.linalg.lstsq(balanced, gradient / units)[0] / units


_Moved = tuple[Floats, float, Floats, float | None]
"""θ, J, its gradient, and the share of the direction that was taken."""


def _damped(
    cost: Cost, theta: Floats, value: float, gradient: Floats, direction: Floats
) -> _Moved | None:
    if gradient @ direction > 0 and (moved := _halve_until_lower(cost, theta, value, direction)):
        return moved
    # Far from the minimum a cost can be nearly flat, and its Hessian says nothing. Added
    # curvature turns the step towards the gradient and keeps it within reach.
    stiffness = np.linalg.norm(gradient) / (1 + np.linalg.norm(theta))
    hessian = cost.hessian(theta)
    turned = _downhill(hessian, gradient)
    if turned is None:
        turned = newton_direction(hessian + stiffness * np.eye(len(theta)), gradient)
    moved = _halve_until_lower(cost, theta, value, turned)
    return moved and (*moved[:3], None)


def _downhill(hessian: Floats, gradient: Floats) -> Floats | None:
    """Where J curves downwards, as only an equation's can: the step as if it curved upwards."""
    units = nonzero(np.sqrt(abs(hessian.diagonal())))
    balanced = hessian / units / units[:, None]
    if not np.isfinite(balanced).all():
        return None
    curvatures, axes = np.linalg.eigh(balanced)
    if curvatures[0] > -1e-8 * len(gradient):
        return None
    return axes @ (gradient / units @ axes / np.maximum(abs(curvatures), 1e-8)) / units


def _halve_until_lower(cost: Cost, theta: Floats, value: float, direction: Floats) -> _Moved | None:
    for halvings in range(_HALVINGS):
        trial = theta - direction / 2**halvings
        trial_value, gradient = cost.evaluate(trial)
        # The last full steps improve θ by more than J can show.
        if trial_value < value + (0 if halvings else ROUNDING * abs(value)):
            return trial, trial_value, gradient, 0.5**halvings
    return None


def _typeset(sheet: Worksheet) -> list[Line]:
    direction, share = sheet.newton_move()
    slope = r"\nabla\ell(\theta)" if sheet.likelihood else r"\nabla J(\theta)"
    step = f"H^{{{'+' if sheet.is_singular else '-1'}}}{slope}"
    remark = "H is singular, so its pseudo-inverse H⁺ stands in for an inverse." * sheet.is_singular
    lines = [_hessian(sheet), Line("Newton's step", (step,), (f"= {vector(direction)}",), remark)]
    arrival = sheet.theta - direction if sheet.arrival is None else sheet.arrival
    if share is None:
        remark = "The run did not take this step as it stands. This is where it went."
        return [*lines, Line("Update", (r"\theta",), (rf"\leftarrow {vector(arrival)}",), remark)]
    part = rf"\frac{{1}}{{{round(1 / share)}}}\," * (share < 1)
    note = "The full step would raise the cost, so it is shortened." * (share < 1)
    return [
        *lines,
        sheet.update(f"- {part}{step}", rf"-\; {part}{vector(direction)}", arrival, note),
    ]


def _hessian(sheet: Worksheet) -> Line:
    count, family = len(sheet.theta), sheet.family
    values = without_rounding(sheet.cost.hessian(sheet.theta)[np.ix_(kept(count), kept(count))])
    gram, remark = (
        f"X{T}{sheet.weights}WX",
        f"W is diagonal, and holds {family.notation.curvature} for each row.",
    )
    if not family.has_terms:
        bends = "w^{(i)}" * bool(sheet.weights) + r"(h - y)^{(i)}\,\nabla^2 h^{(i)}"
        gram = rf"\left(D{T}{sheet.weights}D + \sum_i {bends}\right)"
        remark = "Levenberg-Marquardt leaves out the sum, which can make J curve downwards."
    elif family.quadratic:
        gram, remark = (
            f"X{T}{sheet.weights}X",
            "It is the same everywhere, so one step reaches the minimum.",
        )
    if family.scores_each_class:
        gram = rf"X{T}{sheet.weights}W_{{kl}}X"
        remark = f"H has a block for each two classes. W holds {family.notation.curvature} by row."
    gram = sheet.penalty.latex_added(gram, sheet.scaling.design.terms)
    symbols = rf"H = \frac{{1}}{{m}}{gram}"
    if sheet.likelihood:
        symbols, values = f"H = -{gram}", -sheet.row_count * values
    return Line("Hessian", (symbols,), (f"= {matrix(values, count, count)}",), remark)


NEWTON = Method(
    name="newton",
    label="Newton's method",
    steps=newton,
    typeset=_typeset,
    script=_SCRIPT,
    invariant=True,
    needs_hessian=True,
    is_proper_name=True,
)
