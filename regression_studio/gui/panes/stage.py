"""The middle of the window, where the views stand.

The fit and the side panel stand over the results and the cost, and choosing a view moves none of
them. For a projector the two rows are laid end to end. A cramped stage holds the fit and one more.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from regression_studio.gui.panes.view_panel import ViewHost, ViewPanel
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import ALWAYS, BOTTOM, SIDE, VIEWS
from regression_studio.gui.views.view import View, is_small
from regression_studio.study.run import Run

if TYPE_CHECKING:
    from regression_studio.gui.panes.view_picker import ViewPicker

Shares = dict[str, int]
"""By a splitter's name, the percentage that its first part takes."""

_SHARES: Shares = {"rows": 59, "upper": 51, "lower": 62}
# In the height of a letter. The first is the window's, and the others are the stage's.
_HEIGHT_FOR_TWO_ROWS, _WIDTH_FOR_THREE, _HEIGHT_FOR_A_STRIP = 48, 60, 24


class Stage(QSplitter):
    view_built = Signal(View)
    """For features that add something, such as a context menu, to every view."""
    enlarged_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.enlarged: str | None = None
        self.beside: Sequence[str] = ()
        """The views that share the stage with the enlarged one."""
        self.shares = dict(_SHARES)
        self._session = session
        self._one_row = self._cramped = self._result_first = False
        self._asked: Sequence[str] = ()
        self._chosen_side: str | None = None
        self._picker: ViewPicker | None = None
        self._hosts = {entry.name: ViewHost(entry, session) for entry in VIEWS}
        self._next_view = QTimer(self, singleShot=True, interval=0)
        self._next_view.timeout.connect(self._build_one)
        session.shared.opening.changed.connect(self._next_view.start)
        for host in self._hosts.values():
            host.built.connect(self.view_built)
            host.painted_empty.connect(self._next_view.start)
        self._fit, self._cost = self._panel("fit", ALWAYS), self._panel("cost", ALWAYS)
        self._side, self._results = self._panel("side", SIDE), self._panel("results", BOTTOM)
        self._panels = self._fit, self._side, self._results, self._cost
        self._upper, self._lower = QSplitter(), QSplitter()
        self._fill(self._upper, "upper", self._fit, self._side)
        self._fill(self._lower, "lower", self._results, self._cost)
        self._fill(self, "rows", self._upper, self._lower)
        session.playback.run_changed.connect(self._follow_method)
        self._arrange()
        self.view("fit")
        session.document.replaced.connect(self._reset_zooms)

    def _reset_zooms(self) -> None:
        for plot in self.findChildren(Plot):
            plot.zoom.reset()

    def view(self, name: str) -> View:
        """The named view, built if need be, but not brought forward."""
        return self._hosts[name].view()

    @contextmanager
    def fit_first(self) -> Iterator[None]:
        """A view first shown within this is built only once the window has been painted."""
        for host in self._hosts.values():
            host.waits = True
        yield
        for host in self._hosts.values():
            host.waits = False

    def is_complete(self) -> bool:
        """No view is waiting for its turn to be built."""
        return not self._next_view.isActive()

    def _build_one(self) -> None:
        """The window answers between one view and the next. None is built while a file is read:
        it may not be wanted, and the reader's imports would make the window stall."""
        if self._session.shared.opening.value:
            return
        if empty := [name for name in self.visible_names() if self._hosts[name].is_empty]:
            self.view(empty[0])
        if len(empty) > 1:
            self._next_view.start()

    def visible_names(self) -> list[str]:
        panels = self._fit, self._cost, self._side, self._results
        return [panel.current for panel in panels if panel.isVisibleTo(self)]

    def chosen_names(self) -> list[str]:
        """What to ask for to get this stage back: without the views that only follow the method."""
        if self.enlarged:
            return [self.enlarged, *self.beside]
        kept = [self._results.current] if self._results.isVisibleTo(self) else []
        return [*filter(None, [self._chosen_side]), *kept, *self._asked]

    def name_around(self, widget: QWidget | None) -> str | None:
        """The view of the panel that a widget is part of."""
        return next((p.current for p in self._panels if widget and p.isAncestorOf(widget)), None)

    def open_picker(self, anchor: QWidget | None = None) -> None:
        """Let the user choose a view: under the anchor, or else in the middle of the window."""
        if self._picker is None:
            from regression_studio.gui.panes.view_picker import ViewPicker

            self._picker = ViewPicker(self._session, self)
            self._picker.picked.connect(self.pick)
        shown = [panel.current for panel in self._panels if panel.isVisibleTo(self)]
        current = self.name_around(anchor) or shown[min(1, len(shown) - 1)]
        self._picker.open_under(anchor, current, standing={"fit", "cost"} & {*shown} - {current})

    def pick(self, name: str) -> None:
        """Show a view that the user chose. It takes the place of an enlarged one."""
        if self.enlarged is None:
            self.show_views(self._asked if name == "fit" else [name])
        elif self.beside and name != "fit" and "fit" in self.visible_names():
            self.show_only(["fit", name])
        else:
            self.show_only([name])

    def forget_choices(self) -> None:
        """Let the views follow the method again."""
        self._chosen_side, self._asked = None, ()
        self._arrange()

    def show_view(self, name: str) -> View:
        """Bring a view forward in its usual place."""
        self.show_views([name])
        return self.view(name)

    def show_views(self, names: Sequence[str]) -> None:
        """Bring several forward at once. A single row makes room for just these."""
        self._ask_for(names)
        self._bring_forward(names)
        self.enlarge(None)
        self._arrange()
        for name in names:
            self.view(name).draw_if_stale()

    def show_only(self, names: Sequence[str]) -> None:
        """Enlarge several views together."""
        self._ask_for(names)
        self.enlarge(names[0], beside=names[1:])

    def enlarge(self, name: str | None, beside: Sequence[str] = ()) -> None:
        """Give the whole stage to one view, and any `beside` it; None gives it back."""
        if (name, beside) != (self.enlarged, self.beside):
            self.enlarged, self.beside = name, beside
            names = (name, *beside) if name else ()
            self._bring_forward(names)
            self._arrange()
            for each in names:
                self.view(each).draw_if_stale()
            if name:
                self.view(name).enlarged()
            self.enlarged_changed.emit()

    def toggle_enlarged(self, name: str) -> None:
        self.enlarge(None if self.enlarged else name)

    def set_one_row(self, one_row: bool) -> None:
        self._one_row = one_row
        self._cramped = self._is_cramped()
        self._arrange()

    def set_shares(self, shares: Shares) -> None:
        """What is left out gets its usual share."""
        self.shares = {name: shares.get(name, usual) for name, usual in _SHARES.items()}
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_cramped() != self._cramped:
            self._cramped = not self._cramped
            self._arrange()
        self._arrange_strips()

    def _is_cramped(self) -> bool:
        pixels = self._session.theme.pixels
        if self._one_row:
            return self.width() < pixels(_WIDTH_FOR_THREE)
        return self.window().height() < pixels(_HEIGHT_FOR_TWO_ROWS)

    def _panel(self, name: str, place: str) -> ViewPanel:
        placed = [host for host in self._hosts.values() if host.entry.place == place]
        panel = ViewPanel(name, [self._hosts[name]] if place == ALWAYS else placed, self._session)
        panel.chosen.connect(self.pick)
        panel.enlarge_requested.connect(self.toggle_enlarged)
        panel.picker_button.clicked.connect(partial(self._open_picker_of, panel))
        return panel

    def _open_picker_of(self, panel: ViewPanel) -> None:
        self.open_picker(panel.picker_button)

    def _fill(self, splitter: QSplitter, name: str, *parts: QWidget) -> None:
        splitter.setObjectName(name)
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(8)
        for part in parts:
            splitter.addWidget(part)
        splitter.splitterMoved.connect(lambda *_: self._keep_share(splitter))

    def _panel_of(self, name: str) -> ViewPanel:
        return next(panel for panel in self._panels if name in panel.names)

    def _ask_for(self, names: Sequence[str]) -> None:
        self._asked = names
        for name in names:
            if name in self._side.names:
                self._chosen_side = name

    def _bring_forward(self, names: Sequence[str]) -> None:
        for name in names:
            self._panel_of(name).bring_forward(name)

    def _follow_method(self) -> None:
        for host in self._hosts.values():  # a layout may resize a view before it hears of the run
            host.outdate()
        if (run := self._session.run) and _is_about_the_result(run) != self._result_first:
            self._result_first = not self._result_first
            with nullcontext() if is_small(run) else self.fit_first():
                self._arrange()

    def _widths(self) -> tuple[int, ...]:
        """Each panel's width in a single row, in any unit; 0 for a panel that is not shown."""
        if self.enlarged is not None:
            shown = [*map(self._panel_of, (self.enlarged, *self.beside))]
            return tuple(50 * (panel in shown) for panel in self._panels)
        asked = [self._panel_of(name) for name in self._asked if name != "fit"]
        if self._cramped:
            second = asked[-1] if asked else self._results if self._result_first else self._cost
            return tuple(48 if p is self._fit else 52 * (p is second) for p in self._panels)
        if not self._one_row:
            return 1, 1, 1, 1
        side, cost = self._side in asked, self._cost in asked
        if self._results not in asked or (side and cost):
            return 36, 36, 0, 28
        if side:
            return 26 * ("fit" in self._asked), 36, 48, 0
        return 36, 0, 64 - 20 * cost, 20 * cost

    def _arrange(self) -> None:
        if self._side.current not in (self.enlarged, *self.beside):
            usual = "residuals" if self._result_first else "landscape"
            self._side.bring_forward(self._chosen_side or usual)
        widths: dict[QWidget, int] = dict(zip(self._panels, self._widths(), strict=True))
        for part in widths:
            if not widths[part]:
                part.hide()  # first, or old and new together could force the window wider
        self._arrange_strips()
        # Two plots alone are better side by side than as two low strips.
        two_plots = not widths[self._results] and sum(map(bool, widths.values())) == 2
        in_a_row = self._one_row or self._cramped or two_plots
        self.setOrientation(Qt.Orientation.Horizontal if in_a_row else Qt.Orientation.Vertical)
        for splitter in (self._upper, self._lower, self):
            parts = [part for part in map(splitter.widget, range(2)) if part is not None]
            sizes = [widths[part] for part in parts]
            widths[splitter] = sum(sizes)
            for part in parts:
                part.setVisible(widths[part] > 0)
            if not in_a_row:
                share = self.shares[splitter.objectName()]
                sizes = [share, 100 - share]
            splitter.setSizes([100 * size for size in sizes])
        self._session.shared.fit_shown.set(widths[self._fit] > 0)

    def _arrange_strips(self) -> None:
        enlarged, cramped = self.enlarged is not None, self._cramped
        low = self.height() < self._session.theme.pixels(_HEIGHT_FOR_A_STRIP)
        bare = enlarged and low  # under a lesson's words, plots need all the height there is
        for panel in self._panels:
            alone = panel is self._cost and cramped and not enlarged
            shown = alone or (len(panel.names) > 1 and not bare)
            panel.set_strip(shown, tabs=not (cramped or self._one_row), enlarged=enlarged)

    def _keep_share(self, splitter: QSplitter) -> None:
        if self.orientation() == Qt.Orientation.Vertical:
            first, second = splitter.sizes()
            self.shares[splitter.objectName()] = round(100 * first / (first + second))


def _is_about_the_result(run: Run) -> bool:
    """Whoever types an equation wants its residuals, unless they choose to watch a descent."""
    return not (run.method.uses_alpha if run.settings.equation else run.method.iterative)
