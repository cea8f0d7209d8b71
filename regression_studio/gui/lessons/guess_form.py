"""The fields in which a teacher words a step's guess."""

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QLineEdit, QRadioButton, QWidget

from regression_studio.gui.lessons.author import Author
from regression_studio.gui.widgets.text import describe, label
from regression_studio.lessons.lesson import MAX_CHOICES, MAX_TEXT, Guess

_QUESTION = "What happens if α triples?"
_HINT = "Mark the right answer. The class sees the step before this one while it thinks."


class GuessForm(QWidget):
    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self._question = self._field("draftQuestion", "The question", _QUESTION)
        self._choices: list[QLineEdit] = []
        self._marks: list[QRadioButton] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self._question, 0, 0, 1, 4)
        for number in range(1, MAX_CHOICES + 1):
            name = f"Answer {number}"
            mark = describe(QRadioButton(), f"draftRight{number}", f"{name} is the right one")
            mark.clicked.connect(self._take)
            field = self._field(f"draftChoice{number}", name, name + " (optional)" * (number > 2))
            line, side = divmod(number + 1, 2)
            grid.addWidget(mark, line, 2 * side)
            grid.addWidget(field, line, 2 * side + 1)
            self._marks.append(mark)
            self._choices.append(field)
        grid.addWidget(label(_HINT, "small", wrap=True), grid.rowCount(), 0, 1, 4)

    def show_guess(self, guess: Guess | None) -> None:
        self.setVisible(guess is not None)
        if guess is None:
            return
        texts = guess.question, *guess.choices, *[""] * (MAX_CHOICES - len(guess.choices))
        for field, text in zip((self._question, *self._choices), texts, strict=True):
            if field.text() != text:
                field.setText(text)
        self._marks[guess.answer - 1].setChecked(True)

    def _field(self, name: str, spoken: str, hint: str) -> QLineEdit:
        field = describe(QLineEdit(maxLength=MAX_TEXT, placeholderText=hint), name, spoken)
        field.textEdited.connect(self._take)
        return field

    def _take(self) -> None:
        step = self._author.step
        assert step is not None and step.guess is not None
        answer = 1 + [mark.isChecked() for mark in self._marks].index(True)
        choices = [field.text() for field in self._choices]
        while len(choices) > max(2, answer) and not choices[-1]:
            choices.pop()
        question = self._question.text()
        self._author.revise(
            guess=replace(step.guess, question=question, choices=tuple(choices), answer=answer)
        )
