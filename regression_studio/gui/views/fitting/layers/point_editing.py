"""The Edit points switch: add, drag and remove points, and the fit follows."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShortcut

from regression_studio.errors import InputError
from regression_studio.gui.plotting.picking import Place
from regression_studio.gui.session.row_commands import delete_selected
from regression_studio.gui.views.fitting.layers.data_points import SelectedRows
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, row
from regression_studio.gui.widgets.menus import DELETE_KEYS
from regression_studio.gui.widgets.text import describe, label, set_applicable, tick
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.scenes.placing import Placing, placing
from regression_studio.study import editing
from regression_studio.text.phrases import shorten

_HINT = "Click to add a point, drag to move it, right-click to remove it."
_ROOM = 0.06


class PointEditing(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self._picker = view.layer(SelectedRows).picker
        self._placing: Placing | None = None
        self._room: tuple[Span, Span] | None = None
        """The axes keep to this while points are edited, so as not to shift under the pointer."""
        self._row: int | None = None
        self._pointer: Place | None = None
        self._waiting: Place | None = None
        self._build()
        self.session.document.replaced.connect(self._switch_off)
        self.session.document.selection_changed.connect(self._check_grip)
        self.session.outcome_changed.connect(self._catch_up)
        self.session.playback.run_changed.connect(self._check_run)

    def extent(self, scene: FitScene) -> tuple[Sequence[float], Sequence[float]]:
        try:
            found, why_not = placing(scene.run, scene.projection.variables), None
        except InputError as error:
            found, why_not = None, str(error)
        before, self._placing = self._placing, found
        set_applicable(self._switch, why_not)
        if not (found and before and (found.across, found.up) == (before.across, before.up)):
            self._switch_off()
        return self._room or ((), ())

    def show_scene(self, scene: FitScene) -> None:
        labels = scene.run.selection.classes if scene.projection.kind == "map" else None
        self._class.offer([(f"Add: {shorten(c, 14)}", i) for i, c in enumerate(labels or ())])
        self._class.setVisible(bool(labels))
        if self._pointer:
            self._picker.rings.draw(*self._pointer)

    def click(self, place: Place, row: int | None, button: Qt.MouseButton) -> bool:
        apply, study = self.session.editor.apply, self.session.study
        if button == Qt.MouseButton.RightButton and row is not None:
            apply("Remove a point", partial(editing.delete_rows, rows=np.array([row])))
        elif button == Qt.MouseButton.LeftButton and row is None and self._placing:
            values = self._placing.added(place, self._picker.pixel(place), self._class.value or 0)
            end = editing.first_free_row(study.table)
            select = partial(self.session.document.select, np.array([end]))
            apply("Add a point", partial(editing.set_values, row=end, values=values), select)
        else:
            return False
        return True

    def grab(self, row: int) -> None:
        self.session.document.select(np.array([row]))
        self._row, self.view.axes_held = row, True
        self.session.shared.dragged_view.set(self.view)

    def move(self, place: Place, last: bool) -> None:
        """The data follows as fast as it can be fitted. If that lags, the ring runs ahead."""
        self._pointer = self._waiting = place
        if last or self.session.outcome.study is self.session.study:
            self._catch_up()
        else:
            self._picker.rings.draw(*place)
        if last:
            self._let_go()

    def _catch_up(self) -> None:
        place, self._waiting = self._waiting, None
        if self._row is not None and self.session.outcome.error:
            self._let_go()  # the plot gives way to a message, so no release will come
        elif place and self._placing and self._row is not None:
            values = self._placing.moved(place, self._picker.pixel(place))
            study = editing.set_values(self.session.study, self._row, values)
            self.session.document.edit("Move a point", study, merge=self)

    def _check_run(self) -> None:
        if self.session.run is None:
            self._switch_off()
            set_applicable(self._switch, "Points can be edited once something is fitted.")

    def _check_grip(self) -> None:
        """The selection is emptied when rows come or go, as by an undo in the middle of a drag."""
        if self._row is not None and not len(self.session.document.selection):
            self._let_go()

    def _let_go(self) -> None:
        self._row = self._pointer = self._waiting = None
        self.view.axes_held = False
        self.session.shared.dragged_view.set(None)
        self.session.document.end_merge()
        self._picker.let_go()
        self.view.reset_scene()

    def _switch_off(self) -> None:
        with QSignalBlocker(self._switch):
            self._switch.setChecked(False)
        self._show_mode(False)

    def _show_mode(self, on: bool) -> None:
        plot = self.plot
        spans = (
            axis.value_span(span_of(list(span), pad=_ROOM))
            for axis, span in zip(plot.zoom.axes, plot.zoom.whole, strict=True)
        )
        self._room = (next(spans), next(spans)) if on else None
        self._picker.tool = self if on else None
        self._hint.setVisible(on)
        self._delete.setEnabled(on)
        policy = Qt.ContextMenuPolicy
        plot.setContextMenuPolicy(policy.PreventContextMenu if on else policy.DefaultContextMenu)
        plot.viewport().setCursor(Qt.CursorShape.CrossCursor if on else Qt.CursorShape.ArrowCursor)

    def _build(self) -> None:
        self._switch = tick("Edit points", "editPointsButton", _HINT)
        self._switch.toggled.connect(self._switched)
        self.view.tools.addWidget(self._switch)
        tip = "The class of the points that a click adds."
        self._class = describe(Choice(letters=10), "newPointClassBox", "Class to add", tip)
        hint = row(label(_HINT, "small", wrap=True), self._class)
        hint.setStretch(0, 1)
        self._hint = boxed(hint)
        self.view.body.addWidget(self._hint)
        self._delete = QShortcut(self.plot)
        self._delete.setKeys(DELETE_KEYS)
        self._delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._delete.activated.connect(partial(delete_selected, self.session))
        self._show_mode(False)

    def _switched(self) -> None:
        self._show_mode(self._switch.isChecked())
        self.view.reset_scene()
