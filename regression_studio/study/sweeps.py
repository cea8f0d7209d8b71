"""A study's costs against the degree, a penalty, the features or the number of training rows.

Every fit is the best one for its rows, whichever method the study watches.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np

from regression_studio.analysis.bandwidth_scores import bandwidth_score
from regression_studio.analysis.folds import Folds, Measure, Splits
from regression_studio.analysis.lasso_scores import lasso_grid, path_scores
from regression_studio.analysis.subsets import SubsetSearch
from regression_studio.analysis.trial_fits import Gap
from regression_studio.analysis.validation import (
    Score,
    compare,
    learn,
    paired_error,
    standard_error,
)
from regression_studio.arrays import EPSILON, Ints
from regression_studio.costs.penalty import Penalty
from regression_studio.design.basis import good_basis
from regression_studio.design.design import Design
from regression_studio.design.linalg import norms
from regression_studio.design.terms import Term, Terms
from regression_studio.errors import InputError
from regression_studio.families.family import Family
from regression_studio.lazy import lazy
from regression_studio.limits import MAX_DEGREE, MAX_TERMS
from regression_studio.problem.problem import Problem
from regression_studio.progress import part_of
from regression_studio.study.feature_sets import feature_needs
from regression_studio.study.selection import Selection
from regression_studio.study.settings import Settings, Stage

Varied = Literal["degree", "ridge", "lasso", "features", "bandwidth", "rows"]

DEFAULT_MAX_DEGREE = 10
NOT_LOCAL = "Only the locally weighted model has a bandwidth τ. Choose that model."
MOST_SAMPLED_EVENLY = 2000
"""Past this many rows, the sizes of a learning curve grow by equal ratios."""
_SET_ASIDE = {
    "degree": ["degree"],
    "ridge": ["ridge"],
    "lasso": ["lasso"],
    "bandwidth": ["bandwidth"],
    "features": ["ridge", "lasso"],  # dropping features takes a penalty's place
}
_SAME_COST = 1e-9
# A cost this much higher is not worth a word; one this much higher needs no standard error, which
# a single wild fold would make as large as the difference itself.
_LEAST_RATIO, _PLAIN_RATIO = 1.01, 1.25
_LEAST_AIC_GAIN = 4
_HIGHER_DEGREES = 2  # the next power adds nothing to an odd or even curve
_ROUNDING = 1e-13
_MANY_TERMS = 200
_MOST_DECADES = 14
_SAMPLE_SIZES = 16
# Rows times terms squared that a sweep nobody has sized gets through in a few seconds.
_REDUCED_WORK, _ITERATED_WORK = 1e10, 3e8
_SIDE_WORK = 2e6  # and in a few milliseconds
NEEDS_TERMS = "This refits a model with terms. To check a typed equation, hold some rows out."


@dataclass(frozen=True, eq=False)
class Curves:
    """A score for each value, in increasing order of the values."""

    varied: Varied
    values: Sequence[float]
    scores: list[Score]
    splits: Splits
    family: Family
    negligible: float
    """Costs below this are only the rounding of the target."""
    term_counts: Sequence[int] = ()
    """For each degree, unless ridge keeps the terms from counting in full."""
    by_degree: "Curves | None" = None
    """Beside a learning curve, which alone cannot tell bias from noise: the nearby degrees."""
    degree: int = 1
    """The degree in use, for `by_degree`."""
    theta_names: Sequence[str] = ()
    """Where the scores have their θ."""
    subsets: Sequence[tuple[str, ...]] = ()
    """The best features of each size, in the table's order."""
    stepwise: bool = False
    """The subsets come from a stepwise search, which can miss the best."""

    @property
    def folds(self) -> Folds | None:
        """None where the validation rows were scored instead."""
        return self.splits.against if isinstance(self.splits.against, Folds) else None

    @property
    def _validation_costs(self) -> dict[int, float]:
        """By position, where there is one."""
        return {i: s.validation for i, s in enumerate(self.scores) if s.validation is not None}

    @lazy
    def best(self) -> int | None:
        """The position of the least validation cost. Of equals, the lowest degree or λ wins."""
        costs = self._validation_costs
        if not costs:
            return None
        bar = min(costs.values()) * (1 + _SAME_COST) + self.negligible
        return next(i for i, cost in costs.items() if cost <= bar)

    @lazy
    def simplest(self) -> int | None:
        """The simplest model whose validation cost is within one standard error of the least."""
        if self.best is None or self.varied == "rows":
            return None
        best = self.scores[self.best]
        error = standard_error(best, self.splits)
        bar = (best.validation or 0.0) + (error if math.isfinite(error) else 0.0)
        near = [i for i, cost in self._validation_costs.items() if cost <= bar]
        return near[0] if self.is_simpler(0, than=1) else near[-1]

    def clearly_better(self, position: int) -> list[int]:
        """The positions whose validation cost is lower by more than chance, the lowest first."""
        costs = self._validation_costs
        if position not in costs:
            return []
        mine, found = costs[position] - self.negligible, []
        for other, cost in costs.items():
            if mine > _LEAST_RATIO * cost and not self._is_lucky(other, position):
                error = paired_error(self.scores[position], self.scores[other], self.splits)
                if mine > min(cost + error, _PLAIN_RATIO * cost):
                    found.append(other)
        return sorted(found, key=lambda other: (other != self.best, costs[other]))

    def is_simpler(self, position: int, than: int) -> bool:
        return (position < than) == (self.varied in ("degree", "features"))

    def _is_lucky(self, position: int, against: int) -> bool:
        """Whether it is more flexible, yet fits the training rows no better than noise allows."""
        if self.is_simpler(position, against):
            return False
        counts = self.term_counts
        added = counts[position] - counts[against] if counts else 0
        needed = math.exp(-(2 * added + _LEAST_AIC_GAIN) / len(self.splits.data))
        flexible, simple = (self.scores[i].training or 0.0 for i in (position, against))
        return flexible > needed * simple


@dataclass(frozen=True)
class Sweeper:
    """Two that are equal give the same curves."""

    selection: Selection
    settings: Settings
    fold_count: int | None = None
    """Ignored where there are validation rows."""
    measure: Measure = "cost"

    @staticmethod
    def of(
        selection: Selection,
        chosen: Settings,
        varied: Varied,
        folds: int | None,
        measure: Measure = "cost",
    ) -> "Sweeper":
        """Keeps only the settings that matter, so that a new α or method changes nothing."""
        if measure == "error_rate" and not selection.family.predicts_class:
            raise InputError("Only a model of classes has an error rate. Use the measure mse.")
        unvaried = {name: getattr(Settings(), name) for name in _SET_ASIDE.get(varied, ())}
        kept = chosen.before(Stage.RUN)
        if selection.family.takes_delta:  # with another δ for each fit, costs could not be compared
            design = selection.design(selection.terms(chosen))
            kept = kept.replace(delta=selection.problem(design, chosen).family.delta)
        if selection.family.is_local:
            smoother = selection.smoother(selection.design(selection.terms(chosen)), chosen)
            kept = kept.replace(
                bandwidth=chosen.bandwidth or smoother.best_bandwidth(chosen.ridge),
                query=chosen.query if varied == "ridge" else (),  # only θ depends on it
            )
        return Sweeper(selection, kept.replace(**unvaried), folds, measure)

    def alone(self) -> Curves:
        """The score of the model as it is."""
        degree = self.settings.degree
        splits = self._splits(self._terms(degree))
        scores = compare(splits, lambda d: iter([self._problem(d)]), 1, "Validating", thetas=False)
        return self._curves("degree", [degree], scores, splits)

    def degrees(self, highest: int = DEFAULT_MAX_DEGREE) -> Curves:
        if not 1 <= highest <= MAX_DEGREE:
            raise InputError(f"The highest degree must be from 1 to {MAX_DEGREE}, not {highest:,}.")
        counts = self._term_counts(highest)
        possible = max(len(counts), 1)
        if not self.selection.takes_degree:
            raise InputError(
                "This formula has no degree to vary. That takes a poly(), or a numeric column "
                "that is a term by itself."
            )
        # Each degree's terms must begin with those of the degree before.
        order: dict[Term, None] = {}
        nested = []
        for terms in map(self._terms, range(1, possible + 1)):
            order.update(dict.fromkeys(terms))
            nested.append(replace(terms, products=tuple(order)))
        *lower_terms, highest_terms = nested
        splits = self._splits(highest_terms)

        def series(design: Design) -> Iterator[Problem]:
            lower = (design.of_terms(terms) for terms in lower_terms)
            return map(self._problem, chain(lower, [design]))

        scores = compare(splits, series, possible, "Trying each degree", thetas=False)
        scores += [Score(gap=Gap.TOO_MANY_TERMS) for _ in range(highest - possible)]
        curves = self._curves("degree", range(1, highest + 1), scores, splits)
        return (
            curves
            if self.settings.ridge or self.settings.lasso
            else replace(curves, term_counts=counts)
        )

    def ridges(self) -> Curves:
        """From λ = 0 to where every coefficient has all but vanished."""
        splits = self._splits_to_penalise()
        ridges = ridge_grid(self._problem(splits.whole))
        penalties = [Penalty(ridge, self.settings.lasso) for ridge in ridges]
        return self._curves("ridge", ridges, self._penalised(splits, penalties), splits)

    def lassos(self) -> Curves:
        """From λ₁ = 0 to where every term is dropped."""
        if self.selection.family.is_local:
            raise InputError("A locally weighted model takes ridge, but not the lasso.")
        splits = self._splits_to_penalise()
        problem = self._problem(splits.whole)
        lassos = lasso_grid(problem)
        known: Sequence[Score | None] = [None] * len(lassos)
        if problem.family.quadratic:
            known = path_scores(splits, self._problem, lassos)
        missing = (lasso for lasso, score in zip(lassos, known, strict=True) if score is None)
        rest = iter(self._penalised(splits, [Penalty(self.settings.ridge, l1) for l1 in missing]))
        return self._curves("lasso", lassos, [score or next(rest) for score in known], splits)

    def _splits_to_penalise(self) -> Splits:
        splits = self._splits(self._terms(self.settings.degree))
        if splits.whole.term_count == splits.whole.intercept:
            raise InputError("The model has only an intercept, which a penalty leaves alone.")
        return splits

    def _penalised(self, splits: Splits, penalties: list[Penalty]) -> list[Score]:
        def series(design: Design) -> Iterator[Problem]:
            problem = self._problem(design)
            # Each fit starts from a slightly stiffer one.
            return (replace(problem, penalty=penalty) for penalty in reversed(penalties))

        if not penalties:
            return []
        return compare(splits, series, len(penalties), "Trying each penalty", thetas=True)[::-1]

    def features(self) -> Curves:
        """Each fold has a search of its own, or its rows would have helped to choose."""
        if self.selection.family.is_local:
            raise InputError("A locally weighted model has no one fit to choose features for.")
        terms = self._terms(self.settings.degree)
        names, needs = feature_needs(self.selection, self.settings, terms)
        search, splits = SubsetSearch(needs, len(names), self.selection.family), self._splits(terms)
        found: list[list[int]] = []

        def series(design: Design) -> Iterator[Problem]:
            found.append(search.best(design, self._problem))
            for chosen in found[-1]:
                yield self._problem(search.restricted(design, chosen))

        sizes, task = search.sizes, "Trying each number of features"
        scores = compare(splits, series, len(sizes), task, thetas=False, searches=True)
        subsets = [tuple(n for j, n in enumerate(names) if each >> j & 1) for each in found[0]]
        curves = self._curves("features", sizes, scores, splits)
        return replace(curves, subsets=subsets, stepwise=not search.is_exact)

    def bandwidths(self) -> Curves:
        """From a τ that sees a few rows to one that sees them all alike."""
        if not self.selection.family.is_local:
            raise InputError(NOT_LOCAL)
        splits = self._splits(self._terms(self.settings.degree))
        smoother, scores = self.selection.smoother(splits.whole, self.settings), []
        values = smoother.bandwidths
        smoother.check_work(2 * len(values) * len(splits.data))
        for position, value in enumerate(values):
            with part_of("Trying each τ", position, len(values)):
                scores.append(bandwidth_score(splits, smoother, value, self.settings.ridge))
        widest = replace(self, settings=self.settings.replace(bandwidth=values[-1]))
        return widest._curves("bandwidth", values, scores, splits)

    def rows(self) -> Curves:
        """The values are the mean number of rows that a fit had, rounded."""
        splits = self._splits(self._terms(self.settings.degree))
        samples = self.samples(splits)
        share = 1 - 1 / splits.count if isinstance(splits.against, Folds) else 1
        by_size = {round(share * len(sample)): sample for sample in samples}
        scores = learn(splits, self._problem, list(by_size.values()), "Trying fewer rows")
        curves, degree = self._curves("rows", list(by_size), scores, splits), self.settings.degree
        highest = self._highest_within(_SIDE_WORK, min(degree + _HIGHER_DEGREES, MAX_DEGREE))
        if highest < max(degree, 2) or not self.selection.takes_degree:
            return curves
        return replace(curves, by_degree=self.degrees(highest), degree=degree)

    def samples(self, splits: Splits) -> list[Ints]:
        """Growing sets of training rows. Each fold is scored by a fit to the others' share."""
        pool, folds = self.selection.pool, splits.against
        count, fewest = len(pool.complete), folds.fewest_to_fit if isinstance(folds, Folds) else len
        least = min(5 if isinstance(folds, Folds) else 2, count)
        spacing = np.linspace if count <= MOST_SAMPLED_EVENLY else np.geomspace
        sizes = np.unique(spacing(least, count, _SAMPLE_SIZES).round().astype(int))
        samples = pool.samples(sizes, self.settings.seed)
        return samples if pool.complete.all() else [rows for rows in samples if fewest(rows) > 1]

    def affordable_degree(self) -> int:
        """How far a sweep of the degree can go before it takes long or the terms run wild."""
        work = _REDUCED_WORK if self.selection.family.quadratic else _ITERATED_WORK
        return self._highest_within(work, DEFAULT_MAX_DEGREE)

    def _highest_within(self, work: float, highest: int) -> int:
        most = min(_MANY_TERMS, math.sqrt(work / len(self.selection.training)))
        return len(self._term_counts(highest, most))

    def _term_counts(self, highest: int, most: float = MAX_TERMS) -> list[int]:
        """For each degree from 1, as long as there are at most `most` terms."""
        counts = []
        for degree in range(1, highest + 1):
            try:
                count = len(self._terms(degree))
            except InputError:
                break
            if count > most:
                break
            counts.append(count)
        return counts

    def _terms(self, degree: int) -> Terms:
        return self.selection.terms(self.settings.replace(degree=degree))

    def _splits(self, terms: Terms) -> Splits:
        selection, data = self.selection, self.selection.training
        if selection.equation:
            raise InputError(NEEDS_TERMS)
        basis = good_basis(terms, data.rows)
        against = selection.held_out.get("validation") or self._deal()
        return Splits(basis, data, against, self.measure)

    def _deal(self) -> Folds:
        selection, data = self.selection, self.selection.training
        if selection.family.predicts_class and selection.classes:
            for code, label in enumerate(selection.classes):
                if np.count_nonzero(data.y == code) < 2:
                    raise InputError(
                        f"Only one row has “{selection.target.name}” = “{label}”. Cross-validation "
                        "needs two of each class: one to fit while the other is held out."
                    )
        return selection.pool.deal(self.fold_count, self.settings.seed)

    def _problem(self, design: Design) -> Problem:
        return self.selection.problem(design, self.settings)

    def _curves(
        self, varied: Varied, values: Sequence[float], scores: list[Score], splits: Splits
    ) -> Curves:
        problem = self._problem(splits.whole)
        negligible = _ROUNDING**2 * problem.spread + EPSILON**2 * problem.cost_at_zero
        names = problem.parameter_names if varied in ("ridge", "lasso") else ()
        return Curves(varied, values, scores, splits, problem.family, negligible, theta_names=names)


def ridge_grid(problem: Problem) -> list[float]:
    """0, then 1, 3, 10, 30… over the sizes at which λ rivals the eigenvalues of XᵀX."""
    first, many = int(problem.design.intercept), problem.design.term_count > _MANY_TERMS
    with np.errstate(all="ignore"):
        terms = problem.scaling.factor[first:, first:]
        lengths = norms(terms)
        usable = (lengths > 1e-120) & (lengths < 1e120)
    if not usable.any():
        raise InputError("Unscaled, these terms are too large or small for ridge. Turn scaling on.")
    shortest, longest = lengths[usable].min(), lengths[usable].max()
    weakest = shortest / 10 if many else np.linalg.svdvals(terms[:, usable]).min()
    high = math.ceil(2 * math.log10(longest) + 1.2)
    low = min(math.floor(2 * math.log10(max(weakest, shortest / 1000))) - 1, high - 5)
    if many or high - low > _MOST_DECADES:
        stride = math.ceil((high - low) / (2 * _MOST_DECADES))
        return [0.0, *(float(f"1e{power}") for power in range(low, high + stride, stride))]
    halves = range(2 * low, 2 * high + 1)
    return [0.0, *(float(f"{3 if half % 2 else 1}e{half // 2}") for half in halves)]
