"""The choice between ridge and the lasso, which the ridge and penalty views share."""

from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe
from regression_studio.study.settings import Settings
from regression_studio.study.view_states import PenaltyKind

NAMES: dict[PenaltyKind, str] = {"lasso": "Lasso", "ridge": "Ridge"}


def kind_box(view: View, name: str, tip: str) -> Choice:
    box = Choice([(text, kind) for kind, text in NAMES.items()], letters=4)
    view.tools.insertWidget(0, describe(box, name, "Penalty", tip))
    return box


def kind_in_use(settings: Settings) -> PenaltyKind | None:
    """None if both are, or neither."""
    if bool(settings.lasso) == bool(settings.ridge):
        return None
    return "lasso" if settings.lasso else "ridge"
