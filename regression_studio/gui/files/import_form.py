"""The import options: every guess about a file can be overridden, with a live preview."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from regression_studio.data.options import GUESS, Area, ReadOptions
from regression_studio.data.reading.files import first_lines, preview_file, sheet_names
from regression_studio.data.reading.rows import Row
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.files.source_grid import SourceGrid
from regression_studio.gui.panes.table_grid import TableGrid
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.form import Form
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.number_boxes import WholeBox
from regression_studio.gui.widgets.text import describe, label

_GUESS = "Guess"
_SEPARATORS = {name: name for name in ("comma", "semicolon", "tab", "pipe", "space")}
_ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Thai": "cp874",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Western, on a Mac": "mac-roman",
}
_CHOICES: dict[str, tuple[str, list[tuple[str, Any]]]] = {
    "row_names": ("Row names", [("In the first field", True), ("None", False)]),
    "decimal": ("Decimal mark", [("Point: 1.5", "."), ("Comma: 1,5", ",")]),
    "dates": ("Dates", [("Day first: 31/12/2020", "dmy"), ("Month first: 12/31/2020", "mdy")]),
    "exact_labels": ("Labels", [("Ignore case", False), ("Exact: AA is not Aa", True)]),
    "ignore_marks": ("Marks, as in 35.5*", [("Not numbers", False), ("Ignore them", True)]),
}
_HOW_TO_POINT = "Drag over the table, or click its first cell. Click the number of each header row."
_ROW_NAMES_TIP = "Whether a header that is one name short stands over row names."
_PREVIEW_ROWS = 50


def _texts(box: QLineEdit) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, box.text().split(";"))))


class _NamedText(QComboBox):
    """Any text, with the usual ones listed by name."""

    def __init__(self, names: dict[str, str], text: str | None) -> None:
        super().__init__(editable=True)
        self._names = {_GUESS: "", **names}
        self.addItems(list(self._names))
        self.setEditText(next((k for k, v in names.items() if v == text), text or _GUESS))

    @property
    def value(self) -> str | None:
        return self._names.get(self.currentText(), self.currentText()) or None


class ImportForm(Form):
    def __init__(
        self, parent: QWidget, session: Session, opener: Opener, path: Path, options: ReadOptions
    ) -> None:
        super().__init__(
            parent, "importDialog", f"Import options – {path.name}", "Open", self._open
        )
        self._jobs, self._opener, self._path, self._given = session.jobs, opener, path, options
        self._build_fields(session, options)
        self._arrange_fields()
        self._source = describe(SourceGrid(session.theme), "sourceTable", "The file")
        self._source.area_chosen.connect(self._point_at)
        self._source.header_chosen.connect(self._point_at)
        self._grid = describe(TableGrid(session.theme), "previewTable", "Preview")
        self._notes = label(role="small", wrap=True, name="previewNotesLabel")
        notes = scrolling(column(self._notes, None))
        notes.setFixedHeight(session.theme.pixels(4.5))
        written = column(
            label("As it is written", "heading"), self._source, label(_HOW_TO_POINT, "small")
        )
        first_rows = label(f"The first {_PREVIEW_ROWS} rows.", "small")
        read = column(label("As it would be read", "heading"), self._grid, first_rows)
        grids = row(written, read, spacing=14)
        grids.setStretch(0, 1)
        grids.setStretch(1, 1)
        self.body.addLayout(grids, 1)
        self.body.addWidget(notes)
        self.resize(1000, 620)
        self.finished.connect(self._stop)
        is_open = session.document.state.source == (path, options)
        self._offer_tables(session.study.table.choices if is_open else (), options.table)
        self._jobs.request(
            (self, "sheets"), partial(sheet_names, path), self._offer_sheets, self._refuse
        )

    def _build_fields(self, session: Session, options: ReadOptions) -> None:
        self._sheet = describe(Choice(letters=14), "sheetBox", "Sheet")
        self._sheet.chosen.connect(self._change_sheet)
        self._table = describe(Choice(letters=14), "tableBox", "Table")
        tip = "How letters are stored. Any encoding that Python names can be typed."
        encoding = _NamedText(_ENCODINGS, options.encoding)
        self._encoding = describe(encoding, "encodingBox", "Encoding", tip)
        tip = "What stands between the cells. Any one character can be typed."
        separator = _NamedText(_SEPARATORS, options.separator)
        self._separator = describe(separator, "separatorBox", "Separator", tip)
        skip = WholeBox(session.messages.report, -1, 1_000_000)
        self._skip = describe(skip, "skipBox", "Lines above the table")
        self._skip.setSpecialValueText(_GUESS)
        self._skip.show_value(-1 if options.skip_rows is None else options.skip_rows)
        tip = "Where the table is, headings included: B3:F40, B3:F (to the end) or 3:40 (lines)."
        self._cells = describe(QLineEdit(options.cells or ""), "cellsBox", "Cells", tip)
        self._cells.setPlaceholderText(_GUESS)
        self._cells.setClearButtonEnabled(True)
        self._header = describe(Choice(letters=14), "headerBox", "Headings")
        self._show_header(options.header_rows or (options.header and 1))
        tip = "Texts that mean “no value”, besides the usual ones. Put semicolons between them."
        self._missing = describe(
            QLineEdit("; ".join(options.missing)), "missingBox", "Also missing", tip
        )
        self._missing.setPlaceholderText("such as -999; absent")
        tip = "Values that only look like codes for “no value”. Put semicolons between them."
        self._not_missing = describe(
            QLineEdit("; ".join(options.not_missing)), "notMissingBox", "Not missing", tip
        )
        self._not_missing.setPlaceholderText("such as NA; -999")
        self._choices = {}
        for field, (text, entries) in _CHOICES.items():
            guess = [(_GUESS, None)] if getattr(GUESS, field) is None else []
            box = self._choices[field] = Choice([*guess, *entries], letters=14)
            describe(box, f"{field}Box", text).show_value(getattr(options, field))
        describe(self._choices["row_names"], "rowNamesBox", "Row names", _ROW_NAMES_TIP)
        for signal in (self._skip.valueChanged, self._table.chosen):
            signal.connect(self._forget_cells)
        self._cells.textChanged.connect(self._use_cells)
        for signal in (
            self._encoding.editTextChanged,
            self._separator.editTextChanged,
            self._missing.textChanged,
            self._not_missing.textChanged,
            *(box.chosen for box in (self._header, *self._choices.values())),
        ):
            signal.connect(self._preview)

    def _arrange_fields(self) -> None:
        choices = self._choices
        groups: tuple[tuple[QWidget, ...], ...] = (
            (self._sheet, self._encoding, self._separator, self._table, self._skip),
            (self._cells, self._header, choices["row_names"], choices["exact_labels"]),
            (
                choices["decimal"],
                choices["dates"],
                choices["ignore_marks"],
                self._missing,
                self._not_missing,
            ),
        )
        forms = [QFormLayout() for _ in groups]
        for form, fields in zip(forms, groups, strict=True):
            form.setSpacing(6)
            for field in fields:
                form.addRow(field.accessibleName(), field)
        self._left = forms[0]
        self._left.setRowVisible(self._sheet, False)
        self.body.addLayout(row(*forms, spacing=24))

    def options(self) -> ReadOptions:
        header_rows = self._header.value
        return replace(
            self._given,
            sheet=self._sheet.value,
            table=self._table.value,
            encoding=self._encoding.value,
            separator=self._separator.value,
            skip_rows=None if self._skip.value() < 0 else self._skip.value(),
            cells=self._cells.text().strip() or None,
            header=False if header_rows == 0 else None,
            header_rows=header_rows or None,
            missing=_texts(self._missing),
            not_missing=_texts(self._not_missing),
            **{field: box.value for field, box in self._choices.items()},
        )

    def _show_header(self, rows: int | None) -> None:
        several = [(f"In the first {n} rows", n) for n in range(2, max(4, rows or 0) + 1)]
        self._header.offer([(_GUESS, None), ("In the first row", 1), *several, ("None", 0)])
        self._header.show_value(rows)

    def _point_at(self, area: Area, header_rows: int | None = None) -> None:
        self._show_header(header_rows)
        with QSignalBlocker(self._cells):
            self._cells.setText(str(area))
        self._use_cells()

    def _use_cells(self) -> None:
        """The range replaces the other ways to say where the table is."""
        self._skip.show_value(-1)
        self._table.show_value(None)
        self._preview()

    def _forget_cells(self) -> None:
        with QSignalBlocker(self._cells):
            self._cells.clear()
        self._preview()

    def _change_sheet(self) -> None:
        self._offer_tables((), None)
        self._forget_cells()

    def _offer_sheets(self, names: tuple[str, ...]) -> None:
        self._sheet.offer([(_GUESS, GUESS.sheet), *((name, name) for name in names)])
        self._sheet.show_value(self._given.sheet if self._given.sheet in names else None)
        self._left.setRowVisible(self._sheet, bool(names))
        for field in (self._encoding, self._separator):
            self._left.setRowVisible(field, not names)
        self._preview()

    def _offer_tables(self, names: tuple[str, ...], chosen: int | None) -> None:
        names += ("",) * ((chosen or 1) - len(names))
        self._table.offer(
            [(f"{n} {name}", n if n > 1 else None) for n, name in enumerate(names, 1)]
        )
        self._table.show_value(chosen if chosen != 1 else None)
        self._left.setRowVisible(self._table, len(names) > 1)

    def _preview(self) -> None:
        options = self.options()
        work = partial(preview_file, self._path, options, _PREVIEW_ROWS)
        self._jobs.request((self, "preview"), work, self._show, self._refuse)
        work_on_lines = partial(first_lines, self._path, options)
        self._jobs.request((self, "lines"), work_on_lines, self._show_lines, self._refuse)

    def _show_lines(self, rows: list[Row]) -> None:
        options = self.options()
        with suppress(InputError):  # The preview says what is wrong with a half-typed range.
            area = options.area if options.cells or options.skip_rows is not None else None
            self._source.show_lines(rows, area, options.header_rows or 0)

    def _show(self, table: Table, problem: str = "") -> None:
        self._grid.cells.set_table(table)
        self._grid.size_cells()
        self._grid.repaint_all()
        if len(table.choices) >= self._table.count():  # A preview may stop before the last.
            self._offer_tables(table.choices, self._table.value)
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
        for job in ("sheets", "preview", "lines"):
            self._jobs.cancel((self, job))
