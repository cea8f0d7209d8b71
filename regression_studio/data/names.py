"""Giving every column a name of its own."""

from collections.abc import Sequence

from regression_studio.errors import InputError
from regression_studio.limits import MAX_COLUMNS
from regression_studio.text.phrases import Notes


def check_width(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"The table has {count:,} columns; the limit is {MAX_COLUMNS:,} columns.")


def tidy_name(heading: str) -> str:
    return " ".join(heading.replace("\ufeff", "").replace("\u200b", "").split())


def distinct_names(headings: Sequence[str], notes: Notes) -> list[str]:
    """An empty heading becomes "column 3", and a repeated one "x (2)"."""
    written = set(headings)
    copies: dict[str, int] = {}
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"column {position}"
        while name in names or (name != heading and name in written):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        if heading and name != heading:
            notes.add(f"The heading “{heading}” is repeated, so column {position} is “{name}”.")
        names[name] = None
    return list(names)
