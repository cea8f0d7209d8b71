"""The strip above the plots that reports bad input and unexpected errors."""

from PySide6.QtWidgets import QFrame

from regression_studio.gui.session.messages import Messages
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.gui.widgets.text import label, tool, tooltip
from regression_studio.text.phrases import shorten


class MessageBar(QFrame):
    def __init__(self, messages: Messages) -> None:
        super().__init__()
        self._messages = messages
        self.setObjectName("messageBar")
        self.setProperty("role", "notice")
        self._text = label(wrap=True, name="messageLabel")
        self._offers = OfferButtons()
        close = tool("✕", "dismissButton", "Dismiss the message", action=messages.dismiss)
        layout = row(self._text, self._offers, close, margin=6)
        layout.setContentsMargins(12, 6, 6, 6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        messages.changed.connect(self._update)

    def _update(self) -> None:
        message = self._messages.current
        self._text.setText(shorten(message.text, 700) if message else "")
        self._text.setToolTip(tooltip(message.details[-2000:] if message else ""))
        self._offers.offer(message.offers if message else ())
        self.setVisible(message is not None)
