"""Takes the window through a lesson, and gives the user's own work back afterwards."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from regression_studio.gui.lessons.progress import Progress, load_progress, save_progress
from regression_studio.gui.lessons.scenery import Scene, Scenery, wants_table
from regression_studio.gui.lessons.spotlight import Cast
from regression_studio.gui.session.session import Session
from regression_studio.lessons.conditions import all_hold
from regression_studio.lessons.course import Course, Worked, quoted_figures
from regression_studio.lessons.figures import Facts, Value, fill
from regression_studio.lessons.lesson import Step
from regression_studio.study.study import Study
from regression_studio.study.view_states import PanesState

_JOB, _GOAL_JOB = "lesson step", "lesson goal"
_WATCH_MILLISECONDS = 150


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session, scenery: Scenery) -> None:
        super().__init__(session)
        self._session, self._scenery = session, scenery
        self.course: Course | None = None
        self.progress = Progress()
        self.recapping = False
        self.all_controls = False
        self.helped = self.met = False
        """Whether Show me has been used, and the goal has held, since the step was set up."""
        self.worked: Worked | None = None
        """None until the step's own runs have been computed."""
        self._remembered = False
        self._live: dict[str, Value] = {}
        """The figures quoted with `now.`, which are of the learner's own run."""
        session.guards.insert(0, self._step_aside)
        session.outcome_changed.connect(self._check_goal)
        # A goal may be about a view's state or the frame, which change too often to check each.
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._check_goal)
        self._checked: Facts | None = None

    @property
    def position(self) -> int:
        return self.progress.position

    @property
    def step(self) -> Step:
        assert self.course is not None
        return self.course.lesson.steps[self.position]

    @property
    def asking(self) -> bool:
        return self.step.guess is not None and self.position not in self.progress.guesses

    @property
    def at_last_step(self) -> bool:
        return self.course is not None and self.position == len(self.course.lesson.steps) - 1

    @property
    def at_end(self) -> bool:
        """Nothing follows: no answer, no step and no recap."""
        if self.course is None or self.asking or not self.at_last_step:
            return False
        return self.recapping or not self.course.lesson.recap

    def worded(self, text: str) -> str:
        """With the figures of the step as it was set up, whatever has been changed since."""
        plain = self.course is not None and self.course.lesson.plain
        value_of = (self.worked.quoted | self._live).get if self.worked else lambda _: "…"
        return fill(text, value_of, plain=plain)

    def start(self, course: Course, position: int | None = None, *, remember: bool = True) -> None:
        """At this step, afresh; or with None where the learner left off."""
        past = load_progress(course.lesson) if remember else Progress()
        resumed = position is None and past.under_way
        self.progress = past if resumed else Progress(position or 0, finished=past.finished)
        self.course, self._remembered, self.all_controls = course, remember, False
        self.go(self.position)

    def go(self, position: int, carried: Study | None = None) -> None:
        assert self.course is not None
        self.progress.position, self.worked, self._checked = position, None, None
        self.recapping = self.helped = self.met = False
        self._live = {}
        self._cancel_jobs()
        if self.step.goal or quoted_figures(self.step):
            self._session.jobs.request(_JOB, partial(self.course.work, self.step), self._take)
        self._set_up(carried)

    def reset(self) -> None:
        self.progress.reached.discard(self.position)
        self.go(self.position)

    def forward(self) -> None:
        """A clicker has no other key, so this also reveals an answer. It never leaves."""
        assert self.course is not None
        if self.asking:
            self.guess(None)
        elif not self.at_last_step:
            following = self.course.lesson.steps[self.position + 1]
            carries = following.carry_on and following.data == self.step.data
            self.go(self.position + 1, self._session.study if carries else None)
        elif not self.at_end:
            self.recapping = True
            self._announce()

    def back(self) -> None:
        if self.recapping:
            self.recapping = False
            self._announce()
        elif self.position:
            self.go(self.position - 1)

    def guess(self, choice: int | None) -> None:
        self.progress.guesses[self.position] = choice
        self._set_up()

    def show_all_controls(self, shown: bool) -> None:
        self.all_controls = shown
        self._announce()

    def _cast(self) -> Cast:
        step, guess = self.step, self.step.guess if self.asking else None
        idle = guess or self.recapping or self.met or self.position in self.progress.reached
        highlight = () if idle else step.highlight
        if self.all_controls:
            return Cast(highlight=highlight)
        if step.controls is None:
            return Cast(None, highlight, step.hide)
        controls = guess.controls if guess else (*step.controls, *step.highlight)
        options = guess.options if guess and guess.options else step.options
        table = ("data_table",) if wants_table(options[PanesState]) else ()
        return Cast((*controls, *table), highlight, step.hide)

    def _announce(self) -> None:
        assert self.course is not None
        progress = self.progress
        progress.finished |= self.at_end
        progress.under_way = not self.at_end and bool(self.position or progress.reached)
        if self._remembered:
            save_progress(self.course.lesson, progress)
        if (cast := self._cast()) != self._scenery.spotlight.cast:
            self._scenery.spotlight.direct(cast)
        self.changed.emit()

    def _cancel_jobs(self) -> None:
        for job in (_JOB, _GOAL_JOB):
            self._session.jobs.cancel(job)

    def _set_up(self, carried: Study | None = None) -> None:
        """Put everything as the step has it."""
        assert self.course is not None
        step = self.step
        guess = step.guess if self.asking else None
        study = self.course.study(step, guess.before) if guess else carried
        first, play = (guess.frame, False) if guess else (step.frame, step.play)
        views = guess.views if guess and guess.views else step.views
        options = guess.options if guess and guess.options else step.options
        self._scenery.put_on(
            study or self.course.study(step),
            () if guess else self.course.pinned(step),
            Scene(views, step.enlarge, options, step.zoom),
            first,
            self._cast(),
            play=play,
            suspense=step.guess is not None,
        )
        self._announce()

    def show_solution(self) -> None:
        session, solution = self._session, self.step.solution
        assert self.course is not None and solution is not None
        self.helped = True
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
        if self.course is None:
            return
        self.course = self.worked = self._checked = None
        self._cancel_jobs()
        self._scenery.give_back()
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
        live = (
            [name for name in self.worked.quoted if name.startswith("now.")] if self.worked else []
        )
        if self.worked is None or not (live or (self.step.goal and not self.met)):
            self._watch.stop()
            return
        if session.outcome.error:
            self._checked = None
            self._judge((False, dict.fromkeys(live)))
            return
        if self.asking or run is None or run.study is not session.study or not run.finished:
            return
        facts = Facts(run, self.worked.facts.others, session.playback.step, session.states.all)
        last, self._checked = self._checked, facts
        if facts != last:  # in a worker, since a figure may take a pass over the rows or a sweep
            session.jobs.request(_GOAL_JOB, partial(_assess, self.step, live, facts), self._judge)

    def _judge(self, found: tuple[bool, dict[str, Value]]) -> None:
        met, live = found
        if live != self._live:
            self._live = live
            self.changed.emit()
        if met and not self.met:
            self.met = True
            if not self.helped:
                self.progress.reached.add(self.position)
            self._announce()


def _assess(step: Step, live: list[str], facts: Facts) -> tuple[bool, dict[str, Value]]:
    return bool(step.goal) and all_hold(step.goal, facts), {
        name: facts.value(name) for name in live
    }
