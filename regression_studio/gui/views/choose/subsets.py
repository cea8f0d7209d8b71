"""The best features of each size, and how well each set does on rows that it has not seen."""

from contextlib import suppress
from functools import partial

import numpy as np

from regression_studio.analysis.folds import Measure
from regression_studio.errors import InputError
from regression_studio.explain.fit_quality import (
    PENALTY_SET_ASIDE,
    gaps,
    judgement,
    search_sentence,
    simplest_sentence,
    singularities,
    subset_sentence,
)
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.pointer import Pointer
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.choose.sweep_view import SweepView
from regression_studio.scenes.geometry import Span
from regression_studio.study.run import Run
from regression_studio.study.selection import Selection
from regression_studio.study.settings import Stage
from regression_studio.study.study import Study
from regression_studio.study.sweeps import Curves, Sweeper
from regression_studio.study.view_states import SubsetsState
from regression_studio.text.phrases import shorten

_WHICH_TIP = "Show which features each size has, in place of the costs."


class SubsetsView(SweepView):
    """After a click it goes on choosing among the same features, so that there is a way back."""

    title = "Best subsets"
    varied = "features"
    invitation = "Click a size to use its features."

    def __init__(self, session: Session) -> None:
        super().__init__(session, "subsets", SubsetsState)
        self.members_plot = plot = Plot(session.theme, "subsetsMembersPlot")
        self.members = Points(plot, Look("points", 8, symbol="s"))
        self._best = Points(plot, Look("optimum", 10, symbol="s"), z=6)
        self._in_use = Curve(plot, self.plot.in_use.look, z=2)
        self.across.addWidget(plot, 1)
        Pointer(plot, self.tip).pressed.connect(self.choose)
        self._switched = self.follow(SubsetsState, "members")
        self._switch = switch(self._switched, "subsetsMembersToggle", "Which", _WHICH_TIP)
        self.tools.insertWidget(0, self._switch)
        self._pool: Study | None = None
        plot.view_box.sigResized.connect(self._name_features)
        self._names: list[str] = []

    def needs(self, run: Run) -> str | None:
        reason = super().needs(run)
        if not reason and len(self._pool_of(run).chosen.features or ()) < 2:
            return "This needs two features or more to choose among. Tick some others."
        return reason

    def show_run(self, run: Run) -> None:
        self._switch.setVisible(not self.roomy)
        self.members_plot.setVisible(self.roomy or self._switched.value)
        self.plot.setVisible(self.roomy or not self._switched.value)
        super().show_run(run)

    def ask(self, run: Run, folds: int | None, measure: Measure) -> None:
        pool = self._pool_of(run)
        settings, rows = pool.chosen.replace(ridge=0.0, lasso=0.0), len(run.selection.training)

        def work() -> Curves:
            selection = run.selection if pool is run.study else Selection(pool)
            count = len(selection.training) if folds == rows else folds  # gaps may leave fewer rows
            return Sweeper.of(selection, settings, "features", count, measure).features()

        inputs = pool.table, settings.before(Stage.RUN), folds == rows or folds, measure
        self.work_out(work, partial(self._take, run, pool), inputs, slow=True)

    def _pool_of(self, run: Run) -> Study:
        """The study to choose from: the one before the clicks, unless the user has left that."""
        state, study, features = self.states[SubsetsState], run.study, run.settings.features
        taken = {run.settings.target, run.settings.split, *run.settings.weight_columns}
        if features not in state.adopted or not taken.isdisjoint(state.among):
            return study
        among = None if state.formula else state.among
        pool = study.with_settings(formula=state.formula, features=among, start=None)
        with suppress(InputError):  # as when one of its columns has gone
            is_cut_from = pool.changed(features=features).settings.formula == study.settings.formula
            if is_cut_from and pool.chosen.features:
                return pool
        return study

    def _take(self, run: Run, pool: Study, curves: Curves) -> None:
        self._pool = pool
        self.draw(run, curves)

    def lay_out(self, curves: Curves, current: float | None) -> Span:
        for plot in (self.plot, self.members_plot):
            plot.x_axis.set_title("Number of features" + ", added stepwise" * curves.stepwise)
            plot.x_axis.set_scale(whole=True)
        return 0.5, len(curves.values) + 0.5

    def tip(self, x: float, y: float) -> str:
        curves = self.curves
        return (
            f"{subset_sentence(curves, self.nearest(curves, x))} {super().tip(x, y)}"
            if curves
            else ""
        )

    def use(self, value: float) -> None:
        if not (self.curves and self._pool):
            return
        pool, features = self._pool, self.curves.subsets[int(value) - 1]
        among, formula = pool.chosen.features or (), pool.settings.formula
        cut = pool.changed(features=features)
        state = self.states[SubsetsState]
        adopted = state.adopted if (state.among, state.formula) == (among, formula) else ()
        adopted = tuple(dict.fromkeys((*adopted, cut.chosen.features or ())))
        self.states.change(SubsetsState, among=among, formula=formula, adopted=adopted)
        change = {"formula": cut.settings.formula} if formula else {"features": features}
        self.session.document.change("Use a subset of the features", **change)

    def draw(self, run: Run, curves: Curves) -> None:
        self.curves, subsets, best = curves, curves.subsets, curves.best
        features = set(run.settings.features or ()) - set(run.selection.constants)
        in_use = next((float(len(each)) for each in subsets if set(each) == features), None)
        span = self.lay_out(curves, in_use)
        self.plot.draw(curves, self.places(curves, curves.values), span, in_use, self.roomy)
        self._draw_members(curves, span, in_use)
        chosen = "" if best is None else subset_sentence(curves, best)
        set_aside = PENALTY_SET_ASIDE * bool(run.problem.penalty)
        details = [simplest_sentence(curves) or "", search_sentence(curves), set_aside]
        details += [*gaps(curves), *singularities(curves), self.invitation]
        self.caption([judgement(curves)], [chosen, *details])

    def _draw_members(self, curves: Curves, span: Span, in_use: float | None) -> None:
        plot, subsets = self.members_plot, curves.subsets
        self._names = names = list(dict.fromkeys(name for each in subsets for name in each))
        plot.set_titles(plot.x_axis.title, "")
        plot.set_spans(span, (0.4 - len(names), 0.6))
        self._name_features()
        x, y = np.array([(len(each), -names.index(n)) for each in subsets for n in each]).T
        self.members.draw(x, y, "In the subset")
        self._best.draw(x[x - 1 == curves.best], y[x - 1 == curves.best], "Best")
        if in_use is None:
            self._in_use.clear()
        else:
            self._in_use.draw_upright(in_use)

    def _name_features(self) -> None:
        """As many as there is room for. The tooltips have them all."""
        room = self.members_plot.view_box.height() / self.theme.pixels(0.9)
        stride = int(len(self._names) / max(room, 1)) + 1
        names = {-float(j): shorten(name, 16) for j, name in enumerate(self._names)}
        self.members_plot.y_axis.set_scale(names=dict(list(names.items())[::stride]))
