"""Applies the fit to another file, and saves that file's table with the predictions."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from regression_studio.data.missing_codes import MissingCodeQuestion, answered_like
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.export.csv_text import write_csv
from regression_studio.export.tables import applied_table
from regression_studio.files import check_destination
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
        predict = partial(self._predict, run, run.study.table.answers)
        title = "Choose a table to predict"
        ask_to_open(self._window, title, FILE_FILTERS, predict, self._exporter.folder)

    def _predict(self, run: Run, answers: Mapping[str, bool], source: Path) -> None:
        def go_on(outcome: Table | MissingCodeQuestion) -> None:
            if isinstance(outcome, Table):
                save = partial(self._save, source, outcome)
                self._exporter.ask("predictions", ["csv"], save, of=source.stem)
                return
            code = outcome.code
            offers = [
                (text, partial(self._predict, run, {**answers, code: is_missing}, source))
                for text, is_missing in outcome.choices
            ]
            self._session.messages.report(InputError(f"In “{source.name}”: {outcome}"), offers)

        work = partial(_applied, run, answers, source)
        self._exporter.submit(f"Reading {source.name}", work, go_on)

    def _save(self, source: Path, table: Table, path: Path) -> None:
        def write() -> str:
            check_destination(path, source)
            write_csv(path, table.columns)
            return " ".join(table.notes)

        self._exporter.write(path, write)


def _applied(run: Run, answers: Mapping[str, bool], source: Path) -> Table | MissingCodeQuestion:
    from regression_studio.api import read_table

    table = answered_like(read_table(source, **reading_like(run)), answers)
    try:
        return applied_table(run, table)
    except MissingCodeQuestion as question:
        return question
    except InputError as error:
        raise InputError(f"In “{source.name}”: {error}") from error
