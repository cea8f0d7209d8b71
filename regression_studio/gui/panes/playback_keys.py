"""Menu items and shortcuts for the playback."""

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


def add_playback_keys(window: "MainWindow") -> None:
    playback = window.session.playback
    add = partial(window.menus.add, "View", "playback")
    actions = [
        add("&Play or pause", playback.toggle, name="playAction", shortcut="Ctrl+Return"),
        add("Step &back", partial(playback.step_by, -1), name="backAction", shortcut="Ctrl+["),
        add("Step &forward", partial(playback.step_by, 1), name="forwardAction", shortcut="Ctrl+]"),
        add("Go to the &start", partial(playback.seek, 0), name="startAction", shortcut="Alt+Home"),
        add("Jump to the &end", playback.to_end, name="endAction", shortcut="Alt+End"),
    ]

    def follow_hold() -> None:
        for action in actions:
            action.setEnabled(not playback.held)

    playback.state_changed.connect(follow_hold)
