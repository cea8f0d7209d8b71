"""What the views of J over two parameters share: the choice of the pair, and the paths."""

from collections.abc import Callable
from functools import partial

from regression_studio.explain.landscape import theta_titles
from regression_studio.gui.session import Session
from regression_studio.gui.views.parameter_box import ParameterBox
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.text import describe
from regression_studio.study.landscape import (
    Landscape,
    Pair,
    Route,
    default_pair,
    survey,
    survey_inputs,
)
from regression_studio.study.run import Run

EQUAL_TIP = "Give both axes the same scale, so that the gradient crosses contours at right angles."
_PAIR_TIP = "The parameter {}. Those not shown are held at the minimum."
_STEPS_ALWAYS_FOLLOWED = 200


def is_quick(run: Run) -> bool:
    """Whether J can be worked out at a few thousand points within a frame."""
    problem = run.problem
    return problem.design.term_count <= 100 and (not problem.logistic or problem.row_count <= 150)


def is_outgrown(route: Route) -> bool:
    """Whether a run under way has taken enough further steps to be worth fetching again."""
    known, last = int(route.steps[-1]), route.run.last_step
    return last > known + (known // 10 if known > _STEPS_ALWAYS_FOLLOWED else 0)


class PairView(View):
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
        self.redraw_on(session.shared.pair.changed)

    def needs(self, run: Run) -> str | None:
        count, wanted = run.problem.design.term_count, self.session.shared.pair.value
        self.pair = wanted if wanted and max(wanted) < count else default_pair(count)
        titles = theta_titles(run)
        for box, position in zip(self._boxes, self.pair, strict=True):
            box.show_parameter(titles, position)
            box.setVisible(count > 2)
        if count < 2:
            return "This needs two parameters, and the model has one. See Slice, under Step."
        return None

    def pair_titles(self, run: Run) -> tuple[str, str]:
        titles = theta_titles(run)
        return titles[self.pair[0]], titles[self.pair[1]]

    def request_landscape(
        self, run: Run, done: Callable[[Landscape], None], square: bool = False
    ) -> None:
        work, inputs = partial(survey, run, self.pair, square), survey_inputs(run)
        self.request(work, done, key="map", inputs=(inputs, self.pair, square), now=is_quick(run))

    def request_route(self, run: Run, done: Callable[[Route], None]) -> None:
        """The run's path or, under the normal equation, that of a descent."""

        def trace(stepped: Run) -> None:
            few = stepped.last_step <= 5000 and stepped.problem.design.term_count <= 100
            inputs = stepped, stepped.last_step, self.pair
            work = partial(Route.of, stepped, self.pair)
            self.request(work, done, key="route", inputs=inputs, now=few)

        self.with_descent(run, trace)

    def _choose(self, side: int, parameter: int) -> None:
        """Choosing the parameter of the other axis swaps the two."""
        own, other = self.pair[side], self.pair[1 - side]
        other = own if parameter == other else other
        self.session.shared.pair.set((other, parameter) if side else (parameter, other))
