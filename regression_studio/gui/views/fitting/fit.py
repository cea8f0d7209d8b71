"""The data, and the fitted curve or decision boundary."""

from dataclasses import replace
from functools import partial

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.fitting.axes import axis_kinds, label_axes
from regression_studio.gui.views.fitting.layers.bands import ConfidenceBand, PredictionBand
from regression_studio.gui.views.fitting.layers.batch_rows import BatchRows
from regression_studio.gui.views.fitting.layers.class_fit import ClassFit
from regression_studio.gui.views.fitting.layers.data_points import DataPoints, SelectedRows
from regression_studio.gui.views.fitting.layers.draws import EarlierFits, TrueCurve
from regression_studio.gui.views.fitting.layers.error_bars import ErrorBars
from regression_studio.gui.views.fitting.layers.fitted_curve import (
    FittedCurve,
    PreviewedFit,
    ResidualLines,
)
from regression_studio.gui.views.fitting.layers.ghost import GhostFit
from regression_studio.gui.views.fitting.layers.hand_fit import HandFit
from regression_studio.gui.views.fitting.layers.least_squares import LeastSquaresFit
from regression_studio.gui.views.fitting.layers.local_fit import KernelBell, TracedCurve
from regression_studio.gui.views.fitting.layers.pinned_runs import PinnedFits
from regression_studio.gui.views.fitting.layers.point_editing import PointEditing
from regression_studio.gui.views.fitting.layers.point_weights import PointWeights
from regression_studio.gui.views.fitting.layers.typed_example import TypedExample
from regression_studio.gui.views.plot_view import LayeredView
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe, no_mnemonic, tooltip
from regression_studio.scenes.fit_scene import (
    MOST_COLOURS,
    FitScene,
    Placement,
    Projection,
    place_rows,
)
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.prediction import target_scale
from regression_studio.study.run import Run
from regression_studio.study.view_states import AGAINST_ACTUAL, FitState
from regression_studio.text.phrases import shorten

LAYERS = (
    DataPoints,
    PointWeights,
    ErrorBars,
    BatchRows,
    SelectedRows,
    PointEditing,
    FittedCurve,
    ClassFit,
    LeastSquaresFit,
    TracedCurve,
    ResidualLines,
    ConfidenceBand,
    PredictionBand,
    TypedExample,
    GhostFit,
    PreviewedFit,
    PinnedFits,
    KernelBell,
    HandFit,
    TrueCurve,
    EarlierFits,
)

_Second = tuple[str | None, str | None]
_ACROSS_TIP = (
    "The column along the bottom. Features computed from it follow it, and the others are held at "
    "their means."
)
_SECOND_TIP = "Colour by a feature to get a curve for each of its groups."
_UP_TIP = "The feature up the side; or the probability, with a curve for each group if you like."
_OWN_SCALE_TIP = "Undo the target's transformation. The curve is then a median, and not a mean."
_LOG_TIP = "Equal ratios look equal. The fit itself does not change."


class FitView(LayeredView[FitScene]):
    title = "Fit"
    follows_sliders = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "fitPlot")
        self._across = describe(Choice(letters=10), "acrossBox", "Feature across", _ACROSS_TIP)
        self._second = describe(Choice(letters=14), "secondBox", "Second feature", _SECOND_TIP)
        """Its values are pairs of the state's `up` and `colour`."""
        for box in (self._across, self._second):
            self.tools.addWidget(box)
            box.hide()
        self._across.chosen.connect(self.follow(FitState, "across").set)
        self._second.chosen.connect(self._choose_second)
        self.follow(FitState, "up")
        self.follow(FitState, "colour")
        self.add_layers(LAYERS)
        self._own_scale = self.add_option(
            self.follow(FitState, "own_scale"), "ownScaleOption", "Own scale", _OWN_SCALE_TIP
        )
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
        projection, last = self._with_scales(run, self._choose_projection(run)), self.scene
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
        if (scene := self.scene) is None or not self.isVisible():
            return
        drawn, study, encoder = scene.run.study, self.session.study, scene.run.selection.encoder
        if drawn.table is study.table and drawn.settings.features != study.settings.features:
            # A factor gives way to the first number, which has the better picture.
            state, shown = self.states[FitState], scene.projection.variables
            across = state.across if any(map(encoder.labels, shown[:1])) else self._across.value
            up, colour = self._second.value or (None, None)
            self.states.change(FitState, across=across, up=up, colour=colour or state.colour)

    def _choose_second(self, choice: _Second) -> None:
        self.states.change(FitState, up=choice[0], colour=choice[1])

    def _paint_first(self) -> None:
        """A fit that was waited for is shown before the other views start on it."""
        if (run := self.session.run) is not None and not is_small(run):
            self.plot.paint_now()

    def _choose_projection(self, run: Run) -> Projection:
        encoder, state = run.selection.encoder, self.states[FitState]
        entries = [(encoder.inputs[j].name,) * 2 for j in encoder.free_inputs]
        if len(encoder.variables) > 1 and not run.family.predicts_class:
            entries.append(("Predicted against actual", AGAINST_ACTUAL))
        across = encoder.positions.get(self._across.offer_for(_source(run, state.across), entries))
        seconds = _second_choices(run, across)
        wanted = (None, _source(run, state.colour)), (_source(run, state.up), None)
        offered = [value for _, value in seconds]
        first = next((each for each in wanted if each in offered), _usual_second(run, across))
        up, colour = self._second.offer_for(first, seconds) or (None, None)
        self._across.setVisible(len(entries) > 1 + (len(seconds) == 1 and up is not None))
        self._second.setVisible(len(seconds) > 1)
        self._second.setToolTip(tooltip(_UP_TIP if run.family.predicts_class else _SECOND_TIP))
        if across is None:
            return Projection("actual")
        if up is not None:
            return Projection("map", (across, encoder.positions[up]))
        return Projection("curve", (across,), colour=encoder.positions[colour] if colour else None)

    def _with_scales(self, run: Run, projection: Projection) -> Projection:
        state, kinds, scale = self.states[FitState], axis_kinds(run, projection), target_scale(run)
        self._own_scale.setVisible(scale is not None)
        if scale:
            self._own_scale.setText(no_mnemonic(f"{shorten(scale.column, 24)} on its own scale"))
            projection = replace(projection, own_scale=state.own_scale)
        for option, kind in zip(self._logs, kinds, strict=True):
            option.setEnabled(kind == "number")
        across, up = (kind == "number" for kind in kinds)
        return replace(projection, logs=(state.log_x and across, state.log_y and up))

    def _draw(self, run: Run, placement: Placement) -> None:
        scene = FitScene(run, placement)
        label_axes(self.plot, scene)
        self.set_scene(scene, placement.x_span, _with_start(run, placement))


def _source(run: Run, name: str | None) -> str | None:
    """Saved files may name one level of a factor, which stands for the whole."""
    encoder = run.selection.encoder
    return encoder.inputs[encoder.positions[name]].name if name in encoder.positions else name


def _second_choices(run: Run, across: int | None) -> list[tuple[str, _Second]]:
    encoder, family = run.selection.encoder, run.family
    free = [] if across is None else encoder.independent_of(across)
    others = {j: encoder.inputs[j].name for j in free}
    ups: list[tuple[str, _Second]] = [
        (name, (name, None)) for name in others.values() if family.predicts_class
    ]
    colours: list[tuple[str, _Second]] = [
        (f"Colour by {name}", (None, name))
        for j, name in others.items()
        if 1 < encoder.group_count(j) <= MOST_COLOURS and not family.scores_each_class
    ]
    if len(ups) == 1 and not colours and not any(map(encoder.labels, encoder.free_inputs)):
        return ups  # a map of two numbers says it all
    if family.predicts_class:
        return [*ups, ("Probability", (None, "")), *colours]
    return [("Colour by…", (None, "")), *colours]


def _usual_second(run: Run, across: int | None) -> _Second:
    """Classes get a map of two numbers. Otherwise a factor gives the colours, if it is all that
    the model has besides."""
    encoder, family = run.selection.encoder, run.family
    if across is None or not (others := encoder.independent_of(across)):
        return None, ""
    second, name = others[0], encoder.inputs[others[0]].name
    has_factor = bool(encoder.labels(across) or encoder.labels(second))
    if family.scores_each_class or (family.predicts_class and not has_factor):
        return name, None
    factors = (j for j in others if 1 < len(encoder.labels(j)) <= MOST_COLOURS)
    only = next((j for j in factors if encoder.settled_by([across, j])), None)
    return None, "" if only is None else encoder.inputs[only].name


def _alike(a: Run, b: Run) -> bool:
    """Whether the points of one can stand in, for a moment, for those of the other."""
    first, second = (
        (r.study.table.name, r.settings.target, r.settings.model, r.selection.encoder.inputs)
        for r in (a, b)
    )
    same_parts = a.selection.held_out.keys() == b.selection.held_out.keys()
    same_labels = (a.selection.classes, a.selection.levels) == (
        b.selection.classes,
        b.selection.levels,
    )
    return first == second and same_parts and same_labels


def _with_start(run: Run, placement: Placement) -> Span:
    """Descent starts from the line y = 0, which is shown unless it would squash the data."""
    low, high = placement.y_span
    projection = placement.projection
    stepping = run.method.iterative and projection.kind != "map" and not projection.own_scale
    from_zero = stepping and run.family.has_terms  # an equation starts near its answer
    if from_zero and not projection.logs[1] and low - 0.7 * (high - low) < 0 < low:
        return span_of([-0.04 * high, high], pad=0)
    return low, high
