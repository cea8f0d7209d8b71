"""Holders that build a view the first time it is shown."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QToolButton,
    QWidget,
)

from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import ViewEntry
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import describe, tool

_TABS_TIP = "The arrow keys change the view. Double-click a tab to enlarge its view."
_ENLARGE_TIP = "Give this view all the room, or put it back. (F4)"


class ViewHost(QScrollArea):
    """A view that cannot shrink to its place scrolls, so that none can widen the window."""

    enlarge_requested = Signal(str)
    built = Signal(View)

    def __init__(self, entry: ViewEntry, session: Session) -> None:
        super().__init__()
        self.entry, self._session = entry, session
        self._view: View | None = None
        self.switches: QWidget | None = None
        """What its tab lays over the view's top left corner."""
        self.waits = False
        """Whether showing it leaves the view to be built after the window has been painted."""
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def view(self) -> View:
        if self._view is None:
            view = self._view = self.entry.build(self._session)
            view.enlarge_requested.connect(partial(self.enlarge_requested.emit, self.entry.name))
            self.setWidget(view)
            view.setAutoFillBackground(False)
            self._fit_view()
            self.built.emit(view)
        return self._view

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 110)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.waits:
            self.view()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_view()
        elif event.type() == QEvent.Type.Paint and self._view is None:
            QTimer.singleShot(0, self, self.view)
        return super().viewportEvent(event)

    def _fit_view(self) -> None:
        # Not `setWidgetResizable`, which gives a view with wrapped text its preferred height.
        if (view := self._view) and self.widget():
            room = self.maximumViewportSize()
            if self.switches:
                self.switches.adjustSize()
                view.leave_corner(self.switches.size(), room.width())
            least = view.minimumSizeHint()
            fits = least.boundedTo(room) == least
            view.resize(room if fits else self.viewport().size().expandedTo(least))


class ViewTabs(QTabWidget):
    """A tab for each group of views; a group of several gets a small switch."""

    view_changed = Signal()

    def __init__(self, groups: Mapping[str, Sequence[ViewHost]], name: str, spoken: str) -> None:
        super().__init__()
        self.setObjectName(name)
        describe(self.tabBar(), f"{name}Bar", spoken, _TABS_TIP).setDrawBase(False)
        self._places: dict[str, tuple[int, QToolButton]] = {}
        self._stacks: list[QStackedWidget] = []
        for title, hosts in groups.items():
            if hosts:
                self.addTab(self._page(hosts), title)
        self.currentChanged.connect(self.view_changed)
        self.enlarge_button = tool("↗", f"{name}Enlarge", "Enlarge", _ENLARGE_TIP)
        self.enlarge_button.setCheckable(True)
        self.setCornerWidget(self.enlarge_button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The tabs come first where there is no room for the button too."""
        needed = self.tabBar().sizeHint().width() + self.enlarge_button.sizeHint().width()
        self.enlarge_button.setVisible(needed <= self.width())
        super().resizeEvent(event)

    def holds(self, name: str) -> bool:
        return name in self._places

    def bring_forward(self, name: str) -> None:
        tab, switch = self._places[name]
        switch.setChecked(True)
        self.setCurrentIndex(tab)

    def current_name(self) -> str:
        return self._name_at(self.currentIndex())

    def next_name(self, tab: int) -> str:
        """The view that a tab's shortcut shows: its own, or if that is on show, the next."""
        return self._name_at(tab, onward=int(tab == self.currentIndex() and self.isVisible()))

    def _name_at(self, tab: int, onward: int = 0) -> str:
        stack = self._stacks[tab]
        host = stack.widget((stack.currentIndex() + onward) % stack.count())
        assert isinstance(host, ViewHost)
        return host.entry.name

    def _page(self, hosts: Sequence[ViewHost]) -> QWidget:
        page, stack, switches = QWidget(), QStackedWidget(), row(spacing=0)
        page.setLayout(column(stack))
        corner = boxed(switches, "switches")
        corner.setParent(page)
        corner.move(6, 7)
        corner.setVisible(len(hosts) > 1)
        group = QButtonGroup(page)
        for position, host in enumerate(hosts):
            switch = _switch(host.entry, page)
            switch.setChecked(position == 0)
            group.addButton(switch, position)
            switches.addWidget(switch)
            host.switches = corner if len(hosts) > 1 else None
            stack.addWidget(host)
            self._places[host.entry.name] = (self.count(), switch)
        group.idToggled.connect(lambda: stack.setCurrentIndex(group.checkedId()))
        stack.currentChanged.connect(self.view_changed)
        self._stacks.append(stack)
        return page


def _switch(entry: ViewEntry, page: QWidget) -> QToolButton:
    tip = f"Show the {entry.label} view. The arrow keys move along this row."
    switch = describe(QToolButton(page), f"{entry.name}Switch", f"{entry.label} view", tip)
    switch.setText(entry.label)
    switch.setCheckable(True)
    return switch
