"""What every method of fitting provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.costs.penalty import Penalty
from regression_studio.design.scaling import Scaling
from regression_studio.families.family import Family
from regression_studio.text.latex import scalar, vector
from regression_studio.text.worked import Line


class Step(msgspec.Struct, frozen=True, gc=False):
    """A solver never alters anything that it has yielded."""

    theta: Floats
    cost: float
    working: Any = None
    """The method's own record of how it got here, such as momentum's velocity."""


Steps = Iterator[Step]
"""The start, and then each step."""


@dataclass(frozen=True, eq=False)
class StepOptions:
    alpha: float = 1.0
    batch_size: int = 1
    seed: int = 0
    damped: bool = True
    l1: Floats | None = None
    """Per θ, the weight of |θ| in J, which the gradient leaves out."""
    constant_alpha: bool = False


@dataclass(frozen=True, eq=False)
class Worksheet:
    """One step of a run, and all that its method needs in order to typeset it."""

    number: int
    theta: Floats
    gradient: Floats
    cost: RowCost
    """J over θ."""
    working: Any
    """That of this step."""
    leaving: Any
    """That of the step that follows, if the run has kept it."""
    newton_move: Callable[[], tuple[Floats, float | None]]
    """H⁻¹∇J from here, found in accurate coordinates, and the share of it that the run took."""
    arrival: Floats | None
    """θ at the step that follows, if the run has kept it."""
    is_last: bool
    options: StepOptions
    scaling: Scaling
    family: Family
    penalty: Penalty
    rank: int
    likelihood: bool
    """Write the climb of ℓ in place of the descent of J."""

    @property
    def row_count(self) -> float:
        """The m that J divides by."""
        return self.scaling.design.data.total_weight

    @property
    def weights(self) -> str:
        """What stands between Xᵀ and X, or y."""
        return "" if self.scaling.design.data.weights is None else r"\operatorname{diag}(w)"

    @property
    def is_singular(self) -> bool:
        """With a score for each class it always is: adding the same to all changes nothing."""
        return self.family.scores_each_class or (not self.penalty and self.rank < len(self.theta))

    def descent(self, symbols: str, rate: float, direction: Floats) -> Line:
        """The update θ ← θ - rate · direction, with `symbols` for what is taken away."""
        move = rf"-\; {scalar(rate)}\,{vector(direction)}"
        return self.update(f"- {symbols}", move, self.theta - rate * direction)

    def update(self, symbols: str, move: str, arrival: Floats, note: str = "") -> Line:
        when = f"This leads to step {self.number + 1:,}."
        if self.is_last:
            when = "The run ends here; this is what one more step would do."
        remark = f"{note} Every θ changes at once, each from the old values. {when}".strip()
        numbers = f"= {vector(self.theta)}", move, f"= {vector(arrival)}"
        return Line("Update", (rf"\theta \leftarrow \theta {symbols}",), numbers, remark)


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    label: str
    steps: Callable[[Any, Floats, StepOptions], Steps] | None
    """From a cost and a starting θ. None for a method that needs no iterations."""
    typeset: Callable[[Worksheet], list[Line]]
    script: str
    """Its part of the exported script, as a Jinja template within `script.py.j2`."""
    script_has_b_apart: bool = False
    """In the notation of w and b, its script steps the two apart. Any other has them stacked."""
    auto_alpha: Callable[[Curvature, StepOptions], float] | None = None
    cannot_fit: Callable[[Family], str | None] = lambda family: None
    takes_l1: bool = False
    needs_hessian: bool = False
    by_coordinate: bool = False
    """A step moves each θ in turn, and the last step is the optimum to all its digits."""
    stability: float | None = None
    """On a quadratic cost the method is stable for α below this, divided by L."""
    monotone: bool = False
    """With a stable α, no step raises the cost."""
    stochastic: bool = False
    adaptive: bool = False
    """Each θ has a step size of its own, so a factor on the gradient cancels, and a singular fit
    does not end at the least norm."""
    invariant: bool = False
    """It makes the same predictions in any coordinates, so it runs in the most accurate ones, and
    it stops by itself at machine precision."""
    is_proper_name: bool = False

    @property
    def iterative(self) -> bool:
        return self.steps is not None

    @property
    def uses_alpha(self) -> bool:
        return self.auto_alpha is not None

    @property
    def in_prose(self) -> str:
        """The label as it stands inside a sentence."""
        if self.is_proper_name:
            return self.label
        return self.label.lower() if self.iterative else f"the {self.label.lower()}"

    def refusal(self, family: Family, l1: float = 0.0) -> str | None:
        """Why it cannot fit this family, with this lasso penalty."""
        if l1 and not self.takes_l1:
            return (
                f"The lasso has a corner at 0, which {self.in_prose} cannot take. Use coordinate "
                "descent or gradient descent."
            )
        return self.cannot_fit(family)

    def uses(self, setting: str) -> bool:
        """Whether this setting, if it is one of the solver's, has any effect."""
        own = {
            "alpha": self.uses_alpha,
            "batch_size": self.stochastic,
            "damped": self.invariant and self.needs_hessian,
        }
        own["constant_alpha"] = self.stochastic
        return own.get(
            setting, self.iterative or setting not in ("iterations", "tolerance", "start")
        )
