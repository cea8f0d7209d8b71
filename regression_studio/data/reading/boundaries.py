"""Where one table gives way to another, below it or beside it."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from regression_studio.data.cells import parse_value
from regression_studio.data.reading.headings import is_year
from regression_studio.data.reading.rows import Row, is_value, kinds_of
from regression_studio.errors import InputError

_MOST_TITLES = 12
_NUMBER = re.compile(r"(?!(?:1[89]|20)\d\d$)[-+]?[\d.,]*\d")
_PAGE = re.compile(r"\bpage \d", re.IGNORECASE)


class Break(NamedTuple):
    """Rows of names between rows of data, set off by an empty line or a title. All are indices."""

    above: int
    """The last row of data before it."""
    start: int
    header: int
    below: int
    """The first row of data after it."""


def table_end(rows: list[Row], top: list[Row]) -> int | None:
    """The index at which another table begins, among the rows under the titles and header `top`."""
    breaks = _breaks(rows, top)
    return next((each.start for each in breaks if not _is_page(rows, each, top)), None)


def first_table(head: list[Row], *, aligned: bool) -> list[Row]:
    """The rows before a second table, which would confuse the guesses about the first."""
    for each in _breaks(head, head[:_MOST_TITLES]):
        block = [row for row in head[: each.above + 1] if row.filled]
        count = next((i for i, row in enumerate(reversed(block)) if _is_names(row)), 0)
        if count < 2 + aligned:
            continue
        header, data = block[-count - 1], block[-count:]
        is_settings = all(row.extent <= 2 and kinds_of(row.cells)[0] == "text" for row in data)
        is_longest = 2 * each.below >= len(head) or header.cells == head[each.header].cells
        fits = max(row.extent for row in data) - header.extent in ((0,) if aligned else (0, 1))
        if fits and (is_longest or not is_settings):
            return head[: each.start]
    return head


def _breaks(rows: list[Row], top: list[Row]) -> Iterator[Break]:
    resume = 0
    sparse = [i for i, (_, c, _) in enumerate(rows[:-1]) if len(c) < 2 or not (c[1] or c[-1])]
    for index in sparse:
        if index < resume or any(map(_NUMBER.fullmatch, rows[index + 1].cells[:1])):
            continue
        if len(rows[index].filled) < 2 and not rows[index].has_value:
            found = _break_at(rows, index, top)
            if found:
                resume = found.below
                yield found


def _break_at(rows: list[Row], index: int, top: list[Row]) -> Break | None:
    header = None
    for below in range(index + 1, min(len(rows), index + _MOST_TITLES)):
        row = rows[below]
        if not row.filled:
            continue
        if _is_names(row):
            header = below
        elif header is not None and row.has_value:
            break
        elif _NUMBER.fullmatch(row.filled[0]) or sum(map(is_value, kinds_of(row.cells))) > 1:
            return None  # Unlike a title such as "Run,2".
    else:
        return None
    above = next((i for i in range(index - 1, -1, -1) if rows[i].has_value), -1)
    between = rows[above + 1 : below]
    titled = any(len(each.filled) == 1 for each in between)
    earlier = [i for i in range(max(0, above - _MOST_TITLES), above + 1) if rows[i].filled]
    if not titled and header - above <= min((b - a for a, b in pairwise(earlier)), default=1):
        return None  # Every row has an empty line above it.
    repeated = any(
        each.line < rows[header].line and each.cells == rows[header].cells for each in top
    )
    unlike = titled or rows[header].extent != rows[above].extent
    least = 1 if repeated or (unlike and rows[header].extent >= row.extent) else 2
    names = [each for each in rows[index:below] if _is_names(each)]
    if not any(_heads(each, row, least) for each in names):
        return None
    start = next((i for i in range(index, header) if not rows[i].filled), index)
    return Break(above, start, header, below)


def _is_names(row: Row) -> bool:
    if any(map(_NUMBER.fullmatch, row.cells)) or len(row.filled) < 2:
        return False
    kinds = kinds_of([cell for cell in row.cells if not is_year(cell)])
    return "text" in kinds and not any(map(is_value, kinds)) and row.cells[0][:1] != "#"


def _heads(header: Row, data: Row, least: int) -> bool:
    """Whether enough different names stand over values, unlike in "Bob,absent,absent"."""
    cells = zip(
        header.cells, kinds_of(header.cells), data.cells, kinds_of(data.cells), strict=False
    )
    names = {
        name
        for name, kind, cell, under in cells
        if is_value(under) and (kind == "text" or (is_year(name) and not is_year(cell)))
    }
    return len(names) >= least and header.extent >= data.extent - 1


def _is_page(rows: list[Row], gap: Break, top: list[Row]) -> bool:
    """Whether the same table goes on: under its own title again, or with its first column."""
    known = [row.filled for row in top]
    new = [row for row in rows[gap.start : gap.below] if row.filled and row.filled not in known]
    if new:
        return all(_PAGE.search(row.text) for row in new)
    if known[0] != rows[gap.header].filled and any(
        row.filled == known[0] and len(known[0]) == 1 for row in rows[gap.start : gap.below]
    ):
        return True
    try:
        keyed = [row for row in rows[max(0, gap.above - 5) : gap.below + 1] if row.has_value]
        keys = [parse_value(row.filled[0], kinds_of(row.filled)[0] or "text") for row in keyed]
    except InputError:
        return False
    steps = [later - earlier for earlier, later in pairwise(keys)]
    return len(steps) > 1 and min(steps) > 0 and steps[-1] <= 1.5 * max(steps[:-1])


def side_by_side(head: list[Row]) -> list[range]:
    """The columns of each table, where empty columns part several. The least come last."""
    width = max((len(row.cells) for row in head), default=0)
    empty = set(range(width))
    for row in head:
        empty = {i for i in empty if i >= len(row.cells) or not row.cells[i].strip()}
    runs = [list(run) for gap, run in groupby(range(width), empty.__contains__) if not gap]
    blocks = [_Block.of(head, range(run[0], run[-1] + 1)) for run in runs] if runs[1:] else []
    tables = blocks[:1]
    for block in blocks[1:]:
        if tables[-1].is_apart_from(block):
            tables.append(block)
        else:  # The empty column is only a spacer.
            tables[-1] = tables[-1].joined(block)
    tables.sort(key=lambda block: len(block.lines) < 3 or len(block.columns) < 2)
    return [block.columns for block in tables] if tables[1:] else []


class _Block(NamedTuple):
    columns: range
    lines: set[int]
    """Those that hold its data."""
    names: set[str]

    @staticmethod
    def of(head: list[Row], columns: range) -> "_Block":
        rows = [part for row in head if (part := row.within(columns)).filled]
        data = [row for row in rows if row.has_value] or rows[1:]
        top = [row for row in rows if not data or row.line <= data[0].line]
        names = {
            cell
            for row in top[-3:]
            if len(top) == 1 or row is not top[-1]
            for cell, kind in zip(row.filled, kinds_of(row.filled), strict=True)
            if kind == "text"
        }
        return _Block(columns, {row.line for row in data}, names)

    def joined(self, right: "_Block") -> "_Block":
        columns = range(self.columns.start, right.columns.stop)
        return _Block(columns, self.lines | right.lines, self.names | right.names)

    def is_apart_from(self, right: "_Block") -> bool:
        """One is much the shorter, or both are tables that differ in length or share a name."""
        short, long = sorted((self, right), key=lambda block: len(block.lines))
        if 2 * len(short.lines) <= len(long.lines):
            return len(long.columns) > 1 and bool(short.names)
        if min(len(self.columns), len(right.columns)) < 2:
            return False
        return bool(self.names & right.names) or max(self.lines) != max(right.lines)
