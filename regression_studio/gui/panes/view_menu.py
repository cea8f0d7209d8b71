"""Menu items that choose and enlarge views, and show or hide the side panes."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from regression_studio.gui.panes.view_tabs import ViewTabs
from regression_studio.gui.views.registry import VIEWS
from regression_studio.study.view_states import PanesState

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

_ENLARGE_TIP = "Give all the room to the view that has the keyboard's focus, or else to the fit."

_SOLVER_X_TIP = "Show the table as the solver sees it: with x₀ = 1, with the powers, and scaled."


def add_view_menu(window: "MainWindow") -> None:
    menus = window.menus
    _add_tab_keys(window)
    enlarge = menus.add_submenu("View", "views", "En&large")
    for entry in VIEWS:
        enlarge.addAction(entry.label, partial(window.stage.enlarge, entry.name))
    menus.add(
        *("View", "views", "Enlarge this &view", partial(_enlarge_focused, window)),
        name="enlargeAction",
        shortcut="F4",
        tip=_ENLARGE_TIP,
    )
    _add_way_back(window)
    for dock in (window.data_dock, window.settings_dock):
        menus.place("View", "panes", dock.toggleViewAction())
    _add_solver_x(window)
    window.data_pane.widen_button.clicked.connect(partial(_toggle_wide_table, window))
    menus.add("View", "panes", "&Reset the layout", window.reset_layout, name="resetLayoutAction")


def _add_tab_keys(window: "MainWindow") -> None:
    """Ctrl+1 to Ctrl+9 follow the tabs. Pressed again, a key moves on to its tab's next view."""
    stage, menu = window.stage, window.menus.add_submenu("View", "views", "S&how")

    def show(tabs: ViewTabs, index: int) -> None:
        stage.show_view(tabs.next_name(index))
        tabs.tabBar().setFocus()

    places = [(t, i) for t in (stage.side_tabs, stage.bottom_tabs) for i in range(t.count())]
    for number, (tabs, index) in enumerate(places, start=1):
        action = menu.addAction(tabs.tabText(index))
        action.triggered.connect(lambda *_, tabs=tabs, index=index: show(tabs, index))
        if number <= 9:
            action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        window.addAction(action)  # so that its shortcut works with the menu bar hidden


def _add_solver_x(window: "MainWindow") -> None:
    shown = window.session.states.field(PanesState, "solver_x")
    tick = window.menus.add(
        *("View", "panes", "The solver's matrix &X", shown.set),
        name="solverXAction",
        tip=_SOLVER_X_TIP,
        checked=False,
    )
    shown.changed.connect(lambda: tick.setChecked(shown.value))


def _toggle_wide_table(window: "MainWindow", *_: object) -> None:
    dock, before = window.data_dock, window.data_dock.width()
    if before < (wide := window.data_pane.wide_width()):
        window.resizeDocks([dock], [wide], Qt.Orientation.Horizontal)
        if layout := window.layout():
            layout.activate()
    if dock.width() == before:  # it was as wide as it can be
        window.reset_pane_widths()


def _enlarge_focused(window: "MainWindow") -> None:
    window.stage.toggle_enlarged(window.stage.name_around(window.focusWidget()) or "fit")


def _add_way_back(window: "MainWindow") -> None:
    stage, projector = window.stage, window.projector

    def go_back() -> None:
        if projector.active:
            projector.set_active(False)
        else:
            stage.enlarge(None)

    def update() -> None:
        back.setText("Leave projector mode" if projector.active else "Show &all views")
        back.setIconText("Leave (Esc)" if projector.active else "All views (Esc)")
        back.setEnabled(projector.active or stage.enlarged is not None)

    tip = "Leave projector mode, or put an enlarged view back in its place."
    back = window.menus.add("View", "views", "", go_back, name="allViews", shortcut="Esc", tip=tip)
    stage.enlarged_changed.connect(update)
    projector.changed.connect(update)
    update()
    window.transport.offer_way_back(back)
