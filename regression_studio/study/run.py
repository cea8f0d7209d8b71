"""The steps that a solver takes for a study."""

import math
import time
from dataclasses import replace

import numpy as np

from regression_studio.analysis.collinearity import Collinearity
from regression_studio.analysis.inference import Inference
from regression_studio.arrays import Floats, Ints
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem
from regression_studio.solvers.history import History
from regression_studio.solvers.loop import Goal, Status, drive
from regression_studio.solvers.method import StepOptions, Steps
from regression_studio.solvers.methods import method_named
from regression_studio.study.frame import Frame
from regression_studio.study.selection import Selection
from regression_studio.study.settings import DEFAULT_TOLERANCE, Settings
from regression_studio.study.study import Study
from regression_studio.text.phrases import first_few

_LOOSEST_OPTIMUM = 1e-8  # a looser tolerance stops a run, but does not make it the best fit
_COMPARISON_WORK = 20_000_000


def solve(study: Study, previous: "Run | None" = None) -> "Run":
    return Run(study, previous).complete()


class Run:
    """Creating one finds the optimum and records step 0; `complete` takes the steps.

    Another thread may read it meanwhile. Whatever `previous` has already worked out and still holds
    is reused, so a new α, λ or scaling does not touch the rows.
    """

    def __init__(self, study: Study, previous: "Run | None" = None) -> None:
        self.study = study
        self.settings = settings = study.chosen
        self.method = method_named(settings.method or "")
        reusable = previous is not None and previous.selection.serves(study)
        self.selection: Selection = (
            previous.selection if previous and reusable else Selection(study)
        )
        self.problem: Problem = _problem(self.selection, settings, previous)
        self.optimum = self.problem.optimum
        self.optimal_cost = None if self.optimum is None else self.optimum.cost
        self.status: Status | None = None
        """None until the run has finished."""
        self.seconds = 0.0
        """Time spent taking steps."""
        self.alpha = self._choose_alpha() if self.method.uses_alpha else None
        self._start = self._checked_start()
        self._history = History(self.problem.design.term_count)
        self._goal = Goal(
            settings.iterations,
            settings.tolerance,
            self.optimal_cost,
            self.problem.cost_at_zero,
            quadratic=not self.problem.logistic,
        )
        with np.errstate(all="ignore"):
            self._steps = self._begin()
            point, cost = next(self._steps)
        if not cost < 1e280:
            raise InputError("The starting θ is so large that its cost cannot be represented.")
        self._history.add(point, cost)

    def complete(self) -> "Run":
        if self.status is None:
            began = time.perf_counter()
            iterative = self.method.iterative
            status = (
                drive(self._steps, self.method, self._goal, self._history) if iterative else None
            )
            self.seconds = time.perf_counter() - began
            self._steps = iter(())
            self.status = status or "solved"
        return self

    @property
    def finished(self) -> bool:
        return self.status is not None

    @property
    def last_step(self) -> int:
        return self._history.last_step

    @property
    def costs(self) -> Floats:
        """J at every step so far, from iteration 0."""
        return self._history.costs

    @property
    def at_optimum(self) -> bool:
        tolerance = min(max(self.settings.tolerance, DEFAULT_TOLERANCE), _LOOSEST_OPTIMUM)
        return self.finished and self._goal.is_met(self._history.cost(self.last_step), tolerance)

    @property
    def can_fit_exactly(self) -> bool:
        """Whether the least cost is as good as 0, so that a percentage of it means nothing."""
        return (self.optimal_cost or 0.0) <= DEFAULT_TOLERANCE * self._goal.cost_at_zero

    @property
    def stable_alpha(self) -> float | None:
        """The largest stable α on a linear model; on a logistic one, an α that is always safe."""
        stability = self.method.stability
        return None if stability is None else stability / self.problem.curvature.steepest

    def frame(self, step: int) -> Frame:
        """The frame at this step or, where the history has been thinned, the last one before."""
        step, point = self._history.at(step)
        cost = self._history.cost(step)
        if self.method.iterative and not self.method.invariant:
            return Frame(self, step, cost, point)
        if self.method.iterative and step == 0:
            return Frame(self, step, cost, self._start)
        if step == self.last_step and self._ends_on_optimum and (best := self.best):
            return replace(best, step=step)
        return Frame(self, step, cost, None, self.problem.beta_at(point))

    @property
    def _ends_on_optimum(self) -> bool:
        # Newton's last point is the optimum to rounding; the optimum has the further digits.
        stopped_by_itself = self.last_step < self.settings.iterations or not self.problem.logistic
        return not self.method.iterative or (self.at_optimum and stopped_by_itself)

    @property
    def final(self) -> Frame:
        """The last step so far."""
        return self.frame(self.last_step)

    @property
    def best(self) -> Frame | None:
        """The optimum as a frame of its own, whether or not this run reached it."""
        best = self.optimum
        if best is None:
            return None
        return Frame(self, -1, best.cost, best.theta, best.beta, best.remainder)

    def frame_at(self, theta: Floats) -> Frame:
        """Any θ as a frame of its own."""
        with np.errstate(all="ignore"):
            return Frame(self, -1, self.problem.cost.value(theta), theta)

    def path(self) -> tuple[Ints, Floats]:
        """The kept steps, and θ at each: shape (steps, terms)."""
        steps, points = self._history.path()
        if not self.method.iterative:
            return steps, self.final.theta[None]
        if self.method.invariant:
            points = (self.problem.scaling.to_theta @ self.problem.beta_at(points.T)).T
            points[0] = self._start
        return steps, points

    @lazy
    def inference(self) -> Inference:
        """Statistics of the last step. Ask only once the run has finished."""
        assert self.finished
        final = self.final
        return Inference(self.problem, final.beta, final.coefficients, final.cost, self.at_optimum)

    @lazy
    def collinearity(self) -> Collinearity:
        return Collinearity(self.problem)

    def held_out_cost(self, part: str) -> float | None:
        """J without the penalty on the "validation" or "test" rows, at the last step."""
        data = self.selection.held_out.get(part)
        return None if data is None else self.problem.unpenalised_cost(self.final.beta, data)

    def comparison(self) -> "Run | None":
        """Gradient descent on the same problem, to draw beside a method that takes no steps."""
        if not math.isfinite(self.problem.curvature.steepest):
            return None
        step_work = self.problem.scaling.factor.size
        iterations = min(Settings().iterations, max(30, _COMPARISON_WORK // step_work))
        descent = self.study.with_settings(
            method="gd", alpha=None, iterations=iterations, tolerance=DEFAULT_TOLERANCE
        )
        return solve(descent, self)

    def _options(self, alpha: float | None) -> StepOptions:
        settings = self.settings
        return StepOptions(alpha or 0.0, settings.batch_size, settings.seed, settings.damped)

    def _choose_alpha(self) -> float:
        curvature = self.problem.curvature
        if not math.isfinite(curvature.steepest):
            raise InputError(
                "Unscaled, these terms are too large or too small for descent to work with. "
                "Turn feature scaling on."
            )
        assert self.method.auto_alpha is not None
        return self.settings.alpha or self.method.auto_alpha(curvature, self._options(None))

    def _checked_start(self) -> Floats:
        start, count = self.settings.start, self.problem.design.term_count
        if start is None or not self.method.iterative:
            return np.zeros(count)
        if len(start) != count:
            names = first_few(self.problem.term_names, 8)
            raise InputError(
                f"The starting θ needs {count} values, one for each term ({names}), "
                f"but has {len(start)}.",
                setting="start",
            )
        return np.array(start, float)

    def _begin(self) -> Steps:
        problem, steps, options = self.problem, self.method.steps, self._options(self.alpha)
        if steps is None:
            assert self.optimum is not None
            return iter([(self.optimum.beta, self.optimum.cost)])
        if not self.method.invariant:
            return steps(problem.cost, self._start, options)
        if problem.logistic and options.damped and not self._start.any():
            return iter(problem.newton_search.steps)  # already taken, to find the optimum
        beta = problem.scaling.to_beta @ self._start if self._start.any() else self._start
        return steps(problem.workspace_cost, problem.workspace.point(beta), options)


def _problem(selection: Selection, settings: Settings, previous: Run | None) -> Problem:
    problem = Problem(
        selection.design(settings.degree, settings.interactions),
        settings.model == "logistic",
        settings.ridge,
        settings.scaling,
        settings.powers,
        settings.ddof,
    )
    return problem if previous is None else problem.reusing(previous.problem)
