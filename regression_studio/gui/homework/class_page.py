"""A whole class's marks, in the checker. They are made again whenever the fit changes."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from regression_studio.errors import InputError
from regression_studio.export.csv_text import write_csv
from regression_studio.files import check_destination, printable
from regression_studio.gui.files.writer import Writer
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.file_dialogs import ask_to_save
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.gui.widgets.text_table import Cell, TextTable
from regression_studio.homework.marking import Mark, mark_answers, mark_columns, summary
from regression_studio.study.run import Run


class ClassPage(QWidget):
    chosen = Signal(object)
    """The `Mark` of the row that is current."""

    def __init__(self, session: Session, window: QWidget, leave: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._writer = session, Writer(window, session)
        self.paths: Sequence[Path] = ()
        self._marks: list[Mark] = []
        self._chosen_path: Path | None = None
        self._summary = label(wrap=True, name="marksSummary")
        self._table = table = describe(TextTable(), "marksTable", "Marks")
        table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
        table.selectionModel().currentRowChanged.connect(lambda index: self._choose(index.row()))
        self._save = describe(button("Save CSV…", self._ask_to_save), "saveMarksButton", "Save CSV")
        self._stop = describe(button("Cancel", self._cancel), "cancelMarksButton", "Cancel marking")
        back = describe(button("Back", leave), "oneAnswerButton", "Back", "Check one answer.")
        words = scrolling(column(self._summary, None))
        words.setMinimumHeight(session.theme.pixels(5))
        layout = column(row(back, None, self._stop, self._save), words, table)
        layout.setStretchFactor(words, 1)
        layout.setStretchFactor(table, 4)
        self.setLayout(layout)

    def mark(self, run: Run) -> None:
        self.clear("Marking…")
        self._save.hide()
        self._stop.show()
        work = partial(_marked, run, self.paths)
        self._session.jobs.request(
            self, work, self._show, self._refuse, slow=True, cancelled=self._cancel
        )

    def clear(self, reason: str = "") -> None:
        self._session.jobs.cancel(self)
        self._marks = []
        self._summary.setText(reason)
        self._table.fill([], [])
        self._save.setEnabled(False)
        self._stop.hide()
        self._save.show()

    def _cancel(self) -> None:
        self.clear("Cancelled. Go back, and choose the answers to mark them again.")

    def _refuse(self, error: Exception) -> None:
        self.clear(str(error) if isinstance(error, InputError) else "The marking failed.")
        if not isinstance(error, InputError):
            self._session.messages.report(error)

    def _show(self, marked: tuple[list[Mark], list[list[Cell]], str]) -> None:
        marks, lines, words = marked
        self.clear(words)
        self._marks = marks
        self._table.fill([Cell("File"), Cell("Finding")], lines)
        self._table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._save.setEnabled(True)
        paths = [mark.path for mark in marks]
        self._table.selectRow(paths.index(self._chosen_path) if self._chosen_path in paths else 0)

    def _choose(self, position: int) -> None:
        if 0 <= position < len(self._marks):
            self._chosen_path = self._marks[position].path
            self.chosen.emit(self._marks[position])

    def _ask_to_save(self) -> None:
        save, folder = partial(self._write, self._marks), self.paths[0].parent
        ask_to_save(self, "Save the marks", {".csv": "CSV"}, save, folder, stem="marks")

    def _write(self, marks: list[Mark], path: Path) -> None:
        def write() -> None:
            check_destination(path, *(mark.path for mark in marks))
            write_csv(path, mark_columns(marks))

        messages, work = self._session.messages, self._writer.sparing_sources(path, write)
        saved = f"Saved the marks as “{printable(path.name)}”."
        self._writer.submit("Saving marks", work, lambda _: messages.show(saved), messages.report)


def _marked(run: Run, paths: Sequence[Path]) -> tuple[list[Mark], list[list[Cell]], str]:
    marks = mark_answers(run, paths)
    # The start that all the paths share tells no student from another.
    levels = zip(*(mark.path.parent.parts for mark in marks), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    names = (printable(str(Path(*mark.path.parts[shared:]))) for mark in marks)
    lines = [
        [Cell(name, name), Cell(mark.finding, mark.explanation)]
        for name, mark in zip(names, marks, strict=True)
    ]
    return marks, lines, f"{summary(marks)}."
