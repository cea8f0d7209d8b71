"""Refits to resampled rows, beside each coefficient's histogram and its textbook interval."""

from functools import partial

from regression_studio.explain.uncertainty import (
    about_the_resamples,
    bootstrap_verdict,
    cannot_refit,
)
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.captioned_view import CaptionedView
from regression_studio.gui.views.uncertainty.histograms import Histograms
from regression_studio.gui.views.uncertainty.rows_plot import RefitsPlot
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe, set_applicable, tick
from regression_studio.scenes.bootstrap import Resampled, resample
from regression_studio.scenes.fit_scene import Projection
from regression_studio.scenes.refits import Refits, draw_refits, refit_projection
from regression_studio.study.run import Run
from regression_studio.study.settings import Stage
from regression_studio.study.view_states import BootstrapState, FitState

_USE_TIP = "Base every standard error, p-value and interval on these resamples."
_HISTOGRAMS_TIP = "Show how each coefficient varies, in place of the curves."
_FIRST_TIP = "The coefficient that the histograms begin with."
_UNSOUND = "Too many resamples have no single best fit for their errors to be trusted."


class BootstrapView(CaptionedView):
    title = "Bootstrap"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.resampled: Resampled | None = None
        self.plot = RefitsPlot(self.theme, "refitsPlot")
        self.histograms = Histograms(self.theme, "histogramsPlot")
        for plot in (self.plot, self.histograms):
            self.across.addWidget(plot, 1)
        self._first = describe(Choice(letters=8), "firstHistogramBox", "From", _FIRST_TIP)
        self._first.chosen.connect(self.follow(BootstrapState, "first").set)
        wanted = self.follow(BootstrapState, "histograms")
        self._switch = switch(wanted, "histogramsToggle", "Histograms", _HISTOGRAMS_TIP)
        self._use = tick("Use for errors", "bootstrapErrorsToggle", _USE_TIP, "Bootstrap errors")
        self._use.clicked.connect(self._choose_errors)
        self.follow(FitState, "across")
        for widget in (self._first, self._switch, self._use):
            self.tools.addWidget(widget)
        self.histograms.sigDeviceRangeChanged.connect(self._offer_first)
        session.document.study_changed.connect(self._show_errors)
        self._offer_first()
        self._show_errors()

    def needs(self, run: Run) -> str | None:
        return cannot_refit(run)

    def show_run(self, run: Run) -> None:
        projection, settings = refit_projection(run, self.states[FitState].across), run.settings
        alone = projection is None or (self.states[BootstrapState].histograms and not self.roomy)
        self._switch.setVisible(projection is not None and not self.roomy)
        self.plot.setVisible(not alone)
        self.histograms.setVisible(alone or self.roomy)
        fitted = settings.before(Stage.RUN), settings.resamples, settings.errors == "bootstrap"
        self.work_out(
            partial(_work, run, projection),
            partial(self._draw, run),
            (run.selection, fitted, projection),
            subject=(run.study.table.name, settings.target) if is_small(run) else None,
            slow=True,
        )

    def _draw(self, run: Run, result: tuple[Resampled, Refits | None]) -> None:
        found, refits = result
        self.resampled, names = found, run.problem.coefficient_names
        if refits:
            name = f"Refits to {refits.drawn} of the resamples" if self.roomy else "Refits"
            self.plot.draw(refits, name, self.roomy)
        entries = [(f"From {name}", j) for j, name in enumerate(names)]
        first = self._first.offer_for(self.states[BootstrapState].first, entries)
        self.histograms.draw(names, found.spreads, first)
        self._offer_first()
        why_not = found.no_textbook or (None if found.is_sound else _UNSOUND)
        set_applicable(self._use, None if self._use.isChecked() else why_not)
        self.caption([bootstrap_verdict(found, run)], about_the_resamples(found, run))

    def _offer_first(self) -> None:
        some_left_out = len(self.histograms.parts()) < len(self.histograms.spreads)
        self._first.setVisible(some_left_out and not self.histograms.isHidden())

    def _show_errors(self) -> None:
        self._use.setChecked(self.session.study.settings.errors == "bootstrap")

    def _choose_errors(self, wanted: bool) -> None:
        errors = "bootstrap" if wanted else "classical"
        self.session.document.change(f"Use {errors} errors", errors=errors)


def _work(run: Run, projection: Projection | None) -> tuple[Resampled, Refits | None]:
    found = resample(run)
    return found, draw_refits(run, projection, found.fits, averaged=False) if projection else None
