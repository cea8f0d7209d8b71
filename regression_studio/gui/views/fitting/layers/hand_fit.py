"""While fitting by hand: each residual as a square, and handles on a straight line."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.handles import Handles
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.relief import PaintedMark, pixel_size, to_pixels
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes import curves
from regression_studio.scenes.by_hand import is_by_hand, line_terms, line_through
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.study.run import Frame

_ENOUGH_SQUARES = 60
_HANDLE_PLACES = (0.12, 0.88)
_FAR_PIXELS = 1e4


class Squares(PaintedMark):
    """Square on the screen, whatever the axes' units, so that the areas add up to the cost."""

    def __init__(self, plot: Plot) -> None:
        self.points: Floats = np.empty((0, 2))
        self.fitted: Floats = np.empty((0, 2))
        super().__init__(plot, Look("fit", opacity=0.3, symbol="s"), still=False)
        self.item.setZValue(-1)

    def draw(self, x: Floats, y: Floats, fitted: Floats, label: str) -> None:
        self.points, self.fitted = np.c_[x, y], np.c_[x, fitted]
        self.item.update()
        self._show(self.item, label)

    def rectangles(self) -> list[QRectF]:
        """In pixels. Each has its residual for a side, and reaches towards the middle."""
        with np.errstate(all="ignore"):
            points, fitted = (
                to_pixels(self.plot, ends).clip(-_FAR_PIXELS, _FAR_PIXELS)
                for ends in (self.points, self.fitted)
            )
        sides = abs(points[:, 1] - fitted[:, 1])
        lefts = points[:, 0] - sides * (points[:, 0] > pixel_size(self.plot)[0] / 2)
        tops = np.minimum(points[:, 1], fitted[:, 1])
        return [QRectF(*box) for box in np.c_[lefts, tops, sides, sides][sides > 0].tolist()]

    def paint(self, painter: QPainter) -> None:
        squares, theme = self.rectangles(), self.plot.theme
        # Large squares overlap, and must not add up to a solid block.
        cover = sum(square.width() ** 2 for square in squares) / pixel_size(self.plot).prod()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(theme.pen("fit", 1.0, opacity=0.45))
        painter.setBrush(theme.colour("fit", max(0.14 / max(cover, 1.0), 0.01)))
        painter.drawRects(squares)


class HandFit(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.squares = Squares(self.plot)
        self.handles = Handles(self.plot, self._grab, self._move, self._release)
        self._shown: tuple[FitScene, Frame] | None = None
        self._grabbed: tuple[FitScene, Frame, Floats, Floats] | None = None
        self.session.shared.hand_open.changed.connect(view.redraw_frame)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        run, projection = scene.run, scene.projection
        wanted = self.session.shared.hand_open.value or is_by_hand(run.settings)
        if not wanted or (run.family.has_link and not run.family.least_squares):
            self._shown = None
            self.squares.clear()
            self.handles.clear()
            return
        self._shown = scene, frame
        if run.family.least_squares:
            self._draw_squares(scene, frame)
        else:
            self.squares.clear()
        one_line = projection.variables and projection.colour is None and not projection.own_scale
        count = len(line_terms(run, projection.variables[0])) if one_line else 0
        if count:
            xs = self._handle_places(count)
            ys = curves.curve(frame, projection.variables[0], xs)
            self.handles.draw(xs, ys, "Drag to move the line")
        else:
            self.handles.clear()

    def _draw_squares(self, scene: FitScene, frame: Frame) -> None:
        projection, training = scene.projection, scene.run.selection.training
        if not scene.shows_residuals_of(frame) or projection.own_scale:  # the cost is not in those
            self.squares.clear()
            return
        data = training.subset(training.rows.evenly(_ENOUGH_SQUARES))
        label = "Squared residuals" + f" of {len(data)} rows" * (len(data) < len(training))
        label += ", before weights" * (scene.run.problem.design.data.weights is not None)
        self.squares.draw(*projection.residual_ends(frame, data), label)

    def _handle_places(self, count: int) -> Floats:
        left, right = self.plot.drawn_spans[0]
        xs = np.array(
            [self.plot.x_axis.value_at(left + (right - left) * p) for p in _HANDLE_PLACES]
        )
        # A line without an intercept turns about the origin, so its handle is far from there.
        return xs if count == 2 else xs[[abs(xs).argmax()]]

    def _grab(self) -> None:
        assert self._shown is not None
        self.session.playback.pause()
        scene, frame = self._shown
        xs = self.handles.xs
        ys = curves.curve(frame, scene.projection.variables[0], xs)
        # A handle far off the plot would make the line too steep to steer.
        bottom, top = self.plot.y_span
        near = abs(ys - bottom) < 10 * (top - bottom)
        self._grabbed = scene, frame, xs, np.where(near, ys, self.handles.ys)
        self.view.axes_held = True
        self.session.shared.dragged_view.set(self.view)

    def _move(self, handle: int, y: float) -> None:
        assert self._grabbed is not None
        scene, frame, xs, ys = self._grabbed
        ys[handle] = y
        theta = line_through(scene.run, frame.theta, scene.projection.variables[0], xs, ys)
        self.session.hand.place(theta, merge=self)

    def _release(self) -> None:
        self._grabbed, self.view.axes_held = None, False
        self.session.document.end_merge()
        self.session.shared.dragged_view.set(None)
        self.view.reset_scene()
