"""Reads and sets what a lesson step shows, and keeps the user's own work aside meanwhile."""

from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from regression_studio.gui.lessons.spotlight import Cast, Spotlight
from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.session.document import DocumentState
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.shared import Value
from regression_studio.gui.views.registry import view_names
from regression_studio.gui.views.view import View
from regression_studio.lessons.lesson import AxisZoom
from regression_studio.study.pins import Pinned
from regression_studio.study.study import Study
from regression_studio.study.view_states import PanesState, ViewStates

_WIDTH_FOR_THE_LESSON = 630


class Scene(NamedTuple):
    """Named as the fields of a step."""

    views: tuple[str, ...]
    enlarge: bool
    options: ViewStates
    zoom: tuple[AxisZoom, ...] = ()


class _OwnWork(NamedTuple):
    document: DocumentState
    scene: Scene
    frame: int | None


def _plots(holder: QWidget) -> dict[str, Plot]:
    """A view's plots that have no name go by their position in it."""
    views = [holder] if isinstance(holder, View) else holder.findChildren(View)
    return {
        plot.objectName() or f"{view.name}{position}": plot
        for view in views
        for position, plot in enumerate(view.findChildren(Plot), 1)
    }


def _zoom_of(stage: Stage) -> tuple[AxisZoom, ...]:
    return tuple(
        AxisZoom(
            plot=name,
            axis="y" if side else "x",
            title=axis.quantity,
            log=axis.powers_of_ten,
            span=(float(span[0]), float(span[1])),
        )
        for name, plot in _plots(stage).items()
        for side, axis in enumerate(plot.zoom.axes)
        if plot.isVisibleTo(stage) and (span := plot.zoom.chosen(side))
    )


def set_zoom(holder: QWidget, zoom: tuple[AxisZoom, ...]) -> None:
    plots = _plots(holder) if zoom else {}
    for each in zoom:
        if plot := plots.get(each.plot):
            plot.zoom.preset("xy".index(each.axis), each.title, each.log, each.span)


def wants_table(options: PanesState) -> bool:
    return options.data or options.solver_x or options.wide_table


class Scenery(QObject):
    def __init__(self, session: Session, stage: Stage, docks: Docks) -> None:
        super().__init__(session)
        self._session, self._stage = session, stage
        self._table = _TableRoom(docks, session.shared.projecting)
        self.spotlight = Spotlight(session, stage, docks)
        self._room_due = False
        self._own: _OwnWork | None = None
        session.guards.insert(0, self.give_back)  # the others ask about the user's own work
        self._session.outcome_changed.connect(self._make_room_again)

    def capture(self, *, chosen_only: bool = False) -> Scene:
        stage = self._stage
        names = stage.chosen_names() if chosen_only else stage.visible_names()
        options = self._session.states.all
        return Scene(tuple(names), stage.enlarged is not None, options, _zoom_of(stage))

    def paused_frame(self) -> int | None:
        playback = self._session.playback
        return None if playback.run is None or playback.at_end else playback.step

    def put_on(
        self,
        study: Study,
        pins: Pinned,
        scene: Scene,
        frame: int | None,
        cast: Cast | None = None,
        *,
        play: bool = False,
        suspense: bool = False,
    ) -> None:
        session = self._session
        own_scene, own_frame = self.capture(chosen_only=True), self.paused_frame()
        old = session.document.open(study, pins)
        self._own = self._own or _OwnWork(old, own_scene, own_frame)
        if play or frame is not None:
            session.playback.cue(frame or 0, play=play, suspense=suspense)
        self._arrange(scene, cast)

    def give_back(self) -> bool:
        """Always True, as a guard that lets the document go."""
        own, self._own = self._own, None
        if own:
            self._session.document.swap(own.document)
            if own.frame is not None:
                self._session.playback.cue(own.frame, play=False)
            self._arrange(own.scene)
        return True

    def _arrange(self, scene: Scene, cast: Cast | None = None) -> None:
        """For the study that has just been opened. Without a cast, every control shows."""
        self.spotlight.direct(Cast())
        names = [name for name in scene.views if name in view_names()]
        self._session.states.set_all(scene.options)
        self._table.make_room(scene.options[PanesState])
        self._room_due = True
        self._stage.forget_choices()
        if scene.enlarge and names:
            self._stage.show_only(names)
        else:
            self._stage.show_views(names)
        set_zoom(self._stage, scene.zoom)
        self.spotlight.direct(cast or Cast())
        self._table.fit_width()

    def _make_room_again(self) -> None:
        """The solver's matrix has its width only once the run has come."""
        if self._room_due and self._session.outcome.study is self._session.study:
            self._room_due = False
            self._table.fit_width()


class _TableRoom(QObject):
    """Shows or widens the data pane for a step that talks about the table, and puts it back."""

    def __init__(self, docks: Docks, projecting: Value[bool]) -> None:
        super().__init__(docks)
        self._docks, self._dock, self._projecting = docks, docks.data, projecting
        self._options = PanesState()
        self._was_hidden = self._raised = False
        self._own_width: int | None = None
        projecting.changed.connect(self._follow_projector)

    def make_room(self, options: PanesState) -> None:
        self._options, docks, wanted = options, self._docks, wants_table(options)
        if options.wide_table and self._own_width is None:
            self._own_width = self._dock.width()
        if wanted and self._dock.isHidden():
            self._was_hidden = True
            self._dock.show()
        if wanted or self._raised:  # in a narrow window the two panes are tabs
            (self._dock if wanted else docks.settings).raise_()
        self._raised = wanted
        self.fit_width()
        if self._was_hidden and not wanted:
            self._was_hidden = False
            self._dock.hide()

    def fit_width(self) -> None:
        docks = self._docks
        if self._options.wide_table:
            spare = docks.window.width() - _WIDTH_FOR_THE_LESSON
            docks.set_data_width(min(docks.data_pane.wide_width(), spare))
        elif self._projecting.value:
            docks.fit_to_projector()
        elif self._own_width is not None and not self._dock.isHidden():
            docks.set_data_width(self._own_width)
            self._own_width = None

    def _follow_projector(self) -> None:
        """It has just hidden the pane, or brought it back, on its own account."""
        self._was_hidden = False
        self.make_room(self._options)
