"""The training rows as terms, in coordinates that are good for calculating."""

import operator
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.basis import Basis, good_basis
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.rank import Independence, find_independence
from regression_studio.design.reduction import Reduction, reduce_rows
from regression_studio.design.rows import Observations, Rows, Variable
from regression_studio.design.terms import Terms
from regression_studio.lazy import lazy


@dataclass(frozen=True, eq=False)
class Design:
    """Coefficients on `basis` are called β throughout. Nothing here depends on scaling or λ."""

    data: Observations
    basis: Basis
    reduction: Reduction

    @staticmethod
    def build(terms: Terms, data: Observations) -> "Design":
        basis = good_basis(terms, data.rows)
        return Design(data, basis, reduce_rows(basis, data))

    def of_terms(self, terms: Terms) -> "Design":
        """Other terms of the same variables, without touching the rows if these hold them."""
        mine = self.terms
        places = [mine.position.get(term, -1) for term in terms]
        shifted_alike = all(map(operator.le, terms.fixed_nodes, mine.fixed_nodes))
        if min(places) < 0 or terms.intercept != mine.intercept or not shifted_alike:
            return Design.build(terms, self.data)
        return Design(self.data, self.basis.of_terms(terms), self.reduction.of_columns(places))

    @property
    def terms(self) -> Terms:
        return self.basis.terms

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.basis.terms.variables

    @property
    def intercept(self) -> bool:
        return self.basis.terms.intercept

    @property
    def term_count(self) -> int:
        return len(self.basis.terms)

    @lazy
    def unweighted(self) -> Reduction:
        """Scaling is learnt from this, since it ignores weights."""
        if self.data.weights is None:
            return self.reduction
        return reduce_rows(self.basis, replace(self.data, weights=None))

    @lazy
    def variable_means(self) -> Floats:
        linear, count = self.terms.linear, len(self.variables)
        if not self.intercept or len(linear) < count:
            return np.array([self.data.rows.variable(j).mean() for j in range(count)])
        means = self.unweighted.means[[linear[j] for j in range(count)]]
        return self.basis.nodes[:, 0] + self.basis.scales * means

    @lazy
    def independence(self) -> Independence:
        return find_independence(self.reduction, self._offset_ratios())

    def determines(self, rows: Rows) -> Bools:
        """Where all the best fits predict the same: at rows that keep the data's dependencies."""
        found = np.ones(len(rows), bool)
        if self.independence.null_space.size:
            # Terms are centred, so near the middle their own size understates their rounding.
            typical = norms(self.reduction.matrix) / self.data.total_weight**0.5
            with np.errstate(all="ignore"):
                for index, block in self.basis.blocks(rows, "Predicting"):
                    found[index] = self.independence.estimable(block, typical)
        return found

    @lazy
    def rounded_dependents(self) -> Ints:
        """The terms in dependencies that hold to rounding, not for want of rows or values."""
        null_space = self.independence.null_space
        if not null_space.size or self.independence.rank == len(self.data):
            return np.arange(0)
        return np.flatnonzero(null_space[:, np.count_nonzero(null_space, axis=0) > 1].any(axis=1))

    def _offset_ratios(self) -> Floats:
        """Per term, how much larger its inputs are than their variation."""
        lengths = nonzero(norms(self.reduction.matrix)).tolist()
        offsets = (
            abs(self.basis.nodes[:, 0]) / self.basis.scales * self.data.total_weight**0.5
        ).tolist()
        ratios = {j: offsets[j] / lengths[place] for j, place in self.terms.linear.items()}
        return np.array([sum(ratios.get(j, 0.0) for j, _ in term) for term in self.terms])
