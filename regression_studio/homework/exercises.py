"""The settings of the Stanford machine-learning course's exercises, for a student's own files."""

from dataclasses import dataclass

from regression_studio.data.table import Column
from regression_studio.errors import InputError
from regression_studio.families.registry import family_named
from regression_studio.study.defaults import default_family
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.text.phrases import counted


@dataclass(frozen=True)
class Exercise:
    title: str
    file: str
    feature_count: int
    summary: str
    settings: Settings
    splits: bool = False
    """A text column, if there is one, marks rows as train, validation or test."""


def _linear(**settings: object) -> Settings:
    return Settings(model="linear", method="normal", scaling="none").replace(**settings)


_LOGISTIC = Settings(model="logistic", method="newton", scaling="none")
_EX5_FILE = "ex5data1.mat"

EXERCISES = {
    "ex1": Exercise(
        "Exercise 1: one variable",
        "ex1data1.txt",
        1,
        "1,500 steps of descent at α = 0.01, unscaled.",
        _linear(method="gd", alpha=0.01, iterations=1500, tolerance=0.0),
    ),
    "ex1-multi": Exercise(
        "Exercise 1: several variables",
        "ex1data2.txt",
        2,
        "400 steps of descent at α = 0.01, scaled by mean and sd.",
        _linear(method="gd", alpha=0.01, iterations=400, tolerance=0.0, scaling="standard"),
    ),
    "ex1-normal": Exercise(
        "Exercise 1: normal equation", "ex1data2.txt", 2, "The exact θ, unscaled.", _linear()
    ),
    "ex2": Exercise(
        "Exercise 2: logistic regression",
        "ex2data1.txt",
        2,
        "The minimum that fminunc looks for, unscaled.",
        _LOGISTIC,
    ),
    "ex2-regularised": Exercise(
        "Exercise 2: regularised",
        "ex2data2.txt",
        2,
        "All 28 products up to degree 6, unscaled, with λ = 1.",
        _LOGISTIC.replace(degree=6, interactions=True, ridge=1.0),
    ),
    "ex5-linear": Exercise(
        "Exercise 5: linear", _EX5_FILE, 1, "A line, unscaled, with λ = 0.", _linear(), splits=True
    ),
    "ex5-polynomial": Exercise(
        "Exercise 5: polynomial",
        _EX5_FILE,
        1,
        "Raw powers up to 8, then scaled, with λ = 3.",
        _linear(degree=8, powers="raw", scaling="standard", ridge=3.0),
        splits=True,
    ),
}


def set_up(exercise: Exercise, study: Study) -> Study:
    """The exercise on this study's table. Derived columns and excluded rows stay as they are."""
    columns = [column for column in study.table.columns if not column.unnamed]
    numeric = [column for column in columns if column.kind == "number"]
    _require_shape(exercise, numeric, study.table.name or "the open table")
    labels = [column.name for column in columns if column.kind == "text"]
    kept = ("derived", "excluded", "excluded_where", "faults_as_missing")
    settings = exercise.settings.replace(
        target=numeric[-1].name,
        features=tuple(column.name for column in numeric[:-1]),
        split=labels[0] if exercise.splits and labels else None,
        **{name: getattr(study.settings, name) for name in kept},
    )
    return Study(study.table, settings)


def _require_shape(exercise: Exercise, numeric: list[Column], name: str) -> None:
    wanted, classes = (
        exercise.feature_count + 1,
        family_named(exercise.settings.model).predicts_class,
    )
    if len(numeric) != wanted:
        problem = (
            f"needs {wanted} numeric columns ({counted(wanted - 1, 'feature')}, then y), "
            f"but “{name}” has {len(numeric)}"
        )
    elif default_family(numeric[-1], Settings()).predicts_class != classes:
        needed, found = ("0 and 1", "other values") if classes else ("amounts", "only two classes")
        problem = f"needs {needed} in the last column, but “{numeric[-1].name}” holds {found}"
    else:
        return
    raise InputError(f"This exercise {problem}. Open your {exercise.file}.")
