"""Keyboard focus: Tab follows the order of reading, and a ring shows where it is."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QWidget,
)

from regression_studio.gui.theme import Theme


def move_focus(window: QWidget, forward: bool) -> None:
    """Qt's own order is that of construction, but views are built late and controls move."""
    current = window.focusWidget()
    if current is not None and not current.isVisible():
        current.clearFocus()  # Qt asks when a control is hidden; Space must not press a stranger
        return
    stops = [each for each in _in_reading_order(window) if each is current or _is_stop(each)]
    here = stops.index(current) if current in stops else -1 if forward else 0
    reasons = Qt.FocusReason
    following = stops[(here + (1 if forward else -1)) % len(stops)]
    following.setFocus(reasons.TabFocusReason if forward else reasons.BacktabFocusReason)


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    """What is on show, pane by pane, and within each from left to right and downwards."""
    children = [
        child
        for child in widget.children()
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow()
    ]
    for child in sorted(children, key=cmp_to_key(_reading_order)):
        parked = widget.isWindow() and not widget.rect().intersects(child.geometry())
        if not parked:  # as a pane behind another's tab is
            yield child
            yield from _in_reading_order(child)


def _is_stop(widget: QWidget) -> bool:
    group = widget.group() if isinstance(widget, QAbstractButton) else None
    if group and group.checkedButton() is not None:
        return group.checkedButton() is widget  # the arrow keys move within a group
    takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return takes_tab and widget.isEnabled() and widget.focusProxy() is None


def _reading_order(a: QWidget, b: QWidget) -> int:
    side_by_side = a.y() < b.y() + b.height() and b.y() < a.y() + a.height()
    return a.x() - b.x() if side_by_side else a.y() - b.y()


class FocusWatcher(QObject):
    """Rings the control that the keyboard has reached, and settles who gets a typed letter."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self._window, self._theme = window, theme
        self._tabbing = False
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._tabbing = True
        if event.type() != QEvent.Type.ShortcutOverride or not _is_letter(event):
            return False
        if isinstance(watched, QAbstractSpinBox):
            event.ignore()  # a number has no use for H, so the shortcut may have it
            return True
        if isinstance(watched, QAbstractItemView) and _edits_when_typed_on(watched):
            event.accept()
            return True
        return False

    def _follow(self) -> None:
        new = QApplication.focusWidget()
        if new is None or new.window() is not self._window:
            return
        new.installEventFilter(self)
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._tabbing = False
        if self._tabbing:
            FocusRing(new, self._theme).show()


def _is_letter(event: QKeyEvent) -> bool:
    # Not by masking: on Windows, PySide's ~ of a modifier leaves out all the others too.
    plain = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
    return event.text().isalpha() and event.modifiers() in plain


def _edits_when_typed_on(view: QAbstractItemView) -> bool:
    editable = view.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
    return bool(editable and view.editTriggers() & QAbstractItemView.EditTrigger.AnyKeyPressed)


class FocusRing(QWidget):
    def __init__(self, control: QWidget, theme: Theme) -> None:
        super().__init__(control)
        self._theme = theme
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(control.size())
        control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._theme.pen("accent", 2 * self._theme.pixel_ratio))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)
