"""The main controls in one row, for projector mode."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import label

# Each control's caption and object name, and its share of the spare width.
_CONTROLS = (
    ("", "methodBox", 5),
    ("α", "alphaBox", 0),
    ("", "alphaSlider", 3),
    ("", "autoAlphaToggle", 0),
    ("Iterations", "iterationsBox", 0),
    ("Degree", "degreeBox", 0),
    ("", "scalingToggle", 0),
)


class ProjectorBar(QFrame):
    """It borrows the settings pane's own controls, so that the two can never disagree."""

    def __init__(self, settings_pane: QWidget) -> None:
        super().__init__()
        self.setObjectName("projectorBar")
        self.setProperty("role", "card")
        self._pairs: list[tuple[QWidget, QWidget]] = []
        layout = row(spacing=8)
        layout.setContentsMargins(10, 4, 10, 4)
        self.setLayout(layout)
        for caption, name, stretch in _CONTROLS:
            control, stand_in = settings_pane.findChild(QWidget, name), QWidget()
            assert control is not None
            if caption:
                layout.addSpacing(8)
                layout.addWidget(label(caption))
            layout.addWidget(stand_in, stretch)
            self._pairs.append((control, stand_in))
        self.hide()

    def set_active(self, active: bool) -> None:
        for control, stand_in in self._pairs:
            if self.isAncestorOf(control) != active:
                _swap(control, stand_in)
        self.setVisible(active)


def _swap(first: QWidget, second: QWidget) -> None:
    first_home, second_home, marker = _layout_of(first), _layout_of(second), QWidget()
    first_home.replaceWidget(first, marker)
    second_home.replaceWidget(second, first)
    first_home.replaceWidget(marker, second)
    marker.setParent(None)
    first.show()
    second.show()


def _layout_of(widget: QWidget) -> QLayout:
    parent = widget.parentWidget()
    layout = parent.layout() if parent else None
    assert layout is not None
    return layout
