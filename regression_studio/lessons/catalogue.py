"""The app's own lessons, by course."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from regression_studio.lessons.lesson import Lesson
from regression_studio.lessons.names import built_in
from regression_studio.lessons.storage import read_lesson


class Entry(NamedTuple):
    number: int
    path: Path
    lesson: Lesson


@cache
def catalogue() -> tuple[Entry, ...]:
    """In teaching order. A course's lessons stand together, where its first one is."""
    entries = [Entry(n, path, read_lesson(path)) for n, path in enumerate(built_in().values(), 1)]
    courses = [entry.lesson.course for entry in entries]
    return tuple(sorted(entries, key=lambda entry: courses.index(entry.lesson.course)))
