"""Contours of J over two parameters, with the path, the gradient and the minimum."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from regression_studio.arrays import Floats
from regression_studio.explain.landscape import landscape_note, path_label
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.relief import Arrow, pixel_size, to_pixels
from regression_studio.gui.session import Session
from regression_studio.gui.views.landscape_plot import FAINT_PATH, PATH, LandscapePlot
from regression_studio.gui.views.pair_view import EQUAL_TIP, PairView, is_outgrown
from regression_studio.gui.widgets.text import describe
from regression_studio.study.landscape import Landscape, Route
from regression_studio.study.run import Frame, Run

_ARRIVED_PIXELS = 4
_HINT = "Point to see that θ on the fit plot; click to start there."


class LandscapeView(PairView):
    title = "Contours of J"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = LandscapePlot(session.theme, "landscapePlot")
        self.body.addWidget(self.plot, 1)
        self.arrow = Arrow(self.plot, Look("text", 1.8))
        self.pointed = Points(self.plot, Look("validation", 11, hollow=True), z=25)
        self.landscape: Landscape | None = None
        self.route: Route | None = None
        self._arranged = False
        self._equal = self.add_option("equalAspectOption", "Equal scales", EQUAL_TIP)
        self.plot.view_box.sigResized.connect(self._rearrange)
        describe(self.plot, "landscapePlot", self.title, _HINT)
        self.plot.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.plot.viewport().installEventFilter(self)
        session.shared.preview_theta.changed.connect(self._show_preview)

    def show_run(self, run: Run) -> None:
        old, self.landscape, self.route = self.landscape, None, None
        self.request_landscape(run, self._take_landscape, self._equal.isChecked())
        self.request_route(run, self._take_route)
        if self.landscape is None and old and old.terrain.problem.design is not run.problem.design:
            self.plot.wipe()  # under a new λ or scaling the old picture may stand for a moment
            self.arrow.clear()

    def show_frame(self, frame: Frame) -> None:
        if self.route and self.route.run is frame.run and is_outgrown(self.route):
            self.request_route(frame.run, self._take_route)
        landscape, route, plot = self.landscape, self.route, self.plot
        if landscape is None:
            return
        if not self._arranged:
            self._arrange(landscape, frame.run)
        stepping = frame.run.method.iterative
        if route is None or not route.run.method.iterative:
            for mark in (plot.trail, plot.current, self.arrow):
                mark.clear()
        elif stepping:
            plot.trail.draw(route.position(frame.step), path_label(frame.run, route.run))
            plot.current.draw(*frame.theta[list(landscape.pair)])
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
            self.session.shared.preview_theta.set(self._theta_under(event.position()))
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            theta = self._theta_under(event.position())
            if theta is not None and event.button() == Qt.MouseButton.LeftButton:
                self._start_from(theta)
        return False

    def _take_landscape(self, landscape: Landscape) -> None:
        self.landscape, self._arranged = landscape, False

    def _take_route(self, route: Route) -> None:
        self.route, self._arranged = route, False

    def _rearrange(self) -> None:
        self._arranged = False
        self.redraw_frame()

    def _arrange(self, landscape: Landscape, run: Run) -> None:
        self._arranged, route = True, self.route
        self.plot.note.draw(landscape_note(landscape))
        self.plot.set_titles(*self.pair_titles(run))
        self.plot.arrange(landscape, [route] if route else [], self._equal.isChecked())
        if route is not None:
            self.plot.trail.lay(route.points, PATH if route.run is run else FAINT_PATH)

    def _draw_arrow(self, landscape: Landscape, theta: Floats) -> None:
        pair, plot = list(landscape.pair), self.plot
        with np.errstate(all="ignore"):
            gap = np.hypot(*(to_pixels(plot, theta[pair]) - to_pixels(plot, landscape.centre)))
        arrived = landscape.has_minimum and gap < _ARRIVED_PIXELS
        downhill = np.zeros(2) if arrived else -landscape.terrain.evaluate(theta)[1][pair]
        length = float(np.clip(0.16 * pixel_size(plot).min(), 28, 70))
        self.arrow.draw(theta[pair], downhill, "−∇J", length)

    def _theta_under(self, position: QPointF) -> Floats | None:
        point = self.plot.data_position(self.plot.mapToScene(position.toPoint()))
        if point is None or self.landscape is None:
            return None
        return self.landscape.theta_at(np.array(point))

    def _show_preview(self) -> None:
        theta = self.session.shared.preview_theta.value
        if theta is None or self.landscape is None or not self.isVisible():
            self.pointed.clear()
        else:
            self.pointed.draw(*theta[list(self.landscape.pair)])

    def _start_from(self, theta: Floats) -> None:
        session, run = self.session, self.session.run
        if run is None or run.study is not session.study:
            return  # the picture is of older settings, whose θ may mean something else
        method = {} if run.method.iterative else {"method": "gd"}
        session.document.change("Start from here", start=tuple(theta.tolist()), **method)
        if session.study is not run.study:
            session.playback.cue()
