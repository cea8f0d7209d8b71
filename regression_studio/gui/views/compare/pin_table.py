"""The list of pinned runs under the current one, where they are renamed and removed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from regression_studio.explain.comparing import duration, standing
from regression_studio.explain.rounding import shown_cost
from regression_studio.explain.verdict import verdict
from regression_studio.gui.session.session import Session
from regression_studio.gui.theme import Colour
from regression_studio.gui.widgets.menus import DELETE_KEYS
from regression_studio.gui.widgets.text import tooltip
from regression_studio.study.run import Run
from regression_studio.text.numbers import DASH, number

_HEADINGS = {
    "Run": "Double-click a pinned run's name to change it.",
    "Steps": "The iterations taken.",
    "Time": "The steps taken, times the measured time of one step over the rows, as a textbook "
    "states the method. A tall table is timed on a sample of its rows, and the time scaled up.",
    "Cost J": "The cost on the training rows at the last step.",
    "Minimum": "How far from the least known cost the run ended.",
}
_LEAST_WIDTHS = {2: 26, 3: 40}
"""In letters, for the table to show its times and its costs."""


@dataclass(frozen=True)
class Entry:
    name: str
    colour: Colour
    run: Run | None
    seconds: float | None
    """The time of all its steps, once measured."""
    remark: str = ""
    """Why it is greyed."""


class PinTable(QTableWidget):
    """Its first line is the current run."""

    def __init__(self, session: Session) -> None:
        super().__init__(0, len(_HEADINGS))
        self._session = session
        self.entries: Sequence[Entry] = ()
        for column, (text, tip) in enumerate(_HEADINGS.items()):
            heading = _item(column)
            heading.setText(text)
            heading.setToolTip(tooltip(tip))
            self.setHorizontalHeaderItem(column, heading)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setHighlightSections(False)
        self.setStyleSheet("QTableView::item { padding-left: 6px; }")
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(40)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._add_actions()
        self.itemChanged.connect(self._rename)
        self.itemSelectionChanged.connect(self._enable_actions)
        session.playback.run_changed.connect(self._empty_without_run)
        self._enable_actions()

    @property
    def full_height(self) -> int:
        return self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 4

    def fit_columns(self, width: int) -> None:
        """The costs give way, and then the times, so that the names can be read."""
        for column, letters in _LEAST_WIDTHS.items():
            self.setColumnHidden(column, width < self._session.theme.pixels(letters))

    def fill(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.ensurePolished()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        with QSignalBlocker(self):
            self.setRowCount(len(entries))
            for line, entry in enumerate(entries):
                self._fill_line(line, entry)
        self._enable_actions()

    def _empty_without_run(self) -> None:
        """Nothing refills it then, so its actions would go to pins that have moved or gone."""
        if self._session.run is None:
            self.fill(())

    def _fill_line(self, line: int, entry: Entry) -> None:
        theme, font = self._session.theme, self.font()
        font.setItalic(bool(entry.remark))
        for column, (text, tip) in enumerate(_cells(entry)):
            # Items are kept, so that a name being typed outlives a refresh.
            if (item := self.item(line, column)) is None:
                item = _item(column, editable=line > 0 and column == 0)
                self.setItem(line, column, item)
            item.setText(text)
            item.setToolTip(tooltip(f"{tip}\n{entry.remark}".strip()))
            item.setForeground(theme.colour("muted" if entry.remark else "text"))
            item.setFont(font)
            if not column:
                swatch = theme.colour(entry.colour, 0.45 if entry.remark else 1.0)
                item.setData(Qt.ItemDataRole.DecorationRole, swatch)

    def _add_actions(self) -> None:
        session = self._session
        back = self._add(
            "Go back to this run", "returnToPinAction", self._on(session.pins.return_to)
        )
        rename = self._add("Rename", "renamePinAction", self._start_renaming)
        remove = self._add("Remove", "removePinAction", self._on(session.pins.remove))
        remove.setShortcuts(DELETE_KEYS)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._for_one = back, rename, remove
        self._for_all = self._add("Remove all", "removeAllPinsAction", session.pins.remove_all)

    def _add(self, text: str, name: str, act: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.setObjectName(name)
        action.triggered.connect(lambda: act())
        self.addAction(action)
        return action

    def _on(self, edit: Callable[[int], None]) -> Callable[[], None]:
        return lambda: edit(self.currentRow() - 1)

    def _enable_actions(self) -> None:
        for action in self._for_one:
            action.setEnabled(self.currentRow() > 0)
        self._for_all.setEnabled(self.rowCount() > 1)

    def _start_renaming(self) -> None:
        self.edit(self.model().index(self.currentRow(), 0))

    def _rename(self, item: QTableWidgetItem) -> None:
        line, name = item.row(), item.text()
        with QSignalBlocker(self):
            item.setText(self.entries[line].name)  # in case the new name is refused
        self._session.pins.rename(line - 1, name)


def _item(column: int, editable: bool = False) -> QTableWidgetItem:
    item = QTableWidgetItem()
    side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(flags | Qt.ItemFlag.ItemIsEditable if editable else flags)
    return item


def _cells(entry: Entry) -> list[tuple[str, str]]:
    """Each column's text and tooltip."""
    run = entry.run
    if run is None or not run.finished:
        return [(entry.name, entry.name), *[(DASH, "")] * (len(_HEADINGS) - 1)]
    return [
        (entry.name, entry.name),
        (f"{run.last_step:,}" if run.method.iterative else "none", ""),
        (duration(entry.seconds) if entry.seconds else DASH, ""),
        (number(shown_cost(run.final)), ""),
        (standing(run), verdict(run).text),
    ]
