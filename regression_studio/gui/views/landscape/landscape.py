"""Contours of J over two parameters, with the path, the gradient and the minimum."""

from functools import partial

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from regression_studio.arrays import Floats
from regression_studio.explain.landscape import landscape_note, path_label
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.relief import Arrow, Caption, pixel_size
from regression_studio.gui.plotting.trail import Trail
from regression_studio.gui.session.pins import SolvedPin
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.landscape.landscape_plot import FAINT_PATH, PATH, LandscapePlot
from regression_studio.gui.views.landscape.pair_view import EQUAL_TIP, PairView
from regression_studio.scenes.comparison import frame_beside
from regression_studio.scenes.landscape import Landscape, Pair, Route
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import LandscapeState
from regression_studio.text.numbers import number

_HINT = "Point to see that θ on the fit plot; click to start there."


def _routes_of(pins: list[SolvedPin], pair: Pair) -> list[tuple[SolvedPin, Route]]:
    return [(pin, Route.of(pin.run, pair)) for pin in pins]


def _downhill(landscape: Landscape, theta: Floats) -> Floats:
    terrain = landscape.terrain
    return -terrain.problem.steepest(theta, terrain.evaluate(theta)[1])[list(landscape.pair)]


class LandscapeView(PairView):
    title = "Contours of J"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = LandscapePlot(session.theme, "landscapePlot")
        self.body.addWidget(self.plot, 1)
        self.arrow = Arrow(self.plot, Look("text", 1.8))
        self.pointed = Points(self.plot, Look("validation", 11, hollow=True), z=25)
        self.reading = Caption(self.plot, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
        self.pinned: list[tuple[SolvedPin, Route, Trail]] = []
        self._equal = self.follow(LandscapeState, "equal_scales")
        self.add_option(self._equal, "equalAspectOption", "Equal scales", EQUAL_TIP)
        self.plot.view_box.sigResized.connect(self.rearrange)
        self.plot.moved.connect(self.redraw_frame)
        self.plot.scene().sigMouseClicked.connect(self._start_at_click)
        self._steepest = 0.0
        self.plot.setAccessibleDescription(_HINT)
        self.plot.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.plot.viewport().installEventFilter(self)
        self.redraw_on(session.pins.changed)
        session.shared.preview_theta.changed.connect(self._show_preview)

    def show_run(self, run: Run) -> None:
        self.request_scene(run, self.plot, self._equal.value)
        self._take_pins([])
        pins = [pin for pin in self.session.pins.on("landscape", run) if pin.run.method.iterative]
        if pins:
            inputs = pins, self.pair
            work = partial(_routes_of, *inputs)
            self.request(work, self._take_pins, key="pins", inputs=inputs)

    def show_frame(self, frame: Frame) -> None:
        self.follow_growth(self.route, self.take_route)
        landscape, route, plot = self.landscape, self.route, self.plot
        if landscape is None:
            return
        if not self.arranged:
            self._arrange(landscape, frame.run)
        self.request_contours(frame.run, plot, landscape)
        x, y = frame.theta[list(landscape.pair)]
        seen = plot.x_span[0] <= x <= plot.x_span[1] and plot.y_span[0] <= y <= plot.y_span[1]
        plot.note.draw(f"{landscape_note(landscape)}{' θ is off the plot.' * (not seen)}".strip())
        for pin, pinned, trail in self.pinned:
            trail.draw(pinned.position(frame_beside(pin.run, frame).step), pin.name)
        if route is None or not route.run.method.iterative:
            for mark in (plot.trail, plot.current, self.arrow):
                mark.clear()
        elif frame.run.method.iterative:
            plot.trail.draw(route.position(frame.step), path_label(frame.run, route.run))
            plot.current.draw(x, y)
            self._draw_arrow(landscape, frame.theta)
        else:
            plot.trail.draw(None, path_label(frame.run, route.run))
            plot.current.clear()
            self._draw_arrow(landscape, route.run.frame(0).theta)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched.parent() is not getattr(self, "plot", None):
            return super().eventFilter(watched, event)
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            self.session.shared.preview_theta.set(None)
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            theta = None if event.buttons() else self._theta_under(event.position())
            self.session.shared.preview_theta.set(theta)
        return False

    def _start_at_click(self, event: MouseClickEvent) -> None:
        theta = self._theta_under(event.scenePos())
        if theta is not None and event.button() == Qt.MouseButton.LeftButton:
            self._start_from(theta)

    def _take_pins(self, routes: list[tuple[SolvedPin, Route]]) -> None:
        for _, _, trail in self.pinned:
            trail.remove()
        self.pinned = [
            (pin, route, Trail(self.plot, Look(pin.colour, 1.8), z=6, dot=5.5))
            for pin, route in routes
        ]
        self.arranged = False

    def _arrange(self, landscape: Landscape, run: Run) -> None:
        self.arranged, route = True, self.route
        self.plot.set_titles(*self.pair_titles(run))
        routes = [path for path in (route, *(pinned for _, pinned, _ in self.pinned)) if path]
        self.plot.arrange(landscape, routes, self._equal.value and run.family.has_terms)
        usual = run.problem.usual_start[list(landscape.pair)]
        starts = landscape.theta_at(usual), (route.run if route else run).frame(0).theta
        self._steepest = max(np.hypot(*_downhill(landscape, theta)) for theta in starts)
        for _, pinned, trail in self.pinned:
            trail.lay(pinned.points, undotted=pinned.corners)
        if route is not None:
            self.plot.trail.lay(
                route.points, PATH if route.run is run else FAINT_PATH, route.corners
            )

    def _draw_arrow(self, landscape: Landscape, theta: Floats) -> None:
        """Its length goes with the root of ‖∇J‖, or it would vanish on entering a valley."""
        downhill = _downhill(landscape, theta)
        with np.errstate(all="ignore"):
            share = np.sqrt(np.hypot(*downhill) / self._steepest)
        longest = np.clip(0.2 * pixel_size(self.plot).min(), 36, 90)
        length = max(float(longest * np.fmin(share, 1.5)), 1e-3)
        self.arrow.draw(theta[list(landscape.pair)], downhill, "−∇J", length)

    def _theta_under(self, position: QPointF) -> Floats | None:
        point = self.plot.data_position(self.plot.mapToScene(position.toPoint()))
        if point is None or self.landscape is None:
            return None
        return self.landscape.theta_at(np.array(point))

    def _show_preview(self) -> None:
        theta = self.session.shared.preview_theta.value
        if theta is None or self.landscape is None or not self.isVisible():
            self.pointed.clear()
            self.reading.clear()
            return
        point = theta[list(self.landscape.pair)]
        self.pointed.draw(*point)
        cost = number(float(self.landscape.costs_at(point[None])[0]))
        self.reading.draw(f"J = {cost}. Click to start here.")

    def _start_from(self, theta: Floats) -> None:
        session, run = self.session, self.session.run
        if run is None or run.study is not session.study:
            return  # the picture is of older settings, whose θ may mean something else
        method = {} if run.method.iterative else {"method": "gd"}
        session.document.change("Start from here", start=tuple(theta.tolist()), **method)
        if session.study is not run.study:
            session.playback.cue()
