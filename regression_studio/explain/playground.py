"""Words for the playground of functions."""

from regression_studio.scenes.playground import Walk
from regression_studio.text.numbers import number

CONVEX = "Linear and logistic costs are convex: no local minima."
CONVEX_AT_LENGTH = (
    "Descent can get stuck in a local minimum of functions like these. It cannot in regression: "
    "the linear and logistic costs are convex, and have none."
)

_ENDINGS = {
    "minimum": "Reached the global minimum, θ = {theta}, in {steps}.",
    "local minimum": "Stuck in a local minimum, at θ = {theta}.",
    "maximum": "Stopped on a maximum, θ = {theta}: J′ = 0 there too.",
    "cycle": "It cycles for ever, and never settles.",
    "runaway": "It overshoots, and flies off.",
    "unsettled": "Not at a minimum after {steps}.",
}


def walk_note(walk: Walk, step: int) -> str:
    """How the walk ended or, before its last step, where it is."""
    theta = number(round(float(walk.thetas[step]), 3))
    if step < walk.last_step:
        return f"Step {step}: θ = {theta}, J = {number(float(walk.costs[step]))}"
    return _ENDINGS[walk.ending].format(theta=theta, steps=f"{step} step{'s' * (step != 1)}")
