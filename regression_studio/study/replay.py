"""A run shown as if it were still under way, so that nothing drawn from it tells how it ends."""

from dataclasses import replace

from regression_studio.arrays import Floats, Ints
from regression_studio.study.run import Frame, Run


class Replay(Run):
    """It never finishes, and grows as `reached` is raised."""

    def __init__(self, whole: Run) -> None:
        vars(self).update(vars(whole))
        self.whole, self.reached, self.status = whole, 0, None

    @property
    def last_step(self) -> int:
        return self.reached

    @property
    def costs(self) -> Floats:
        return self.whole.costs[: self.reached + 1]

    def frame(self, step: int) -> Frame:
        return replace(self.whole.frame(min(step, self.reached)), run=self)

    def path(self) -> tuple[Ints, Floats]:
        steps, points = self.whole.path()
        return steps[steps <= self.reached], points[steps <= self.reached]
