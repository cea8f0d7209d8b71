"""Reading and writing lesson files, which are TOML."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from regression_studio.data.samples.tables import load_sample
from regression_studio.errors import InputError
from regression_studio.files import atomic_write, opened
from regression_studio.lessons.course import Course
from regression_studio.lessons.lesson import VERSION, Lesson, Step, StoredColumn
from regression_studio.lessons.tables import restore
from regression_studio.study.migration import (
    from_version_1,
    labels_from_version_1,
    with_expressions,
)
from regression_studio.study.samples import SAMPLES
from regression_studio.study.saved import resolved
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

MAX_BYTES = 20_000_000
# Version 1 had one flat table of options. This is where each has gone.
_VERSION_1_OPTIONS = {
    "across": "fit.across",
    "up": "fit.up",
    "residuals": "fit.residuals",
    "confidence_band": "fit.confidence_band",
    "prediction_band": "fit.prediction_band",
    "log_cost": "cost.log_axis",
    "likelihood": "cost.likelihood",
    "threshold": "classes.threshold",
    "pair": "landscape.pair",
    "equal_scales": "landscape.equal_scales",
    "slice_theta": "slice.theta",
    "race_plot": "compare.plot",
    "race_by_time": "compare.by_time",
    "ridge_paths": "ridge.paths",
    "residual_plot": "residuals.plot",
    "correlations": "columns.correlations",
    "example": "predict.example",
    "solver_x": "panes.solver_x",
    "data_pane": "panes.data",
    "wide_table": "panes.wide_table",
    "more_settings": "panes.more_settings",
}


def read_lesson(path: Path) -> Lesson:
    with opened(path) as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise InputError(f"“{path.name}” is larger than a lesson may be: {_limit()}.")
    try:
        fields = tomllib.loads(raw.decode("utf-8-sig"))
        version = fields.get("version")
        if not isinstance(version, int) or version <= VERSION:
            if version == 1:
                _group_options_by_view(fields.get("steps"))
                fields["steps"] = with_expressions(fields.get("steps"))
            lesson = msgspec.convert(fields, Lesson)
            return _from_version_1(lesson) if version == 1 else lesson
    except UnicodeDecodeError as error:
        raise _unusable(path, "it is not text saved as UTF-8") from error
    except RecursionError as error:
        raise _unusable(path, "its brackets are nested too deeply") from error
    except (InputError, ValueError, msgspec.ValidationError) as error:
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

    lesson = _with_settings(lesson, resolved)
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


def _group_options_by_view(part: object) -> None:
    """In place, in steps and their guesses and solutions. What is amiss is left to be refused."""
    if isinstance(part, list):
        for step in part:
            _group_options_by_view(step)
    elif isinstance(part, dict):
        _group_options_by_view([part.get("guess"), part.get("solution")])
        if isinstance(flat := part.get("options"), dict):
            grouped = part["options"] = {"functions": flat.pop("playground", {})}
            for old, value in flat.items():
                if old not in _VERSION_1_OPTIONS:
                    raise InputError(f"a version 1 lesson has no option “{old}”")
                view, name = _VERSION_1_OPTIONS[old].split(".")
                grouped.setdefault(view, {})[name] = value


def _from_version_1(lesson: Lesson) -> Lesson:
    def column(old: StoredColumn) -> StoredColumn:
        labels, levels = labels_from_version_1(old.labels)
        return replace(old, labels=labels, levels=levels)

    tables = {
        name: replace(table, columns=tuple(map(column, table.columns)))
        for name, table in lesson.tables.items()
    }
    lesson = replace(lesson, version=VERSION, plain=True, tables=tables)
    return _with_settings(lesson, lambda study: from_version_1(study).settings)


def _with_settings(lesson: Lesson, settle: Callable[[Study], Settings]) -> Lesson:
    """The lesson with what `settle` makes of each study in it."""
    tables = {name: restore(name, stored) for name, stored in lesson.tables.items()}

    def new(data: str, settings: Settings) -> Settings:
        if data not in tables and data not in SAMPLES:
            return settings  # the Course refuses it, and names the step
        return settle(Study(tables.get(data) or load_sample(data), settings))

    def step(old: Step) -> Step:
        data, guess, solution = old.data, old.guess, old.solution
        if solution and solution.settings:
            solution = replace(solution, settings=new(data, solution.settings))
        return replace(
            old,
            settings=new(data, old.settings),
            pins=tuple(replace(p, settings=new(p.data or data, p.settings)) for p in old.pins),
            guess=guess and replace(guess, before=new(data, guess.before)),
            solution=solution,
        )

    return replace(lesson, steps=tuple(map(step, lesson.steps)))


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
