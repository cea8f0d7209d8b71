"""A table of results that can be written for a terminal or a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from regression_studio.text.numbers import DASH, number


@dataclass(frozen=True)
class Entry:
    """A label, a number, or None for a dash with its `reason`."""

    value: str | float | None
    text: str
    reason: str = ""

    @staticmethod
    def label(text: str) -> "Entry":
        return Entry(text, text)

    @staticmethod
    def of(value: float | None, digits: int, reason: str | None = None) -> "Entry":
        return Entry(value, number(value, digits), (value is None and reason) or "")


@dataclass(frozen=True)
class ResultTable:
    headings: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    caption: str = ""

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(each.reason for row in self.rows for each in row if each.reason))

    @property
    def _footnotes(self) -> list[str]:
        return [*filter(None, [self.caption]), *(f"{DASH} {reason}" for reason in self.reasons)]

    def as_text(self) -> str:
        rows = [self.headings, *([each.text for each in row] for row in self.rows)]
        return "\n".join([*aligned(list(filter(None, rows))), *self._footnotes])

    def as_html(self) -> str:
        def line(tag: str, texts: Sequence[str]) -> str:
            sides = ["left", *["right"] * len(texts)]
            cells = (
                f'<{tag} style="text-align: {side}">{_inert(text)}</{tag}>'
                for side, text in zip(sides, texts, strict=False)
            )
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(line("td", [each.text for each in row]) for row in self.rows)
        table = f"<table><thead>{line('th', self.headings)}</thead><tbody>{body}</tbody></table>"
        return table + paragraph("\n".join(self._footnotes))


Section = ResultTable | str


class Page(str):
    """Text that a notebook shows as HTML, and a console without quotes."""

    _sections: Sequence[Section]

    @staticmethod
    def of(sections: Sequence[Section]) -> "Page":
        kept = list(filter(None, sections))
        page = Page("\n\n".join(s if isinstance(s, str) else s.as_text() for s in kept))
        page._sections = kept
        return page

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        parts = (paragraph(s) if isinstance(s, str) else s.as_html() for s in self._sections)
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table with its first column to the left and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in rows
    ]


def paragraph(text: str) -> str:
    return text and f"<p>{'<br>'.join(map(_inert, text.splitlines()))}</p>"


def _inert(text: str) -> str:
    """A notebook would take what stands between two dollar signs for maths."""
    return escape(text).replace("$", "<span>$</span>")
