"""Shows Markdown, and follows its links to other files. It never reaches the network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QGuiApplication, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from regression_studio.gui.help.dressing import dress
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.text import describe

_MARGIN = 18
_READABLE = (".md", ".txt")
_TIP = "Tab moves from link to link, and Enter follows one."
# Without NoHTML, a placeholder such as <name> would swallow the text after it.
_DIALECT = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class Page(QTextBrowser):
    turned = Signal()
    remarked = Signal(str)
    """Why a link was not followed."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        describe(self, "helpPage", "Page", _TIP)
        self._theme, self._markdown = theme, ""
        self.path = Path()
        self._marked: Sequence[str] = ()
        self._trail: list[tuple[Path, str, int]] = []
        self._pictures: dict[str, QImage] = {}
        self.setProperty("role", "card")
        self.setOpenLinks(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.anchorClicked.connect(self.follow)
        theme.changed.connect(self._restyle)

    @property
    def can_go_back(self) -> bool:
        return bool(self._trail)

    def open(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        self.show_markdown(text if path.suffix == ".md" else f"````\n{text}\n````", path)

    def show_markdown(self, markdown: str, path: Path) -> None:
        """Links and pictures are looked for beside `path`."""
        if self._markdown:
            self._trail.append((self.path, self._markdown, self.verticalScrollBar().value()))
        self._turn_to(path, markdown, 0)

    def mark(self, words: Sequence[str]) -> None:
        """Tint these words, on this page and on those that follow."""
        self._marked, marks, document = words, [], self.document()
        for word in (word for word in words if len(word) > 1 or not word.isascii()):
            found = document.find(word)
            while not found.isNull():
                mark: Any = QTextEdit.ExtraSelection()
                mark.cursor = found
                mark.format.setBackground(self._theme.colour("positive"))
                mark.format.setForeground(Qt.GlobalColor.black)
                marks.append(mark)
                found = document.find(word, found)
        self.setExtraSelections(marks)

    def go_back(self) -> None:
        if self._trail:
            self._turn_to(*self._trail.pop())

    def follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QGuiApplication.clipboard().setText(link.toString())
            self.remarked.emit(f"Copied, to paste into a browser: {link.toString()}")
            return
        path = self._beside(link) if link.path() else self.path
        if path == self.path:
            self.show_markdown(self._markdown, path)
        elif path.suffix in _READABLE and path.is_file():
            self.open(path)
        else:
            self.remarked.emit(f"“{link.path()}” is not a page of the manual.")
            return
        self.scrollToAnchor(link.fragment())

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """A picture, shrunk to the page's width."""
        link = QUrl(name)
        if (key := link.toString()) not in self._pictures:
            self._pictures[key] = QImage(str(self._beside(link))) if link.isRelative() else QImage()
        picture, room = self._pictures[key], self.viewport().width() - 2 * _MARGIN - 2
        if picture.width() > room > 0:
            ratio = self.devicePixelRatio()
            smoothly = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaledToWidth(round(room * ratio), smoothly)
            picture.setDevicePixelRatio(ratio)
        return picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        kind = QTextDocument.ResourceType.ImageResource.value
        for name in self._pictures:
            self.document().addResource(kind, QUrl(name), self.loadResource(kind, name))
        super().resizeEvent(event)

    def _beside(self, link: QUrl) -> Path:
        return (self.path.parent / link.path()).resolve()

    def _restyle(self) -> None:
        self._turn_to(self.path, self._markdown, self.verticalScrollBar().value())

    def _turn_to(self, path: Path, markdown: str, scroll: int) -> None:
        self.path, self._markdown, self._pictures = path.resolve(), markdown, {}
        document = self.document()
        document.clear()
        document.setMarkdown(markdown, _DIALECT)
        document.setDocumentMargin(_MARGIN)
        dress(document, self._theme)
        self.moveCursor(QTextCursor.MoveOperation.Start)  # or the view would follow it to the end
        document.documentLayout().blockBoundingRect(document.lastBlock())  # lays all of it out
        self.verticalScrollBar().setValue(scroll)
        self.mark(self._marked)
        self.turned.emit()
