"""The panels of the stage, which build a view the first time it is shown."""

from collections.abc import Sequence
from functools import partial, reduce

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QStackedWidget, QTabBar, QWidget

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import BOTTOM, ViewEntry
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.offers import ElidedButton
from regression_studio.gui.widgets.text import describe, tool

PICKER_TIP = "Choose a view by the question that it answers. (Ctrl+F)"
_TABS_TIP = "The arrow keys change the view. Double-click a tab to enlarge its view."
_LEAST_SIZE = QSize(200, 110)
_MOST_SWINGS = 5
_ENLARGE_TIP = "Give this view all the room, or put it back. (F4)"


class ViewHost(QScrollArea):
    """A view that cannot shrink to its place scrolls, so that none can widen the window."""

    enlarge_requested = Signal(str)
    built = Signal(View)
    painted_empty = Signal()

    def __init__(self, entry: ViewEntry, session: Session) -> None:
        super().__init__()
        self.entry, self._session = entry, session
        self._view: View | None = None
        self._room, self._sizes = QSize(), list[QSize]()
        self.waits = False
        """Whether showing it leaves the view to be built after the window has been painted."""
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(_LEAST_SIZE)

    def view(self) -> View:
        if self._view is None:
            view = self._view = self.entry.build(self._session)
            view.enlarge_requested.connect(partial(self.enlarge_requested.emit, self.entry.name))
            view.resize(self.maximumViewportSize())  # or it would first be drawn at another size
            self.setWidget(view)
            view.setAutoFillBackground(False)
            self._fit_view()
            self.built.emit(view)
        return self._view

    @property
    def is_empty(self) -> bool:
        return self._view is None

    def outdate(self) -> None:
        if self._view is not None:
            self._view.outdate()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.waits:
            self.view()

    def viewportEvent(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_view()
        elif self._view is None and kind == QEvent.Type.Paint:
            self._paint_blank_card()
            self.painted_empty.emit()
        return super().viewportEvent(event)

    def _paint_blank_card(self) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._session.theme.colour("border"))
            painter.setBrush(self._session.theme.colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _fit_view(self) -> None:
        # Not `setWidgetResizable`, which gives a view with wrapped text its preferred height.
        if (view := self._view) and self.widget():
            room = self.maximumViewportSize()
            view.wrap_tools(room.width())
            least = view.minimumSizeHint()
            fits = least.boundedTo(room) == least
            size = room if fits else self.viewport().size().expandedTo(least)
            view.resize(self._steadied(room, size))

    def _steadied(self, room: QSize, size: QSize) -> QSize:
        """A scroll bar can make a view hide the very part that needed the bar, and so on for ever.

        Sizes that keep coming back in the same room give way to one that holds them all.
        """
        if room != self._room:
            self._room, self._sizes = room, []
        if size not in self._sizes[-1:]:
            self._sizes = [*self._sizes[-4 * _MOST_SWINGS :], size]
        swinging = [each for each in self._sizes if self._sizes.count(each) >= _MOST_SWINGS]
        return reduce(QSize.expandedTo, swinging, size)


class ViewPanel(QWidget):
    """One view at a time, under a strip with the picker's button or, for the results, tabs."""

    chosen = Signal(str)
    """A tab was chosen."""
    enlarge_requested = Signal(str)

    def __init__(self, name: str, hosts: Sequence[ViewHost], session: Session) -> None:
        super().__init__()
        self.setObjectName(f"{name}Panel")
        self._theme, self._hosts = session.theme, hosts
        self.names = [host.entry.name for host in hosts]
        self._stack, self._tabs_wanted = QStackedWidget(), False
        self.picker_button = describe(ElidedButton(), f"{name}Picker", "Choose a view", PICKER_TIP)
        self.picker_button.setProperty("role", "picker")
        self.picker_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._tabs = describe(QTabBar(), f"{name}Tabs", "Results", _TABS_TIP)
        self._tabs.setDrawBase(False)
        self._tabs.setExpanding(False)
        self._tabs.hide()
        for host in hosts:
            self._stack.addWidget(host)
            host.enlarge_requested.connect(self.enlarge_requested)
            if host.entry.place == BOTTOM:
                self._tabs.addTab(host.entry.label)
        self._tabs.currentChanged.connect(self._follow_tab)
        self._tabs.tabBarDoubleClicked.connect(self._enlarge)
        self._enlarge_button = tool(
            "↗", f"{name}Enlarge", "Enlarge", _ENLARGE_TIP, action=self._enlarge
        )
        strip = row(self.picker_button, self._tabs, self._enlarge_button, spacing=4)
        strip.setStretch(0, 1)
        strip.setStretch(1, 1)
        self._strip = boxed(strip)
        self._strip.hide()
        self.setLayout(column(self._strip, self._stack, spacing=3))
        self.bring_forward(self.names[0])

    @property
    def current(self) -> str:
        return self.names[self._stack.currentIndex()]

    def bring_forward(self, name: str) -> None:
        position = self.names.index(name)
        self._stack.setCurrentIndex(position)
        self._tabs.setCurrentIndex(position)
        self.picker_button.setText(f"Views ▾   {self._hosts[position].entry.question}")

    def set_strip(self, shown: bool, *, tabs: bool, enlarged: bool) -> None:
        self._tabs_wanted = tabs and self._tabs.count() > 0
        self._strip.setVisible(shown)
        self._strip.setFixedHeight(self._theme.pixels(2.15))
        self._enlarge_button.setText("↙" if enlarged else "↗")
        self._fit_strip()

    def minimumSizeHint(self) -> QSize:
        return _LEAST_SIZE

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_strip()

    def _fit_strip(self) -> None:
        """Tabs that would be cut off give way to the picker, which reaches the same views."""
        tabs = self._tabs_wanted and (
            self._tabs.sizeHint().width() + self._enlarge_button.sizeHint().width() < self.width()
        )
        self._tabs.setVisible(tabs)
        self.picker_button.setVisible(not tabs)

    def _follow_tab(self, position: int) -> None:
        if position != self._stack.currentIndex():
            self.chosen.emit(self.names[position])

    def _enlarge(self) -> None:
        self.enlarge_requested.emit(self.current)
