"""Phrases that notes, messages and labels share."""

from collections.abc import Sequence

_MOST_LISTED = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    return f"“{shorten(text, 60)}”"


def listed(texts: Sequence[str]) -> str:
    """“a”, “b” and “c”; a long list ends with how many more there are."""
    items = [quoted(text) for text in texts[:_MOST_LISTED]]
    if len(texts) > _MOST_LISTED:
        items.append(f"{len(texts) - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(texts: Sequence[str], most: int) -> str:
    """a, b, c; a list of more than `most` ends in an ellipsis."""
    return ", ".join(texts[:most]) + (", …" if len(texts) > most else "")


class Notes:
    """Collects sentences, saying once what holds for several columns."""

    def __init__(self) -> None:
        self._columns: dict[str, list[str]] = {}

    def add(self, sentence: str) -> None:
        self._columns.setdefault(sentence, [])

    def about(self, column: str, remark: str) -> None:
        self._columns.setdefault(remark, []).append(column)

    def sentences(self) -> tuple[str, ...]:
        return tuple(
            f"In {listed(columns)}, {text}." if columns else text
            for text, columns in self._columns.items()
        )
