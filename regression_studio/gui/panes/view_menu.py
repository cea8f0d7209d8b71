"""The View menu: playback, choosing and enlarging views, pins, and the side panes."""

from collections.abc import Callable
from functools import partial

from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.panes.view_panel import PICKER_TIP
from regression_studio.gui.session.pins import LADDER_TIP, PIN_TIP, RACE_TIP
from regression_studio.gui.session.playback import Playback
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.view_states import PanesState

_ENLARGE_TIP = "Give all the room to the view that has the keyboard's focus, or else to the fit."

_SOLVER_X_TIP = "Show the table as the solver sees it: with x₀ = 1, with the powers, and scaled."


def add_view_menu(
    menus: Menus, session: Session, stage: Stage, docks: Docks, reset_layout: Callable[[], None]
) -> None:
    def enlarge_focused() -> None:
        stage.toggle_enlarged(stage.name_around(menus.window.focusWidget()) or "fit")

    _add_playback_keys(menus, session.playback)
    add = partial(menus.add, "View", "views")
    add("Ch&oose a view…", stage.open_picker, name="pickAction", shortcut="Ctrl+F", tip=PICKER_TIP)
    add(
        "Enlarge this &view", enlarge_focused, name="enlargeAction", shortcut="F4", tip=_ENLARGE_TIP
    )
    for dock in (docks.data, docks.settings):
        menus.place("View", "panes", dock.toggleViewAction())
    add, shown = partial(menus.add, "View", "panes"), session.states.field(PanesState, "solver_x")
    tick = add(
        "The solver's matrix &X", shown.set, name="solverXAction", tip=_SOLVER_X_TIP, checked=False
    )
    shown.changed.connect(lambda: tick.setChecked(shown.value))
    add("&Reset the layout", reset_layout, name="resetLayoutAction")
    _add_pin_items(menus, session, stage)


def _add_pin_items(menus: Menus, session: Session, stage: Stage) -> None:
    add, pins = partial(menus.add, "View", "compare"), session.pins

    def compare(pin: Callable[[], None]) -> None:
        pin()
        stage.show_view("compare")

    add("Pi&n this run", pins.pin_run, name="pinAction", shortcut="Ctrl+K", tip=PIN_TIP)
    add("Ra&ce the methods", partial(compare, pins.race), name="raceAction", tip=RACE_TIP)
    add(
        "Tr&y learning rates", partial(compare, pins.try_rates), name="ladderAction", tip=LADDER_TIP
    )
    clear = add("Re&move all pinned runs", pins.remove_all, name="unpinAction")
    clear.setEnabled(False)
    session.document.pins_changed.connect(lambda: clear.setEnabled(bool(session.document.pins)))


def _add_playback_keys(menus: Menus, playback: Playback) -> None:
    add = partial(menus.add, "View", "playback")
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
