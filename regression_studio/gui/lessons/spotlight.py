"""Shows only the controls that a step needs, and rings the one that it asks for.

It works from outside, by object name, so a new control needs nothing here: `alphaBox` and
`alphaSlider` are both `alpha`, and `autoAlphaToggle` is `auto_alpha`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QLayout, QPushButton, QScrollArea, QWidget
from shiboken6 import isValid

from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.session import Session
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.lessons.lesson import CONTROL_PATTERN

_KIND = re.compile(r"(?:Box|Slider|Toggle|Button|Label|Heading|List|Field|Pane|Line)(\d*)$")
_ALWAYS = "live_equation", "live_cost"
_BY_ITS_OWNER = Qt.WidgetAttribute.WA_WState_ExplicitShowHide
_LOOK_MILLISECONDS = 120
_RING = 3


class Cast(NamedTuple):
    """Named as the fields of a step."""

    controls: tuple[str, ...] | None = None
    highlight: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()


@lru_cache(maxsize=2048)
def _names(object_name: str) -> frozenset[str]:
    """`thetaSlider1` is `theta_slider1`, `theta1` and `theta`."""
    forms = object_name, _KIND.sub(r"\1", object_name), _KIND.sub("", object_name)
    return frozenset(re.sub("-|(?=[A-Z])", "_", form).lower() for form in forms if form)


def named(window: QWidget, names: Iterable[str]) -> list[QWidget]:
    wanted = set(names)
    return [
        w for w in window.findChildren(QWidget) if not wanted.isdisjoint(_names(w.objectName()))
    ]


def with_captions(parts: list[QWidget]) -> set[QWidget]:
    return {*parts, *(caption for each in parts for caption in _captions(each, nested=False))}


def control_names(window: QWidget) -> list[str]:
    """The shortest name of each part of the window that has been built so far."""
    found = (_names(widget.objectName()) for widget in window.findChildren(QWidget))
    shortest = {min(names, key=len) for names in found if names}
    usable = (name for name in shortest if re.fullmatch(CONTROL_PATTERN, name))
    return sorted(name for name in usable if not name.startswith(("qt_", "lesson")))


class Spotlight(QObject):
    def __init__(self, session: Session, stage: Stage, docks: Docks) -> None:
        super().__init__(session)
        self._session, self._stage, self._docks, self._window = session, stage, docks, docks.window
        self.cast = Cast()
        self._veiled: set[QWidget] = set()
        self._owed: set[QDockWidget] = set()
        self._lent: set[QDockWidget] = set()
        """The docks that were hidden, and those that were shown, for the cast."""
        self.rings: list[Ring] = []
        self._applied_to = 0, False
        # Views and their parts are built late, and a ring follows a control that any layout moves.
        self._watch = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._watch.timeout.connect(self._look)
        session.outcome_changed.connect(self._recast)
        stage.view_built.connect(self._recast)
        session.shared.projecting.changed.connect(self._follow_projector)

    def direct(self, cast: Cast) -> None:
        self.cast = cast
        self._apply()
        for ring in self.rings:
            ring.bring_into_sight()
            ring.follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShowToParent and isinstance(watched, QWidget):
            _veil(watched)
        return False

    def _look(self) -> None:
        if self._circumstances() != self._applied_to:
            self._apply()
        for ring in filter(isValid, self.rings):
            ring.follow()

    def _circumstances(self) -> tuple[int, bool]:
        return len(self._window.findChildren(QWidget)), bool(self._session.outcome.error)

    def _recast(self) -> None:
        if self.cast != Cast():
            self._look()

    def _follow_projector(self) -> None:
        self._lent.clear()  # it has just placed the docks on its own account
        self._apply()

    def _apply(self) -> None:
        window, (controls, highlight, hide) = self._window, self.cast
        unwanted, needed = with_captions(named(window, hide)), set[QWidget]()
        if controls is not None:
            failure = ["verdict"] if self._session.outcome.error else []
            kept = set(named(window, (*controls, *highlight, *failure, *_ALWAYS)))
            needed = {each for widget in kept for each in _lineage(widget)}
            unwanted.update(self._extras(kept, needed))
        self._hide_only(unwanted)
        self._session.shared.spotlit.set(controls is not None)
        self._place_docks(None if controls is None else needed)
        self._ring(named(window, highlight))
        self._applied_to = self._circumstances()
        if self.cast == Cast():
            self._watch.stop()
        elif not self._watch.isActive():
            self._watch.start()

    def _extras(self, kept: set[QWidget], needed: set[QWidget]) -> Iterator[QWidget]:
        """All else in the docks and bars; in views, the tools and whatever acts for the learner."""
        bar = self._window.findChild(QWidget, "playbackBar")
        assert bar is not None
        bars = [each for each in _children(bar) if each.layout()]
        for root in (self._docks.data.widget(), self._docks.settings.widget(), *bars):
            assert root is not None
            yield from _beside(root, kept, needed)
            yield from (each for each in root.findChildren(OfferButtons) if each not in kept)
        for view in self._stage.findChildren(View):
            headers = [each for each in _children(view) if each.property("role") == "tools"]
            tools = [w for each in headers for w in _children(each) if not isinstance(w, QLabel)]
            yield from {*tools, *view.content.findChildren(QPushButton)} - needed

    def _hide_only(self, unwanted: set[QWidget]) -> None:
        for widget in filter(isValid, self._veiled - unwanted):
            widget.removeEventFilter(self)
            if not widget.testAttribute(_BY_ITS_OWNER):
                widget.show()
        for widget in unwanted - self._veiled:
            widget.installEventFilter(self)
            if not (widget.isHidden() and widget.testAttribute(_BY_ITS_OWNER)):
                _veil(widget)
        self._veiled = unwanted

    def _place_docks(self, needed: set[QWidget] | None) -> None:
        projecting = self._session.shared.projecting.value
        for dock in (self._docks.data, self._docks.settings):
            shown = not dock.isHidden()
            if needed is not None:
                wanted = dock in needed
                if shown and not wanted and not projecting and dock not in self._lent:
                    self._owed.add(dock)
                elif wanted and not shown and (projecting or dock not in self._owed):
                    self._lent.add(dock)
                shown = wanted
            elif dock in self._lent:
                self._lent.remove(dock)
                shown = False
            elif dock in self._owed and not projecting:
                self._owed.remove(dock)
                shown = True
            if shown == dock.isHidden():
                dock.setVisible(shown)

    def _ring(self, widgets: list[QWidget]) -> None:
        outermost = [
            w for w in widgets if not any(o is not w and o.isAncestorOf(w) for o in widgets)
        ]
        self.rings = list(filter(isValid, self.rings))  # one in a dialog goes with that dialog
        if outermost != [ring.target for ring in self.rings]:
            for ring in self.rings:
                ring.hide()
                ring.deleteLater()
            self.rings = [Ring(widget, self._session.theme) for widget in outermost]
        for ring in self.rings:
            ring.follow()


def _veil(widget: QWidget) -> None:
    """Hide it, but so that it can be told later whether its owner has hidden it as well."""
    widget.hide()
    widget.setAttribute(_BY_ITS_OWNER, False)


def _children(widget: QWidget) -> list[QWidget]:
    return [each for each in widget.children() if isinstance(each, QWidget) and not each.isWindow()]


def _lineage(widget: QWidget | None) -> Iterator[QWidget]:
    while widget is not None:
        yield widget
        widget = widget.parentWidget()


def _layout_of(widget: QWidget) -> QLayout | None:
    holder = widget.parentWidget()
    outer = holder.layout() if holder else None
    layouts = [outer, *outer.findChildren(QLayout)] if outer else []
    return next((each for each in layouts if each.indexOf(widget) >= 0), None)


def _captions(widget: QWidget, *, nested: bool = True) -> Iterator[QWidget]:
    """The unnamed label just before it and, if `nested`, those before the layouts around it."""
    holder, layout = widget.parentWidget(), _layout_of(widget)
    labels = [w for w in _children(holder) if isinstance(w, QLabel)] if holder else []
    place = layout.indexOf(widget) if layout else 0
    while layout is not None:
        if place:
            yield from (w for w in labels if not w.objectName() and layout.indexOf(w) == place - 1)
        if not (nested and isinstance(outer := layout.parent(), QLayout)):
            return
        layout, place = outer, outer.indexOf(layout)


def _beside(holder: QWidget, kept: set[QWidget], needed: set[QWidget]) -> Iterator[QWidget]:
    """The largest parts of `holder` that hold nothing needed and are no caption of what is."""
    if holder not in kept:
        children = _children(holder)
        captions = {each for child in needed.intersection(children) for each in _captions(child)}
        for child in children:
            if child in needed:
                yield from _beside(child, kept, needed)
            elif child not in captions and _layout_of(child):
                yield child


class Ring(QWidget):
    """It lies over the window, so that no layout has to make room for it."""

    def __init__(self, target: QWidget, theme: Theme) -> None:
        super().__init__(target.window())
        self.target, self._theme = target, theme
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def bring_into_sight(self) -> None:
        for holder in _lineage(self.target):
            if isinstance(holder, QDockWidget):
                holder.raise_()  # in a narrow window the two panes are tabs
            elif isinstance(holder, QScrollArea) and holder is not self.target:
                holder.ensureWidgetVisible(self.target)

    def follow(self) -> None:
        target = self.target
        if not isValid(target) or not target.isVisible():
            self.hide()
            return
        if target.window() is not self.window():  # it has moved, or was made before it was placed
            self.setParent(target.window())
        box = target.rect().translated(target.mapTo(self.window(), QPoint()))
        for holder in _lineage(target):
            box &= holder.rect().translated(holder.mapTo(self.window(), QPoint()))
            if holder.isWindow():
                break
        self.setGeometry(box + QMargins(_RING, _RING, _RING, _RING))
        self.setVisible(not box.isEmpty())
        over = _children(self.window())
        if not all(isinstance(each, Ring) for each in over[over.index(self) :]):
            self.raise_()  # a dock has been brought forward

    def resizeEvent(self, event: QResizeEvent) -> None:
        inside = self.rect().adjusted(2 * _RING, 2 * _RING, -2 * _RING, -2 * _RING)
        self.setMask(QRegion(self.rect()) - QRegion(inside))  # so a plot in it repaints alone

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self._theme.colour("positive"), _RING))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)
