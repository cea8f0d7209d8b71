"""The menu items, shortcuts and context menus that edit the table, and Undo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from regression_studio.gui.editing.cell_typing import CellTyping
from regression_studio.gui.editing.cells import CellCommands
from regression_studio.gui.editing.columns import ColumnCommands
from regression_studio.gui.editing.whole_table import Pasting
from regression_studio.gui.panes.data_pane import DataPane
from regression_studio.gui.session import row_commands as rows
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import DELETE_KEYS, Menus, Shortcut
from regression_studio.gui.widgets.text import no_mnemonic

_Key = QKeySequence.StandardKey


class Editing(QObject):
    def __init__(self, menus: Menus, session: Session, pane: DataPane) -> None:
        super().__init__(pane)
        self._menus, self._session = menus, session
        _add_undo(menus, session)
        table = self._table = pane.table
        self._cells = CellCommands(self._session, table)
        self.pasting = Pasting(session, table, self._cells)
        self._columns = ColumnCommands(self._session, table)
        self._on_selection: list[QAction] = []
        self._menu = pane.edit_menu
        for add_group in (self._add_clipboard, self._add_rows, self._add_columns):
            add_group()
            self._menu.addSeparator()
        self._header_menu = QMenu(table)
        self._header_menu.setObjectName("headerMenu")
        self._pop_up_on(table.heading, self._show_header_menu)
        for widget in (table, table.verticalHeader()):
            self._pop_up_on(widget, self._show_table_menu)
        CellTyping(table, session.messages)
        menus.before_command = table.finish_typing
        for menu in (self._menu, self._header_menu):
            menu.aboutToShow.connect(table.finish_typing)
        table.rename_requested.connect(self._columns.ask_name)
        table.ran_off_end.connect(self._cells.append_row)
        self._session.document.selection_changed.connect(self._enable)
        self._session.document.study_changed.connect(self._enable)
        self._enable()

    def _add_clipboard(self) -> None:
        cells, add = self._cells, partial(self._add, "Edit", "clipboard")
        actions = [
            add("Cu&t", cells.cut, "cut", _Key.Cut),
            add("&Copy", cells.copy, "copy", _Key.Copy),
            add("&Delete", cells.delete, "delete"),
        ]
        actions[-1].setShortcuts(DELETE_KEYS)
        self._on_selection += actions
        add("&Paste", self.pasting.paste, "paste", _Key.Paste)
        for action in actions:
            # Elsewhere these keys belong to whatever has the focus.
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._table.addAction(action)
        select = partial(self._menus.add, "Edit", "select")
        select("Select &all rows", self._table.selectAll, name="selectAllAction")
        deselect = partial(rows.deselect, self._session)
        self._on_selection.append(select("Select &none", deselect, name="selectNoneAction"))

    def _add_rows(self) -> None:
        session, add = self._session, partial(self._add, "Data", "rows")
        add("&Add a row", self._cells.append_row, "addRow", "Ctrl+R")
        self._on_selection += [
            add("&Insert a row above", self._cells.insert_row, "insertRow"),
            add("Delete the selected &rows", partial(rows.delete_selected, session), "deleteRows"),
            add(
                "E&xclude the selected rows", partial(rows.exclude_selected, session), "excludeRows"
            ),
            add(
                "I&nclude the selected rows", partial(rows.include_selected, session), "includeRows"
            ),
        ]
        add("Exclude rows &where…", self._columns.ask_condition, "excludeWhere")
        split = partial(self._columns.ask_condition, splits=True)
        add("Train &on rows where…", split, "trainWhere")
        self._include_all = add(
            "Include e&very row", partial(rows.include_all, session), "includeAll"
        )

    def _add_columns(self) -> None:
        self._add("Data", "columns", "Add an &empty column", self._columns.add_empty, "addColumn")
        submenu = partial(self._menus.add_submenu, "Data", "columns")
        recipes, this = submenu("Add a co&mputed column"), submenu("T&his column")
        recipes.setObjectName("derivedMenu")
        this.setObjectName("columnMenu")
        self._columns.fill_recipes(recipes)
        this.aboutToShow.connect(lambda: self._columns.fill(this, self._table.current_name))
        self._menu.addActions([recipes.menuAction(), this.menuAction()])

    def _add(
        self,
        menu: str,
        group: str,
        text: str,
        command: Callable[[], object],
        name: str,
        shortcut: Shortcut | None = None,
    ) -> QAction:
        """To the menu bar, and to the table's own menu."""
        add = self._menus.add
        action = add(menu, group, text, command, name=f"{name}Action", shortcut=shortcut)
        self._menu.addAction(action)
        return action

    def _enable(self) -> None:
        settings = self._session.study.settings
        for action in self._on_selection:
            action.setEnabled(bool(len(self._session.document.selection)))
        self._include_all.setEnabled(bool(settings.excluded or settings.excluded_where))

    def _pop_up_on(self, widget: QWidget, show: Callable[[QPoint], None]) -> None:
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(show)

    def _show_header_menu(self, point: QPoint) -> None:
        heading, cells = self._table.heading, self._table.cells
        if (position := heading.logicalIndexAt(point)) >= 0 and cells.matrix is None:
            self._columns.fill(self._header_menu, cells.names[position])
            self._header_menu.popup(heading.mapToGlobal(point))

    def _show_table_menu(self, point: QPoint) -> None:
        table, cells = self._table, self._table.cells
        line = table.rowAt(point.y())
        if line >= 0 and (cells.selected is None or not cells.selected[cells.row_at(line)]):
            table.selectRow(line)
        self._menu.popup(table.viewport().mapToGlobal(point))


def _add_undo(menus: Menus, session: Session) -> None:
    document, add, keys = session.document, menus.add, QKeySequence.StandardKey
    editor = session.editor
    undo = add("Edit", "undo", "", editor.undo, name="undoAction", shortcut=keys.Undo)
    redo = add("Edit", "undo", "", document.redo, name="redoAction", shortcut=keys.Redo)

    def update() -> None:
        steps = ((undo, "&Undo", editor.undo_label), (redo, "&Redo", editor.redo_label))
        for action, verb, label in steps:
            action.setEnabled(label is not None)
            action.setText(f"{verb}: {no_mnemonic(label)}" if label else verb)

    document.changed.connect(update)
    editor.worker.activity_changed.connect(update)
    update()
