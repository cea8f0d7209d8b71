"""Finds whatever can be worked in a window, and works it. Nothing here knows the product."""

import re

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSplitterHandle,
    QTabBar,
    QTextEdit,
    QWidget,
)

from tests.support.monkey.files import BLOCKS, NUMBERS, TEXTS

Key, Button, Modifier, Type = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier, QEvent.Type
_KEYS = "Up Down Left Right PageUp PageDown Home End Tab Backtab Space Return Escape Delete F2 H"
_MODIFIERS = (*[Modifier.NoModifier] * 4, Modifier.ShiftModifier, Modifier.ControlModifier)
_DRAG_MODIFIERS = (*_MODIFIERS, Modifier.AltModifier)


def name_of(thing):
    text = thing.text() if isinstance(thing, QAbstractButton) else ""
    return thing.objectName() or text or type(thing).__name__


def leaves(holder):
    """The enabled actions of a menu, a menu bar or a widget, with those of its submenus."""
    if hasattr(holder, "aboutToShow"):
        holder.aboutToShow.emit()
    found = []
    for action in holder.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            found += leaves(action.menu()) if action.menu() else [action]
    return found


def controls(holder):
    """Pairs of a widget and a gesture that suits it."""
    found, window = [], holder.window()
    for widget in holder.findChildren(QWidget):
        if not (widget.isVisible() and widget.isEnabled() and widget.window() is window):
            continue
        if widget.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents):
            continue
        if widget.objectName().startswith("qt_") and not isinstance(widget, QTabBar):
            continue  # a part of another control
        gestures = next((each for kind, each in _GESTURES if isinstance(widget, kind)), ())
        if _paints_itself(widget):
            gestures = gestures or _POINTING
        found += [(widget, gesture) for gesture in gestures]
    return found


def _paints_itself(widget):
    return any("paintEvent" in vars(k) for k in type(widget).__mro__ if "Qt" not in k.__module__)


def press(button, random):
    if menu := getattr(button, "menu", lambda: None)():
        return choose_from(menu, random)
    return button.click()


def choose_from(menu, random):
    if actions := leaves(menu):
        action = random.choice(actions)
        text = action.text()
        action.trigger()
        return text
    return None


def pick(box, random):
    model = box.model()
    rows = range(box.count())
    if possible := [i for i in rows if model.flags(model.index(i, 0)) & Qt.ItemFlag.ItemIsEnabled]:
        row = random.choice(possible)
        text = box.itemText(row)
        box.setCurrentIndex(row)
        box.activated.emit(row)
        return text
    return None


def type_in(field, random, text=None, pause=None):
    """With a `pause`, that follows each letter."""
    if text is None:
        text = random.choice(NUMBERS if isinstance(field, QAbstractSpinBox) else TEXTS)
    field.setFocus()
    field.selectAll()
    for part in text if pause else [text]:
        QTest.sendKeyEvent(QTest.KeyAction.Click, field, Key.Key_unknown, part, Modifier.NoModifier)
        if pause:
            pause()
    if random.random() < 0.8:
        QTest.keyClick(field, Key.Key_Return)
    return text


def edit_cell(table, random):
    click(table, random)
    QTest.keyClick(table, Key.Key_F2)
    editors = [editor for editor in table.findChildren(QLineEdit) if editor.isVisible()]
    return type_in(editors[0], random) if editors else None


def paste(widget, random):
    text = random.choice(BLOCKS)
    QApplication.clipboard().setText(text)
    widget.setFocus()
    QTest.keyClick(widget, Key.Key_V, Modifier.ControlModifier)
    return text


def key(widget, random):
    name, modifier = random.choice(_KEYS.split()), random.choice(_MODIFIERS)
    if modifier == Modifier.ControlModifier and random.random() < 0.5:
        name = random.choice("ACXZ")
    strike(widget, name, modifier)
    return name, modifier.name


def strike(widget, name, modifier=Modifier.NoModifier):
    widget.setFocus()
    QTest.keyClick(widget, Key[f"Key_{name}"], modifier)


def any_suffix(dialog, random):
    return random.choice(re.findall(r"\*(\.\w+)", " ".join(dialog.nameFilters())) or [""])


def choose_file(dialog, path):
    dialog.fileSelected.emit(str(path))
    dialog.done(QDialog.DialogCode.Accepted)


def switch_tab(bar, random):
    if not bar.count():
        return None
    index = random.randrange(bar.count())
    bar.setCurrentIndex(index)
    return bar.tabText(index)


def click(widget, random):
    return _stroke(widget, [_spot(widget, random)], random.choice(_MODIFIERS))


def double_click(widget, random):
    spot = _spot(widget, random)
    _stroke(widget, [spot], Modifier.NoModifier)
    return _stroke(widget, [spot], Modifier.NoModifier, Type.MouseButtonDblClick)


def drag(widget, random, start=None):
    """It may run off the widget's edge."""
    spots = [start or _spot(widget, random), *(_spot(widget, random, 0.15) for _ in range(3))]
    if isinstance(widget, QAbstractSlider):
        share = (widget.value() - widget.minimum()) / max(widget.maximum() - widget.minimum(), 1)
        spots[0] = QPoint(round(7 + share * (widget.width() - 14)), widget.height() // 2)
    return _stroke(widget, spots, random.choice(_DRAG_MODIFIERS))


def drag_during(widget, random, interruption):
    """Something else happens while the button is down."""
    surface, left, none = _surface(widget), Button.LeftButton, Button.NoButton
    spots = [_spot(widget, random) for _ in range(3)]
    _send_mouse(surface, Type.MouseMove, spots[0], none, none)
    _send_mouse(surface, Type.MouseButtonPress, spots[0], left, left)
    _send_mouse(surface, Type.MouseMove, spots[1], none, left)
    interruption()
    _send_mouse(surface, Type.MouseMove, spots[2], none, left)
    _send_mouse(surface, Type.MouseButtonRelease, spots[2], left, none)
    _leave(widget)


def hover(widget, random):
    spot, surface = _spot(widget, random), _surface(widget)
    _send_mouse(surface, Type.MouseMove, spot, Button.NoButton, Button.NoButton)
    QApplication.sendEvent(surface, QHelpEvent(Type.ToolTip, spot, surface.mapToGlobal(spot)))
    _leave(widget)
    return spot.toTuple()


def wheel(widget, random):
    spot, surface, turn = _spot(widget, random), _surface(widget), random.choice([-360, -120, 120])
    places = QPointF(spot), QPointF(surface.mapToGlobal(spot)), QPoint(), QPoint(0, turn)
    state = Button.NoButton, Modifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(surface, QWheelEvent(*places, *state))
    return turn


def right_click(widget, random):
    holder = widget
    while holder and holder.contextMenuPolicy() == Qt.ContextMenuPolicy.DefaultContextMenu:
        holder = holder.parentWidget()
    if holder and holder.contextMenuPolicy() == Qt.ContextMenuPolicy.ActionsContextMenu:
        return choose_from(holder, random)  # Qt would wait in that menu for a real hand
    spot, surface = _spot(widget, random), _surface(widget)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, surface.mapToGlobal(spot))
    QApplication.sendEvent(surface, event)
    if menu := QApplication.activePopupWidget():
        menu.hide()
        return choose_from(menu, random)
    return None


def _surface(widget):
    return widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget


def _spot(widget, random, beyond=0.0):
    """Anywhere, but on a plot as often as not on one of its points or handles."""
    if isinstance(widget, QGraphicsView) and not beyond and random.random() < 0.5:
        items = [item for item in widget.scene().items() if item.isVisible()]
        clouds = [item for item in items if hasattr(item, "points") and len(item.data)]
        if clouds:
            cloud = random.choice(clouds)
            point = cloud.data[random.randrange(len(cloud.data))]
            return widget.mapFromScene(cloud.mapToScene(QPointF(point["x"], point["y"])))
    x, y = (random.uniform(-beyond, 1 + beyond) for _ in "xy")
    return QPoint(int(x * _surface(widget).width()), int(y * _surface(widget).height()))


def _stroke(widget, spots, modifier, first=Type.MouseButtonPress):
    surface, left = _surface(widget), Button.LeftButton
    if widget.focusPolicy() & Qt.FocusPolicy.ClickFocus:
        widget.setFocus()
    _send_mouse(surface, Type.MouseMove, spots[0], Button.NoButton, Button.NoButton)
    _send_mouse(surface, first, spots[0], left, left, modifier)
    for spot in spots[1:]:
        _send_mouse(surface, Type.MouseMove, spot, Button.NoButton, left, modifier)
    _send_mouse(surface, Type.MouseButtonRelease, spots[-1], left, Button.NoButton, modifier)
    _leave(widget)
    return [spot.toTuple() for spot in spots], modifier.name


def _send_mouse(surface, kind, spot, button, held, modifier=Modifier.NoModifier):
    places = QPointF(spot), QPointF(surface.mapToGlobal(spot))
    QApplication.sendEvent(surface, QMouseEvent(kind, *places, button, held, modifier))


def _leave(widget):
    for part in (_surface(widget), widget):
        QApplication.sendEvent(part, QEvent(Type.Leave))


_POINTING = (click, double_click, drag, hover, wheel, key, right_click)
_GESTURES = (
    (QAbstractButton, (press,)),
    (QComboBox, (pick, wheel)),
    (QAbstractSpinBox, (type_in, key, wheel)),
    (QLineEdit, (type_in, paste)),
    ((QPlainTextEdit, QTextEdit), (type_in, paste, click)),
    (QAbstractSlider, (drag, key)),
    (QTabBar, (switch_tab, double_click)),
    (QHeaderView, (click, drag, right_click)),
    (QAbstractItemView, (*_POINTING, edit_cell, paste)),
    (QGraphicsView, _POINTING),
    (QSplitterHandle, (drag,)),
)
