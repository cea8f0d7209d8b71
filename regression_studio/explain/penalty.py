"""Words for the picture of a penalty."""

from regression_studio.costs.penalty import Penalty
from regression_studio.scenes.penalty import Touch


def region_label(penalty: Penalty) -> str:
    if penalty.l1 and penalty.l2:
        return "Elastic net"
    return "Lasso's diamond" if penalty.l1 else "Ridge's circle"


def touch_sentence(touch: Touch, names: list[str]) -> str:
    """`names` are those of the two θ."""
    dropped = [name for name, theta in zip(names, touch.point, strict=True) if not theta]
    if not touch.penalty:
        return "There is no penalty yet. Drag the slider to add one."
    if not touch.penalty.l1:
        return "A circle has no corners, so θ shrinks but does not stop at 0."
    if len(dropped) == 2:
        return "The region has shrunk to a point: both are exactly 0."
    if dropped:
        return f"They touch at a corner, where {dropped[0]} is exactly 0."
    return "They touch on a side, so neither is 0. Raise λ₁ to reach a corner."


def touch_details(touch: Touch, held: bool) -> list[str]:
    """`held` says that the model has other slopes."""
    return [
        "The contours are of the cost without the penalty. No point in the shaded region has a "
        "larger penalty than the best fit, which is where the lowest contour reaches it.",
        "The other parameters are held at the best fit, so the contours move with it." * held,
        "Without a penalty the cost falls for ever." * (not touch.has_minimum),
    ]
