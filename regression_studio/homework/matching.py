"""Whether one replay gives a student's numbers, and on what reading of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Ints
from regression_studio.homework.alignment import align
from regression_studio.homework.printed import Printed
from regression_studio.homework.replay import Replay
from regression_studio.homework.slips import COST_KINDS, Kind, Slip

_NEAR = 1e-5  # of the least J: where fminunc and its like stop


@dataclass(frozen=True, eq=False)
class Answer:
    """What the student pasted: one or both."""

    theta: Printed | None = None
    costs: Printed | None = None


@dataclass(frozen=True, eq=False)
class Match:
    replay: Replay | None
    """None if only the last parameters of our own run were compared."""
    slips: tuple[Slip, ...]
    """The replay's, and any in working out J or in the number of iterations."""
    original_units: bool = False
    steps: Ints | None = None
    """The iteration of each pasted cost; None if only the last could be compared."""
    near: bool = False
    """Not digit for digit, but as close to the minimum as an optimiser stops."""
    last_cost_only: bool = False

    @property
    def doubt(self) -> float:
        """The explanation that assumes least is the one to give."""
        kinds = {slip.kind for slip in self.slips}
        twins = sum(kind in kinds and twin in kinds for kind, twin in COST_KINDS.items())
        # Any θ low in the valley is passed at some step, so another count is weak evidence.
        count = len(kinds) - twins + 0.5 * ("iterations" in kinds)
        # Most descents end at the minimum; one that also gives the costs on the way says more.
        return count + 1.25 * (self.near + (self.last_cost_only and "exact" in kinds))


def matches(replay: Replay, answer: Answer) -> Iterator[Match]:
    last, our_ends = len(replay.costs) - 1, replay.our_ends
    for original_units, near, ends in _theta_readings(replay, answer):
        for kinds, steps, end in _cost_readings(replay, answer.costs, ends):
            slips = replay.slips + tuple(map(Slip, kinds))
            if replay.descends and end not in our_ends:
                slips += (Slip("iterations", {"iterations": end}),)
            yield Match(replay, slips, original_units, steps, near)
        if answer.costs is not None and not replay.descends:
            # Another optimiser takes other steps, but must end where ours does.
            theirs, margin = answer.costs.values[-1], answer.costs.margins[-1]
            for kinds, costs in replay.printed_costs:
                if -margin <= theirs - costs[last] <= margin + _NEAR * costs[last]:
                    slips = replay.slips + tuple(map(Slip, kinds))
                    short = theirs - costs[last] > margin
                    yield Match(
                        replay, slips, original_units, None, near or short, len(answer.costs) > 1
                    )


def _theta_readings(replay: Replay, answer: Answer) -> Iterator[tuple[bool, bool, list[int]]]:
    """Whether θ is in original units, whether it is only near, and the steps it can be from."""
    theirs, ends = answer.theta, _possible_ends(replay, answer)
    if theirs is None:
        # A run that overflowed has no end, only a start.
        yield False, False, ends.tolist() or replay.our_ends
        return
    lines = replay.steps.searchsorted(ends)
    if fitting := ends[theirs.fits(replay.thetas[lines]).all(axis=1)].tolist():
        yield False, False, fitting
        return
    for end, line in zip(ends[:2].tolist(), lines, strict=False):
        is_end = end in replay.our_ends or not replay.descends
        if is_end and theirs.fits(replay.coefficients(line)).all():
            yield True, False, [end]
    if not replay.descends:
        near = (units for units in (False, True) if _near(replay, theirs, units))
        yield from ((units, True, ends.tolist()) for units in near)


def _possible_ends(replay: Replay, answer: Answer) -> Ints:
    costs = answer.costs
    if costs is None or not replay.descends:
        return replay.likely_ends
    if answer.theta is None and costs.gap is None:
        return replay.kept(replay.our_ends)
    lengths = [len(costs), len(costs) - 1]
    return replay.kept([*replay.our_ends, *lengths, *replay.likely_ends.tolist()])


def _near(replay: Replay, theirs: Printed, original_units: bool) -> bool:
    best, least = replay.thetas[-1], replay.costs[-1]
    if not original_units:
        nearest = np.clip(best, theirs.values - theirs.margins, theirs.values + theirs.margins)
        return bool(replay.cost.evaluate(nearest)[0] - least <= _NEAR * least)
    coefficients = replay.coefficients(-1)
    allowed = theirs.margins + 100 * _NEAR * abs(coefficients)
    return bool((abs(coefficients - theirs.values) <= allowed).all())


def _cost_readings(
    replay: Replay, theirs: Printed | None, ends: list[int]
) -> Iterator[tuple[tuple[Kind, ...], Ints | None, int]]:
    if theirs is None:
        yield (), None, ends[0]
        return
    for kinds, costs in replay.printed_costs:
        if found := align(theirs, costs, ends):
            yield kinds, *found
