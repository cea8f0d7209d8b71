"""A drop-down list of the parameters, narrow enough for a view's small tab."""

from PySide6.QtWidgets import QStyleOptionComboBox

from regression_studio.gui.widgets.inputs import Choice
from regression_studio.text.phrases import shorten

_LIST_LETTERS = 26


class ParameterBox(Choice):
    """Its list names each θ's term; closed, it shows only the θ, as the axis has the rest."""

    def __init__(self) -> None:
        super().__init__(letters=2)

    def show_parameter(self, titles: list[str], position: int) -> None:
        self.offer([(shorten(title, _LIST_LETTERS), j) for j, title in enumerate(titles)])
        self.show_value(position)
        last = titles[-1].partition(" ")[0]
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(last) + 40)
        self.view().setMinimumWidth(self.fontMetrics().averageCharWidth() * (_LIST_LETTERS + 4))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        option.currentText = self.currentText().partition(" ")[0]
