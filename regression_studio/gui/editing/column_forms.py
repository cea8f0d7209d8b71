"""The dialogs that rename a column, compute a new one, and exclude rows by a condition."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from regression_studio.data.cells import parse_value, value_in
from regression_studio.data.derived import Derived, Operation, source_count
from regression_studio.data.edits import free_name
from regression_studio.errors import InputError
from regression_studio.explain.column_summary import SIGNS, brief
from regression_studio.gui.panes.table_view import shown_table
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.form import Form
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import describe, label
from regression_studio.limits import MAX_LEVELS
from regression_studio.study import editing
from regression_studio.study.roles import rows_matching
from regression_studio.study.settings import Condition
from regression_studio.study.study import Study
from regression_studio.text.phrases import shorten

_NUMBER_NAMES = {"power": "Exponent", "multiple": "Factor"}
_MOST_RENAMED = 16


def _choice(entries: list[tuple[str, Any]], name: str, spoken: str, value: Any = None) -> Choice:
    box = describe(Choice(entries, letters=8), name, spoken)
    box.setCurrentIndex(max(box.position(value), 0))
    return box


class RenameForm(Form):
    """For one column and its neighbours, since a file without headings needs them all named."""

    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent, "renameDialog", "Rename columns", "Rename", self._rename)
        self._session = session
        self._boxes: dict[str, QLineEdit] = {}
        table = shown_table(session.study)
        first = max(min(table.names.index(name), len(table.names) - _MOST_RENAMED), 0)
        for column in table.columns[first : first + _MOST_RENAMED]:
            box = describe(QLineEdit(column.name), "columnNameBox", f"Name of {column.name}")
            self._boxes[column.name] = box
            self.add(f"{shorten(column.name, 24)} ({brief(column)})", box)
        self._boxes[name].selectAll()
        self._boxes[name].setFocus()

    def _rename(self) -> None:
        taken, changes = set(shown_table(self._session.study).names), {}
        for old, box in self._boxes.items():
            if box.text() != old and (new := free_name(box.text(), taken - {old})) != old:
                taken, changes[old] = taken - {old} | {new}, new

        def work(study: Study) -> Study:
            for old, new in changes.items():
                study = editing.rename_column(study, name=old, new_name=new)
            return study

        self._session.editor.apply("Rename columns", work)


class DerivedForm(Form):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        operation: Operation,
        number: float,
        source: str | None,
    ) -> None:
        super().__init__(parent, "derivedDialog", "Add a computed column", "Add", self._add)
        self._session, self._operation = session, operation
        numeric = [(c.name, c.name) for c in shown_table(session.study).columns if c.kind != "text"]
        self._sources = [_choice(numeric, "sourceBox", "Column", source)]
        self.add("Column", self._sources[0])
        if source_count(operation) == 2:
            other = next((name for name, _ in numeric if name != self._sources[0].value), None)
            self._sources.append(_choice(numeric, "secondSourceBox", "Second column", other))
            self.add("Times" if operation == "product" else "Divided by", self._sources[1])
        self._number = describe(QLineEdit(f"{number:g}"), "numberBox", "Number")
        if operation in _NUMBER_NAMES:
            self.add(_NUMBER_NAMES[operation], self._number)
        self._name = describe(QLineEdit(), "columnNameBox", "Name")
        self._use = _choice([], "useBox", "What it is for")
        self.add("Name", self._name)
        self.add("Use it", self._use)
        for signal in (self._number.textChanged, *(box.chosen for box in self._sources)):
            signal.connect(self._suggest)
        self._suggest()

    def _recipe(self, name: str) -> Derived:
        sources = tuple(box.value for box in self._sources)
        if None in sources:
            raise InputError("The table has no numeric column to compute from.")
        top, slash, bottom = self._number.text().partition("/")
        divisor = parse_value(bottom) if slash else 1.0
        if not divisor:
            raise InputError("A fraction cannot have 0 below the line.")
        return Derived(name, self._operation, sources, parse_value(top) / divisor)

    def _suggest(self) -> None:
        try:
            recipe = self._recipe("")
        except InputError:
            return  # it is still being typed
        self._name.setPlaceholderText(recipe.formula())
        chosen, source = self._session.chosen, recipe.sources[0]
        uses = [("as another feature", "feature"), ("not yet", "unused")]
        if source == chosen.target:
            uses.insert(0, ("as the target", "instead"))
        elif source in (chosen.features or ()):
            uses.insert(1, (f"in place of {shorten(source)}", "instead"))
        if self._use.itemText(0) != uses[0][0]:
            self._use.offer([])  # a column must not slip in as a feature for its own source
        self._use.offer(uses)

    def _add(self) -> None:
        name = self._name.text().strip() or self._recipe("").formula()
        recipe = self._recipe(free_name(name, shown_table(self._session.study).names))
        work = partial(editing.add_derived, recipe=recipe, use=self._use.value)
        self._session.editor.apply("Add a computed column", work)


class ConditionForm(Form):
    def __init__(self, parent: QWidget, session: Session, name: str | None) -> None:
        super().__init__(parent, "conditionDialog", "Exclude rows", "Exclude", self._exclude)
        self._session, self._table = session, shown_table(session.study)
        self._column = _choice([(n, n) for n in self._table.names], "sourceBox", "Column", name)
        signs = [(sign, comparison) for comparison, sign in SIGNS.items()]
        self._comparison = describe(Choice(signs, letters=1), "comparisonBox", "Comparison")
        self._value = describe(QComboBox(editable=True), "valueBox", "Value")
        self._count = label(role="muted", wrap=True, name="matchLabel")
        line = row(self._column, self._comparison, self._value)
        line.setStretch(0, 1)
        line.setStretch(2, 1)
        self.add("Where", line)
        self.body.addWidget(self._count)
        self._column.chosen.connect(self._offer_values)
        self._comparison.chosen.connect(self._count_rows)
        self._value.editTextChanged.connect(self._count_rows)
        self._offer_values()
        self._value.setFocus()

    def _offer_values(self) -> None:
        column = self._table.column(self._column.value)
        self._comparison.show_value("=" if column.kind == "text" else ">")
        self._value.clear()
        self._value.addItems(column.levels[:MAX_LEVELS])
        self._count_rows()

    def _condition(self) -> Condition:
        column, text = self._table.column(self._column.value), self._value.currentText().strip()
        value = value_in(column, text) if column.kind == "number" else text
        return Condition(column.name, self._comparison.value, value)

    def _matches(self) -> int:
        return int(rows_matching(self._table, self._condition()).sum())

    def _count_rows(self) -> None:
        self.complain("")
        try:
            found = f"This picks {self._matches():,} of {self._table.row_count:,} rows. "
        except InputError:
            found = ""
        self._count.setText(f"{found}Excluded rows stay in the table, but are not fitted.")

    def _exclude(self) -> None:
        if not self._matches():
            raise InputError("No row meets that condition.")
        conditions = (*self._session.study.settings.excluded_where, self._condition())
        self._session.document.change(
            "Exclude rows", excluded_where=tuple(dict.fromkeys(conditions))
        )
