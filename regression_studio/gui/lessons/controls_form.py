"""The page on which a teacher chooses the controls that a step shows and rings."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from regression_studio.gui.lessons.author import Author
from regression_studio.gui.lessons.spotlight import control_names
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.text import ElidedLabel, describe, label, tick
from regression_studio.lessons.lesson import MAX_CONTROLS, Step

_CONTROLS = {
    "alpha": "Learning rate α",
    "iterations": "Iterations",
    "method": "Method",
    "model": "Kind of model",
    "formula": "Formula",
    "degree": "Degree",
    "scaling": "Scaling",
    "feature": "Features",
    "data_table": "Table",
    "playback": "Playback",
    "verdict": "Verdict",
}
_COLUMNS = {
    "Show": "The learner sees it.",
    "Ring": "It is ringed until the goal is met.",
    "Guess": "It is shown while the guess is asked.",
}
_STAGED_TIP = "Put away every control but those ticked. The learner can still ask for them all."
_CARRY_TIP = "A learner who comes from the step before, on the same data, keeps their settings."
_PLAY_TIP = "Play the run when the step begins."


class ControlsForm(QWidget):
    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self._staged = tick("Show only what is ticked", "draftStaged", _STAGED_TIP)
        self._staged.clicked.connect(lambda on: author.revise(controls=() if on else None))
        self._carry = tick("Keep the learner’s settings", "draftCarry", _CARRY_TIP)
        self._carry.clicked.connect(lambda on: author.revise(carry_on=on))
        self._play = tick("Play the run", "draftPlay", _PLAY_TIP)
        self._play.clicked.connect(lambda on: author.revise(play=on))
        self._grid, self._rows = QGridLayout(), dict[str, list[QCheckBox]]()
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(0, 1)
        self._headings = [label(text, "heading") for text in _COLUMNS]
        for place, heading in enumerate(self._headings, 1):
            self._grid.addWidget(heading, 0, place)
        self._other = describe(Choice(), "draftOtherControl", "Another control or part of a view")
        self._other.activated.connect(self._add_other)
        self.setLayout(column(self._staged, self._grid, self._other, self._play, self._carry))

    def showEvent(self, event: QShowEvent) -> None:
        names = (n for n in control_names(self.window()) if not n.startswith("draft"))
        entries = [(name.replace("_", " "), name) for name in names]
        self._other.offer_for("", [("Another control…", ""), *entries])

    def show_step(self, step: Step) -> None:
        staged, asked = step.controls is not None, step.guess.controls if step.guess else ()
        self._staged.setChecked(staged)
        self._carry.setChecked(step.carry_on)
        self._play.setChecked(step.play)
        listed = (*(step.controls or ()), *step.highlight)
        for name in (*_CONTROLS, *listed, *step.hide, *asked):
            self._add_row(name)
        self._headings[2].setVisible(asks := staged and step.guess is not None)
        for name, (shown, ringed, in_guess) in self._rows.items():
            shown.setChecked(name not in step.hide and (not staged or name in listed))
            ringed.setChecked(name in step.highlight)
            in_guess.setChecked(name in asked)
            in_guess.setVisible(asks)

    def _add_other(self) -> None:
        name = self._other.value
        self._other.show_value("")
        if name:
            self._add_row(name)
            self._set(name, "Show", True)

    def _add_row(self, name: str) -> None:
        if name in self._rows:
            return
        line, words = len(self._rows) + 1, _CONTROLS.get(name, name.replace("_", " ").capitalize())
        self._grid.addWidget(ElidedLabel(words), line, 0)
        self._rows[name] = []
        for place, (kind, tip) in enumerate(_COLUMNS.items(), 1):
            box = tick("", f"draft{kind}_{name}", tip, f"{kind}: {words}")
            box.clicked.connect(partial(self._take, name, kind, box))
            self._grid.addWidget(box, line, place)
            self._rows[name].append(box)

    def _take(self, name: str, kind: str, box: QCheckBox) -> None:
        self._set(name, kind, box.isChecked())

    def _set(self, name: str, kind: str, on: bool) -> None:
        step, revise = self._author.step, self._author.revise
        assert step is not None

        def listing(names: tuple[str, ...], wanted: bool) -> tuple[str, ...]:
            others = tuple(each for each in names if each != name)
            return (*others, name)[:MAX_CONTROLS] if wanted else others

        if kind == "Guess" and step.guess:
            revise(guess=replace(step.guess, controls=listing(step.guess.controls, on)))
            return
        shown, staged = on or kind == "Ring", step.controls is not None
        # A list of controls leaves the views' own parts alone, so those must be hidden by name.
        revise(
            controls=None if step.controls is None else listing(step.controls, shown),
            highlight=listing(step.highlight, on and kind == "Ring"),
            hide=listing(step.hide, not shown and not (staged and name in _CONTROLS)),
        )
