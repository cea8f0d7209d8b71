"""Applies the fit to another file, and saves that file's table with the predictions."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.export.csv_text import write_csv
from regression_studio.export.destination import check_destination
from regression_studio.export.tables import applied_table
from regression_studio.gui.exporting.exporter import Exporter, needs_finished_fit
from regression_studio.gui.files.opening import FILE_FILTERS
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.file_dialogs import ask_to_open
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.new_rows import reading_like
from regression_studio.study.run import Run

_TIP = "Predict for every row of another table. Columns are matched by name."


def _needs_usable_fit(run: Run | None) -> str | None:
    diverged = run is not None and run.status == "diverged"
    return "The run diverged, so there is no fit to apply." if diverged else needs_finished_fit(run)


class ApplyFit(QObject):
    def __init__(self, menus: Menus, session: Session) -> None:
        super().__init__(menus.window)
        self._window, self._session = menus.window, session
        self._exporter = Exporter(menus.window, session)
        text = "Apply this &fit to another file…"
        action = menus.add("File", "export", text, self._ask, name="applyFitAction")
        self._exporter.offer(action, _TIP, _needs_usable_fit)

    def _ask(self) -> None:
        run = self._session.run
        if run is None:
            return
        title, predict = "Choose a table to predict", partial(self._predict, run)
        ask_to_open(self._window, title, FILE_FILTERS, predict, self._exporter.folder)

    def _predict(self, run: Run, source: Path) -> None:
        def ask_where(table: Table) -> None:
            save = partial(self._save, source, table)
            self._exporter.ask("predictions", ["csv"], save, of=source.stem)

        self._exporter.submit(f"Reading {source.name}", partial(_applied, run, source), ask_where)

    def _save(self, source: Path, table: Table, path: Path) -> None:
        def write() -> str:
            check_destination(path, source)
            write_csv(path, table.columns)
            return " ".join(table.notes)

        self._exporter.write(path, write)


def _applied(run: Run, source: Path) -> Table:
    from regression_studio.api import read_table

    table = read_table(source, **reading_like(run))
    try:
        return applied_table(run, table)
    except InputError as error:
        raise InputError(f"In “{source.name}”: {error}") from error
