"""Telling the notes and totals under a table from its last rows."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.cells import is_missing
from regression_studio.data.numbers import number_in
from regression_studio.data.reading.headings import is_prose
from regression_studio.data.reading.layout import Layout
from regression_studio.data.reading.rows import Row, is_value, kinds_of
from regression_studio.data.table import Column

TOTAL = re.compile(
    r"(?:(?:grand|sub)[- ]?)?(?:totals?|totale|sums?|summe|somme|gesamt|insgesamt|σ)"
    r"(?: ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(?:mean|average|avg|median|min(?:imum)?|max(?:imum)?|sd|st(?:d|andard)?\.? ?dev\w*|std"
    r"|slope|gradient|intercept|r\^?[2²]|correlation"
    r"|count|mittelwert|moyenne|overall|all|total .*|.* total)\.? ?:?",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(?:sources?|notes?|quelle|fuente|copyright|generated|exported|downloaded|(?:last )?updated"
    r"|end of)\b|[*©†]+\s*\w|\(?\d+ rows?\b",
    re.IGNORECASE,
)
_LONGEST = 60
_MOST_SUMMARIES = 3
_LEAST_SUMMED = 4


def footer_start(rows: list[Row], layout: Layout) -> int:
    """The index at which the footer begins; the number of rows if there is none."""
    start = len(rows)
    for index in range(len(rows) - 1, max(0, len(rows) - _LONGEST), -1):
        verdict = _is_footer(rows, index, layout)
        if verdict is False:
            break
        if verdict:
            start = index
    return start


def _is_footer(rows: list[Row], index: int, layout: Layout) -> bool | None:
    """None for a row without values, which is a footer only if one above it is."""
    row = rows[index]
    kinds = kinds_of(row.cells)
    position = next(i for i, cell in enumerate(row.cells) if cell.strip())
    label = row.cells[position].strip()
    apart = row.line > rows[index - 1].line + 1
    valued = any(is_value(kinds[i]) for i in layout.value_columns if i < len(kinds))
    if kinds[position] != "text":
        return False if valued else None
    misplaced = position in layout.value_columns
    if not misplaced and any(label in other.cells for other in rows[:index]):
        return False  # A label that other rows have too.
    if TOTAL.fullmatch(label) or (_NOTE.match(label) and (misplaced or apart or ":" in label)):
        return True
    if _STATISTIC.fullmatch(label):
        divisors = () if label.lower() in ("min", "max") else (1, index)  # People's names too.
        adds_up = any(_adds_up(rows, index, layout, divisor) for divisor in divisors)
        return misplaced or apart or adds_up or None
    if not (misplaced or apart) and _is_like_other_labels(rows, index, position):
        return False if valued else None
    words = sum(kinds[i] == "text" for i in layout.value_columns if i < len(kinds))
    if misplaced and words > 1 and 2 * kinds.count("text") >= len(kinds):
        return len(row.cells) != layout.width or apart or None  # A sentence, split at its blanks.
    if valued and misplaced and label[0].isalpha() and not is_prose(row):  # "slope,1.99"
        return (apart and rows[1].line == rows[0].line + 1) or None
    return _is_remark(row, layout, misplaced=misplaced, apart=apart, valued=valued)


def _is_like_other_labels(rows: list[Row], index: int, position: int) -> bool:
    """A long name, such as a country's, is no remark if it has company or says what it lacks."""
    row = rows[index]
    if any(map(is_missing, row.filled)):
        return True
    above = rows[: max(1, index - 3)]  # The nearest rows may be remarks themselves.
    longest = max(len("".join(other.cells[position : position + 1])) for other in above)
    return len(row.cells) > 1 and len(row.cells[position]) <= 1.5 * longest


def _is_remark(
    row: Row, layout: Layout, *, misplaced: bool, apart: bool, valued: bool
) -> bool | None:
    label = row.filled[0]
    narrow = len(row.cells) < layout.width
    wordy = is_prose(row) or (misplaced and label[0].isalpha() and " " in label)
    if valued:
        return is_prose(row) and (misplaced or narrow)
    if not layout.value_columns or layout.width == 1:
        return apart and (narrow or wordy)
    if len(row.filled) > 1 and not narrow and not is_prose(row):
        return None
    return (apart and not label[0].isdigit()) or wordy or (narrow and misplaced) or None


def _number(row: Row, position: int) -> float | None:
    return number_in(row.cells[position].strip()) if position < len(row.cells) else None


def _adds_up(rows: list[Row], index: int, layout: Layout, divisor: int) -> bool:
    """Whether most of a row's numbers are the sums of those above it, over `divisor`."""
    matches = []
    for position in layout.value_columns[:20]:
        stated = _number(rows[index], position)
        if stated:
            total = sum(_number(row, position) or 0 for row in rows[:index]) / divisor
            matches.append(math.isclose(stated, total, rel_tol=5e-3))
    return bool(matches) and 2 * sum(matches) >= len(matches)


def summary_count(columns: Sequence[Column], rows: list[Row]) -> int:
    """How many of the table's last `rows` are unlabelled sums or means, or come under those."""
    count = 0
    numeric = [i for i, column in enumerate(columns) if column.kind == "number"][:20]
    for back in range(1, min(_MOST_SUMMARIES, len(rows) - _LEAST_SUMMED) + 1):
        row, above = rows[-back], rows[:-back]
        unlabelled = not row.cells[0].strip() and all(
            other.cells[0].strip() for other in above[:-3]
        )
        apart = row.line - above[-1].line > above[1].line - above[0].line
        stated = [
            (columns[i], row.cells[i], [other.cells[i] for other in above])
            for i in numeric
            if not math.isnan(columns[i].values[-back])
        ]
        # With neither a gap nor an empty label, only extra digits tell a mean from a middling row.
        finer = any(all(_decimals(cell) > _decimals(c) for c in cells) for _, cell, cells in stated)
        if stated and (unlabelled or apart or (finer and len(stated) > 1)):
            for summary in (np.mean, np.sum):
                if all(_states(column, back, cell, summary) for column, cell, _ in stated):
                    count = back
    return count


def _decimals(cell: str) -> int:
    return len(match[1]) if (match := re.search(r"[.,](\d+)\D*$", cell)) else 0


def _states(column: Column, back: int, cell: str, summary: Callable[[Floats], float]) -> bool:
    """Whether a cell is the summary of those above it, to the digits that it shows."""
    above = column.values[:-back]
    above = above[~np.isnan(above)]
    if len(above) < _LEAST_SUMMED or above.min() == above.max():
        return False
    rounding = min(0.5001 * 10.0 ** -_decimals(cell), 0.02 * float(np.ptp(above)))
    return math.isclose(column.values[-back], summary(above), rel_tol=1e-9, abs_tol=rounding)
