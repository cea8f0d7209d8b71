"""The data, and the fitted curve or decision boundary."""

from dataclasses import replace
from functools import partial

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.fitting.layers.bands import ConfidenceBand, PredictionBand
from regression_studio.gui.views.fitting.layers.class_fit import ClassFit
from regression_studio.gui.views.fitting.layers.data_points import DataPoints, SelectedRows
from regression_studio.gui.views.fitting.layers.fitted_curve import (
    FittedCurve,
    PreviewedFit,
    ResidualLines,
)
from regression_studio.gui.views.fitting.layers.ghost import GhostFit
from regression_studio.gui.views.fitting.layers.hand_fit import HandFit
from regression_studio.gui.views.fitting.layers.pinned_runs import PinnedFits
from regression_studio.gui.views.fitting.layers.point_editing import PointEditing
from regression_studio.gui.views.fitting.layers.typed_example import TypedExample
from regression_studio.gui.views.plot_view import LayeredView
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.fit_scene import FitScene, Placement, Projection, place_rows
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Run
from regression_studio.study.view_states import AGAINST_ACTUAL, FitState
from regression_studio.text.phrases import shorten

LAYERS = (
    DataPoints,
    SelectedRows,
    PointEditing,
    FittedCurve,
    ClassFit,
    ResidualLines,
    ConfidenceBand,
    PredictionBand,
    TypedExample,
    GhostFit,
    PreviewedFit,
    PinnedFits,
    HandFit,
)

_SHARES = {quarter / 4: f"{quarter / 4:g}" for quarter in range(5)}
_ACROSS_TIP = (
    "The column along the bottom. Features computed from it follow it, and the others are held at "
    "their means."
)
_LOG_TIP = "Equal ratios look equal. The fit itself does not change."


class FitView(LayeredView[FitScene]):
    title = "Fit"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "fitPlot")
        self._across = describe(Choice(letters=10), "acrossBox", "Feature across", _ACROSS_TIP)
        self._up = describe(Choice(letters=8), "upBox", "Feature up", "The feature up the side.")
        for box, field in ((self._across, "across"), (self._up, "up")):
            self.tools.addWidget(box)
            box.hide()
            box.chosen.connect(self.follow(FitState, field).set)
        self.add_layers(LAYERS)
        self._logs = [
            self.add_option(
                self.follow(FitState, f"log_{side}"),
                f"log{side.upper()}Option",
                f"Logarithmic {side} axis",
                _LOG_TIP,
            )
            for side in "xy"
        ]
        session.playback.run_changed.connect(self._paint_first)
        session.document.study_changed.connect(self._keep_axes)

    def needs(self, run: Run) -> str | None:
        blank = run.family.scores_each_class and not run.selection.encoder.free_inputs
        return "This needs a feature to draw the classes along." if blank else None

    def show_run(self, run: Run) -> None:
        projection, last = self._with_logs(run, self._choose_projection(run)), self.scene
        fit = (run.optimum or run) if projection.depends_on_fit(run) else None
        self.scene = None
        self.request(
            partial(place_rows, run, projection),
            partial(self._draw, run),
            key="rows",
            inputs=(run.selection, projection, fit),
            now=is_small(run),
        )
        if self.scene is None and last and last.projection == projection and _alike(last.run, run):
            self._draw(run, last.placement)  # the curve need not wait for a million points

    def _keep_axes(self) -> None:
        """Ticking another feature must not take the plot away from the one that it shows."""
        drawn, study = self.scene and self.scene.run.study, self.session.study
        same_table = drawn and drawn.table is study.table and self.isVisible()
        if drawn and same_table and drawn.settings.features != study.settings.features:
            self.states.change(FitState, across=self._across.value, up=self._up.value)

    def _paint_first(self) -> None:
        """A fit that was waited for is shown before the other views start on it."""
        if (run := self.session.run) is not None and not is_small(run):
            self.plot.paint_now()

    def _choose_projection(self, run: Run) -> Projection:
        encoder, has_classes = run.selection.encoder, run.family.predicts_class
        inputs = encoder.inputs
        positions = {each.name: j for j, each in enumerate(inputs)}

        def entries(free: list[int]) -> list[tuple[str, str]]:
            # Two-valued features come last: the first is drawn by default, and they show least.
            offered = sorted((inputs[j] for j in free), key=lambda each: each.value_count < 3)
            return [(each.name, each.name) for each in offered]

        several = len(encoder.variables) > 1 and not has_classes
        actual: list[tuple[str, str]] = [("Predicted against actual", AGAINST_ACTUAL)] * several
        state, offered = self.states[FitState], entries(encoder.free_inputs) + actual
        across = positions.get(self._across.offer_for(state.across, offered))
        ups = entries(encoder.independent_of(across)) if has_classes and across is not None else []
        up = self._up.offer_for(state.up, ups)
        self._across.setVisible(self._across.count() > 1 + (len(ups) == 1))
        self._up.setVisible(len(ups) > 1)
        if across is None:
            return Projection("actual")
        if ups:
            return Projection("map", (across, positions[up]))
        return Projection("curve", (across,))

    def _with_logs(self, run: Run, projection: Projection) -> Projection:
        state, kinds = self.states[FitState], _axis_kinds(run, projection)
        for option, kind in zip(self._logs, kinds, strict=True):
            option.setEnabled(kind == "number")
        across, up = (kind == "number" for kind in kinds)
        return replace(projection, logs=(state.log_x and across, state.log_y and up))

    def _draw(self, run: Run, placement: Placement) -> None:
        scene = FitScene(run, placement)
        self._label_axes(scene)
        self.set_scene(scene, placement.x_span, _with_start(run, placement))

    def _label_axes(self, scene: FitScene) -> None:
        selection, projection = scene.run.selection, scene.projection
        target = selection.target.name
        shown = projection.shown(scene.run)
        titles = [variable.name for variable in shown]
        if projection.kind == "actual":
            titles = [f"Actual {target}", f"Predicted {target}"]
        elif scene.run.family.scores_each_class:
            titles.append(f"Probability of each {shorten(target, 24)}")
        elif selection.classes and scene.run.family.predicts_class:
            titles.append(f"Probability that {shorten(target, 24)} is {selection.classes[1]}")
        elif projection.depends_on_fit(scene.run):
            titles.append(f"{shorten(target, 28)}, adjusted for the others")
        else:
            titles.append(target)
        for side, lost in enumerate(scene.placement.unplaced):
            if lost:
                titles[side] += f" ({lost:,} ≤ 0, not shown)"
        self.plot.set_titles(*titles[:2])
        kinds = _axis_kinds(scene.run, projection)
        for axis, kind, log in zip(self.plot.zoom.axes, kinds, projection.logs, strict=True):
            names = {0.0: "no", 1.0: "yes"} if kind == "indicator" else None
            if kind == "probability" and scene.run.family.scores_each_class:
                names = _SHARES  # the rows lie below 0, where no tick belongs
            axis.set_scale(takes_logs=log, dates=kind == "date", names=names)


def _axis_kinds(run: Run, projection: Projection) -> list[str]:
    """Across and up: "number", "date", "indicator" or "probability"."""
    columns = run.selection.encoder.table.by_name
    target = "probability" if run.family.predicts_class else run.selection.target.kind
    shown = [
        columns[v.column].kind if v.level is None else "indicator" for v in projection.shown(run)
    ]
    return [*shown, target, target][:2]


def _alike(a: Run, b: Run) -> bool:
    """Whether the points of one can stand in, for a moment, for those of the other."""
    first, second = (
        (r.study.table.name, r.settings.target, r.settings.model, r.selection.encoder.inputs)
        for r in (a, b)
    )
    same_parts = a.selection.held_out.keys() == b.selection.held_out.keys()
    return first == second and same_parts and a.selection.classes == b.selection.classes


def _with_start(run: Run, placement: Placement) -> Span:
    """Descent starts from the line y = 0, which is shown unless it would squash the data."""
    low, high = placement.y_span
    stepping = run.method.iterative and placement.projection.kind != "map"
    if stepping and not placement.projection.logs[1] and low - 0.7 * (high - low) < 0 < low:
        return span_of([-0.04 * high, high], pad=0)
    return low, high
