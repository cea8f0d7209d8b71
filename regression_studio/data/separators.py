"""Choosing the separator, by what each candidate would make of the first lines."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from regression_studio.data.options import BLANKS
from regression_studio.data.rows import GAPS, ONE_COLUMN, is_aligned, is_value, kinds_of, split_rows
from regression_studio.errors import InputError

_MARKS = "\t;|,"
_SAMPLE_LINES = 80
_SAMPLE_CHARACTERS = 20_000
_QUOTED = re.compile(r'"[^"]*"')
_STRAY_MARK = re.compile(r"[;|]|(?<!\d),|,(?!\d)")
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]+ +[-+]?[\d.]+(?: +\S+)*")


@dataclass(frozen=True)
class _Trial:
    separator: str
    support: int
    """Lines that hold a number or date, and have the commonest number of fields."""
    split_alike: int
    """Lines of any content that have the commonest number of fields."""
    headed: bool
    """A line of words has that many fields too."""
    clarity: float
    """The share of all digits that end up in numbers and dates."""
    run_together: bool
    """Cells like "18.0  8  307.0" are common."""


def find_separator(head: str) -> str:
    lines = _sample(head)
    trials = [_try(mark, lines) for mark in _MARKS if any(mark in line for line in lines)]
    delimited = _best(trials, lines)
    best = delimited
    if not delimited or not delimited.headed or delimited.separator == "\t":
        plain = [line for line in lines if not _STRAY_MARK.search(_QUOTED.sub("", line))]
        has_gaps = any("  " in line or "\t" in line for line in plain)
        aligned = max(
            (_try(blanks, plain) for blanks in ([BLANKS, GAPS] if has_gaps else [BLANKS])),
            key=lambda t: (not t.run_together, t.support + t.headed, t.split_alike),
        )
        if _aligned_is_better(aligned, delimited, lines):
            best = aligned
    return best.separator if best and not _is_one_column(lines, best) else ONE_COLUMN


def _sample(head: str) -> list[str]:
    lines = [line for line in re.split("[\r\n]+", head) if line.strip()]
    lines = [line for line in lines if not re.match(r"#(?:\s|#|$)", line)] or lines
    size = 0
    for count, line in enumerate(lines[:_SAMPLE_LINES], 1):
        size += len(line)
        if size > _SAMPLE_CHARACTERS and count >= 8:
            return lines[:count]
    return lines[:_SAMPLE_LINES]


def _try(separator: str, lines: list[str]) -> _Trial:
    rows = []
    with suppress(InputError):  # Quotes may only make sense with another separator.
        for row in split_rows("\n".join(lines), separator):
            rows.append(row.cells)
    rows = [cells for cells in rows if len(cells) > 1]
    values = [
        [cell for cell, kind in zip(cells, kinds_of(cells), strict=True) if is_value(kind)]
        for cells in rows
    ]
    widths = Counter(len(cells) for cells, found in zip(rows, values, strict=True) if found)
    width, support = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    alike = Counter(map(len, rows))
    digits = _digit_count("".join(lines)) or 1
    return _Trial(
        separator,
        support,
        split_alike=max(alike.values(), default=0),
        headed=any(
            len(cells) == width and not found and all(cells[1:2])
            for cells, found in zip(rows, values, strict=True)
        ),
        clarity=round(_digit_count("".join(map("".join, values))) / digits, 1),
        run_together=2 * sum(map(_has_run_together, rows)) > len(rows),
    )


def _digit_count(text: str) -> int:
    return sum(map(text.count, "0123456789"))


def _has_run_together(cells: list[str]) -> bool:
    suspects = [cell for cell in cells if _RUN_TOGETHER.fullmatch(cell.strip())]
    return "text" in kinds_of(suspects)


def _best(trials: list[_Trial], lines: list[str]) -> _Trial | None:
    most = max((trial.split_alike for trial in trials), default=0)
    trials = [trial for trial in trials if trial.split_alike and 2 * trial.split_alike >= most]
    if not trials:
        return None

    def merit(trial: _Trial) -> tuple[bool, float, int, int]:
        return trial.headed, trial.clarity, trial.support, trial.split_alike

    top = max(map(merit, trials))
    tied = {trial.separator: trial for trial in trials if merit(trial) == top}
    if len(tied) > 1:
        import clevercsv

        dialect = clevercsv.Sniffer().sniff("\n".join(lines)[:2000], delimiters=list(tied))
        if dialect and dialect.delimiter in tied:
            return tied[dialect.delimiter]
    return next(iter(tied.values()))


def _aligned_is_better(aligned: _Trial, delimited: _Trial | None, lines: list[str]) -> bool:
    if not aligned.support:
        return not delimited and aligned.split_alike == len(lines) > 1
    if not delimited or aligned.support > 2 * delimited.split_alike:
        return True
    if delimited.separator == "\t" and aligned.split_alike > delimited.split_alike:
        return any("\t\t" in line for line in lines)  # Columns lined up with runs of tabs.
    if delimited.headed or 2 * aligned.support < delimited.support:
        return False
    return delimited.run_together or (aligned.headed and delimited.separator == ",")


def _is_one_column(lines: list[str], best: _Trial) -> bool:
    """Under a single heading, 1,5 is one number; and a comma in a title separates nothing."""
    kinds = kinds_of([line.strip().strip('"') for line in lines])
    whole = [row for row, kind in enumerate(kinds) if is_value(kind)]
    if not whole or len(whole) < best.support or best.separator not in (",", BLANKS, GAPS):
        return False
    if best.headed and best.support and not is_aligned(best.separator):
        return False
    if not best.support or 2 * best.support < len(whole):
        return True
    if not whole[0] or "\t" in "".join(lines):
        return False
    above = lines[whole[0] - 1].strip()
    is_title = above.count(" ") > 1 and best.support == len(whole)
    return best.separator not in above and not is_title
