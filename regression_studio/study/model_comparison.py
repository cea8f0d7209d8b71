"""Several models of one target, each at its best fit to the rows that all of them can use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from regression_studio.analysis.inference import NO_LIKELIHOOD, Inference
from regression_studio.analysis.nested import Test, is_within, nested_test
from regression_studio.errors import InputError
from regression_studio.families.linear import LINEAR
from regression_studio.study.roles import Role
from regression_studio.study.run import Run, solve
from regression_studio.study.selection import Selection
from regression_studio.study.settings import Settings, Stage
from regression_studio.study.study import Study
from regression_studio.study.sweeps import Curves, Sweeper

FIRST = "Each model is tested against the one before it, and this is the first."
_NOT_NESTED = "Neither this model nor the one before lies within the other. Compare their AIC."
_TYPED = "Whether one typed equation lies within another model is not known. Compare their AIC."
_SAME = "This model and the one before make the same predictions."


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: list[Run]
    curves: list[Curves | str]
    """Each holds one score: that on the validation rows or the folds. Or why there is none."""
    tests: list[Test]
    """Of each model against the one before."""
    rows_lost: int
    """Rows that some of the models could use, but not all."""


def compare_models(
    studies: Sequence[Study], folds: int | None = None, held_out_as: Settings | None = None
) -> Comparison:
    """The studies share a table. By default, rows are held out as the first one says."""
    if len(studies) < 2:
        raise InputError("A comparison needs at least two models.")
    first = held_out_as or studies[0].settings
    shared = {name: getattr(first, name) for name in ("validation", "split", "seed")}
    plain = [
        Study(study.table, study.settings.before(Stage.RUN).replace(**shared), study.inherited)
        for study in studies
    ]
    plain, lost = _on_common_rows(plain)
    runs = [solve(study) for study in plain]
    for run in runs[1:]:
        if reason := why_incomparable(runs[0], run):
            raise InputError(reason)
    largest = max((run.inference for run in runs), key=_freedom_used)
    tests = [_test(a.inference, b.inference, largest) for a, b in pairwise(runs)]
    # With another δ for each model, their costs could not be compared.
    sweepers = (
        Sweeper(run.selection, run.settings.replace(delta=runs[0].family.delta), folds)
        for run in runs
    )
    return Comparison(runs, list(map(_scored, sweepers)), [Test(reason=FIRST), *tests], lost)


def why_incomparable(first: Run, other: Run) -> str | None:
    """Likelihoods and costs can be set side by side only for the same numbers and loss."""
    one, two = first.selection, other.selection
    if first.study.table is not other.study.table:
        return "The models were fitted to different data, so they cannot be compared."
    mine, theirs = one.target.values, two.target.values
    if mine is not theirs and not np.array_equal(mine, theirs, equal_nan=True):
        return (
            f"One model predicts “{one.target.name}” and another “{two.target.name}”, so they "
            "cannot be compared. Give them the same left side."
        )
    if _loss(first.settings) != _loss(other.settings):
        return "The models differ in their kind or their weights, so they cannot be compared."
    return None


def _loss(settings: Settings) -> tuple[str | None, ...]:
    model = LINEAR.name if settings.equation else settings.model
    return model, settings.weights, settings.uncertainty


def _on_common_rows(studies: list[Study]) -> tuple[list[Study], int]:
    """Leaving rows out draws the held-out ones afresh, which can make another level unseen."""
    roles = np.array([Selection(study).roles for study in studies])
    wanted = np.count_nonzero((roles <= Role.TEST).any(axis=0))
    while (roles != roles[0]).any():
        excluded = tuple(np.flatnonzero((roles > Role.TEST).any(axis=0)).tolist())
        if all(study.settings.excluded == excluded for study in studies):
            break  # models of different targets, which are refused later
        studies = [study.with_settings(excluded=excluded) for study in studies]
        roles = np.array([Selection(study).roles for study in studies])
    return studies, int(wanted - np.count_nonzero(roles[0] <= Role.TEST))


def _freedom_used(inference: Inference) -> int:
    return 0 if inference.problem.penalty else inference.problem.rank


def _scored(sweeper: Sweeper) -> Curves | str:
    try:
        return sweeper.alone()
    except InputError as error:
        if sweeper.fold_count is not None:
            raise
        return str(error)


def _test(before: Inference, after: Inference, largest: Inference) -> Test:
    smaller, larger = sorted((before, after), key=lambda each: each.problem.rank)
    if not largest.problem.family.has_likelihood:
        return Test(reason=NO_LIKELIHOOD)
    if reason := smaller.untestable or larger.untestable or largest.untestable:
        return Test(reason=reason)
    if not (before.problem.family.has_terms and after.problem.family.has_terms):
        return Test(reason=_TYPED)
    if not is_within(smaller.problem.design, larger.problem.design):
        return Test(reason=_NOT_NESTED)
    if not (df := larger.problem.freedom - smaller.problem.freedom):
        return Test(0, reason=_SAME)
    return nested_test(smaller.deviance - larger.deviance, df, largest)
