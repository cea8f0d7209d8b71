"""The features of each size that fit the training rows best.

A set of features is an int with a bit for each, and a term `needs` the set that it is made from.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.analysis.trial_fits import try_fit
from regression_studio.arrays import Floats, Ints
from regression_studio.design.design import Design
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.terms import Term
from regression_studio.families.family import Family
from regression_studio.problem.problem import Problem
from regression_studio.progress import checkpoint

MOST_EXACT, LARGEST_SIZE = 20, 100
_TASK = "Searching the subsets"
_DEPENDENT = 1e-10  # what is left of a term of length 1 that the others already span
_SAME = 1e-12
_CELLS_AT_ONCE = 400_000


@dataclass(frozen=True)
class SubsetSearch:
    needs: Sequence[int]
    """For each term."""
    count: int
    """Of features."""
    family: Family

    @property
    def is_exact(self) -> bool:
        """Otherwise it is stepwise: each set is the last, plus the feature that helps most."""
        return self.family.quadratic and self.count <= MOST_EXACT

    @property
    def sizes(self) -> range:
        return range(1, min(self.count, LARGEST_SIZE) + 1)

    def restricted(self, design: Design, chosen: int) -> Design:
        terms = design.terms
        kept = (term for term, need in zip(terms, self.needs, strict=True) if not need & ~chosen)
        return design.of_terms(replace(terms, products=tuple(kept)))

    def best(self, design: Design, problem_of: Callable[[Design], Problem]) -> list[int]:
        """A set for each of the `sizes`."""
        if not self.family.quadratic:
            return self._refitting(design, problem_of)
        first, reduction = int(design.intercept), design.reduction
        lengths = np.r_[norms(reduction.matrix)[first:], math.sqrt(reduction.total_squares)]
        columns, needs = reduction.centred / nonzero(lengths), self.needs[first:]
        order, squares = self._projecting(columns, needs)
        if self.is_exact:
            return _BranchAndBound(columns, needs, order, squares).best
        return _growing(order)

    def _refitting(self, design: Design, problem_of: Callable[[Design], Problem]) -> list[int]:
        def fitted(chosen: int, known: dict[Term, Floats]) -> tuple[float, dict[Term, Floats]]:
            """The cost, and each term's β. The search sets out from the `known` ones."""
            checkpoint(_TASK)
            problem, zeros = problem_of(self.restricted(design, chosen)), np.zeros(scores)
            terms = problem.design.terms
            near = np.transpose([known.get(term, zeros) for term in terms]).ravel()
            trial = try_fit(problem, near if known else None)
            if trial.estimate is None or trial.beta is None:
                return math.inf, {}
            betas = dict(zip(terms, trial.beta.reshape(scores, -1).T, strict=True))
            return problem.mean_loss(trial.estimate, design.data), betas

        found, scores = [0], self.family.score_count
        known: dict[Term, Floats] = {}
        for _ in self.sizes:
            larger = (found[-1] | 1 << j for j in range(self.count) if not found[-1] >> j & 1)
            trials = {chosen: fitted(chosen, known) for chosen in larger}
            found.append(min(trials, key=lambda chosen: trials[chosen][0]))
            known = trials[found[-1]][1]
        return found[1:]

    def _projecting(self, columns: Floats, needs: Sequence[int]) -> tuple[list[int], list[float]]:
        """The features in stepwise order, and the sum of squares that each leaves."""
        left, chosen, order, squares = columns[None].copy(), 0, [], []
        for _ in self.sizes:
            brings: dict[int, list[int]] = {j: [] for j in range(self.count) if not chosen >> j & 1}
            for place, need in enumerate(needs):
                if (lacking := need & ~chosen).bit_count() == 1:
                    brings[lacking.bit_length() - 1].append(place)
            y, lengths = left[0, :, -1], norms(left[0])
            gains = (y @ left[0] / np.where(lengths > _DEPENDENT, lengths, np.inf)) ** 2
            costs = {}
            for j, places in brings.items():
                if len(places) == 1:
                    costs[j] = y @ y - gains[places[0]]
                    continue
                trial = left[:, :, [*places, -1]]
                for place in range(len(places)):
                    _project_out(trial, place)
                costs[j] = _squares(trial)[0]
            order.append(min(costs, key=costs.__getitem__))
            chosen |= 1 << order[-1]
            for place in brings[order[-1]]:
                _project_out(left, place)
            squares.append(float(_squares(left)[0]))
        return order, squares


class _BranchAndBound:
    """Takes or leaves each feature in turn, for a batch of sets at a time.

    A set carries what is left of y and of the undecided terms. It is given up once taking all of
    those would not beat the best set with just one feature more.
    """

    def __init__(
        self, columns: Floats, needs: Sequence[int], order: list[int], squares: list[float]
    ) -> None:
        self.best, self._least, self._order = _growing(order), np.array(squares), order
        # A term is decided with the last of its features.
        turns = [next(i for i, known in enumerate(self.best) if not n & ~known) for n in needs]
        places = np.argsort(turns, kind="stable")
        self._needs = [[needs[p] for p in places if turns[p] == i] for i in range(len(order))]
        self._branch(columns[None, :, [*places, -1]], np.zeros(1, np.int64), 0)
        for slot in range(
            1, len(order)
        ):  # the bound passes over sets whose last feature adds nothing
            if self._least[slot] > self._least[slot - 1]:
                smaller, self._least[slot] = self.best[slot - 1], self._least[slot - 1]
                self.best[slot] = smaller | smaller + 1

    def _branch(self, left: Floats, sets: Ints, turn: int) -> None:
        taken, larger, needs = left.copy(), sets | 1 << self._order[turn], self._needs[turn]
        for place, need in enumerate(needs):
            taken[need & ~larger != 0, :, place] = 0.0
            _project_out(taken, place)
        squares, slots = _squares(taken), np.bitwise_count(sets)
        for i in np.flatnonzero(squares < self._least[slots] * (1 - _SAME)).tolist():
            if squares[i] < self._least[slots[i]]:
                self._least[slots[i]], self.best[slots[i]] = squares[i], int(larger[i])
        if turn + 1 == len(self._order):
            return
        left = np.asarray(np.linalg.qr(np.concatenate([taken, left])[:, :, len(needs) :], mode="r"))
        sets = np.r_[larger, sets]
        bounds = left[:, -1, -1] ** 2 * (left.shape[1] == left.shape[2]) + _DEPENDENT**2
        hopeful = np.flatnonzero(bounds < self._least[np.bitwise_count(sets)])
        batch = _CELLS_AT_ONCE // left[0].size + 1
        for start in range(0, len(hopeful), batch):
            some = hopeful[start : start + batch]
            self._branch(left[some], sets[some], turn + 1)


def _growing(order: list[int]) -> list[int]:
    return [sum(1 << j for j in order[: size + 1]) for size in range(len(order))]


def _project_out(matrices: Floats, place: int) -> None:
    """In each matrix, take from every column the part that lies along this one."""
    checkpoint(_TASK)
    column = matrices[:, :, place]
    length = np.linalg.norm(column, axis=1, keepdims=True)
    unit = column / np.where(length > _DEPENDENT, length, np.inf)
    matrices -= unit[:, :, None] * (unit[:, None] @ matrices)


def _squares(matrices: Floats) -> Floats:
    return np.einsum("ki,ki->k", matrices[:, :, -1], matrices[:, :, -1])
