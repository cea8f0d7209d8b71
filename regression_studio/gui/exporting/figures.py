"""The report's plots: the real views, drawn out of sight at a page's size and in the light."""

import os
import sys
import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from regression_studio.explain.coefficients import fitted_rows
from regression_studio.explain.verdict import verdict
from regression_studio.export.report import Figure
from regression_studio.gui.exporting.relay import Drawing, views_settled
from regression_studio.gui.session.fitter import Attempt
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import view_entry, view_names
from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.run import Run
from regression_studio.study.view_states import CostState, FitState, ViewStates

_HALF_PAGE, _WHOLE_PAGE = (460, 380), (900, 460)


class Still(Session):
    """A session that shows one finished run."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.study)
        self.theme.set_dark(False)
        self.outcome = Attempt(run.study, run.settings, run=run, verdict=verdict(run))
        self.playback.show(run)

    def refit(self) -> None:
        """The run is given."""


def report_figures(run: Run, states: ViewStates) -> Drawing[Figure]:
    session = Still(run)
    # The captions speak of the training rows, and the statistics of the usual threshold.
    session.states.set(states[FitState], states[CostState])
    check = "classes" if run.family.predicts_class else "residuals"
    wanted = ["cost"] if run.status == "diverged" else ["fit", "cost", check]
    page = QWidget()
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.show()
    try:
        for name in filter(view_names().__contains__, wanted):
            view = view_entry(name).build(session)
            view.setParent(page)
            view.resize(*(_WHOLE_PAGE if name == check or len(wanted) == 1 else _HALF_PAGE))
            yield None
            view.show()
            yield from views_settled(session)
            yield None  # what has arrived may change the layout
            if session.messages.faults:
                raise RuntimeError(session.messages.faults[0])
            if not view.message:
                title = view.title or view_entry(name).label
                yield Figure(title, to_svg(view), _rows_shown(run, name))
    finally:
        session.close()
        page.deleteLater()
        session.deleteLater()


def _rows_shown(run: Run, view: str) -> str:
    if run.selection.held_out and view in ("fit", "cost"):
        return f"{fitted_rows(run)}, and those in the legend"
    return fitted_rows(run)


def figures_without_window(run: Run) -> list[Figure]:
    """For the command line, which needs no display and has no event loop of its own."""
    if QApplication.instance() is None:
        # Only X11 and Wayland can be absent. Elsewhere the offscreen platform has no fonts.
        if sys.platform == "linux":
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication([])
    figures = []
    for figure in report_figures(run, ViewStates()):
        if figure is None:
            time.sleep(0.002)
            QApplication.processEvents()
        else:
            figures.append(figure)
    return figures
