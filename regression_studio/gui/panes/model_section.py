"""What is fitted: the formula, the kind of model with its own settings, and the terms."""

from typing import Any

from regression_studio.arrays import rounded
from regression_studio.equations.shapes import SHAPES
from regression_studio.families.equation import EQUATION
from regression_studio.families.family import Family
from regression_studio.families.registry import FAMILIES
from regression_studio.gui.panes.controls import Section, show_tick
from regression_studio.gui.panes.formula_box import FormulaBox
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.inputs import Choice, LogSlider
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import describe, set_applicable, tick
from regression_studio.limits import MAX_DEGREE
from regression_studio.study.model_text import shape_text
from regression_studio.study.settings import Settings

_MODEL_TIP = "The kind of regression. The list says what each is for."
_DELTA_TIP = "A residual beyond δ, in the target's units, pulls no harder than one at δ."
_AUTO_DELTA_TIP = "Take δ from the size of this fit's own residuals."
_TAU_TIP = (
    "The bandwidth: a row this far from the query has 61% of the full weight. It is in the units "
    "of the scaled features, or in their own if scaling is off."
)
_AUTO_TAU_TIP = "Choose τ by leave-one-out cross-validation."
_DEGREE_TIP = "The highest power of each feature: 1 fits a straight line, 2 a parabola."
_INTERACTIONS_TIP = "Add products of features, so that one's effect can depend on another."
_SCALING_TIP = (
    "Bring every term to a similar size. The cost becomes a round bowl instead of a long valley, "
    "so descent needs far fewer steps."
)
_KIND_TIP = "Standard is (x − mean) / sd. Range is (x − mean) / (max − min)."


class _Tuned:
    """A model's own number, which it finds for itself unless one is typed or dragged."""

    def __init__(self, section: Section, field: str, title: str, tip: str, auto_tip: str) -> None:
        self._form, symbol = section.form, title[-1]
        box = self._box = describe(NumberBox(section.refuse), f"{field}Box", title, tip)
        self._auto = tick("Auto", f"auto{field.title()}Toggle", auto_tip)
        self._slider = describe(LogSlider(1e-2, 1e2), f"{field}Slider", title, tip)
        box.valueChanged.connect(lambda value: section.change(symbol, **{field: value}))
        self._auto.toggled.connect(
            lambda auto: section.change(symbol, **{field: None if auto else box.value()})
        )
        section.bind_slider(field, symbol, self._slider)
        section.session.shared.hurry_while_held(self._slider)
        self._first_row = section.form.rowCount()  # the projector borrows the controls themselves
        section.add_row(title, row(box, self._auto))
        section.form.addRow(self._slider)

    def offer(self, applies: bool, asked: float | None) -> None:
        for position in (self._first_row, self._first_row + 1):
            self._form.setRowVisible(position, applies)
        show_tick(self._auto, asked is None)

    def show(self, value: float, least: float, most: float) -> None:
        value = rounded(value, 3) if self._auto.isChecked() else value
        self._slider.set_span(least, most)
        self._slider.show_value(value)
        self._box.show_value(value)


class ModelSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form.addRow(FormulaBox(session))
        families = {**FAMILIES, EQUATION.name: EQUATION}
        models = Choice([(family.label, name) for name, family in families.items()])
        for name, family in families.items():
            models.set_note(name, family.purpose)
        self.bind("model", "the model", describe(models, "modelBox", "Model", _MODEL_TIP))
        self.add_row("Kind", models)
        self._delta = _Tuned(self, "delta", "Threshold δ", _DELTA_TIP, _AUTO_DELTA_TIP)
        self._bandwidth = _Tuned(self, "bandwidth", "Width τ", _TAU_TIP, _AUTO_TAU_TIP)
        degree = self._degree = describe(
            WholeBox(self.refuse, 1, MAX_DEGREE), "degreeBox", "Polynomial degree", _DEGREE_TIP
        )
        self._interactions = tick("Interactions", "interactionsToggle", _INTERACTIONS_TIP)
        self._scaling = tick("Scale features", "scalingToggle", _SCALING_TIP)
        kinds = Choice([("Standard", "standard"), ("Range", "range")])
        self._kind = describe(kinds, "scalingKindBox", "Kind of scaling", _KIND_TIP)
        self._kind.setMinimumWidth(session.theme.pixels(6))
        self.bind("degree", "the degree", degree)
        self.bind("interactions", "the interactions", self._interactions)
        self._scaling.toggled.connect(self._choose_scaling)
        self._kind.chosen.connect(self._choose_scaling)
        self._degree_row = self.form.rowCount()  # the projector borrows the box itself
        self.add_row("Degree", degree)
        self.form.addRow(self._interactions)
        self._scaling_row = row(self._scaling, self._kind)
        self.form.addRow(self._scaling_row)
        self.refresh()

    def change(self, what: str, merge: object = None, **changes: Any) -> None:
        if changes.get("model") == EQUATION.name:  # which needs a text to start from
            study = self.session.study
            changes = {"equation": study.settings.equation or shape_text(study, SHAPES[0])}
        super().change(what, merge, **changes)

    def show_settings(self, settings: Settings) -> None:
        family = FAMILIES.get(settings.model or "")
        self._show_own_settings(settings, family)
        scaled = settings.scaling != "none"
        show_tick(self._scaling, scaled)
        if scaled:
            self._kind.show_value(settings.scaling)
        set_applicable(self._kind, None if scaled else "Tick “Scale features” first.")
        has_terms = settings.equation is None
        self.form.setRowVisible(self._degree_row, has_terms)
        self.form.setRowVisible(self._scaling_row, has_terms)
        self.form.setRowVisible(self._interactions, has_terms and len(settings.features or ()) > 1)
        set_applicable(self._scaling, None if has_terms else "An equation has no terms to scale.")
        needs_degree = "A product of two features has degree 2. Raise the degree to use them."
        has_products = settings.degree > 1 or settings.formula is not None
        set_applicable(self._interactions, None if has_products else needs_degree)
        run = self.session.outcome.run
        no_powers = "No term of this formula can take a degree: each has a shape of its own."
        set_applicable(self._degree, no_powers if run and not run.selection.takes_degree else None)

    def _show_own_settings(self, settings: Settings, family: Family | None) -> None:
        self._delta.offer(bool(family and family.takes_delta), settings.delta)
        self._bandwidth.offer(bool(family and family.is_local), settings.bandwidth)
        if (run := self.session.outcome.run) is None:
            return
        if run.family.delta:
            spread = (2 * run.problem.spread) ** 0.5 or 1.0
            self._delta.show(settings.delta or run.family.delta, spread / 1000, spread * 10)
        if run.problem.smoother and run.family.bandwidth:
            least, *_, most = run.problem.smoother.bandwidths
            self._bandwidth.show(settings.bandwidth or run.family.bandwidth, least, most)

    def _choose_scaling(self) -> None:
        self.change(
            "the scaling", scaling=self._kind.value if self._scaling.isChecked() else "none"
        )
