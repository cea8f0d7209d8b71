"""Menu items for a lecture: holding the picture, projector mode, notation, and light or dark."""

from PySide6.QtGui import QAction, QActionGroup

from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.panes.transport import HOLD_TIP, Transport
from regression_studio.gui.preferences import preferences
from regression_studio.gui.presenting.projector import Projector
from regression_studio.gui.session.guess import Guess
from regression_studio.gui.session.session import Session
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.menus import Menus
from regression_studio.study.view_states import NotationState
from regression_studio.text.letters import THETA, WB

_PROJECTOR_TIP = "Full screen, with large type and only the plots, the main controls and a lesson."
_THEMES = (
    ("Follow the &system", "systemThemeAction", None),
    ("&Light", "lightThemeAction", False),
    ("&Dark", "darkThemeAction", True),
)


def add_presenting(
    menus: Menus,
    session: Session,
    stage: Stage,
    transport: Transport,
    guess: Guess,
    projector: Projector,
) -> None:
    transport.offer_way_back(_add_way_back(menus, session, stage, projector))
    menus.add(
        *("View", "present", "Hold for a &guess, or play the answer", guess.toggle),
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
    session.shared.projecting.changed.connect(lambda: mode.setChecked(projector.active))
    session.shared.projecting.changed.connect(lambda: transport.set_lecturing(projector.active))
    _add_notation(menus, session)
    _add_themes(menus, session.theme)


def _add_way_back(menus: Menus, session: Session, stage: Stage, projector: Projector) -> QAction:
    def go_back() -> None:
        if stage.enlarged:
            stage.enlarge(None)
        else:
            projector.set_active(False)

    def update() -> None:
        leaves = projector.active and not stage.enlarged
        back.setText("Leave projector mode" if leaves else "Show &all views")
        back.setIconText("Leave (Esc)" if leaves else "All views (Esc)")
        back.setEnabled(projector.active or stage.enlarged is not None)

    tip = "Put an enlarged view back in its place, or else leave projector mode."
    back = menus.add("View", "views", "", go_back, name="allViews", shortcut="Esc", tip=tip)
    stage.enlarged_changed.connect(update)
    session.shared.projecting.changed.connect(update)
    update()
    return back


def _add_notation(menus: Menus, session: Session) -> None:
    """Only the user's own choice is remembered, and not a lesson's or a saved study's."""
    letters = session.states.field(NotationState, "letters")

    def choose(newer: bool) -> None:
        if newer != (letters.value == WB):  # or else the tick has only followed the state
            letters.set(WB if newer else THETA)
            preferences().setValue("notation", letters.value)

    tick = menus.add(
        *("View", "present", "&Write w, b and f for θ and h", choose),
        name="notationAction",
        tip="The notation of the course's newer edition, in formulas, axes and the script.",
        checked=False,
    )
    letters.changed.connect(lambda: tick.setChecked(letters.value == WB))
    if preferences().value("notation") == WB:
        letters.set(WB)


def _add_themes(menus: Menus, theme: Theme) -> None:
    menu = menus.add_submenu("View", "present", "&Theme")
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
