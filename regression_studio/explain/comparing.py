"""Words for comparing runs and methods."""

from collections.abc import Sequence
from itertools import product

from regression_studio.explain.verdict import distance_from_minimum
from regression_studio.scenes.comparison import PLOTS, why_not_on
from regression_studio.scenes.timing import TIMED_METHODS, Timing
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted

_UNITS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
_CLEAR_LEAD = 1.15
_DISTURBED = 1.5


def time_unit(seconds: float) -> tuple[float, str]:
    """The size and name of the unit that suits this time."""
    return next((pair for pair in _UNITS if seconds >= 0.995 * pair[0]), _UNITS[-1])


def duration(seconds: float) -> str:
    size, unit = time_unit(seconds)
    return f"{number(float(f'{seconds / size:.2g}'), 3)} {unit}"


def standing(run: Run) -> str:
    """Where a finished run ended, in a few words."""
    if run.optimal_cost is None:
        return "no minimum"
    if run.at_optimum:
        return "reached"
    if run.status == "diverged":
        return "diverged"
    distance = distance_from_minimum(run, run.final.cost, brief=True)
    if run.status == "local_minimum":
        return f"{distance}, stuck"
    return f"{distance}, oscillating" if run.status == "oscillating" else distance


def closeness(frame: Frame) -> str:
    """How near a θ comes to the best fit."""
    run = frame.run
    if run.optimal_cost is None:
        return f"J has no minimum: {run.family.notation.no_minimum}."
    if frame.is_answer or frame.cost <= run.optimal_cost:
        return (
            f"This is the {'least possible cost' if run.family.has_terms else 'lowest cost found'}."
        )
    return f"That is {distance_from_minimum(run, frame.cost)}, {number(run.optimal_cost, 5)}."


def absence(pinned: Run, current: Run) -> str:
    """Which plots a pinned run is left off, and why. Empty if it is on them all."""
    reasons = {plot: why for plot in PLOTS if (why := why_not_on(plot, pinned, current))}
    if not reasons:
        return ""
    where = "any" if len(reasons) == len(PLOTS) else "the " + " or ".join(reasons)
    return f"Not on {where} plot. {' '.join(dict.fromkeys(reasons.values()))}"


def timing_finding(timings: Sequence[Timing]) -> str:
    """Who was fastest with the fewest and with the most features that every method has done."""
    by_count: dict[int, list[Timing]] = {}
    for timing in timings:
        by_count.setdefault(timing.features, []).append(timing)
    races = [race for race in by_count.values() if len(race) == len(TIMED_METHODS)]
    if _was_disturbed(timings):
        return "Other programs were busy, and disturbed these times. Measure again."
    return " ".join(map(_winner, races[:1] + races[1:][-1:]))


def _was_disturbed(timings: Sequence[Timing]) -> bool:
    """A smaller problem took clearly longer than a larger one."""
    return any(
        a.method is b.method and a.features < b.features and a.seconds > _DISTURBED * b.seconds
        for a, b in product(timings, timings)
    )


def _winner(race: Sequence[Timing]) -> str:
    first, second, *_ = sorted(race, key=lambda timing: timing.seconds)
    opening = f"With {counted(first.features, 'feature')},"
    if second.seconds < _CLEAR_LEAD * first.seconds:
        return f"{opening} {first.method.in_prose} and {second.method.in_prose} were about level."
    return f"{opening} {first.method.in_prose} was fastest."
