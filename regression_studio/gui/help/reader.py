"""A window for reading: one page, and for the manual a list of contents beside it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from regression_studio.gui.help.page import Page
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.layout import column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.resources import manual_folder

PAGES = (
    *("tour", "install", "teaching", "samples", "homework", "data-files", "editing", "methods"),
    *("formulas", "comparing", "statistics", "choosing", "exports", "command-line", "python"),
    *("accuracy", "performance", "study-file", "lesson-format", "architecture"),
)


def manual_pages() -> list[Path]:
    """Those of `PAGES` that exist, in that order, and then any others."""
    found = {path.stem: path.resolve() for path in sorted(manual_folder().glob("*.md"))}
    return [found.pop(name) for name in PAGES if name in found] + list(found.values())


def _title_of(page: Path) -> str:
    lines = page.read_text(encoding="utf-8").splitlines()
    return next((line[2:].replace("`", "") for line in lines if line.startswith("# ")), page.stem)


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
        self.contents.addItems([_title_of(page) for page in pages])
        self._back = describe(button("‹ Back", self.page.go_back), "helpBack", "The page before")
        self._back.setShortcut(QKeySequence(QKeySequence.StandardKey.Back))
        close = describe(button("Close", self.close), "helpClose", "Close this window")
        for each in (self._back, close):
            each.setAutoDefault(False)  # Enter follows a link
        self.remark = label(role="muted", wrap=True)
        foot = row(self._back, self.remark, close)
        foot.setStretch(1, 1)
        self.setLayout(column(row(self.contents, self.page, spacing=10), foot, margin=10))
        self.contents.setVisible(bool(pages))
        self.contents.currentRowChanged.connect(lambda line: self.page.open(self._pages[line]))
        self.page.turned.connect(self._follow_page)
        self.page.remarked.connect(self.remark.setText)
        self.contents.setCurrentRow(0)
        wanted = QSize(theme.pixels(82 if pages else 56), theme.pixels(52))
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.92))

    def _follow_page(self) -> None:
        path = self.page.path
        self.remark.clear()
        self._back.setEnabled(self.page.can_go_back)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._pages.index(path) if path in self._pages else -1)
