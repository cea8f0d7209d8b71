"""The data dock: the choice of columns, the table, and what was left out or assumed."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from regression_studio.explain.notes import left_out_sentence
from regression_studio.gui.panes.column_chooser import ColumnChooser
from regression_studio.gui.panes.exclusions import Exclusions
from regression_studio.gui.panes.table_view import DataTable
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.layout import boxed, column, row, scrolling
from regression_studio.gui.widgets.text import add_menu, button, describe, label, tool
from regression_studio.study.view_states import PanesState
from regression_studio.text.phrases import counted

_MARGIN_LETTERS = 2.8
_MOST_OF_THE_WINDOW = 0.42
_EDIT_TIP = "Change the rows and columns. To edit a cell, double-click it."
_WIDEN_TIP = "Widen this pane to show more of the table's columns, or narrow it again."
_MOST_NOTE_CHARACTERS = 20_000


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
        self._size = label(role="small", wrap=True, name="tableSizeLabel")
        self._notes = label(role="small", wrap=True, name="dataNotesLabel")
        self._notes_area = scrolling(column(self._notes, None))
        edit = tool("Edit ▾", "editTableButton", "Edit the table", _EDIT_TIP)
        self.edit_menu = add_menu(edit)
        """Filled by the editing menu."""
        self.widen_button = tool("↔", "widenTableButton", "Widen", _WIDEN_TIP)
        footer = row(self._size, self.widen_button, edit, spacing=0)
        footer.setStretch(0, 1)
        exclusions = Exclusions(session.document)
        self.body = column(
            self.tools,
            self.chooser,
            self._way_back(),
            self.table,
            footer,
            exclusions,
            self._notes_area,
        )
        self.body.setContentsMargins(10, 6, 10, 8)
        self.body.setStretchFactor(self.table, 1)
        self.setLayout(self.body)
        session.controls_outdated.connect(self._describe)
        session.theme.changed.connect(self._describe)
        self._describe()

    def wide_width(self) -> int:
        """Enough for all the table's columns, as far as the window can spare it."""
        table = self.table
        wanted = table.horizontalHeader().length() + table.verticalHeader().sizeHint().width()
        wanted += self._session.theme.pixels(_MARGIN_LETTERS)
        return min(wanted, round(_MOST_OF_THE_WINDOW * self.window().width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_notes()

    def _way_back(self) -> QFrame:
        """A heading for the solver's matrix, while that stands in for the data."""
        shown = self._session.states.field(PanesState, "solver_x")
        back = tool(
            "Back to data",
            "backToDataButton",
            "Show the data again",
            action=lambda: shown.set(False),
        )
        heading = boxed(row(label("Matrix X", "heading"), None, back, spacing=0))
        heading.hide()
        shown.changed.connect(lambda: heading.setVisible(shown.value))
        return heading

    def _describe(self) -> None:
        study, outcome = self._session.study, self._session.outcome
        table = study.table
        filled = table.row_count - len(table.blank_rows)
        size = counted(filled, "row")
        if outcome.run is not None and outcome.run.problem.row_count < filled:
            size = f"{outcome.run.problem.row_count:,} of {filled:,} fitted"
        self._size.setText(size)
        self.widen_button.setVisible(len(table.columns) > 2)
        self._size.setToolTip(f"{size}; {counted(len(table.columns), 'column')}")
        left_out = outcome.left_out if study.settings.features is None else {}
        text = "\n".join(filter(None, [left_out_sentence(left_out), *table.notes]))
        self._notes.setText(text[:_MOST_NOTE_CHARACTERS])
        self._notes_area.setVisible(bool(text))
        self._fit_notes()

    def _fit_notes(self) -> None:
        wanted = self._notes.heightForWidth(self.width() - 24) + 4
        most = min(self._session.theme.pixels(9), self.window().height() // 7)
        self._notes_area.setMaximumHeight(min(max(wanted, 0), most))
        self._notes_area.setMinimumHeight(min(max(wanted, 0), self._session.theme.pixels(1.2)))
