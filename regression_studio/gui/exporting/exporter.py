"""Asks where an export should go, and writes it in the background."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QWidget

from regression_studio.gui.exporting.relay import Relay
from regression_studio.gui.files.writer import Writer
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.file_dialogs import ask_to_save
from regression_studio.gui.widgets.text import tooltip
from regression_studio.study.run import Run

_KINDS = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF document",
    "gif": "Animated GIF",
    "html": "Web page",
    "py": "Python script",
    "csv": "CSV table",
}
Obstacle = Callable[[Run | None], str | None]
"""Why an export does not apply to a run, if it does not."""


def needs_fit(run: Run | None) -> str | None:
    return "Nothing is fitted." if run is None else None


def needs_finished_fit(run: Run | None) -> str | None:
    return needs_fit(run) if run is None or run.finished else "The run has not finished."


class Exporter(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self._session = window, session
        self._writer = Writer(window, session)
        self._folder: Path | None = None
        self._offered: list[tuple[QAction, str, Obstacle]] = []
        self._session.playback.run_changed.connect(self._update_actions)
        session.closing.connect(self._stop_drawing)

    @property
    def folder(self) -> Path:
        source = self._session.document.path
        return self._folder or (source.parent if source else Path.home())

    def offer(self, action: QAction, tip: str, obstacle: Obstacle = needs_finished_fit) -> None:
        """Keep an action greyed, and saying why, while it does not apply."""
        self._offered.append((action, tip, obstacle))
        self._update_actions()

    def ask(
        self,
        what: str,
        suffixes: Sequence[str],
        then: Callable[[Path], None],
        of: str = "",
        over: QWidget | None = None,
    ) -> None:
        """The suggested name is made of `what` and `of`, by default the name of the table."""
        source = self._session.document.path
        of = of or (source.stem if source else self._session.study.table.name)
        name = "_".join(re.findall(r"[\w-]+", f"{of[:60]} {what}"))
        kinds = {f".{suffix}": _KINDS[suffix] for suffix in suffixes}
        ask_to_save(over or self.window, f"Export the {what}", kinds, then, self.folder, stem=name)

    def write(
        self, path: Path, work: Callable[[], str | None], relay: Relay[Any] | None = None
    ) -> None:
        """`work` writes the file in the worker, and may return more to tell the user."""
        checked_work = self._writer.sparing_sources(path, work)
        self._folder = path.parent
        self.submit(f"Writing {path.name}", checked_work, partial(self._announce, path), relay)

    def submit(
        self,
        doing: str,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        relay: Relay[Any] | None = None,
    ) -> None:
        messages = self._session.messages

        def end(tell: Callable[[Any], None], outcome: object) -> None:
            if relay is not None:
                relay.close()
                relay.deleteLater()
            tell(outcome)

        cancelled = partial(end, messages.show, "The export was cancelled.")
        self._writer.submit(
            doing, work, partial(end, done), partial(end, messages.report), cancelled
        )

    def _announce(self, path: Path, remark: str | None) -> None:
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path.absolute().parent))
        text = " ".join(filter(None, [f"Saved “{path.name}”.", remark]))
        self._session.messages.show(text, [("Show the folder", show)])

    def _update_actions(self) -> None:
        for action, tip, obstacle in self._offered:
            why_not = obstacle(self._session.run)
            action.setEnabled(why_not is None)
            action.setToolTip(tooltip(why_not or tip))

    def _stop_drawing(self) -> None:
        for relay in self.findChildren(Relay):
            relay.close()
