"""What the axes of the cost plot stand for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regression_studio.arrays import Floats
from regression_studio.study.run import Run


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
            return -self.run.problem.row_count * values
        if self.log:
            return np.log10(values, out=np.full_like(values, np.nan), where=values > 0)
        return values
