"""A playground: the same solvers on functions of one parameter, some of them not convex."""

from functools import partial

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent

from regression_studio.errors import InputError
from regression_studio.explain.playground import CONVEX, CONVEX_AT_LENGTH, walk_note
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.trail import Trail
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.step.tangent_plot import TangentPlot
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.inputs import Choice, Slider
from regression_studio.gui.widgets.layout import boxed, row
from regression_studio.gui.widgets.number_boxes import NumberBox
from regression_studio.gui.widgets.text import describe, label, set_applicable
from regression_studio.scenes.functions import FUNCTIONS
from regression_studio.scenes.geometry import span_of
from regression_studio.scenes.playground import PLAYGROUND_METHODS, walk
from regression_studio.study.run import Run
from regression_studio.study.view_states import FunctionsState

_START_TIP = "θ at step 0. Clicking the plot sets it too."
_STEP_TIP = "The step shown. It follows the scrubber when the fit has steps."
_LETTERS_FOR_CONTROLS, _LETTERS_FOR_MORE_WORDS = 20, 45


class FunctionsView(View):
    """It does not depend on the data."""

    title = "Functions"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = FunctionsState()
        self.walk = walk(self._shown)
        self.plot = TangentPlot(session.theme, "functionsPlot")
        self.plot.note.set_look(Look("text", 1.05))
        self.trail = Trail(self.plot, Look("muted", 1.3), z=10.5)
        self.lowest = Points(self.plot, Look("optimum", 19, symbol="d"), z=15)
        self._remark = describe(label(role="small", wrap=True), "convexLabel", "", CONVEX_AT_LENGTH)
        self._build_controls()
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self._controls)
        self.body.addWidget(self._remark)
        self.plot.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.plot.scene().sigMouseClicked.connect(self._start_at_click)
        self.plot.view_box.sigResized.connect(self._draw_function)
        self.plot.moved.connect(self._draw_function)
        session.playback.frame_changed.connect(self._follow_scrubber)
        self.states.changed.connect(self._take_state)
        self._show_walk()
        self._take_state()

    def _take_state(self) -> None:
        """A state that cannot be walked is refused, and the last one is put back."""
        if (state := self.states[FunctionsState]) != self._shown:
            try:
                self.walk, self._shown = walk(state), state
            except InputError as error:
                self.session.messages.report(error)
                self.states.set(self._shown)
            self._show_walk()

    def _show_walk(self) -> None:
        self._show_controls()
        with QSignalBlocker(self._step):
            self._step.setRange(0, self.walk.last_step)
            self._step.setValue(self.walk.last_step)
        self._draw_function()

    def show_run(self, run: Run) -> None:
        self._follow_scrubber()
        self._draw_function()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._controls.setVisible(self.height() >= self.theme.pixels(_LETTERS_FOR_CONTROLS))
        roomy = self.width() >= self.theme.pixels(_LETTERS_FOR_MORE_WORDS)
        self._remark.setText(CONVEX_AT_LENGTH if roomy else CONVEX)

    def _build_controls(self) -> None:
        functions = [(function.label, name) for name, function in FUNCTIONS.items()]
        methods = [(method.label, name) for name, method in PLAYGROUND_METHODS.items()]
        self._function = describe(Choice(functions, 11), "functionBox", "Function")
        self._method = describe(Choice(methods, 13), "functionMethodBox", "Method")
        refuse = self.session.messages.report
        self._start = describe(NumberBox(refuse, step=0.1), "functionStartBox", "Start", _START_TIP)
        tip = "Each step moves θ by α times the slope."
        self._alpha = describe(NumberBox(refuse), "functionAlphaBox", "Learning rate α", tip)
        self._step = Slider()
        describe(self._step, "functionStepSlider", "Step", _STEP_TIP)
        self._function.chosen.connect(lambda name: self.states.set(FunctionsState(function=name)))
        self._method.chosen.connect(partial(self._change, "method"))
        self._start.valueChanged.connect(partial(self._change, "start"))
        self._alpha.valueChanged.connect(partial(self._change, "alpha"))
        self._step.valueChanged.connect(self._draw_step)
        self.tools.addWidget(self._function)
        self.tools.addWidget(self._method)
        parts = (label("Start"), self._start, label("α"), self._alpha, label("Step"), self._step)
        self._controls = boxed(row(*parts))

    def _show_controls(self) -> None:
        method = self.walk.method
        self._function.show_value(self._shown.function)
        self._method.show_value(method.name)
        self._start.show_value(float(self.walk.thetas[0]))
        self._alpha.show_value(self.walk.alpha)
        set_applicable(self._alpha, None if method.uses_alpha else f"{method.label} needs no α.")

    def _change(self, field: str, value: object) -> None:
        self.states.change(FunctionsState, **{field: value})

    def _start_at_click(self, event: MouseClickEvent) -> None:
        point = self.plot.data_position(event.scenePos())
        if point is not None and event.button() == Qt.MouseButton.LeftButton:
            self._change("start", round(point[0], 2))

    def _follow_scrubber(self) -> None:
        playback = self.session.playback
        if self.isVisible() and playback.run and playback.run.method.iterative:
            self._step.setValue(self.walk.last_step if playback.at_end else playback.step)

    def _draw_function(self) -> None:
        plot, function = self.plot, self.walk.function
        thetas = np.linspace(*function.span, 241)
        low, high = span_of(function.value(thetas), pad=0)
        plot.set_titles("θ", "Cost J")
        plot.set_spans(function.span, (low - 0.15 * (high - low), high + 0.1 * (high - low)))
        thetas = np.linspace(*plot.x_span, 241)
        with np.errstate(all="ignore"):
            costs = function.value(thetas)
        plot.curve.draw(thetas, costs, f"J = {function.formula}")
        lowest = np.array(function.lowest)
        self.lowest.draw(lowest, function.value(lowest), "Global minimum")
        self.trail.lay(np.column_stack([self.walk.thetas, self.walk.costs]))
        self._draw_step(self._step.value())

    def _draw_step(self, step: int) -> None:
        plot, walked = self.plot, self.walk
        function, curved = walked.function, not walked.method.uses_alpha
        at, cost = float(walked.thetas[step]), float(walked.costs[step])
        thetas = at + np.ptp(function.span) * (0.6 if curved else 0.12) * np.linspace(-1, 1, 121)
        local = function.approximation(at, thetas, curved=curved)
        plot.tangent.set_look(Look("fit", 2.0, dashed=curved))
        plot.tangent.draw(thetas, local, "Parabola" if curved else "Tangent")
        plot.current.draw(at, cost)
        self.trail.draw(step)
        if step < walked.last_step:
            move, after = float(walked.thetas[step + 1]) - at, float(walked.costs[step + 1])
            plot.draw_step(at, cost, move, after, "")
        else:
            plot.clear_step()
        plot.note.draw(walk_note(walked, step))
