"""Keeps a solved Run for each of the document's pins."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from regression_studio.errors import InputError
from regression_studio.scenes.comparison import PlotName, why_not_on
from regression_studio.study.run import Run, solve
from regression_studio.study.study import Study

if TYPE_CHECKING:
    from regression_studio.gui.session.session import Session

_GATHER_MILLISECONDS = 200


@dataclass(frozen=True)
class PinnedRun:
    name: str
    colour: int
    """For `Look`: a position in the theme's series."""
    run: Run


class Pins(QObject):
    changed = Signal()
    """A pin has been added, renamed, removed or solved."""

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session = session
        # A finished run, or why there is none, or None while it is being solved.
        self._outcomes: dict[Study, Run | str | None] = {}
        self._soon = QTimer(self, singleShot=True, interval=_GATHER_MILLISECONDS)
        self._soon.timeout.connect(self.changed)
        session.document.pins_changed.connect(self._update)
        session.outcome_changed.connect(self._solve_new)

    @property
    def solved(self) -> list[PinnedRun]:
        """The pins whose runs have finished, in the document's order."""
        outcomes = ((pin, self._outcomes.get(pin.study)) for pin in self._session.document.pins)
        return [PinnedRun(p.name, p.colour, run) for p, run in outcomes if isinstance(run, Run)]

    def on(self, plot: PlotName, current: Run) -> list[PinnedRun]:
        """Those that belong on this plot of `current`."""
        return [pin for pin in self.solved if not why_not_on(plot, pin.run, current)]

    def outcome(self, study: Study) -> Run | str:
        """A pinned study's finished run, or a sentence on why there is none."""
        return self._outcomes.get(study) or "Being fitted…"

    def _update(self) -> None:
        wanted = {pin.study for pin in self._session.document.pins}
        for study, outcome in list(self._outcomes.items()):
            if study not in wanted or isinstance(outcome, str):
                self._session.jobs.cancel((self, study))
                del self._outcomes[study]
        self._solve_new()
        self.changed.emit()

    def _solve_new(self) -> None:
        session, attempt = self._session, self._session.outcome
        if attempt.run is None and attempt.error is None and not attempt.cancelled:
            return  # the document's own fit comes first, and lends its pass over the rows
        for study in (pin.study for pin in session.document.pins):
            if study in self._outcomes:
                continue
            if attempt.run and attempt.run.finished and attempt.run.study == study:
                self._keep(study, attempt.run)
                continue
            self._outcomes[study] = None
            session.jobs.request(
                (self, study),
                partial(self._solve, study, attempt.run),
                partial(self._keep, study),
                partial(self._fail, study),
                slow=True,
                cancelled=partial(self._keep, study, "Cancelled before it was fitted."),
            )

    def _solve(self, study: Study, current: Run | None) -> Run:
        """This alone runs in the worker."""
        known = [current, *self._outcomes.copy().values()]
        lenders = (run for run in known if isinstance(run, Run) and run.selection.serves(study))
        return solve(study, next(lenders, None))

    def _keep(self, study: Study, outcome: Run | str) -> None:
        """Pins that are solved in a burst are drawn once, together."""
        self._outcomes[study] = outcome
        if None not in self._outcomes.values():
            self._soon.stop()
            self.changed.emit()
        elif not self._soon.isActive():
            self._soon.start()

    def _fail(self, study: Study, error: Exception) -> None:
        if not isinstance(error, InputError):
            self._session.messages.report(error)
        self._keep(study, f"It cannot be fitted. {error}")
