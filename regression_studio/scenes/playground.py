"""The solvers let loose on a function of one parameter, with Newton undamped."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.errors import InputError
from regression_studio.families.linear import LINEAR
from regression_studio.scenes.functions import FUNCTIONS, Function
from regression_studio.solvers.method import Method, StepOptions
from regression_studio.solvers.registry import METHODS
from regression_studio.study.settings import Settings
from regression_studio.study.view_states import FunctionsState

PLAYGROUND_METHODS = {
    name: method
    for name, method in METHODS.items()
    if method.iterative
    and not (method.cannot_fit(LINEAR) or method.stochastic or method.by_coordinate)
}
FAR = 1e6
_MOST_STEPS = 400
_FLAT = 1e-5
_STEPS_TO_SEE_A_CYCLE = 8

T = TypeVar("T")
Ending = Literal["minimum", "local minimum", "maximum", "cycle", "runaway", "unsettled"]


@dataclass(frozen=True, eq=False)
class Walk:
    function: Function
    method: Method
    alpha: float
    thetas: Floats
    costs: Floats
    ending: Ending

    @property
    def last_step(self) -> int:
        return len(self.thetas) - 1


def walk(playground: FunctionsState) -> Walk:
    function = _named(FUNCTIONS, playground.function, "function")
    method = _named(PLAYGROUND_METHODS, playground.method or function.method, "method")
    start = function.start if playground.start is None else playground.start
    alpha = function.alpha if playground.alpha is None else playground.alpha
    Settings(alpha=alpha).check()
    if not abs(start) < FAR:
        raise InputError(f"The start must lie between −{FAR:,.0f} and {FAR:,.0f}.")
    assert method.steps is not None
    steps = method.steps(function, np.array([float(start)]), StepOptions(alpha, damped=False))
    thetas: list[float] = []
    with np.errstate(all="ignore"):
        for step in islice(steps, _MOST_STEPS + 1):
            thetas.append(float(np.clip(np.nan_to_num(step.theta[0], nan=FAR), -1e30, 1e30)))
            if _has_ended(function, thetas):
                break
    path = np.array(thetas)
    return Walk(function, method, alpha, path, function.value(path), _ending(function, thetas))


def _named(known: dict[str, T], name: str, kind: str) -> T:
    if name not in known:
        raise InputError(f"There is no {kind} “{name}” here. Choose from: {', '.join(known)}.")
    return known[name]


def _is_flat(function: Function, theta: float) -> bool:
    return bool(abs(function.slope(np.array(theta))) < _FLAT)


def _is_cycling(thetas: list[float]) -> bool:
    if len(thetas) <= _STEPS_TO_SEE_A_CYCLE:
        return False
    last = np.array(thetas[-_STEPS_TO_SEE_A_CYCLE:])
    return any(
        abs(last[period:] - last[:-period]).max() < 1e-4 * np.ptp(last) for period in (2, 3, 4)
    )


def _has_ended(function: Function, thetas: list[float]) -> bool:
    # Momentum can pass through a flat point at speed, so one flat step is not enough.
    at_rest = all(_is_flat(function, theta) for theta in thetas[-2:])
    return at_rest or abs(thetas[-1]) >= FAR or _is_cycling(thetas)


def _ending(function: Function, thetas: list[float]) -> Ending:
    last = thetas[-1]
    if abs(last) >= FAR:
        return "runaway"
    if not _is_flat(function, last):
        return "cycle" if _is_cycling(thetas) else "unsettled"
    if function.bend(np.array(last)) < 0:
        return "maximum"
    return "minimum" if abs(last - function.lowest) < 1e-2 else "local minimum"
