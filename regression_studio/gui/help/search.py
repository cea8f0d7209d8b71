"""Finds the sections of the manual that hold some words."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

_MOST_HITS = 60
_HEADING_OR_CODE = re.compile(r"^```.*?^```|^#+ ([^\n]*)", re.MULTILINE | re.DOTALL)


class Hit(NamedTuple):
    page: Path
    heading: str
    label: str


@cache
def _sections(page: Path) -> list[tuple[str, str]]:
    """Each heading, with the words from there to the next one in lower case."""
    text = page.read_text(encoding="utf-8")
    headings = [match for match in _HEADING_OR_CODE.finditer(text) if match[1]]
    ends = [*(match.start() for match in headings[1:]), len(text)]
    return [
        (match[1].replace("`", ""), text[match.start() : end].casefold())
        for match, end in zip(headings, ends, strict=False)
    ]


def title_of(page: Path) -> str:
    return next((heading for heading, _ in _sections(page)), page.stem)


def search(pages: Sequence[Path], words: Sequence[str]) -> list[Hit]:
    """Those with the words in their heading come first, and then those that use them most."""
    words, ranked = [word.casefold() for word in words], []
    for page in pages:
        for heading, text in _sections(page):
            if all(word in text for word in words):
                title, uses = title_of(page), min(map(text.count, words))
                label = title if heading == title else f"{title} › {heading}"
                headed = sum(word in heading.casefold() for word in words)
                ranked.append(((-headed, -uses), Hit(page, heading, label)))
    return [hit for _, hit in sorted(ranked, key=lambda each: each[0])[:_MOST_HITS]]
