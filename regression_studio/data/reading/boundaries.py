"""Where one table gives way to another, below it or beside it."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from regression_studio.data.cells import parse_value
from regression_studio.data.reading.headings import commented_header, is_year
from regression_studio.data.reading.layout import is_comment
from regression_studio.data.reading.rows import Row, is_value, kinds_of
from regression_studio.errors import InputError

_MOST_TITLES = 12
_WORDY_ROWS = 400
"""A second table without numbers is looked for only this far down."""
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
    starts = (each.start for each in _breaks(rows, top) if not _is_page(rows, each, top))
    end = next(starts, None)
    return _unusual_end(rows[:end], top) or end


def first_table(head: list[Row], *, aligned: bool) -> list[Row]:
    """The rows before a second table, which would confuse the guesses about the first."""
    top = list(takewhile(lambda row: not row.has_value or is_comment(row), head))
    top = [row for row in top if row.filled]
    first = head.index(top[-1]) + 1 if top else 0
    if top and is_comment(top[-1]) and (end := _commented_end(head[first:])):
        return head[: first + end]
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
    return head if any(row.has_value for row in head) else head[: _wordy_end(head)]


def _unusual_end(rows: list[Row], top: list[Row]) -> int | None:
    if top and is_comment(top[-1]):
        return _commented_end(rows)
    if not any(row.has_value for row in rows[:_WORDY_ROWS] if row.cells):
        return _wordy_end(rows[:_WORDY_ROWS])
    return _abrupt_end(rows, top) if top else None


def _commented_end(rows: list[Row]) -> int | None:
    """Where a second table has a comment for its header, as the first has."""
    start = 0
    for index, row in enumerate(rows):
        if not any(row.cells) or is_comment(row):
            continue
        if start and index - start > 1 and is_comment(rows[index - 1]):
            last = rows[index - 1]
            header = commented_header([last], [row], row.extent, aligned=last.cells[0] == "#")
            if header and _is_names(header) and not _carries_on(rows, start - 1, index):
                return start
        start = index + 1
    return None


def _wordy_end(rows: list[Row]) -> int | None:
    """Without numbers, a second table shows by its width, or by a column's labels all changing."""
    runs = groupby(range(len(rows)), lambda i: len(rows[i].filled) > 1)
    blocks = [block for full, run in runs if full and len(block := list(run)) > 2]
    for upper, lower in pairwise(blocks):
        above, (header, *below) = ([rows[i] for i in block] for block in (upper, lower))
        if any(set(header.filled) & set(row.filled) for row in below):
            continue
        old, new = (zip(*(row.cells for row in each), strict=False) for each in (above, below))
        changed = [
            set(a).isdisjoint(b) for a, b in zip(old, new, strict=False) if len(set(a)) < len(a)
        ]
        widths = {row.extent for row in above}, {row.extent for row in (header, *below)}
        if widths[0].isdisjoint(widths[1]) or (changed and all(changed)):
            return upper[-1] + 1
    return None


def _abrupt_end(rows: list[Row], top: list[Row]) -> int | None:
    """Where a row of new names stands between rows of nothing but numbers."""
    for index in (i for i, (_, c, _) in enumerate(rows[:-2]) if i > 1 and c and c[0][:1].isalpha()):
        row = rows[index]
        if not _NUMBER.fullmatch("".join(rows[index - 1].cells[:1])):
            continue
        near = (*rows[index - 2 : index], *rows[index + 1 : index + 3])
        is_new = all(row.filled != each.filled for each in top)
        numeric = all(set(kinds_of(each.filled)) == {"number"} for each in near)
        if is_new and numeric and _is_names(row) and _heads(row, near[2], near[2].extent):
            return index
    return None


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
    return _carries_on(rows, gap.above, gap.below)


def _carries_on(rows: list[Row], above: int, below: int) -> bool:
    """Whether the first column rises from one of these rows to the other at its usual pace."""
    steps = _steps([*rows[max(0, above - 5) : above + 1], rows[below]])
    return len(steps) > 1 and min(steps) > 0 and steps[-1] <= 1.5 * max(steps[:-1])


def _steps(rows: list[Row]) -> list[float]:
    """From each row's first cell to the next one's; none unless all are values."""
    try:
        keyed = [row.filled for row in rows if row.has_value]
        keys = [parse_value(cells[0], kinds_of(cells)[0] or "text") for cells in keyed]
    except InputError:
        return []
    return [later - earlier for earlier, later in pairwise(keys)]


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
    stands_alone: bool
    """It has a title of its own, or begins with a column that goes up in even steps."""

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
        titled = len(top) > 2 and len(top[-3].filled) == 1 < len(top[-2].filled)
        steps = _steps(data[:20])
        even = len(steps) > 2 and 0 < max(steps) < 1.001 * min(steps)
        return _Block(columns, {row.line for row in data}, names, titled or (even and bool(names)))

    def joined(self, right: "_Block") -> "_Block":
        columns = range(self.columns.start, right.columns.stop)
        return self._replace(
            columns=columns, lines=self.lines | right.lines, names=self.names | right.names
        )

    def is_apart_from(self, right: "_Block") -> bool:
        """One is much the shorter, or both are tables with a sign of being two."""
        short, long = sorted((self, right), key=lambda block: len(block.lines))
        if 2 * len(short.lines) <= len(long.lines):
            return len(long.columns) > 1 and bool(short.names)
        if min(len(self.columns), len(right.columns)) < 2:
            return False
        if right.names and right.columns.start - self.columns.stop > 1:
            return True
        if self.stands_alone and right.stands_alone:
            return True
        return bool(self.names & right.names) or max(self.lines) != max(right.lines)
