"""How the run ended, in a sentence, with its one-click fixes."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame

from regression_studio.gui.session.guess import Guess
from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import set_role
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.offers import Offer, OfferButtons
from regression_studio.gui.widgets.text import label, tooltip
from regression_studio.text.phrases import shorten

# A sign as well as a colour for each level.
_SIGNS = {"good": "✓", "warning": "!", "bad": "✕", "working": "…"}
_HELD = "The picture is held. Change the settings, and guess: what will happen?"
_MOST_LETTERS = 420


class VerdictLine(QFrame):
    def __init__(self, session: Session, guess: Guess) -> None:
        super().__init__()
        self._session, self._guess = session, guess
        self._sign, self._text, self._offers = label(), label(wrap=True), OfferButtons()
        self.setObjectName("verdictLine")
        self._text.setObjectName("verdictLabel")
        self._offers.setObjectName("verdictFixes")
        layout = row(self._sign, self._text, self._offers, spacing=8)
        layout.setContentsMargins(8, 0, 4, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._text.installEventFilter(self)
        playback = session.playback
        for signal in (session.outcome_changed, playback.state_changed, session.theme.changed):
            signal.connect(self._update)
        self._update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_height()
        return False

    def _fit_height(self) -> None:
        """Two lines are kept free, so that the plots seldom jump."""
        needed = self._text.heightForWidth(max(self._text.width(), 300))
        self.setFixedHeight(max(self._session.theme.pixels(2.6), needed))

    def _update(self) -> None:
        level, text, offers = self._describe()
        held = self._session.playback.held
        set_role(self, "held" if held else "")
        set_role(self._sign, level)
        self._sign.setText("?" if held else _SIGNS[level])
        self._text.setText(shorten(text, _MOST_LETTERS))
        self._text.setToolTip(tooltip(text))
        self._offers.offer(offers)
        self._fit_height()

    def _describe(self) -> tuple[str, str, list[Offer]]:
        session = self._session
        outcome = session.outcome
        if session.playback.held:
            return "warning", _HELD, [("Play the answer (H)", self._guess.toggle)]
        if session.playback.in_suspense:
            return "working", "How will it end?", [("Skip to the end", session.playback.to_end)]
        if outcome.cancelled:
            again: Offer = ("Fit again", session.refit)
            return "warning", "Cancelled, so this is not the answer.", [again]
        if outcome.error is not None:
            return "bad", f"Nothing is fitted. {outcome.error}", []
        if outcome.verdict is None:
            return "working", "Fitting…", []
        return outcome.verdict.level, outcome.verdict.text, session.offers(outcome.verdict.fixes)
