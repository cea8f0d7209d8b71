"""The training rows as terms, in coordinates that are good for calculating."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.basis import Basis, good_basis
from regression_studio.design.expansion import Expansion
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.rank import Independence, find_independence
from regression_studio.design.reduction import Reduction, reduce_rows
from regression_studio.design.rows import Observations, Rows, Variable
from regression_studio.design.terms import list_terms, term_name
from regression_studio.errors import InputError
from regression_studio.lazy import lazy

_LARGEST_EXPONENT = 304


@dataclass(frozen=True, eq=False)
class Design:
    """Coefficients on `basis` are called β throughout. Nothing here depends on scaling or λ."""

    variables: tuple[Variable, ...]
    data: Observations
    basis: Basis
    reduction: Reduction

    @staticmethod
    def build(
        variables: tuple[Variable, ...],
        data: Observations,
        degree: int = 1,
        interactions: bool = False,
        intercept: bool = True,
    ) -> "Design":
        terms = list_terms(variables, degree, interactions, intercept)
        basis = good_basis(terms, data.rows, degree)
        return Design(variables, data, basis, reduce_rows(basis, data))

    def up_to(self, degree: int) -> "Design":
        """A lower degree, without touching the rows."""
        basis = self.basis.up_to(degree)
        return Design(self.variables, self.data, basis, self.reduction.leading(len(basis.terms)))

    @property
    def degree(self) -> int:
        return self.basis.nodes.shape[1]

    @property
    def intercept(self) -> bool:
        return self.basis.intercept

    @property
    def term_count(self) -> int:
        return len(self.basis.terms)

    @property
    def linear_terms(self) -> slice:
        """Where the variables themselves stand among the terms."""
        return slice(int(self.intercept), self.intercept + len(self.variables))

    @lazy
    def term_names(self) -> tuple[str, ...]:
        return tuple(term_name(term, self.variables) for term in self.basis.terms)

    @lazy
    def variable_means(self) -> Floats:
        if not self.intercept:
            rows = self.data.rows
            return np.array([rows.variable(j).mean() for j in range(len(self.variables))])
        return self.basis.nodes[:, 0] + self.basis.scales * self.reduction.means[self.linear_terms]

    def check_raw_powers(self) -> None:
        """Refuse powers of the unscaled columns that a float cannot hold."""
        sizes = np.maximum(abs(self.basis.nodes).max(axis=1), self.basis.scales)
        exponents = abs(np.log10(np.where(self.basis.scales < 1, self.basis.scales, sizes)))
        for variable, exponent in zip(self.variables, exponents.tolist(), strict=True):
            if exponent * (self.degree if variable.value_count > 2 else 1) > _LARGEST_EXPONENT:
                raise InputError(
                    f"Unscaled, the powers of “{variable.name}” are too large or too small to "
                    "represent. Scale the features before taking powers, or lower the degree."
                )

    @lazy
    def raw_basis(self) -> Basis:
        return self.basis.powers_about(0.0, 1.0)

    @lazy
    def to_original(self) -> Expansion:
        """From β to coefficients in the columns' own units."""
        return Expansion(self.basis, self.raw_basis)

    @lazy
    def independence(self) -> Independence:
        return find_independence(self.reduction, self._offset_ratios())

    def determines(self, rows: Rows) -> Bools:
        """Where all the best fits predict the same: at rows that keep the data's dependencies."""
        found = np.ones(len(rows), bool)
        if self.independence.null_space.size:
            # Terms are centred, so near the middle their own size understates their rounding.
            typical = norms(self.reduction.matrix) / len(self.data) ** 0.5
            with np.errstate(all="ignore"):
                for part, block in self.basis.blocks(rows, "Predicting"):
                    found[part] = self.independence.estimable(block.T, typical)
        return found

    @lazy
    def rounded_dependents(self) -> Ints:
        """The terms in dependencies that hold to rounding, not for want of rows or values."""
        null_space = self.independence.null_space
        if not null_space.size or self.independence.rank == len(self.data):
            return np.arange(0)
        return np.flatnonzero(null_space[:, np.count_nonzero(null_space, axis=0) > 1].any(axis=1))

    def _offset_ratios(self) -> Floats:
        lengths = nonzero(norms(self.reduction.matrix[:, self.linear_terms]))
        offsets = abs(self.basis.nodes[:, 0]) / self.basis.scales * len(self.data) ** 0.5
        ratios = (offsets / lengths).tolist()
        return np.array([sum(ratios[j] for j, _ in term) for term in self.basis.terms])
