"""Reading and writing lesson files, which are TOML."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from regression_studio.errors import InputError
from regression_studio.files import atomic_write, opened
from regression_studio.lessons.course import Course
from regression_studio.lessons.lesson import VERSION, Lesson

MAX_BYTES = 20_000_000


def read_lesson(path: Path) -> Lesson:
    with opened(path) as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise InputError(f"“{path.name}” is larger than a lesson may be: {_limit()}.")
    try:
        fields = tomllib.loads(raw.decode("utf-8-sig"))
        version = fields.get("version")
        if not isinstance(version, int) or version <= VERSION:
            return msgspec.convert(fields, Lesson)
    except UnicodeDecodeError as error:
        raise _unusable(path, "it is not text saved as UTF-8") from error
    except RecursionError as error:
        raise _unusable(path, "its brackets are nested too deeply") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise _unusable(path, str(error).replace("`$.", "`")) from error
    raise InputError(
        f"“{path.name}” was made by a newer Regression Studio (lesson format {version}; this one "
        f"reads {VERSION}). Update the app to open it."
    )


def open_course(path: Path) -> Course:
    lesson = read_lesson(path)
    try:
        return Course(lesson)
    except InputError as error:
        raise _unusable(path, str(error)) from error


def write_lesson(path: Path, lesson: Lesson) -> None:
    import tomli_w

    fields = _without_nulls(msgspec.to_builtins(lesson, enc_hook=np.generic.item))
    try:  # A file that could not be opened again must not replace one that can.
        msgspec.convert(fields, Lesson)
    except msgspec.ValidationError as error:
        raise InputError(f"The lesson cannot be saved: {error}.") from error
    raw = tomli_w.dumps(fields).encode(errors="replace")
    if len(raw) > MAX_BYTES:
        raise InputError(f"The lesson’s tables make it larger than a lesson may be: {_limit()}.")
    with atomic_write(path) as file:
        file.write(raw)


def _without_nulls(value: Any) -> Any:
    """TOML has no null; and wherever a lesson allows None, that is the default."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [_without_nulls(each) for each in value]
    return value


def _limit() -> str:
    return f"{MAX_BYTES // 1_000_000} MB"


def _unusable(path: Path, reason: str) -> InputError:
    return InputError(f"“{path.name}” cannot be opened as a lesson: {reason.rstrip('.')}.")
