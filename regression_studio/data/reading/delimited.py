"""Reading a table from text, piece by piece."""

import re
from dataclasses import replace

from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.blocks import BlockParser
from regression_studio.data.reading.body import Body
from regression_studio.data.reading.columns import Context
from regression_studio.data.reading.layout import Layout, find_layout
from regression_studio.data.reading.raw import READING, RawColumn
from regression_studio.data.reading.rows import GAPS, Row, UnclosedQuote, is_aligned, split_rows
from regression_studio.data.reading.separators import find_separator
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

_PIECE_SIZE = 64_000
_PANDAS_SIZE = 1_000_000
"""A smaller file is read sooner than pandas is imported."""
_HEAD_LINES = 400
_LINE_END = re.compile(r"\r\n?|\n")
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)


def read_delimited(text: str, options: ReadOptions, most_rows: int | None = None) -> Table:
    """The table in a text. With `most_rows`, reading may stop once it has that many."""
    declared = _SEP_LINE.match(text)
    skipped = max(options.skip_rows or 0, bool(declared))
    start = _after_lines(text, 0, skipped)
    if start == len(text):
        raise InputError(f"Nothing is left after skipping {skipped:,} of the lines.")
    head_end = min(_after_lines(text, start, _HEAD_LINES), _piece_end(text, start, 1_000_000))
    separator = (
        options.separator_character
        or (declared and declared[1])
        or find_separator(text[start:head_end])
    )
    context = Context(options, separator)
    head, _ = _piece(text, start, head_end, separator, skipped + 1)
    layout = find_layout(head, options, context.notes, aligned=is_aligned(separator))
    start = _after_lines(text, start, layout.first_line - 1 - skipped)
    return _Reader(text, start, layout, context, most_rows).table()


def _after_lines(text: str, position: int, count: int) -> int:
    for _ in range(count):
        match = _LINE_END.search(text, position)
        if not match:
            return len(text)
        position = match.end()
    return position


def _piece_end(text: str, start: int, size: int) -> int:
    return _after_lines(text, min(start + size, len(text)), 1)


def _piece(text: str, start: int, end: int, separator: str, line: int) -> tuple[list[Row], int]:
    """The rows from `start` to `end`, or further if a quoted cell runs on; and where they end."""
    while True:
        try:
            return list(split_rows(text[start:end], separator, line)), end
        except UnclosedQuote:
            if end == len(text):
                raise
            end = _piece_end(text, end, 1000)


def _line_count(piece: str) -> int:
    return piece.count("\n") + piece.count("\r") - piece.count("\r\n")


class _Reader:
    """Regular stretches of a large file go to pandas, and the rest is looked at row by row."""

    def __init__(
        self, text: str, start: int, layout: Layout, context: Context, most_rows: int | None
    ) -> None:
        self._text = text
        self._start = start
        self._context = context
        self._most_rows = most_rows
        self._body = Body(layout, context)
        self._piece_size = max(_PIECE_SIZE, 200 * layout.width)
        self._parser: BlockParser | None = None

    def table(self) -> Table:
        regular = len(self._text) > _PANDAS_SIZE and self._context.separator != GAPS
        self._fill(self._body, use_blocks=regular and self._most_rows is None)
        if self._parser:
            self._body.context = replace(self._context, parsed_with=self._parser.decimal)
        return self._body.table([self._column(i) for i in range(self._body.layout.width)])

    def _fill(self, body: Body, *, use_blocks: bool) -> None:
        text, position, line = self._text, self._start, body.layout.first_line
        # The first rows show what the columns hold, and the last may be a footer.
        edge = max(_PIECE_SIZE, 40 * body.layout.width)
        tail = len(text) - 2 * edge
        size = self._piece_size
        while position < len(text):
            checkpoint(READING, position / len(text))
            if use_blocks and self._parser and position < tail:
                end = _piece_end(text, position, min(size, tail - position))
                if lines := self._parser.add(text[position:end].encode()):
                    position, line = end, line + lines
                    size = min(2 * size, max(self._parser.largest, self._piece_size))
                    continue
                if size > self._piece_size:
                    size = max(size // 4, self._piece_size)
                    continue
            length = edge if position == self._start else min(self._piece_size, tail - position)
            end = _piece_end(text, position, length) if position < tail else len(text)
            rows, end = _piece(text, position, end, self._context.separator, line)
            body.add_rows(rows, last=end == len(text))
            position, line = end, line + _line_count(text[position:end])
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
