"""Whole numbers that a float would not give back as they were written: 02134, or 19 digits."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.numbers import number_text
from regression_studio.data.reading.labels import label_column
from regression_studio.data.reading.raw import READING, Cells, RawColumn
from regression_studio.data.table import Column
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import Notes

EXACT = 2**53
"""Below this, every whole number has a float of its own."""
_SPELLED = re.compile(r"0[0-9]+|[1-9][0-9]{16,}|9[0-9]{15}")


def is_spelled(text: str) -> bool:
    return _SPELLED.fullmatch(text) is not None


def _widths(raw: RawColumn) -> set[int]:
    """The lengths of a column's numbers, if they are nothing but digits."""
    shapes = raw.survey.numbers
    return set(map(len, shapes)) if all(map(str.isdigit, shapes)) else set()


def _has_zeros(raw: RawColumn) -> bool:
    return any(re.search(r"\n0[0-9]", "\n" + "\n".join(part.texts)) for part in raw.text_parts)


class DigitWatch:
    """Tells when parsing a column of a large file as floats would lose how it is written."""

    def __init__(self, start: RawColumn) -> None:
        self._widths = _widths(start)
        self._padded = bool(self._widths) and _has_zeros(start)

    def loses_text(self, values: Floats, block: bytes) -> bool:
        if not self._widths:
            return False
        if np.fmax.reduce(values) >= EXACT:
            return True
        if self._padded:  # Padding to one width can be put back.
            return len(self._widths) > 1
        least, width = np.fmin.reduce(values), min(self._widths)
        if width < 3 or not 0 <= least < 10 ** (width - 1):
            return False
        padded = f"{least:0{width}.0f}".encode()
        return re.search(padded + rb"(?<![0-9.]" + padded + rb")(?![0-9])", block) is not None


def as_written(column: Column, raw: RawColumn, exact: bool) -> Column:
    """The numbers with their spellings; or labels, if different cells would be one number."""
    widths = _widths(raw)
    if not widths or (max(widths) < 16 and not _has_zeros(raw)):
        return column
    written: dict[float, str] = {}
    clashes, start = set[tuple[str, str]](), 0
    for part in raw.parts:
        checkpoint(READING)
        values = column.values[start : start + len(part)]
        start += len(part)
        if isinstance(part, Cells):
            distinct = np.empty(len(part.texts))
            distinct[part.codes] = values
            for value, text in zip(distinct.tolist(), part.texts, strict=True):
                if value == value and (first := written.setdefault(value, text)) != text:
                    clashes.add((first, text))
    all_long = column.extent[0] >= EXACT
    spellings = written if all_long else {v: t for v, t in written.items() if is_spelled(t)}
    if clashes and (exact or _are_meant(clashes, raw)):
        parts = [p if isinstance(p, Cells) else _as_cells(p) for p in raw.parts]
        return label_column(column.name, parts, Notes())
    head = RawColumn(raw.parts[:1])
    if raw.survey.parsed and len(_widths(head)) == 1 and _has_zeros(head):
        (width,), values = _widths(head), column.values
        short = np.unique(values[(values >= 0) & (values < 10 ** (width - 1)) & (values % 1 == 0)])
        spellings = {value: f"{value:0{width}.0f}" for value in short.tolist()} | spellings
    return replace(column, spellings=spellings)


def _are_meant(clashes: set[tuple[str, str]], raw: RawColumn) -> bool:
    """A stray 01 beside 1 is a month typed in two ways. If both recur, they are two codes."""
    if any(len(text) > 2 for pair in clashes for text in pair):
        return True
    counts = Counter(part.texts[code] for part in raw.text_parts for code in part.codes.tolist())
    return any(min(counts[a], counts[b]) > 1 for a, b in clashes)


def _as_cells(values: Floats) -> Cells:
    return Cells([number_text(value) if value == value else "" for value in values.tolist()])
