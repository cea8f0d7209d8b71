"""What every pane, view and feature is given: the document, its run, and the means to work."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from regression_studio.data.marks import has_marks
from regression_studio.data.missing_codes import MissingCodeQuestion
from regression_studio.errors import InputError
from regression_studio.explain.verdict import Fix
from regression_studio.gui.session.document import Document
from regression_studio.gui.session.editor import Editor
from regression_studio.gui.session.fitter import Attempt, Fitter
from regression_studio.gui.session.hand import Hand
from regression_studio.gui.session.jobs import Jobs
from regression_studio.gui.session.messages import Messages
from regression_studio.gui.session.pins import Pins
from regression_studio.gui.session.playback import Playback
from regression_studio.gui.session.shared import Shared
from regression_studio.gui.session.states import States
from regression_studio.gui.session.trial import Trial
from regression_studio.gui.session.worker import Task, Worker, prepare_for_threads
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.offers import Offer
from regression_studio.study import editing
from regression_studio.study.defaults import from_formula
from regression_studio.study.run import Frame, Run
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.study.view_states import ClassesState, DegreesState, PredictState

_DEFAULTED = ("target", "features", "model", "method")
# A choice of data that cannot be fitted stands, as a step on the way to one that can.
_DATA_CHOICES = ("target", "features", "derived", "excluded", "excluded_where", "categorical")
_QUICK_FIT_MILLISECONDS = 30


class Session(QObject):
    outcome_changed = Signal()
    """`outcome` has changed: a fit has become showable, finished, failed or been cancelled."""
    controls_outdated = Signal()
    """`study` or `outcome` has changed. Where a quick fit follows an edit, this comes once."""
    activity_changed = Signal()
    closing = Signal()
    """The window is about to close, and no guard has objected."""
    cell_requested = Signal(int, str)
    """Emit a row and a column's name to bring that cell into view."""
    for_export = False
    """Its views are drawn into files, where handles would be in the way."""

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        prepare_for_threads()
        self.theme = Theme(self)
        self.messages = Messages(self)
        self.document = Document(study, self)
        self.editor = Editor(self.document, self.messages)
        self.playback = Playback(self)
        self.shared, self.states = Shared(self), States(self)
        self.jobs = Jobs(self, self.messages.report)
        self.fitter = Fitter(self)
        self.trial = Trial(self.document, self.fitter, self)
        self.outcome = Attempt(study)
        """The last fit heard of. While a newer one is under way, its study is not the latest."""
        self.pins = Pins(
            self.document, self.playback, self.jobs, self.messages, lambda: self.outcome
        )
        self.hand = Hand(self.document, self.playback, lambda: self.chosen)
        self.guards: list[Callable[[], bool]] = []
        """Asked before the document is replaced or the window closed; False keeps it."""
        self.retry: Callable[[], object] | None = None
        """For a guard that must ask the user: what to call if the answer is yes."""
        self._last_fitted: Study | None = None
        self._workers: list[Worker] = []
        self._fit_is_late = QTimer(self, singleShot=True, interval=_QUICK_FIT_MILLISECONDS)

        self._fit_is_late.timeout.connect(self.controls_outdated)
        self.outcome_changed.connect(self.controls_outdated)
        self.controls_outdated.connect(self._fit_is_late.stop)
        self.outcome_changed.connect(self.pins.solve_new)
        self.document.replaced.connect(self._forget)
        self.document.study_changed.connect(self.refit)
        self.document.study_changed.connect(self._outdate_controls)
        self.document.refused.connect(self.messages.report)
        self.fitter.showable.connect(self._show)
        self.fitter.grew.connect(self.playback.grow)
        self.fitter.failed.connect(self._fail)
        self.fitter.cancelled.connect(self._show)
        for worker in (
            self.fitter.worker,
            self.editor.worker,
            self.trial.worker,
            *self.jobs.workers,
        ):
            self.enlist(worker)
        self.refit()

    @property
    def study(self) -> Study:
        """The study being edited. What is drawn belongs to `run.study`, which can lag behind."""
        return self.document.study

    @property
    def run(self) -> Run | None:
        return self.playback.run

    @property
    def frame(self) -> Frame | None:
        return self.playback.frame

    @property
    def chosen(self) -> Settings:
        """The settings, with defaults filled in as far as the worker has found them."""
        settings, known = self.study.settings, self.outcome.chosen
        with suppress(InputError):  # the fit will report it
            if equation := self.study.equation:
                settings = settings.replace(**from_formula(equation.inputs), scaling="none")
            elif formula := self.study.formula:
                settings = settings.replace(**from_formula(formula))
        if known is None:
            return settings
        unset = (name for name in _DEFAULTED if getattr(settings, name) is None)
        return settings.replace(**{name: getattr(known, name) for name in unset})

    @property
    def tasks(self) -> list[Task]:
        return [task for worker in self._workers for task in worker.tasks]

    def enlist(self, worker: Worker) -> None:
        """Show this worker's progress, cancel it with the rest, and join it on closing."""
        self._workers.append(worker)
        worker.activity_changed.connect(self.activity_changed)

    def is_settled(self) -> bool:
        return not self.tasks and not self.playback.playing

    def may_discard(self, retry: Callable[[], object] | None = None) -> bool:
        """Whether the document may go now. Where the user must be asked first, that is False and
        `retry` follows a yes; without `retry` it waits for the answer."""
        self.retry = retry
        try:
            return all(guard() for guard in self.guards)
        finally:
            self.retry = None

    def offers(self, fixes: Sequence[Fix]) -> list[Offer]:
        """Buttons for the fixes of a verdict or a note."""
        change, amend = self.document.change, self.hand.with_own_iterations
        return [(fix.label, partial(change, fix.label, **amend(fix.changes))) for fix in fixes]

    def edit_offer(self, label: str, work: Callable[[Study], Study]) -> Offer:
        return label, partial(self.editor.apply, label, work)

    def watch_method(self, method: str, **changes: object) -> None:
        """Fit by this method, with any other changes of settings, and play the run."""
        before = self.study
        iterations = before.settings.iterations or self.hand.iterations  # set aside, if by hand
        self.document.change("Change the method", method=method, iterations=iterations, **changes)
        if self.study is not before:
            self.playback.cue()

    def refit(self) -> None:
        self.messages.expire()
        self.playback.drop_cue()
        self.fitter.fit(self.study)

    def cancel(self) -> None:
        for worker in self._workers:
            worker.abandon()

    def close(self) -> None:
        """Stop all work and join the threads."""
        self.playback.pause()
        self._fit_is_late.stop()
        self.fitter.stop()
        for worker in self._workers:
            worker.close()

    def _outdate_controls(self) -> None:
        """They may wait for the fit only while the columns that they list stand."""
        known, study = self.outcome.study, self.study
        same = known.table is study.table and known.settings.derived == study.settings.derived
        if not same or known is study:
            self.controls_outdated.emit()
        elif not self._fit_is_late.isActive():
            self._fit_is_late.start()

    def _forget(self) -> None:
        self.fitter.worker.cancel("fit")
        if self.playback.held:
            self.playback.hold(False)
        self._last_fitted = None
        self.outcome = Attempt(self.study)
        self.shared.prediction.set(None)
        # Another table may have columns of the same names, but in other ranges.
        self.states.set(PredictState(), ClassesState())
        self.states.change(DegreesState, highest=None)

    def _drop_outgrown_start(self, attempt: Attempt) -> bool:
        """Only a fit can tell that an edit of the rows has added or removed a term."""
        start, run = attempt.study.settings.start, attempt.run
        if start is None or attempt.study is not self.study:
            return False
        unused_misfit = run is not None and len(start) != run.problem.parameter_count
        refused = isinstance(attempt.error, InputError) and attempt.error.setting == "start"
        if outgrown := unused_misfit or refused:
            self.document.drop_start()
            self.messages.show("The terms have changed, so descent starts from θ = 0 again.")
        return outgrown

    def _show(self, attempt: Attempt) -> None:
        if self._drop_outgrown_start(attempt):
            return
        self.outcome = attempt
        if attempt.run is not None:
            self._last_fitted = attempt.study
        if attempt.run is not self.run:
            self.shared.preview_theta.set(None)
        self.playback.show(attempt.run, current=attempt.study is self.study)
        self.outcome_changed.emit()

    def _fail(self, attempt: Attempt) -> None:
        if self._drop_outgrown_start(attempt):
            return
        error, fitted, study = attempt.error, self._last_fitted, attempt.study
        assert error is not None
        offers = self.cell_offers(error)
        if (
            fitted is not None
            and fitted is not study
            and fitted.table is study.table
            and fitted.settings.differences(study.settings).isdisjoint(_DATA_CHOICES)
            and not offers
        ):
            self.document.retract(fitted)
        else:
            attempt.run = None
            self._show(attempt)
        self.messages.report(error, offers)

    def refuse(self, error: Exception) -> None:
        """Report it, with whatever would mend the cell that it blames."""
        self.messages.report(error, self.cell_offers(error))

    def cell_offers(self, error: Exception) -> list[Offer]:
        if not isinstance(error, InputError) or error.column is None or error.row is None:
            return []
        offers: list[Offer] = [
            ("Go to the cell", partial(self.cell_requested.emit, error.row, error.column))
        ]
        if isinstance(error, MissingCodeQuestion):
            settle = partial(editing.settle_code, code=error.code)
            return [
                *(self.edit_offer(say, partial(settle, is_missing=m)) for say, m in error.choices),
                *offers,
            ]
        column = self.study.table.by_name.get(error.column)
        if column and has_marks(column):
            ignore = partial(editing.ignore_marks, names=[column.name])
            offers.append(self.edit_offer("Ignore the marks", ignore))
        if column is None or error.row in column.faults:
            label = "Treat such cells as missing"
            skipped = (*self.study.settings.faults_as_missing, error.column)
            offers.append((label, partial(self.document.change, label, faults_as_missing=skipped)))
        return offers
