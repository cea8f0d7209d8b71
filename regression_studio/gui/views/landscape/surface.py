"""J over two parameters as a bowl that can be turned, with the path on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regression_studio.explain.landscape import landscape_note, minimum_label, path_label
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.relief import CaptionedPlot
from regression_studio.gui.plotting.solid import Camera, Solid
from regression_studio.gui.plotting.trail import Trail
from regression_studio.gui.plotting.turntable import HINT, Turntable
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.landscape.landscape_plot import CURRENT, FAINT_PATH, MINIMUM, PATH
from regression_studio.gui.views.landscape.pair_view import PairView
from regression_studio.gui.views.route_view import is_quick
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.relief import Relief
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import SurfaceState


class SurfaceView(PairView):
    title = "Surface of J"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        self.plot = plot = CaptionedPlot(session.theme, "surfacePlot", corner)
        self.body.addWidget(describe(plot, "surfacePlot", self.title, HINT), 1)
        self.solid = Solid(plot)
        self.trail = Trail(plot, PATH)
        self.minimum = Points(plot, MINIMUM, z=15)
        self.current = Points(plot, CURRENT, z=20)
        self.relief: Relief | None = None
        self._angles = self.states.field(SurfaceState, "angles")
        self._angles.changed.connect(self.rearrange)
        plot.view_box.sigResized.connect(self.rearrange)
        self.turntable = Turntable(self.solid, self._angles.set)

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
        self.turntable.fit()
        solid.draw(relief.mesh, relief.box, self.pair_titles(run), not run.family.has_terms)
        look = PATH if relief.route.run is run else FAINT_PATH
        self.trail.lay(solid.project(relief.path), look, relief.route.corners)
        if landscape.has_minimum:
            x, y = solid.project(np.r_[landscape.centre, landscape.section.value])
            self.minimum.draw(x, y, minimum_label(run.problem))
        else:
            self.minimum.clear()
        self.plot.note.draw(landscape_note(landscape))
