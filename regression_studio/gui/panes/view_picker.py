"""The one list of views: a thumbnail and a question for each, under a box that searches them."""

import math
import re

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from regression_studio.gui.session.session import Session
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.registry import VIEWS, ViewEntry, view_entry
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.sketch import draw_sketch
from regression_studio.gui.widgets.text import describe, label

_NAME, _APPLIES = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_CARD_WIDTH, _CARD_HEIGHT = 20.5, 4.7  # in the height of a letter
_MOST_COLUMNS, _MARGIN, _SCROLL_BAR = 3, 8, 12
_Key = Qt.Key
_MOVES = (_Key.Key_Up, _Key.Key_Down, _Key.Key_Left, _Key.Key_Right)
_SEARCH_TIP = "Type a word or two. The arrow keys move among the views, and Enter shows one."


def matching(query: str) -> list[ViewEntry]:
    """The views in which each word of the query starts a word: by name first, by keyword last."""

    def matches(*texts: str) -> bool:
        words = _words(" ".join(texts))
        return all(any(word.startswith(typed) for word in words) for typed in _words(query))

    found = [e for e in VIEWS if matches(e.name, e.label, e.question, e.keywords)]
    return sorted(found, key=lambda e: (not matches(e.name, e.label), not matches(e.question)))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class ViewPicker(QDialog):
    picked = Signal(str)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._session, self._holder = session, parent
        self._standing: set[str] = set()
        self.setObjectName("viewPicker")
        self.setProperty("role", "popup")
        self._search = describe(QLineEdit(), "viewSearch", "Search the views", _SEARCH_TIP)
        self._search.setPlaceholderText("What do you want to know?")
        self._search.installEventFilter(self)
        self._search.textChanged.connect(self._fill)
        cards = self._cards = describe(QListWidget(), "viewList", "Views", "Click one to show it.")
        cards.setProperty("role", "contents")
        cards.setFlow(QListWidget.Flow.LeftToRight)
        cards.setWrapping(True)
        cards.setResizeMode(QListWidget.ResizeMode.Adjust)
        cards.setMouseTracking(True)
        cards.setItemDelegate(_Card(cards, session.theme))
        cards.setFocusProxy(self._search)
        self._search.returnPressed.connect(lambda: self._pick(cards.currentItem()))
        cards.itemClicked.connect(self._pick)
        self._nothing = label("No view has those words.", "muted", name="noViewLabel")
        self.setLayout(column(self._search, self._nothing, cards, margin=_MARGIN))

    def open_under(self, anchor: QWidget | None, current: str, standing: set[str]) -> None:
        """Within the window, as near under the anchor as that allows.

        The `standing` views are on show whichever is chosen, so only a search lists them.
        """
        self._standing = standing
        self._search.clear()
        self._fill()
        for item in map(self._cards.item, range(self._cards.count())):
            if item.data(_NAME) == current:
                self._cards.setCurrentItem(item)
        window, card = self._holder.window(), _card_size(self._session.theme)
        room = QRect(window.mapToGlobal(QPoint()), window.size()).adjusted(6, 6, -6, -6)
        edges = QSize(2 * _MARGIN + _SCROLL_BAR, 3 * _MARGIN + self._search.sizeHint().height())
        columns = min(max((room.width() - edges.width()) // card.width(), 1), _MOST_COLUMNS)
        lines = math.ceil(self._cards.count() / columns)
        size = (QSize(columns * card.width(), lines * card.height()) + edges).boundedTo(room.size())
        place = QRect(QPoint(), size)
        place.moveCenter(room.center())
        if anchor is not None:
            place.moveTopRight(anchor.mapToGlobal(anchor.rect().bottomRight()))
        place.moveLeft(max(min(place.left(), room.right() - size.width()), room.left()))
        place.moveTop(max(min(place.top(), room.bottom() - size.height()), room.top()))
        self.setGeometry(place)
        self.show()
        self._search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The box keeps the focus, so that typing and the arrow keys both work at once."""
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in _MOVES:
            QApplication.sendEvent(self._cards, event)
            return True
        return False

    def _fill(self) -> None:
        """A view that does not apply is listed only for someone who searches, and last."""
        run, query = self._session.run, self._search.text().strip()
        found = [(entry, run is None or entry.suits(run)) for entry in matching(query)]
        self._cards.clear()
        for entry, applies in sorted(found, key=lambda pair: not pair[1]):
            if query or (applies and entry.name not in self._standing):
                item = QListWidgetItem(f"{entry.label}: {entry.question}", self._cards)
                item.setData(_NAME, entry.name)
                item.setData(_APPLIES, applies)
        self._cards.setCurrentRow(0)
        self._nothing.setVisible(not found)

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            self.accept()
            self.picked.emit(item.data(_NAME))


def _card_size(theme: Theme) -> QSize:
    return QSize(theme.pixels(_CARD_WIDTH), theme.pixels(_CARD_HEIGHT))


class _Card(QStyledItemDelegate):
    def __init__(self, parent: QObject, theme: Theme) -> None:
        super().__init__(parent)
        self._theme = theme

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return _card_size(self._theme)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        theme, entry, applies = self._theme, view_entry(index.data(_NAME)), index.data(_APPLIES)
        card, gap = QRectF(option.rect).adjusted(1, 1, -1, -1), theme.pixels(0.45)
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(theme.colour("accent" if selected else "tint"))
            painter.setBrush(theme.colour("tint"))
            painter.drawRoundedRect(card, 7, 7)
        painter.setOpacity(1.0 if applies else 0.55)
        picture = card.adjusted(gap, gap, 0, -gap)
        picture.setWidth(1.5 * picture.height())
        painter.setPen(theme.colour("border"))
        painter.setBrush(theme.colour("card"))
        painter.drawRoundedRect(picture, 5, 5)
        draw_sketch(painter, picture.adjusted(2, 2, -2, -2), entry.sketch, theme)
        words = QRectF(picture.topRight(), card.bottomRight()).adjusted(1.5 * gap, -2, -gap, 0)
        painter.setFont(theme.font())
        painter.setPen(theme.colour("text"))
        asked = painter.boundingRect(words, Qt.TextFlag.TextWordWrap, entry.question).height()
        words.setTop(card.center().y() - (asked + theme.pixels(1.1)) / 2)
        painter.drawText(words, Qt.TextFlag.TextWordWrap, entry.question)
        painter.setFont(theme.font(0.9))
        painter.setPen(theme.colour("muted"))
        name = entry.label if applies else f"{entry.label}: not for this fit"
        painter.drawText(words.adjusted(0, asked, 0, 0), Qt.TextFlag.TextSingleLine, name)
        painter.restore()
