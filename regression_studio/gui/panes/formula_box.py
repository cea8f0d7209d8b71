"""The model as text: the other controls write it, and typing in it refits."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from regression_studio.equations.equation import is_equation
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import ExpressionError
from regression_studio.formulas.editing import completions
from regression_studio.gui.panes.equation_preview import EquationPreview
from regression_studio.gui.panes.table_view import shown_table
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.formula_edit import FormulaEdit, Span
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.gui.widgets.text import describe, label
from regression_studio.limits import MAX_EXPRESSION_LENGTH
from regression_studio.study.model_text import model_text, with_model_text
from regression_studio.text.phrases import shorten

_TIP = (
    "The target, then ~, then the terms. The other controls write this for you, or you can type: "
    "log(y) ~ poly(x, 2) + a * b, where a * b is a, b and their product. Or type any curve, "
    "and its parameters are found: y = a * exp(-x / tau) + c."
)
_PAUSE_MILLISECONDS = 500


class FormulaBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._model = ""
        """The text of the model that is fitted."""
        self._stretch = object()
        """Stands for one stretch of typing, which is one step to undo."""
        self.setObjectName("formulaPane")
        self.edit = describe(
            FormulaEdit(self._complete, is_equation), "formulaBox", "Formula", _TIP
        )
        self.edit.setPlaceholderText("y ~ x + z")
        self._cause = label(role="mistake", wrap=True, name="formulaMistakeLabel")
        self._offers = OfferButtons(stacked=True)
        self._preview = EquationPreview(session, self.edit.setPlainText)
        self.body = column(self.edit, self._cause, self._offers, self._preview, spacing=4)
        self.setLayout(self.body)
        # Every name is wrong until it is whole, so the cause waits for a pause in the typing.
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._show_cause)

        self.edit.textChanged.connect(self._try)
        self.edit.finished.connect(self._finish)
        self.edit.abandoned.connect(self._abandon)
        session.document.replaced.connect(self._abandon)
        session.outcome_changed.connect(self._follow)
        self._abandon()

    def _complete(self, text: str, cursor: int) -> tuple[Span, list[str]]:
        return completions(text, cursor, shown_table(self._session.study).names)

    def _follow(self) -> None:
        outcome = self._session.outcome
        if outcome.study is not self._session.study:
            return
        text = model_text(self._session.chosen, outcome.run)
        if text != self._model:
            self._model = text
            self._abandon()
        elif self._cause.text():
            self._try()  # another edit, such as excluding a row, may have mended it

    def _try(self) -> None:
        text = self.edit.toPlainText()
        if text == self._model:
            self._abandon()
            return
        self.edit.is_draft = True
        self._preview.show_text(text)

        def fitted() -> None:
            self._model = text
            self._clear()

        self._session.trial.edit(
            "Type the formula",
            lambda study, _: with_model_text(study, text),
            self._refuse,
            fitted,
            self._stretch,
        )

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            self._session.messages.report(error)
            return
        span, cause = (0, len(self.edit.toPlainText())), str(error)
        if isinstance(error, ExpressionError) and error.setting in ("formula", "equation"):
            span, cause = error.span, error.cause
        self.edit.underline(span, self._session.theme.colour("error"))
        self._cause.setText(shorten(cause, 300))
        self._offers.offer(self._session.cell_offers(error))
        self._pause.start()

    def _show_cause(self) -> None:
        if self._cause.text() and self.edit.is_suggesting:
            self._pause.start()
            return
        for part in (self._cause, self._offers):
            part.setVisible(bool(self._cause.text()))

    def _finish(self) -> None:
        self._stretch = object()
        self._show_cause()

    def _abandon(self) -> None:
        if self.edit.is_draft:
            self._session.trial.cancel()
        self.edit.show_text(self._model[:MAX_EXPRESSION_LENGTH] + "…" * self._is_too_long())
        self._preview.show_text(self._model)
        self._clear()

    def _is_too_long(self) -> bool:
        return len(self._model) > MAX_EXPRESSION_LENGTH

    def _clear(self) -> None:
        self.edit.is_draft = False
        self.edit.underline(None, self._session.theme.colour("error"))
        self._cause.clear()
        self._show_cause()
