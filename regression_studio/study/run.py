"""The steps that a solver takes for a study, and one of them: the frame that every view draws."""

import math
import time
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from regression_studio.analysis.collinearity import Collinearity
from regression_studio.analysis.covariance import Covariance, covariance
from regression_studio.analysis.inference import Inference
from regression_studio.analysis.nested import Test
from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import Estimate
from regression_studio.design.rows import Rows
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem
from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT
from regression_studio.solvers.history import History
from regression_studio.solvers.loop import Goal, Status, drive
from regression_studio.solvers.method import Step, StepOptions, Steps
from regression_studio.solvers.registry import method_named
from regression_studio.study.selection import Selection
from regression_studio.study.settings import DEFAULT_TOLERANCE, Settings, Stage
from regression_studio.study.study import Study
from regression_studio.study.term_tests import term_tests
from regression_studio.text.phrases import first_few

_LOOSEST_OPTIMUM = 1e-8  # a looser tolerance stops a run, but does not make it the best fit
_COMPARISON_WORK = 20_000_000
_WHOLE_TRAIL = 50
_SETTLED, _JITTER = 1e-3, 3e-2  # how near to a valley's floor a run must end, to be stuck in it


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
        self.method = method_named(settings.method)
        self.selection, self.problem = _stages(study, previous)
        problem = self.posed = self.problem
        """Before the run has shown which of several equally low valleys is its own."""
        self.family = problem.family
        self.status: Status | None = None
        """None until the run has finished."""
        self.seconds = 0.0
        """Time spent taking steps."""
        # An equation's θ has no better coordinates than its own.
        self._in_workspace = self.method.invariant and self.family.has_terms
        self._aim_at(problem)
        self._start = self._checked_start()
        self.alpha = self._choose_alpha() if self.method.uses_alpha else None
        # Damped Newton steps from the usual start have already been taken, to find the optimum.
        retraces = self.method.invariant and settings.damped and not self._start.any()
        self._trail = problem.search.trail if problem.search and retraces else None
        if self._trail and self._trail.leaps and settings.iterations < _WHOLE_TRAIL:
            self._trail = None  # a few steps were asked for, so they must be Newton's own
        with np.errstate(all="ignore"):
            self._steps = self._begin()
            first = next(self._steps)
            if self.family.score_count > 1 and self._start.any():
                # Newton's coordinates drop what all the scores share, which ridge charges for.
                first = Step(first.theta, problem.cost.value(self._start), first.working)
        if not first.cost < 1e280:
            raise InputError("The starting θ is so large that its cost cannot be represented.")
        self._history = History(first)
        # Not left until it is asked for, which may be by the window's own thread.
        self.covariance: Covariance | None = self._covariance(previous)
        for part in self.selection.held_out if problem.smoother else ():
            self.held_out_cost(part)

    def complete(self) -> "Run":
        if self.status is None:
            began = time.perf_counter()
            status = self._driven() if self.method.iterative else "solved"
            self.seconds = time.perf_counter() - began
            self._steps = iter(())
            self.status = status
        return self

    def _driven(self) -> Status:
        """Only where a run ends shows which valley it is in, and so what it should have reached."""
        method, history, most = self.method, self._history, self.settings.iterations
        status = drive(self._steps, method, self.goal, history)
        if status == "diverged":
            return status
        last = history.at(self.last_step)[1]
        problem, floor = self.problem.valley_of(last.theta)
        if problem is not self.problem:
            self._aim_at(problem)
            self.covariance = self._covariance(None)
            goal = replace(self.goal, iterations=most - self.last_step)
            if goal.is_met(last.cost, goal.tolerance) and goal.tolerance:
                return "converged"
            return drive(self._steps, method, goal, history)
        settled = _JITTER if method.stochastic else _SETTLED
        is_stuck = floor is not None and most > 0 and last.cost <= floor * (1 + settled)
        return "local_minimum" if is_stuck and not self.goal.is_met(last.cost, 1e-9) else status

    def _aim_at(self, problem: Problem) -> None:
        self.problem, self.optimum = problem, problem.optimum
        self.optimal_cost = None if self.optimum is None else self.optimum.cost

    @property
    def goal(self) -> Goal:
        settings, problem = self.settings, self.problem
        rounding = problem.rounding if self._in_workspace else problem.descent_rounding
        sizes = problem.spread, rounding, self.family.quadratic
        return Goal(settings.iterations, settings.tolerance, self.optimal_cost, *sizes)

    @property
    def options(self) -> StepOptions:
        return self._options(self.alpha)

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
        if not (self.finished and self.method.iterative):
            return self.finished
        tolerance = min(max(self.settings.tolerance, DEFAULT_TOLERANCE), _LOOSEST_OPTIMUM)
        return self.goal.is_met(self._history.at(self.last_step)[1].cost, tolerance)

    @property
    def can_fit_exactly(self) -> bool:
        """Whether the least cost is as good as 0, so that a percentage of it means nothing."""
        problem = self.problem
        return (
            self.optimal_cost or 0.0
        ) <= DEFAULT_TOLERANCE * problem.spread + problem.descent_rounding

    @property
    def stable_alpha(self) -> float | None:
        """The largest stable α on a quadratic cost; on another, any α that is always safe."""
        stability = self.method.stability
        if stability is None or self.family.greatest_curvature is None:
            return None
        return stability / self.problem.curvature.steepest

    def working(self, step: int) -> Step | None:
        """The solver's own record of this step, in its own coordinates, if that has been kept."""
        number, kept = self._history.at(step)
        return kept if number == step else None

    def frame(self, step: int) -> "Frame":
        """The frame at this step or, where the history has been thinned, the last one before."""
        step, kept = self._history.at(step)
        if self.method.iterative and step == 0 and not self._trail:
            return Frame(self, step, kept.cost, self._start)
        if step == self.last_step and self._ends_on_optimum and (best := self.best):
            return replace(best, step=step)
        if not self._in_workspace:
            return Frame(self, step, kept.cost, self._with_offset(kept.theta))
        problem = self.problem
        if self._trail and not problem.workspace.is_singular:
            estimates = self._trail.estimates
            return Frame(self, step, kept.cost, None, estimates[min(step, len(estimates) - 1)])
        estimate = Estimate(problem.design.basis, problem.beta_at(kept.theta))
        return Frame(self, step, kept.cost, None, estimate)

    @property
    def _ends_on_optimum(self) -> bool:
        # Newton's last point is the optimum to rounding; the optimum has the further digits.
        method = self.method
        if not (method.invariant or (method.by_coordinate and self.problem.is_unique)):
            return not method.iterative
        in_one_step = method.invariant and self.family.quadratic
        return self.at_optimum and (self.last_step < self.settings.iterations or in_one_step)

    @property
    def final(self) -> "Frame":
        """The last step so far."""
        return self.frame(self.last_step)

    @property
    def best(self) -> "Frame | None":
        """The optimum as a frame of its own, whether or not this run reached it."""
        best = self.optimum
        return Frame(self, -1, best.cost, best.theta, best.estimate) if best else None

    def frame_at(self, theta: Floats) -> "Frame":
        """Any θ as a frame of its own."""
        with np.errstate(all="ignore"):
            return Frame(self, -1, self.problem.cost.value(theta), theta)

    def path(self) -> tuple[Ints, Floats]:
        """The kept steps, and θ at each: shape (steps, parameters)."""
        steps, points = self._history.path()
        if not self.method.iterative:
            return steps, self.final.theta[None]
        if self._in_workspace:
            points = self.problem.scaling.rough_theta(self.problem.beta_at(points.T)).T
        else:
            points = self._with_offset(points)
        points[0] = self.frame(0).theta
        return steps, points

    @lazy
    def inference(self) -> Inference:
        """Statistics of the last step. Ask only once the run has finished."""
        assert self.finished
        final = self.final
        fitted = final.estimate, final.coefficients, final.cost
        stuck = self.status == "local_minimum"
        return Inference(self.problem, *fitted, self.at_optimum, self.covariance, stuck)

    @lazy
    def term_tests(self) -> dict[str, Test]:
        """By the name of each term of the formula. Unless the cost is quadratic, this refits."""
        groups = self.selection.groups(self.settings)
        tests = term_tests(self.inference, groups)
        return {group.name: test for group, test in zip(groups, tests, strict=True)}

    @lazy
    def collinearity(self) -> Collinearity:
        return Collinearity(self.problem)

    def held_out_cost(self, part: str) -> float | None:
        """J without the penalty on the "validation" or "test" rows, at the last step."""
        data = self.selection.held_out.get(part)
        return None if data is None else self.problem.mean_loss(self.final.estimate, data)

    def comparison(self) -> "Run | None":
        """Gradient descent on the same problem, to draw beside a method that takes no steps."""
        if not math.isfinite(self.problem.curvature.steepest):
            return None
        step_work = self.problem.scaling.factor.size
        iterations = min(Settings().iterations, max(30, _COMPARISON_WORK // step_work))
        descent = self.study.with_settings(
            method=GRADIENT_DESCENT.name,
            alpha=None,
            iterations=iterations,
            tolerance=DEFAULT_TOLERANCE,
        )
        return solve(descent, self)

    def _covariance(self, previous: "Run | None") -> Covariance | None:
        if self.settings.errors == "classical":
            return None
        wanted = attrgetter("errors", "resamples", "seed")
        same_fit = previous and previous.problem.minimiser is self.problem.minimiser
        if previous and same_fit and wanted(previous.settings) == wanted(self.settings):
            return previous.covariance
        return covariance(self.problem, *wanted(self.settings))

    def _options(self, alpha: float | None) -> StepOptions:
        settings = self.settings
        l1 = self.problem.l1
        choices = settings.batch_size, settings.seed, settings.damped
        return StepOptions(alpha or 0.0, *choices, l1, settings.constant_alpha)

    def _choose_alpha(self) -> float:
        curvature = self.problem.curvature_from(self._start)
        if not math.isfinite(curvature.steepest) and not self.family.has_terms:
            raise InputError(
                "The equation's slopes are too large or too small for descent to work with. "
                "Use Levenberg-Marquardt."
            )
        if not math.isfinite(curvature.steepest):
            raise InputError(
                "Unscaled, these terms are too large or too small for descent to work with. "
                "Turn feature scaling on."
            )
        assert self.method.auto_alpha is not None
        return self.settings.alpha or self.method.auto_alpha(curvature, self._options(None))

    def _checked_start(self) -> Floats:
        start, count = self.settings.start, self.problem.parameter_count
        if start is None or not self.method.iterative:
            return self.problem.usual_start
        if len(start) != count:
            names = first_few(self.problem.parameter_names, 8)
            each = "term" if self.family.has_terms else "parameter"
            raise InputError(
                f"The starting θ needs {count} values, one for each {each} ({names}), "
                f"but has {len(start)}.",
                setting="start",
            )
        theta, equation = np.array(start, float), self.selection.equation
        if equation and not math.isfinite(self.frame_at(theta).cost):
            raise equation.undefined(self.selection.rows, theta).within("the equation", "start")
        return theta

    def _with_offset(self, thetas: Floats, sign: int = 1) -> Floats:
        if self.problem.offset:
            thetas = thetas.copy()
            thetas[..., 0] += sign * self.problem.offset
        return thetas

    def _begin(self) -> Steps:
        problem, steps = self.problem, self.method.steps
        if steps is None:
            assert self.optimum is not None
            return iter([Step(self.optimum.estimate.beta, self.optimum.cost)])
        if not self._in_workspace:
            start = self._with_offset(self._start, -1)
            may_leap = self.method.by_coordinate and self.settings.iterations >= _WHOLE_TRAIL
            if may_leap and not self._start.any() and problem.lasso_leap:
                return iter([Step(start, problem.cost_at_zero, False), *problem.lasso_leap])
            return steps(problem.descent_cost, start, self.options)
        if self._trail:
            return iter(self._trail.steps)
        beta = problem.scaling.estimate(self._start).beta if self._start.any() else self._start
        return steps(problem.workspace_cost, problem.workspace.point(beta), self.options)


def _stages(study: Study, previous: Run | None) -> tuple[Selection, Problem]:
    settings, changed = study.chosen, Stage.SELECTION
    if previous and study.table is previous.study.table:
        changed = previous.settings.first_stage_changed(settings)
    if previous is None or changed == Stage.SELECTION:
        selection = Selection(study)
        return selection, selection.problem(selection.design(selection.terms(settings)), settings)
    selection, before = previous.selection, previous.posed
    if changed == Stage.RUN:
        return selection, before
    design = before.plain_design
    if changed == Stage.DESIGN:
        design = selection.design(selection.terms(settings))
    return selection, selection.problem(design, settings).reusing(before)


@dataclass(frozen=True, eq=False)
class Frame:
    """Its parameters come as θ or as an estimate, as the solver knew them; the other is derived."""

    run: Run
    step: int
    cost: float
    given_theta: Floats | None = None
    given_estimate: Estimate | None = None

    @lazy
    def estimate(self) -> Estimate:
        return self.given_estimate or self.run.problem.scaling.estimate(self.theta)

    @lazy
    def beta(self) -> Floats:
        """On the design's own basis."""
        return self.estimate.on(self.run.problem.design.basis).beta

    @lazy
    def theta(self) -> Floats:
        if self.given_theta is not None:
            return self.given_theta
        return self.run.problem.theta(self.estimate)

    @lazy
    def coefficients(self) -> Floats:
        """In the columns' own units. One that is beyond the range of a float is NaN."""
        if self.given_theta is not None:
            return self.run.problem.scaling.coefficients(self.given_theta)
        return self.estimate.coefficients

    @lazy
    def gradient(self) -> Floats:
        """∇J in θ. Unless the cost is quadratic, this passes over the rows."""
        with np.errstate(all="ignore"):
            return self.run.problem.cost.evaluate(self.theta)[1]

    @property
    def is_answer(self) -> bool:
        """Whether this is the best fit, and not a step on the way or a run that fell short."""
        return self.run.at_optimum and self.step == self.run.last_step

    def score(self, rows: Rows) -> Floats:
        """θᵀx for each row."""
        return self.estimate.scores(rows)

    def predict(self, rows: Rows) -> Floats:
        """The predicted value, or the probability of the positive class."""
        with np.errstate(all="ignore"):
            return self.run.family.mean(self.score(rows))

    def forecast(self, rows: Rows) -> Floats:
        """As `predict`, except that a local model is fitted afresh at each row, which is slow."""
        with np.errstate(all="ignore"):
            return self.run.family.mean(self.run.problem.scores(self.estimate, rows))
