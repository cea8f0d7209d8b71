"""The quantities behind one step of a run, worked out again for showing."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import Cost
from regression_studio.progress import checkpoint
from regression_studio.solvers import adam, momentum, stochastic
from regression_studio.solvers.method import StepOptions
from regression_studio.solvers.newton import newton_step
from regression_studio.study.frame import Frame
from regression_studio.study.run import Run

_ROUNDING = 1e-13
_TASK = "Working out this step"


def gram(run: Run, terms: list[int]) -> Floats:
    """These lines and columns of XᵀX."""
    factor = run.problem.scaling.factor[:, terms]
    return _without_rounding(factor.T @ factor)


def moments(run: Run, terms: list[int]) -> Floats:
    """These entries of Xᵀy."""
    return run.problem.design.reduction.target @ run.problem.scaling.factor[:, terms]


def hessian(frame: Frame, terms: list[int]) -> Floats:
    return _without_rounding(frame.run.problem.cost.hessian(frame.theta)[np.ix_(terms, terms)])


def _without_rounding(matrix: Floats) -> Floats:
    """Centred terms add up to 0, which is not to be shown as 4e-15."""
    sizes = np.sqrt(matrix.diagonal())
    return np.where(abs(matrix) < _ROUNDING * np.outer(sizes, sizes), 0.0, matrix)


@dataclass(frozen=True, eq=False)
class NewtonMove:
    step: Floats
    """H⁻¹∇J."""
    share: float | None
    """How much of it was taken; None if the run went another way."""
    arrival: Floats


def newton_move(frame: Frame) -> NewtonMove:
    """In the workspace, as the run does it: H itself can be singular, or nearly."""
    run, problem = frame.run, frame.run.problem
    cost, point = problem.workspace_cost, problem.workspace.point(frame.beta)
    gradient = cost.evaluate(point)[1]
    move = newton_step(cost.hessian(point), gradient)
    step = problem.scaling.to_theta @ problem.beta_at(move)
    after = run.frame(frame.step + 1)
    if after.step != frame.step + 1 or not step.any():
        return NewtonMove(step, 1.0, frame.theta - step)
    taken = frame.theta - after.theta
    slack = 1e-4 * np.linalg.norm(taken) + 1e-9 * np.linalg.norm(frame.theta)
    shares = (0.5**halvings for halvings in range(60))
    share = next((s for s in shares if np.linalg.norm(taken - s * step) <= slack), None)
    return NewtonMove(step, share, after.theta)


def batch_at(frame: Frame) -> Ints:
    """The positions, among the training rows, of the batch that this step looks at."""
    run = frame.run
    batches = stochastic.batches(run.problem.row_count, run.settings.batch_size, run.settings.seed)
    for step, _ in enumerate(islice(batches, frame.step)):
        if not step % 100:
            checkpoint(_TASK, step / frame.step)
    return next(batches)


class Memory:
    """What momentum and Adam carry from step to step, which a run does not record.

    The solver is run again up to the frame, with this standing in for its cost.
    """

    def __init__(self, frame: Frame) -> None:
        run = frame.run
        self._cost: Cost = run.problem.cost
        self.velocity: Floats = np.zeros(len(frame.theta))
        self.moments = adam.Moments(len(frame.theta))
        assert run.method.steps is not None and run.alpha is not None
        steps = run.method.steps(self, run.frame(0).theta, StepOptions(run.alpha))
        for step, _ in enumerate(islice(steps, frame.step + 1)):
            checkpoint(_TASK, step / (frame.step + 1))

    def evaluate(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self._cost.evaluate(theta)
        self.velocity = momentum.next_velocity(self.velocity, gradient)
        self.moments.add(gradient)
        return value, gradient
