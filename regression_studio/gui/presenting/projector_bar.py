"""For projector mode: the equation, the main controls, and under More some others."""

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QWidget

from regression_studio.explain.unusual_settings import unusual_settings
from regression_studio.families.registry import FAMILIES
from regression_studio.gui.panes.settings_pane import SettingsPane
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.presenting.live_line import LiveLine
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import label, tick, tool

# Each control's caption and object name, and its share of the spare width.
_Controls = tuple[tuple[str, str, int], ...]
_METHOD: _Controls = (
    ("", "methodBox", 24),
    ("α", "alphaBox", 0),
    ("", "alphaSlider", 13),
    ("", "autoAlphaToggle", 0),
)
_REST: _Controls = (
    ("Iterations", "iterationsBox", 0),
    ("Degree", "degreeBox", 0),
    ("", "scalingToggle", 0),
    ("", "moreButton", 0),
)
_MORE: _Controls = (
    ("Model", "modelBox", 5),
    ("Ridge λ", "ridgeBox", 4),
    ("", "ridgeSlider", 10),
    ("Lasso λ₁", "lassoBox", 4),
    ("", "lassoSlider", 10),
)
_FORMULA: _Controls = (("Formula", "formulaPane", 1),)
_DELTA: _Controls = (
    ("Threshold δ", "deltaBox", 1),
    ("", "deltaSlider", 6),
    ("", "autoDeltaToggle", 0),
)
_TAU: _Controls = (
    ("Width τ", "bandwidthBox", 1),
    ("", "bandwidthSlider", 6),
    ("", "autoBandwidthToggle", 0),
)
_PENALTIES = ("ridge", "lasso")
_ON_THE_BAR = (*_PENALTIES, "delta", "bandwidth")
_WIDTH_FOR_ONE_ROW = 64  # in the height of a letter
_DATA_TIP = "Show the table, and the choice of target and features."


class ProjectorBar(QFrame):
    """It borrows the settings pane's own controls, so that the two can never disagree."""

    def __init__(self, settings_pane: SettingsPane, stage: Stage, show_data: QAction) -> None:
        super().__init__()
        self.setObjectName("projectorBar")
        self.setProperty("role", "card")
        self._pairs: list[tuple[QWidget, QWidget]] = []
        method, rest, more = (self._row(settings_pane, part) for part in (_METHOD, _REST, _MORE))
        self._main = row(method, rest, spacing=6)
        self._main.setStretch(0, 1)
        views = tool("Views ▾", "projectorViewsButton", "Choose a view", "Find any view. (Ctrl+F)")
        views.clicked.connect(lambda: stage.open_picker())
        data = tick("Data", "projectorDataButton", _DATA_TIP, "Show the data")
        data.clicked.connect(show_data.trigger)
        show_data.toggled.connect(data.setChecked)
        more.addWidget(data)
        self._more, self._second_row = settings_pane.more, boxed(more)
        self._formula_row = boxed(self._row(settings_pane, _FORMULA))
        self._delta_row = boxed(self._row(settings_pane, _DELTA))
        self._tau_row = boxed(self._row(settings_pane, _TAU))
        self._others = label(role="muted", wrap=True, name="otherSettingsLabel")
        live = row(LiveLine(self._more.session), views)
        live.setStretch(0, 1)
        rows = self._delta_row, self._tau_row, self._formula_row, self._second_row
        layout = column(live, self._main, *rows, self._others, spacing=4)
        layout.setContentsMargins(10, 4, 10, 4)
        self.setLayout(layout)
        self._more.refreshed.connect(self._show_what_bears)
        self._more.session.shared.spotlit.changed.connect(self._show_what_bears)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= self._more.session.theme.pixels(_WIDTH_FOR_ONE_ROW)
        ways = QBoxLayout.Direction
        self._main.setDirection(ways.LeftToRight if wide else ways.TopToBottom)

    def _show_what_bears(self) -> None:
        session = self._more.session
        family, spotlit = FAMILIES.get(session.chosen.model or ""), session.shared.spotlit.value
        others = unusual_settings(session.chosen)
        others = {field: text for field, text in others.items() if field not in _ON_THE_BAR}
        self._delta_row.setVisible(bool(family and family.takes_delta))
        self._tau_row.setVisible(bool(family and family.is_local))
        self._formula_row.setVisible(spotlit or self._more.shows("formula"))
        self._second_row.setVisible(spotlit or any(map(self._more.shows, _PENALTIES)))
        self._others.setText(" · ".join(others.values()))
        self._others.setVisible(bool(others))

    def _row(self, settings_pane: QWidget, controls: _Controls) -> QBoxLayout:
        layout = row(spacing=6)
        for caption, name, stretch in controls:
            control, stand_in = settings_pane.findChild(QWidget, name), QWidget()
            assert control is not None
            if caption:
                layout.addStretch(bool(layout.count()))
                layout.addWidget(label(caption))
            layout.addWidget(stand_in, stretch)
            self._pairs.append((control, stand_in))
        return layout

    def set_active(self, active: bool) -> None:
        for control, stand_in in self._pairs:
            if self.isAncestorOf(control) != active:
                _swap(control, stand_in)
        self._more.refresh()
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
