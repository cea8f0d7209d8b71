"""Menu items that pin and race runs, and the start of the timing when it is enlarged."""

from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

PIN_TIP = "Keep this run on the plots, to compare it with what you try next."
RACE_TIP = "Pin gradient descent, the normal equation and Newton's method on these data."
LADDER_TIP = "Pin descent at five learning rates, from crawling to far too large."


def add_comparing(window: "MainWindow") -> None:
    session, stage = window.session, window.stage
    add = partial(window.menus.add, "View", "compare")

    def race() -> None:
        _pinning().race_methods(session)
        stage.show_view("compare")

    def ladder() -> None:
        _pinning().try_rates(session)
        stage.show_view("compare")

    def start_timing() -> None:
        if stage.enlarged == "timing":
            stage.view("timing").start_once()  # type: ignore[attr-defined]

    add(
        "Pi&n this run",
        lambda: _pinning().pin_run(session),
        name="pinAction",
        shortcut="Ctrl+K",
        tip=PIN_TIP,
    )
    add("Ra&ce the methods", race, name="raceAction", tip=RACE_TIP)
    add("Tr&y learning rates", ladder, name="ladderAction", tip=LADDER_TIP)
    clear = add(
        "Re&move all pinned runs", lambda: _pinning().remove_all_pins(session), name="unpinAction"
    )
    clear.setEnabled(False)
    session.document.pins_changed.connect(lambda: clear.setEnabled(bool(session.document.pins)))
    stage.enlarged_changed.connect(start_timing)


def _pinning() -> ModuleType:
    from regression_studio.gui.session import pinning

    return pinning
