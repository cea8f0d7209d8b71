"""The choice among equally good fits."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import Estimate
from regression_studio.design.linalg import without_noise
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.problem.compensated import add
from regression_studio.progress import checkpoint

_HARMLESS_SHIFT = 1e-6
_UNSCALED = (
    "XᵀX is singular, and its terms differ too much in size for the θ of least norm to be found. "
    "Scale the features before taking powers, or use fewer terms."
)
_TOO_UNEVEN = (
    "XᵀX is singular, and rounding would decide which θ has the least norm. Drop the dependent "
    "columns, use fewer terms, or add ridge."
)


class LeastNorm:
    """Among the β that predict alike, finds the one whose θ is shortest."""

    def __init__(self, scaling: Scaling) -> None:
        from scipy.linalg import qr

        checkpoint("Finding the least-norm solution")
        design, self._to_theta = scaling.design, scaling.to_theta
        null_space, noise = design.independence.null_space, design.independence.noise
        moves = without_noise(
            self._to_theta @ null_space, abs(self._to_theta) @ abs(null_space), noise
        )
        self._by_size = np.argsort(-abs(moves).max(axis=1), kind="stable")
        rotation, upper, order = qr(
            moves[self._by_size], mode="economic", pivoting=True, check_finite=False
        )
        count = np.count_nonzero(upper.diagonal())  # rounding can hide a direction's effect on θ
        self._rotation, self._upper = rotation[:, :count], upper[:count, :count]
        self._null_space = null_space[:, order[:count]]
        self._design = design
        self._is_scaled = scaling.kind != "none" and scaling.powers_kind == "scaled"

    def applied(self, estimate: Estimate) -> Estimate:
        """Refuses a shift so large that its rounding would alter the predictions."""
        on_design = estimate.on(self._design.basis)
        shift = self.shift(on_design.beta)
        factor = self._design.reduction.matrix
        change, size = np.linalg.norm(factor @ shift), np.linalg.norm(factor @ on_design.beta)
        moved = Estimate(self._design.basis, shift).on(estimate.basis)
        if on_design is not estimate:  # there, far rows are too large to measure the others by
            rows = self._design.data.rows
            change, size = np.median(abs(moved.scores(rows))), np.float64(1.0)
        if not change <= _HARMLESS_SHIFT * size:
            raise InputError(_TOO_UNEVEN if self._is_scaled else _UNSCALED)
        zeros = np.zeros_like(shift)
        remainder = zeros if estimate.remainder is None else estimate.remainder
        return Estimate(estimate.basis, *add((estimate.beta, remainder), (moved.beta, zeros)))

    def shift(self, beta: Floats) -> Floats:
        """What to add to β, or to each column of an array of them."""
        from scipy.linalg import solve_triangular

        theta = (self._to_theta @ beta)[self._by_size]
        amounts = solve_triangular(self._upper, self._rotation.T @ theta, check_finite=False)
        return -self._null_space @ amounts
