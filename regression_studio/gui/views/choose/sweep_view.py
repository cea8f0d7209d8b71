"""What the views of a sweep share: two costs against one thing varied."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np

from regression_studio.analysis.folds import Measure
from regression_studio.arrays import Floats
from regression_studio.explain.fit_quality import (
    MEASURES,
    gaps,
    judgement,
    measures_for,
    point_text,
    simplest_sentence,
    singularities,
)
from regression_studio.gui.plotting.pointer import Pointer
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.captioned_view import CaptionedView
from regression_studio.gui.views.choose.sweep_plot import SweepPlot
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.geometry import Span
from regression_studio.study.run import Run
from regression_studio.study.sweeps import NEEDS_TERMS, Curves, Sweeper, Varied
from regression_studio.study.view_states import ViewState

_FOLDS_TIP = (
    "The rows are dealt into folds, and each fold is predicted by a fit to the others. Every fit "
    "is the best one for its rows, whichever method you are watching."
)
_MEASURE_TIP = (
    "Score the fits by the cost J, the mean squared error, or the share of wrong classes."
)
_MOST_LEFT_OUT_SINGLY = 500


class SweepView(CaptionedView):
    varied: Varied
    invitation = ""
    """What a click does."""

    def __init__(self, session: Session, name: str, state: type[ViewState]) -> None:
        super().__init__(session)
        self.curves: Curves | None = None
        self.plot = SweepPlot(session.theme, f"{name}Plot")
        self.across.addWidget(self.plot, 1)
        self._folds = describe(Choice(letters=5), f"{name}FoldsBox", "Folds", _FOLDS_TIP)
        self.tools.addWidget(self._folds)
        self._wanted_folds = self.follow(state, "folds")
        self._folds.chosen.connect(self._wanted_folds.set)
        box = Choice(letters=4)
        self._measure = describe(box, f"{name}MeasureBox", "Measure", _MEASURE_TIP)
        self.tools.addWidget(box)
        self._wanted_measure = self.follow(state, "measure")
        box.chosen.connect(self._wanted_measure.set)
        Pointer(self.plot, self.tip).pressed.connect(self.choose)

    def plan(self, run: Run, sweeper: Sweeper) -> tuple[Callable[[], Curves], Hashable]:
        """The sweep to run, and whatever besides the sweeper it depends on."""
        raise NotImplementedError

    def lay_out(self, curves: Curves, current: float | None) -> Span:
        """Title and scale the x axis, and return its span."""
        raise NotImplementedError

    def places(self, curves: Curves, values: Sequence[float]) -> Floats:
        """Where these values stand along the x axis."""
        return np.array(values, float)

    def in_use(self, run: Run) -> float | None:
        return getattr(run.settings, self.varied, None)

    def use(self, value: float) -> None:
        """Called with the value that was clicked."""

    def needs(self, run: Run) -> str | None:
        return None if run.family.has_terms else NEEDS_TERMS

    def show_run(self, run: Run) -> None:
        entries = [("J" if m == "cost" else MEASURES[m], m) for m in measures_for(run.family)]
        measure = self._measure.offer_for(self._wanted_measure.value, entries)
        self._measure.setVisible(self.roomy or measure != "cost")
        self.ask(run, self._fold_count(run), measure)

    def ask(self, run: Run, folds: int | None, measure: Measure) -> None:
        sweeper = Sweeper.of(run.selection, run.settings, self.varied, folds, measure)
        work, more = self.plan(run, sweeper)
        subject = run.study.table.name, run.settings.target, run.selection.variables
        draw, quick = partial(self.draw, run), is_small(run)
        self.work_out(work, draw, (sweeper, more), subject=subject if quick else None, slow=True)

    def draw(self, run: Run, curves: Curves) -> None:
        self.curves, current = curves, self.in_use(run)
        span = self.lay_out(curves, current)
        in_use = None if current is None else float(self.places(curves, [current])[0])
        self.plot.draw(curves, self.places(curves, curves.values), span, in_use, self.roomy)
        details = [
            simplest_sentence(curves) or "",
            *gaps(curves),
            *singularities(curves),
            self.invitation,
        ]
        self.caption([judgement(curves, current)], details)

    def choose(self, x: float, _y: float) -> None:
        if self.curves:
            self.use(self.curves.values[self.nearest(self.curves, x)])

    def tip(self, x: float, _y: float) -> str:
        if self.curves is None:
            return ""
        return f"{point_text(self.curves, self.nearest(self.curves, x))} {self.invitation}"

    def nearest(self, curves: Curves, x: float) -> int:
        return int(np.argmin(abs(self.places(curves, curves.values) - x)))

    def _fold_count(self, run: Run) -> int | None:
        rows = len(run.selection.training)
        entries: list[tuple[str, int | str]] = [(f"{k} folds", k) for k in (5, 10, 3) if k < rows]
        if rows <= _MOST_LEFT_OUT_SINGLY:
            entries.append(("Leave one out", "each"))
        folds = self._folds.offer_for(self._wanted_folds.value, entries)
        held_out = "validation" in run.selection.held_out
        self._folds.setVisible(not held_out)
        return None if held_out else rows if folds == "each" else folds
