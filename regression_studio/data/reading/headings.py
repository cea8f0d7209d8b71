"""Telling a row of headings from a title, a row of units and a row of data."""

import re
from itertools import pairwise

from regression_studio.data.numbers import number_in
from regression_studio.data.reading.rows import Row, is_value, kinds_of

_UNIT = re.compile(
    r"(?:in )?(?:[(\[].*[)\]]|[%$€£°-]|°.|deg ?[cf]?|.{1,5}/.{1,5}|[kcmµunMG]?(?:m|g|s|l|L|W|Wh|J|N"
    r"|V|A|Pa|Hz|mol)\^?[23²³]?|(?i:hpa|mbar|bar|ppm|ppb|psi|rpm|mpg|mph|kph|k|c|f|t|h|hp|ha|hrs?"
    r"|hours|mins?|minutes|secs?|seconds|days|yrs?|years|lbs?|pounds|oz|ft|feet|in|inches|mi|miles"
    r"|met(?:er|re)s|sq\.? ?(?:ft|m)|usd|eur|gbp|dollars|euros?|percent|units?|kcal|thousands))"
)
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_SENTENCE = re.compile(
    r"(?:^|\t)(?:the|of|for|from|by|with|and|is|are|was|were)\b(?![-_.])|[:=](?:\t|$)"
)
_OCCASION = re.compile(
    r"(lab|practical|experiment|exercise|problem|homework|assignment|session|week|run|trial|group"
    r"|team|bench|table|figure|part) (?:no\.? ?|#)?\d+[a-z]?(?:[ ,;]|$)"
)
_CAPTION = re.compile(r"[A-Z][a-z]{2,}(?:(?:\t[a-z]{3,})+\.?|(?:\t\S+)*\t(?:on|in|at|to)\t.*)")


def commented_header(
    above: list[Row], data: list[Row], extent: int, *, aligned: bool
) -> Row | None:
    """The comment just above the data, if it has a name for each column and is no sentence."""
    counts_rows = _count_from(1, [row.cells[0].strip() for row in data])
    *earlier, header = (uncommented(row, extent, counts_rows or not aligned) for row in above[-2:])
    if earlier and earlier[0].extent == extent and is_units(header):
        header = header if is_units(earlier[0]) or above[-2].cells[0][:1] != "#" else earlier[0]
    cells, words = header.cells, "\t".join(header.filled)
    if header.extent != extent or _SENTENCE.search(words):
        return None
    if (aligned and _CAPTION.fullmatch(words)) or _names_occasion(header):
        return None
    is_words = not all(map(is_value, kinds_of(cells[1:] or cells))) or is_year(cells[-1])
    return header if is_words else None


def _names_occasion(row: Row) -> bool:
    """As "lab 3, group B" does, whereas "trial 1, trial 2" names columns."""
    text = " ".join(row.filled).lower()
    found = _OCCASION.match(text)
    return found is not None and text.count(found[1]) == 1


def uncommented(row: Row, extent: int, may_be_name: bool) -> Row:
    """Without its "#", unless that heads a column or counts something, as in "# of rooms"."""
    first = row.cells[0].strip()
    if first != "#" and any(re.match(r"# ?\w", cell) for cell in row.filled[1:]):
        return row
    if re.match(r"# ?of \w", first) or (first == "#" and may_be_name and row.extent == extent):
        return row
    first = first.lstrip("#").strip()
    return Row(row.line, [first, *row.cells[1:]] if first else row.cells[1:])


def is_units(row: Row) -> bool:
    filled = row.filled
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in filled) >= len(filled) > 0


def is_prose(row: Row) -> bool:
    return any(cell.endswith(":") or ": " in cell or cell.count(" ") > 3 for cell in row.filled)


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell.strip()) is not None


def numbers_belong(cells: list[str], below: list[list[str]]) -> bool:
    """Whether these values are like the cells under them, unlike the doses in "time,10,20,50"."""
    if len(cells) > 2 and _count_from(1, cells):
        return False
    return not numbers_are_headings(cells, below) and all(map(_belongs, cells, below))


def _count_from(start: int, cells: list[str]) -> bool:
    return cells == [str(start + position) for position in range(len(cells))]


def _belongs(cell: str, column: list[str]) -> bool:
    own, *others = map(number_in, map(str.strip, [cell, *column]))
    numbers = [number for number in others if number is not None]
    if own is None or not numbers:
        return own is None
    least, greatest = min(numbers), max(numbers)
    return 2 * least - greatest <= own <= 2 * greatest - least


def numbers_are_headings(cells: list[str], below: list[list[str]]) -> bool:
    """Whether numbers above these columns are years or positions, and so not data."""
    if not cells or not any(below) or not all(cell.isascii() and cell.isdigit() for cell in cells):
        return False
    fractional = all(not cell.isdigit() for column in below for cell in column)
    if _count_from(0, cells):
        # pandas heads unnamed columns 0, 1, 2.
        return len(cells) > 3 or (len(cells) > 1 and fractional)
    if _count_from(1, cells):
        return len(cells) > 2 and fractional
    if not all(map(is_year, cells)):
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(cells)}
    if steps and not min(steps) * max(steps) > 0:
        return False
    under = [cell for column in below for cell in column]
    if len(cells) > 2 and len(steps) == 1 and not all(map(is_year, under)):
        return True
    # A first row of data may happen to be near 2000, but then so are its neighbours.
    return 10 * sum(len(cell) == 4 and cell.isdigit() for cell in under) < len(under) or (
        len(cells) > 1 and max(map(abs, steps)) <= 10 and not any(map(is_year, under))
    )
