"""Asks for a report's title, author and comments, and for the sections that it should have."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from regression_studio.export.report import usual_title
from regression_studio.gui.session.states import States
from regression_studio.gui.widgets.form import Form
from regression_studio.gui.widgets.text import describe, set_applicable
from regression_studio.study.run import Run
from regression_studio.study.view_states import ReportState, Section

_SECTIONS: dict[Section, str] = {
    "verdict": "Verdict",
    "equation": "Equation",
    "coefficients": "Coefficients",
    "fit": "Plot of the fit",
    "cost": "Plot of the cost",
    "check": "Residuals or classes",
    "statistics": "Statistics",
    "settings": "Settings",
    "data": "Summary of the data",
    "notes": "Notes",
}


class ReportForm(Form):
    def __init__(self, window: QWidget, run: Run, states: States, then: Callable[[], None]) -> None:
        super().__init__(window, "reportForm", "Export a report", "Save…", lambda: None)
        self._states, state = states, states[ReportState]
        self._title = describe(QLineEdit(state.title), "reportTitle", "Title")
        self._title.setPlaceholderText(usual_title(run))
        self._author = describe(QLineEdit(state.author), "reportAuthor", "Author")
        self._comments = describe(QPlainTextEdit(state.comments), "reportComments", "Comments")
        self._comments.setTabChangesFocus(True)
        self._comments.setMaximumHeight(110)
        for field in (self._title, self._author, self._comments):
            self.add(field.accessibleName(), field)
        grid, self._ticks = QGridLayout(), {}
        for place, (section, text) in enumerate(_SECTIONS.items()):
            tick = self._ticks[section] = describe(QCheckBox(text), f"{section}Section", text)
            tick.setChecked(section not in state.leave_out)
            grid.addWidget(tick, place % 5, place // 5)
        if not run.method.iterative:
            self._ticks["cost"].setChecked(False)
            set_applicable(self._ticks["cost"], "This fit took no steps.")
        self.add("Sections", grid)
        self.rejected.connect(self._keep)
        self.accepted.connect(self._keep)
        self.accepted.connect(then)

    def _keep(self) -> None:
        before = self._states[ReportState].leave_out
        leave_out = tuple(
            section
            for section, tick in self._ticks.items()
            if (not tick.isChecked() if tick.isEnabled() else section in before)
        )
        self._states.change(
            ReportState,
            title=self._title.text(),
            author=self._author.text(),
            comments=self._comments.toPlainText(),
            leave_out=leave_out,
        )
