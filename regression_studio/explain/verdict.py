"""How a run ended, in a sentence, with the changes that would put it right."""

from dataclasses import dataclass
from typing import Any, Literal

from regression_studio.explain.locality import query_text, too_few_near
from regression_studio.explain.rounding import shown_cost
from regression_studio.limits import MAX_ITERATIONS
from regression_studio.problem.separation import Separation
from regression_studio.solvers.registry import exact_method
from regression_studio.study.run import Run
from regression_studio.study.settings import DEFAULT_TOLERANCE
from regression_studio.text.numbers import number, percent
from regression_studio.text.phrases import counted, listed

Level = Literal["good", "warning", "bad", "working"]


@dataclass(frozen=True)
class Fix:
    label: str
    changes: dict[str, Any]
    """Keywords for `Study.changed`."""


@dataclass(frozen=True)
class Verdict:
    text: str
    level: Level
    fixes: tuple[Fix, ...] = ()


ADD_RIDGE = Fix("Add ridge", {"ridge": 1.0})


def verdict(run: Run) -> Verdict:
    if not run.finished:
        return Verdict(f"Running: {counted(run.last_step, 'step')} so far.", "working")
    if separation := run.problem.separation:
        return Verdict(_separated(run, separation), "bad", (ADD_RIDGE,))
    if run.status in ("diverged", "oscillating"):
        return Verdict(_unstable(run), "bad", _fixes_for_instability(run))
    if run.status == "local_minimum":
        return Verdict(_stuck(run), "bad", (_to_the_lowest(run),))
    if not run.at_optimum:
        return Verdict(_short(run), "warning", _fixes_for_slowness(run))
    problem = run.problem
    outnumbered = problem.design.reduction.is_wide and run.can_fit_exactly
    if problem.interpolates or (outnumbered and not problem.penalty):
        terms = counted(problem.design.term_count, "term" if run.family.has_terms else "parameter")
        text = (
            f"A perfect fit means nothing here: {terms} can "
            f"pass through {problem.row_count:,} points whatever their targets."
        )
        return Verdict(text, "warning", (ADD_RIDGE,) * run.family.has_terms)
    if problem.smoother and too_few_near(run):
        text = (
            f"At {query_text(run)}, so few rows are within reach of τ = "
            f"{number(run.family.bandwidth)} that the local fit only passes through the nearest."
        )
        return Verdict(
            text, "warning", (Fix("Choose τ", {"bandwidth": None}),) * bool(run.settings.bandwidth)
        )
    if problem.smoother:
        return Verdict(f"Local fit at {query_text(run)}. {_at_minimum(run)}", "good")
    return Verdict(_at_minimum(run), "good")


def _at_minimum(run: Run) -> str:
    cost, steps = f"J = {number(shown_cost(run.final))}", counted(run.last_step, "step")
    if not run.family.has_terms:
        ending = f"Converged in {steps}" if run.status == "converged" else f"Ran all {steps}"
        return f"{ending}: {cost} is the lowest found."
    if run.status == "solved":
        return f"Solved exactly by {run.method.in_prose}: {cost} is the least possible cost."
    if run.status == "converged":
        return f"Converged in {steps}: {cost} is the least possible cost."
    return f"Ran all {steps} and is at the minimum, {cost}."


def _stuck(run: Run) -> str:
    cost, lowest = run.final.cost, run.optimal_cost or 0.0
    digits = next((d for d in range(4, 17) if number(cost, d) != number(lowest, d)), 17)
    return (
        f"Stuck in a local minimum, J = {number(cost, digits)}: no small step does better. "
        f"The lowest found, in another valley, is J = {number(lowest, digits)}."
    )


def _to_the_lowest(run: Run) -> Fix:
    changes = {"start": None}
    for fix in _solve_exactly(run):
        changes |= fix.changes
    return Fix("Go to the lowest found", changes)


def distance_from_minimum(run: Run, cost: float, brief: bool = False) -> str:
    """“12% above the minimum”, or the gap itself where a percentage would say nothing."""
    least = run.optimal_cost or 0.0
    minimum = "the minimum" if run.family.has_terms else "the lowest found"
    if not run.can_fit_exactly and cost > 10 * least:
        times = number(cost / least, 2)
        return f"{times} × least J" if brief else f"at {times} times {minimum}"
    gap = number(cost - least, 3) if run.can_fit_exactly else percent(cost / least - 1)
    return f"{gap} above" if brief else f"{gap} above {minimum}"


def _short(run: Run) -> str:
    cost, steps = run.final.cost, counted(run.last_step, "step")
    distance = distance_from_minimum(run, cost)
    if not run.settings.iterations:
        return f"No steps taken: the starting θ has J = {number(cost)}, {distance}."
    if run.status == "converged":
        return f"Within the tolerance after {steps}, but still {distance}."
    return f"Stopped after {steps}, {distance}."


def _unstable(run: Run) -> str:
    alpha, limit = run.alpha, run.stable_alpha
    if run.status == "oscillating":
        cause = "The full steps overshoot" if alpha is None else f"α = {number(alpha)} overshoots"
        distance = distance_from_minimum(run, run.final.cost)
        return f"Oscillating: {cause}, so the run bounces instead of settling. It ended {distance}."
    if alpha is None:
        return "Diverged: Newton's full steps overshoot from this start."
    if limit is not None and alpha > limit and run.family.quadratic:
        digits = next((d for d in range(2, 17) if number(limit, d) != number(alpha, d)), 17)
        return (
            f"Diverged: α = {number(alpha, max(digits, 4))} is above the largest stable value, "
            f"{number(limit, digits)}."
        )
    return f"Diverged: α = {number(alpha)} is so large that the cost grows."


def _separated(run: Run, separation: Separation) -> str:
    columns = listed(separation.columns)
    what = "the classes completely" if separation.complete else "some or all of the rows by class"
    if not run.family.predicts_class:
        along = f" along {columns}" if separation.columns else ""
        cause = f"The cost falls for ever{along}: {run.family.notation.no_minimum}."
    elif separation.classes:
        names = listed([run.family.score_names[k] for k in separation.classes])
        how = "from the other classes" if separation.complete else "from some or all other rows"
        each = "can each be" if len(separation.classes) > 1 else "can be"
        along = f" along {columns}" if separation.columns else ""
        cause = f"{names} {each} split off {how}{along}, so a larger θ always lowers the cost."
    elif len(separation.columns) > 1:
        cause = f"{columns} each separate {what}, so a larger θ always lowers the cost."
    else:
        cause = f"{columns or 'A boundary'} separates {what}, so a larger θ always lowers the cost."
    return f"No best fit exists. {cause} Ridge gives a finite answer."


def _scale(run: Run) -> list[Fix]:
    if run.settings.scaling != "none" or run.method.invariant or not run.family.has_terms:
        return []
    return [Fix("Scale the features", {"scaling": "standard", "alpha": None})]


def _solve_exactly(run: Run) -> list[Fix]:
    exact = exact_method(run.family, run.settings.lasso)
    if not exact.iterative:
        return [Fix("Solve exactly", {"method": exact.name})]
    if run.method is exact:
        return []
    iterations = max(run.settings.iterations, 100)
    return [
        Fix(
            f"Use {exact.in_prose}",
            {"method": exact.name, "damped": True, "iterations": iterations},
        )
    ]


def _fixes_for_instability(run: Run) -> tuple[Fix, ...]:
    if run.method.invariant:
        return (Fix("Damp the steps", {"damped": True}),)
    smaller = Fix("Use a smaller α", {"alpha": (run.alpha or 0.0) / 10})
    stable = smaller if run.settings.alpha is None else Fix("Use a stable α", {"alpha": None})
    return (*_scale(run), stable, *_solve_exactly(run))


def _fixes_for_slowness(run: Run) -> tuple[Fix, ...]:
    settings, fixes = run.settings, _scale(run)
    limit = run.stable_alpha
    if settings.alpha is not None and limit is not None and settings.alpha < limit / 20:
        fixes.append(Fix("Use a larger α", {"alpha": None}))
    if run.status == "converged":
        fixes.append(Fix("Run on", {"tolerance": DEFAULT_TOLERANCE}))
    elif settings.iterations < MAX_ITERATIONS:
        more = min(MAX_ITERATIONS, max(10 * settings.iterations, 100))
        fixes.append(Fix("Run on", {"iterations": more}))
    return (*fixes, *_solve_exactly(run))
