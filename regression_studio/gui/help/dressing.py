"""Gives a document read from Markdown its spacing, rules and the theme's colours."""

import re
from collections.abc import Iterator

from PySide6.QtGui import (
    QFont,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextLength,
    QTextTable,
)

from regression_studio.gui.theme import FIXED_FONT, Theme

_HEADING_SIZES = {1: 1.8, 2: 1.35}
_PROPORTIONAL = QTextBlockFormat.LineHeightTypes.ProportionalHeight.value


def blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def anchor_of(heading: str) -> str:
    """The name by which a link finds a heading, as GitHub forms it."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def dress(document: QTextDocument, theme: Theme) -> None:
    batch = QTextCursor(document)
    batch.beginEditBlock()
    for block in blocks(document):
        _space(block, theme)
        for run in block.textFormats():
            cursor = QTextCursor(document)
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(_lettering(QTextCharFormat(run.format), block, theme))
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame, theme)
    batch.endEditBlock()


def _is_code(block: QTextBlock) -> bool:
    marks = QTextFormat.Property.BlockCodeFence, QTextFormat.Property.BlockCodeLanguage
    return block.isValid() and any(map(block.blockFormat().hasProperty, marks))


def _space(block: QTextBlock, theme: Theme) -> None:
    look, cursor, gap = block.blockFormat(), QTextCursor(block), theme.pixels(0.7)
    above = below = gap
    if _is_code(block):
        above, below = gap * (not _is_code(block.previous())), gap * (not _is_code(block.next()))
        look.setBackground(theme.colour("window"))
        look.setNonBreakableLines(False)
    elif cursor.currentTable():
        above = below = 0
    elif look.headingLevel():
        above = 2 * gap
    elif "\N{OBJECT REPLACEMENT CHARACTER}" not in block.text():  # a picture is no line of text
        look.setLineHeight(120, _PROPORTIONAL)
        above = below = gap // 3 if block.textList() else gap
    look.setTopMargin(above)
    look.setBottomMargin(below)
    cursor.setBlockFormat(look)


def _lettering(look: QTextCharFormat, block: QTextBlock, theme: Theme) -> QTextCharFormat:
    size = 1.08
    if level := block.blockFormat().headingLevel():
        size = _HEADING_SIZES.get(level, 1.15)
        look.setAnchorNames([anchor_of(block.text())])
        look.setAnchor(True)
    if _is_code(block) or look.fontFixedPitch() or look.fontFamilies():
        look.setFontFamilies([FIXED_FONT])
        look.setBackground(theme.colour("window"))
        size *= 0.93
    if look.anchorHref():
        look.setForeground(theme.colour("accent"))
        look.setFontUnderline(True)
    look.clearProperty(QTextFormat.Property.FontSizeAdjustment)
    look.clearProperty(QTextFormat.Property.FontPointSize)
    look.setProperty(QTextFormat.Property.FontPixelSize, theme.pixels(size))
    return look


def _rule(table: QTextTable, theme: Theme) -> None:
    look = table.format()
    look.setBorder(1)
    look.setBorderCollapse(True)
    look.setBorderBrush(theme.colour("border"))
    look.setCellSpacing(0)
    look.setCellPadding(theme.pixels(0.4))
    look.setTopMargin(theme.pixels(0.5))
    look.setBottomMargin(theme.pixels(0.5))
    look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    table.setFormat(look)
    first, last = table.cellAt(0, 0).firstCursorPosition(), table.cellAt(0, 0).lastCursorPosition()
    if first.blockNumber() < last.blockNumber():
        first.deleteChar()  # the empty line that Qt's reader puts in a table that follows code
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        heading = cell.format()
        heading.setBackground(theme.colour("tint"))
        cell.setFormat(heading)
        words, bold = cell.firstCursorPosition(), QTextCharFormat()
        words.setPosition(cell.lastCursorPosition().position(), QTextCursor.MoveMode.KeepAnchor)
        bold.setFontWeight(QFont.Weight.Bold)
        words.mergeCharFormat(bold)
