"""How the run ended, in a sentence, with its one-click fixes."""

from PySide6.QtWidgets import QWidget

from regression_studio.gui.messages import Offer
from regression_studio.gui.session import Session
from regression_studio.gui.styling import set_role
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.gui.widgets.text import label, tooltip

# A sign as well as a colour for each level.
_SIGNS = {"good": "✓", "warning": "!", "bad": "✕", "working": "…"}


class VerdictLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._sign, self._text, self._offers = label(), label(wrap=True), OfferButtons()
        self._text.setObjectName("verdictLabel")
        self._offers.setObjectName("verdictFixes")
        layout = row(self._sign, self._text, self._offers, spacing=8)
        layout.setContentsMargins(8, 0, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        playback = session.playback
        for signal in (session.outcome_changed, playback.state_changed, session.theme.changed):
            signal.connect(self._update)
        self._update()

    def _update(self) -> None:
        level, text, offers = self._describe()
        self.setFixedHeight(self._session.theme.pixels(2.6))  # two lines, so the plots never jump
        set_role(self._sign, level)
        self._sign.setText(_SIGNS[level])
        self._text.setText(text)
        self._text.setToolTip(tooltip(text))
        self._offers.offer(offers)

    def _describe(self) -> tuple[str, str, list[Offer]]:
        session = self._session
        outcome = session.outcome
        if session.playback.held:
            return "working", "The picture is held. What will the new settings do?", []
        if outcome.cancelled:
            return (
                "warning",
                "Cancelled, so this is not the answer.",
                [("Fit again", session.refit)],
            )
        if outcome.error is not None:
            return "bad", f"Nothing is fitted. {outcome.error}", []
        if outcome.verdict is None:
            return "working", "Fitting…", []
        return outcome.verdict.level, outcome.verdict.text, session.offers(outcome.verdict.fixes)
