"""X as the solver sees it, for any row of the table, computed only when asked for."""

from dataclasses import replace

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.data.table import Column
from regression_studio.study.roles import Role
from regression_studio.study.run import Run

_KEPT_ROWS = 256


class SolverMatrix:
    """Making one may pass over the rows, to learn the scaling."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.term_names = run.problem.design.terms.names
        self._scaling = run.problem.scaling
        self._rows = replace(run.selection.rows, index=None)
        self._known: dict[int, Floats] = {}

    def row(self, row: int) -> Floats:
        """A value for each term: NaN if the row lacks a value that the fit needs."""
        if row not in self._known:
            if len(self._known) >= _KEPT_ROWS:
                self._known.clear()
            self._known[row] = self._values(np.array([row]))[0]
        return self._known[row]

    def columns(self, rows: Ints) -> tuple[Column, ...]:
        return tuple(map(Column, self.term_names, self._values(rows).T))

    def _values(self, rows: Ints) -> Floats:
        with np.errstate(all="ignore"):
            values = self._scaling.matrix(self._rows, rows)
        skipped = self.run.selection.roles[rows] == Role.SKIPPED
        for source in self._rows.sources:
            skipped |= np.isnan(source[rows])
        values[skipped] = np.nan
        return values
