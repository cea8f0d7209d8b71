"""Searches the usual slips for the simplest that gives each student's numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.errors import InputError
from regression_studio.homework.alignment import likeliest_steps
from regression_studio.homework.final import Final, why_not_replayed
from regression_studio.homework.labels import Labels
from regression_studio.homework.logs import Result, read_log
from regression_studio.homework.matching import Answer, Match, matches
from regression_studio.homework.pasted import read_costs, read_theta
from regression_studio.homework.printed import Order, Printed
from regression_studio.homework.replay import Replay
from regression_studio.homework.slips import Slip, variations
from regression_studio.progress import checkpoint, part_of
from regression_studio.study.run import Frame, Run
from regression_studio.text.phrases import first_few

_MOST_EXTRA_STEPS = 20_000


@dataclass(frozen=True, eq=False)
class Finding:
    answer: Answer
    """With θ in our order."""
    match: Match | None
    """None if no slip that was tried reproduces the answer."""


@dataclass(frozen=True, eq=False)
class Homework:
    run: Run
    ours: Replay | None
    """The run without any slip. None if only its last parameters can be compared."""
    findings: tuple[Finding, ...]
    """One; or, where nothing explains both θ and the costs, one for each."""
    frame: Frame | None = None
    """The student's θ, as a fit to draw."""
    original_units: bool = False
    """Whether it was taken to be in the columns' own units."""
    history: tuple[Ints, Floats] | None = None
    """The student's costs, and the iteration at which each is drawn."""


def check_homework(run: Run, theta_text: str = "", cost_text: str = "") -> Homework:
    """Compare pasted text with a finished run. Either text may be blank."""
    checker = Checker(run)
    theta = checker.read_theta(theta_text) if theta_text.strip() else None
    costs = read_costs(cost_text) if cost_text.strip() else None
    return checker.check([checker.comparable(Answer(theta, costs))])[0]


class _Search:
    """The best explanations so far of one answer: of the whole, and of θ and the costs apart."""

    def __init__(self, orders: list[Answer]) -> None:
        self._orders, answer = orders, orders[0]
        self._theta = Finding(Answer(theta=answer.theta), None)
        self._costs = Finding(Answer(costs=answer.costs), None)
        self._whole = Finding(answer, None)
        self._has_both = answer.theta is not None and answer.costs is not None

    def is_settled(self, slip_count: int) -> bool:
        return self._whole.match is not None and self._whole.match.doubt <= slip_count

    def consider(self, replay: Replay) -> None:
        for answer in self._orders:
            if self._has_both:
                theta = replace(answer, costs=None)
                if not (found := list(matches(replay, theta))):
                    continue
                self._theta = _better(self._theta, theta, found)
            self._whole = _better(self._whole, answer, list(matches(replay, answer)))
        if self._has_both and self._whole.match is None:
            costs = self._costs.answer
            if self._costs.match is None or self._costs.match.doubt > len(replay.slips):
                self._costs = _better(self._costs, costs, list(matches(replay, costs)))

    @property
    def findings(self) -> tuple[Finding, ...]:
        apart = self._has_both and self._whole.match is None
        return (self._theta, self._costs) if apart else (self._whole,)


def _better(best: Finding, answer: Answer, found: list[Match]) -> Finding:
    for match in found:
        if answer.theta and answer.theta.order is Order.THETA and answer.theta.intercept_moved:
            match = replace(match, slips=(*match.slips, Slip("intercept_last")))
        if best.match is None or match.doubt < best.match.doubt:
            best = Finding(answer, match)
    return best


class Checker:
    """Checks any number of answers against a finished run. Each replay is made once for all."""

    def __init__(self, run: Run) -> None:
        problem = run.problem
        self.run, self.obstacle, self._final = run, why_not_replayed(run), Final(run)
        self.labels = Labels(problem.parameter_names, run.family.has_terms)
        self._sizes = {problem.parameter_count, len(problem.coefficient_names)}

    def read_theta(self, text: str) -> Printed:
        """θ alone or, failing that, from among other output."""
        theta = read_theta(text, self.labels)
        found = None if len(theta) in self._sizes else self.read_log(text).theta
        return found if found and len(found) in self._sizes else theta

    def read_log(self, text: str) -> Result:
        steps = self.run.settings.iterations if self.run.method.uses_alpha else None
        return read_log(text, self.labels, self._sizes, steps)

    def can_follow(self, costs: Printed) -> bool:
        most = max(self.run.settings.iterations + 1, _MOST_EXTRA_STEPS)
        return not self.run.method.uses_alpha or costs.last_step <= most

    def comparable(self, answer: Answer) -> Answer:
        """What can be compared of an answer. Raises `InputError` if nothing can."""
        run, theta, costs = self.run, answer.theta, answer.costs
        if theta is None and costs is None:
            raise InputError("Paste your θ, your cost history, or both.")
        if theta is not None and len(theta) not in self._sizes:
            names = run.problem.parameter_names
            listed = first_few(names, 6)
            each = "terms" if run.family.has_terms else "parameters"
            one_short = self._has_intercept and len(theta) == len(names) - 1
            raise InputError(
                f"This model has a θ for each of {len(names):,} {each} ({listed}), but you gave "
                f"{len(theta):,}. "
                + ("Is θ₀ missing, or the column of ones? " if one_short else "")
                + "Check that the features and the degree are those of your exercise."
            )
        if self.obstacle and theta is None:
            raise InputError(
                f"{self.obstacle} Only the final θ can be compared, and none is given."
            )
        if self.obstacle:
            return Answer(theta)
        if costs is not None and not self.can_follow(costs):
            raise InputError(
                f"Your costs run to iteration {costs.last_step:,}, far past our "
                f"{run.settings.iterations:,}. Set the iterations to yours, or give only the start."
            )
        return answer

    def check(self, answers: Sequence[Answer]) -> list[Homework]:
        """The answers must be `comparable`."""
        with np.errstate(all="ignore"):
            if self.obstacle:
                return [self._against_final(answer) for answer in answers]
            checked: dict[Answer, Homework] = {}
            for horizon in sorted(set(map(self._horizon, answers))):
                alike = [answer for answer in answers if self._horizon(answer) == horizon]
                checked.update(zip(alike, self._against_replays(alike, horizon), strict=True))
            return [checked[answer] for answer in answers]

    @property
    def _has_intercept(self) -> bool:
        return self.run.family.has_terms and self.run.problem.design.intercept

    def _orders(self, answer: Answer) -> list[Answer]:
        """As it stands, and with the intercept last unless a label says where it is."""
        theta = answer.theta
        if theta is None or theta.order is Order.LABELLED or len(theta) < 2:
            return [answer]
        if not self._has_intercept or self.run.family.scores_each_class:
            return [answer]
        return [answer, replace(answer, theta=theta.with_last_first())]

    def _horizon(self, answer: Answer) -> int:
        """Enough iterations to cover ours, the student's, and a loop that runs once too often.

        It doubles, so that answers of many lengths share a few sets of replays.
        """
        horizon = self.run.settings.iterations + 2
        theirs = answer.costs.last_step if answer.costs and self.run.method.uses_alpha else 0
        while horizon <= theirs:
            horizon = min(2 * horizon, max(_MOST_EXTRA_STEPS, theirs) + 1)
        return horizon

    def _against_replays(self, answers: list[Answer], horizon: int) -> Iterator[Homework]:
        run, candidates = self.run, variations(self.run)
        ours = Replay(run, (), horizon)
        searches = unsettled = [_Search(self._orders(answer)) for answer in answers]
        for position, slips in enumerate(candidates):
            if not (unsettled := [each for each in unsettled if not each.is_settled(len(slips))]):
                break
            # A slip may make a problem that cannot be fitted.
            with part_of("Trying the usual slips", position, len(candidates)), suppress(InputError):
                replay = Replay(run, slips, horizon) if slips else ours
                for search in unsettled:
                    checkpoint("", 1.0)
                    search.consider(replay)
        for search in searches:
            checkpoint("Trying the usual slips", 1.0)
            first, *rest = search.findings
            first, frame, original_units = self._their_fit(first)
            history = _their_history(run, ours, search.findings[-1])
            yield Homework(run, ours, (first, *rest), frame, original_units, history)

    def _against_final(self, answer: Answer) -> Homework:
        checkpoint("Comparing the answers")
        for order in self._orders(answer):
            assert order.theta is not None
            if found := self._final.match(order.theta):
                match, frame = found
                finding = _better(Finding(order, None), order, [match])
                return Homework(self.run, None, (finding,), frame, match.original_units)
        finding, their_fit, original_units = self._their_fit(Finding(answer, None))
        return Homework(self.run, None, (finding,), their_fit, original_units)

    def _their_fit(self, finding: Finding) -> tuple[Finding, Frame | None, bool]:
        """The finding as it is drawn, the fit, and whether θ is in original units."""
        run, theta, match = self.run, finding.answer.theta, finding.match
        if theta is None:
            return finding, None, False
        if match and match.original_units:
            return finding, self._final.frame(theta.values, True), True
        if match and match.replay:
            return finding, match.replay.frame_at(theta.values), False
        # With nothing else to go on, take the reading on which their θ fits best.
        orders = self._orders(finding.answer) if theta.order is Order.ANY else [finding.answer]
        is_scaled = run.settings.scaling != "none" and run.family.has_terms
        readings = [
            (Finding(order, None), self._final.frame(order.theta.values, units), units)
            for order in orders
            for units in ((False, True) if is_scaled else (False,))
            if order.theta
        ]
        data = run.problem.design.data
        costs = [frame.run.problem.mean_loss(frame.estimate, data) for _, frame, _ in readings]
        return readings[int(np.argmin(np.nan_to_num(costs, nan=np.inf)))]


def _their_history(run: Run, ours: Replay, finding: Finding) -> tuple[Ints, Floats] | None:
    theirs, match = finding.answer.costs, finding.match
    if theirs is None:
        return None
    if match is not None and match.steps is not None:
        return match.steps, theirs.values
    end = run.settings.iterations if ours.descends else len(ours.costs) - 1
    return likeliest_steps(theirs, ours.costs, end), theirs.values
