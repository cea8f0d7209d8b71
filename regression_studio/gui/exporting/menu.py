"""File ▸ Export: the report, the script, the tables and the equation."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.explain.equation import caveat
from regression_studio.export import equations, spreadsheet, tables
from regression_studio.export.csv_text import write_csv
from regression_studio.gui.exporting.exporter import (
    Exporter,
    Obstacle,
    needs_finished_fit,
    needs_fit,
)
from regression_studio.gui.exporting.plot_menu import PlotExports
from regression_studio.gui.exporting.relay import Relay
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.run import Frame, Run

_TABLES = (
    ("predictions", "Every row with its prediction and residual.", tables.predictions_table),
    ("coefficients", "Each term with its standard error and p-value.", tables.coefficients_table),
    ("cost history", "J at every iteration.", tables.cost_history_table),
)
_FORMULA_TIP = "It is for row 2 of a sheet that holds the table from cell A1, headings included."
_EQUATIONS = (
    ("Text", "As &text", "It has every digit.", equations.as_text),
    ("Latex", "As &LaTeX", "Paste it between $ signs.", equations.as_latex),
    ("Formula", "As a &spreadsheet formula", _FORMULA_TIP, spreadsheet.as_formula),
)


class ExportMenu(QObject):
    def __init__(self, menus: Menus, session: Session, stage: Stage) -> None:
        super().__init__(menus.window)
        self._session = session
        self._exporter = Exporter(menus.window, session)
        menu = menus.add_submenu("File", "export", "&Export")
        plots = PlotExports(session, stage, self._exporter, menu)
        tip = "One web page with the data, settings, verdict, equation, coefficients and plots."
        self._add(menu, "exportReport", "&Report…", tip, self._ask_report)
        ask = partial(self._ask, "script", "py", self._write_script)
        self._add(menu, "exportScript", "Python &script…", "Repeats this fit in numpy.", ask)
        menu.addSeparator()
        for what, tip, make in _TABLES:
            ask = partial(self._ask, what, "csv", partial(self._write_table, make))
            name = "export" + what.title().replace(" ", "")
            self._add(menu, name, f"{what.capitalize()} as CSV…", tip, ask)
        menu.addSeparator()
        plots.add_animation(menu)

        menu = menus.add_submenu("File", "export", "&Copy the equation")
        for name, text, tip, write in _EQUATIONS:
            copy = partial(self._copy_equation, write, tip)
            self._add(menu, f"copyEquation{name}", text, tip, copy, needs_fit)

    def _add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        tip: str,
        act: Callable[[], None],
        obstacle: Obstacle = needs_finished_fit,
    ) -> None:
        action = menu.addAction(text, act)
        action.setObjectName(f"{name}Action")
        self._exporter.offer(action, tip, obstacle)

    def _ask(self, what: str, suffix: str, write: Callable[[Run, Path], None]) -> None:
        if run := self._session.run:
            self._exporter.ask(what, [suffix], partial(write, run))

    def _ask_report(self) -> None:
        from regression_studio.gui.exporting.report_form import ReportForm

        if run := self._session.run:
            then = partial(self._ask, "report", "html", self._write_report)
            ReportForm(self._exporter.window, run, self._session.states, then).open()

    def _write_report(self, run: Run, path: Path) -> None:
        from regression_studio.export.report import write_report
        from regression_studio.gui.exporting.figures import report_figures

        states = self._session.states.all
        relay = Relay(self._exporter, report_figures(run, states), "Drawing the report")
        self._exporter.write(path, lambda: write_report(run, list(relay), path, states), relay)

    def _write_script(self, run: Run, path: Path) -> None:
        from regression_studio.export.script import write_script

        state, letters = self._session.document.state, self._session.states.letters
        source = state.source[0] if state.source else state.path

        def write() -> str | None:
            if beside := write_script(run, path, source, letters):
                return f"It reads its data from “{beside.name}”, so keep the two together."
            return None

        self._exporter.write(path, write)

    def _write_table(self, make: Callable[[Run], Table], run: Run, path: Path) -> None:
        def write() -> str | None:
            write_csv(path, make(run).columns)
            return caveat(run.final)

        self._exporter.write(path, write)

    def _copy_equation(self, write: Callable[[Frame], str], tip: str) -> None:
        messages, frame = self._session.messages, self._session.frame
        if frame is None:
            return
        try:
            QGuiApplication.clipboard().setText(write(frame))
        except InputError as error:
            messages.report(error)
        else:
            messages.show(" ".join(filter(None, ["Copied the equation.", tip, caveat(frame)])))
