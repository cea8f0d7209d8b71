"""The data dock: the choice of columns, the table, and what was left out or assumed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from regression_studio.explain.notes import left_out_sentence
from regression_studio.gui.panes.column_chooser import ColumnChooser
from regression_studio.gui.panes.table_view import DataTable
from regression_studio.gui.session import Session
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.text import button, describe, label


class DataPane(QFrame):
    open_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "card")
        open_button = button("Open…", self.open_requested.emit, "fix")
        describe(open_button, "openButton", "Open a file", "Open a CSV file, or drop it here.")
        self.tools = row(label("Data", "title"), None, open_button)
        self.chooser, self.table = ColumnChooser(session), DataTable(session)
        self._size = label(role="small", wrap=True)
        self._size.setObjectName("tableSizeLabel")
        self._notes = label(role="small", wrap=True)
        self._notes.setObjectName("dataNotesLabel")
        self._notes_area = scrolling(column(self._notes, None))
        self.body = column(self.tools, self.chooser, self.table, self._size, self._notes_area)
        self.body.setContentsMargins(10, 6, 10, 8)
        self.body.setStretchFactor(self.table, 1)
        self.setLayout(self.body)
        session.document.study_changed.connect(self._describe)
        session.outcome_changed.connect(self._describe)
        session.theme.changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        study, outcome = self._session.study, self._session.outcome
        table = study.table
        size = f"{table.row_count:,} rows × {len(table.columns):,} columns"
        if outcome.run is not None and outcome.run.problem.row_count < table.row_count:
            size += f"; {outcome.run.problem.row_count:,} fitted"
        self._size.setText(size)
        left_out = outcome.left_out if study.settings.features is None else {}
        text = "\n".join(filter(None, [left_out_sentence(left_out), *table.notes]))
        self._notes.setText(text)
        self._notes_area.setVisible(bool(text))
        wanted = self._notes.heightForWidth(max(self.width() - 24, 200)) + 4
        self._notes_area.setFixedHeight(min(max(wanted, 0), self._session.theme.pixels(7)))
