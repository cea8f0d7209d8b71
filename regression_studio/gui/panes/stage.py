"""The middle of the window, where the views stand."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from regression_studio.gui.panes.view_tabs import ViewHost, ViewTabs
from regression_studio.gui.session import Session
from regression_studio.gui.views.registry import BOTTOM, TABS, VIEWS
from regression_studio.gui.views.view import View


class Stage(QSplitter):
    view_built = Signal(View)
    """For features that add something, such as a context menu, to every view."""
    enlarged_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.enlarged: str | None = None
        self._bottom_wanted = True
        self._hosts = {entry.name: ViewHost(entry, session) for entry in VIEWS}
        for host in self._hosts.values():
            host.enlarge_requested.connect(self.toggle_enlarged)
            host.built.connect(self.view_built)
        self.side_tabs = ViewTabs({tab: self._placed(tab) for tab in TABS}, "sideTabs")
        bottom = {host.entry.label: [host] for host in self._placed(BOTTOM)}
        self.bottom_tabs = ViewTabs(bottom, "bottomTabs")
        for tabs in (self.side_tabs, self.bottom_tabs):
            tabs.tabBarDoubleClicked.connect(partial(self._enlarge_tab, tabs))

        self._side = QSplitter(Qt.Orientation.Vertical)
        self._plots = QSplitter(Qt.Orientation.Horizontal)
        _fill(self._side, "sideSplitter", self.side_tabs, self._hosts["cost"])
        _fill(self._plots, "plotsSplitter", self._hosts["fit"], self._side)
        _fill(self, "stageSplitter", self._plots, self.bottom_tabs)
        self.reset_sizes()
        self._arrange()
        for name in ("fit", "cost"):
            self.view(name)

    def view(self, name: str) -> View:
        """The named view, built if need be, but not brought forward."""
        return self._hosts[name].view()

    def visible_names(self) -> list[str]:
        return [name for name, host in self._hosts.items() if host.isVisibleTo(self)]

    def show_view(self, name: str) -> View:
        """Bring a view forward in its usual place."""
        self.enlarge(None)
        return self._bring_forward(name)

    def enlarge(self, name: str | None) -> None:
        """Give the whole stage to one view; None gives it back."""
        if name is not None:
            self._bring_forward(name)
        if name != self.enlarged:
            self.enlarged = name
            self._arrange()
            self.enlarged_changed.emit()

    def toggle_enlarged(self, name: str) -> None:
        self.enlarge(None if self.enlarged else name)

    def set_bottom_visible(self, visible: bool) -> None:
        self._bottom_wanted = visible
        self._arrange()

    def reset_sizes(self) -> None:
        for splitter, first in ((self, 69), (self._plots, 52), (self._side, 59)):
            splitter.setSizes([100 * first, 100 * (100 - first)])

    def _placed(self, place: str) -> list[ViewHost]:
        return [host for host in self._hosts.values() if host.entry.place == place]

    def _bring_forward(self, name: str) -> View:
        for tabs in (self.side_tabs, self.bottom_tabs):
            if tabs.holds(name):
                tabs.bring_forward(name)
        view = self.view(name)
        view.draw_if_stale()
        return view

    def _enlarge_tab(self, tabs: ViewTabs, index: int) -> None:
        if index >= 0:
            self.toggle_enlarged(tabs.current_name())

    def _arrange(self) -> None:
        fit, cost = self._hosts["fit"], self._hosts["cost"]
        parts: tuple[QWidget, ...] = (fit, cost, self.side_tabs, self.bottom_tabs)
        if self.enlarged is None:
            wanted = [True, True, self.side_tabs.count() > 0, self._bottom_wanted]
        else:
            host = self._hosts[self.enlarged]
            wanted = [part.isAncestorOf(host) for part in parts]
        shown = dict(zip(parts, wanted, strict=True))
        shown[self._side] = shown[cost] or shown[self.side_tabs]
        shown[self._plots] = shown[fit] or shown[self._side]
        for part, visible in shown.items():
            part.setVisible(visible)


def _fill(splitter: QSplitter, name: str, *parts: QWidget) -> None:
    splitter.setObjectName(name)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(8)
    for part in parts:
        splitter.addWidget(part)
