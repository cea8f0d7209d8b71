"""The coefficient table and the statistics of the whole fit, at the run's last step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from regression_studio.analysis.summary import Statistic
from regression_studio.explain.coefficients import (
    CoefficientColumn,
    coefficient_columns,
    coefficients_caption,
    errors_sentence,
    fit_statistics,
    reason_for_dash,
)
from regression_studio.explain.equation import caveat, term_text
from regression_studio.explain.model_tests import term_test_table
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.menus import DELETE_KEYS
from regression_studio.gui.widgets.row_action import RowAction
from regression_studio.gui.widgets.text import button, describe, label, tooltip
from regression_studio.gui.widgets.text_table import Cell, TextTable, cells_of
from regression_studio.study.model_text import Drop, drop_of, drops
from regression_studio.study.run import Run
from regression_studio.study.view_states import CoefficientsState

_TESTS_TIP = (
    "Test each term of the formula, a factor or a curve as a whole, after all the others that do "
    "not contain it."
)
_BRIEF = {"lower": "CI from", "upper": "CI to"}
_HIDDEN = "More statistics shows every column."
_MARGINS = 36  # with a scroll bar
_NARROW_LETTERS = 32
_LOW_LETTERS = 12  # what all but the table's lines takes


@dataclass(frozen=True)
class _Tables:
    headings: list[Cell]
    terms: list[list[Cell]]
    statistics: list[list[Cell]]
    footnote: str
    essential: str
    """As much of the footnote as a low view must show."""
    drops: list[Drop | None]
    spare: Sequence[tuple[int, ...]] = ()
    """Sets of columns. The first that makes room enough is hidden."""


class CoefficientsView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = describe(TextTable(), "coefficientTable", "Coefficients")
        self.table.setAlternatingRowColors(True)
        self._tables = _Tables([], [], [], "", "", [])
        self.drop = RowAction(self.table, "✕", self._drop_tip)
        self.drop.clicked.connect(self._drop)
        by_key = self.table.addAction("Drop the term")
        by_key.setShortcuts(DELETE_KEYS)
        by_key.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        by_key.triggered.connect(lambda: self._drop(self.table.currentIndex().row()))
        self.statistics = describe(TextTable(), "statisticsTable", "Statistics of the fit")
        self._footnote = label(role="small", wrap=True, name="coefficientsFootnote")
        self._in_a_line = label(wrap=True)
        self._rare = self.follow(CoefficientsState, "more_statistics")
        more = switch(
            self._rare,
            "moreStatisticsButton",
            "More statistics",
            "Show every column, and the rarer statistics",
        )
        self._tests = self.follow(CoefficientsState, "term_tests")
        tests = self._tests_switch = switch(
            self._tests, "termTestsButton", "Term tests", _TESTS_TIP
        )
        copy = button("Copy", self.table.copy)
        describe(copy, "copyCoefficientsButton", "Copy", "Copy the table for a spreadsheet.")
        self._switches = row(tests, more, None, copy)
        tables, foot = row(self.table, self.statistics), row(self._footnote, self._switches)
        self._foot = foot
        tables.setStretch(0, 1)
        foot.setStretch(0, 1)
        self.body.addLayout(tables, 1)
        self._line_area = scrolling(column(self._in_a_line))
        self.body.addWidget(self._line_area)
        self.body.addLayout(foot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Short of room, the statistics go in a line, and then the spare columns give way."""
        table, tables, room = self.table, self._tables, self.width() - _MARGINS
        beside = room >= table.natural_width() + self.drop.width + self.statistics.width()
        keeps_p = self.width() >= self.theme.pixels(_NARROW_LETTERS)
        table.fit_into(room, tables.spare[: -1 if keeps_p else None], self.drop.width)
        hint = _HIDDEN * table.horizontalHeader().sectionsHidden()
        whole = f"{tables.footnote} {hint}".strip()
        low = self.height() < self.theme.pixels(_LOW_LETTERS + 1.7 * min(len(tables.terms), 12))
        self._footnote.setText(tables.essential if low else whole)
        self._footnote.setVisible(bool(self._footnote.text()))
        table.horizontalHeader().setToolTip(tooltip(whole))
        self.statistics.setVisible(beside and bool(self.statistics.lines))
        self._line_area.setVisible(not beside)
        lines = 3 if low else 8
        most = lines * self._in_a_line.fontMetrics().lineSpacing()
        self._line_area.setFixedHeight(min(self._in_a_line.heightForWidth(room), most) + 2)
        roomy = self.width() >= self._switches.sizeHint().width() + self.theme.pixels(24)
        ways = QBoxLayout.Direction
        self._foot.setDirection(ways.LeftToRight if roomy else ways.TopToBottom)

    def needs(self, run: Run) -> str | None:
        return None if run.finished else "The statistics need a finished run."

    def show_run(self, run: Run) -> None:
        self._tests_switch.setVisible(run.family.has_terms)
        tests = self._tests.value and run.family.has_terms
        self.request(partial(_tabulate, run, self._rare.value, tests), self._show, slow=tests)

    def _drop_tip(self, line: int) -> str:
        drop = self._tables.drops[line]
        return f"Drop {drop.what} from the model. (Delete)" if drop else ""

    def _drop(self, line: int) -> None:
        if line >= 0 and (drop := self._tables.drops[line]):
            self.session.trial.edit("Drop a term", drop.work, self.session.refuse)

    def _show(self, tables: _Tables) -> None:
        self._tables = tables
        self.table.fill(tables.headings, tables.terms)
        self.statistics.fill([Cell("Whole fit"), Cell("Value")], tables.statistics)
        self.statistics.setFixedWidth(self.statistics.horizontalHeader().length() + 12)
        pairs = (f"{name.shown}: {value.shown}" for name, value in tables.statistics)
        self._in_a_line.setText("   ·   ".join(pair.replace(" ", "\u00a0") for pair in pairs))
        reasons = (f"{name.shown}: {v.tip}" for name, v in tables.statistics if v.value is None)
        self._in_a_line.setToolTip(tooltip("\n".join(reasons)))
        self._arrange()


def _tabulate(run: Run, rare: bool, tests: bool) -> _Tables:
    statistics = [_statistic_line(s) for s in fit_statistics(run) if rare or not s.rare]
    if tests:
        table = term_test_table(run, 4)
        footnote = next((f"Dashes: {reason}" for reason in table.reasons), table.caption)
        named = {group.name: drop_of(group) for group in run.selection.groups(run.settings)}
        droppable = [*map(named.get, run.term_tests)]
        return _Tables(*cells_of(table), statistics, footnote, footnote, droppable)
    by_place, term_count = drops(run), run.problem.design.term_count
    columns = [each for each in coefficient_columns(run) if rare or not each.rare]
    terms = [
        [_name_cell(run, term), *(_term_cell(run, each, term) for each in columns)]
        for term in range(len(run.problem.coefficient_names))
    ]
    reasons = (cell.tip for line in terms for cell in line[:3] if cell.value is None)
    sentences = caveat(run.final), next((f"Dashes: {reason}" for reason in reasons), None)
    warning = " ".join(filter(None, sentences))
    return _Tables(
        [Cell("Term"), *(Cell(c.heading, written=_BRIEF.get(c.key, "")) for c in columns)],
        terms,
        statistics,
        warning or coefficients_caption(run),
        warning or errors_sentence(run),
        [by_place.get(line % term_count) for line in range(len(terms))],
        () if rare else _spare([each.key for each in columns]),
    )


def _spare(keys: list[str]) -> list[tuple[int, ...]]:
    """t or z, the interval, both, all that follows the standard error but p, and at last p."""
    test, lower, upper = (1 + keys.index(key) for key in ("statistic", "lower", "upper"))
    end = len(keys) + 1
    return [
        (test,),
        (lower, upper),
        (test, lower, upper),
        (test, *range(lower, end)),
        (*range(test, end),),
    ]


def _name_cell(run: Run, term: int) -> Cell:
    """Shown as in the equation, and copied as the exports spell it."""
    design = run.problem.design
    score, place = divmod(term, design.term_count)
    shown = term_text(design, design.terms[place]) or "intercept"
    if classes := run.family.score_names:
        shown = f"{classes[score + 1]}: {shown}"
    return Cell(run.problem.coefficient_names[term], shown, written=shown)


def _term_cell(run: Run, column: CoefficientColumn, term: int) -> Cell:
    if reason := reason_for_dash(run, column, term):
        return Cell(None, reason, digits=4)
    return Cell(float(column.values[term]), digits=4, written=column.text(term))


def _statistic_line(statistic: Statistic) -> list[Cell]:
    return [
        Cell(statistic.label, statistic.tip),
        Cell(statistic.value, statistic.reason or "", 4, statistic.text(4)),
    ]
