"""What the axes of the cost plot stand for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regression_studio.arrays import Floats
from regression_studio.scenes.geometry import logs_of
from regression_studio.study.run import Run

_MOST_WATCHED_TERMS = 100
# How much of the way to the minimum one step goes, along the steepest and flattest directions.
_STEEPEST_SHARE, _FLATTEST_SHARE = 0.1, 0.02


@dataclass(frozen=True, eq=False)
class CostScene:
    run: Run
    stepped: Run
    """Whose steps are drawn: `run`, or under the normal equation the descent it is compared to."""
    costs: Floats
    """Those of `stepped` when the scene was made."""
    log: bool
    likelihood: bool

    def heights(self, costs: ArrayLike) -> Floats:
        """Where costs stand on the vertical axis. NaN where they have no place on it."""
        values = np.asarray(costs, float)
        if self.likelihood:
            return -self.run.problem.total_weight * values
        return logs_of(values) if self.log else values


def watchable_alpha(run: Run) -> float | None:
    """A round α at which descent visibly creeps up on the fit, and still gets there.

    Auto would arrive in a step or two. It is left (None) where the valley is so narrow that
    nothing slower would finish.
    """
    if run.problem.design.term_count > _MOST_WATCHED_TERMS:
        return None
    steepest, flattest = run.problem.curvature.steepest, run.problem.curvature.flattest
    if not flattest > _FLATTEST_SHARE * steepest:
        return None
    return float(f"{max(_STEEPEST_SHARE / steepest, _FLATTEST_SHARE / flattest):.1g}")
