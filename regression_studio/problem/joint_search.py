"""The certified Newton search, for a family with a score for each class.

Adding the same to every score changes nothing, so it works on contrasts between the classes. Each
term's θ then add up to 0 over the classes, which is where ridge puts them too.
"""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.costs.cost import RowCost
from regression_studio.costs.joint_loss import JointLoss
from regression_studio.design.basis import Basis, Estimate, good_basis
from regression_studio.design.linalg import triangular_factor, triangular_inverse
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.rows import Observations
from regression_studio.design.scores import contrasts
from regression_studio.families.softmax import Softmax, own_cells
from regression_studio.lazy import lazy
from regression_studio.problem.joint_separation import class_by_direction, class_by_one_column
from regression_studio.problem.reweighted import (
    LAST_MOVE,
    SETTLED_GAIN,
    SHORT_MOVE,
    Reweighted,
    damp,
    penalty_rows,
    sum_on,
)
from regression_studio.problem.search import Search, Trail
from regression_studio.problem.separation import Separation
from regression_studio.problem.workspace import JointWorkspace, Workspace
from regression_studio.progress import checkpoint

_TASK = "Finding the minimum"
_FACTORED_CELLS, _NEGLIGIBLE = 2_000_000, 1e-20


class JointSearch(Search):
    family: Softmax
    workspace: JointWorkspace

    def _cost_on(self, x: DesignMatrix, data: Observations, eager_hessian: bool) -> RowCost:
        count = self.family.score_count
        return self._penalised(JointLoss(self.family, x, data, contrasts(count), eager_hessian))

    @property
    def _one_score(self) -> Workspace:
        return self.workspace.single

    def _all_one_way(self) -> Trail | None:
        """A class that has no row, as in a fold, is fitted ever better by its intercept."""
        sizes = np.bincount(self.design.data.y.astype(np.intp), minlength=self.family.score_count)
        if sizes.all() or not self.design.intercept:
            return None
        absent = Separation(True, classes=tuple(np.flatnonzero(sizes == 0).tolist()))
        return Trail([self._first_step], [self.start], separation=absent)

    @lazy
    def _cost_at_start(self) -> float:
        return self.family.flat_cost(0.0, self.design.data.y)

    def _separation(self, before: Estimate, after: Estimate, first: bool) -> Separation | None:
        found = class_by_one_column(self.design, self.family.score_count) if first else None
        return found or class_by_direction(self.design, before, after)

    def _careful_steps(self) -> Iterator[Reweighted]:
        """As `reweighted_steps`: each on a basis that suits the rows' weights, without XᵀWX."""
        family, data, terms = self.family, self.design.data, self.design.terms
        count, weights = family.score_count, 1.0 if data.weights is None else data.weights
        estimate, settled = self.start, False

        def against_own(of: Estimate) -> Floats:
            """What a row's scores share would only blur the search along a step."""
            scores = of.moves(data.rows)
            return scores - scores.flat[own_cells(scores, data.y)]

        while True:
            scores = against_own(estimate)
            errors, curvatures = family.gradient(scores, data.y), family.curvature(scores, data.y)
            basis = good_basis(terms, data.rows, weights * (curvatures + errors**2).sum(axis=0))
            penalty = np.kron(np.eye(count), penalty_rows(self, basis))
            sizes = np.kron(np.eye(count), penalty_rows(self, estimate.basis)) @ estimate.beta
            if (root := self._inverse_root(basis, scores, penalty)) is None:
                return
            errors *= weights
            slopes = sum(errors[:, which] @ x for which, x in basis.blocks(data.rows, _TASK))
            whitened = (np.ravel(slopes) + sizes @ penalty) @ root
            direction = Estimate(basis, root @ whitened)
            moves = against_own(direction)
            if not (damped := damp(self, scores, moves, sizes, penalty @ direction.beta)):
                return
            share, total = damped
            spans = np.ptp(scores - share * moves, axis=0)
            holder = good_basis(terms, data.rows, 1 / (1 + spans**2))
            estimate = sum_on(holder, estimate, Estimate(basis, -share * direction.beta))
            if not self.penalty:
                # Against each term's middle class, a huge θ cannot blur two that are close.
                by_class = estimate.beta.reshape(count, -1)
                middle = np.sort(by_class, axis=0)[count // 2]
                estimate = Estimate(holder, (by_class - middle).ravel())
            # A class that a row has ruled out altogether may move as it likes.
            live = np.where(family.mean(scores) > 0, moves, np.nan)
            longest = (np.nanmax(live, axis=0) - np.nanmin(live, axis=0)).max()
            last = (basis, root) if settled and longest < LAST_MOVE else None
            yield Reweighted(estimate, total / data.total_weight, direction, share, last)
            settled = bool(longest < SHORT_MOVE and whitened @ whitened <= SETTLED_GAIN * total)

    def _inverse_root(self, basis: Basis, scores: Floats, penalty: Floats) -> Floats | None:
        """C for which CCᵀ is the inverse of mH on this basis, over the contrasts."""
        data, count = self.design.data, self.family.score_count
        kept, mix = np.sort(self.workspace.triangle.kept), contrasts(count)
        to_beta = np.kron(mix, np.eye(len(basis.terms))[:, kept])
        factor, size = penalty @ to_beta, to_beta.shape[1]
        height = max(_FACTORED_CELLS // size, size) // count + 1
        for start in range(0, len(data), height):
            checkpoint(_TASK, start / len(data))
            which = slice(start, start + height)
            x = data.weighted(basis.matrix(data.rows, which)[:, kept], which)
            shares = self.family.mean(scores[:, which]).T
            # A row that is all but sure of its class adds less than rounding to every column.
            sizes = np.sqrt(np.sort(shares)[:, -2:-1]) * abs(x)
            counts = (sizes >= _NEGLIGIBLE * sizes.max(axis=0)).any(axis=1)
            x, shares = x[counts], shares[counts]
            # diag(h) - hhᵀ = Σ hₖ(eₖ - h)(eₖ - h)ᵀ. Summed as differences, eₖ - h keeps its digits.
            apart = np.einsum("il,klc->ikc", shares, mix[:, None] - mix)
            rows = (np.sqrt(shares)[:, :, None] * apart)[..., None] * x[:, None, None]
            factor = triangular_factor(np.vstack([factor, rows.reshape(-1, size)]))
        inverse = triangular_inverse(factor)
        return to_beta @ inverse if inverse is not None and np.isfinite(inverse).all() else None
