"""Fits to many samples, beside the parts of their error against the degree or λ."""

from functools import partial

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.explain.uncertainty import (
    about_the_samples,
    about_the_tradeoff,
    cannot_refit,
    error_parts,
    tradeoff_point,
)
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.pointer import Pointer
from regression_studio.gui.plotting.tags import Tags
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.captioned_view import CaptionedView
from regression_studio.gui.views.registry import has_powers
from regression_studio.gui.views.uncertainty.rows_plot import RefitsPlot
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe, tool
from regression_studio.scenes.bias_variance import Experiment, Outcome, Tradeoff
from regression_studio.scenes.geometry import Span, logs_of, span_of
from regression_studio.scenes.refits import refit_projection
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings, Stage
from regression_studio.study.view_states import BiasVarianceState, FitState

_AGAIN_TIP = "Fit a new set of samples."
_ERRORS_TIP = "Show bias², variance and noise against the degree or λ, in place of the fits."
_VARIED_TIP = "What changes along the bottom of the plot of errors."
_INVITATION = "Click to use it."
_LINEAR_RATIO, _MOST_DECADES = 30, 6


class TradeoffPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "tradeoffPlot")
        self.tradeoff: Tradeoff | None = None
        self.lines = {
            "Bias²": Curve(self, Look("points", 2.2)),
            "Variance": Curve(self, Look("fit", 2.2)),
            "Noise": Curve(self, Look("faint", 1.8, dashed=True), z=8),
            "Error": Curve(self, Look("text", 2.6), z=12),
        }
        self._dots = Points(self, Look("text", 6), z=13)
        self.best = Points(self, Look("optimum", 17, symbol="star"), z=15)
        self.in_use = Curve(self, Look("validation", 1.6), z=2)
        self.missing = Points(self, Look("muted", 8, symbol="x"))
        self._waiting_tag = Tags(self, Look("muted"))

    def wait(self) -> None:
        self.tradeoff = None
        for mark in (*self.lines.values(), self._dots, self.best, self.in_use, self.missing):
            mark.clear()
        self._waiting_tag.draw([(self.x_span[0], sum(self.y_span) / 2, "Working it out…")])

    def draw(self, tradeoff: Tradeoff, current: float) -> None:
        self.wait()
        self._waiting_tag.clear()
        self.tradeoff, by_degree = tradeoff, tradeoff.varied == "degree"
        x, (in_use,) = self.places(tradeoff.values), self.places([current])
        absent = (None,) * 4
        rows = [
            (p.bias_squared, p.variance, p.noise, p.total) if p else absent for p in tradeoff.parts
        ]
        heights, known = np.array(rows, float).T, tradeoff.best is not None
        y_span, log = _height_span(heights[-1], 0 if by_degree else -1, known)
        heights = logs_of(heights) if log else heights
        self.x_axis.set_scale(whole=by_degree, log=not by_degree)
        self.y_axis.set_scale(log=log)
        across = "Degree" if by_degree else "Ridge penalty λ"
        self.set_titles(across, "Squared error" if known else "Variance")
        self.set_spans(span_of(x, [in_use]), y_span)
        for (name, line), values in zip(self.lines.items(), heights, strict=True):
            if known or name == "Variance":
                line.draw(x, values, name)
        self._dots.set_look(Look("text" if known else "fit", 6))
        self._dots.draw(x, heights[-1])
        if tradeoff.best is not None:
            self.best.draw(x[tradeoff.best], heights[-1, tradeoff.best], "Least")
        if np.isfinite(in_use):
            self.in_use.draw_upright(in_use, "In use")
        gaps = x[[part is None for part in tradeoff.parts]]
        self.missing.draw(gaps, np.full(len(gaps), y_span[1] - 0.07 * (y_span[1] - y_span[0])))

    def places(self, values: object) -> Floats:
        plain = np.array(values, float)
        return logs_of(plain) if self.tradeoff and self.tradeoff.varied == "ridge" else plain

    def nearest(self, x: float) -> int:
        assert self.tradeoff is not None
        return int(np.argmin(abs(self.places(self.tradeoff.values) - x)))


def _height_span(totals: Floats, simplest: int, known: bool) -> tuple[Span, bool]:
    """And whether it is in logarithms. Parts that add up stay linear, and may run off the top."""
    found = totals[totals > 0]
    if not len(found):
        return (-0.05, 1.0), False
    least, most = found.min(), found.max()
    if not known and most > _LINEAR_RATIO * least:
        return span_of(np.log10([least, min(most, least * 10**_MOST_DECADES)]), pad=0.1), True
    top = min(most, np.fmax(totals[simplest], 3 * least)) if known else most
    return (-0.04 * top, 1.15 * top), False


class BiasVarianceView(CaptionedView):
    title = "Bias and variance"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.outcome: Outcome | None = None
        self.plot, self.errors = RefitsPlot(self.theme, "samplesPlot"), TradeoffPlot(self.theme)
        for plot in (self.plot, self.errors):
            self.across.addWidget(plot, 1)
        Pointer(self.errors, self._tip).pressed.connect(self._use)
        self._varied = describe(Choice(letters=7), "tradeoffBox", "Errors against", _VARIED_TIP)
        self._varied.chosen.connect(self.follow(BiasVarianceState, "varied").set)
        errors = self.follow(BiasVarianceState, "errors")
        self._switch = switch(errors, "tradeoffToggle", "Errors", _ERRORS_TIP)
        draw = self.follow(BiasVarianceState, "draw")
        self.follow(FitState, "across")
        again = tool("Draw again", "freshSamplesButton", "Draw again", _AGAIN_TIP)
        again.clicked.connect(lambda: draw.set(draw.value + 1))
        for widget in (self._varied, self._switch, again):
            self.tools.addWidget(widget)

    def needs(self, run: Run) -> str | None:
        if not run.selection.encoder.free_inputs:
            return "This needs a feature to draw the fits along."
        return cannot_refit(run)

    def show_run(self, run: Run) -> None:
        state, selection = self.states[BiasVarianceState], run.selection
        entries = [("By degree", "degree")] * (selection.takes_degree and has_powers(run))
        entries += [("By λ", "ridge")]
        varied = self._varied.offer_for(state.varied, entries if run.family.has_terms else [])
        shows_errors = varied is not None and (self.roomy or state.errors)
        self._varied.setVisible(shows_errors and len(entries) > 1)
        self._switch.setVisible(varied is not None and not self.roomy)
        self.errors.setVisible(shows_errors)
        self.plot.setVisible(self.roomy or not shows_errors)

        experiment = Experiment(run, state.draw)
        projection = refit_projection(run, self.states[FitState].across)
        assert projection is not None
        fitted = run.settings.before(Stage.RUN)
        self.work_out(
            partial(experiment.outcome, projection),
            partial(self._draw_fits, experiment),
            (selection, fitted, state.draw, projection),
            subject=(run.study.table.name, run.settings.target) if is_small(run) else None,
            slow=True,
        )
        if shows_errors:
            others = fitted.replace(**{varied: getattr(Settings(), varied)}, delta=run.family.delta)
            inputs = (
                selection,
                others,
                varied,
                state.draw,
                varied == "degree" and experiment.degrees(),
            )
            self.errors.wait()
            work, done = (
                partial(experiment.tradeoff, varied),
                partial(self._draw_errors, experiment),
            )
            self.request(work, done, key="tradeoff", inputs=inputs, slow=True)

    def _draw_fits(self, experiment: Experiment, outcome: Outcome) -> None:
        self.outcome = outcome
        kind = "fresh samples" if outcome.known else "resamples"
        name = f"Fits to {outcome.picture.drawn} {kind}" if self.roomy else "Fits"
        self.plot.draw(outcome.picture, name, self.roomy)
        self._explain(experiment)

    def _draw_errors(self, experiment: Experiment, tradeoff: Tradeoff) -> None:
        self.errors.draw(tradeoff, getattr(experiment.run.settings, tradeoff.varied))
        self._explain(experiment)

    def _explain(self, experiment: Experiment) -> None:
        if outcome := self.outcome:
            more = about_the_samples(outcome, experiment.count)
            if self.errors.tradeoff and not self.errors.isHidden():
                more += about_the_tradeoff(self.errors.tradeoff)
            self.caption([error_parts(outcome)], more)

    def _tip(self, x: float, _y: float) -> str:
        tradeoff = self.errors.tradeoff
        return (
            f"{tradeoff_point(tradeoff, self.errors.nearest(x))} {_INVITATION}" if tradeoff else ""
        )

    def _use(self, x: float, _y: float) -> None:
        if tradeoff := self.errors.tradeoff:
            value, change = tradeoff.values[self.errors.nearest(x)], self.session.document.change
            if tradeoff.varied == "degree":
                change("Change the degree", degree=int(value))
            else:
                change("Change the ridge penalty", ridge=value)
