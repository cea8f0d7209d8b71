"""What the sections of the settings pane share."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLayout, QWidget

from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.inputs import Choice, LogSlider
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import label
from regression_studio.study.settings import Settings


class Section(QWidget):
    """A form whose controls edit the document, and are always set from it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.refuse = session, session.messages.report
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(5)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._bound: dict[str, Choice | WholeBox | NumberBox | QCheckBox] = {}
        session.controls_outdated.connect(self.refresh)
        session.theme.changed.connect(self.refresh)

    def show_settings(self, settings: Settings) -> None:
        """Set whatever `bind` does not, and grey what does not apply."""

    def refresh(self) -> None:
        settings = self.session.chosen
        for field, control in self._bound.items():
            if isinstance(control, QCheckBox):
                show_tick(control, getattr(settings, field))
            else:
                control.show_value(getattr(settings, field))
        self.show_settings(settings)

    def change(self, what: str, merge: object = None, **changes: Any) -> None:
        if not self.session.document.change(f"Change {what}", merge=merge, **changes):
            self.refresh()

    def add_row(self, text: str, field: QWidget | QLayout) -> None:
        caption = label(text)
        caption.setMinimumWidth(self.session.theme.pixels(5.1))  # so that the sections line up
        self.form.addRow(caption, field)

    def bind(
        self, field: str, what: str, control: Choice | WholeBox | NumberBox | QCheckBox
    ) -> None:
        """Tie a control to the field of the Settings that holds its value as it is."""
        self._bound[field] = control
        if isinstance(control, QCheckBox):
            signal = control.toggled
        else:
            signal = control.chosen if isinstance(control, Choice) else control.valueChanged
        signal.connect(lambda value: self.change(what, **{field: value}))

    def bind_slider(self, field: str, what: str, slider: LogSlider) -> None:
        """A whole drag is one step to undo."""

        def move(value: float) -> None:
            self.change(what, slider if slider.isSliderDown() else None, **{field: value})

        slider.moved.connect(move)
        slider.sliderReleased.connect(self.session.document.end_merge)


def show_tick(box: QCheckBox, ticked: bool) -> None:
    with QSignalBlocker(box):
        box.setChecked(ticked)
