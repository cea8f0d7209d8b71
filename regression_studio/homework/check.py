"""Searches the usual slips for the simplest that gives a student's numbers."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.errors import InputError
from regression_studio.homework.alignment import likeliest_steps
from regression_studio.homework.matching import Answer, Match, matches
from regression_studio.homework.pasted import read_costs, read_theta
from regression_studio.homework.replay import Replay
from regression_studio.homework.slips import variations
from regression_studio.progress import checkpoint, watched_by
from regression_studio.study.run import Frame, Run
from regression_studio.text.phrases import first_few

_MOST_EXTRA_STEPS = 20_000


@dataclass(frozen=True, eq=False)
class Finding:
    answer: Answer
    match: Match | None
    """None if no slip that was tried reproduces the answer."""


@dataclass(frozen=True, eq=False)
class Homework:
    run: Run
    ours: Replay
    """The run without any slip."""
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
    answer = Answer(
        read_theta(theta_text) if theta_text.strip() else None,
        read_costs(cost_text) if cost_text.strip() else None,
    )
    _require_comparable(run, answer)
    with np.errstate(all="ignore"):
        ours = Replay(run, (), _horizon(run, answer))
        findings = _search(run, ours, answer)
        frame, original_units = _their_fit(ours, findings[0])
        return Homework(
            run, ours, findings, frame, original_units, _their_history(run, ours, findings[-1])
        )


def _require_comparable(run: Run, answer: Answer) -> None:
    if answer.theta is None and answer.costs is None:
        raise InputError("Paste your θ, your cost history, or both.")
    if run.method.stochastic:
        raise InputError(
            "Stochastic descent depends on how the rows were shuffled, so no two programs agree "
            "on it. Choose gradient descent, or an exact method to check where you ended up."
        )
    if not run.family.has_terms:
        raise InputError("Answers can be checked for models with terms, not for a typed equation.")
    if run.family.scores_each_class:
        raise InputError("Answers can be checked for models with one θ for each term, not softmax.")
    names = run.problem.design.terms.names
    if answer.theta is not None and len(answer.theta) != len(names):
        listed = first_few(names, 6)
        one_short = run.settings.intercept and len(answer.theta) == len(names) - 1
        raise InputError(
            f"This model has a θ for each of {len(names):,} terms ({listed}), but you pasted "
            f"{len(answer.theta):,}. "
            + ("Is θ₀ missing, or the column of ones? " if one_short else "")
            + "Check that the features and the degree are those of your exercise."
        )


def _horizon(run: Run, answer: Answer) -> int:
    """Enough iterations to cover ours, the student's, and a loop that runs once too often."""
    theirs = answer.costs
    pasted = 0 if theirs is None else len(theirs) if theirs.steps is None else theirs.steps.max()
    if run.method.uses_alpha and pasted > max(run.settings.iterations + 1, _MOST_EXTRA_STEPS):
        raise InputError(
            f"Your costs run to iteration {pasted:,}, far past our {run.settings.iterations:,}. "
            "Set the iterations to yours, or paste only the start."
        )
    return max(run.settings.iterations, int(pasted)) + 1


@contextmanager
def _as_part(position: int, count: int) -> Iterator[None]:
    """Report a replay's checkpoints as progress of the whole search."""
    outside = copy_context()

    def report(_task: str, share: float | None) -> None:
        outside.run(checkpoint, "Trying the usual slips", (position + (share or 0.0)) / count)

    with watched_by(report):
        checkpoint("")
        yield


def _search(run: Run, ours: Replay, answer: Answer) -> tuple[Finding, ...]:
    both = answer.theta is not None and answer.costs is not None
    answers = [answer, Answer(theta=answer.theta), Answer(costs=answer.costs)] if both else [answer]
    best: list[Match | None] = [None] * len(answers)
    our_ends = list(dict.fromkeys((run.settings.iterations, run.last_step)))
    candidates = variations(run)
    for position, slips in enumerate(candidates):
        if best[0] is not None and best[0].doubt <= len(slips):
            break
        # A slip may make a problem that cannot be fitted.
        with _as_part(position, len(candidates)), suppress(InputError):
            replay = Replay(run, slips, _horizon(run, answer)) if slips else ours
            for i, each in enumerate(answers):
                found = [*filter(None, best[i : i + 1]), *matches(replay, each, our_ends)]
                best[i] = min(found, key=lambda match: match.doubt, default=None)
    findings = tuple(map(Finding, answers, best))
    return findings[1:] if both and best[0] is None else findings[:1]


def _their_fit(ours: Replay, finding: Finding) -> tuple[Frame | None, bool]:
    theta, match = finding.answer.theta, finding.match
    if theta is None:
        return None, False
    if match is not None and not match.original_units:
        return match.replay.frame_at(theta.values), False
    run = ours.run
    unscaled = run.study.with_settings(scaling="none", ridge=0.0, method="newton", start=None)
    frames = ours.frame_at(theta.values), Run(unscaled, run).frame_at(theta.values)
    # With nothing else to go on, take the reading on which their θ fits better.
    costs = [run.problem.mean_loss(frame.estimate, run.problem.design.data) for frame in frames]
    original_units = match is not None or (run.settings.scaling != "none" and costs[1] < costs[0])
    return frames[original_units], original_units


def _their_history(run: Run, ours: Replay, finding: Finding) -> tuple[Ints, Floats] | None:
    theirs, match = finding.answer.costs, finding.match
    if theirs is None:
        return None
    if match is not None and match.steps is not None:
        return match.steps, theirs.values
    end = run.settings.iterations if ours.descends else len(ours.costs) - 1
    return likeliest_steps(theirs, ours.costs, end), theirs.values
