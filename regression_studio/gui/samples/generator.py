"""Makes data to order, and draws it again to show how much a fit varies."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout

from regression_studio.data.samples.generated import MAX_ROWS, SHAPES, Recipe, generate
from regression_studio.data.table import Table
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.side_dialog import SideDialog
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.samples.draw_layers import Draw, EarlierFits, TrueCurve
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.shared import Value
from regression_studio.gui.views.plot_view import LayeredView
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import button, describe, label, set_applicable
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

_MOST_EARLIER, _MOST_EARLIER_ROWS = 30, 3_000_000
_LARGEST_SEED = 999_999_999
_INTRODUCTION = "Make data from a curve that you know, and see how close the fit comes."
_HINT = "Draw again a few times, then raise the degree and watch the fits scatter."
_TIPS = {
    "shape": "The truth that the rows are scattered around.",
    "rows": "More rows pin the fit down, so it varies less between draws.",
    "noise": "The standard deviation of the scatter. With 0, two classes do not overlap.",
    "outliers": "How many rows are thrown far off the curve, or given the wrong class.",
    "seed": "The same seed always gives the same rows.",
    "truth": "Draw the curve, or the boundary, that the rows were made from.",
    "again": "New rows from the same truth. The earlier fits stay as faint curves.",
    "forget": "Take the fits to earlier draws off the plot.",
}


class Generator(SideDialog):
    def __init__(self, session: Session, stage: Stage, docks: Docks) -> None:
        super().__init__(session, docks, "generatorDialog", "Generate data")
        self._draw: Value[Draw | None] = Value(self, None)
        self._truth = describe(
            QCheckBox("Show the true curve"), "trueCurveToggle", "True curve", _TIPS["truth"]
        )
        self._truth.setChecked(True)
        self._truth.toggled.connect(lambda shown: self._amend(shows_truth=shown))
        self._go = describe(button("", self._go_on, "fix"), "drawButton", "Draw", _TIPS["again"])
        self._forget = button("Clear", lambda: self._amend(earlier=()))
        describe(self._forget, "clearDrawsButton", "Clear the earlier fits", _TIPS["forget"])
        buttons = row(self._go, self._forget)
        buttons.setStretch(0, 1)
        card = boxed(column(self._make_form(), self._truth, spacing=8, margin=10), "card")
        introduction, hint = label(_INTRODUCTION, wrap=True), label(_HINT, "small", wrap=True)
        self.setLayout(column(introduction, card, buttons, hint, None, spacing=10, margin=12))

        view = stage.view("fit")
        assert isinstance(view, LayeredView)
        view.add_layers([partial(TrueCurve, self._draw), partial(EarlierFits, self._draw)])
        view.redraw_on(self._draw.changed)
        self._draw.changed.connect(self._refresh)
        self.session.document.study_changed.connect(self._refresh)
        self._refresh()

    def _make_form(self) -> QFormLayout:
        shapes = [(shape.label, name) for name, shape in SHAPES.items()]
        self._shape = Choice(shapes, letters=12)
        self._shape.view().setMinimumWidth(self.session.theme.pixels(18))
        refuse = self.session.messages.report
        self._rows, self._outliers = WholeBox(refuse, 2, MAX_ROWS), WholeBox(refuse, 0, Recipe.rows)
        self._noise = NumberBox(refuse, 0, 100, step=0.25)
        self._seed = WholeBox(refuse, 0, _LARGEST_SEED)
        self._noise.show_value(Recipe.noise)
        self._rows.valueChanged.connect(self._outliers.setMaximum)
        self._rows.show_value(Recipe.rows)
        self._rows.setSingleStep(5)
        self._seed.show_value(Recipe.seed)
        form = QFormLayout()
        boxes = self._rows, self._noise, self._outliers, self._seed
        for name, box in zip(_TIPS, (self._shape, *boxes), strict=False):
            form.addRow(name.title(), describe(box, f"{name}Box", name.title(), _TIPS[name]))
        for changed in (self._shape.chosen, *(box.valueChanged for box in boxes)):
            changed.connect(self._follow_controls)
        return form

    @property
    def _shown(self) -> Draw | None:
        """The last draw, if it is still the document's table."""
        draw = self._draw.value
        return draw if draw and draw.table is self.session.study.table else None

    def _recipe(self) -> Recipe:
        rows, noise, outliers = self._rows.value(), self._noise.value(), self._outliers.value()
        return Recipe(self._shape.value, rows, noise, outliers, self._seed.value())

    def _follow_controls(self) -> None:
        if self._shown:
            self._generate(again=False)

    def _go_on(self) -> None:
        if self._shown:
            self._seed.show_value(self._seed.value() % _LARGEST_SEED + 1)
        self._generate(again=True)

    def _generate(self, again: bool) -> None:
        recipe = self._recipe()
        work, done = partial(generate, recipe), partial(self._adopt, recipe, again)
        self.session.jobs.request(self, work, done)

    def _adopt(self, recipe: Recipe, again: bool, table: Table) -> None:
        if not self.session.may_discard(partial(self._adopt, recipe, again, table)):
            return
        document, before = self.session.document, self._shown
        settings = Settings(degree=SHAPES[recipe.shape].degree)
        earlier: tuple[Table, ...] = ()
        if before and before.recipe.shape == recipe.shape:
            settings = document.study.settings.replace(excluded=())
            if again and replace(before.recipe, seed=recipe.seed) == recipe:
                kept = min(_MOST_EARLIER, _MOST_EARLIER_ROWS // recipe.rows)
                earlier = (*before.earlier, before.table)[-kept:]
        document.open(Study(table, settings), document.pins if before else ())
        self._draw.value = Draw(recipe, table, earlier, self._truth.isChecked())
        self._refresh()  # the plot follows when the new fit arrives

    def _amend(self, **changes: Any) -> None:
        if self._draw.value is not None:
            self._draw.set(replace(self._draw.value, **changes))

    def _refresh(self) -> None:
        draw = self._shown
        self._go.setText("Draw again" if draw else "Generate")
        self._go.setAccessibleName(self._go.text())
        set_applicable(self._forget, None if draw and draw.earlier else "No earlier draws yet.")
