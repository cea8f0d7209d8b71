"""The terms of docs/glossary.md, and where a lesson's words use them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from regression_studio.resources import manual_folder

PAGE = "glossary.md"


class Term(NamedTuple):
    heading: str
    """Its forms, parted by commas: "Converge, convergence"."""
    meaning: str


@cache
def terms() -> dict[str, Term]:
    """By each form in lower case. Empty in a copy installed without its manual."""
    page = manual_folder() / PAGE
    text = page.read_text(encoding="utf-8") if page.is_file() else ""
    found = {}
    for entry in text.split("\n### ")[1:]:
        heading, _, body = entry.partition("\n")
        meaning = " ".join(body.strip().split("\n\n")[0].split())
        term = Term(heading, re.sub(r"\[([^]]*)\]\([^)]*\)|[*`]", r"\1", meaning))
        found.update(dict.fromkeys(heading.lower().split(", "), term))
    return found


@cache
def _pattern() -> re.Pattern[str]:
    forms = "|".join(map(re.escape, sorted(terms(), key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?a:(?i:(?<![\w-])({forms})(?:s|es|d)?(?![\w-])))")


def first_uses(text: str) -> Iterator[tuple[int, int, Term]]:
    """Where each term first stands in the text: from, to, and the term."""
    seen = set()
    for match in _pattern().finditer(text):
        if (term := terms()[match[1].lower()]) not in seen:
            seen.add(term)
            yield match.start(), match.end(), term
