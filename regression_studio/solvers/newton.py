"""Newton's method: θ ← θ - H⁻¹∇J."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.solvers.method import Method, StepOptions, Steps

_HALVINGS = 20
_ROUNDING = 1e-14
# Convergence is quadratic, so a step that gains this share of J leaves θ at machine precision.
_LAST_GAIN = 1e-15


def newton(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    value, gradient = cost.evaluate(theta)
    negligible = _LAST_GAIN**2 * 100 * abs(value)
    yield theta, value
    while gradient.any():
        step = newton_step(cost.hessian(theta), gradient)
        gain = abs(float(gradient @ step))
        if step.any() and gain <= negligible:
            return
        if options.damped:
            moved = _damped(cost, theta, value, gradient, step)
        else:
            moved = (theta - step, *cost.evaluate(theta - step)) if step.any() else None
        if moved is None:
            return
        theta, value, gradient = moved
        yield theta, value
        if step.any() and gain <= _LAST_GAIN * abs(value):
            return


def newton_step(hessian: Floats, gradient: Floats) -> Floats:
    """H⁻¹∇J; nothing along a direction in which the cost does not bend."""
    units = np.sqrt(abs(hessian.diagonal()))
    units[units == 0] = 1.0
    balanced = hessian / units / units[:, None]
    try:
        return np.linalg.solve(balanced, gradient / units) / units
    except np.linalg.LinAlgError:
        return np.linalg.lstsq(balanced, gradient / units)[0] / units


def _damped(
    cost: Cost, theta: Floats, value: float, gradient: Floats, step: Floats
) -> tuple[Floats, float, Floats] | None:
    moved = _halve_until_lower(cost, theta, value, step) if gradient @ step > 0 else None
    if moved is None:
        # Far from the minimum a logistic cost is nearly flat, and its Hessian says nothing. Added
        # curvature turns the step towards the gradient and keeps it within reach.
        stiffness = np.linalg.norm(gradient) / (1 + np.linalg.norm(theta))
        step = newton_step(cost.hessian(theta) + stiffness * np.eye(len(theta)), gradient)
        moved = _halve_until_lower(cost, theta, value, step)
    return moved


def _halve_until_lower(
    cost: Cost, theta: Floats, value: float, step: Floats
) -> tuple[Floats, float, Floats] | None:
    for halvings in range(_HALVINGS):
        trial = theta - step / 2**halvings
        trial_value, gradient = cost.evaluate(trial)
        # The last full steps improve θ by more than J can show.
        if trial_value < value + (0 if halvings else _ROUNDING * abs(value)):
            return trial, trial_value, gradient
    return None


NEWTON = Method("newton", "Newton's method", newton, invariant=True)
