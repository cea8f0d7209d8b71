"""Which lessons come with the app. It imports little, so that the window can ask at its start."""

from pathlib import Path

from regression_studio.errors import InputError
from regression_studio.resources import resource_path

SUFFIX = ".reglesson"


def is_lesson_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def built_in() -> dict[str, Path]:
    """In teaching order. The file `03-learning-rate.reglesson` is the lesson `learning-rate`."""
    paths = sorted(resource_path("lessons").glob(f"*{SUFFIX}"))
    return {path.stem.lstrip("0123456789-"): path for path in paths}


def find_lesson(name: str) -> Path:
    """By its name, by its place counted from 1, or as the path of a lesson file."""
    lessons = built_in()
    if is_lesson_file(Path(name)):
        return Path(name)
    numbered = {str(place): path for place, path in enumerate(lessons.values(), 1)}
    if path := (lessons | numbered).get(name.lower()):
        return path
    raise InputError(f"There is no lesson “{name}”. Choose from: {', '.join(lessons)}.")
