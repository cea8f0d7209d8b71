"""The numeric inputs of a model, read in place from a table's columns."""

from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

RowIndex = slice | Ints
ALL = slice(None)

_PIECE, _WIDEST_LOOKUP = 16_384, 10_000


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
class Category:
    """The indicators of one column, in the order of their codes."""

    variables: tuple[int, ...]
    codes: Floats
    source: Floats
    index: Ints | None

    @lazy
    @np.errstate(invalid="ignore")
    def levels(self) -> Ints:
        """Which indicator each row has or, if it has none, their count."""
        codes, count = self.codes, len(self.source if self.index is None else self.index)
        levels, lookup = np.empty(count, np.min_scalar_type(len(codes))), None
        if 0 <= codes[0] <= codes[-1] < _WIDEST_LOOKUP and not (codes % 1).any():
            lookup = np.searchsorted(codes, np.arange(codes[-1] + 1))  # quicker than a search
        for start in range(0, count, _PIECE):
            checkpoint("Reading the levels", start / count)
            which = slice(start, start + _PIECE)
            values = self.source[which if self.index is None else self.index[which]]
            if lookup is None:
                found = np.searchsorted(codes, values)
            else:
                found = lookup.take(values.astype(np.intp), mode="clip")
            has_none = codes.take(found, mode="clip") != values
            levels[which] = np.maximum(found, len(codes) * has_none)
        return levels


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of the variables. Nothing is copied until they are asked for."""

    sources: tuple[Floats, ...]
    codes: tuple[float | None, ...]
    """Per variable: None for its source as it is, or the value that it indicates."""
    source_length: int
    index: Ints | None = None
    """Which rows of the sources these are; None for all of them."""
    offsets: Floats | None = None
    """For each row of the sources, a known amount that is added to its score."""

    def __len__(self) -> int:
        return self.source_length if self.index is None else len(self.index)

    @property
    def table_rows(self) -> Ints:
        return np.arange(self.source_length) if self.index is None else self.index

    def variable(self, position: int, which: RowIndex = ALL) -> Floats:
        values = self.sources[position][which if self.index is None else self.index[which]]
        code = self.codes[position]
        return values if code is None else (values == code).astype(float)

    def write(self, position: int, which: RowIndex, node: float, out: Floats) -> Floats:
        """The variable less `node`, with no copy on the way."""
        source, code = self.sources[position], self.codes[position]
        if self.index is None:
            values = source[which]
        else:
            values = source.take(self.index[which], out=out, mode="clip")
        if code is None:
            return np.subtract(values, node, out)
        out[:] = values == code
        return np.subtract(out, node, out) if node else out

    def offset(self, which: RowIndex = ALL) -> Floats | float:
        if self.offsets is None:
            return 0.0
        return self.offsets[which if self.index is None else self.index[which]]

    def values(self, which: RowIndex = ALL) -> Floats:
        """A copy, with a column for each variable."""
        if not self.sources:
            return np.empty((len(self.subset(which)), 0))
        return np.array([self.variable(j, which) for j in range(len(self.sources))]).T

    @lazy
    def extents(self) -> list[tuple[float, float]]:
        """Each variable's least and greatest value."""
        sources = (each if self.index is None else each[self.index] for each in self.sources)
        pairs = zip(sources, self.codes, strict=True)
        columns = (values if code is None else values == code for values, code in pairs)
        return [(float(values.min()), float(values.max())) for values in columns]

    @lazy
    def categories(self) -> list[Category]:
        by_source: dict[int, list[tuple[float, int]]] = {}
        for j, (source, code) in enumerate(zip(self.sources, self.codes, strict=True)):
            if code is not None:
                by_source.setdefault(id(source), []).append((code, j))
        groups = (zip(*sorted(each), strict=True) for each in by_source.values())
        return [Category(js, np.array(cs), self.sources[js[0]], self.index) for cs, js in groups]

    def subset(self, which: RowIndex) -> "Rows":
        if self.index is not None:
            index = self.index[which]
        else:
            index = np.arange(*which.indices(len(self))) if isinstance(which, slice) else which
        return Rows(self.sources, self.codes, self.source_length, index, self.offsets)

    def evenly(self, count: int) -> slice:
        """Between `count` and twice as many rows, spread evenly, or all if there are fewer."""
        return slice(None, None, max(1, len(self) // count))


@dataclass(frozen=True, eq=False)
class Observations:
    """Rows with their target: a number, or 0 and 1 for classes."""

    rows: Rows
    y: Floats
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.y)

    def subset(self, which: RowIndex) -> "Observations":
        weights = None if self.weights is None else self.weights[which]
        return Observations(self.rows.subset(which), self.y[which], weights)

    def gathered(self) -> "Observations":
        """A copy with the rows side by side, which is quicker to pass over more than once."""
        rows = self.rows
        if rows.index is None:
            return self
        copies: dict[int, Floats] = {}
        for source in rows.sources:
            if id(source) not in copies:  # indicators share their column
                checkpoint("Gathering the rows")
                copies[id(source)] = source[rows.index]
        offsets = None if rows.offsets is None else rows.offsets[rows.index]
        sources = tuple(copies[id(source)] for source in rows.sources)
        return replace(self, rows=Rows(sources, rows.codes, len(rows), None, offsets))

    @lazy
    def response(self) -> Floats:
        """What least squares fits the terms to."""
        return self.y if self.rows.offsets is None else self.y - self.rows.offset()

    @lazy
    def total_weight(self) -> float:
        """What a cost divides by: m, unless the rows have weights."""
        return len(self.y) if self.weights is None else float(self.weights.sum())

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.rows.offsets is None

    def mean(self, values: Floats) -> Floats:
        """The weighted mean, along the last axis, of a value for each row."""
        return (
            values.mean(axis=-1)
            if self.weights is None
            else values @ self.weights / self.total_weight
        )

    def weighted(self, block: Floats, which: RowIndex) -> Floats:
        """These rows' block, each row multiplied in place by the root of its weight."""
        if self.weights is not None:
            block *= np.sqrt(self.weights[which])[:, None]
        return block
