"""The document's pins: the commands that edit them, and a solved Run for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from regression_studio.errors import InputError
from regression_studio.gui.session.document import Document
from regression_studio.gui.session.fitter import Attempt
from regression_studio.gui.session.jobs import Jobs
from regression_studio.gui.session.messages import Messages
from regression_studio.gui.session.playback import Playback
from regression_studio.scenes.comparison import PlotName, why_not_on
from regression_studio.study import pins
from regression_studio.study.run import Run, solve
from regression_studio.study.study import Study

PIN_TIP = "Keep this run on the plots, to compare it with what you try next."
RACE_TIP = "Pin gradient descent, Newton's method and the exact method that suits this model."
LADDER_TIP = "Pin descent at five learning rates, each about three times the last."
_GATHER_MILLISECONDS = 200


@dataclass(frozen=True)
class SolvedPin:
    name: str
    colour: int
    """For `Look`: a position in the theme's series."""
    run: Run


class Pins(QObject):
    changed = Signal()
    """A pin has been added, renamed, removed or solved."""
    ladder_pinned = Signal()

    def __init__(
        self,
        document: Document,
        playback: Playback,
        jobs: Jobs,
        messages: Messages,
        outcome: Callable[[], Attempt],
    ) -> None:
        super().__init__(document)
        self._document, self._playback, self._jobs = document, playback, jobs
        self._messages, self._attempt = messages, outcome
        # A finished run, or why there is none, or None while it is being solved.
        self._outcomes: dict[Study, Run | str | None] = {}
        self._soon = QTimer(self, singleShot=True, interval=_GATHER_MILLISECONDS)
        self._soon.timeout.connect(self.changed)
        document.pins_changed.connect(self._update)

    @property
    def solved(self) -> list[SolvedPin]:
        """The pins whose runs have finished, in the document's order."""
        outcomes = ((pin, self._outcomes.get(pin.study)) for pin in self._document.pins)
        return [SolvedPin(p.name, p.colour, run) for p, run in outcomes if isinstance(run, Run)]

    def on(self, plot: PlotName, current: Run) -> list[SolvedPin]:
        """Those that belong on this plot of `current`."""
        return [pin for pin in self.solved if not why_not_on(plot, pin.run, current)]

    def outcome(self, study: Study) -> Run | str:
        """A pinned study's finished run, or a sentence on why there is none."""
        return self._outcomes.get(study) or "Being fitted…"

    def pin_run(self) -> None:
        self._add("Pin the run", lambda run: pins.with_pin(self._document.pins, run))

    def race(self, methods: Sequence[str] = pins.RACERS) -> None:
        self._add(
            "Race the methods", lambda run: pins.race(run.study, self._document.pins, methods)
        )

    def try_rates(self) -> None:
        self._add("Try learning rates", lambda run: pins.ladder(run, self._document.pins))
        self.ladder_pinned.emit()

    def rename(self, position: int, name: str) -> None:
        pinned, name = list(self._document.pins), " ".join(name.split())
        if not name or name == pinned[position].name:
            return
        if any(pin.name == name for pin in pinned):
            self._messages.report(InputError(f"Another pinned run is already named “{name}”."))
            return
        pinned[position] = replace(pinned[position], name=name)
        self._document.edit("Rename a pinned run", pins=tuple(pinned))

    def remove(self, position: int) -> None:
        pinned = self._document.pins
        self._document.edit("Remove a pinned run", pins=pinned[:position] + pinned[position + 1 :])

    def remove_all(self) -> None:
        if self._document.pins:
            self._document.edit("Remove all pinned runs", pins=())

    def return_to(self, position: int) -> None:
        if (study := self._document.pins[position].study) != self._document.study:
            self._document.edit("Go back to a pinned run", study)

    def _add(self, label: str, make: Callable[[Run], pins.Pinned]) -> None:
        try:
            if self._playback.run is None:
                raise InputError("Nothing is fitted, so there is no run to compare.")
            pinned = make(self._playback.run)
        except InputError as error:
            self._messages.report(error)
            return
        if pinned != self._document.pins:
            self._document.edit(label, pins=pinned)

    def _update(self) -> None:
        wanted = {pin.study for pin in self._document.pins}
        for study, outcome in list(self._outcomes.items()):
            if study not in wanted or isinstance(outcome, str):
                self._jobs.cancel((self, study))
                del self._outcomes[study]
        self.solve_new()
        self.changed.emit()

    def solve_new(self) -> None:
        attempt = self._attempt()
        if attempt.run is None and attempt.error is None and not attempt.cancelled:
            return  # the document's own fit comes first, and lends its pass over the rows
        for study in (pin.study for pin in self._document.pins):
            if study in self._outcomes:
                continue
            if attempt.run and attempt.run.finished and attempt.run.study == study:
                self._keep(study, attempt.run)
                continue
            self._outcomes[study] = None
            self._jobs.request(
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
            self._messages.report(error)
        self._keep(study, f"It cannot be fitted. {error}")
