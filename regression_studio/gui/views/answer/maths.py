"""This step, typeset with the run's own numbers."""

import time
from functools import partial

from PySide6.QtGui import QHideEvent

from regression_studio.explain.maths import worked_step
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.formula_sheet import FormulaSheet
from regression_studio.gui.widgets.text import describe
from regression_studio.gui.widgets.typesetting import typeset
from regression_studio.progress import checkpoint
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import CostState
from regression_studio.text.letters import Letters
from regression_studio.text.worked import Line

_REST_SECONDS = 0.09
_NAP_SECONDS = 0.01
_LIKELIHOOD_TIP = "Show the log likelihood ℓ = −mJ rising, in place of the cost J falling."


class MathsView(View):
    title = "Maths"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = describe(FormulaSheet(session.theme), "mathsSheet", "This step, worked out")
        self.sheet.setToolTip("")
        self.body.addWidget(self.sheet)
        field = self.follow(CostState, "likelihood")
        self._likelihood = switch(
            field, "mathsLikelihoodToggle", "Log likelihood ℓ", _LIKELIHOOD_TIP
        )
        self.tools.addWidget(self._likelihood)
        # Typesetting has its own thread, so that no plot waits for it.
        self._worker = Worker(self)
        session.enlist(self._worker)
        self._asked: tuple[Run, int, bool, bool, Letters] | None = None
        session.playback.state_changed.connect(self.redraw_frame)

    def show_run(self, run: Run) -> None:
        self._likelihood.setVisible(bool(run.family.notation.log_likelihood))

    def show_frame(self, frame: Frame) -> None:
        run = frame.run
        likelihood, letters = self.states[CostState].likelihood, self.states.letters
        moving = self.session.playback.playing or not run.finished
        step = "the numbers come when it rests" if moving else f"step {frame.step:,}"
        self.set_title(f"{run.method.label}: {step}" if run.method.iterative else run.method.label)
        # While it moves, the symbols are typeset once and then stand.
        wanted = run, 0 if moving else frame.step, likelihood, moving, letters
        if wanted == self._asked:
            return
        self._asked = wanted
        self.sheet.fade_numbers()
        work = partial(
            _typeset, run.frame(0) if moving else frame, likelihood, letters, bool(self.sheet.lines)
        )
        done = partial(self._show, moving)
        self._worker.submit(Task("maths", work, done, self._job_failed, self._cancelled))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._worker.cancel("maths")
            self._asked, self._frame_stale = None, True

    def _cancelled(self) -> None:
        self._asked = None
        self._job_cancelled()

    def _show(self, moving: bool, written: tuple[list[Line], dict[str, bytes]]) -> None:
        self.sheet.show_lines(*written)
        if moving:
            self.sheet.fade_numbers()


def _typeset(
    frame: Frame, likelihood: bool, letters: Letters, wait: bool
) -> tuple[list[Line], dict[str, bytes]]:
    # During a drag each request is superseded while it waits, and so costs nothing.
    for _ in range(round(_REST_SECONDS / _NAP_SECONDS) * wait):
        time.sleep(_NAP_SECONDS)
        checkpoint("Typesetting")
    lines = worked_step(frame, likelihood, letters)
    return lines, {latex: typeset(latex) for line in lines for latex in line.symbols + line.numbers}
