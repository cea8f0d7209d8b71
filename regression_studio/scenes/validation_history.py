"""The cost on the validation rows along a run."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.progress import checkpoint
from regression_studio.study.run import Run

_ROWS_TO_SCORE = 5_000_000


def validation_costs(run: Run) -> tuple[Ints, Floats]:
    """At up to a few hundred steps, closer together early on, where the cost falls fastest."""
    data = run.selection.held_out["validation"]
    count = min(max(_ROWS_TO_SCORE // len(data), 8), 150)
    last = run.last_step
    wanted = np.r_[np.geomspace(1, last + 1, count) - 1, np.linspace(0, last, count)].round()
    frames = [run.frame(step) for step in np.unique(wanted).astype(int).tolist()]
    costs = []
    for frame in frames:
        checkpoint("Scoring the validation rows", frame.step / max(last, 1))
        costs.append(run.problem.mean_loss(frame.estimate, data))
    return np.array([frame.step for frame in frames]), np.array(costs)
