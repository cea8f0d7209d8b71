"""Opening a file by dialog, by dropping it on the window, or from the recent files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog

from regression_studio.gui.preferences import preferences
from regression_studio.gui.widgets.text import no_mnemonic, tooltip

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

FILE_FILTERS = (
    "Tables and studies (*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods *.regstudio)",
    "All files (*)",
)
_MOST_RECENT = 10


def recent_files() -> list[Path]:
    stored = preferences().value("recentFiles") or []
    names = stored if isinstance(stored, list) else [stored]  # a list of one is stored bare
    return [Path(str(name)) for name in names]


def remember_file(path: Path) -> None:
    newest = path.absolute()
    paths = [newest, *(known for known in recent_files() if known != newest)]
    preferences().setValue("recentFiles", [str(known) for known in paths[:_MOST_RECENT]])


class Opening(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        menus, keys = window.menus, QKeySequence.StandardKey
        menus.add("File", "open", "&Open…", self._ask, name="openAction", shortcut=keys.Open)
        self._recent = menus.add_submenu("File", "open", "Open &recent")
        self._recent.setObjectName("recentMenu")
        self._recent.aboutToShow.connect(self._list_recent)
        menus.add("File", "quit", "&Quit", window.close, name="quitAction", shortcut="Ctrl+Q")
        window.data_pane.open_requested.connect(self._ask)
        window.opener.opened.connect(remember_file)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._window.open_path(files[0])
        return bool(files)

    def _ask(self) -> None:
        folder = next((path.parent for path in recent_files()), Path.cwd())
        dialog = QFileDialog(self._window, "Open a table or a study", str(folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(FILE_FILTERS)
        dialog.fileSelected.connect(self._window.open_path)
        dialog.open()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            action = self._recent.addAction(no_mnemonic(path.name))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(partial(self._open_recent, path))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _open_recent(self, path: Path, _checked: bool = False) -> None:
        self._window.open_path(path)
