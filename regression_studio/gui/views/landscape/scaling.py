"""The same cost unscaled and scaled, side by side: a long valley and a round bowl."""

from dataclasses import dataclass
from functools import partial

from regression_studio.explain.landscape import landscape_note, trial_note, trials_note
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.landscape.landscape_plot import LandscapePlot
from regression_studio.gui.views.landscape.pair_view import EQUAL_TIP, PairView
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import describe, label
from regression_studio.scenes.comparison import frame_beside
from regression_studio.scenes.landscape import Landscape, Pair, Route, survey
from regression_studio.scenes.scaling_trial import (
    MOST_TERMS,
    Trial,
    trial_inputs,
    try_both_scalings,
)
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import ScalingState

_HEADINGS = ("Unscaled", "Scaled")
_ROOMY_LETTERS = 50


@dataclass(frozen=True, eq=False)
class Panel:
    trial: Trial
    landscape: Landscape
    route: Route


def _panels(trials: tuple[Trial, ...], pair: Pair, square: bool) -> list[Panel]:
    return [Panel(t, survey(t.run, pair, square), Route.of(t.run, pair)) for t in trials]


class ScalingView(PairView):
    title = "Why scale?"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plots = [LandscapePlot(session.theme, f"{name.lower()}Plot") for name in _HEADINGS]
        self.panels: list[Panel] = []
        self._note = describe(label(role="small", wrap=True), "scalingNote", "About the pictures")
        self.body.addLayout(row(*self.plots, spacing=2), 1)
        self.body.addWidget(self._note)
        self._equal = self.follow(ScalingState, "equal_scales")
        self.add_option(self._equal, "equalScalesOption", "Equal scales", EQUAL_TIP)
        for plot in self.plots:
            plot.view_box.sigResized.connect(self.rearrange)
            plot.moved.connect(self.redraw_frame)

    def needs(self, run: Run) -> str | None:
        if not run.family.has_terms:
            return "This needs terms to scale. An equation's parameters keep their own units."
        if run.optimum is None:
            return "This needs a minimum, and separated classes have none. Add some ridge λ."
        if run.problem.design.term_count > MOST_TERMS:
            return f"This needs a model of at most {MOST_TERMS} terms."
        return super().needs(run)

    def show_run(self, run: Run) -> None:
        self.panels = []
        work = partial(try_both_scalings, run)
        self.request(work, self._take_trials, key="trials", inputs=trial_inputs(run), slow=True)
        if not self.panels:
            for plot in self.plots:
                plot.wipe("Running gradient descent…")

    def show_frame(self, frame: Frame) -> None:
        if self.panels and not self.arranged:
            self._arrange(frame.run)
        for plot, panel in zip(self.plots, self.panels, strict=False):
            self.request_contours(frame.run, plot, panel.landscape)
            last = panel.route.position(frame_beside(panel.route.run, frame).step)
            plot.trail.draw(last, plot.trail.line.label)
            plot.current.draw(*panel.route.points[last])

    def _take_trials(self, trials: tuple[Trial, Trial]) -> None:
        self.show_pair(trials[0].run, trials[0].bowl.valley)
        inputs = trials, self.pair, self._equal.value
        self.request(partial(_panels, *inputs), self._take_panels, key="maps", inputs=inputs)

    def _take_panels(self, panels: list[Panel]) -> None:
        self.panels, self.arranged = panels, False

    def _arrange(self, run: Run) -> None:
        self.arranged = True
        unscaled, scaled = self.panels
        note = trials_note((unscaled.trial, scaled.trial), scaled.landscape)
        roomy = self.width() >= self.theme.pixels(_ROOMY_LETTERS)
        self._note.setText(note if roomy else landscape_note(scaled.landscape))
        self._note.setVisible(bool(self._note.text()))
        for plot, panel, heading in zip(self.plots, self.panels, _HEADINGS, strict=True):
            describe(plot, plot.objectName(), heading, note)
            for axis in plot.zoom.axes:  # side by side in the small tab, only the shapes fit
                axis.show() if roomy else axis.hide()
            plot.set_titles(*self.pair_titles(run))
            plot.arrange(panel.landscape, [panel.route], self._equal.value, labelled=roomy)
            plot.trail.lay(panel.route.points)
            steps = f", first {panel.route.run.last_step:,} steps" * panel.trial.is_estimate
            plot.trail.draw(None, f"Descent{steps}" * roomy)
            plot.note.set_look(Look("text", 1.0))
            plot.note.draw(trial_note(heading, panel.trial, brief=not roomy))
