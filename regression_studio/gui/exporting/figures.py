"""The report's plots: the real views, drawn out of sight at a page's size and in the light."""

import os
import sys
import time

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from regression_studio.explain.coefficients import fitted_rows
from regression_studio.export.report import Figure
from regression_studio.gui.exporting.easel import Easel
from regression_studio.gui.exporting.relay import Drawing
from regression_studio.gui.views.registry import view_entry
from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.run import Run
from regression_studio.study.view_states import (
    CostState,
    DrawsState,
    FitState,
    NotationState,
    ReportState,
    ViewStates,
)

_HALF_PAGE, _WHOLE_PAGE = QSize(440, 340), QSize(880, 400)


def report_figures(run: Run, states: ViewStates) -> Drawing[Figure]:
    check = "classes" if run.family.predicts_class else "residuals"
    # A diverged run has no fit to show, and an exact one no descent.
    possible = {"cost": "cost"} if run.method.iterative else {}
    if run.status != "diverged":
        possible = {"fit": "fit", **possible, "check": check}
    wanted = [name for part, name in possible.items() if part not in states[ReportState].leave_out]
    easel = Easel(run)
    # The captions speak of the training rows, and the statistics of the usual threshold.
    easel.states.set(states[FitState], states[DrawsState], states[CostState], states[NotationState])
    try:
        for name in wanted:
            paired = name != check and {"fit", "cost"} <= set(wanted)
            view = easel.put_up(name)
            yield from easel.fit_to(_HALF_PAGE if paired else _WHOLE_PAGE)
            if not view.message:
                title = view.title or view_entry(name).label
                yield Figure(title, to_svg(view), _rows_shown(run, name), wide=not paired)
    finally:
        easel.close()


def _rows_shown(run: Run, view: str) -> str:
    if run.selection.held_out and view in ("fit", "cost"):
        return f"{fitted_rows(run)}, and those in the legend"
    return fitted_rows(run)


def figures_without_window(run: Run, states: ViewStates) -> list[Figure]:
    """For the command line, which needs no display and has no event loop of its own."""
    if QApplication.instance() is None:
        # Only X11 and Wayland can be absent. Elsewhere the offscreen platform has no fonts.
        if sys.platform == "linux":
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication([])
    figures = []
    for figure in report_figures(run, states):
        if figure is None:
            time.sleep(0.002)
            QApplication.processEvents()
        else:
            figures.append(figure)
    return figures
