"""Parsing regular stretches of a large text file with pandas."""

import os
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from regression_studio.arrays import Bools
from regression_studio.data.cells import is_missing
from regression_studio.data.options import BLANKS
from regression_studio.data.reading.body import Body
from regression_studio.data.reading.decimals import likely_decimal, proven_decimal, shared_decimal
from regression_studio.data.reading.identifiers import DigitWatch
from regression_studio.data.reading.raw import Cells, Part, RawColumn, Survey

_THREADS = min(4, os.cpu_count() or 1)
"""pandas parses numbers without the interpreter's lock, so each thread takes a block."""
_BLOCK_BYTES = 2_000_000
"""A larger block takes fresh memory each time, and making its strings would stall the window."""
_BYTES_PER_COLUMN = 2000  # pandas has work to do for each column of each block


class _Block(NamedTuple):
    parts: list[Part]
    """Empty if anything in the block is irregular."""
    lines: int = 0
    spelled: frozenset[int] = frozenset()
    """The columns whose numbers must keep their spelling."""


class _Bytes:
    """Given a BytesIO, pandas decodes it, only to encode it again for its parser."""

    def __init__(self, block: bytes) -> None:
        self._unread = iter([block])

    def __iter__(self) -> Iterator[bytes]:
        return self._unread

    def read(self, _size: int = -1) -> bytes:
        return next(self._unread, b"")


class BlockParser:
    """Adds blocks to a body, parsing as numbers the columns that began with plain ones."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._separator = body.context.separator
        starts = [RawColumn(parts) for parts in body.parts]
        surveys = [start.survey for start in starts]
        shared = shared_decimal(surveys)
        usual = "," if self._separator == ";" else "."
        self.decimal = body.context.options.decimal or shared or usual
        self._plain = frozenset(
            position
            for position, survey in enumerate(surveys)
            if self.decimal != self._separator and self._is_plain(survey, shared)
        )
        self._watches = {position: DigitWatch(starts[position]) for position in self._plain}
        self._markers = {"", *body.context.options.missing}

    @property
    def _all_plain(self) -> bool:
        return len(self._plain) == self._body.layout.width

    @property
    def largest(self) -> int:
        return max(_BLOCK_BYTES, _BYTES_PER_COLUMN * len(self._plain))

    def _is_plain(self, survey: Survey, shared: str | None) -> bool:
        plain = re.compile(rf"[-+]?[09]*[{self.decimal}]?[09]*(?:[eE][-+]?[09]+)?")
        if survey.kind != "number" or not all(map(plain.fullmatch, survey.numbers)):
            return False
        if self._body.context.options.decimal or not any(form.mark for form, _ in survey.forms):
            return True
        decimal = proven_decimal(survey) or likely_decimal(survey, shared, self._separator)
        return decimal == self.decimal

    def learn_markers(self) -> None:
        """Let pandas know the spellings of "no value" that the latest rows had."""
        for position in self._plain:
            cells = self._body.parts[position][-1]
            if isinstance(cells, Cells):
                self._markers.update(filter(is_missing, cells.shapes))

    def was_right(self, raw: RawColumn) -> bool:
        """Whether the whole column agrees with how its blocks were parsed."""
        if len(raw.text_parts) == len(raw.parts):
            return True
        forms = raw.survey.forms
        return raw.survey.kind == "number" and all(self.decimal in f.decimals for f, _ in forms)

    def add(self, text: str, spans: Iterator[slice]) -> Iterator[tuple[int, int]]:
        """Add these blocks, up to the first irregular one. Yields each one's end and its lines."""
        waiting: deque[tuple[slice, Future[_Block]]] = deque()
        with ThreadPoolExecutor(_THREADS) as pool:
            ahead = 1  # Until a block proves regular, work on later ones is likely to be wasted.
            while True:
                for span in islice(spans, ahead - len(waiting)):
                    waiting.append((span, pool.submit(self._parse, text, span)))
                if not waiting:
                    return
                span, parsing = waiting.popleft()
                block = parsing.result()
                if not block.parts:
                    pool.shutdown(cancel_futures=True)
                    self._plain -= block.spelled
                    return
                self._body.add_parts(block.parts)
                ahead = min(ahead + 1, 2 * _THREADS)
                yield span.stop, block.lines

    def _parse(self, text: str, span: slice) -> _Block:
        block = text[span].encode()
        parts = self._columns(block)
        if not parts or any(np.isinf(parts[i]).any() for i in self._plain):
            return _Block([])
        if spelled := [i for i in self._plain if self._watches[i].loses_text(parts[i], block)]:
            return _Block([], spelled=frozenset(spelled))
        lines = _count(block, "\n" if b"\n" in block else "\r")
        return _Block(parts if self._is_regular(block, parts, lines) else [], lines)

    def _is_regular(self, block: bytes, parts: list[Part], lines: int) -> bool:
        rows = len(parts[0])
        if rows != lines and rows != lines - block.count(b"\n\n") - block.count(b"\n\r\n"):
            return False
        if isinstance(parts[0], Cells) and self._body.might_not_be_data(parts[0]):
            return False
        if not self._plain and self._might_hold_header(parts):
            return False
        return not _gaps(parts[-1]).any() or self._rows_are_whole(block, parts)

    def _might_hold_header(self, parts: list[Part]) -> bool:
        """Words among plain numbers stop pandas, but not those among dates or prices."""
        values = [parts[i] for i in self._body.layout.value_columns]
        return bool(values) and all(RawColumn([part]).survey.words for part in values)

    def _columns(self, block: bytes) -> list[Any]:
        """Each column's part; none if pandas refuses the block."""
        import pandas as pd

        width = self._body.layout.width
        left = columns.start if (columns := self._body.layout.columns) else 0
        types = {left + i: np.float64 if i in self._plain else object for i in range(width)}
        markers = {left + i: self._markers for i in self._plain}
        try:
            frame = pd.read_csv(
                _Bytes(block),
                sep=r"\s+" if self._separator == BLANKS else self._separator,
                header=None,
                usecols=range(left, left + width) if columns else None,
                engine="c",
                decimal=self.decimal,
                skipinitialspace=b" " in block,  # It costs a fifth of the time.
                # Given a type for each column, pandas makes a Series of each.
                dtype=np.float64 if self._all_plain else types,
                na_values=self._markers if self._all_plain else markers,
                keep_default_na=False,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return []
        if frame.shape[1] != width:
            return []
        if self._all_plain:
            return list(frame.to_numpy().T)
        parts: list[Part] = []
        for position, (_, column) in enumerate(frame.items()):
            if position in self._plain:
                parts.append(column.to_numpy())
            else:
                codes, texts = pd.factorize(column.to_numpy())
                parts.append(self._body.cells(texts.tolist()).repeated(codes))
        return parts

    def _rows_are_whole(self, block: bytes, parts: list[Part]) -> bool:
        """pandas pads a short row without a word, and takes an empty one for a row."""
        if np.logical_and.reduce([_gaps(part) for part in parts]).any():
            return False
        if self._separator == BLANKS:
            return b'"' not in block and len(block.split()) == len(parts) * len(parts[0])
        inside = sum(
            int(np.array([text.count(self._separator) for text in part.texts])[part.codes].sum())
            for part in parts
            if isinstance(part, Cells) and b'"' in block
        )
        return _count(block, self._separator) - inside == (len(parts) - 1) * len(parts[0])


def _count(block: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _gaps(part: Part) -> Bools:
    if isinstance(part, Cells):
        return np.array([not shape for shape in part.shapes])[part.shape_codes[part.codes]]
    return np.isnan(part)
