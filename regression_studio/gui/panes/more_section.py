"""The rarer settings: penalties, weights, held-out rows, standard errors and conventions."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QToolButton, QWidget

from regression_studio.data.table import Column
from regression_studio.explain.unusual_settings import unusual_settings
from regression_studio.gui.panes.controls import Section, show_tick
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import tie
from regression_studio.gui.widgets.inputs import Choice, LogSlider
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import describe, label, set_applicable, tick
from regression_studio.limits import MAX_RESAMPLES, MIN_RESAMPLES
from regression_studio.study.settings import Settings
from regression_studio.study.view_states import PanesState

_RIDGE_TIP = (
    "Ridge adds λ Σθⱼ² / 2m to the cost, which pulls θ towards 0. It tames overfitting, and gives "
    "a singular problem one answer. 0 turns it off."
)
_INTERCEPT_TIP = "Leave out θ₀, so that the fit passes through the origin."
_VALIDATION_TIP = "Keep this share of the rows out of the fit, to see how it does on unseen data."
_LASSO_TIP = "A penalty on |θ|, which sets some coefficients to exactly 0 and so drops their terms."
_WEIGHTS_TIP = "A column that says how much each row counts. A weight of 2 counts as two rows."
_UNCERTAINTY_TIP = "A column of each y's standard deviation. Surer rows then count for more."
_MOST_COLUMNS_OFFERED = 500
_SPLIT_TIP = "A column that marks each row as train, validation or test; or as 1 or 0."
_SEED_TIP = "The same seed gives the same held-out rows, folds, batches and resamples."
_ERRORS_TIP = (
    "What standard errors, p-values, intervals and bands rest on. Robust errors allow noise of "
    "uneven size. The bootstrap refits to rows drawn at random."
)
_POWERS_TIP = (
    "Courses differ: take powers of the scaled columns, or of the raw ones and then scale."
)
_DDOF_TIP = "Courses differ on what the standard deviation used for scaling divides by."
_MOST_SPLIT_LABELS = 8
_FOR_TERMS = ("Penalty", "ridge", "lasso", "Conventions", "intercept", "powers", "ddof")


class MoreSection(Section):
    """Folded, it still shows each setting that bears on the fit."""

    refreshed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tip = "Ridge, the lasso, weights, held-out rows and more."
        self.button = describe(QToolButton(), "moreButton", "More settings", tip)
        self._unfolded = session.states.field(PanesState, "more_settings")
        tie(self.button, self._unfolded)
        self.button.setProperty("role", "fold")
        self._fields: list[str] = []
        """The setting that each row of the form holds, or its heading."""
        self._kept: set[str] = set()
        self._add_heading("Penalty")
        self._add_ridge()
        self._add_heading("Rows")
        self._add_weights()
        self._add_holding_out()
        self._add_heading("Statistics")
        self._add_errors()
        self._add_heading("Conventions")
        self._no_intercept = tick("No intercept", "noInterceptToggle", _INTERCEPT_TIP)
        self._no_intercept.toggled.connect(
            lambda on: self.change("the intercept", intercept=not on)
        )
        self._add("intercept", self._no_intercept)
        powers = Choice([("Scaled columns", "scaled"), ("Raw columns", "raw")])
        self._powers = describe(powers, "powersBox", "Take powers of", _POWERS_TIP)
        self._ddof = describe(Choice([("m − 1", 1), ("m", 0)]), "ddofBox", "Divisor", _DDOF_TIP)
        self.bind("powers", "the powers", self._powers)
        self.bind("ddof", "the standard deviation", self._ddof)
        self._add("powers", self._powers, "Powers of")
        self._add("ddof", self._ddof, "Sd divisor")
        session.document.replaced.connect(self._fold)
        self._unfolded.changed.connect(self._fold)
        self._fold()

    def shows(self, field: str) -> bool:
        return self._unfolded.value or field in self._kept

    def _fold(self) -> None:
        self.button.setText("▾ More" if self._unfolded.value else "▸ More")
        self._kept.clear()
        self.refresh()

    def _add(self, field: str, control: QWidget, caption: str = "") -> None:
        self._fields.append(field)
        if caption:
            self.add_row(caption, control)
        else:
            self.form.addRow(control)

    def _add_heading(self, text: str) -> None:
        heading = label(text, "heading")
        heading.setContentsMargins(0, 5 if self._fields else 0, 0, 0)
        self._add(text, heading)

    def _add_ridge(self) -> None:
        box = describe(NumberBox(self.refuse), "ridgeBox", "Ridge penalty λ", _RIDGE_TIP)
        slider = LogSlider(1e-4, 1e4, zero_at_left=True)
        self._ridge_slider = describe(slider, "ridgeSlider", "Ridge penalty λ", _RIDGE_TIP)
        self.bind("ridge", "λ", box)
        self.bind_slider("ridge", "λ", slider)
        self._add("ridge", box, "Ridge λ")
        self._add("ridge", slider)
        box = describe(NumberBox(self.refuse), "lassoBox", "Lasso penalty λ₁", _LASSO_TIP)
        slider = LogSlider(1e-4, 1e4, zero_at_left=True)
        self._lasso_slider = describe(slider, "lassoSlider", "Lasso penalty λ₁", _LASSO_TIP)
        self.bind("lasso", "λ₁", box)
        self.bind_slider("lasso", "λ₁", slider)
        self.session.shared.hurry_while_held(slider)
        self._add("lasso", box, "Lasso λ₁")
        self._add("lasso", slider)

    def _add_weights(self) -> None:
        self._weights = describe(Choice(), "weightsBox", "Column of weights", _WEIGHTS_TIP)
        self._errors = describe(Choice(), "uncertaintyBox", "Uncertainties", _UNCERTAINTY_TIP)
        self._weights.chosen.connect(lambda name: self.change("the weights", weights=name))
        self._errors.chosen.connect(lambda name: self.change("the uncertainties", uncertainty=name))
        self._add("weights", self._weights, "Weights")
        self._add("uncertainty", self._errors, "Error bars")

    def _show_weights(self, settings: Settings) -> None:
        columns = self.session.study.table.columns[:_MOST_COLUMNS_OFFERED]
        names = [c.name for c in columns if c.kind == "number" and c.name != settings.target]
        names += [each.name for each in settings.derived if each.name != settings.target]
        names += [name for name in settings.weight_columns if name not in names]
        for box, name in ((self._weights, settings.weights), (self._errors, settings.uncertainty)):
            box.offer([("No column", None), *((each, each) for each in names)])
            box.show_value(name)
        run = self.session.outcome.run
        if run and (enough := run.problem.emptying_lasso):
            self._lasso_slider.set_span(enough / 1000, enough * 1.2)
        self._lasso_slider.show_value(settings.lasso)

    def _add_holding_out(self) -> None:
        box = NumberBox(self.refuse, 0, 95, step=5)
        box.setSuffix(" %")
        self._validation = describe(box, "validationBox", "Share held out", _VALIDATION_TIP)
        self._split = describe(Choice(), "splitBox", "Split column", _SPLIT_TIP)
        box.valueChanged.connect(lambda share: self.change("the hold-out", validation=share / 100))
        self._split.chosen.connect(self._choose_split)
        self._add("validation", box, "Hold out")
        self._add("split", self._split, "Split by")
        seed = describe(WholeBox(self.refuse, 0, 2**31 - 1), "seedBox", "Seed", _SEED_TIP)
        self.bind("seed", "the seed", seed)
        self._add("seed", seed, "Seed")

    def _add_errors(self) -> None:
        kinds = [("Classical", "classical"), ("Robust (HC3)", "robust"), ("Bootstrap", "bootstrap")]
        box = describe(Choice(kinds), "errorsBox", "Standard errors", _ERRORS_TIP)
        count = WholeBox(self.refuse, MIN_RESAMPLES, MAX_RESAMPLES)
        self.bind("errors", "the standard errors", box)
        self.bind("resamples", "the resamples", describe(count, "resamplesBox", "Resamples"))
        self._add("errors", box, "Std. errors")
        self._add("resamples", count, "Resamples")

    def show_settings(self, settings: Settings) -> None:
        self._ridge_slider.set_span(1e-4, max(1e4, 100 * self.session.study.table.row_count))
        self._ridge_slider.show_value(settings.ridge)
        self._show_weights(settings)
        show_tick(self._no_intercept, not settings.intercept)
        self._validation.show_value(100 * settings.validation)
        by_column = "The split column already says which rows are held out."
        set_applicable(self._validation, None if settings.split is None else by_column)
        names = [
            column.name
            for column in self.session.study.table.columns
            if 0 < len(column.levels) <= _MOST_SPLIT_LABELS or _holds_truths(column)
        ]
        names += [settings.split] if settings.split and settings.split not in names else []
        self._split.offer([("No column", None), *((name, name) for name in names)])
        self._split.show_value(settings.split)
        no_column = "No column marks rows as train or test. See Data › Train on rows where."
        set_applicable(self._split, None if names else no_column)
        has_powers = settings.degree > 1 and settings.scaling != "none"
        set_applicable(self._powers, None if has_powers else "Needs scaling, and degree 2 or more.")
        has_sd = settings.scaling == "standard"
        set_applicable(self._ddof, None if has_sd else "Only standard scaling uses the sd.")
        # A control that is put back to its default stays, or it would vanish under the pointer.
        self._kept.update(unusual_settings(settings))
        for position, field in enumerate(self._fields):
            idle = field == "resamples" and settings.errors != "bootstrap"
            idle |= settings.equation is not None and field in _FOR_TERMS
            self.form.setRowVisible(position, self.shows(field) and not idle)
        self.refreshed.emit()

    def _choose_split(self, name: str | None) -> None:
        self.change("the split column", split=name, validation=0.0)


def _holds_truths(column: Column) -> bool:
    """Judged by its first rows, since this runs at every change."""
    return column.kind == "number" and set(column.values[:64].tolist()) <= {0, 1}
