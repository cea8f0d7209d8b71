"""A window for reading: one page, and for the manual a list of contents beside it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from regression_studio.gui.help.dressing import anchor_of
from regression_studio.gui.help.page import Page
from regression_studio.gui.help.search import Hit, search, title_of
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.layout import column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.resources import manual_folder

PAGES = (
    *("tour", "install", "views"),
    *("data-files", "editing"),
    *("models", "formulas", "methods"),
    *("statistics", "choosing", "exports"),
    *("teaching", "homework", "glossary"),
    *("scripting", "file-formats", "accuracy", "performance", "architecture"),
)
_SEARCH_TIP = "Lists the sections that hold every word. Enter opens the next one. (Ctrl+F)"


def manual_pages() -> list[Path]:
    """Those of `PAGES` that exist, in that order, and then any others."""
    found = {path.stem: path.resolve() for path in sorted(manual_folder().glob("*.md"))}
    return [found.pop(name) for name in PAGES if name in found] + list(found.values())


class Reader(QDialog):
    def __init__(
        self, parent: QWidget, theme: Theme, title: str, pages: Sequence[Path] = ()
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages, self.page = list(pages), Page(theme)
        self.contents = describe(QListWidget(), "manualContents", "Contents", "Choose a page.")
        self.contents.setProperty("role", "contents")
        self.contents.setWordWrap(True)
        self.contents.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setFixedWidth(theme.pixels(19))
        self._hits: list[Hit] = []
        self._search = describe(QLineEdit(), "manualSearch", "Search the manual", _SEARCH_TIP)
        self._search.setPlaceholderText("Search")
        self._search.setClearButtonEnabled(True)
        self._search.setFixedWidth(theme.pixels(19))
        self._search.textChanged.connect(self._list_hits)
        self._search.returnPressed.connect(self._next_hit)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._search.setFocus)
        self._back = describe(button("‹ Back", self.page.go_back), "helpBack", "The page before")
        self._back.setShortcut(QKeySequence(QKeySequence.StandardKey.Back))
        close = describe(button("Close", self.close), "helpClose", "Close this window")
        for each in (self._back, close):
            each.setAutoDefault(False)  # Enter follows a link
        self.remark = label(role="muted", wrap=True)
        foot = row(self._back, self.remark, close)
        foot.setStretch(1, 1)
        side = column(self._search, self.contents)
        self.setLayout(column(row(side, self.page, spacing=10), foot, margin=10))
        self.contents.setVisible(bool(pages))
        self._search.setVisible(bool(pages))
        self.contents.currentRowChanged.connect(self._open_hit)
        self.page.turned.connect(self._follow_page)
        self.page.remarked.connect(self.remark.setText)
        self._list_hits()
        self.contents.setCurrentRow(0)
        wanted = QSize(theme.pixels(82 if pages else 56), theme.pixels(52))
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.92))

    def turn_to(self, page: Path, heading: str) -> None:
        self.page.open(page)
        self.page.scrollToAnchor(anchor_of(heading))

    def _list_hits(self) -> None:
        """The sections that hold the words typed; without any, the pages."""
        words = self._search.text().split()
        pages = self._pages
        self._hits = search(pages, words) if words else [Hit(p, "", title_of(p)) for p in pages]
        with QSignalBlocker(self.contents):
            self.contents.clear()
            self.contents.addItems([hit.label for hit in self._hits])
        self.page.mark(words)
        self._follow_page()
        if words and not self._hits:
            self.remark.setText("No section of the manual has all those words.")

    def _next_hit(self) -> None:
        if self._hits:
            self.contents.setCurrentRow((self.contents.currentRow() + 1) % len(self._hits))

    def _open_hit(self, line: int) -> None:
        if line >= 0:
            self.turn_to(self._hits[line].page, self._hits[line].heading)

    def _follow_page(self) -> None:
        path = self.page.path
        self.remark.clear()
        self._back.setEnabled(self.page.can_go_back)
        if self._search.text().strip():
            return
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._pages.index(path) if path in self._pages else -1)
