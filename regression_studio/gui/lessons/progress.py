"""How far the learner has come in each lesson, kept from one start to the next."""

import hashlib

import msgspec

from regression_studio.gui.preferences import preferences
from regression_studio.lessons.lesson import Lesson


class Progress(msgspec.Struct):
    """Steps are counted from 0."""

    position: int = 0
    reached: set[int] = set()
    """The steps whose goal the learner met without Show me."""
    guesses: dict[int, int | None] = {}
    """The choice made, counted from 1; None where the answer was just revealed."""
    under_way: bool = False
    finished: bool = False
    """At some time, even if it has been begun again since."""


def load_progress(lesson: Lesson) -> Progress:
    try:
        found = msgspec.json.decode(str(preferences().value(_key(lesson), "{}")), type=Progress)
    except msgspec.DecodeError:
        return Progress()
    return found if 0 <= found.position < len(lesson.steps) else Progress()


def save_progress(lesson: Lesson, progress: Progress) -> None:
    preferences().setValue(_key(lesson), msgspec.json.encode(progress).decode())


def _key(lesson: Lesson) -> str:
    """A lesson may be moved or reworded. With other steps it is another lesson."""
    outline = repr((lesson.title, [(step.title, step.data, step.goal) for step in lesson.steps]))
    return f"lessonProgress/{hashlib.sha256(outline.encode()).hexdigest()[:16]}"
