"""J against one parameter, with the tangent and the step that it causes."""

from functools import partial

import numpy as np

from regression_studio.explain.equation import theta_names
from regression_studio.explain.landscape import (
    move_label,
    path_label,
    sample_note,
    slope_label,
    theta_titles,
)
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.relief import is_roomy
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.route_view import ParameterBox, RouteView, is_quick
from regression_studio.gui.views.step.tangent_plot import TangentPlot
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.geometry import Span
from regression_studio.scenes.landscape import Route
from regression_studio.scenes.step_pictures import LARGEST_DRAWN, Slice, slice_at, slice_spans
from regression_studio.scenes.terrain import Terrain
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import SliceState

_TIP = "The parameter along the bottom. The others are held as they are at the step shown."
_MOST_TERMS_AT_ONCE = 100


class SliceView(RouteView):
    title = "J along one parameter"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = TangentPlot(session.theme, "slicePlot")
        self.body.addWidget(self.plot, 1)
        self.earlier = Points(self.plot, Look("muted", 6.5, opacity=0.8), z=12)
        self._box = describe(ParameterBox(), "sliceThetaBox", "Parameter", _TIP)
        self.tools.addWidget(self._box)
        self.plot.view_box.sigResized.connect(self.redraw_frame)
        self.plot.moved.connect(self.redraw_frame)
        self._box.chosen.connect(self.follow(SliceState, "theta").set)
        self.parameter = 1
        self._stage: tuple[Terrain, Route, tuple[Span, Span]] | None = None

    def show_run(self, run: Run) -> None:
        count, wanted = run.problem.parameter_count, self.states[SliceState].theta
        self.parameter = wanted if wanted < count else min(count - 1, 1)
        self._box.show_parameter(theta_titles(run, self.states.letters), self.parameter)
        self._box.setVisible(count > 1)
        self._stage = None
        self.request_route(run, (self.parameter,), self._take_route)

    def show_frame(self, frame: Frame) -> None:
        self.follow_growth(self._stage and self._stage[1], self._take_route)
        if self._stage is None:
            return
        (terrain, route, spans), zoomed = self._stage, self.plot.zoom.chosen(0)
        self.request(
            partial(slice_at, terrain, frame, self.parameter, route, spans, zoomed),
            partial(self._draw, terrain, route),
            key="slice",
            inputs=(frame.run, frame.step, route, zoomed),
            now=frame.run.problem.design.term_count <= _MOST_TERMS_AT_ONCE,
        )
        if self.plot.zoom.chosen(0) != zoomed:  # that zoom was another parameter's, or has ended
            self.show_frame(frame)

    def _take_route(self, route: Route) -> None:
        terrain, parameter = self.terrain_of(route.run), self.parameter
        self.request(
            lambda: (terrain, route, slice_spans(terrain, route, parameter)),
            partial(setattr, self, "_stage"),
            key="span",
            inputs=route,
            now=is_quick(route.run),
        )

    def _draw(self, terrain: Terrain, route: Route, picture: Slice) -> None:
        plot, frame, xs = self.plot, picture.frame, picture.xs
        run, at, cost = frame.run, picture.at, frame.cost
        plot.set_titles(theta_titles(run, self.states.letters)[self.parameter], "Cost J")
        if not (abs(np.r_[xs, picture.costs, picture.heights]) < LARGEST_DRAWN).all():
            plot.wipe("The cost here is too large to draw.")
            return
        low, high = picture.heights
        plot.set_spans(picture.span, (low - 0.18 * (high - low), high + 0.04 * (high - low)))
        plot.curve.draw(xs, picture.costs)
        ends = at + np.ptp(plot.x_span) * np.array([-0.24, 0.24])
        plot.tangent.draw_path(ends, cost + picture.slope * (ends - at), slope_label(picture))
        plot.current.draw(at, cost)
        if picture.move is None:
            plot.clear_step()
        else:
            plot.draw_step(
                at, cost, picture.move, picture.cost_after, move_label(picture, is_roomy(plot, 36))
            )
        name = theta_names(run, self.states.letters)[self.parameter]
        earlier = f"Earlier {name}" if route.run is run else path_label(run, route.run)
        values, heights = picture.earlier.T
        self.earlier.draw(values, heights, earlier if run.method.iterative or len(values) else "")
        held = "as they are at this step" if run.method.iterative else "at the minimum"
        others = f"The others are held {held}. " * (len(frame.theta) > 1)
        plot.note.draw((others + sample_note(terrain)).strip())
