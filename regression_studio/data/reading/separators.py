"""Choosing the separator: clevercsv picks the mark, unless the table plainly has none."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from regression_studio.data.options import BLANKS
from regression_studio.data.reading.rows import GAPS, ONE_COLUMN, is_value, kinds_of, split_rows
from regression_studio.errors import InputError

_MARKS = "\t;|,"
_SAMPLE_LINES = 120
_SAMPLE_CHARACTERS = 20_000
_SNIFFED_LINES = 20
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"(?![^\s,;|])')
_REMARK = re.compile(r"[A-Za-z ]{2,20}: ")
_LONE_NAME = re.compile(r"[^ ,]+(?: [^ ,]+)?")
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]+ +[-+]?[\d.]+(?: +\S+)*")


class _Fit(NamedTuple):
    rows: int
    """Lines of the commonest width that hold values, and no cell like "18.0  8  307.0"."""
    headed: bool


def find_separator(head: str) -> str:
    """clevercsv knows neither columns aligned with blanks nor a lone column of 1,5 and 2,25."""
    lines = _sample(head)
    mark = _sniffed(lines)
    if mark == "\t" and 2 * len(tabbed := [line for line in lines if mark in line]) > len(lines):
        lines = tabbed  # A title such as "Trial 1" would count in favour of blanks.
    fits = {each: _fit(each, lines) for each in (mark, BLANKS, GAPS, ONE_COLUMN) if each}
    best = max(fits, key=lambda separator: sum(fits[separator]))
    if not fits[best].rows:
        is_regular = len({len(line.split()) for line in lines}) == 1 < len(lines)
        return mark or (BLANKS if is_regular else ONE_COLUMN)
    # A header vouches for its mark, though not for a tab, since runs of tabs also align columns.
    if mark and mark != "\t" and fits[mark].headed and 2 * fits[mark].rows >= fits[best].rows:
        return mark
    return best


def _sample(head: str) -> list[str]:
    """The first rows, each on one line, without comments or remarks such as "Source: a survey"."""
    head = _QUOTED.sub(lambda cell: " ".join(cell[0].split()), head)
    lines = [line for line in re.split("[\r\n]+", head) if line.strip()]
    lines = [line for line in lines if not re.match(r"#(?:\s|#|$)", line)] or lines
    plain = [line for line in lines if not _REMARK.match(line)]
    lines = plain if 3 * len(plain) > len(lines) else lines
    size = 0
    for count, line in enumerate(lines[:_SAMPLE_LINES], 1):
        size += len(line)
        if size > _SAMPLE_CHARACTERS and count >= 4:
            return lines[:count]
    return lines[:_SAMPLE_LINES]


def _sniffed(lines: list[str]) -> str | None:
    """The mark that clevercsv finds in the table's own lines: not in titles or footers."""
    alike: dict[str, list[str]] = {}
    for line in lines:
        line = _QUOTED.sub("text", line)
        if marks := "".join(mark for mark in _MARKS if mark in line):
            alike.setdefault(marks, []).append(line)
    if not alike:
        return None
    marks = max(reversed(alike), key=lambda marks: sum(map(_weight, alike[marks])))
    if len(marks) == 1:
        return marks
    import clevercsv  # slow to load: it goes through all of Unicode

    count = min(_SNIFFED_LINES, 1 + _SAMPLE_CHARACTERS // max(map(len, alike[marks])))
    table = "\n".join(line[:_SAMPLE_CHARACTERS] for line in alike[marks][-count:])
    dialect = clevercsv.Sniffer().sniff(table, delimiters=list(marks))
    return (dialect and dialect.delimiter) or marks[0]


def _weight(line: str) -> int:
    return 5 if re.search(r"\d", line) else 1


def _fit(separator: str, lines: list[str]) -> _Fit:
    widths, headings = Counter[int](), set[int]()
    with suppress(InputError):  # Quotes may only make sense with another separator.
        for _, cells, _ in split_rows("\n".join(lines), separator):
            if not cells or (len(cells) == 1) != (separator == ONE_COLUMN):
                continue
            if "text" in kinds_of([c for c in cells if _RUN_TOGETHER.fullmatch(c.strip())]):
                continue
            if any(map(is_value, kinds_of(cells))):
                widths[len(cells)] += 1
            elif all(cells[1:2]) and (len(cells) > 1 or _LONE_NAME.fullmatch(cells[0].strip())):
                headings.add(len(cells))
    width, rows = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return _Fit(rows, width in headings)
