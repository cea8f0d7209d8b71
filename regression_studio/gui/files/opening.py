"""A new table, and opening a file by dialog, by a drop, from the recent files or with options."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent, QKeySequence

from regression_studio.data.edits import empty_table
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.formats import TABLE_SUFFIXES
from regression_studio.errors import InputError
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.preferences import preferences
from regression_studio.gui.session.fitter import Attempt
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.file_dialogs import ask_to_open
from regression_studio.gui.widgets.menus import Menus
from regression_studio.gui.widgets.text import no_mnemonic, tool, tooltip
from regression_studio.lessons.names import SUFFIX
from regression_studio.study.settings import Settings
from regression_studio.study.study import STUDY_SUFFIX, Study

_TABLES = " ".join(f"*{suffix}" for suffix in (*TABLE_SUFFIXES, STUDY_SUFFIX))
FILE_FILTERS = (f"Tables and studies ({_TABLES})", "All files (*)")
_WITH_LESSONS = (f"Tables, studies and lessons ({_TABLES} *{SUFFIX})", *FILE_FILTERS[1:])
_IMPORT_TIP = "Point at the table, or choose its encoding, separator and more, with a preview."
_MOST_RECENT = 10
_NEW_ROWS = 12
_HOW_TO_START = "Type at least two rows of numbers into the table, or paste from a spreadsheet."


def recent_files() -> list[Path]:
    stored = preferences().value("recentFiles") or []
    names = stored if isinstance(stored, list) else [stored]  # a list of one is stored bare
    return [Path(str(name)) for name in names]


def remember_file(path: Path) -> None:
    newest = path.absolute()
    paths = [newest, *(known for known in recent_files() if known != newest)]
    preferences().setValue("recentFiles", [str(known) for known in paths[:_MOST_RECENT]])


class Opening(QObject):
    def __init__(self, menus: Menus, session: Session, opener: Opener, docks: Docks) -> None:
        super().__init__(menus.window)
        window, keys = menus.window, QKeySequence.StandardKey
        self._window, self._session, self._opener, self._docks = window, session, opener, docks
        menus.add("File", "open", "&New empty table", self.new, name="newAction", shortcut=keys.New)
        menus.add("File", "open", "&Open…", self._ask, name="openAction", shortcut=keys.Open)
        self._recent = menus.add_submenu("File", "open", "Open &recent")
        self._recent.setObjectName("recentMenu")
        self._recent.aboutToShow.connect(self._list_recent)
        menus.add(
            "File",
            "open",
            "&Import options…",
            self._import,
            name="importAction",
            tip=_IMPORT_TIP,
        )
        menus.add("File", "quit", "&Quit", window.close, name="quitAction", shortcut="Ctrl+Q")
        docks.data_pane.open_requested.connect(self._ask)
        opener.opened.connect(remember_file)
        opener.opened.connect(self._offer_tables)
        self._reread = tool(
            "Import options…",
            "importOptionsButton",
            "Import options",
            _IMPORT_TIP,
            action=self._import,
        )
        docks.data_pane.body.addWidget(self._reread, alignment=Qt.AlignmentFlag.AlignRight)
        self._reread.hide()
        for changed in (opener.opened, session.document.study_changed):
            changed.connect(self._follow_notes)
        opener.options_wanted.connect(self._ask_options)
        session.fitter.failed.connect(self._offer_help)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._opener.open(Path(files[0]))
        return bool(files)

    def new(self) -> None:
        session = self._session
        if session.may_discard(self.new):
            table = empty_table(rows=_NEW_ROWS)
            session.document.open(Study(table))
            self._docks.data.show()
            self._docks.data.raise_()  # in a narrow window it is behind the settings
            session.cell_requested.emit(0, table.names[0])

    def _import(self) -> None:
        """For the table that is open or, if it came from no file, for one to be picked."""
        if source := self._session.document.state.source:
            self._ask_options(*source)
        else:
            self._pick(lambda path: self._ask_options(path, GUESS), FILE_FILTERS)

    def _ask_options(self, path: Path, options: ReadOptions) -> None:
        from regression_studio.gui.files.import_form import ImportForm

        ImportForm(self._window, self._session, self._opener, path, options).open()

    def _follow_notes(self) -> None:
        """Under the notes on what reading assumed, there is a way to change it."""
        session = self._session
        self._reread.setVisible(bool(session.document.state.source and session.study.table.notes))

    def _offer_tables(self) -> None:
        session = self._session
        source = session.document.state.source
        if source and session.study.table.choices and source[1].table is None:
            offer = self._opener.options_offer(*source, "Choose a table…")
            session.messages.show("There are several tables here; the first was read.", [offer])

    def _offer_help(self, attempt: Attempt) -> None:
        """Add to the refusal just shown, where the way a file was read may be to blame."""
        session, opener, error = self._session, self._opener, attempt.error
        table, source = attempt.study.table, session.document.state.source
        message = session.messages.current
        if not isinstance(error, InputError) or message is None or error.row is not None:
            return
        if source is None:
            if sum(table.row_count - column.gap_count > 1 for column in table.columns) < 2:
                session.messages.show(_HOW_TO_START)
            return
        column = table.by_name.get(error.column or "")
        if column and column.ambiguity:
            path, options = source
            orders = (("Day first", "dmy"), ("Month first", "mdy")) if column.kind == "date" else ()
            offers = [
                (text, partial(opener.open, path, replace(options, dates=order)))
                for text, order in orders
            ]
            session.messages.show(message.text, [*offers, opener.options_offer(*source)])
        elif attempt.study.settings == Settings():
            session.messages.show(message.text, [opener.options_offer(*source)])

    def _ask(self) -> None:
        self._pick(self._opener.open, _WITH_LESSONS)

    def _pick(self, picked: Callable[[Path], None], filters: Sequence[str]) -> None:
        folder = next((path.parent for path in recent_files()), Path.cwd())
        ask_to_open(self._window, "Open a file", filters, picked, folder)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            action = self._recent.addAction(no_mnemonic(path.name))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(partial(self._open_recent, path))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _open_recent(self, path: Path, _checked: bool = False) -> None:
        self._opener.open(path)
