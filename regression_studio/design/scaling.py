"""Feature scaling: the coordinates θ that descent walks in and ridge penalises."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import Basis, Estimate
from regression_studio.design.design import Design
from regression_studio.design.expansion import Expansion, Matrix, dense, rescaled
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.rows import ALL, RowIndex, Rows
from regression_studio.design.scores import against_first, for_each_score
from regression_studio.lazy import lazy

ScalingKind = Literal["standard", "range", "none"]
PowersKind = Literal["scaled", "raw"]


@dataclass(frozen=True)
class Scaling:
    """Two stages, both learnt from the design's rows when first needed.

    Each variable becomes (x - centre) / scale, and `powers` multiplies those into terms. Each term
    then becomes (term - mean) / spread. With raw powers, or at degree 1, only the second acts.
    """

    design: Design
    kind: ScalingKind = "standard"
    powers_kind: PowersKind = "scaled"
    ddof: int = 1

    @property
    def is_centred(self) -> bool:
        return self.kind != "none" and self.design.intercept

    @lazy
    def scales_columns_first(self) -> bool:
        """Not where centring a column would change the model, as in a + a×b."""
        terms = self.design.terms
        wanted = self.kind != "none" and self.powers_kind == "scaled" and terms.degree > 1
        shiftable = not (terms.intercept and any(terms.fixed_nodes))
        return wanted and shiftable and len(terms.linear) == len(terms.variables)

    @lazy
    def powers(self) -> Basis:
        design = self.design
        if not self.scales_columns_first:
            return design.basis.raw
        columns = replace(self, design=design.of_terms(design.terms.up_to(1)))
        places = [place for _, place in sorted(columns.design.terms.linear.items())]
        return design.basis.powers_about(columns.means[places], columns.spreads[places])

    @property
    def centres(self) -> Floats:
        return self.powers.nodes[:, 0]

    @property
    def scales(self) -> Floats:
        return self.powers.scales

    @property
    def means(self) -> Floats:
        return self._learnt[0]

    @property
    def spreads(self) -> Floats:
        return self._learnt[1]

    @lazy
    def _to_good(self) -> Matrix:
        return Expansion(self.powers, self.design.basis).matrix

    @lazy
    def _learnt(self) -> tuple[Floats, Floats]:
        design = self.design
        means: Floats = np.zeros(design.term_count)
        spreads: Floats = np.ones(design.term_count)
        if self.kind == "none":
            return means, spreads
        with np.errstate(all="ignore"):
            if self.is_centred:
                means = design.unweighted.means @ self._to_good
            if self.kind == "range":
                spreads = _ranges(self.powers, design.data.rows)
            else:
                spreads = self._centred_lengths() / np.sqrt(len(design.data) - self.ddof)
            if any(len(term) > 1 for term in design.terms):
                spreads = np.where(spreads > self._rounding(), spreads, 0.0)
        if design.intercept:
            means[0], spreads[0] = 0.0, 1.0
        if self.scales_columns_first:
            linear = list(design.terms.linear.values())
            means[linear], spreads[linear] = 0.0, 1.0
        return means, nonzero(spreads)

    def _rounding(self) -> Floats:
        """The spread that rounding alone gives a product whose factors cancel to a constant."""
        sizes = abs(self.powers.matrix(self.design.data.rows, slice(1))[0])
        if self.scales_columns_first and self.is_centred:
            return 1e-9 * np.maximum(sizes, 1.0)  # centring magnifies the columns' own rounding
        return 1e-14 * sizes * [len(term) > 1 for term in self.design.terms]

    def _centred_lengths(self) -> Floats:
        if self.design.intercept:
            return norms(self.design.unweighted.matrix[1:] @ self._to_good)
        return _centred_lengths(self.powers, self.design.data.rows)

    @lazy
    def to_beta(self) -> Matrix:
        """T, for which β = Tθ and the solver's X is the good basis times T."""
        first_row = None
        if self.is_centred:
            # Each scaled term has mean 0; saying so directly avoids subtracting large means.
            others = self.design.unweighted.means.copy()
            others[0] = 0.0
            first_row = -(others @ self._to_good) / self.spreads
            first_row[0] = 1.0
        return rescaled(self._to_good, 1 / self.spreads, first_row)

    @lazy
    def _to_powers(self) -> Expansion:
        if self.powers is self.design.basis.raw:
            return self.design.basis.to_raw
        return Expansion(self.design.basis, self.powers)

    @lazy
    def to_theta(self) -> Matrix:
        """The inverse of `to_beta`."""
        first_row = self.design.unweighted.means if self.is_centred else None
        return rescaled(self._to_powers.matrix, self.spreads[:, None], first_row)

    @lazy
    def factor(self) -> Floats:
        """A matrix with the same XᵀX as the solver's X, and about as many rows as terms."""
        return self.design.reduction.matrix @ self.to_beta

    def theta(self, estimate: Estimate) -> Floats:
        """As `to_theta` gives it, but to full precision."""
        return np.concatenate([self._theta(part) for part in estimate.on(self.design.basis).parts])

    def rough_theta(self, beta: Floats) -> Floats:
        """For a β, or for each column of an array of them."""
        return for_each_score(self.to_theta.__matmul__, beta, self.design.term_count)

    def _theta(self, estimate: Estimate) -> Floats:
        theta = self._to_powers.apply(estimate.beta, estimate.remainder) * self.spreads
        if self.is_centred:
            theta[0] = self.design.unweighted.means @ estimate.beta
        return theta

    def slopes_from(self, basis: Basis) -> Floats:
        """The rows of `to_theta` for all but the intercept, for a β on any basis."""
        if basis is self.design.basis:
            return dense(self.to_theta)[self.design.intercept :]
        to_theta = dense(Expansion(basis, self.powers).matrix) * self.spreads[:, None]
        return to_theta[self.design.intercept :]

    def estimate(self, theta: Floats) -> Estimate:
        design = self.design
        return Estimate(
            design.basis, for_each_score(self.to_beta.__matmul__, theta, design.term_count)
        )

    def coefficients(self, theta: Floats) -> Floats:
        """θ in the columns' own units."""
        width = self.design.term_count
        return for_each_score(self._coefficients, against_first(theta, width), width)

    def _coefficients(self, theta: Floats) -> Floats:
        weights = theta / self.spreads
        if self.is_centred:
            weights[0] -= weights @ self.means
        return self.powers.to_raw.apply(weights)

    def matrix(self, rows: Rows, which: RowIndex = ALL) -> Floats:
        """X as the solver sees it."""
        return (self.powers.matrix(rows, which) - self.means) / self.spreads


def _ranges(basis: Basis, rows: Rows) -> Floats:
    least, most = np.full(len(basis.terms), np.inf), np.full(len(basis.terms), -np.inf)
    for _, block in basis.blocks(rows, "Scaling"):
        np.minimum(least, block.min(axis=0), out=least)
        np.maximum(most, block.max(axis=0), out=most)
    return most - least


def _centred_lengths(basis: Basis, rows: Rows) -> Floats:
    # Measured from the first row, so that a constant term comes out as exactly 0.
    origin = basis.matrix(rows, slice(1))
    sums = sum((block - origin).sum(axis=0) for _, block in basis.blocks(rows, "Scaling"))
    means = np.divide(sums, len(rows))
    parts = [norms(block - origin - means) for _, block in basis.blocks(rows, "Scaling")]
    return norms(np.array(parts))
