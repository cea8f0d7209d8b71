"""Headings that are written over several rows, as "Before" is above "weight" and "pulse"."""

from collections import Counter
from itertools import pairwise

from regression_studio.data.names import tidy_name
from regression_studio.data.reading.first_rows import FirstRows
from regression_studio.data.reading.headings import is_prose, is_units, is_year
from regression_studio.data.reading.rows import Row, is_value, kinds_of

_MOST_ROWS = 4


def heading_rows(sample: FirstRows, header: int) -> range:
    """The indices of the rows that head the columns along with this one."""
    rows, top, end = sample.rows, header, header + 1
    while end - top < _MOST_ROWS and end < len(rows) - 1 and _continues(sample, top, end):
        end += 1
    while end - top < _MOST_ROWS and top and _stands_over(sample, top, end):
        top -= 1
    return range(top, end)


def joined(rows: list[Row]) -> Row:
    """One heading for each column. A group's name also goes to the columns that it spans."""
    width = max(len(row.cells) for row in rows)
    *uppers, names = (
        [*map(tidy_name, row.cells), *[""] * (width - len(row.cells))] for row in rows
    )
    for upper in reversed(uppers):
        counts, regular = Counter(names), _is_regular(upper, Row(0, names).extent)
        group = ""
        for i, (own, name) in enumerate(zip(upper, names, strict=True)):
            group = own or (group if name and (regular or counts[name] > 1) else "")
            names[i] = name if group == name else f"{group} {name}".strip()
    return Row(rows[0].line, names)


def _is_regular(upper: list[str], extent: int) -> bool:
    """Whether there are several groups, each over as many columns."""
    starts = [i for i, cell in enumerate(upper) if cell.strip()]
    return len(starts) > 1 and len({b - a for a, b in pairwise([*starts, extent])}) == 1


def _is_incomplete(sample: FirstRows, top: int, end: int, other: Row) -> bool:
    """Whether these rows repeat a name, or leave a column to be named by the other row."""
    names = joined(sample.rows[top:end])
    cells = zip([*names.cells, *[""] * len(other.cells)], other.cells, strict=False)
    return len(set(names.filled)) < len(names.filled) or any(
        cell.strip() and not name for name, cell in cells
    )


def _adjoin(sample: FirstRows, lower: int) -> bool:
    above, row = sample.rows[lower - 1], sample.rows[lower]
    if row.line > above.line + 1 or above.cells == row.cells:
        return False
    return above.extent == row.extent or not sample.aligned


def _continues(sample: FirstRows, top: int, end: int) -> bool:
    """Whether the row under a header holds more of it, and no data."""
    row = sample.rows[end]
    if not _adjoin(sample, end) or row.extent > sample.width:
        return False
    values, words = sample.split(end)
    incomplete = _is_incomplete(sample, top, end, row)
    if values:
        under = [cell for i in values for cell in sample.rows[end + 1].cells[i : i + 1]]
        years = all(is_year(row.cells[i]) for i in values) and not any(map(is_year, under))
        return incomplete and years and len(values) > 1
    if len(words) < 2 or not sample.has_names(end):
        return False
    return incomplete or (len(words) == len(row.filled) and not is_units(Row(0, words)))


def _stands_over(sample: FirstRows, top: int, end: int) -> bool:
    """Whether the row above a header holds more of it, and no title."""
    row, below = sample.rows[top - 1], sample.rows[top]
    if not _adjoin(sample, top) or is_prose(row) or row.extent > sample.width:
        return False
    if any(map(is_value, kinds_of([cell for cell in row.cells if not is_year(cell)]))):
        return False
    if len(row.filled) == 1:  # A title, unless it tells two names apart.
        names = joined(sample.rows[top:end]).filled
        together = joined(sample.rows[top - 1 : end]).filled
        return row.extent > 1 and len(set(together)) > len(set(names)) < len(names)
    if _is_incomplete(sample, top, end, row) and row.spaced <= below.spaced:
        return True
    if sample.aligned or row.spaced > below.spaced:
        return False
    # Settings such as "Operator,Ann" come in blocks.
    earlier = sample.rows[top - 2] if top > 1 and _adjoin(sample, top - 1) else None
    is_setting = row.extent == 2 and earlier is not None and len(earlier.filled) > 1
    return not is_setting and _is_regular(row.cells, below.extent)
