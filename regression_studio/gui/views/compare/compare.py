"""Pinned runs side by side: a race of the methods, a ladder of α, or the user's own."""

from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu

from regression_studio.design.design import Design
from regression_studio.explain.comparing import absence
from regression_studio.gui.session.pins import LADDER_TIP, PIN_TIP, RACE_TIP
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.compare.model_table import ModelTable, different_models, tabulate
from regression_studio.gui.views.compare.pin_table import Entry, PinTable
from regression_studio.gui.views.compare.race_plot import RacePlot
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import add_menu, button, describe, label, tool
from regression_studio.scenes.comparison import why_not_on
from regression_studio.scenes.timing import seconds_per_step
from regression_studio.solvers.method import StepOptions
from regression_studio.solvers.registry import METHODS
from regression_studio.study.pins import RACERS
from regression_studio.study.run import Run
from regression_studio.study.view_states import CompareState
from regression_studio.text.phrases import shorten

_CHART_LETTERS = 30
_INVITATION = (
    "Nothing to compare yet.\n\nPin keeps this run while you change the settings.\n"
    "Race pins one run for each method.\nα ladder pins five learning rates."
)
_AGAINST_TIP = "Steps differ in how long they take, so the fewest need not be the fastest."
_MODELS_TIP = "Set the different models side by side, fitted to the rows that they share."
_HEIGHT_TIP = "J − least J is drawn on a log axis, where steady convergence is a straight line."


class CompareView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._paces: WeakKeyDictionary[Design, dict[tuple[str, int], float]] = WeakKeyDictionary()
        self.table = describe(PinTable(session), "pinTable", "Pinned runs")
        self._remark = describe(
            label(role="small", wrap=True), "pinRemark", "About the pinned runs"
        )
        self.plot = RacePlot(session.theme)
        self.models = ModelTable()
        self._models_differ = False
        self._add_tools()
        self._add_body()
        self.table.itemSelectionChanged.connect(self._show_remark)
        self.redraw_on(session.pins.changed)

    def _add_tools(self) -> None:
        session = self.session
        pin = button("Pin", session.pins.pin_run, "fix")
        ladder = button("α ladder", session.pins.try_rates)
        self._flipped = self.states.field(CompareState, "plot")
        self._flipped.changed.connect(self._arrange)
        self._flip = switch(self._flipped, "racePlotToggle", "Plot", "Show the costs as a plot.")
        self.tools.addWidget(describe(pin, "pinButton", "Pin this run", PIN_TIP))
        self.tools.addWidget(describe(button("Race", self._race), "raceButton", "Race", RACE_TIP))
        racers = self._add_menu("▾", "racersButton", "Choose the methods that race.")
        names = dict.fromkeys([*RACERS, *METHODS])
        self._racers = {name: self._add_racer(racers, name) for name in names}
        self.tools.addWidget(describe(ladder, "ladderButton", "Try learning rates", LADDER_TIP))
        self.tools.addStretch(1)
        self._side_by_side = self.follow(CompareState, "models")
        self._models_switch = switch(self._side_by_side, "modelsToggle", "Models", _MODELS_TIP)
        self.tools.addWidget(self._models_switch)
        self.tools.addWidget(self._flip)
        edits = self._add_menu("Edit ▾", "editPinButton", "Act on the selected pinned run.")
        edits.addActions(self.table.actions())

    def _add_menu(self, text: str, name: str, tip: str) -> QMenu:
        self.tools.addWidget(opener := tool(text, name, tip))
        return add_menu(opener)

    def _add_racer(self, menu: QMenu, name: str) -> QAction:
        action = QAction(METHODS[name].label, menu, checkable=True, checked=name in RACERS)
        action.setObjectName(f"{name}RacerOption")
        action.toggled.connect(self._race)
        menu.addAction(action)
        return action

    def _add_body(self) -> None:
        heights = Choice([("J − least J", True), ("Cost J", False)], letters=9)
        against = Choice([("iteration", False), ("time", True)], letters=7)
        self._as_gaps = describe(heights, "raceHeightBox", "What is plotted", _HEIGHT_TIP)
        self._by_time = describe(against, "raceAgainstBox", "Plot against", _AGAINST_TIP)
        heights.chosen.connect(self.follow(CompareState, "gaps").set)
        against.chosen.connect(self.follow(CompareState, "by_time").set)
        choices = row(heights, label("against", "muted"), against, None)
        self._chart = boxed(column(choices, self.plot, spacing=2))
        self._list = boxed(column(self.table, self._remark, spacing=2))
        self.body.addWidget(self._list)
        self.body.addWidget(self._chart, 1)
        self.body.addWidget(self.models, 1)
        self._invitation = label(_INVITATION, "muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body.addWidget(self._invitation, 1)
        self._arrange()

    def show_run(self, run: Run) -> None:
        for name, racer in self._racers.items():
            racer.setEnabled(not METHODS[name].refusal(run.family, run.settings.lasso))
        self._compare_models(run)
        self._fill(run)
        runs = [entry.run for entry in self.table.entries if entry.run and entry.run.finished]
        if untimed := {(r.problem.design, _pace_key(r)): r for r in runs if not self._pace(r)}:
            timed = list(untimed.values())
            self.request(partial(_time, timed), partial(self._keep, run, timed), slow=True)

    def _compare_models(self, run: Run) -> None:
        pinned = [(pin.name, pin.run) for pin in self.session.pins.solved]
        models = different_models([("Current run", run), *pinned])
        self._models_differ = len(models) > 1
        if self._models_differ and self._side_by_side.value:
            self.models.wait()
            inputs = [(name, each.problem) for name, each in models], run.settings.seed
            work = partial(tabulate, models, run.settings)
            self.request(work, self.models.show_models, key="models", inputs=inputs, slow=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """With little room, the table and the plot take turns."""
        alone = not self.session.document.pins
        spare = self.height() - self.table.full_height
        roomy = alone or spare >= self.theme.pixels(_CHART_LETTERS)
        self._invitation.setVisible(alone)
        models = self._models_differ and self._side_by_side.value
        self._models_switch.setVisible(self._models_differ)
        self.models.setVisible(models)
        self._flip.setVisible(not (roomy or models))
        self._chart.setVisible(not (alone or models) and (roomy or self._flipped.value))
        self._list.setVisible(roomy or not (models or self._flipped.value))
        self.table.fit_columns(self.width())
        self.table.setMaximumHeight(self.table.full_height if roomy else self.height())

    def _fill(self, run: Run) -> None:
        entries = [Entry("Current run", "fit", run, self._seconds(run))]
        for pin in self.session.document.pins:
            found = self.session.pins.outcome(pin.study)
            if isinstance(found, str):
                entries.append(Entry(pin.name, pin.colour, None, None, found))
            else:
                remark = absence(found, run)
                entries.append(Entry(pin.name, pin.colour, found, self._seconds(found), remark))
        self.table.fill(entries)
        drawn = [
            e for e in entries if e.run and e.run.finished and not why_not_on("cost", e.run, run)
        ]
        state = self.states[CompareState]
        self._by_time.show_value(state.by_time)
        self._as_gaps.show_value(state.gaps)
        self.plot.show_entries(drawn, state.by_time, state.gaps)
        self._show_remark()
        self._arrange()

    def _show_remark(self) -> None:
        entries, line = self.table.entries, self.table.currentRow()
        greyed = [entry for entry in (*entries[line : line + 1], *entries) if entry.remark]
        text = f"{shorten(greyed[0].name, 24)} — {greyed[0].remark}" if greyed else ""
        self._remark.setText(text)
        self._remark.setVisible(bool(text))

    def _race(self) -> None:
        names = [name for name, action in self._racers.items() if action.isChecked()]
        self.session.pins.race(names)

    def _pace(self, run: Run) -> float | None:
        return self._paces.get(run.problem.design, {}).get(_pace_key(run))

    def _seconds(self, run: Run) -> float | None:
        pace = self._pace(run)
        return pace and pace * (run.last_step if run.method.iterative else 1)

    def _keep(self, current: Run, runs: list[Run], paces: list[float]) -> None:
        for run, pace in zip(runs, paces, strict=True):
            self._paces.setdefault(run.problem.design, {})[_pace_key(run)] = pace
        self._fill(current)


def _pace_key(run: Run) -> tuple[str, int]:
    """Runs on one design that share this take the same time over a step."""
    return f"{run.settings.model} {run.method.name}", run.settings.batch_size


def _time(runs: list[Run]) -> list[float]:
    return [
        seconds_per_step(run.problem, run.method, StepOptions(0.0, run.settings.batch_size))
        for run in runs
    ]
