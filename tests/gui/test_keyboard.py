"""The window without a mouse, and through a screen reader."""

import re
from collections import defaultdict

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QDockWidget,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    QToolBar,
    QWidget,
)

from regression_studio.gui.focus import FocusRing
from regression_studio.gui.views.registry import view_names

COMPOUNDS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QTabBar)
CONTROLS = (*COMPOUNDS, QAbstractButton, QLineEdit, QPlainTextEdit, QSlider, QTextEdit)


def controls(window):
    """Without the inner parts that Qt makes, such as a spin box's line."""
    return [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS)
        and not isinstance(widget, QHeaderView)
        and not isinstance(
            widget.parent(), (*COMPOUNDS, QDockWidget, QLineEdit, QMenuBar, QToolBar)
        )
        and not isinstance(widget.window().parent(), QComboBox)
    ]


def named(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.objectName() or f"{type(widget).__name__} {text}"


@pytest.fixture
def keys(studio):
    studio.window.activateWindow()
    studio.wait_for(studio.window.isActiveWindow)

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        studio.qtbot.keyClick(QApplication.focusWidget() or studio.window, key, modifier)
        return QApplication.focusWidget()

    return press


def tab_round(keys):
    stops = []
    while (stop := keys(Qt.Key.Key_Tab)) not in stops:
        stops.append(stop)
    return stops


def test_every_control_has_a_name_and_a_tooltip_and_can_be_tabbed_to(studio, keys):
    studio.click("moreButton")
    studio.change(alpha=5.0)  # for the verdict's buttons
    studio.change(alpha=1e-4)
    unreached = set()
    for name in view_names():
        studio.view(name)
        usable = [c for c in controls(studio.window) if c.isVisible() and c.isEnabled()]
        unreached |= {named(control) for control in set(usable) - set(tab_round(keys))}
    everything = controls(studio.window)
    assert len(everything) > 80
    assert not [named(c) for c in everything if not (c.accessibleName() and c.toolTip())]
    assert not unreached


def test_whatever_is_on_or_off_is_a_tick_box(studio):
    for name in view_names():
        studio.window.stage.view(name)
    buttons = [each for each in controls(studio.window) if isinstance(each, QAbstractButton)]
    toggles = [each for each in buttons if each.isCheckable()]
    others = [named(each) for each in toggles if not isinstance(each, QCheckBox)]
    assert len(toggles) > 12 and others == ["moreButton"]  # a fold, with its arrow


def test_tab_follows_the_order_of_reading_and_shows_where_it_is(studio, keys):
    studio["openButton"].setFocus()
    names = [stop.objectName() for stop in tab_round(keys)]
    expected = [
        *("dataTable", "sidePicker", "resultsTabs", "logCostToggle"),
        *("formulaBox", "modelBox", "degreeBox", "methodBox", "alphaBox", "autoAlphaToggle"),
        *("alphaSlider", "iterationsBox", "moreButton", "playButton", "scrubber", "speedBox"),
        "openButton",
    ]
    assert [name for name in names if name in expected] == expected
    rings = [ring for ring in studio.window.findChildren(FocusRing) if ring.isVisible()]
    assert [ring.parent() for ring in rings] == [QApplication.focusWidget()]


def test_views_are_chosen_and_enlarged_by_key(studio, keys):
    stage, control = studio.window.stage, Qt.KeyboardModifier.ControlModifier
    studio["sidePicker"].setFocus()
    studio.qtbot.keyClicks(keys(Qt.Key.Key_F, control), "ridge")
    keys(Qt.Key.Key_Return)
    keys(Qt.Key.Key_F4)
    assert stage.visible_names() == ["ridge"]
    keys(Qt.Key.Key_Escape)
    studio["resultsTabs"].setFocus()
    keys(Qt.Key.Key_Right)
    assert "coefficients" in stage.visible_names()
    studio["logCostToggle"].setFocus()
    keys(Qt.Key.Key_F4)
    assert stage.visible_names() == ["cost"]


def test_no_two_shortcuts_clash(studio):
    window, owners = studio.window, defaultdict(list)
    for name in view_names():
        window.stage.view(name)
    everywhere = (Qt.ShortcutContext.WindowShortcut, Qt.ShortcutContext.ApplicationShortcut)
    found = [(a, a.shortcuts(), a.shortcutContext()) for a in window.findChildren(QAction)]
    found += [(s, s.keys(), s.context()) for s in window.findChildren(QShortcut)]
    for owner, sequences, context in found:
        for text in {sequence.toString() for sequence in sequences}:
            owners[text].append((owner.objectName(), context in everywhere))
    for action in window.menuBar().actions():
        owners["Alt+" + re.search("&(.)", action.text())[1].upper()].append((action.text(), True))
    assert {"H", "F5", "F1", "Esc"} <= owners.keys()
    clashes = {k: who for k, who in owners.items() if len(who) > 1 and any(w for _, w in who)}
    assert not clashes


def test_no_two_entries_of_a_menu_share_a_letter(studio):
    studio.open_line()
    menus = [studio.window.menuBar(), *studio.window.findChildren(QMenu)]
    assert studio.window.data_pane.edit_menu in menus
    owners = defaultdict(list)
    for menu in menus:
        for action in menu.actions():
            if letter := QKeySequence.mnemonic(action.text()).toString():
                owners[menu, letter].append(action.text())
    assert len(owners) > 60
    assert not [texts for texts in owners.values() if len(texts) > 1]
