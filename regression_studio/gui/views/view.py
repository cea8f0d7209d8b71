"""What all views share: a titled card that draws the session's Frame while it is visible."""

from collections.abc import Callable
from typing import Self, TypeVar

from PySide6.QtCore import QEvent, QMargins, QObject, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QStackedLayout, QWidget

from regression_studio.errors import InputError
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import Field, tie
from regression_studio.gui.views.view_jobs import ViewJobs
from regression_studio.gui.widgets.layout import boxed, column, row, widgets_of
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.gui.widgets.text import (
    ElidedLabel,
    add_menu,
    describe,
    label,
    no_mnemonic,
    tool,
    tooltip,
)
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import NotationState, ViewState
from regression_studio.text.letters import in_words

T = TypeVar("T")
_SMALL_PROBLEM_CELLS = 100_000
_BYSTANDER_MILLISECONDS = 150
_GAP = 4
_ONE_SCORE = (
    "This needs one score for each row, and this model has one for each class. To set one class "
    "against the rest, choose a positive class in the target column's menu."
)
_MARGINS = QMargins(10, 6, 8, 6)


def is_small(run: Run) -> bool:
    """Whether a pass over the rows fits into a frame."""
    terms = run.problem.design.term_count
    cells = run.study.table.row_count * terms
    if run.family.is_local:  # each row has a fit of its own
        return cells**2 <= 4 * _SMALL_PROBLEM_CELLS
    return terms <= 100 and cells <= _SMALL_PROBLEM_CELLS


def _room_for(widget: QWidget) -> int:
    """A list counts in full, since its entry must be read; anything else as small as it can be."""
    if widget.isHidden():
        return 0
    hint = widget.sizeHint() if isinstance(widget, QComboBox) else widget.minimumSizeHint()
    return max(hint.width(), widget.minimumWidth()) + _GAP


class View(QFrame):
    """Subclasses put widgets in `body` and `tools`, and override the hooks below."""

    title = ""
    """Empty for a view whose tab already names it."""
    name = ""
    takes_several_scores = True
    """Set from its entry in the registry."""
    follows_sliders = False
    """It keeps up with a dragged setting, while the other views follow at their own pace."""
    enlarge_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.theme, self.states = session, session.theme, session.states
        self.tools = row(spacing=_GAP)
        self.body = column(spacing=4)
        self._jobs = ViewJobs(session.jobs, self._job_failed, self._job_cancelled)
        self._run_stale = self._frame_stale = True
        self._drawing = False
        self._later = QTimer(self, singleShot=True, interval=_BYSTANDER_MILLISECONDS)
        self._later.timeout.connect(self._draw_if_visible)
        session.shared.dragged_view.changed.connect(self._draw_if_visible)
        self._build()
        self.redraw_on(session.playback.run_changed)
        self.redraw_on(session.theme.changed)
        self.follow(NotationState, "letters")
        session.playback.frame_changed.connect(self.redraw_frame)

    def needs(self, run: Run) -> str | None:
        """One line on what the view needs, if it does not apply to this run."""
        return None

    def show_run(self, run: Run) -> None:
        """Draw what stays still during playback. Also called after `redraw` and a new theme.

        A slow run comes twice: first unfinished, and growing under the view's eyes; then whole.
        """

    def show_frame(self, frame: Frame) -> None:
        """Draw what moves. This follows `show_run` and comes with every step: keep it quick."""

    def enlarged(self) -> None:
        """Called when the view has been given the stage."""

    def take_after(self, shown: Self) -> None:
        """For an export: copy from the view in the window whatever its state does not hold."""

    def redraw(self) -> None:
        """Call both hooks: now, or when the view is next visible."""
        self._run_stale = True
        self.redraw_frame()

    def outdate(self) -> None:
        """For whoever hears of a new run before the view does, and is about to show or move it."""
        self._run_stale = self._frame_stale = True

    def redraw_frame(self) -> None:
        self._frame_stale = True
        dragged = self.session.shared.dragged_view.value
        if dragged in (None, self) or (self.follows_sliders and not isinstance(dragged, View)):
            self._draw_if_visible()
        elif not self._later.isActive():
            self._later.start()

    def _draw_if_visible(self) -> None:
        self._later.stop()
        if self.isWindow() or self.isVisibleTo(self.window()):
            self.draw_if_stale()

    def redraw_on(self, signal: SignalInstance) -> None:
        signal.connect(self.redraw)

    def draw_if_stale(self) -> None:
        if self._drawing:
            return
        run, frame = self.session.run, self.session.frame
        self._drawing = True
        try:
            if self._run_stale:
                self._draw_run(run)
            if self._frame_stale and frame is not None and not self.message:
                self.show_frame(frame)
        finally:
            self._drawing = self._run_stale = self._frame_stale = False

    def _draw_run(self, run: Run | None) -> None:
        with self._jobs.renewing():
            self.say("Nothing is fitted." if run is None else self._lack(run))
            if run is not None and not self.message:
                self.show_run(run)
            else:
                self.set_title(type(self).title)  # the last one spoke of another run

    def _lack(self, run: Run) -> str | None:
        if run.family.scores_each_class and not self.takes_several_scores:
            return _ONE_SCORE
        return self.needs(run)

    def request(
        self,
        work: Callable[[], T],
        done: Callable[[T], None],
        *,
        key: str = "",
        inputs: object = None,
        slow: bool = False,
        now: bool = False,
    ) -> None:
        """From a hook: run `work`, which must not touch Qt, in a worker.

        `done` gets the result here, and `show_frame` follows it. An InputError becomes the view's
        message. A job that the next `show_run` does not ask for again is cancelled; if it is asked
        for with equal `inputs`, the job or its result is kept.

        Work that can take a tenth of a second on a small table is `slow`. With `now` it is done
        on the spot, which saves a frame where the work is a pass over a problem that `is_small`.
        """

        def finish(result: T) -> None:
            done(result)
            self.redraw_frame()

        self._jobs.request(key, work, finish, inputs, slow=slow, now=now)

    def with_descent(self, run: Run, done: Callable[[Run], None]) -> None:
        """Give `done` this run or, under the normal equation, a descent to compare it with.

        Where no descent is possible it gets the run itself, whose path is one point.
        """
        if run.method.iterative:
            done(run)
        else:
            self.request(lambda: run.comparison() or run, done, key="descent", inputs=run)

    @property
    def message(self) -> str:
        return self._message.text()

    def say(self, message: str | None) -> None:
        """Show one line in place of the view; None brings the view back."""
        self._message.setText(message or "")
        self._offers.offer([])
        self._pages.setCurrentIndex(1 if message else 0)

    def follow(self, kind: type[ViewState], name: str) -> Field:
        """A field of a state, whose every change redraws the view."""
        field = self.states.field(kind, name)
        self.redraw_on(field.changed)
        return field

    def lettered(self, text: str) -> str:
        """Words of the app's own about θ, in the chosen notation."""
        run = self.session.run
        return in_words(text, self.states.letters, run is None or run.settings.intercept)

    def add_option(self, field: Field, name: str, text: str, tip: str) -> QAction:
        """A tick in the view's Show menu."""
        action = QAction(no_mnemonic(text), self)
        action.setObjectName(name)
        action.setToolTip(tooltip(tip))
        tie(action, field)
        self._options.addAction(action)
        self._options_button.show()
        return action

    def set_title(self, title: str) -> None:
        self.title = title
        self._title.setText(title)
        self.setAccessibleName(title)

    def wrap_tools(self, width: int) -> None:
        """Move the first tools to a second line, if one line of this width cannot hold them all."""
        moved = widgets_of(self._overflow)
        tools = [*moved, *widgets_of(self.tools)]
        margins = _MARGINS.left() + _MARGINS.right() + 2 * self.frameWidth()
        excess = sum(map(_room_for, (self._title, *tools, self._options_button))) + margins - width
        count = 0
        while excess > _GAP and count < len(tools):
            excess -= _room_for(tools[count])
            count += 1
        while 0 < count < len(tools) and isinstance(tools[count], QComboBox):
            count += 1  # a pair of lists stays together, and in order
        for tool_widget in tools[len(moved) : count]:
            self._overflow.addWidget(tool_widget)
        for tool_widget in reversed(moved[count:]):
            self.tools.insertWidget(0, tool_widget)

    def showEvent(self, event: QShowEvent) -> None:
        self.draw_if_stale()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self._jobs.drop_unfinished():
            self.outdate()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick:
            self.enlarge_requested.emit()
        return False

    def _build(self) -> None:
        self.setProperty("role", "card")
        self._title = describe(
            ElidedLabel(role="title"), "viewTitle", "", "Double-click to enlarge."
        )
        self._title.installEventFilter(self)
        self.set_title(self.title)
        self._options_button = tool("Show ▾", "showButton", "What to show", "Choose what is drawn.")
        self._options = add_menu(self._options_button)
        first_line, self._overflow = row(self._title, self.tools, self._options_button), row()
        first_line.setSpacing(_GAP)
        first_line.setStretch(0, 1)
        header = boxed(column(first_line, self._overflow, spacing=2), "tools")
        self._message = label(role="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offers = OfferButtons()
        self._pages = QStackedLayout()
        self.content: QWidget = boxed(self.body)
        layout = column(header, self._pages, spacing=2)
        layout.setStretch(1, 1)
        layout.setContentsMargins(_MARGINS)
        self.setLayout(layout)
        self._pages.addWidget(self.content)
        self._pages.addWidget(
            boxed(column(None, self._message, row(None, self._offers, None), None))
        )
        self._options_button.hide()
        if not self.title:
            self._title.hide()

    def _job_failed(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.say(str(error))
        else:
            self.say("This view could not be drawn.")
            self.session.messages.report(error)

    def _job_cancelled(self) -> None:
        self.say("Cancelled.")
        self._offers.offer([("Try again", self.redraw)])
