"""The middle of the window, where the views stand.

The fit and the side tabs stand over the bottom tabs and the cost. For a projector the two rows
are laid end to end, and the bottom tabs are left out unless one of their views is asked for.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from regression_studio.gui.panes.view_tabs import ViewHost, ViewTabs
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import BOTTOM, TABS, VIEWS
from regression_studio.gui.views.view import View

Shares = dict[str, int]
"""By a splitter's name, the percentage that its first part takes."""

_SHARES: Shares = {
    "rows": 61,
    "upper": 51,
    "lower": 51,
    "lowerWide": 68,
    "rowsChosen": 62,
    "rowsTall": 41,
}
_WHOLE_ROW = ("coefficients", "predict")
_LISTS_OF_TERMS = ("coefficients", "predict", "hand")
_MOST_TERMS_IN_A_LOW_LIST = 6


class Stage(QSplitter):
    view_built = Signal(View)
    """For features that add something, such as a context menu, to every view."""
    enlarged_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.enlarged: str | None = None
        self.shares = dict(_SHARES)
        self._playback, self._fit_shown = session.playback, session.shared.fit_shown
        self._one_row = self._many_terms = False
        self._asked: Sequence[str] = ()
        self.beside: Sequence[str] = ()
        """The views that share the stage with the enlarged one."""
        self._hosts = {entry.name: ViewHost(entry, session) for entry in VIEWS}
        for host in self._hosts.values():
            host.enlarge_requested.connect(self.toggle_enlarged)
            host.built.connect(self.view_built)
        side = {tab: self._placed(tab) for tab in TABS}
        bottom = {host.entry.label: [host] for host in self._placed(BOTTOM)}
        self.side_tabs = ViewTabs(side, "sideTabs", "Views beside the fit")
        self.bottom_tabs = ViewTabs(bottom, "bottomTabs", "Results under the fit")
        self._upper, self._lower = QSplitter(), QSplitter()
        self._fill(self._upper, "upper", self._hosts["fit"], self.side_tabs)
        self._fill(self._lower, "lower", self.bottom_tabs, self._hosts["cost"])
        self._fill(self, "rows", self._upper, self._lower)
        for tabs in (self.side_tabs, self.bottom_tabs):
            tabs.tabBarDoubleClicked.connect(partial(self._enlarge_tab, tabs))
            tabs.enlarge_button.clicked.connect(partial(self._enlarge_tab, tabs, 0))
            tabs.tabBarClicked.connect(self._forget_asked)
            tabs.view_changed.connect(partial(self._follow_tabs, tabs))
        # Queued, since a view that is resized draws, and must have heard of the run by then.
        session.playback.run_changed.connect(self._count_terms, Qt.ConnectionType.QueuedConnection)
        self._arrange()
        for name in ("fit", "cost"):
            self.view(name)

    def view(self, name: str) -> View:
        """The named view, built if need be, but not brought forward."""
        return self._hosts[name].view()

    @contextmanager
    def fit_first(self) -> Iterator[None]:
        """A window shown within this is painted once before the views in its tabs are built."""
        for host in self._hosts.values():
            host.waits = True
        yield
        for host in self._hosts.values():
            host.waits = False

    def visible_names(self) -> list[str]:
        return [name for name, host in self._hosts.items() if host.isVisibleTo(self)]

    def name_around(self, widget: QWidget | None) -> str | None:
        """The view that a widget is part of, or that its tabs are showing."""
        if widget is None:
            return None
        for tabs in (self.side_tabs, self.bottom_tabs):
            if tabs.isAncestorOf(widget):
                return tabs.current_name()
        return next((name for name, host in self._hosts.items() if host.isAncestorOf(widget)), None)

    def show_view(self, name: str) -> View:
        """Bring a view forward in its usual place."""
        self.show_views([name])
        return self.view(name)

    def show_views(self, names: Sequence[str]) -> None:
        """Bring several forward at once. A projector makes room for just these."""
        self._asked = names
        self.enlarge(None)
        self._arrange()
        for name in names:
            self._bring_forward(name)

    def show_only(self, names: Sequence[str]) -> None:
        """Enlarge several views together."""
        self._asked = names
        self.enlarge(names[0], beside=names[1:])

    def enlarge(self, name: str | None, beside: Sequence[str] = ()) -> None:
        """Give the whole stage to one view, and any `beside` it; None gives it back."""
        if (name, beside) != (self.enlarged, self.beside):
            self.enlarged, self.beside = name, beside
            for each in (name, *beside) if name else ():
                self._bring_forward(each)
            self._arrange()
            if name:
                self.view(name).enlarged()
            self.enlarged_changed.emit()

    def toggle_enlarged(self, name: str) -> None:
        self.enlarge(None if self.enlarged else name)

    def set_one_row(self, one_row: bool) -> None:
        self._one_row = one_row
        self._arrange()

    def set_shares(self, shares: Shares) -> None:
        """What is left out gets its usual share."""
        self.shares = _SHARES | shares
        self._arrange()

    def _placed(self, place: str) -> list[ViewHost]:
        return [host for host in self._hosts.values() if host.entry.place == place]

    def _fill(self, splitter: QSplitter, name: str, *parts: QWidget) -> None:
        splitter.setObjectName(name)
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(8)
        for part in parts:
            splitter.addWidget(part)
        splitter.splitterMoved.connect(lambda *_: self._keep_share(splitter))

    def _bring_forward(self, name: str) -> None:
        for tabs in (self.side_tabs, self.bottom_tabs):
            if tabs.holds(name):
                tabs.bring_forward(name)
        self.view(name).draw_if_stale()

    def _enlarge_tab(self, tabs: ViewTabs, index: int) -> None:
        if index >= 0:
            self.toggle_enlarged(tabs.current_name())

    def _count_terms(self) -> None:
        if run := self._playback.run:
            many = run.problem.design.term_count > _MOST_TERMS_IN_A_LOW_LIST
            if many != self._many_terms:
                self._many_terms = many
                if not self._one_row:
                    self._arrange()

    def _forget_asked(self) -> None:
        if not self._one_row:
            self._asked = ()

    def _follow_tabs(self, tabs: ViewTabs) -> None:
        if self.enlarged and tabs.holds(self.enlarged):
            self.enlarged = tabs.current_name()
        if tabs is self.bottom_tabs:
            self._arrange()

    def _widths(self) -> dict[QWidget, int]:
        """Each part's width in a single row, in any unit; 0 for a part that is not shown."""
        fit, cost = self._hosts["fit"], self._hosts["cost"]
        parts: tuple[QWidget, ...] = (fit, self.side_tabs, self.bottom_tabs, cost)
        if self.enlarged is not None:
            hosts = [self._hosts[name] for name in (self.enlarged, *self.beside)]
            return {part: 50 * any(map(part.isAncestorOf, hosts)) for part in parts}
        side, bottom = (
            any(map(tabs.holds, self._asked)) for tabs in (self.side_tabs, self.bottom_tabs)
        )
        if not self._one_row:
            whole_row = self.bottom_tabs.current_name() in _WHOLE_ROW
            widths = (1, 1, 1, int("cost" in self._asked or not whole_row))
        elif not bottom or (side and "cost" in self._asked):
            widths = (36, 36, 0, 28)
        elif side:
            widths = (26 * ("fit" in self._asked), 36, 48, 0)
        else:
            widths = (36, 0, 54, 26 * ("cost" in self._asked))
        return dict(zip(parts, widths, strict=True))

    def _arrange(self) -> None:
        widths = self._widths()
        for part in widths:
            if not widths[part]:
                part.hide()  # first, or old and new together could force the window wider
        for tabs in (self.side_tabs, self.bottom_tabs):
            tabs.enlarge_button.setChecked(self.enlarged is not None)
        # Two plots alone are better side by side than as two low strips.
        two_plots = not widths[self.bottom_tabs] and sum(map(bool, widths.values())) == 2
        in_a_row = self._one_row or two_plots
        self.setOrientation(Qt.Orientation.Horizontal if in_a_row else Qt.Orientation.Vertical)
        for splitter in (self._upper, self._lower, self):
            parts = [part for part in map(splitter.widget, range(2)) if part is not None]
            sizes = [widths[part] for part in parts]
            widths[splitter] = sum(sizes)
            for part in parts:
                part.setVisible(widths[part] > 0)
            if not in_a_row:
                share = self.shares[self._share_name(splitter)]
                sizes = [share, 100 - share]
            splitter.setSizes([100 * size for size in sizes])
        self._fit_shown.set(widths[self._hosts["fit"]] > 0)

    def _share_name(self, splitter: QSplitter) -> str:
        """All but the equation borrow width from the cost plot, and long lists borrow height."""
        wide = splitter is self._lower and self.bottom_tabs.currentIndex() > 0
        if splitter is self and self.enlarged:
            return "rowsChosen"
        listing = self.bottom_tabs.current_name() in _LISTS_OF_TERMS
        if splitter is self and listing and self._many_terms:
            return "rowsTall"
        return "lowerWide" if wide else splitter.objectName()

    def _keep_share(self, splitter: QSplitter) -> None:
        if self.orientation() == Qt.Orientation.Vertical:
            first, second = splitter.sizes()
            self.shares[self._share_name(splitter)] = round(100 * first / (first + second))
