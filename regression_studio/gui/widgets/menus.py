"""The menu bar, which the other packages fill. A menu with nothing in it does not show."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from regression_studio.gui.widgets.text import no_mnemonic, tooltip

# Each menu's groups, in order. A line is drawn between groups.
_GROUPS = {
    "File": ("open", "save", "export", "quit"),
    "Edit": ("undo", "clipboard", "select"),
    "Data": ("source", "rows", "columns", "model"),
    "View": ("playback", "views", "compare", "panes", "present"),
    "Learn": ("lessons", "steps", "tools"),
    "Help": ("manual", "about"),
}

Shortcut = str | QKeySequence.StandardKey
# Qt's standard Delete includes Ctrl+D on X11, which in a spreadsheet fills down.
DELETE_KEYS = [QKeySequence("Del"), QKeySequence("Backspace")]


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self.window = window
        """The parent for whatever a menu item opens."""
        self.before_command: Callable[[], None] = lambda: None
        """Called as a menu opens, and before a command that is reached by its shortcut."""
        self._menus: dict[str, QMenu] = {}
        self._group_ends: dict[tuple[str, str], QAction] = {}
        for title, groups in _GROUPS.items():
            menu = self._menus[title] = window.menuBar().addMenu(f"&{title}")
            menu.setToolTipsVisible(True)
            menu.menuAction().setVisible(False)
            menu.aboutToShow.connect(lambda: self.before_command())
            for group in groups:
                self._group_ends[title, group] = menu.addSeparator()

    def add(
        self,
        menu: str,
        group: str,
        text: str,
        action: Callable[..., object],
        *,
        name: str,
        shortcut: Shortcut | None = None,
        tip: str = "",
        checked: bool | None = None,
    ) -> QAction:
        """With `checked` it is a tick, and `action` is given the new state; else nothing."""
        item = QAction(text, self.window)
        item.setObjectName(name)
        item.setToolTip(tooltip(tip))
        if isinstance(shortcut, str):
            item.setShortcut(QKeySequence(shortcut))
        elif shortcut is not None:
            item.setShortcuts(shortcut)
        if checked is None:
            item.triggered.connect(lambda: (self.before_command(), action()))
        else:
            item.setCheckable(True)
            item.setChecked(checked)
            item.toggled.connect(action)
        self.place(menu, group, item)
        return item

    def add_submenu(self, menu: str, group: str, text: str) -> QMenu:
        submenu = QMenu(text, self._menus[menu])
        submenu.setToolTipsVisible(True)
        self.place(menu, group, submenu.menuAction())
        return submenu

    def place(self, menu: str, group: str, item: QAction) -> None:
        self._menus[menu].insertAction(self._group_ends[menu, group], item)
        self._menus[menu].menuAction().setVisible(True)
        self.window.addAction(item)  # so that its shortcut works with the menu bar hidden


def add_entry(
    menu: QMenu,
    text: str,
    action: Callable[[], object],
    tip: str = "",
    *,
    checked: bool | None = None,
) -> QAction:
    item = menu.addAction(no_mnemonic(text))
    item.setToolTip(tooltip(tip))
    item.setCheckable(checked is not None)
    item.setChecked(bool(checked))
    item.triggered.connect(lambda: action())
    return item
