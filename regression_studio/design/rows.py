"""The numeric inputs of a model, read in place from a table's columns."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.lazy import lazy

Part = slice | Ints
ALL = slice(None)


@dataclass(frozen=True)
class Variable:
    """A numeric column, or the indicator of one level of a text column."""

    column: str
    level: str | None = None
    value_count: int = 3
    """Distinct values in the training rows, counted up to 3."""
    is_baseline: bool = False
    """It stands in for the intercept, so its products are those of the other variables alone."""

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}[{self.level}]"


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of the variables. Nothing is copied until a part is asked for."""

    sources: tuple[Floats, ...]
    codes: tuple[float | None, ...]
    """Per variable: None for its source as it is, or the value that it indicates."""
    source_length: int
    index: Ints | None = None
    """Which rows of the sources these are; None for all of them."""

    @staticmethod
    def of(matrix: Floats) -> "Rows":
        """Rows from an array of shape (variables, rows)."""
        return Rows(tuple(matrix), (None,) * len(matrix), matrix.shape[1])

    def __len__(self) -> int:
        return self.source_length if self.index is None else len(self.index)

    @property
    def table_rows(self) -> Ints:
        return np.arange(self.source_length) if self.index is None else self.index

    def variable(self, position: int, part: Part = ALL) -> Floats:
        values = self.sources[position][part if self.index is None else self.index[part]]
        code = self.codes[position]
        return values if code is None else (values == code).astype(float)

    def matrix(self, part: Part = ALL) -> Floats:
        """A copy of shape (variables, rows)."""
        if not self.sources:
            return np.empty((0, len(self.subset(part))))
        return np.array([self.variable(j, part) for j in range(len(self.sources))])

    @lazy
    def extents(self) -> list[tuple[float, float]]:
        """Each variable's least and greatest value."""
        columns = map(self.variable, range(len(self.sources)))
        return [(float(values.min()), float(values.max())) for values in columns]

    def subset(self, part: Part) -> "Rows":
        if self.index is not None:
            index = self.index[part]
        else:
            index = np.arange(*part.indices(len(self))) if isinstance(part, slice) else part
        return Rows(self.sources, self.codes, self.source_length, index)

    def evenly(self, count: int) -> slice:
        """Between `count` and twice as many rows, spread evenly, or all if there are fewer."""
        return slice(None, None, max(1, len(self) // count))


@dataclass(frozen=True, eq=False)
class Observations:
    """Rows with their target: a number, or 0 and 1 for classes."""

    rows: Rows
    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    def subset(self, part: Part) -> "Observations":
        return Observations(self.rows.subset(part), self.y[part])
