"""The commands on columns, and the menu of one column."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from regression_studio.data.table import Column
from regression_studio.gui.panes.shape_menu import add_shapes
from regression_studio.gui.panes.table_view import DataTable
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import add_entry
from regression_studio.limits import MAX_LEVELS
from regression_studio.study import editing
from regression_studio.text.phrases import shorten

_RECIPES = {
    "Logarithm…": "log({0})",
    "Power…": "{0}^2",
    "Root…": "sqrt({0})",
    "Reciprocal…": "1 / {0}",
    "Product of two columns…": "{0} * {1}",
    "Ratio of two columns…": "{0} / {1}",
    "Any expression…": "{0}",
}


class ColumnCommands:
    def __init__(self, session: Session, table: DataTable) -> None:
        self._session, self._table = session, table

    def add_empty(self) -> None:
        def visit() -> None:
            if self._session.study.table.row_count:
                self._table.go_to(self._table.cells.row_at(0), self._session.study.table.names[-1])

        self._session.editor.apply("Add a column", editing.add_column, visit)

    def ask_condition(self, name: str | None = None, splits: bool = False) -> None:
        from regression_studio.gui.editing.column_forms import ConditionForm

        name = name or self._table.current_name
        ConditionForm(self._table.window(), self._session, name, splits).open()

    def fill_recipes(self, menu: QMenu, source: str | None = None) -> None:
        for text, template in _RECIPES.items():
            add_entry(menu, text, partial(self._ask_recipe, template, source))

    def fill(self, menu: QMenu, name: str | None) -> None:
        """The menu of the column with this name."""
        menu.clear()
        menu.setToolTipsVisible(True)
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        if name is None:
            menu.addAction("Click a cell of the column first").setEnabled(False)
            return
        table, column = self._table, self._table.cells.table.column(name)
        add_entry(menu, "Sort upwards", partial(table.sort_by, name))
        add_entry(menu, "Sort downwards", partial(table.sort_by, name, True))
        unsort = add_entry(menu, "Original order", partial(table.sort_by, None))
        unsort.setEnabled(table.cells.order is not None)
        menu.addSeparator()
        shapes = menu.addMenu("Shape in the model")
        shapes.setToolTipsVisible(True)
        add_shapes(shapes, self._session, name)
        shapes.setEnabled(not shapes.isEmpty())
        self._fill_categories(menu, column)
        add_entry(menu, "Exclude rows where…", partial(self.ask_condition, name))
        if column.kind != "text":
            self.fill_recipes(menu.addMenu("Compute a column from it"), name)
        menu.addSeparator()
        add_entry(menu, "Rename…", partial(self.ask_name, name))
        work = partial(editing.delete_column, name=name)
        delete = partial(self._session.editor.apply, "Delete a column", work)
        add_entry(menu, f"Delete “{shorten(name, 24)}”", delete, "Columns computed from it go too.")

    def _fill_categories(self, menu: QMenu, column: Column) -> None:
        chosen, name = self._session.chosen, column.name
        categorical = name in chosen.categorical
        if column.kind == "number":
            work = partial(editing.set_categorical, name=name, categorical=not categorical)
            what = "Treat as numbers" if categorical else "Treat as categories"
            switch = partial(self._session.editor.apply, what, work)
            tip = "Its numbers are codes, such as 1 for north and 2 for south."
            add_entry(menu, "Treat as categories", switch, tip, checked=categorical)
        if column.faults:
            others = tuple(each for each in chosen.faults_as_missing if each != name)
            skipped = name in chosen.faults_as_missing
            what = "Treat unreadable cells as missing"
            names = others if skipped else (*others, name)
            change = partial(self._session.document.change, what, faults_as_missing=names)
            add_entry(menu, what, change, checked=skipped)
        run = self._session.outcome.run
        if name == chosen.target:
            if categorical or column.kind == "text" or (run and run.family.predicts_class):
                current = run.selection.positive_class if run else chosen.positive_class
                _offer_labels(menu, "Positive class", column, current, self._set_positive)
        elif categorical or column.kind == "text":
            fitted = run.selection.levels.get(name) if run else None
            current = fitted[0] if fitted else dict(chosen.baselines).get(name)
            _offer_labels(menu, "Baseline level", column, current, partial(self._set_base, name))

    def _set_positive(self, label: str) -> None:
        self._session.document.change("Change the positive class", positive_class=label)

    def _set_base(self, name: str, label: str) -> None:
        baselines = dict(self._session.study.settings.baselines) | {name: label}
        self._session.document.change("Change the baseline", baselines=tuple(baselines.items()))

    def ask_name(self, name: str) -> None:
        from regression_studio.gui.editing.column_forms import RenameForm

        RenameForm(self._table.window(), self._session, name).open()

    def _ask_recipe(self, template: str, source: str | None) -> None:
        from regression_studio.gui.editing.column_forms import DerivedForm

        features = self._session.chosen.features or (None,)
        source = source or self._table.current_name or features[0]
        DerivedForm(self._table.window(), self._session, template, source).open()


def _offer_labels(
    menu: QMenu, title: str, column: Column, current: str | None, choose: Callable[[str], None]
) -> None:
    submenu, labels = menu.addMenu(title), editing.labels_of(column)
    if not 0 < len(labels) <= MAX_LEVELS:
        submenu.addAction(f"It takes from 1 to {MAX_LEVELS} labels").setEnabled(False)
        return
    for label in labels:
        add_entry(submenu, shorten(label), partial(choose, label), checked=label == current)
