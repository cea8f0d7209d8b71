"""Makes data to order, and draws it again to show how much a fit varies."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout

from regression_studio.data.samples.generated import MAX_ROWS, SHAPES, generate
from regression_studio.data.samples.tables import recipe_of
from regression_studio.data.table import Table
from regression_studio.data.truth import Recipe
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.side_dialog import SideDialog
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import button, describe, label, set_applicable
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.study.view_states import MOST_EARLIER_DRAWS, DrawsState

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
    def __init__(self, session: Session, docks: Docks) -> None:
        super().__init__(session, docks, "generatorDialog", "Generate data")
        self._earlier = session.states.field(DrawsState, "earlier")
        truth = session.states.field(DrawsState, "truth")
        self._truth = switch(
            truth, "trueCurveToggle", "Show the true curve", _TIPS["truth"], "True curve"
        )
        self._go = describe(button("", self._go_on, "fix"), "drawButton", "Draw", _TIPS["again"])
        self._forget = button("Clear", lambda: self._earlier.set(()))
        describe(self._forget, "clearDrawsButton", "Clear the earlier fits", _TIPS["forget"])
        buttons = row(self._go, self._forget)
        buttons.setStretch(0, 1)
        card = boxed(column(self._make_form(), self._truth, spacing=8, margin=10), "card")
        introduction, hint = label(_INTRODUCTION, wrap=True), label(_HINT, "small", wrap=True)
        self.setLayout(column(introduction, card, buttons, hint, None, spacing=10, margin=12))

        self._earlier.changed.connect(self._refresh)
        session.document.study_changed.connect(self._refresh)
        session.document.replaced.connect(self._show_recipe)
        self._show_recipe()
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
    def _shown(self) -> Recipe | None:
        return recipe_of(self.session.study.table)

    def _show_recipe(self) -> None:
        if recipe := self._shown:
            self._shape.show_value(recipe.shape)
            self._rows.show_value(recipe.rows)
            self._noise.show_value(recipe.noise)
            self._seed.show_value(recipe.seed)
            with QSignalBlocker(self._outliers):
                self._outliers.setMaximum(recipe.rows)
            self._outliers.show_value(recipe.outliers)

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
        earlier: tuple[int, ...] = ()
        if before and before.shape == recipe.shape:
            settings = document.study.settings.replace(excluded=())
            if again and replace(before, seed=recipe.seed) == recipe:
                earlier = (*self._earlier.value, before.seed)[-MOST_EARLIER_DRAWS:]
        document.open(Study(table, settings), document.pins if before else ())
        self._earlier.set(earlier)

    def _refresh(self) -> None:
        draw = self._shown
        self._go.setText("Draw again" if draw else "Generate")
        self._go.setAccessibleName(self._go.text())
        set_applicable(
            self._forget, None if draw and self._earlier.value else "No earlier draws yet."
        )
