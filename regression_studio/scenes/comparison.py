"""Whether another run can honestly be drawn on the plots of the current one."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.table import Column
from regression_studio.scenes.fit_scene import Projection
from regression_studio.study.run import Frame, Run
from regression_studio.study.settings import DEFAULT_TOLERANCE

PlotName = Literal["fit", "cost", "landscape"]
PLOTS: tuple[PlotName, ...] = ("fit", "cost", "landscape")

_ROUNDING = 1e-13


def why_not_on(plot: PlotName, pinned: Run, current: Run) -> str | None:
    """One sentence on why `pinned` does not belong on that plot of `current`, or None."""
    if pinned.selection is not current.selection and (reason := _other_data(pinned, current)):
        return reason
    if pinned.family.name != current.family.name and (
        plot != "fit" or _drawn_as(pinned) != _drawn_as(current)
    ):
        return "It is another kind of model."
    if plot == "fit":
        return _other_inputs(pinned, current) or _other_means(pinned, current)
    reason = _other_rows(pinned, current) or _other_penalty(pinned, current)
    if plot == "cost":
        return reason
    return reason or _other_variables(pinned, current) or _other_coordinates(pinned, current)


def step_beside(pinned: Run, frame: Frame) -> int:
    """The same step of `pinned`; or its last, once the run being watched has ended."""
    ended = frame.run.finished and frame.step >= frame.run.last_step
    return pinned.last_step if ended else min(frame.step, pinned.last_step)


def frame_beside(pinned: Run, frame: Frame) -> Frame:
    return pinned.frame(step_beside(pinned, frame))


def gaps(runs: Sequence[Run]) -> tuple[list[Floats], float] | None:
    """J at each step, less the least J that any of the runs could reach; None if there is none.

    Gaps too small to tell from rounding are raised to that size, which is returned too.
    """
    optima = [run.optimal_cost for run in runs if run.optimal_cost is not None]
    if not runs or len(optima) < len(runs):
        return None
    least = min(optima)
    floor = _ROUNDING * max(least, DEFAULT_TOLERANCE * runs[0].problem.spread) or _ROUNDING
    return [np.maximum(run.costs - least, floor) for run in runs], floor


def _other_data(a: Run, b: Run) -> str | None:
    first, second = a.selection, b.selection
    if first.target.name != second.target.name or first.classes != second.classes:
        return "It predicts something else."
    features = {column.name: column for column in second.features}
    shared = [(mine, features[mine.name]) for mine in first.features if mine.name in features]
    if not all(_same_values(*pair) for pair in [(first.target, second.target), *shared]):
        return "It was fitted to other data."
    return None


def _drawn_as(run: Run) -> tuple[bool, ...]:
    """What two models must share for their curves to mean the same on one plot."""
    family, overview = run.family, Projection.overview(run)
    at_query = family.is_local and overview.holds_others(run)
    as_rates = family.has_link and run.selection.encoder.offset is not None
    return family.predicts_class, family.scores_each_class, as_rates, at_query


def _same_values(a: Column, b: Column) -> bool:
    if a.values is b.values:
        return a.levels == b.levels
    # As bits, gaps equal each other, and a million rows are compared in a millisecond.
    return a.levels == b.levels and np.array_equal(a.values.view("i8"), b.values.view("i8"))


def _other_rows(a: Run, b: Run) -> str | None:
    if a.selection is b.selection or np.array_equal(a.selection.roles, b.selection.roles):
        return None
    return "It was fitted to other rows."


def _other_variables(a: Run, b: Run) -> str | None:
    first, second = ([(v.column, v.level) for v in r.selection.encoder.inputs] for r in (a, b))
    return None if first == second else "It has other features."


def _other_inputs(pinned: Run, current: Run) -> str | None:
    """The terms may differ, so long as they come from the same columns and can be drawn along
    whatever the current run can."""
    theirs, ours = (run.selection.encoder for run in (pinned, current))
    offered, needed = (
        {(each.inputs[j].name, *each.labels(j)) for j in each.free_inputs}
        for each in (theirs, ours)
    )
    same = set(theirs.sources) == set(ours.sources) and needed <= offered
    return None if same else "It has other features."


def _other_means(a: Run, b: Run) -> str | None:
    """Features off the plot are held at their means, which other rows would move."""
    return _other_rows(a, b) if Projection.overview(a).holds_others(a) else None


def _other_penalty(a: Run, b: Run) -> str | None:
    if a.settings.weight_columns != b.settings.weight_columns or a.family.delta != b.family.delta:
        return "It weighs the rows differently, so its J is another function."
    if a.problem.penalty != b.problem.penalty:
        return "It has another λ, so its J is another function."
    if a.problem.penalty and _scaling(a) != _scaling(b):
        return "It is scaled differently, so its penalty is another."
    return None


def _other_coordinates(a: Run, b: Run) -> str | None:
    if a.problem.design.terms.products != b.problem.design.terms.products:
        return "It has other terms, so its θ means something else."
    if _scaling(a) != _scaling(b):
        return "It is scaled differently, so its θ means something else."
    return None


def _scaling(run: Run) -> tuple[object, ...]:
    """The settings of the scaling, without those that have no effect."""
    problem = run.problem
    kind, has_powers = problem.scaling.kind, problem.design.terms.degree > 1
    return (
        kind,
        problem.scaling.ddof if kind == "standard" else None,
        problem.scaling.powers_kind if has_powers and kind != "none" else "scaled",
    )
