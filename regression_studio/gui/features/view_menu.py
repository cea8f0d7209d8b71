"""Menu items that enlarge a view and show or hide the side panes."""

from functools import partial
from typing import TYPE_CHECKING

from regression_studio.gui.views.registry import VIEWS

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


def add_view_menu(window: "MainWindow") -> None:
    menus, stage = window.menus, window.stage
    enlarge = menus.add_submenu("View", "views", "En&large")
    for entry in VIEWS:
        enlarge.addAction(entry.label, partial(stage.enlarge, entry.name))
    restore = partial(stage.enlarge, None)
    back = menus.add("View", "views", "Show &all views", restore, name="allViews", shortcut="Esc")
    back.setEnabled(False)
    stage.enlarged_changed.connect(lambda: back.setEnabled(stage.enlarged is not None))
    for dock in (window.data_dock, window.settings_dock):
        menus.place("View", "panes", dock.toggleViewAction())
