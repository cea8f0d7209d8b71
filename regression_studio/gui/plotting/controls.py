"""A plot's keys, and the buttons in its corners. Neither gets into an export."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from regression_studio.gui.plotting.crosshair import Crosshair
from regression_studio.gui.plotting.limits import LimitsForm
from regression_studio.gui.plotting.zoom import Zoom
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.text import tool

KEYS = (
    ("Pan", "Arrow keys"),
    ("Zoom in or out", "+ or -"),
    ("Reset the zoom", "0"),
    ("Type the limits of the axes", "L"),
    ("Move the crosshair, or turn a 3-D plot", "Shift+arrow keys"),
    ("Put the crosshair on the next or last handle or point", "N or Shift+N"),
    ("Click at the crosshair", "Enter"),
    ("Start or end a drag at the crosshair", "Shift+Enter"),
)
_HINT = "The wheel zooms. To pan, drag an axis, or drag with Alt or the middle button."
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_PAN_SHARE, _ZOOM_FACTOR = 0.1, 0.7
_Type = QEvent.Type


class Controls(QObject):
    def __init__(
        self, plot: QGraphicsView, zoom: Zoom, theme: Theme, stops: Callable[[], Sequence[QPointF]]
    ) -> None:
        """`stops` gives the places, in pixels, that the crosshair jumps between."""
        super().__init__(plot)
        self._plot, self._zoom = plot, zoom
        self.zoomable = True
        self.crosshair = Crosshair(plot, theme, stops)
        self._buttons: tuple[QWidget, QWidget] | None = None
        plot.installEventFilter(self)
        plot.viewport().installEventFilter(self)

    def ask_limits(self, side: int = 0) -> None:
        if self._has_axes():
            LimitsForm(self._plot, self._zoom).pop_up(self._plot, side)

    def show_buttons(self) -> None:
        """Limits is there under the pointer, and Reset for as long as the plot is zoomed."""
        plot, zoomed = self._plot, self._zoom.active
        pointed_at = plot.underMouse() and self._has_axes()
        if self._buttons is None and not (pointed_at or zoomed):
            return
        limits, reset = self._buttons = self._buttons or self._build_buttons()
        for button, shown in ((limits, pointed_at), (reset, zoomed)):
            button.setVisible(shown)
            button.adjustSize()
        limits.move(0, plot.height() - limits.height())
        reset.move(plot.width() - reset.width(), plot.height() - reset.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and kind != _Type.KeyRelease:
            if (action := self._action_for(event)) is None or not self._plot.hasFocus():
                return False
            event.accept()
            if kind == _Type.KeyPress:
                action()
            return True
        if kind == _Type.Resize and self._plot.underMouse():
            # A plot that moves from under a still pointer, as at F5, is never told so.
            inside = self._plot.rect().contains(self._plot.mapFromGlobal(QCursor.pos()))
            self._plot.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, inside)
        if kind in (_Type.Enter, _Type.Leave, _Type.Resize):
            self.show_buttons()
        elif kind == _Type.FocusOut:
            self.crosshair.put_away()
        elif isinstance(event, QMouseEvent) and kind == _Type.MouseButtonDblClick:
            for side, axis in enumerate(self._zoom.axes):
                if axis.mapRectToScene(axis.rect()).contains(event.position()):
                    self.ask_limits(side)
                    return True
        return False

    def _action_for(self, event: QKeyEvent) -> Callable[[], None] | None:
        key, modifiers, zoom, cross = event.key(), event.modifiers(), self._zoom, self.crosshair
        if modifiers & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier):
            return None
        shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if key in _ARROWS and (shift or not self.zoomable):
            return partial(cross.nudge, *_ARROWS[key])
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return cross.toggle_drag if shift else cross.click
        if key == Qt.Key.Key_N:
            return partial(cross.jump, -1 if shift else 1)
        if key in _ARROWS:
            return partial(zoom.pan, *(_PAN_SHARE * way for way in _ARROWS[key]))
        zooming: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Plus: partial(zoom.scale, _ZOOM_FACTOR),
            Qt.Key.Key_Equal: partial(zoom.scale, _ZOOM_FACTOR),
            Qt.Key.Key_Minus: partial(zoom.scale, 1 / _ZOOM_FACTOR),
            Qt.Key.Key_0: zoom.reset,
            Qt.Key.Key_L: self.ask_limits,
        }
        return zooming.get(key) if self.zoomable else None

    def _has_axes(self) -> bool:
        """Hidden ones count if they have a title: a small plot may have no room for them."""
        return self.zoomable and any(axis.title for axis in self._zoom.axes)

    def _build_buttons(self) -> tuple[QWidget, QWidget]:
        tip = f"Type the ends of the axes (L). {_HINT}"
        limits = tool("Limits…", "limitsButton", "Limits", tip, action=self.ask_limits)
        tip = f"Show the whole plot again (0). {_HINT}"
        reset = tool("Reset", "resetZoomButton", "Reset the zoom", tip, action=self._reset)
        for button in (limits, reset):
            button.setStyleSheet("QToolButton { padding: 0 5px; min-height: 0; }")
            button.setParent(self._plot)
        return limits, reset

    def _reset(self) -> None:
        self._plot.setFocus()  # since the button is about to be hidden
        self._zoom.reset()
