"""A lesson's words as rich text: bold, italics, lists, formulas and links to the glossary.

Whatever else Markdown or HTML would act on is escaped first, so it is shown as it was written.
"""

import math
import re
from collections.abc import Iterable
from itertools import islice
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer

from regression_studio.gui.widgets.typesetting import INK, SIZE, typeset
from regression_studio.lessons.glossary import first_uses
from regression_studio.progress import Cancelled

# Pandoc's rule, which leaves "$5 or $6" alone.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:[^$\\]|\\.)+?)(?<=\S)\$(?!\d)")
_INERT = re.compile(r"\\[$*]|([\\\[\]<>&`#_~=])")
_NO_WORDS = re.compile(r"[-*+][-*+ ]*")
_SLOT = "\N{OBJECT REPLACEMENT CHARACTER}"
UNBROKEN_EQUALS = "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
_FORMULA_SIZE = 1.22  # the maths font is smaller than the text's at one size
_MOST_FORMULA_SIDE = 400 * SIZE
_MOST_AHEAD = 100
_MOST_EFFORT = 40_000


def typeset_ahead(texts: Iterable[str]) -> None:
    """For a worker, so that turning to a step does not wait for the typesetter to load."""
    for latex in islice((f for text in texts for f in _FORMULA.findall(text)), _MOST_AHEAD):
        _svg(latex)


def as_html(
    text: str, font: QFont, ink: QColor, *, width: int, pixel_ratio: float = 1.0, link: bool = True
) -> str:
    """It refers to nothing outside itself. A link's address is a heading of the glossary."""
    formulas: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        formulas.append(match[1])
        return _SLOT

    document = QTextDocument()
    document.setDefaultFont(font)
    words = _FORMULA.sub(set_aside, text.replace(_SLOT, ""))
    markdown = _markdown(words.replace(" = ", UNBROKEN_EQUALS))
    document.setMarkdown(markdown, QTextDocument.MarkdownFeature.MarkdownNoHTML)
    whole = QTextCursor(document)
    whole.select(QTextCursor.SelectionType.Document)
    spacing = QTextBlockFormat()
    spacing.setTopMargin(0)
    spacing.setBottomMargin(0)
    whole.mergeBlockFormat(spacing)
    if link:
        _link_terms(document, ink)
    cursor = QTextCursor(document)
    for latex in formulas:
        cursor = document.find(_SLOT, cursor)
        if picture := _picture(latex, font, ink, width, pixel_ratio):
            cursor.insertImage(picture)
        else:
            cursor.insertText(f"${latex}$")
    return document.toHtml()


def _markdown(text: str) -> str:
    """Each line is a paragraph or an item of a list."""
    lines = []
    for line in filter(None, map(str.strip, text.splitlines())):
        inert = _INERT.sub(lambda match: f"\\{match[1]}" if match[1] else match[0], line)
        lines.append(f"\\{inert}" if _NO_WORDS.fullmatch(line) else inert)
    return "\n\n".join(lines)


def _link_terms(document: QTextDocument, ink: QColor) -> None:
    words = document.toPlainText()
    for start, end, term in first_uses(words):
        cursor, look = QTextCursor(document), QTextCharFormat()
        first, last = (len(words[:place].encode("utf-16-le")) // 2 for place in (start, end))
        cursor.setPosition(first)
        cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
        look.setAnchor(True)
        look.setAnchorHref(term.heading)
        look.setForeground(ink)
        look.setFontUnderline(True)
        cursor.mergeCharFormat(look)


def _is_quick(latex: str) -> bool:
    """The typesetter's time doubles with each level of nesting."""
    from ziamath.zmath import tex2mml

    level, effort, weight = [ElementTree.fromstring(tex2mml(latex))], 0, 1
    while level and effort <= _MOST_EFFORT:
        effort, weight = effort + weight * len(level), 2 * weight
        level = [inner for element in level for inner in element]
    return effort <= _MOST_EFFORT


def _svg(latex: str) -> bytes | None:
    try:
        return typeset(latex) if _is_quick(latex) else None
    except Cancelled:
        raise
    except Exception:  # the typesetter has no error of its own for LaTeX that it cannot read
        return None


def _picture(
    latex: str, font: QFont, ink: QColor, width: int, pixel_ratio: float
) -> QTextImageFormat | None:
    if (svg := _svg(latex)) is None:
        return None
    renderer = QSvgRenderer(svg.replace(INK, ink.name().encode()))
    box = renderer.viewBoxF()
    if box.isEmpty() or max(box.width(), abs(box.top()), abs(box.bottom())) > _MOST_FORMULA_SIDE:
        return None
    metrics = QFontMetricsF(font)
    size = _FORMULA_SIZE * (font.pixelSize() if font.pixelSize() > 0 else metrics.ascent())
    scale = min(size / SIZE, width / max(box.width(), box.height()))
    # Qt centres a picture a quarter of an x above the baseline, so it is padded to match.
    lift = metrics.xHeight() / 4
    half = math.ceil(max(-box.top() * scale - lift, box.bottom() * scale + lift))
    wide = math.ceil(box.width() * scale)
    image = QImage(
        round(wide * pixel_ratio), round(2 * half * pixel_ratio), QImage.Format.Format_ARGB32
    )
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(pixel_ratio, pixel_ratio)
        top = half + lift + box.top() * scale
        renderer.render(painter, QRectF(0, top, box.width() * scale, box.height() * scale))
    png = QBuffer()
    image.save(png, "PNG")  # type: ignore[call-overload]
    picture = QTextImageFormat()
    picture.setName(f"data:image/png;base64,{png.data().toBase64().toStdString()}")
    picture.setWidth(wide)
    picture.setHeight(2 * half)
    picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
    return picture
