"""Takes the window through a lesson, and gives the user's own work back afterwards."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from regression_studio.gui.lessons.scenery import Scene, Scenery
from regression_studio.gui.session.document import DocumentState
from regression_studio.gui.session.session import Session
from regression_studio.lessons.conditions import all_hold
from regression_studio.lessons.course import Course, Worked, quoted_figures
from regression_studio.lessons.figures import Facts, fill
from regression_studio.lessons.lesson import Step
from regression_studio.study.pins import Pin

_JOB = "lesson step"
_WATCH_MILLISECONDS = 150


@dataclass(frozen=True)
class _OwnWork:
    document: DocumentState
    scene: Scene
    frame: int | None


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session, scenery: Scenery) -> None:
        super().__init__(session)
        self._session, self._scenery = session, scenery
        self.course: Course | None = None
        self.position = 0
        self.worked: Worked | None = None
        """None until the step's own runs have been computed."""
        self.guesses: dict[int, int | None] = {}
        """By step, the choice made, counted from 1; None where the answer was just revealed."""
        self.reached: set[int] = set()
        self._own: _OwnWork | None = None
        session.guards.insert(0, self._step_aside)
        session.outcome_changed.connect(self._check_goal)
        # A goal may be about a view's state or the frame, which change too often to check each.
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._check_goal)
        self._checked: Facts | None = None

    @property
    def step(self) -> Step:
        assert self.course is not None
        return self.course.lesson.steps[self.position]

    @property
    def asking(self) -> bool:
        return self.step.guess is not None and self.position not in self.guesses

    @property
    def at_last_step(self) -> bool:
        return self.course is not None and self.position == len(self.course.lesson.steps) - 1

    def worded(self, text: str) -> str:
        """With the figures of the step as it was set up, whatever has been changed since."""
        return fill(text, self.worked.quoted.get if self.worked else lambda _: "…")

    def start(self, course: Course, position: int = 0) -> None:
        self.course, self.guesses, self.reached = course, {}, set()
        self.go(position)

    def go(self, position: int) -> None:
        assert self.course is not None
        self.position, self.worked = position, None
        self._session.jobs.cancel(_JOB)
        if self.step.goal or quoted_figures(self.step):
            self._session.jobs.request(_JOB, partial(self.course.work, self.step), self._take)
        self._set_up()

    def reset(self) -> None:
        self.go(self.position)

    def forward(self) -> None:
        """A clicker has no other key, so this also reveals an answer. It never leaves."""
        if self.asking:
            self.guess(None)
        elif not self.at_last_step:
            self.go(self.position + 1)

    def back(self) -> None:
        if self.position:
            self.go(self.position - 1)

    def guess(self, choice: int | None) -> None:
        self.guesses[self.position] = choice
        self._set_up()

    def _set_up(self) -> None:
        """Put everything as the step has it."""
        assert self.course is not None
        session, step = self._session, self.step
        guess = step.guess if self.asking else None
        scene, frame = self._scenery.capture(chosen_only=True), self._scenery.paused_frame()
        pinned = [] if guess else self.course.pinned(step)
        pins = tuple(Pin(name, study, colour) for colour, (name, study) in enumerate(pinned))
        old = session.document.open(self.course.study(step, guess.before if guess else None), pins)
        self._own = self._own or _OwnWork(old, scene, frame)
        first, play = (guess.frame, False) if guess else (step.frame, step.play)
        if play or first is not None:
            session.playback.cue(first or 0, play=play, suspense=step.guess is not None)
        views = guess.views if guess and guess.views else step.views
        options = guess.options if guess and guess.options else step.options
        self._scenery.arrange(Scene(views, step.enlarge, options))
        self.changed.emit()

    def show_solution(self) -> None:
        session, solution = self._session, self.step.solution
        assert self.course is not None and solution is not None
        if solution.settings is not None:
            study = self.course.study(self.step, solution.settings)
            session.document.edit("Show the solution", study)
            if solution.frame is not None:
                session.playback.cue(solution.frame, play=False)
        elif solution.frame is not None:
            session.playback.seek(solution.frame)
        if solution.options is not None:
            session.states.set_all(solution.options)

    def leave(self) -> None:
        own, session = self._own, self._session
        if own is None:
            return
        self.course = self.worked = self._own = self._checked = None
        session.jobs.cancel(_JOB)
        session.document.swap(own.document)
        if own.frame is not None:
            session.playback.cue(own.frame, play=False)
        self._scenery.arrange(own.scene)
        self.changed.emit()

    def _step_aside(self) -> bool:
        """The first guard, so that the others ask about the user's work and not the lesson's."""
        self.leave()
        return True

    def _take(self, worked: Worked) -> None:
        self.worked = worked
        self._watch.start()
        self._check_goal()
        self.changed.emit()

    def _check_goal(self) -> None:
        session, run = self._session, self._session.run
        if self.worked is None or not self.step.goal or self.position in self.reached:
            self._watch.stop()
            return
        if self.asking or run is None or run.study is not session.study or not run.finished:
            return
        facts = Facts(run, self.worked.facts.others, session.playback.step, session.states.all)
        last, self._checked = self._checked, facts
        if facts != last and all_hold(self.step.goal, facts):
            self.reached.add(self.position)
            self.changed.emit()
