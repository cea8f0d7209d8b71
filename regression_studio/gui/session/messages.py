"""What the message bar says. Nothing here is modal."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from regression_studio import __version__
from regression_studio.errors import InputError
from regression_studio.gui.widgets.offers import Offer


@dataclass(frozen=True)
class Message:
    text: str
    offers: Sequence[Offer] = ()
    details: str = ""
    lasting: bool = False
    """Stays until it is answered or dismissed, where others go with the next edit."""


class Messages(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current: Message | None = None
        self.refusals = 0
        """How often input has been refused."""
        self.faults: list[str] = []
        """The details of each unexpected error."""

    def show(self, text: str, offers: Sequence[Offer] = (), *, lasting: bool = False) -> None:
        self._set(Message(text, offers, lasting=lasting))

    def report(self, error: BaseException, offers: Sequence[Offer] = ()) -> None:
        """Bad input gets its plain message; anything else, details to copy."""
        if isinstance(error, InputError):
            self.refusals += 1
            self.show(str(error), offers)
        elif isinstance(error, MemoryError):
            self.report(InputError("There is not enough free memory for that."))
        else:
            details = f"Regression Studio {__version__}\n"
            details += "".join(traceback.format_exception(error))
            if details in self.faults[-1:] and self.current and self.current.details:
                return  # an error in painting would otherwise repaint, and so repeat, for ever
            self.faults.append(details)
            text = f"Something unexpected went wrong ({type(error).__name__}). You can carry on."
            copy = ("Copy details", lambda: QGuiApplication.clipboard().setText(details))
            self._set(Message(text, [copy], details, lasting=True))

    def dismiss(self) -> None:
        self._set(None)

    def expire(self) -> None:
        if self.current and not self.current.lasting:
            self.dismiss()

    def _set(self, message: Message | None) -> None:
        self.current = message
        self.changed.emit()
