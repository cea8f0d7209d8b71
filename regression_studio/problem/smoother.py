"""The fits of a locally weighted model: a design for one query, and predictions at many."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import good_basis
from regression_studio.design.design import Design
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.reduction import Reduction, reduce_rows
from regression_studio.design.rows import Rows
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.limits import MAX_LOCAL_TERMS, MAX_LOCAL_WORK
from regression_studio.problem.stiff_fits import predict_last
from regression_studio.progress import checkpoint

_BLOCK_CELLS = 30_000
_KEPT_PREDICTIONS = 4
# In log weights. A row this far below the last changes no digit unless it alone decides a term,
# and then its exact weight does not matter.
_WIDEST_GAP, _FAINTEST_NEAREST, _FAINTEST = 60.0, -60.0, -500.0
_FARTHEST = 1e150
_STEPS = (1, 1.5, 2, 3, 5, 7)
_NARROWEST, _WIDEST = 0.01, 5.0  # times the spread of the rows
CHOOSING_ROWS = 1000
_CHOOSING_WORK, _FEWEST_LEFT_OUT = 2_000_000, 100


@dataclass(frozen=True, eq=False)
class Smoother:
    """Its `scaling` is of the rows without kernel weights. It outlives changes of τ and query."""

    scaling: Scaling
    _chosen: dict[float, float] = field(default_factory=dict)
    _recent: list[tuple[object, Floats]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if (count := self.design.term_count) > MAX_LOCAL_TERMS:
            raise InputError(
                f"A locally weighted model takes up to {MAX_LOCAL_TERMS} terms, and this one has "
                f"{count:,}. Choose fewer features or a lower degree."
            )

    @property
    def design(self) -> Design:
        return self.scaling.design

    @lazy
    def _values(self) -> Floats:
        return np.ascontiguousarray(self.design.data.rows.values().T)

    @lazy
    def _deviations(self) -> Floats:
        centred = self._values - self._values.mean(axis=1, keepdims=True)
        return norms(centred, axis=1) / math.sqrt(len(self.design.data) - self.scaling.ddof)

    @lazy
    def units(self) -> Floats:
        """Per variable, the length that counts as 1 in a distance."""
        if self.scaling.kind == "none":
            return np.ones(len(self._values))
        by_range = self.scaling.kind == "range"
        return nonzero(np.ptp(self._values, axis=1) if by_range else self._deviations)

    def log_kernel(self, queries: Floats, bandwidth: float) -> Floats:
        """-|x - q|² / 2τ², indexed [query, row], for queries indexed [variable, query]."""
        total = np.zeros((queries.shape[1], len(self.design.data)))
        with np.errstate(over="ignore"):
            for values, places, unit in zip(self._values, queries, self.units, strict=True):
                away = (values - places[:, None]) / unit / bandwidth
                total -= away.clip(-_FARTHEST, _FARTHEST, out=away) ** 2
        return total / 2

    def design_at(self, query: Floats, bandwidth: float) -> Design:
        plain = self.design
        weights = np.exp(_representable(self.log_kernel(query[:, None], bandwidth)[0]))
        if plain.data.weights is not None:
            weights = np.maximum(weights * plain.data.weights, math.exp(_FAINTEST))
        data = replace(plain.data, weights=weights)
        basis = good_basis(plain.terms, data.rows, weights)
        if plain.term_count >= len(data):
            return Design(data, basis, reduce_rows(basis, data))
        offset = float(data.response[weights.argmax()]) * plain.intercept
        matrix = basis.matrix(data.rows, spare=1)
        matrix[:, -1] = data.response - offset
        factor = _gram_schmidt(data.weighted(matrix, slice(None)))
        reduction = Reduction(factor, len(data), data.total_weight, plain.intercept, offset)
        return Design(data, basis, reduction)

    def predict(self, rows: Rows, bandwidth: float, ridge: float) -> Floats:
        """Each from a fit of its own; NaN for a row with a gap. The last few answers are kept."""
        key = rows, bandwidth, ridge
        for known, found in tuple(self._recent):
            if known == key:
                return found.copy()
        found = self.fit_at(rows, bandwidth, ridge)
        self._recent[:] = [*self._recent[1 - _KEPT_PREDICTIONS :], (key, found)]
        return found.copy()

    def left_out(self, which: Ints, folds: Ints, bandwidth: float, ridge: float) -> Floats:
        """At these training rows, each from the rows of the other `folds`."""
        rows = self.design.data.rows.subset(which)
        return self.fit_at(rows, bandwidth, ridge, (folds[which], folds))

    @lazy
    def bandwidths(self) -> list[float]:
        """Round values, from one that sees a few rows to one that sees them all alike."""
        spread = float(norms((self._deviations / self.units)[:, None])[0]) or 1.0
        power = math.floor(math.log10(spread))
        grid = (float(f"{step}e{k}") for k in range(power - 2, power + 2) for step in _STEPS)
        return [each for each in grid if _NARROWEST * 0.99 <= each / spread <= _WIDEST * 1.01]

    def best_bandwidth(self, ridge: float) -> float:
        """By leave-one-out, on a seeded sample of a large table. Of equals, the widest."""
        if ridge not in self._chosen:
            self._chosen[ridge] = self._sample._least_cost_bandwidth(self.bandwidths, ridge)
        return self._chosen[ridge]

    @property
    def _sample(self) -> "Smoother":
        data = self.design.data
        if len(data) <= CHOOSING_ROWS:
            return self
        drawn = np.sort(np.random.default_rng(0).choice(len(data), CHOOSING_ROWS, replace=False))
        design = Design.build(self.design.terms, data.subset(drawn))
        return Smoother(replace(self.scaling, design=design))

    def _least_cost_bandwidth(self, bandwidths: list[float], ridge: float) -> float:
        data, everyone = self.design.data, np.arange(len(self.design.data))
        most = max(_CHOOSING_WORK // (len(data) * self.design.term_count**2), _FEWEST_LEFT_OUT)
        which = everyone[data.rows.evenly(most)]
        scored = data.subset(which)
        costs: list[float] = []
        for bandwidth in bandwidths:
            checkpoint("Choosing τ", len(costs) / len(bandwidths))
            with np.errstate(all="ignore"):
                errors = self.left_out(which, everyone, bandwidth, ridge) - scored.y
                costs.append(float(np.nan_to_num(scored.mean(errors**2), nan=np.inf)))
        bar = min(costs) * (1 + 1e-9) + 1e-26 * float(scored.mean(scored.y**2))
        return max(each for each, cost in zip(bandwidths, costs, strict=True) if cost <= bar)

    def fit_at(
        self, rows: Rows, bandwidth: float, ridge: float, folds: tuple[Ints, Ints] | None = None
    ) -> Floats:
        """`folds` has the fold of each of these rows, and then of each training row."""
        design, data = self.design, self.design.data
        self.check_work(len(rows))
        queries, found = rows.values().T, np.full(len(rows), np.nan)
        usable = np.flatnonzero(np.isfinite(queries).all(axis=0))
        height = max(1, _BLOCK_CELLS // (len(data) * design.term_count))
        # Ridge is a row for each θ, whose target is 0. The query's own row comes last.
        penalised = (design.term_count - design.intercept) * bool(ridge)
        added = np.r_[np.full(penalised, math.log(ridge or 1.0)), -np.inf]
        offset = design.reduction.offset
        y = np.r_[data.response - offset, np.zeros(len(added))]
        for start in range(0, len(usable), height):
            checkpoint("Fitting at each query", start / len(usable))
            which = usable[start : start + height]
            logs = self.log_kernel(queries[:, which], bandwidth)
            if data.weights is not None:
                logs += np.log(data.weights)
            if folds:
                logs[folds[0][which, None] == folds[1]] = -np.inf
            with np.errstate(all="ignore"):
                if ridge:
                    x = self._scaled_terms(rows.subset(which))
                else:
                    x = self._centred_terms(queries[:, which], logs.argmax(axis=1))
                logs = np.hstack([logs, np.broadcast_to(added, (len(which), len(added)))])
                found[which] = predict_last(x, y[None], logs)
        return found + offset + rows.offset()

    def _centred_terms(self, queries: Floats, nearest: Ints) -> Floats:
        """Powers about each query's nearest row, which keep their digits however small τ is."""
        whole = self.design.terms
        kept = np.sort(self.design.independence.triangle.kept)
        terms = replace(whole, products=tuple(whole[k] for k in kept))
        shape = len(nearest), len(self.design.data) + 1
        moved = np.empty((len(self._values), *shape))
        moved[:, :, :-1], moved[:, :, -1] = self._values[:, None], queries
        movable = np.array(terms.fixed_nodes, int)[:, None] == 0
        moved -= (self._values[:, nearest] * movable)[:, :, None]
        moved /= self.design.basis.scales[:, None, None]
        x = np.ones((len(terms), *shape))
        for column, term in zip(x, terms, strict=True):
            for j, power in term:
                for _ in range(power):
                    column *= moved[j]
        return x

    def _scaled_terms(self, queries: Rows) -> Floats:
        design, scaling = self.design, self.scaling
        penalties = np.eye(design.term_count)[design.intercept :]
        shared = np.vstack([scaling.matrix(design.data.rows), penalties]).T
        x = np.empty((design.term_count, len(queries), shared.shape[1] + 1))
        x[:, :, :-1], x[:, :, -1] = shared[:, None], scaling.matrix(queries).T
        return x

    def check_work(self, count: int) -> None:
        rows, terms = len(self.design.data), self.design.term_count
        if count > (most := MAX_LOCAL_WORK // (rows * terms**2)):
            raise InputError(
                f"A locally weighted model is fitted afresh for each prediction. With {rows:,} "
                f"rows and {terms:,} terms it can make {most:,} at a time, not {count:,}. Use "
                "fewer rows, or a spline in a formula."
            )


def _representable(logs: Floats) -> Floats:
    """Log weights that do not underflow, and give the same fit."""
    if logs.min() > _FAINTEST and logs.max() > _FAINTEST_NEAREST:
        return logs
    order = np.argsort(-logs)
    drops = np.r_[0.0, np.maximum(np.diff(logs[order]), -_WIDEST_GAP)]
    raised = np.empty_like(logs)
    raised[order] = max(logs.max(), _FAINTEST_NEAREST) + np.cumsum(drops)
    return np.maximum(raised, _FAINTEST)


def _gram_schmidt(matrix: Floats) -> Floats:
    """The triangular factor. Reflections would mix the heavy rows' rounding into the light ones."""
    factor = np.zeros((matrix.shape[1],) * 2)
    for k, column in enumerate(matrix.T):
        checkpoint("Weighting the rows")
        factor[k, k] = norms(column[:, None])[0]
        column /= factor[k, k] or 1.0
        for j, later in enumerate(matrix.T[k + 1 :], k + 1):
            factor[k, j] = column @ later
            later -= factor[k, j] * column
    return factor
