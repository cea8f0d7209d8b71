"""A plot in three dimensions that is turned by dragging, or by keys."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from regression_studio.gui.plotting.relief import is_roomy, pixel_size
from regression_studio.gui.plotting.solid import NUMBERED_LETTERS, Scaffold
from regression_studio.gui.plotting.zoom import PAN_KEY

HINT = "Drag to turn it, or hold Shift and press the arrow keys. The wheel zooms."
_DEGREES_PER_PIXEL = 0.45
_KEY_TURNS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_HALF_WIDTH, _MOST_STRETCH = 1.35, 2.0
_TITLE_LETTERS = 2.2


class Turntable(QObject):
    def __init__(self, scaffold: Scaffold, turned: Callable[[tuple[float, float]], object]) -> None:
        """`turned` gets the camera's new turn and tilt."""
        plot = scaffold.plot
        super().__init__(plot)
        self._scaffold, self._turned = scaffold, turned
        self._dragged_from = QPointF()
        for part in (plot.grid, plot.x_axis, plot.y_axis):
            part.hide()
        plot.view_box.drag_pans = False
        plot.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        plot.viewport().installEventFilter(self)
        plot.installEventFilter(self)

    def turn(self, across: float, down: float) -> None:
        """By so many degrees."""
        camera = self._scaffold.camera = self._scaffold.camera.moved(across, down)
        self._turned((camera.turn, camera.tilt))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and watched is not self.parent():
            moved, self._dragged_from = event.position() - self._dragged_from, event.position()
            panning = event.buttons() & Qt.MouseButton.MiddleButton or event.modifiers() & PAN_KEY
            if event.type() == QEvent.Type.MouseMove and event.buttons() and not panning:
                self.turn(_DEGREES_PER_PIXEL * moved.x(), _DEGREES_PER_PIXEL * moved.y())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if shifted and event.key() in _KEY_TURNS:
                self.turn(*_KEY_TURNS[event.key()])
                return True
        return False

    def fit(self) -> None:
        """As large as fits. A wide, low plot stretches it, but only so far."""
        plot = self._scaffold.plot
        low, high = self._scaffold.camera.extent()
        margin = 0.1 if is_roomy(plot, NUMBERED_LETTERS) else 0.05
        width, height = pixel_size(plot)
        # The nearest axis has its numbers and its title under the floor.
        low -= (high - low) * min(plot.theme.pixels(_TITLE_LETTERS) / height, 0.2)
        least = _HALF_WIDTH + 4 * margin
        half_height = max((high - low) / 2 + margin, least * height / width)
        half_width = max(least, half_height * width / height / _MOST_STRETCH)
        middle = (low + high) / 2
        plot.set_spans((-half_width, half_width), (middle - half_height, middle + half_height))
