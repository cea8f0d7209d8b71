"""The card above the plots that holds a lesson's words."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QCursor, QFont, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QToolTip, QWidget

from regression_studio.gui.lessons.player import Player
from regression_studio.gui.lessons.prose import UNBROKEN_EQUALS, as_html
from regression_studio.gui.styling import set_role
from regression_studio.gui.theme import Theme
from regression_studio.gui.widgets.layout import boxed, clear, column, row, scrolling
from regression_studio.gui.widgets.text import (
    ElidedLabel,
    button,
    describe,
    label,
    tick,
    tool,
    tooltip,
)
from regression_studio.lessons.glossary import terms
from regression_studio.text.phrases import shorten

_TEXT_SIZE, _TEXT_SIZE_IN_A_LOW_WINDOW = 1.08, 1.0
_LOW_WINDOW = 42  # in the height of a letter
_MOST_OF_THE_WINDOW = 0.3
_MARGIN = 12


class LessonPanel(QFrame):
    term_wanted = Signal(str)
    """A heading of the glossary."""

    def __init__(self, player: Player, theme: Theme, finish: Callable[[], None]) -> None:
        super().__init__()
        self._player, self._theme, self._finish = player, theme, finish
        self.setObjectName("lessonPanel")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._title, self._place = label(role="title"), ElidedLabel(role="muted")
        self._outcome, self._text, self._task = (label(wrap=True) for _ in range(3))
        self._tick, self._title_below = label(), label(role="title", wrap=True)
        self._name_labels()
        for words in (self._text, self._task):
            words.linkActivated.connect(self.term_wanted)
            words.linkHovered.connect(self._explain)
        self._choices = row()
        self._asked: list[str] = []
        self._styled_pixels = 0
        layout = column(self._header(), self._body(), spacing=3)
        layout.setContentsMargins(_MARGIN, 6, _MARGIN, 8)
        self.setLayout(layout)
        player.changed.connect(self._refresh)
        theme.changed.connect(self._restyle)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._text_pixels() != self._styled_pixels:
            self._restyle()
        self._fit_height()

    def _text_pixels(self) -> int:
        low = self.window().height() < self._theme.pixels(_LOW_WINDOW)
        return self._theme.pixels(_TEXT_SIZE_IN_A_LOW_WINDOW if low else _TEXT_SIZE)

    def _name_labels(self) -> None:
        parts = self._title, self._place, self._outcome, self._text, self._task, self._tick
        names = "Title", "Place", "Outcome", "Text", "Task", "Tick"
        for part, name in zip(parts, names, strict=True):
            part.setObjectName(f"lesson{name}")

    def _header(self) -> QFrame:
        player = self._player
        self._back = button("‹ Back", player.back)
        self._next = button("Next ›", self._advance, "fix")
        describe(self._back, "lessonBack", "Previous step", "The previous step (Page Up).")
        describe(self._next, "lessonNext", "Next step", "The next step (Page Down).")
        reset = tool(
            "Reset", "lessonReset", "Reset", "Put this step back as it began.", action=player.reset
        )
        leave = tool(
            "Leave",
            "lessonLeave",
            "Leave lesson",
            "Go back to your own work.",
            action=player.leave,
        )
        self._title.setMinimumWidth(1)
        self._place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = "Show the controls that this step has put away."
        self._everything = tick("All controls", "lessonAllControls", tip)
        self._everything.toggled.connect(player.show_all_controls)
        self._buttons = row(self._everything, reset, leave, self._back, self._next)
        header = row(self._title, self._place, self._buttons)
        header.insertSpacing(1, 6)
        header.setStretchFactor(self._place, 1)
        return boxed(header)

    def _body(self) -> QFrame:
        tip = "Set up one way to reach the goal."
        self._solution = tool(
            "Show me", "lessonSolution", "Show me", tip, action=self._player.show_solution
        )
        task = row(self._tick, self._task, self._solution)
        task.setStretchFactor(self._task, 1)
        for part in (self._tick, self._solution):
            task.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        self._task.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._words = column(
            self._title_below, self._outcome, self._text, self._choices, task, spacing=4
        )
        self._area = scrolling(self._words)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return self._area

    def _advance(self) -> None:
        if self._player.at_end:
            self._finish()
        else:
            self._player.forward()

    def _restyle(self) -> None:
        colours, size = self._theme.names(), self._text_pixels()
        self._styled_pixels = size
        self.setStyleSheet(
            f"#lessonPanel {{ background: {colours['card']}; border-radius: 8px;"
            f" border: 1px solid {colours['accent']}; }}"
            f"#page QLabel {{ font-size: {size}px; }}"
            f"#lessonTask, #lessonTick[role=''] {{ color: {colours['accent']}; }}"
            "#lessonTick { font-weight: 600; } #lessonSolution { padding: 0 5px; }"
        )
        self._refresh()

    def _refresh(self) -> None:
        player = self._player
        self.setVisible(player.course is not None)
        if player.course is None:
            return
        lesson, step, asking = player.course.lesson, player.step, player.asking
        title = "Guess first" if asking else player.worded(step.title) or lesson.title
        text = player.worded(step.guess.question if step.guess and asking else step.text)
        ticked = "".join(" ✓" for _ in player.progress.reached)
        place = f"{player.position + 1} of {len(lesson.steps)}{ticked}"
        if player.recapping:
            title, text = "Recap", "\n".join(f"- {point}" for point in lesson.recap)
            place = "The end"
        self._title.setText(shorten(title, 70))
        place = f"{place} · {' '.join(lesson.title.split())}"
        self._place.setText(place)
        self._place.setToolTip(tooltip(place))
        self._back.setEnabled(player.position > 0 or player.recapping)
        self._next.setText("Reveal ›" if asking else "Finish" if player.at_end else "Next ›")
        self._everything.setVisible(step.controls is not None or bool(step.hide))
        with QSignalBlocker(self._everything):
            self._everything.setChecked(player.all_controls)
        self._write(self._text, text, "text")
        self._show_guess()
        self._show_task()
        self._fit_height()
        self._pass_size_up()

    def _write(self, widget: QLabel, text: str, colour: str) -> None:
        assert self._player.course is not None
        flags = Qt.TextInteractionFlag
        if self._player.course.lesson.plain or not text:
            widget.setTextFormat(Qt.TextFormat.PlainText)
            widget.setTextInteractionFlags(flags.TextSelectableByMouse)
            _say(widget, text)
            return
        font = QFont(self.font())
        font.setPixelSize(self._styled_pixels)
        room, ink = max(self.width() - 6 * _MARGIN, 200), self._theme.colour(colour)
        widget.setTextFormat(Qt.TextFormat.RichText)
        widget.setTextInteractionFlags(flags.TextBrowserInteraction)
        widget.setText(as_html(text, font, ink, width=room, pixel_ratio=self.devicePixelRatio()))
        widget.setAccessibleName(text)  # a formula is a picture
        widget.show()

    def _explain(self, heading: str) -> None:
        term = terms().get(heading.lower().partition(", ")[0])
        QToolTip.showText(QCursor.pos(), tooltip(term.meaning if term else ""), self)

    def _show_guess(self) -> None:
        player = self._player
        guess = None if player.recapping else player.step.guess
        choices = [player.worded(choice) for choice in guess.choices] if guess else []
        outcome = ""
        if guess and not player.asking:
            made, answer = player.progress.guesses[player.position], choices[guess.answer - 1]
            right = made == guess.answer
            opening = (
                "✓ Right:" if right else "Answer:" if made is None else "Not quite. The answer:"
            )
            outcome, choices = f"{opening} {answer}", []
            set_role(self._outcome, "good" if right or made is None else "warning")
        _say(self._outcome, outcome)
        if choices != self._asked:
            self._asked = choices
            clear(self._choices)
            for number, choice in enumerate(choices, 1):
                self._choices.addWidget(widget := self._choice(choice, number))
                widget.show()

    def _choice(self, text: str, number: int) -> QPushButton:
        widget = button(shorten(text, 60), partial(self._player.guess, number), "fix")
        widget.setMinimumWidth(1)
        return describe(widget, f"lessonChoice{number}", text)

    def _show_task(self) -> None:
        player, step = self._player, self._player.step
        task = "" if player.asking else player.worded(step.task)
        reached = player.position in player.progress.reached and not player.asking
        mark = "✓ Done:" if reached else "○ Goal:" if step.goal else "Try:"
        if player.recapping:
            task, mark, reached = self._score(), "You:", False
        elif player.met and not reached:
            task, mark = f"{task} Press Reset to do it yourself.", "Shown:"
        self._write(self._task, task, "accent")
        _say(self._tick, mark if task or reached else "")
        set_role(self._tick, "good" if reached else "")
        self._solution.setVisible(
            bool(task and step.solution) and not (player.met or player.recapping)
        )

    def _score(self) -> str:
        assert self._player.course is not None
        steps, progress = self._player.course.lesson.steps, self._player.progress
        goals = [place in progress.reached for place, step in enumerate(steps) if step.goal]
        guesses = [
            progress.guesses[place] == step.guess.answer
            for place, step in enumerate(steps)
            if step.guess and progress.guesses.get(place)
        ]
        reached = f"Goals reached: {sum(goals)} of {len(goals)}." if goals else ""
        right = f"Guesses right: {sum(guesses)} of {len(guesses)}." if guesses else ""
        return f"{reached} {right}".strip()

    def _place_title(self) -> None:
        """Beside the buttons if it fits there, and else on a line of its own."""
        room = self.width() - 4 * _MARGIN - self._buttons.sizeHint().width()
        fits = self._title.sizeHint().width() <= room
        self._title.setVisible(fits)
        _say(self._title_below, "" if fits else self._title.text())

    def _fit_height(self) -> None:
        """As tall as the words need; only very long ones scroll."""
        self.ensurePolished()
        self._place_title()
        self._words.invalidate()
        self._words.activate()
        wanted = self._words.totalHeightForWidth(self.width() - 2 * _MARGIN - 2)
        most = round(_MOST_OF_THE_WINDOW * self.window().height())
        self._area.setFixedHeight(min(max(wanted, 0), most))
        # A bar that came and went by itself would narrow the text, and so keep itself needed.
        bars = Qt.ScrollBarPolicy
        policy = bars.ScrollBarAlwaysOn if wanted > most else bars.ScrollBarAlwaysOff
        self._area.setVerticalScrollBarPolicy(policy)

    def _pass_size_up(self) -> None:
        """At once. Left to Qt, the new height climbs one layout with each turn of its loop."""
        holder: QWidget | None = self
        while holder is not None:
            if layout := holder.layout():
                layout.activate()
            holder = holder.parentWidget()


def _say(widget: QLabel, text: str) -> None:
    widget.setText(text.replace(" = ", UNBROKEN_EQUALS))
    widget.setVisible(bool(text))
