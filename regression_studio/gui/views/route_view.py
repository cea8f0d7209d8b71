"""What the views of the cost's shape share: its terrain, the run's path, and a list of θ."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStyleOptionComboBox

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.scenes.landscape import Route
from regression_studio.scenes.terrain import Terrain
from regression_studio.study.run import Run
from regression_studio.text.phrases import shorten

_STEPS_ALWAYS_FOLLOWED = 200
_MOST_TERMS, _MOST_UNREDUCED_ROWS, _MOST_STEPS = 100, 120, 5000


def is_quick(run: Run) -> bool:
    """Whether J can be worked out at a few thousand points within a frame."""
    problem = run.problem
    few_rows = problem.family.quadratic or problem.row_count <= _MOST_UNREDUCED_ROWS
    return few_rows and run.optimum is not None and problem.design.term_count <= _MOST_TERMS


def _is_outgrown(route: Route) -> bool:
    """Whether a run under way has taken enough further steps to be worth fetching again."""
    known, last = int(route.steps[-1]), route.run.last_step
    return last > known + (known // 10 if known > _STEPS_ALWAYS_FOLLOWED else 0)


_LIST_LETTERS = 26


class RouteView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._terrain: Terrain | None = None
        self._fetching: Run | None = None

    def terrain_of(self, run: Run) -> Terrain:
        """The same one for as long as the problem is, so that its sample is drawn once."""
        if self._terrain is None or self._terrain.problem is not run.problem:
            self._terrain = Terrain(run.problem)
        return self._terrain

    def request_route(
        self, run: Run, parameters: tuple[int, ...], done: Callable[[Route], None]
    ) -> None:
        """The run's path or, under the normal equation, that of a descent."""

        def finish(route: Route) -> None:
            self._fetching = None
            done(route)

        def trace(stepped: Run) -> None:
            few = (
                stepped.last_step <= _MOST_STEPS
                and len(run.problem.design.terms.names) <= _MOST_TERMS
            )
            work = partial(Route.of, stepped, parameters)
            inputs = stepped, stepped.last_step, parameters
            self._fetching = stepped
            self.request(work, finish, key="route", inputs=inputs, now=few)

        self.with_descent(run, trace)

    def follow_growth(self, route: Route | None, done: Callable[[Route], None]) -> None:
        """From `show_frame`: fetch the path again if its run has left it behind."""
        if route is not None and self._fetching is not route.run and _is_outgrown(route):
            self.request_route(route.run, route.parameters, done)


class ParameterBox(Choice):
    """Its list names each θ's term; closed, it shows only the θ, as the axis has the rest."""

    def __init__(self) -> None:
        super().__init__(letters=2)

    def show_parameter(self, titles: list[str], position: int) -> None:
        self.offer([(shorten(title, _LIST_LETTERS), j) for j, title in enumerate(titles)])
        self.show_value(position)
        longest = shorten(max((title.partition(" ")[0] for title in titles[::-1]), key=len), 9)
        self.setFixedWidth(
            self.fontMetrics().horizontalAdvance(longest + " " * longest.isascii()) + 40
        )
        self.view().setMinimumWidth(self.fontMetrics().averageCharWidth() * (_LIST_LETTERS + 4))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        option.currentText = self.currentText().partition(" ")[0]
