"""Menu items for a lecture: holding the picture, projector mode, and light or dark."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup

from regression_studio.gui.panes.transport import HOLD_TIP
from regression_studio.gui.panes.verdict_line import VerdictLine

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

_PROJECTOR_TIP = "Full screen, with large type and only the plots, the main controls and a lesson."
_THEMES = (
    ("Follow the &system", "systemThemeAction", None),
    ("&Light", "lightThemeAction", False),
    ("&Dark", "darkThemeAction", True),
)


def add_presenting(window: "MainWindow") -> None:
    menus, projector = window.menus, window.projector
    menus.add(
        *("View", "present", "Hold for a &guess, or play the answer", window.guess.toggle),
        name="holdAction",
        shortcut="H",
        tip=HOLD_TIP,
    )
    mode = menus.add(
        *("View", "present", "Pro&jector mode", projector.set_active),
        name="projectorAction",
        shortcut="F5",
        tip=_PROJECTOR_TIP,
        checked=False,
    )
    projector.changed.connect(lambda: mode.setChecked(projector.active))
    projector.changed.connect(lambda: window.transport.set_lecturing(projector.active))
    _add_themes(window)
    _keep_the_verdict_from_the_playground(window)


def _keep_the_verdict_from_the_playground(window: "MainWindow") -> None:
    """Under the playground alone, the fit's verdict would seem to be about the playground."""
    stage, verdict = window.stage, window.findChild(VerdictLine)
    assert verdict is not None
    for changed in (stage.enlarged_changed, stage.side_tabs.view_changed):
        changed.connect(lambda: verdict.setVisible(stage.visible_names() != ["functions"]))


def _add_themes(window: "MainWindow") -> None:
    theme, menu = window.session.theme, window.menus.add_submenu("View", "present", "&Theme")
    group = QActionGroup(menu)
    for text, name, dark in _THEMES:
        action = group.addAction(menu.addAction(text))
        action.setObjectName(name)
        action.setCheckable(True)
        action.triggered.connect(lambda *_, dark=dark: theme.set_dark(dark))

    def tick() -> None:
        for action, (_, _, dark) in zip(group.actions(), _THEMES, strict=True):
            action.setChecked(dark is theme.forced_dark)

    theme.changed.connect(tick)
    tick()
