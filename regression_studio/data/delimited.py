"""Reading a table from text, piece by piece."""

import re
from dataclasses import replace

from regression_studio.data.blocks import BlockParser
from regression_studio.data.body import Body
from regression_studio.data.columns import Context
from regression_studio.data.layout import Layout, find_layout
from regression_studio.data.options import ReadOptions
from regression_studio.data.raw import READING, RawColumn
from regression_studio.data.rows import GAPS, Row, UnclosedQuote, split_rows
from regression_studio.data.separators import find_separator
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

_PIECE_BYTES = 64_000
_PANDAS_BYTES = 1_000_000
"""A smaller file is read sooner than pandas is imported."""
_HEAD_LINES = 400
_LINE_END = re.compile(rb"\r\n?|\n")
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)


def read_delimited(data: bytes, options: ReadOptions, most_rows: int | None = None) -> Table:
    """The table in UTF-8 text. With `most_rows`, reading may stop once it has that many."""
    declared = _SEP_LINE.match(data)
    skipped = max(options.skip_rows or 0, bool(declared))
    start = _after_lines(data, 0, skipped)
    if start == len(data):
        raise InputError(f"Nothing is left after skipping {skipped:,} of the lines.")
    head_end = min(_after_lines(data, start, _HEAD_LINES), _piece_end(data, start, 1_000_000))
    separator = (
        options.separator_character
        or (declared and declared[1].decode(errors="replace"))
        or find_separator(data[start:head_end].decode())
    )
    context = Context(options, separator)
    head, _ = _piece(data, start, head_end, separator, skipped + 1)
    layout = find_layout(head, options, context.notes)
    start = _after_lines(data, start, layout.first_line - 1 - skipped)
    return _Reader(data, start, layout, context, most_rows).table()


def _after_lines(data: bytes, position: int, count: int) -> int:
    for _ in range(count):
        match = _LINE_END.search(data, position)
        if not match:
            return len(data)
        position = match.end()
    return position


def _piece_end(data: bytes, start: int, size: int) -> int:
    return _after_lines(data, min(start + size, len(data)), 1)


def _piece(data: bytes, start: int, end: int, separator: str, line: int) -> tuple[list[Row], int]:
    """The rows from `start` to `end`, or further if a quoted cell runs on; and where they end."""
    while True:
        try:
            return list(split_rows(data[start:end].decode(), separator, line)), end
        except UnclosedQuote:
            if end == len(data):
                raise
            end = _piece_end(data, end, 1000)


def _line_count(piece: bytes) -> int:
    return piece.count(b"\n") + piece.count(b"\r") - piece.count(b"\r\n")


class _Reader:
    """Regular stretches of a large file go to pandas, and the rest is looked at row by row."""

    def __init__(
        self, data: bytes, start: int, layout: Layout, context: Context, most_rows: int | None
    ) -> None:
        self._data = data
        self._start = start
        self._context = context
        self._most_rows = most_rows
        self._body = Body(layout, context)
        self._piece_bytes = max(_PIECE_BYTES, 200 * layout.width)
        self._parser: BlockParser | None = None

    def table(self) -> Table:
        regular = len(self._data) > _PANDAS_BYTES and self._context.separator != GAPS
        self._fill(self._body, use_blocks=regular and self._most_rows is None)
        if self._parser:
            self._body.context = replace(self._context, parsed_with=self._parser.decimal)
        return self._body.table([self._column(i) for i in range(self._body.layout.width)])

    def _fill(self, body: Body, *, use_blocks: bool) -> None:
        data, position, line = self._data, self._start, body.layout.first_line
        tail = len(data) - 2 * self._piece_bytes
        size = self._piece_bytes
        while position < len(data):
            checkpoint(READING, position / len(data))
            if use_blocks and self._parser and position < tail:
                end = _piece_end(data, position, min(size, tail - position))
                if lines := self._parser.add(data[position:end]):
                    position, line = end, line + lines
                    size = min(2 * size, max(self._parser.largest, self._piece_bytes))
                    continue
                if size > self._piece_bytes:
                    size = max(size // 4, self._piece_bytes)
                    continue
            end = _piece_end(data, position, self._piece_bytes) if position < tail else len(data)
            rows, end = _piece(data, position, end, self._context.separator, line)
            body.add_rows(rows, last=end == len(data))
            position, line = end, line + _line_count(data[position:end])
            if self._most_rows is not None and sum(map(len, body.parts[0])) >= self._most_rows:
                return
            if use_blocks and body.parts[0]:
                self._parser = self._parser or BlockParser(body)
                self._parser.learn_markers()

    def _column(self, position: int) -> RawColumn:
        """Read again if its later cells cast doubt on how the plain numbers were parsed."""
        raw = RawColumn(self._body.parts[position])
        if self._parser and not self._parser.was_right(raw):
            return RawColumn(self._as_text.parts[position])
        return raw

    @lazy
    def _as_text(self) -> Body:
        body = Body(self._body.layout, self._context)
        self._fill(body, use_blocks=False)
        return body
