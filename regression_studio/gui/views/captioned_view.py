"""A view of plots above a sentence, which shows more once it has the room."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QResizeEvent

from regression_studio.gui.session.session import Session
from regression_studio.gui.styling import set_role
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import label, tooltip
from regression_studio.study.run import Run

T = TypeVar("T")
_ROOMY_WIDTH, _ROOMY_HEIGHT = 45, 26  # in the height of a letter


class CaptionedView(View):
    """Subclasses put their plots in `across`. `show_run` is called again when `roomy` changes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.roomy = False
        self.across = row(spacing=8)
        self.sentence = label(role="small", wrap=True, name="captionLabel")
        self.body.addLayout(self.across, 1)
        self.body.addWidget(self.sentence)
        self._subject: object = None

    def caption(self, brief: list[str | None], more: list[str]) -> None:
        """`more` is shown if there is room, and is otherwise left to the tooltip."""
        everything = " ".join(filter(None, [*brief, *more]))
        self.sentence.setText(everything if self.roomy else " ".join(filter(None, brief)))
        self.sentence.setToolTip(tooltip("" if self.roomy else everything))

    def work_out(
        self,
        work: Callable[[], T],
        draw: Callable[[T], None],
        inputs: object,
        *,
        subject: object = None,
        slow: bool = False,
        now: bool = False,
    ) -> None:
        """Like `request`. The old picture stays meanwhile only if it has the same `subject`."""

        def finish(result: T) -> None:
            self._subject = subject
            self.say(None)
            draw(result)

        if subject is None or subject != self._subject:
            self._subject = None
            if not now:
                self.say("Working it out…")
        self.request(work, finish, inputs=inputs, slow=slow, now=now)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= self.theme.pixels(_ROOMY_WIDTH)
        roomy = wide and self.height() >= self.theme.pixels(_ROOMY_HEIGHT)
        if roomy != self.roomy:
            self.roomy = roomy
            set_role(self.sentence, "" if roomy else "small")
            self.redraw()


def needs_a_fit(run: Run) -> str | None:
    """For views that check the run's last step."""
    if not run.finished:
        return "This appears when the run has finished."
    return "The run diverged, so there is no fit to check." if run.status == "diverged" else None
