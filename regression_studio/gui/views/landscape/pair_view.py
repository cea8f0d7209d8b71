"""What the views of J over two parameters share: the choice of the pair, and the paths."""

from functools import partial

from regression_studio.explain.landscape import theta_titles
from regression_studio.gui.plotting.relief import CaptionedPlot
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.landscape.landscape_plot import LandscapePlot
from regression_studio.gui.views.route_view import ParameterBox, RouteView, is_quick
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.landscape import (
    Landscape,
    Pair,
    Route,
    default_pair,
    survey,
    survey_inputs,
)
from regression_studio.study.run import Run
from regression_studio.study.view_states import LandscapeState

EQUAL_TIP = "Give both axes the same scale, so that the gradient crosses contours at right angles."
_PAIR_TIP = "The parameter {}. Those not shown are held at the minimum."


class PairView(RouteView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._boxes = [
            describe(ParameterBox(), f"{side}ThetaBox", f"Parameter {side}", _PAIR_TIP.format(at))
            for side, at in (("across", "along the bottom"), ("up", "up the side"))
        ]
        for position, box in enumerate(self._boxes):
            self.tools.addWidget(box)
            box.hide()
            box.chosen.connect(partial(self._choose, position))
        self.pair: Pair = (0, 1)
        self.landscape: Landscape | None = None
        self.route: Route | None = None
        self.arranged = False
        """False once what stays still in playback must be laid out again."""
        self.follow(LandscapeState, "pair")

    def needs(self, run: Run) -> str | None:
        count = run.problem.parameter_count
        self.show_pair(run, default_pair(run))
        if count < 2:
            return "This needs two parameters, and the model has one. See the Slice view."
        return None

    def show_pair(self, run: Run, usual: Pair) -> None:
        """The user's choice if the run has those parameters, and else `usual`."""
        titles, wanted = (
            theta_titles(run, self.states.letters),
            self.session.states[LandscapeState].pair,
        )
        self.pair = wanted if wanted and max(wanted) < len(titles) else usual
        for box, position in zip(self._boxes, self.pair, strict=True):
            box.show_parameter(titles, position)
            box.setVisible(len(titles) > 2)

    def pair_titles(self, run: Run) -> tuple[str, str]:
        titles = theta_titles(run, self.states.letters)
        return titles[self.pair[0]], titles[self.pair[1]]

    def request_scene(self, run: Run, plot: CaptionedPlot, square: bool = False) -> None:
        """From `show_run`. `landscape` and `route` are None until they arrive."""
        old, self.landscape, self.route = self.landscape, None, None
        work = partial(survey, run, self.pair, square)
        inputs = survey_inputs(run), self.pair, square
        self.request(
            work,
            self._take_landscape,
            key="map",
            inputs=inputs,
            now=is_quick(run) and run.family.has_terms,
        )
        self.request_route(run, self.pair, self.take_route)
        # Under a new λ or start the old picture may stand for a moment, but not for other data.
        if self.landscape is None and old and old.terrain.problem.design is not run.posed.design:
            plot.wipe()

    def request_contours(self, run: Run, plot: LandscapePlot, landscape: Landscape) -> None:
        """From `show_frame`: those that suit the plot's zoom."""
        spans = (plot.x_span, plot.y_span) if plot.zoom.active else None
        self.request(
            partial(landscape.close_up, *spans) if spans else lambda: landscape,
            plot.show_contours,
            key=plot.objectName(),
            inputs=(landscape, spans),
            now=spans is None or run.family.quadratic,
        )

    def take_route(self, route: Route) -> None:
        self.route, self.arranged = route, False

    def rearrange(self) -> None:
        self.arranged = False
        self.redraw_frame()

    def _take_landscape(self, landscape: Landscape) -> None:
        self.landscape, self.arranged = landscape, False

    def _choose(self, side: int, parameter: int) -> None:
        """Choosing the parameter of the other axis swaps the two."""
        own, other = self.pair[side], self.pair[1 - side]
        other = own if parameter == other else other
        self.session.states.change(
            LandscapeState, pair=(other, parameter) if side else (parameter, other)
        )
