"""Feature scaling: the coordinates θ that descent walks in and ridge penalises."""

from typing import Literal

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import Basis
from regression_studio.design.design import Design
from regression_studio.design.expansion import Expansion, Matrix, rescaled
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.rows import ALL, Part, Rows
from regression_studio.lazy import lazy

ScalingKind = Literal["standard", "range", "none"]
PowersKind = Literal["scaled", "raw"]


class Scaling:
    """Two stages, both learnt from the design's rows.

    Each variable becomes (x - centre) / scale, and `powers` multiplies those into terms. Each term
    then becomes (term - mean) / spread. With raw powers, or at degree 1, only the second acts.
    """

    means: Floats
    spreads: Floats

    def __init__(
        self,
        design: Design,
        kind: ScalingKind = "standard",
        powers: PowersKind = "scaled",
        ddof: int = 1,
    ) -> None:
        self.design, self.kind, self._ddof = design, kind, ddof
        self.is_centred = kind != "none" and design.intercept
        self.scales_columns_first = kind != "none" and powers == "scaled" and design.degree > 1
        self.powers = design.raw_basis
        if self.scales_columns_first:
            columns = Scaling(design.up_to(1), kind, powers, ddof)
            linear = design.linear_terms
            self.powers = design.basis.powers_about(columns.means[linear], columns.spreads[linear])
        self._to_good = Expansion(self.powers, design.basis).matrix
        self.means, self.spreads = self._learn()

    @property
    def centres(self) -> Floats:
        return self.powers.nodes[:, 0]

    @property
    def scales(self) -> Floats:
        return self.powers.scales

    def _learn(self) -> tuple[Floats, Floats]:
        design = self.design
        means: Floats = np.zeros(design.term_count)
        spreads: Floats = np.ones(design.term_count)
        if self.kind == "none":
            return means, spreads
        if self.is_centred:
            means = design.reduction.means @ self._to_good
        if self.kind == "range":
            spreads = _ranges(self.powers, design.data.rows)
        else:
            spreads = self._centred_lengths() / np.sqrt(len(design.data) - self._ddof)
        if any(len(term) > 1 for term in design.basis.terms):
            spreads = np.where(spreads > self._rounding(), spreads, 0.0)
        if design.intercept:
            means[0], spreads[0] = 0.0, 1.0
        if self.scales_columns_first:
            means[design.linear_terms], spreads[design.linear_terms] = 0.0, 1.0
        return means, nonzero(spreads)

    def _rounding(self) -> Floats:
        """The spread that rounding alone gives a product whose factors cancel to a constant."""
        sizes = abs(self.powers.values(self.design.data.rows, slice(1))[:, 0])
        if self.scales_columns_first and self.is_centred:
            return 1e-9 * np.maximum(sizes, 1.0)  # centring magnifies the columns' own rounding
        return 1e-14 * sizes * [len(term) > 1 for term in self.design.basis.terms]

    def _centred_lengths(self) -> Floats:
        if self.design.intercept:
            return norms(self.design.reduction.matrix[1:] @ self._to_good)
        return _centred_lengths(self.powers, self.design.data.rows)

    @lazy
    def to_beta(self) -> Matrix:
        """T, for which β = Tθ and the solver's X is the good basis times T."""
        first_row = None
        if self.is_centred:
            # Each scaled term has mean 0; saying so directly avoids subtracting large means.
            others = self.design.reduction.means.copy()
            others[0] = 0.0
            first_row = -(others @ self._to_good) / self.spreads
            first_row[0] = 1.0
        return rescaled(self._to_good, 1 / self.spreads, first_row)

    @lazy
    def _to_powers(self) -> Expansion:
        if self.powers is self.design.raw_basis:
            return self.design.to_original
        return Expansion(self.design.basis, self.powers)

    @lazy
    def to_theta(self) -> Matrix:
        """The inverse of `to_beta`."""
        first_row = self.design.reduction.means if self.is_centred else None
        return rescaled(self._to_powers.matrix, self.spreads[:, None], first_row)

    @lazy
    def factor(self) -> Floats:
        """A matrix with the same XᵀX as the solver's X, and about as many lines as terms."""
        return self.design.reduction.matrix @ self.to_beta

    def theta(self, beta: Floats, remainders: Floats | None = None) -> Floats:
        """`to_theta @ (beta + remainders)`, to full precision."""
        theta = self._to_powers.apply(beta, remainders) * self.spreads
        if self.is_centred:
            theta[0] = self.design.reduction.means @ beta
        return theta

    @lazy
    def _to_original(self) -> Expansion:
        return Expansion(self.powers, self.design.raw_basis)

    def coefficients(self, theta: Floats) -> Floats:
        """θ in the columns' own units."""
        weights = theta / self.spreads
        if self.is_centred:
            weights[0] -= weights @ self.means
        return self._to_original.apply(weights)

    def values(self, rows: Rows, part: Part = ALL) -> Floats:
        """X as the solver sees it, of shape (rows, terms)."""
        return (self.powers.values(rows, part).T - self.means) / self.spreads


def _ranges(basis: Basis, rows: Rows) -> Floats:
    least, most = np.full(len(basis.terms), np.inf), np.full(len(basis.terms), -np.inf)
    for _, block in basis.blocks(rows, "Scaling"):
        np.minimum(least, block.min(axis=1), out=least)
        np.maximum(most, block.max(axis=1), out=most)
    return most - least


def _centred_lengths(basis: Basis, rows: Rows) -> Floats:
    # Measured from the first row, so that a constant term comes out as exactly 0.
    origin = basis.values(rows, slice(1))
    sums = sum((block - origin).sum(axis=1) for _, block in basis.blocks(rows, "Scaling"))
    means = np.reshape(sums, (-1, 1)) / len(rows)
    parts = [norms(block - origin - means, axis=1) for _, block in basis.blocks(rows, "Scaling")]
    return norms(np.array(parts))
