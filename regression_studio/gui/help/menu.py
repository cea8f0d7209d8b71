"""The Help menu: the manual, the shortcuts, and About. Its windows are loaded on first use."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, qVersion
from PySide6.QtGui import QAction

from regression_studio import __version__
from regression_studio.gui.preferences import APP_NAME
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus
from regression_studio.resources import manual_folder, resource_path

if TYPE_CHECKING:
    from regression_studio.gui.help.reader import Reader


class HelpMenu(QObject):
    def __init__(self, menus: Menus, session: Session) -> None:
        super().__init__(menus.window)
        self._window, self._session = menus.window, session
        add = partial(menus.add, "Help")
        add("manual", "&Manual", self.show_manual, name="manualAction", shortcut="F1")
        keys = "&Keyboard shortcuts"
        add("manual", keys, self.show_shortcuts, name="shortcutsAction", shortcut="Ctrl+/")
        about = add("about", f"&About {APP_NAME}", self.show_about, name="aboutAction")
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def show_manual(self) -> None:
        from regression_studio.gui.help.reader import manual_pages

        if pages := manual_pages():
            self._reader("manualWindow", f"{APP_NAME} manual", pages)
        else:
            self._session.messages.show("This copy was installed without its manual.")

    def show_term(self, heading: str) -> None:
        from regression_studio.gui.help.reader import Reader

        self.show_manual()
        for reader in self._window.findChildren(Reader, "manualWindow"):
            if reader.isVisible():
                reader.turn_to(manual_folder() / "glossary.md", heading)

    def show_shortcuts(self) -> None:
        from regression_studio.gui.help.shortcuts import shortcut_page

        if reader := self._reader("shortcutsWindow", "Keyboard shortcuts"):
            reader.page.show_markdown(shortcut_page(self._window), Path())

    def show_about(self) -> None:
        if reader := self._reader("aboutWindow", f"About {APP_NAME}"):
            notices = resource_path("notices.md")
            heading = f"# {APP_NAME} {__version__}\n\nRunning on Qt {qVersion()}. "
            heading += "It uses no network, and stands on the work credited here.\n\n"
            reader.page.show_markdown(heading + notices.read_text(encoding="utf-8"), notices)

    def _reader(self, name: str, title: str, pages: Sequence[Path] = ()) -> "Reader | None":
        """A new window; or None where it was open already, and has been brought forward."""
        from regression_studio.gui.help.reader import Reader

        for known in self._window.findChildren(Reader, name):
            if known.isVisible():
                known.raise_()
                known.activateWindow()
                return None
        reader = Reader(self._window, self._session.theme, title, pages)
        reader.setObjectName(name)
        reader.show()
        return reader
