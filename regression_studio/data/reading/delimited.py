"""Reading a table from text, piece by piece."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.blocks import BlockParser
from regression_studio.data.reading.body import Body
from regression_studio.data.reading.columns import Context
from regression_studio.data.reading.raw import READING, RawColumn
from regression_studio.data.reading.rows import GAPS, Row, UnclosedQuote, is_aligned, split_rows
from regression_studio.data.reading.separators import find_separator
from regression_studio.data.reading.tables import HEAD_LINES
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

_PIECE_SIZE = 64_000
_PANDAS_SIZE = 1_000_000
"""A smaller file is read sooner than pandas is imported."""
_LINE_END = re.compile(r"\r\n?|\n")
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)
_GAP = re.compile(r"\n[,;\t ]*\r?\n")
_FOOTER_LINES = 40
_VALUE = re.compile(r'[\r\n,;|\t][ "$€£+-]*\.?\d')


class TextSource:
    def __init__(self, text: str, options: ReadOptions) -> None:
        declared, area = _SEP_LINE.match(text), options.area
        self._text = text[: _after_lines(text, 0, area.last_line)] if area.last_line else text
        self._top = self._known = (2, declared.end()) if declared else (1, 0)
        """A line, and its position in the text."""
        start = self._position(area.first_line)
        if start == len(self._text):
            skipped = max(area.first_line, self._top[0]) - 1
            raise InputError(f"Nothing is left after skipping {skipped:,} of the lines.")
        separator = (
            options.separator_character
            or (declared and declared[1])
            or find_separator(self._text[start : self._head_end(start)])
        )
        self.context = Context(options, separator)

    def _position(self, line: int) -> int:
        known, position = self._known if line >= self._known[0] else self._top
        self._known = max(line, known), _after_lines(self._text, position, line - known)
        return self._known[1]

    def _head_end(self, start: int) -> int:
        head = self._text[start : _piece_end(self._text, start, 1_000_000)]
        return start + _after_lines(head, 0, HEAD_LINES)

    def head(self, line: int) -> list[Row]:
        text, start, line = self._text, self._position(line), max(line, self._top[0])
        rows, end = _piece(text, start, self._head_end(start), self.context.separator, line)
        if self.context.options.cells and is_aligned(self.context.separator):
            return list(map(_under_its_columns, rows))
        if self.context.separator != ",":
            return rows
        spaced = {
            n for n, each in enumerate(_LINE_END.split(text[start:end]), line) if ", " in each
        }
        return [row._replace(spaced=True) if row.line in spaced else row for row in rows]

    def fill(self, body: Body, most_rows: int | None) -> Callable[[], Table]:
        start = self._position(body.layout.first_line)
        body.quotes_first_field = self._text[start : start + 100].lstrip().startswith('"')
        return _Reader(self._text, start, body, most_rows).table


def _under_its_columns(row: Row) -> Row:
    """In "# x y", the mark must not take the place of a column that is pointed at."""
    if row.cells[:1] == ["#"] and row.cells[1:]:
        return Row(row.line, ["# " + row.cells[1], *row.cells[2:]])
    return row


def _after_lines(text: str, position: int, count: int) -> int:
    for _ in range(count):
        match = _LINE_END.search(text, position)
        if not match:
            return len(text)
        position = match.end()
    return position


def _piece_end(text: str, start: int, size: int) -> int:
    """After a line with a number if one is near, so that no table's top is cut in two."""
    end = min(start + size, len(text))
    value = _VALUE.search(text, end, end + 2000)
    return _after_lines(text, value.end() if value else end, 1)


def _piece(text: str, start: int, end: int, separator: str, line: int) -> tuple[list[Row], int]:
    """The rows from `start` to `end`, or further if a quoted cell runs on; and where they end."""
    while True:
        try:
            return list(split_rows(text[start:end], separator, line)), end
        except UnclosedQuote:
            if end == len(text):
                raise
            end = _piece_end(text, end, 1000)


def _past_gaps(text: str, end: int) -> int:
    """The foot of a table passes for data unless it is in one piece with the rows above it."""
    for _ in range(2):  # A row of means has a gap above it, and another below.
        gap = _GAP.search(text, end, _after_lines(text, end, _FOOTER_LINES))
        end = gap.end() - 1 if gap else end
    return end


def _spans(text: str, start: int, stop: int, size: int, largest: int) -> Iterator[slice]:
    """Blocks of whole lines, each twice as long as the last until they reach `largest`."""
    largest = max(size, largest)
    while start < stop:
        end = _past_gaps(text, min(start + size, stop))
        if end > stop:
            return
        end = _piece_end(text, end, 0)
        yield slice(start, end)
        start, size = end, min(2 * size, largest)


def _line_count(piece: str) -> int:
    return piece.count("\n") + piece.count("\r") - piece.count("\r\n")


class _Reader:
    """Regular stretches of a large file go to pandas, and the rest is looked at row by row."""

    def __init__(self, text: str, start: int, body: Body, most_rows: int | None) -> None:
        self._text = text
        self._start = start
        self._context = body.context
        self._most_rows = most_rows
        self._body = body
        self._piece_size = max(_PIECE_SIZE, 200 * body.layout.width)
        self._parser: BlockParser | None = None
        regular = len(text) - start > _PANDAS_SIZE and body.context.separator != GAPS
        self._fill(body, use_blocks=regular and most_rows is None)

    def table(self) -> Table:
        if self._parser:
            self._body.context = replace(self._context, parsed_with=self._parser.decimal)
        return self._body.table([self._column(i) for i in range(self._body.layout.width)])

    def _fill(self, body: Body, *, use_blocks: bool) -> None:
        text, position, line = self._text, self._start, body.layout.first_line
        # The first rows show what the columns hold, and the last may be a footer.
        edge = max(_PIECE_SIZE, 40 * body.layout.width)
        tail = len(text) - 2 * edge
        while position < len(text):
            checkpoint(READING, position / len(text))
            if use_blocks and self._parser:
                start = position
                spans = _spans(text, start, tail, self._piece_size, self._parser.largest)
                for position, lines in self._parser.add(text, spans):
                    checkpoint(READING, position / len(text))
                    line += lines
                if position > start:  # Small blocks close in on what stopped a large one.
                    continue
            length = edge if position == self._start else min(self._piece_size, tail - position)
            end = _past_gaps(text, position + length) if position < tail else len(text)
            end = _piece_end(text, end, 0) if end <= max(tail, position + length) else len(text)
            rows, end = _piece(text, position, end, self._context.separator, line)
            body.add_rows(rows, last=end == len(text))
            if body.next_table:
                return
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
