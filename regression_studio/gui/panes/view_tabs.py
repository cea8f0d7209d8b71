"""Holders that build a view the first time it is shown."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QTabWidget, QToolButton, QWidget

from regression_studio.gui.session import Session
from regression_studio.gui.views.registry import ViewEntry
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.layout import column, row


class ViewHost(QWidget):
    enlarge_requested = Signal(str)
    built = Signal(View)

    def __init__(self, entry: ViewEntry, session: Session) -> None:
        super().__init__()
        self.entry, self._session = entry, session
        self._view: View | None = None
        self._layout = column()
        self.setLayout(self._layout)

    def view(self) -> View:
        if self._view is None:
            view = self._view = self.entry.build(self._session)
            view.enlarge_requested.connect(partial(self.enlarge_requested.emit, self.entry.name))
            self._layout.addWidget(view)
            view.show()
            self.built.emit(view)
        return self._view

    def showEvent(self, event: QShowEvent) -> None:
        self.view()


class ViewTabs(QTabWidget):
    """A tab for each group of views; a group of several gets a small switch."""

    def __init__(self, groups: Mapping[str, Sequence[ViewHost]], name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.tabBar().setDrawBase(False)
        self._places: dict[str, tuple[int, QToolButton]] = {}
        self._stacks: list[QStackedWidget] = []
        for title, hosts in groups.items():
            if hosts:
                self.addTab(self._page(hosts), title)

    def holds(self, name: str) -> bool:
        return name in self._places

    def bring_forward(self, name: str) -> None:
        tab, switch = self._places[name]
        switch.setChecked(True)
        self.setCurrentIndex(tab)

    def current_name(self) -> str:
        host = self._stacks[self.currentIndex()].currentWidget()
        assert isinstance(host, ViewHost)
        return host.entry.name

    def _page(self, hosts: Sequence[ViewHost]) -> QWidget:
        page, stack, switches = QWidget(), QStackedWidget(), row(spacing=2)
        page.setLayout(column(switches, stack, spacing=3 if len(hosts) > 1 else 0))
        group = QButtonGroup(page)
        for position, host in enumerate(hosts):
            switch = QToolButton(page)
            switch.setText(host.entry.label)
            switch.setCheckable(True)
            switch.setChecked(position == 0)
            group.addButton(switch, position)
            switches.addWidget(switch)
            if len(hosts) == 1:
                switch.hide()
            stack.addWidget(host)
            self._places[host.entry.name] = (self.count(), switch)
        switches.addStretch(1)
        group.idToggled.connect(lambda: stack.setCurrentIndex(group.checkedId()))
        self._stacks.append(stack)
        return page
