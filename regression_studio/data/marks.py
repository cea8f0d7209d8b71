"""Marks after numbers, such as the star of 35.5* or the e, for "estimated", of 2620 e."""

import re
from itertools import islice

from regression_studio.data.numbers import number_form
from regression_studio.data.table import Column

_MARKED = re.compile(
    r"(.*?[\d%.])\s*(?:[*†‡§#¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉ]+|\(\w\)|\[\w{1,2}\]|[A-Za-z]|(?<=\s)[bcdefnprsuz]{2,3})"
)
_MULTIPLES = ("k", "K", "M", "m", "B", "G", "T")
"""In 5k the letter is part of the number."""


def unmarked(text: str) -> str:
    """The number in a marked cell. Any other cell stays as it is."""
    match = len(text) < 40 and not text.endswith(_MULTIPLES) and _MARKED.fullmatch(text)
    return match[1] if match and number_form(match[1]) else text


def has_marks(column: Column) -> bool:
    """Whether marks keep some cells from being numbers, judged from the first of them."""
    if column.kind == "text":
        levels = column.levels[:100]
        return (
            len(levels) > 2
            and all(number_form(unmarked(level)) for level in levels)
            and any(unmarked(level) != level for level in levels)
        )
    faults = islice(column.faults.values(), 100)
    return column.kind == "number" and any(unmarked(text) != text for text in faults)
