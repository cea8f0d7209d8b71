"""A study's run as a program with some slips would have made it."""

from collections.abc import Iterator, Sequence

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import Cost
from regression_studio.homework.altered_costs import (
    OneAtATime,
    PenalisedIntercept,
    Shifted,
    Uphill,
)
from regression_studio.homework.slips import Kind, Slip, cost_factors
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint
from regression_studio.solvers.history import History
from regression_studio.solvers.loop import Goal, drive
from regression_studio.solvers.method import StepOptions
from regression_studio.solvers.newton import NEWTON
from regression_studio.study.run import Frame, Run

_NEWTON_STEPS = 100
_BLOCK_CELLS = 200_000


class Replay:
    """Descent takes all its `iterations`, as a student's loop does; the rest go to the minimum."""

    costs: Floats
    steps: Ints
    """The steps for which `thetas` has a line."""
    thetas: Floats

    def __init__(self, ours: Run, slips: tuple[Slip, ...], iterations: int) -> None:
        changes = {"alpha": ours.alpha, "iterations": _NEWTON_STEPS}
        changes.update(delta=ours.family.delta, bandwidth=ours.family.bandwidth)
        for slip in slips:
            changes.update(slip.changes)
        self.slips, self._kinds = slips, {slip.kind for slip in slips}
        self.run = run = Run(ours.study.with_settings(tolerance=1e-12, **changes), ours)
        self.descends = run.method.uses_alpha
        self.our_ends = list(dict.fromkeys((ours.settings.iterations, ours.last_step)))
        """The steps that count as the end of our own run."""
        self._coefficients: dict[int, Floats] = {}
        self._shifted = Shifted(run.problem.cost, self._shifts()) if self._has("min_max") else None
        self.cost = self._altered_cost()
        if self.descends or self.cost is not run.problem.cost:
            self._solve(iterations)
        else:
            self.costs, (self.steps, self.thetas) = run.complete().costs, run.path()
            self.thetas[-1] = run.final.theta
        if not run.method.iterative:  # so that J at θ = 0 can be checked too
            self.costs = np.array([run.problem.cost_at_zero, self.costs[-1]])
            self.steps, self.thetas = np.arange(2), np.outer([0, 1], self.thetas[-1])

    def frame_at(self, theta: Floats) -> Frame:
        return self.run.frame_at(self._shifted.unshifted(theta) if self._shifted else theta)

    def coefficients(self, line: int) -> Floats:
        if line not in self._coefficients:
            self._coefficients[line] = self.frame_at(self.thetas[line]).coefficients
        return self._coefficients[line]

    @lazy
    def likely_ends(self) -> Ints:
        """Our own count of iterations, then those that a student might have chosen."""
        steps, ours = self.steps, self.our_ends
        if not self.descends:
            return steps[-1:]
        round_counts = steps[(steps <= 10) | (steps % np.where(steps <= 100, 5, 50) == 0)]
        return self.kept([*ours, ours[0] - 1, ours[0] + 1, *round_counts.tolist()])

    def kept(self, steps: list[int]) -> Ints:
        """Those of the steps whose θ is known, once each."""
        wanted = np.array(list(dict.fromkeys(steps)))
        lines = np.searchsorted(self.steps, wanted).clip(max=len(self.steps) - 1)
        return wanted[self.steps[lines] == wanted]

    @lazy
    def printed_costs(self) -> list[tuple[tuple[Kind, ...], Floats]]:
        """The cost history, and what it becomes under each slip in working out J alone."""
        printed = []
        for kinds, costs in self._with_other_penalties():
            printed.append((kinds, costs))
            printed += [((*kinds, kind), by * costs) for kind, by in cost_factors(self.run).items()]
        return printed

    def _with_other_penalties(self) -> Iterator[tuple[tuple[Kind, ...], Floats]]:
        yield (), self.costs
        problem = self.run.problem
        if not problem.penalty or len(self.steps) < len(self.costs):
            return
        squares = self.thetas**2 / (2 * problem.total_weight)
        on_slopes, on_intercept = (
            squares @ problem.penalty.weights(problem.design.terms),
            problem.penalty.l2 * squares[:, 0],
        )
        if problem.l1 is not None:
            on_slopes = on_slopes + abs(self.thetas) @ problem.l1
        if self._has("penalised_intercept"):
            yield ("cost_free_intercept",), self.costs - on_intercept
            yield ("cost_no_penalty",), self.costs - on_intercept - on_slopes
            return
        yield ("cost_no_penalty",), self.costs - on_slopes
        if problem.design.intercept and problem.penalty.l2:
            yield ("cost_penalised_intercept",), self.costs + on_intercept

    def _has(self, kind: Kind) -> bool:
        return kind in self._kinds

    def _altered_cost(self) -> Cost:
        problem = self.run.problem
        cost: Cost = self._shifted or problem.cost
        if self._has("penalised_intercept"):
            cost = PenalisedIntercept(cost, problem.penalty.l2 / problem.total_weight)
        turns: dict[Kind, Sequence[int | slice]] = {
            "one_at_a_time": range(problem.parameter_count),
            "slopes_first": (slice(1, None), 0),
            "intercept_first": (0, slice(1, None)),
        }
        for kind in self._kinds & turns.keys():
            cost = OneAtATime(cost, self.run.alpha or 0.0, turns[kind])
        return Uphill(cost) if self._has("uphill") else cost

    def _shifts(self) -> Floats:
        """What moves each term's least value to 0."""
        problem = self.run.problem
        rows, size = problem.design.data.rows, _BLOCK_CELLS // problem.design.term_count
        least = []
        for start in range(0, len(rows), size):
            checkpoint("Scaling", start / len(rows))
            least.append(problem.scaling.matrix(rows, slice(start, start + size)).min(axis=0))
        return np.r_[0.0, -np.min(least, axis=0)[1:]]

    def _solve(self, iterations: int) -> None:
        run, count = self.run, self.run.problem.parameter_count
        method = run.method if self.descends or run.problem.penalty.l1 else NEWTON
        assert method.steps is not None
        start = np.array(run.settings.start or np.zeros(count), float)
        steps = method.steps(self.cost, start, StepOptions(run.alpha or 0.0, l1=run.problem.l1))
        history = History(next(steps))
        length, tolerance = (iterations, 0.0) if self.descends else (_NEWTON_STEPS, 1e-12)
        drive(steps, method, Goal(length, tolerance), history)
        self.costs, (self.steps, self.thetas) = history.costs, history.path()
