"""The page on which a teacher sets a step's goal, and one way to reach it."""

from PySide6.QtWidgets import QWidget

from regression_studio.gui.lessons.author import Author
from regression_studio.gui.lessons.fields import Line, figure_picker
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column, row
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.lessons.draft import GOALS
from regression_studio.lessons.handout import solution_text
from regression_studio.lessons.lesson import Step

_GOAL_TIP = "What there is to try is ticked once the learner’s run does this."
_SOLVE = "Reach the goal yourself in the window, and keep that for Show me."
_CLAIMS = "What the text rests on. You are warned if it stops being true."


class GoalForm(QWidget):
    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self._usual = describe(Choice(), "draftGoal", "The step’s goal", _GOAL_TIP)
        self._usual.chosen.connect(lambda goal: author.revise(goal=goal))
        example = "r_squared > 0.9, degree < 4"
        self._goal = Line("draftGoalText", "The goal’s comparisons", self._take_goal, example)
        figures = figure_picker("draftGoalFigure", "Compare a figure…", self._begin_comparison)
        self._solution = label(role="small", wrap=True, name="draftSolution")
        keep = describe(button("Keep my solution", author.capture_solution), "draftSolve", _SOLVE)
        forget = button("Clear", lambda: author.revise(solution=None))
        self._forget = describe(forget, "draftUnsolve", "Offer no Show me")
        self._claims = Line(
            "draftClaims", "Claims", lambda text: author.revise(claims=_split(text)), "steps < 20"
        )
        self.setLayout(
            column(
                *(self._usual, self._goal, figures),
                *(self._solution, row(keep, self._forget)),
                *(label(_CLAIMS, "small", wrap=True), self._claims),
            )
        )

    def show_step(self, step: Step) -> None:
        own = [] if step.goal in GOALS.values() else [("Your own goal", step.goal)]
        self._usual.offer_for(step.goal, [*GOALS.items(), *own])
        for field, comparisons in ((self._goal, step.goal), (self._claims, step.claims)):
            if _split(field.text()) != comparisons:
                field.show_text(", ".join(comparisons))
        changes = solution_text(step) or "nothing new"
        self._solution.setText(f"Show me sets {changes}." if step.solution else _SOLVE)
        self._forget.setEnabled(step.solution is not None)

    def _take_goal(self, text: str) -> None:
        self._author.revise(goal=_split(text))

    def _begin_comparison(self, figure: str) -> None:
        self._goal.setText(", ".join([*_split(self._goal.text()), f"{figure} "]))
        self._goal.setFocus()
        self._take_goal(self._goal.text())


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))
