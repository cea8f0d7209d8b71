"""The dialogs that rename a column, compute a new one, and exclude rows by a condition."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from regression_studio.data.cells import holds_times, value_in
from regression_studio.data.edits import free_name
from regression_studio.errors import InputError
from regression_studio.explain.column_summary import brief
from regression_studio.expressions.parsing import ExpressionError, names_used
from regression_studio.expressions.writing import quoted_label, quoted_name
from regression_studio.gui.panes.table_view import shown_table
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.form import Form
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import describe, label
from regression_studio.limits import MAX_LEVELS
from regression_studio.study import editing
from regression_studio.study.roles import rows_matching
from regression_studio.study.study import Study
from regression_studio.text.numbers import exact
from regression_studio.text.phrases import shorten

_SIGNS = (">", "≥", "<", "≤", "=", "≠")
_EXPRESSION_TIP = "Columns, numbers, + - * / ^, and functions such as log, exp, sqrt and abs."
_CONDITION_TIP = "Join comparisons with and, or and not."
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


@contextmanager
def _marking_mistakes(box: QLineEdit) -> Iterator[None]:
    try:
        yield
    except ExpressionError as error:
        start, end = (len(box.text()[:i].encode("utf-16-le")) // 2 for i in error.span)
        box.setFocus()
        box.setSelection(start, end - start)
        raise InputError(error.cause) from None


class DerivedForm(Form):
    """Choosing columns fills in the template, and the expression can then be edited."""

    def __init__(
        self, parent: QWidget, session: Session, template: str, source: str | None
    ) -> None:
        super().__init__(parent, "derivedDialog", "Add a computed column", "Add", self._add)
        self._session, self._template = session, template
        numeric = [(c.name, c.name) for c in shown_table(session.study).columns if c.kind != "text"]
        self._sources = [_choice(numeric, "sourceBox", "Column", source)]
        self.add("Column", self._sources[0])
        if "{1}" in template:
            other = next((name for name, _ in numeric if name != self._sources[0].value), None)
            self._sources.append(_choice(numeric, "secondSourceBox", "Second column", other))
            self.add("Second column", self._sources[1])
        self._expression = describe(QLineEdit(), "expressionBox", "Expression", _EXPRESSION_TIP)
        self._name = describe(QLineEdit(), "columnNameBox", "Name")
        self._use = _choice([], "useBox", "What it is for")
        self.add("Expression", self._expression)
        self.add("Name", self._name)
        self.add("Use it", self._use)
        for box in self._sources:
            box.chosen.connect(self._fill_in)
        self._expression.textChanged.connect(self._suggest)
        self._fill_in()
        self._expression.selectAll()
        self._expression.setFocus()

    def _fill_in(self) -> None:
        names = [box.value for box in self._sources]
        if None not in names:
            self._expression.setText(self._template.format(*map(quoted_name, names)))

    def _suggest(self) -> None:
        self.complain("")
        text, table = self._expression.text(), shown_table(self._session.study)
        self._name.setPlaceholderText(text.replace("`", "").strip())
        columns = list(filter(None, map(table.named, names_used(text))))
        if not columns:
            return  # it is still being typed
        chosen, source = self._session.chosen, columns[0].name
        uses = [("as another feature", "feature"), ("not yet", "unused")]
        if source == chosen.target:
            uses.insert(0, ("as the target", "instead"))
        elif source in (chosen.features or ()):
            uses.insert(1, (f"in place of {shorten(source)}", "instead"))
        if self._use.itemText(0) != uses[0][0]:
            self._use.offer([])  # a column must not slip in as a feature for its own source
        self._use.offer(uses)

    def _add(self) -> None:
        name = self._name.text().strip() or self._name.placeholderText()
        with _marking_mistakes(self._expression):
            recipe = editing.new_derived(self._session.study, name, self._expression.text())
        work = partial(editing.add_derived, recipe=recipe, use=self._use.value or "unused")
        self._session.editor.apply("Add a computed column", work)


class ConditionForm(Form):
    """The three boxes write the condition, which can then be edited."""

    def __init__(self, parent: QWidget, session: Session, name: str | None, splits: bool) -> None:
        title, verb = ("Train on rows", "Split") if splits else ("Exclude rows", "Exclude")
        super().__init__(parent, "conditionDialog", title, verb, self._apply)
        self._session, self._table, self._splits = session, shown_table(session.study), splits
        self._column = _choice([(n, n) for n in self._table.names], "sourceBox", "Column", name)
        signs = [(sign, sign) for sign in _SIGNS]
        self._comparison = describe(Choice(signs, letters=1), "comparisonBox", "Comparison")
        self._value = describe(QComboBox(editable=True), "valueBox", "Value")
        self._condition = describe(QLineEdit(), "expressionBox", "Condition", _CONDITION_TIP)
        self._count = label(role="muted", wrap=True, name="matchLabel")
        line = row(self._column, self._comparison, self._value)
        line.setStretch(0, 1)
        line.setStretch(2, 1)
        self.add("Where", line)
        self.add("Condition", self._condition)
        self.body.addWidget(self._count)
        self._column.chosen.connect(self._offer_values)
        self._comparison.chosen.connect(self._write)
        self._value.editTextChanged.connect(self._write)
        self._condition.textChanged.connect(self._count_rows)
        self._offer_values()
        self._value.setFocus()

    def _offer_values(self) -> None:
        column = self._table.column(self._column.value)
        self._comparison.show_value("=" if column.kind == "text" else ">")
        self._value.clear()
        self._value.addItems(column.levels[:MAX_LEVELS])
        self._write()

    def _write(self) -> None:
        column, text = self._table.column(self._column.value), self._value.currentText().strip()
        value = quoted_label(text) if text else ""
        if column.kind == "number" and not holds_times(column):
            with suppress(InputError):  # in quotes, it is refused with its reason
                value = exact(value_in(column, text))
        self._condition.setText(f"{quoted_name(column.name)} {self._comparison.value} {value}")

    def _matches(self) -> int:
        return int(rows_matching(self._table, self._condition.text()).sum())

    def _count_rows(self) -> None:
        self.complain("")
        try:
            found = f"This picks {self._matches():,} of {self._table.row_count:,} rows. "
        except InputError:
            found = ""
        excluding = "Excluded rows stay in the table, but are not fitted."
        self._count.setText(found + ("The others are test rows." if self._splits else excluding))

    def _apply(self) -> None:
        with _marking_mistakes(self._condition):
            if not self._matches():
                raise InputError("No row meets that condition.")
        document, condition = self._session.document, self._condition.text().strip()
        if self._splits:
            document.change("Split the rows", split=condition)
        else:
            conditions = (*document.study.settings.excluded_where, condition)
            document.change("Exclude rows", excluded_where=tuple(dict.fromkeys(conditions)))
