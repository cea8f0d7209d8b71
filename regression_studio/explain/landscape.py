"""Words for the pictures of the cost."""

import math

from regression_studio.arrays import rounded
from regression_studio.explain.equation import theta_names
from regression_studio.problem.problem import Problem
from regression_studio.scenes.conditioning import LARGEST_KNOWN
from regression_studio.scenes.landscape import Landscape
from regression_studio.scenes.scaling_trial import Trial
from regression_studio.scenes.step_pictures import NewtonLine, Slice
from regression_studio.scenes.terrain import Terrain
from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT
from regression_studio.solvers.newton import NEWTON
from regression_studio.study.run import Run
from regression_studio.text.letters import Letters
from regression_studio.text.numbers import number


def theta_titles(run: Run, letters: Letters) -> list[str]:
    if not run.family.has_terms:
        return theta_names(run)
    pairs = zip(theta_names(run, letters), run.problem.parameter_names, strict=True)
    return [f"{theta} ({term})" for theta, term in pairs]


def path_label(run: Run, stepped: Run) -> str:
    return run.method.label if stepped is run else "Gradient descent, for comparison"


def minimum_label(problem: Problem) -> str:
    if not problem.family.has_terms:
        return "Lowest found"
    unique = problem.is_unique
    return "Minimum" if unique else "One of many minima"


def sample_note(terrain: Terrain) -> str:
    if not terrain.is_sampled:
        return ""
    rows = terrain.problem.row_count
    return f"From a seeded sample of {len(terrain.sample):,} of {rows:,} rows."


def landscape_note(landscape: Landscape) -> str:
    """What must be known to read the picture rightly; empty if it is the whole truth."""
    parts = (
        []
        if landscape.has_minimum
        else [f"J has no minimum: {landscape.terrain.problem.family.notation.no_minimum}."]
    )
    if landscape.is_slice:
        through = "the minimum" if landscape.has_minimum else "a low point"
        parts.append(f"Slice through {through}, path projected.")
    return " ".join([*parts, sample_note(landscape.terrain)]).strip()


def trial_note(heading: str, trial: Trial, brief: bool) -> str:
    condition, steps = trial.bowl.condition_number, trial.steps
    shape = "∞ (singular)" if math.isinf(condition) else _roughly(condition, 3)
    count = f"{steps:,.0f} step{'s' * (steps != 1)}"
    if trial.is_estimate:
        count = f"{_roughly(steps, 2)} steps ({'est.' if brief else 'estimated'})"
    return f"{heading}: {'κ' if brief else 'condition number'} {shape}\n{count}"


def trials_note(trials: tuple[Trial, Trial], landscape: Landscape) -> str:
    parts = ["Descent from θ = 0, each with its automatic α. Condition numbers are the Hessian's."]
    if any(trial.is_estimate for trial in trials):
        parts.append("Where there are too many steps to run, its eigenvalues give the estimate.")
    if trials[0].run.problem.penalty:
        parts.append("The penalty is on θ, so the two have different best fits.")
    return " ".join([*parts, landscape_note(landscape)]).strip()


def _roughly(value: float, digits: int) -> str:
    if value >= LARGEST_KNOWN:
        return f"over {number(LARGEST_KNOWN)}"
    return number(rounded(value, digits), digits)


def slope_label(picture: Slice) -> str:
    if picture.corner:
        left, right = (number(slope, 3) for slope in picture.corner)
        return f"Corner: slopes {left} and {right}"
    return "Slope ≈ 0" if picture.frame.is_answer else f"Slope {number(picture.slope, 3)}"


def move_label(picture: Slice, with_rule: bool) -> str:
    run = picture.frame.run
    follows = run.method is GRADIENT_DESCENT and not run.problem.penalty.l1  # or 0 may stop it
    rule = " = −α × slope" if with_rule and follows else ""
    return f"Step{rule} = {number(picture.move, 3)}"


def newton_note(line: NewtonLine, run: Run) -> str:
    if not run.method.iterative:
        return "J′ is straight, so one Newton step from θ = 0 is the normal equation's answer."
    if line.is_first_instead:
        verb = "was" if run.method is NEWTON else "would be"
        return f"Now at the minimum. This {verb} Newton's first step."
    if run.method is not NEWTON:
        return f"What Newton's method would do from step {line.step:,}."
    if line.taken is None and line.step < run.last_step:
        return f"From step {line.step:,}. No part of it lowered J, so the run turned downhill."
    return f"From step {line.step:,}."
