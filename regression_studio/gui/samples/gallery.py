"""The samples as cards to choose from."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from regression_studio.gui.samples.thumbnails import Thumbnail, make_thumbnails, paint_thumbnail
from regression_studio.gui.session.session import Session
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.layout import column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.study.samples import SAMPLES

_SAMPLES = tuple(SAMPLES.values())
_SYNTHETIC = "Synthetic data, made up to show one idea."
_COLUMNS = 3
_EDGES = QSize(48, 64)


class Gallery(QDialog):
    chosen = Signal(str)
    generator_requested = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("sampleGallery")
        self.setWindowTitle("Samples")
        self._session = session
        self.cards = _Cards(session.theme, self)
        self._list = self._make_list()
        self._credit = label(role="small", wrap=True, name="sampleCreditLabel")
        generate = button("Generate your own…", self._generate)
        cancel, choose = button("Cancel", self.reject), button("Open", self._choose, "fix")
        describe(generate, "galleryGenerateButton", "Generate your own data")
        describe(choose, "openSampleButton", "Open the sample").setDefault(True)
        footer = row(self._credit, generate, cancel, choose)
        footer.setStretch(0, 1)
        self.setLayout(column(self._list, footer, spacing=8, margin=12))
        self._list.currentRowChanged.connect(self._show_credit)
        self._list.itemActivated.connect(self._choose)
        self._list.setCurrentRow(0)
        session.theme.changed.connect(self._list.doItemsLayout)

    def present(self) -> None:
        if not self.cards.thumbnails:
            self._session.jobs.request(self, make_thumbnails, self._show_thumbnails)
        card, room = self.cards.size(), self.screen().availableSize() - QSize(20, 60)
        columns = max(min(_COLUMNS, (room.width() - _EDGES.width()) // card.width()), 1)
        lines = -(-len(_SAMPLES) // columns)
        self.resize((QSize(columns * card.width(), lines * card.height()) + _EDGES).boundedTo(room))
        self._list.setFocus()
        self.open()

    def _make_list(self) -> QListWidget:
        cards = describe(QListWidget(), "sampleList", "Samples")
        cards.setToolTip("")
        cards.setStyleSheet("QListWidget { background: transparent; border: none; }")
        cards.setViewMode(QListWidget.ViewMode.IconMode)
        cards.setMovement(QListWidget.Movement.Static)
        cards.setResizeMode(QListWidget.ResizeMode.Adjust)
        cards.setMouseTracking(True)
        cards.setItemDelegate(self.cards)
        for sample in _SAMPLES:
            item = QListWidgetItem(sample.title, cards)
            spoken = f"{sample.teaches} {sample.credit}"
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, spoken)
        return cards

    def _show_thumbnails(self, thumbnails: dict[str, Thumbnail]) -> None:
        self.cards.thumbnails = thumbnails
        self._list.viewport().update()

    def _show_credit(self, position: int) -> None:
        sample = _SAMPLES[position]
        self._credit.setText(_SYNTHETIC if sample.synthetic else f"Data: {sample.credit}")

    def _choose(self) -> None:
        if self.isVisible():  # Enter both activates the card and presses Open
            self.accept()
            self.chosen.emit(_SAMPLES[self._list.currentRow()].name)

    def _generate(self) -> None:
        self.reject()
        self.generator_requested.emit()


class _Cards(QStyledItemDelegate):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self.thumbnails: dict[str, Thumbnail] = {}

    def size(self) -> QSize:
        return QSize(self._theme.pixels(27), self._theme.pixels(6.5))

    def sizeHint(self, *_: object) -> QSize:
        return self.size()

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        theme, sample = self._theme, _SAMPLES[index.row()]
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        card = QRectF(option.rect).adjusted(3.5, 3.5, -3.5, -3.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.pen("accent", 2) if selected else theme.pen("border"))
        painter.setBrush(theme.colour("tint" if selected or hovered else "card"))
        painter.drawRoundedRect(card, 8, 8)
        inner = card.adjusted(8, 6, -8, -6)
        picture = QRectF(inner.left(), inner.top(), inner.height() * 1.4, inner.height())
        if thumbnail := self.thumbnails.get(sample.name):
            paint_thumbnail(painter, picture, thumbnail, theme)
        text = inner.adjusted(picture.width() + 10, -1, 0, 2)
        top, bottom = Qt.AlignmentFlag.AlignTop, Qt.AlignmentFlag.AlignBottom
        self._write(painter, text, top, sample.title, "text", 1.0, bold=True)
        below = text.adjusted(0, theme.pixels(1.4), 0, 0)
        self._write(painter, below, top, sample.teaches, "muted", 0.92)
        kind, colour = ("Synthetic", "muted") if sample.synthetic else ("Real data", "good")
        self._write(painter, text, bottom | Qt.AlignmentFlag.AlignRight, kind, colour, 0.8)
        painter.restore()

    def _write(
        self,
        painter: QPainter,
        box: QRectF,
        alignment: Qt.AlignmentFlag,
        text: str,
        colour: str,
        size: float,
        bold: bool = False,
    ) -> None:
        painter.setFont(self._theme.font(size, bold=bold))
        painter.setPen(self._theme.colour(colour))
        painter.drawText(box, alignment | Qt.TextFlag.TextWordWrap, text)
