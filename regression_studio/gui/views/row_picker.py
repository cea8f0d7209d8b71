"""Shares the selection with a plot: a click or a box selects rows, and selected rows are ringed.

It works on every `Points` mark of the plot whose cloud has `rows`.
"""

import math
from functools import partial
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtWidgets import QGraphicsSceneContextMenuEvent, QMenu, QRubberBand

from regression_studio.arrays import Ints
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.plotting.picking import Place, nearest_row, places_of, rows_within
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.zoom import PAN_KEY
from regression_studio.gui.session.row_commands import exclude_selected, include_selected
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import add_entry
from regression_studio.scenes.geometry import SCATTER_LIMIT, Cloud, Span, cloud
from regression_studio.study.roles import Role

_REACH_PIXELS = 9
_LEFT = Qt.MouseButton.LeftButton
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class Tool(Protocol):
    """Has the first say on the pointer. `click` says whether it acted."""

    def click(self, place: Place, row: int | None, button: Qt.MouseButton) -> bool: ...
    def grab(self, row: int) -> None: ...
    def move(self, place: Place, last: bool) -> None: ...


class RowPicker(pg.GraphicsObject):
    """Unseen, over the points and under any handles, which so get their drags first."""

    def __init__(self, plot: Plot, session: Session) -> None:
        super().__init__()
        self._plot, self._session = plot, session
        self.tool: Tool | None = None
        self._held_by: Tool | None = None
        self.rings = Points(plot, Look("text", 15, hollow=True), z=7)
        self._box = QRubberBand(QRubberBand.Shape.Rectangle, plot.viewport())
        plot.add(self, z=8)
        plot.view_box.drag_pans = False
        plot.view_box.sigRangeChanged.connect(self._reshape)
        session.document.selection_changed.connect(self.show_selection)

    def show_selection(self) -> None:
        """Call this after the points have been drawn."""
        rows, jobs, plot = self._session.document.selection, self._session.jobs, self._plot
        jobs.cancel(self)
        if self._held_by:
            return
        work = partial(_cloud_of, self._clouds(), rows, plot.whole)
        if not len(rows):
            self.rings.clear()
        elif len(rows) == 1 or self._session.study.table.row_count <= SCATTER_LIMIT:
            self.rings.draw_cloud(work())
        else:
            jobs.request(self, work, self.rings.draw_cloud)

    def pixel(self, place: Place) -> Place:
        """The width and height of the pixel at this place, in the units of the data."""
        x, y = self._plot.values_at(self._plot.scene_position(*place) + QPointF(1, -1))
        return abs(x - place[0]) or math.ulp(x), abs(y - place[1]) or math.ulp(y)

    def let_go(self) -> None:
        self._held_by = None
        self.show_selection()

    def boundingRect(self) -> QRectF:
        return self._plot.view_box.viewRect()

    def paint(self, *_: Any) -> None:
        pass

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.double() or not self._is_current():
            return
        place, adding = self._place(event.scenePos()), event.modifiers() & _ADDING
        row = self._row_at(place)
        if self.tool and not adding and self.tool.click(place, row, event.button()):
            return
        if event.button() == _LEFT:
            rows, document = np.array([] if row is None else [row], np.intp), self._session.document
            document.select(np.setxor1d(document.selection, rows, True) if adding else rows)

    def contextMenuEvent(self, event: QGraphicsSceneContextMenuEvent) -> None:
        """On a point, the view's own menu gains an entry."""
        usable = self._is_current() and not self.tool
        if (row := self._row_at(self._place(event.scenePos())) if usable else None) is None:
            event.ignore()
            return
        session, menu = self._session, QMenu(self._plot)
        if row not in session.document.selection:
            session.document.select(np.array([row], np.intp))
        count = len(session.document.selection)
        rows = f"row {row + 1:,}" if count == 1 else f"the {count:,} selected rows"
        if session.run and session.run.selection.roles[row] == Role.EXCLUDED:
            add_entry(menu, f"Include {rows}", partial(include_selected, session))
        else:
            add_entry(menu, f"Exclude {rows}", partial(exclude_selected, session))
        holder = self._plot.parentWidget()
        while holder and not holder.actions():
            holder = holder.parentWidget()
        if holder and not holder.isWindow():  # in a dense cloud, every place is a point
            menu.addSeparator()
            menu.addActions(holder.actions())
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.screenPos())

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != _LEFT or (event.isStart() and event.modifiers() & PAN_KEY):
            return
        event.accept()
        start, end = event.buttonDownScenePos(), event.scenePos()
        if event.isStart() and self._is_current():
            row = self._row_at(self._place(start)) if self.tool else None
            if self.tool and row is not None:
                self.tool.grab(row)
                self._held_by = self.tool
            else:
                self._box.show()
        if self._held_by:
            self._held_by.move(self._place(end), event.isFinish())
        elif not self._box.isHidden():
            self._box.setGeometry(QRect(*map(self._plot.mapFromScene, (start, end))).normalized())
            if event.isFinish():
                self._box.hide()
                self._select_box(self._place(start), self._place(end), event.modifiers() & _ADDING)

    def _select_box(self, a: Place, b: Place, adding: bool) -> None:
        x, y = ((min(pair), max(pair)) for pair in zip(a, b, strict=True))
        document = self._session.document
        rows = rows_within(self._clouds(), x, y)
        if adding:
            marked = np.zeros(document.study.table.row_count, bool)
            marked[document.selection] = marked[rows] = True
            rows = np.flatnonzero(marked)
        document.select(rows)

    def _is_current(self) -> bool:
        """Just after rows are deleted, the points still carry their old row numbers."""
        count, run = self._session.study.table.row_count, self._session.run
        in_range = all(
            c.rows is None or not len(c.rows) or c.rows.max() < count for c in self._clouds()
        )
        return in_range and run is not None and run.study.table.row_count == count

    def _clouds(self) -> list[Cloud]:
        marks = (mark for mark in self._plot.marks if isinstance(mark, Points) and mark.shown)
        return [mark.cloud for mark in marks if mark.cloud and mark.cloud.rows is not None]

    def _row_at(self, place: Place) -> int | None:
        (across, up), reach = self.pixel(place), _REACH_PIXELS * self._plot.theme.line_scale**0.6
        return nearest_row(self._clouds(), place, (across * reach, up * reach))

    def _place(self, position: QPointF) -> Place:
        """The nearest place inside the axes."""
        (x, y), plot = self._plot.values_at(position), self._plot
        return float(np.clip(x, *plot.x_span)), float(np.clip(y, *plot.y_span))

    def _reshape(self) -> None:
        self.prepareGeometryChange()


def _cloud_of(clouds: list[Cloud], rows: Ints, spans: tuple[Span, Span]) -> Cloud:
    return cloud(*places_of(clouds, rows), None, spans)
