"""The import options: every guess about a file can be overridden, with a live preview."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.files import preview_file, sheet_names
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.panes.table_grid import TableGrid
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.form import Form
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.number_boxes import WholeBox
from regression_studio.gui.widgets.text import describe, label

_GUESS = "Guess"
_SEPARATORS = (_GUESS, "comma", "semicolon", "tab", "pipe", "space")
_CHOICES: dict[str, tuple[str, list[tuple[str, Any]]]] = {
    "header": ("Headings", [("In the first row", True), ("None", False)]),
    "decimal": ("Decimal mark", [("Point: 1.5", "."), ("Comma: 1,5", ",")]),
    "dates": ("Dates", [("Day first: 31/12/2020", "dmy"), ("Month first: 12/31/2020", "mdy")]),
}
_PREVIEW_ROWS = 50


class ImportForm(Form):
    def __init__(
        self, parent: QWidget, session: Session, opener: Opener, path: Path, options: ReadOptions
    ) -> None:
        super().__init__(
            parent, "importDialog", f"Import options – {path.name}", "Open", self._open
        )
        self._jobs, self._opener, self._path = session.jobs, opener, path
        self._refuse_typed = session.messages.report
        self._sheet = describe(Choice(letters=14), "sheetBox", "Sheet")
        self._wanted_sheet = options.sheet
        self._build_fields(options)
        self._grid = describe(TableGrid(session.theme), "previewTable", "Preview")
        self._notes = label(role="small", wrap=True)
        self._notes.setObjectName("previewNotesLabel")
        notes = scrolling(column(self._notes, None))
        notes.setFixedHeight(session.theme.pixels(4.5))
        self.body.addWidget(
            label(f"The first {_PREVIEW_ROWS} rows, as they would be read", "heading")
        )
        self.body.addWidget(self._grid, 1)
        self.body.addWidget(notes)
        self.resize(760, 560)
        self.finished.connect(self._stop)
        self._jobs.request(
            (self, "sheets"), partial(sheet_names, path), self._offer_sheets, self._refuse
        )

    def _build_fields(self, options: ReadOptions) -> None:
        tip = "What stands between the cells. Any one character can be typed."
        self._separator = describe(QComboBox(editable=True), "separatorBox", "Separator", tip)
        self._separator.addItems(_SEPARATORS)
        self._separator.setEditText(options.separator or _GUESS)
        skip = WholeBox(self._refuse_typed, -1, 1_000_000)
        self._skip = describe(skip, "skipBox", "Lines above the table")
        self._skip.setSpecialValueText(_GUESS)
        self._skip.show_value(-1 if options.skip_rows is None else options.skip_rows)
        tip = "Texts that mean “no value”, besides the usual ones. Put semicolons between them."
        self._missing = describe(
            QLineEdit("; ".join(options.missing)), "missingBox", "Missing", tip
        )
        self._missing.setPlaceholderText("such as -999; absent")
        self._choices = {}
        for field, (text, entries) in _CHOICES.items():
            box = self._choices[field] = Choice([(_GUESS, None), *entries], letters=14)
            describe(box, f"{field}Box", text).show_value(getattr(options, field))
        self._left, right = QFormLayout(), QFormLayout()
        self._left.addRow("Sheet", self._sheet)
        self._left.addRow("Separator", self._separator)
        self._left.addRow("Lines above the table", self._skip)
        self._left.addRow("Headings", self._choices["header"])
        self._left.setRowVisible(self._sheet, False)
        right.addRow("Decimal mark", self._choices["decimal"])
        right.addRow("Dates", self._choices["dates"])
        right.addRow("Also missing", self._missing)
        self.body.addLayout(row(self._left, right, spacing=24))
        changes = (
            self._separator.editTextChanged,
            self._skip.valueChanged,
            self._missing.textChanged,
        )
        for signal in (
            *changes,
            self._sheet.chosen,
            *(box.chosen for box in self._choices.values()),
        ):
            signal.connect(self._preview)

    def options(self) -> ReadOptions:
        separator = self._separator.currentText()
        return ReadOptions(
            separator=None if separator in ("", _GUESS) else separator,
            skip_rows=None if self._skip.value() < 0 else self._skip.value(),
            sheet=self._sheet.value,
            missing=tuple(filter(None, map(str.strip, self._missing.text().split(";")))),
            **{field: box.value for field, box in self._choices.items()},
        )

    def _offer_sheets(self, names: tuple[str, ...]) -> None:
        self._sheet.offer([(_GUESS, GUESS.sheet), *((name, name) for name in names)])
        self._sheet.show_value(self._wanted_sheet if self._wanted_sheet in names else None)
        self._left.setRowVisible(self._sheet, bool(names))
        self._left.setRowVisible(self._separator, not names)
        self._preview()

    def _preview(self) -> None:
        work = partial(preview_file, self._path, self.options(), _PREVIEW_ROWS)
        self._jobs.request((self, "preview"), work, self._show, self._refuse)

    def _show(self, table: Table, problem: str = "") -> None:
        self._grid.cells.set_table(table)
        self._grid.size_cells()
        self._grid.repaint_all()
        doubts = [each.ambiguity for each in table.columns if each.ambiguity]
        self._notes.setText("\n".join([*doubts[:3], *table.notes]))
        self.complain(problem)
        self.ok.setEnabled(not problem)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._show(Table(()), str(error))

    def _open(self) -> None:
        self._opener.open(self._path, self.options())

    def _stop(self) -> None:
        for job in ("sheets", "preview"):
            self._jobs.cancel((self, job))
