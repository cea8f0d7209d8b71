"""Levenberg-Marquardt: θ ← θ - (DᵀD + μS²)⁻¹Dᵀ(f - y), where D is the Jacobian of an equation f."""

from typing import NamedTuple

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.costs.residual_squares import ResidualSquares
from regression_studio.design.linalg import nonzero, norms
from regression_studio.families.family import Family
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import scalar, vector
from regression_studio.text.worked import Line, T

FIRST_DAMPING = 1e-3
_MOST_DAMPING = 1e14
_NO_SLOPE = 1e-13  # along a direction this flat, the parameters cannot be told apart
_HIDDEN_GAIN = 1e-10
_MOST_IDLE = 20
_SCRIPT = """\
mu, S = 1e-3, np.zeros(n)
for i in range(iterations):
    D, r = jacobian(theta) * root_w[:, None], (f(theta) - y) * root_w
    S = np.maximum(S, np.linalg.norm(D, axis=0) + 1e-300)  # each parameter's own scale
    while True:  # raise the damping mu until the step lowers the cost
        stacked = np.vstack([D / S, np.sqrt(mu) * np.eye(n)])
        step = np.linalg.lstsq(stacked, np.r_[r, np.zeros(n)], rcond=None)[0] / S
        if J(theta - step) <= J(theta) * (1 + 1e-13) or mu > 1e14:
            break
        mu *= 4
    if mu > 1e14:
        break
    theta, mu = theta - step, mu / 5
"""


class Damped(NamedTuple):
    """How a step was reached from the one before."""

    move: Floats
    damping: float


def levenberg_marquardt(cost: ResidualSquares, theta: Floats, options: StepOptions) -> Steps:
    value, damping, last_gain = cost.value(theta), FIRST_DAMPING, np.inf
    scales: Floats = np.zeros(len(theta))
    idle = 0
    yield Step(theta, value)
    while idle < _MOST_IDLE and np.isfinite(factor := cost.linearised(theta)).all():
        lengths = norms(factor[:, :-1])
        scales = nonzero(np.maximum(scales, lengths) if scales.any() else lengths)
        left, sizes, right = np.linalg.svd(factor[:-1, :-1] / scales)
        sizes = np.where(sizes > _NO_SLOPE * sizes[0], sizes, np.inf)
        parts = np.where(sizes < np.inf, factor[:-1, -1] @ left, 0.0)
        gain = float(parts @ parts) / 2
        # J is blurred by the rounding of f, which is about as large as θ's share in it.
        blur = 4 * EPSILON * float(lengths @ abs(theta))
        noise = blur * (blur + 2 * value**0.5)
        is_last = gain <= _HIDDEN_GAIN * value + noise
        if is_last and not 0 < gain < last_gain:
            return
        # Once J no longer shows the gain, undamped steps go on while they keep shrinking.
        last_gain, damping = (gain, 0.0) if is_last else (np.inf, damping or FIRST_DAMPING**3)
        # Along a very flat direction, even a little damping leaves a gain too small to see.
        unseen = min(_HIDDEN_GAIN * value + 10 * noise, gain / 2)
        while damping and _promised(parts, sizes, damping) < unseen:
            damping /= 10
        while True:
            move = (parts / (sizes + damping / sizes)) @ right / scales
            lower = cost.value(theta - move)
            if lower < value + is_last * (_HIDDEN_GAIN * value + 10 * noise):
                break
            if is_last or damping > _MOST_DAMPING:
                return
            damping *= 4
        # Where a slope vanishes at the minimum, the promised gain never comes.
        idle = idle + 1 if not is_last and value - lower < 1e-13 * value else 0
        theta, value = theta - move, lower
        yield Step(theta, value, Damped(move, damping))
        damping /= 5


def _promised(parts: Floats, sizes: Floats, damping: float) -> float:
    """How far J would fall with this damping, if f were linear in θ."""
    shares = 1 / (1 + damping / sizes / sizes)
    return float(parts**2 @ (shares * (2 - shares))) / 2


def _cannot_fit(family: Family) -> str | None:
    if family.has_terms:
        return "Levenberg-Marquardt fits typed equations. For this model, use Newton's method."
    return None


def _typeset(sheet: Worksheet) -> list[Line]:
    rule = rf"d = \left(D{T}{sheet.weights}D + \mu S^2\right)^{{-1}}D{T}{sheet.weights}(h - y)"
    if sheet.leaving is None:
        return [Line("Step", (rule,), (), "The run ends here, since no step does better.")]
    move, damping = sheet.leaving
    remark = (
        "With the damping μ at 0 this is the Gauss-Newton step; a large μ turns it downhill and "
        "shortens it. μ rises when a step fails and falls when one works. S holds the lengths of "
        "D's columns."
    )
    return [
        Line("Damping", (r"\mu",), (f"= {scalar(damping, 3)}",)),
        Line("Step", (rule,), (f"= {vector(move)}",), remark),
        sheet.update("- d", rf"-\; {vector(move)}", sheet.theta - move),
    ]


LEVENBERG_MARQUARDT = Method(
    name="lm",
    label="Levenberg-Marquardt",
    steps=levenberg_marquardt,
    typeset=_typeset,
    script=_SCRIPT,
    cannot_fit=_cannot_fit,
    invariant=True,
    is_proper_name=True,
)
