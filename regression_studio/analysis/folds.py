"""Deals rows into folds, and gives each fold's training design from one factor per fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.basis import Basis
from regression_studio.design.design import Design
from regression_studio.design.reduction import Reduction, merge, reduce_rows
from regression_studio.design.rows import ALL, Observations, RowIndex
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

Measure = Literal["cost", "mse", "error_rate"]
"""What a fit is scored by: J, the mean squared error, or the share of rows misclassified."""

DEFAULT_FOLDS = 5
_TASK = "Reducing the folds"


@dataclass(frozen=True, eq=False)
class Folds:
    """Rows are given by their position among the training rows."""

    labels: Ints
    """Each row's fold."""
    count: int

    @lazy
    def members(self) -> list[Ints]:
        """Each fold's rows, in order."""
        ends = np.cumsum(np.bincount(self.labels, minlength=self.count))
        return np.split(np.argsort(self.labels, kind="stable"), ends[:-1])

    @property
    def leave_one_out(self) -> bool:
        return self.count == len(self.labels)

    def others(self, fold: int) -> Ints:
        return np.flatnonzero(self.labels != fold)

    def fewest_to_fit(self, among: RowIndex = ALL) -> int:
        """How many of these rows are left when the fold with most of them is held out."""
        sizes = np.bincount(self.labels[among], minlength=1)
        return int(sizes.sum() - sizes.max())


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows that would be fitted if no feature had a gap.

    Draws are made from all of them, so that a row's lot is the same whatever the features.
    """

    complete: Bools
    """Which of them are the training rows."""
    classes: Floats | None = None

    def deal(self, count: int | None, seed: int) -> Folds:
        """Folds of equal size and with equal shares of each class, but for the gaps."""
        row_count = int(np.count_nonzero(self.complete))
        count = min(DEFAULT_FOLDS, row_count) if count is None else count
        _check_fold_count(count, row_count)
        turns = np.arange(count, dtype=np.min_scalar_type(count))
        order = np.concatenate(self._shuffled_groups(seed))
        labels = np.empty(len(order), turns.dtype)
        labels[order] = np.tile(turns, -(-len(order) // count))[: len(order)]
        if row_count == len(order):
            return Folds(labels, count)
        filled, labels = np.unique(labels[self.complete], return_inverse=True)
        folds = Folds(labels.astype(turns.dtype), len(filled))
        classes = None if self.classes is None else self.classes[self.complete]
        groups = [] if classes is None else [labels[classes == code] for code in np.unique(classes)]
        if count < row_count and folds.fewest_to_fit() > 1 and all(map(np.ptp, groups)):
            return folds
        # Leave-one-out, or the gaps have left some fold without the rows or classes to fit.
        return Pool(np.ones(row_count, bool), classes).deal(count, seed)

    def samples(self, sizes: Ints, seed: int) -> list[Ints]:
        """Nested sets of training rows, each spread evenly over the classes and the folds."""
        groups = self._shuffled_groups(seed)
        progress = np.concatenate([np.arange(len(group)) / max(len(group), 1) for group in groups])
        places = np.arange(len(progress))
        arrival = np.empty_like(places)
        arrival[np.concatenate(groups)[np.argsort(progress, kind="stable")]] = places
        arrival = arrival[self.complete]
        return [np.flatnonzero(arrival < size) for size in sizes]

    def _shuffled_groups(self, seed: int) -> list[Ints]:
        order = np.random.default_rng(seed).permutation(len(self.complete))
        return [order] if self.classes is None else by_class(order, self.classes)


def by_class(order: Ints, classes: Floats) -> list[Ints]:
    """These rows, still in order, in a group for each class."""
    found = classes[order]
    return [order[found == code] for code in np.unique(found)]


def _check_fold_count(count: int, row_count: int) -> None:
    if row_count < 3:
        raise InputError(f"Cross-validation needs at least three rows, but there are {row_count}.")
    least = 3 if row_count == 3 else 2  # every fit needs two rows
    if not least <= count <= row_count:
        raise InputError(
            f"The number of folds must be from {least} to {row_count:,}, the number of rows to "
            f"fit, not {count:,}."
        )


@dataclass(frozen=True, eq=False)
class Splits:
    """Pairs of rows to fit and rows to score: one for each fold, or one for the held-out rows.

    The shared basis only sets coordinates. Scaling is learnt from each design's own rows.
    """

    basis: Basis
    data: Observations
    against: Folds | Observations
    measure: Measure = "cost"

    @property
    def count(self) -> int:
        return self.against.count if isinstance(self.against, Folds) else 1

    def scored_rows(self, split: int) -> Observations:
        if isinstance(self.against, Folds):
            return self.data.subset(self.against.members[split])
        return self.against

    @lazy
    def scored_reductions(self) -> list[Reduction]:
        return [self._reduce(self.scored_rows(split)) for split in range(self.count)]

    @lazy
    def whole(self) -> Design:
        """Of all the training rows."""
        in_folds = isinstance(self.against, Folds) and not self.against.leave_one_out
        can_merge = in_folds and self._can_merge(self.data)
        return self._design(self.data, merge(self.scored_reductions) if can_merge else None)

    def designs(self, among: Ints | None = None) -> Iterator[Design]:
        """What each split fits: all its training rows, or those `among` these sorted positions."""
        data = self.data if among is None else self.data.subset(among)
        if not isinstance(self.against, Folds):
            yield self.whole if among is None else self._design(data)
            return
        folds = self.against if among is None else Folds(self.against.labels[among], self.count)
        merged: Iterator[Reduction | None] = iter([None] * self.count)
        if self._can_merge(data) and all(map(len, folds.members)):
            parts = (self._reduce(data.subset(members)) for members in folds.members)
            merged = _all_but_each(self.scored_reductions if among is None else list(parts))
        for fold, reduction in enumerate(merged):
            yield self._design(data.subset(folds.others(fold)), reduction)

    def _can_merge(self, data: Observations) -> bool:
        # With more terms than rows, the rows are their own smallest factor.
        return len(data) > 2 * len(self.basis.terms) + 2

    def _design(self, data: Observations, reduction: Reduction | None = None) -> Design:
        if reduction is None or reduction.is_wide:
            reduction = self._reduce(data)
        return Design(data, self.basis, reduction)

    def _reduce(self, data: Observations) -> Reduction:
        checkpoint(_TASK)
        has_powers = self.basis.terms.degree > 1
        return reduce_rows(self.basis, data.gathered() if has_powers else data)


def _all_but_each(
    parts: Sequence[Reduction], outside: Sequence[Reduction] = ()
) -> Iterator[Reduction]:
    """Halving shares the work, so that K folds take 2K merges and hold log K factors at a time."""
    if len(parts) == 1:
        yield outside[0]
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    for half, rest in ((left, right), (right, left)):
        checkpoint(_TASK)
        yield from _all_but_each(half, [merge([*outside, *rest])])
