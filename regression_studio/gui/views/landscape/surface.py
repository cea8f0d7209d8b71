"""J over two parameters as a bowl that can be turned, with the path on it."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from regression_studio.explain.landscape import landscape_note, minimum_label, path_label
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.relief import CaptionedPlot, is_roomy, pixel_size
from regression_studio.gui.plotting.solid import NUMBERED_LETTERS, Camera, Solid
from regression_studio.gui.plotting.trail import Trail
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.landscape.landscape_plot import CURRENT, FAINT_PATH, MINIMUM, PATH
from regression_studio.gui.views.landscape.pair_view import PairView
from regression_studio.gui.views.route_view import is_quick
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.relief import Relief
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import SurfaceState

_HINT = "Drag to turn the bowl, or hold Shift and press the arrow keys."
_DEGREES_PER_PIXEL = 0.45
_KEY_TURNS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_HALF_WIDTH, _MOST_STRETCH = 1.35, 2.0
_TITLE_LETTERS = 2.2


class SurfaceView(PairView):
    title = "Surface of J"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        self.plot = plot = CaptionedPlot(session.theme, "surfacePlot", corner)
        self.body.addWidget(describe(plot, "surfacePlot", self.title, _HINT), 1)
        for part in (plot.grid, plot.x_axis, plot.y_axis):
            part.hide()
        self.solid = Solid(plot)
        self.trail = Trail(plot, PATH)
        self.minimum = Points(plot, MINIMUM, z=15)
        self.current = Points(plot, CURRENT, z=20)
        self.relief: Relief | None = None
        self._dragged_from = QPointF()
        self._angles = self.states.field(SurfaceState, "angles")
        self._angles.changed.connect(self.rearrange)
        plot.view_box.sigResized.connect(self.rearrange)
        plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        plot.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        plot.viewport().installEventFilter(self)
        plot.installEventFilter(self)

    def show_run(self, run: Run) -> None:
        self.relief = None
        self.request_scene(run, self.plot)

    def show_frame(self, frame: Frame) -> None:
        self.follow_growth(self.route, self.take_route)
        if self.landscape is not None and self.route is not None:
            inputs = self.landscape, self.route
            work = partial(Relief.of, *inputs)
            self.request(work, self._take, key="relief", inputs=inputs, now=is_quick(frame.run))
        relief = self.relief
        if relief is None:
            return
        if not self.arranged:
            self._arrange(relief, frame.run)
        route = relief.route
        last = route.position(frame.step) if route.run is frame.run else None
        if route.run.method.iterative:
            self.trail.draw(last, path_label(frame.run, route.run))
        else:
            self.trail.clear()
        if last is not None and route.run.method.iterative:
            self.current.draw(*self.trail.points[last])
        else:
            self.current.clear()

    def turn(self, across: float, down: float) -> None:
        """By so many degrees."""
        camera = self.solid.camera = self.solid.camera.moved(across, down)
        self._angles.set((camera.turn, camera.tilt))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, CaptionedPlot) and not isinstance(
            watched.parent(), CaptionedPlot
        ):
            return super().eventFilter(watched, event)
        if isinstance(event, QMouseEvent) and watched is self.plot.viewport():
            moved, self._dragged_from = event.position() - self._dragged_from, event.position()
            if event.type() == QEvent.Type.MouseMove and event.buttons():
                self.turn(_DEGREES_PER_PIXEL * moved.x(), _DEGREES_PER_PIXEL * moved.y())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if shifted and event.key() in _KEY_TURNS:
                self.turn(*_KEY_TURNS[event.key()])
                return True
        return False

    def _take(self, relief: Relief) -> None:
        if relief is not self.relief:
            self.relief, self.arranged = relief, False

    def _arrange(self, relief: Relief, run: Run) -> None:
        self.arranged = True
        landscape, solid = relief.landscape, self.solid
        if self._angles.value:
            solid.camera = Camera(*self._angles.value).moved(0, 0)  # within its limits
        else:
            solid.camera = Camera.facing(*(relief.path[0, :2] - landscape.centre) / landscape.size)
        self._fit_stage()
        solid.draw(relief.mesh, relief.box, self.pair_titles(run))
        self.trail.lay(solid.project(relief.path), PATH if relief.route.run is run else FAINT_PATH)
        if landscape.has_minimum:
            x, y = solid.project(relief.mesh[0, 0])
            self.minimum.draw(x, y, minimum_label(run.problem))
        else:
            self.minimum.clear()
        self.plot.note.draw(landscape_note(landscape))

    def _fit_stage(self) -> None:
        """As large as fits. A wide, low plot stretches it, but only so far."""
        low, high = self.solid.camera.extent()
        margin = 0.1 if is_roomy(self.plot, NUMBERED_LETTERS) else 0.05
        width, height = pixel_size(self.plot)
        # The nearest axis has its numbers and its title under the floor.
        low -= (high - low) * min(self.plot.theme.pixels(_TITLE_LETTERS) / height, 0.2)
        least = _HALF_WIDTH + 4 * margin
        half_height = max((high - low) / 2 + margin, least * height / width)
        half_width = max(least, half_height * width / height / _MOST_STRETCH)
        middle = (low + high) / 2
        self.plot.set_spans((-half_width, half_width), (middle - half_height, middle + half_height))
