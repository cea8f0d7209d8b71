"""The settings of the solver: method, α and when to stop."""

from regression_studio.arrays import rounded
from regression_studio.families.equation import EQUATION
from regression_studio.families.registry import FAMILIES
from regression_studio.gui.panes.controls import Section, show_tick
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.inputs import Choice, LogSlider
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import describe, label, set_applicable, tick
from regression_studio.limits import MAX_ITERATIONS
from regression_studio.solvers.method import Method
from regression_studio.solvers.normal_equation import NORMAL_EQUATION
from regression_studio.solvers.registry import METHODS
from regression_studio.study.settings import DEFAULT_TOLERANCE, Settings
from regression_studio.text.numbers import number

_METHOD_TIP = (
    "How the minimum of the cost J is found: solved for at once, or approached step by step."
)
_ALPHA_TIP = (
    "The learning rate. Each step moves θ by α times the gradient: too small and it crawls, "
    "too large and it overshoots."
)
_SLIDER_TIP = "Drag to change α by powers of ten. The underlined range is safe from divergence."
_AUTO_TIP = "Choose an α that is stable and fast for this method and these data."
_STOP_TIP = "Stop once the cost has reached its minimum. Unticked, every iteration is run."
_BATCH_TIP = "How many rows each step looks at. With 1 it is plain stochastic descent."
_CONSTANT_TIP = "Unticked, α shrinks so that θ settles. Ticked, θ keeps wandering near the minimum."
_START_TIP = "Untick to start from θ = 0 again."
_DAMPED_TIP = "Shorten a step that would raise the cost. Unticked, Newton's method can overshoot."


class MethodSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        methods = Choice([(method.label, name) for name, method in METHODS.items()])
        self._method = describe(methods, "methodBox", "Method", _METHOD_TIP)
        self._method.chosen.connect(session.watch_method)
        self.add_row("Method", self._method)
        self._add_alpha()
        self._add_stopping()
        self._add_extras()
        session.playback.state_changed.connect(self.refresh)
        self.refresh()

    def _add_alpha(self) -> None:
        self._alpha = describe(NumberBox(self.refuse), "alphaBox", "Learning rate α", _ALPHA_TIP)
        self._alpha.setMinimumWidth(self.session.theme.pixels(6))
        self._auto = tick("Auto", "autoAlphaToggle", _AUTO_TIP)
        self._slider = describe(LogSlider(1e-4, 10), "alphaSlider", "Learning rate α", _SLIDER_TIP)
        self._safe = label(role="small", name="stableAlphaLabel")
        self._alpha.valueChanged.connect(lambda value: self.change("α", alpha=value))
        self._auto.toggled.connect(self._choose_auto)
        self.bind_slider("alpha", "α", self._slider)
        self.add_row("Rate α", row(self._alpha, self._auto))
        self.form.addRow(self._slider)
        self.form.addRow(self._safe)

    def _add_stopping(self) -> None:
        box = WholeBox(self.refuse, 0, MAX_ITERATIONS)
        box.setStepType(box.StepType.AdaptiveDecimalStepType)
        self._iterations = describe(box, "iterationsBox", "Iterations", "The most steps to take.")
        self._stop = tick("Stop when converged", "stopToggle", _STOP_TIP)
        self.bind("iterations", "the iterations", self._iterations)
        self._stop.toggled.connect(
            lambda stop: self.change("when to stop", tolerance=DEFAULT_TOLERANCE if stop else 0.0)
        )
        self.add_row("Iterations", self._iterations)
        self.form.addRow(self._stop)

    def _add_extras(self) -> None:
        self._batch = describe(
            WholeBox(self.refuse, 1, 10**6), "batchSizeBox", "Batch size", _BATCH_TIP
        )
        self._damped = tick("Damp long steps", "dampedToggle", _DAMPED_TIP)
        self.bind("batch_size", "the batch size", self._batch)
        self.bind("damped", "the damping", self._damped)
        self.add_row("Batch size", self._batch)
        self._constant = tick("Keep α constant", "constantAlphaToggle", _CONSTANT_TIP)
        self.bind("constant_alpha", "the decay of α", self._constant)
        self.form.addRow(self._constant)
        self.form.addRow(self._damped)
        self._start = tick("Start from a chosen θ", "startToggle", _START_TIP)
        self._start.toggled.connect(lambda: self.change("the start", start=None))
        self.form.addRow(self._start)

    def show_settings(self, settings: Settings) -> None:
        method = METHODS.get(settings.method or "", NORMAL_EQUATION)
        self._method.show_value(settings.method)
        family = EQUATION if settings.equation else FAMILIES.get(settings.model or "")
        for name, each in METHODS.items():
            refusal = each.refusal(family, settings.lasso) if family else None
            self._method.set_possible(name, refusal)
            blamed = "for this model" if family and each.refusal(family) else "with the lasso"
            self._method.set_note(name, f"not {blamed}" if refusal else "")
        self._show_alpha(settings, method)
        show_tick(self._stop, settings.tolerance > 0)
        no_steps = "The normal equation solves for θ at once, without iterations."
        set_applicable(self._iterations, None if method.iterative else no_steps)
        self.form.setRowVisible(self._stop, method.iterative)
        self.form.setRowVisible(self._batch, method.uses("batch_size"))
        self.form.setRowVisible(self._constant, method.uses("constant_alpha"))
        self.form.setRowVisible(self._damped, method.uses("damped"))
        show_tick(self._start, settings.start is not None)
        self.form.setRowVisible(self._start, method.iterative and settings.start is not None)

    def _show_alpha(self, settings: Settings, method: Method) -> None:
        run = self.session.outcome.run if method.uses_alpha else None
        automatic = _rounded(run.alpha) if run and run.alpha and run.method is method else None
        alpha = settings.alpha or automatic or self._alpha.value() or 0.1
        if self.session.playback.in_suspense:
            run = None  # the stable range would tell the class what is coming
        limit = run.stable_alpha if run else None
        if middle := limit or (run.alpha if run and settings.alpha is None else None):
            self._slider.set_span(middle / 5000, middle * 20)
        self._slider.mark_safe(limit, self.session.theme.colour("optimum"))
        self._slider.show_value(alpha)
        self._alpha.show_value(alpha)
        show_tick(self._auto, settings.alpha is None)
        safe = "Stable" if run and run.family.quadratic else "Always safe"
        self._safe.setText(f"{safe} below α = {number(limit, 3)}" if limit else "")
        self.form.setRowVisible(self._safe, method.uses_alpha)
        why_not = f"{method.label} needs no learning rate. Choose gradient descent to use one."
        for control in (self._alpha, self._auto, self._slider):
            set_applicable(control, None if method.uses_alpha else why_not)

    def _choose_auto(self, auto: bool) -> None:
        self.change("α", alpha=None if auto else _rounded(self._alpha.value()))


def _rounded(alpha: float) -> float:
    return rounded(alpha, 3)
