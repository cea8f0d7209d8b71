"""Gradient descent on one problem twice: with the features as they are, and scaled."""

from dataclasses import dataclass, replace

from regression_studio.design.scaling import ScalingKind
from regression_studio.scenes.conditioning import Bowl
from regression_studio.scenes.terrain import Terrain
from regression_studio.study.run import Run, solve
from regression_studio.study.settings import DEFAULT_TOLERANCE, Settings

MOST_TERMS = 500
"""Solving twice more and finding every eigenvalue grows with the cube of the terms."""
# In multiplications, or what takes as long: about a fifth of a second for each descent.
_WORK = 200_000_000
_STEP_OVERHEAD = 8_000
_ROW_OVERHEAD = 15
_FEWEST_STEPS = 20


@dataclass(frozen=True, eq=False)
class Trial:
    run: Run
    """From θ = 0, with the automatic α. It stops short where it would take too long."""
    bowl: Bowl
    steps: float
    """To converge: counted if the run did, and else estimated from the eigenvalues."""

    @property
    def is_estimate(self) -> bool:
        return self.run.status != "converged"


def trial_inputs(run: Run) -> object:
    """All of a run that its trials depend on."""
    return replace(
        run.problem, scaling=replace(run.problem.scaling, kind=_scaled_kind(run))
    ), _tolerance(run)


def try_both_scalings(run: Run) -> tuple[Trial, Trial]:
    """Unscaled, then scaled. The run's cost must have a minimum."""
    return _trial(run, "none"), _trial(run, _scaled_kind(run))


def _scaled_kind(run: Run) -> ScalingKind:
    return "range" if run.settings.scaling == "range" else "standard"


def _tolerance(run: Run) -> float:
    return run.settings.tolerance or DEFAULT_TOLERANCE


def _trial(run: Run, scaling: ScalingKind) -> Trial:
    tolerance = _tolerance(run)
    study = run.study.with_settings(
        scaling=scaling, method="gd", alpha=None, start=None, tolerance=tolerance
    )
    unstarted = Run(study, run)
    problem = unstarted.problem
    assert unstarted.alpha is not None
    bowl = Bowl.of(Terrain(problem))
    estimate = bowl.steps_needed(unstarted.alpha, unstarted.goal.allowed_gap(tolerance))
    iterations = _affordable_steps(unstarted)
    if estimate > 2 * iterations:
        iterations = min(iterations, Settings().iterations)
    descent = solve(study.with_settings(iterations=iterations), unstarted)
    steps = descent.last_step if descent.status == "converged" else max(estimate, iterations + 1)
    return Trial(descent, bowl, steps)


def _affordable_steps(run: Run) -> int:
    problem = run.problem
    work = 2 * problem.scaling.factor.size
    if not problem.family.quadratic:
        work = problem.row_count * (2 * problem.design.term_count + _ROW_OVERHEAD)
    return max(_WORK // (work + _STEP_OVERHEAD), _FEWEST_STEPS)
