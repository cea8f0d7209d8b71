"""The categories of a column: its labels, or its numbers used as codes."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.numbers import number_text
from regression_studio.data.table import Column, label_key
from regression_studio.errors import InputError
from regression_studio.limits import MAX_LEVELS
from regression_studio.text.phrases import first_few

_FEW_CODES = 20
_POSITIVE = ("1", "yes", "true")
_DENIAL = re.compile(
    r"(?<![^\W_])(?:not?|non|none|never|without|false|neg|negative?|\w+n['’]t|nein|nicht|keine?|ohne"
    r"|falsch|pas|sans|faux|sin|falso|não|nee|niet|nej|nei|nie|ne|nem|hayır|нет|не|ні|否)(?![^\W_])"
)
_PREFIXES = ("un", "non", "not", "no", "in", "im", "ir", "il", "dis", "nicht", "не", "不", "未")


def label_of(column: Column, value: float) -> str:
    if column.kind == "text":
        return column.levels[int(value)]
    return column.spellings.get(value) or number_text(value + 0.0)


def distinct_values(column: Column, values: Floats) -> list[float]:
    """The different values among some of the column's, none of them missing, in sorted order."""
    if column.kind == "text":
        return [float(code) for code in np.flatnonzero(np.bincount(values.astype(np.intp)))]
    least, most = values.min(), values.max()
    if not ((values > least) & (values < most)).any():
        return sorted({float(least), float(most)})
    return np.unique(values).tolist()


def levels_in(column: Column, values: Floats) -> dict[str, float]:
    """Each label that occurs in `values`, with the value that stands for it."""
    found = distinct_values(column, values)
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"“{column.name}” has {len(found):,} different labels, and a text feature may have at "
            f"most {MAX_LEVELS}.",
            column=column.name,
        )
    return {label_of(column, value): value for value in found}


def find_level(label: str, labels: Sequence[str], exact: bool = False) -> str | None:
    """The label itself; or else the only one that differs just in padding, in the spelling of a
    number or, unless `exact`, in case."""
    if label in labels:
        return label
    key = label_key(label, exact)
    alike = [each for each in labels if label_key(each, exact) == key]
    if not alike and (number := _decimal(label)) is not None:
        alike = [each for each in labels if _decimal(each) == number]
    return alike[0] if len(alike) == 1 else None


def _decimal(label: str) -> Decimal | None:
    """Not a float, which could not tell long identifiers apart."""
    try:
        number = Decimal(label)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def require_level(label: str, labels: list[str], column: Column, row: int | None = None) -> str:
    level = find_level(label, labels, column.exact_labels)
    if level is None:
        place = "" if row is None else f" (row {row + 1:,})"
        name, known = column.name, first_few(labels, 10)
        raise InputError(
            f"“{label}”{place} is not a level of “{name}” that was fitted. Those are: {known}.",
            column=name,
            row=row,
        )
    return level


def all_classes(target: Column, values: Floats) -> dict[str, float]:
    """For a model of any number of classes: each label, with the value that stands for it."""
    found, name = distinct_values(target, values), target.name
    if len(found) == 1:
        raise InputError(
            f"“{name}” is “{label_of(target, found[0])}” in every row to fit, so there are no "
            "classes to tell apart.",
            column=name,
        )
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"“{name}” has {len(found):,} different values, and a model may have at most "
            f"{MAX_LEVELS} classes. {_advice(target, found)}",
            column=name,
        )
    if len(found) > max(_FEW_CODES, len(values) / 2) and any(value % 1 for value in found):
        raise InputError(
            f"“{name}” has {len(found):,} different values in {len(values):,} rows, so they are "
            "amounts and not classes. Use the linear model.",
            column=name,
        )
    return {label_of(target, value): value for value in found}


def _advice(target: Column, found: list[float]) -> str:
    """For a target with more values than the model has classes."""
    numbers = target.kind != "text"
    if len(found) > MAX_LEVELS and numbers:
        return "Use the linear model if they are amounts, or choose another target."
    if len(found) > MAX_LEVELS:
        return "Choose another target, or leave some classes out."
    if numbers and (len(found) > _FEW_CODES or any(value % 1 for value in found)):
        return "Use the softmax model if they are classes, or the linear model if they are amounts."
    return "Use the softmax model, name one as the positive class, or leave the others out."


def choose_classes(
    target: Column, values: Floats, positive: str | None
) -> tuple[tuple[str, str], float]:
    """The negative and positive labels, and the value that marks the positive class."""
    found = distinct_values(target, values)
    name = target.name
    if len(found) == 1:
        raise InputError(
            f"“{name}” is “{label_of(target, found[0])}” in every row to fit. A logistic model "
            "needs two classes.",
            column=name,
        )
    if len(found) > (2 if positive is None else MAX_LEVELS):
        raise InputError(
            f"A logistic model needs two classes, but “{name}” has {len(found):,} different "
            f"values. {_advice(target, found)}",
            column=name,
        )
    levels = {label_of(target, value): value for value in found}
    labels = list(levels)
    if positive is None:
        positive = _default_positive(target, labels)
    positive = require_level(positive, labels, target)
    labels.remove(positive)
    return (labels[0] if len(labels) == 1 else f"not {positive}", positive), levels[positive]


def _default_positive(target: Column, labels: list[str]) -> str:
    """The later label, unless the words say otherwise. An order that was given decides alone."""
    keys = [label_key(label) for label in labels]
    if target.kind == "text" and labels != sorted(labels) and keys != sorted(keys):
        return labels[-1]

    def affirms(key: str) -> int:
        denies = _DENIAL.search(key) or any(key == p + k for p in _PREFIXES for k in keys)
        return 1 if key in _POSITIVE else -1 if denies else 0

    return labels[0] if affirms(keys[0]) > affirms(keys[1]) else labels[1]
