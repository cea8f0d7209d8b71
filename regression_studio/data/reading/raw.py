"""A column's cells before anything is decided about them."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.data.cells import is_missing
from regression_studio.data.dates import spelling_of
from regression_studio.data.marks import unmarked
from regression_studio.data.numbers import INFINITY, Form, form_of, shapes_of
from regression_studio.data.table import Kind
from regression_studio.data.times import time_fields
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

READING = "Reading"
PART_ROWS = 8192
"""Cells are handled this many at a time, so that no single call holds up the window."""


def factorised(texts: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct texts, and the position among them of each text."""
    distinct = list(dict.fromkeys(texts))
    if len(distinct) == len(texts):
        return distinct, np.arange(len(texts), dtype=np.int32)
    position = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(position.__getitem__, texts), np.int32, len(texts))


class Cells:
    """Consecutive cells of a column, as the distinct `texts` and each cell's position in them."""

    def __init__(self, cells: Sequence[str], missing: Sequence[str] = ()) -> None:
        distinct, self.codes = factorised(cells)
        self.texts = list(map(str.strip, distinct))
        if markers := {marker.strip().casefold() for marker in missing}:
            self.texts = ["" if text.casefold() in markers else text for text in self.texts]
        self.shapes, self.shape_codes = factorised(shapes_of(self.texts))

    def __len__(self) -> int:
        return len(self.codes)

    def repeated(self, order: Ints) -> "Cells":
        """The cells at these positions."""
        cells = copy(self)
        cells.codes = self.codes[order]
        return cells

    def shape_counts(self) -> dict[str, int]:
        counts = np.bincount(self.shape_codes[self.codes], minlength=len(self.shapes))
        return dict(zip(self.shapes, counts.tolist(), strict=True))

    def by_shape(self) -> Iterator[tuple[str, list[int]]]:
        """Each shape, with the positions of the texts that have it."""
        order = np.argsort(self.shape_codes, kind="stable").tolist()
        ends = np.cumsum(np.bincount(self.shape_codes)).tolist()
        for shape, start, end in zip(self.shapes, [0, *ends], ends, strict=False):
            yield shape, order[start:end]


Part = Cells | Floats
"""Cells that held nothing but plain numbers may come already parsed."""


def parts_of(cells: Sequence[str], missing: Sequence[str] = ()) -> list[Part]:
    return [Cells(cells[at : at + PART_ROWS], missing) for at in range(0, len(cells), PART_ROWS)]


@dataclass(frozen=True)
class Survey:
    """How many cells of a column have each shape of number, of date and of missing value."""

    numbers: Counter[str]
    dates: Counter[str]
    missing: Counter[str]
    times: Counter[str]
    """The clock times and durations among the numbers."""
    words: int
    parsed: int

    @property
    def kind(self) -> Kind:
        numbers, dates = self.numbers.total() + self.parsed, self.dates.total()
        if max(numbers, dates) < self.words:
            return "text"
        return "date" if dates > numbers else "number"

    @lazy
    def forms(self) -> list[tuple[Form, int]]:
        return [(form, n) for shape, n in self.numbers.items() if (form := form_of(shape))]


@dataclass(frozen=True, eq=False)
class RawColumn:
    parts: list[Part]

    @property
    def text_parts(self) -> list[Cells]:
        return [part for part in self.parts if isinstance(part, Cells)]

    @lazy
    def survey(self) -> Survey:
        numbers, dates, missing = Counter[str](), Counter[str](), Counter[str]()
        times, amounts = Counter[str](), Counter[str]()
        words = parsed = 0
        for part in self.parts:
            if not isinstance(part, Cells):
                parsed += len(part) - int(np.count_nonzero(np.isnan(part)))
                continue
            checkpoint(READING)
            for shape, count in part.shape_counts().items():
                has_digit = "9" in shape or "0" in shape
                if has_digit and form_of(shape):
                    numbers[shape] += count
                elif is_missing(shape):
                    missing[shape] += count
                elif has_digit and spelling_of(shape):
                    dates[shape] += count
                elif has_digit and (fields := time_fields(shape)):
                    (times if fields > 1 else amounts)[shape] += count
                elif not INFINITY.fullmatch(shape):
                    words += count
        if times:  # 45m is a time beside 1h 30m.
            times += amounts
        else:
            words += amounts.total()
        return Survey(numbers + times, dates, missing, times, words, parsed)

    @property
    def is_blank(self) -> bool:
        return not self.survey.parsed and all(not any(part.texts) for part in self.text_parts)

    def without_marks(self) -> "RawColumn":
        def plain(part: Cells) -> Cells:
            texts = list(map(unmarked, part.texts))
            return part if texts == part.texts else Cells([texts[i] for i in part.codes.tolist()])

        return RawColumn([plain(p) if isinstance(p, Cells) else p for p in self.parts])

    def texts_by_shape(self, shapes: Container[str]) -> Iterator[tuple[str, list[str]]]:
        """Part by part, the distinct texts that have each of these shapes."""
        for part in self.text_parts:
            checkpoint(READING)
            for shape, positions in part.by_shape():
                if shape in shapes:
                    yield shape, [part.texts[i] for i in positions]

    def example(self, shape: str) -> str:
        """The first cell that has this shape."""
        part = next(part for part in self.text_parts if shape in part.shapes)
        return part.texts[int(np.argmax(part.shape_codes == part.shapes.index(shape)))]
