"""The page on which a teacher words a step's guess."""

from msgspec.structs import replace
from PySide6.QtWidgets import QRadioButton, QWidget

from regression_studio.gui.lessons.author import Author
from regression_studio.gui.lessons.fields import Line, Prose
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.text import button, describe, label, tick
from regression_studio.lessons.lesson import MAX_CHOICES, Step

_ASK_TIP = "Ask a question before the step’s text and its run are shown."
_HINT = "Mark the right answer. While it thinks, the class sees the step before, or:"
_BEFORE_TIP = "Set the window up as it should be while the question is asked, and press this."


class GuessForm(QWidget):
    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self._asks = tick("Ask for a guess first", "draftAsks", _ASK_TIP)
        self._asks.clicked.connect(author.ask_first)
        example = "What happens if α triples?"
        self.question = Prose("draftQuestion", "The question", self._take, example, 2)
        self._choices: list[Line] = []
        self._marks: list[QRadioButton] = []
        for number in range(1, MAX_CHOICES + 1):
            name = f"Answer {number}"
            mark = describe(QRadioButton(), f"draftRight{number}", f"{name} is the right one")
            mark.clicked.connect(self._take)
            hint = name + " (optional)" * (number > 2)
            self._marks.append(mark)
            self._choices.append(Line(f"draftChoice{number}", name, self._take, hint))
        before = button("Show the window as it is now", author.capture_guess)
        describe(before, "draftBefore", "Show this during the guess", _BEFORE_TIP)
        answers = map(row, self._marks, self._choices)
        hint_label = label(_HINT, "small", wrap=True)
        self._fields = boxed(column(self.question, *answers, hint_label, before, spacing=4))
        self.setLayout(column(self._asks, self._fields))

    def show_step(self, step: Step) -> None:
        guess = step.guess
        self._asks.setChecked(guess is not None)
        self._fields.setVisible(guess is not None)
        if guess:
            self.question.show_text(guess.question)
            for field, text in zip(self._choices, (*guess.choices, "", ""), strict=False):
                field.show_text(text)
            self._marks[guess.answer - 1].setChecked(True)

    def _take(self, _: object) -> None:
        step = self._author.step
        assert step is not None and step.guess is not None
        answer = 1 + [mark.isChecked() for mark in self._marks].index(True)
        choices = [field.text() for field in self._choices]
        while len(choices) > max(2, answer) and not choices[-1]:
            choices.pop()
        question = self.question.text
        self._author.revise(
            guess=replace(step.guess, question=question, choices=tuple(choices), answer=answer)
        )
