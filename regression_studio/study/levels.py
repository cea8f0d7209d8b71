"""The categories of a column: its labels, or its numbers used as codes."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.numbers import number_text
from regression_studio.data.table import Column, label_key
from regression_studio.errors import InputError
from regression_studio.limits import MAX_LEVELS
from regression_studio.text.phrases import first_few

_POSITIVE = ("1", "yes", "true")


def label_of(column: Column, value: float) -> str:
    return column.levels[int(value)] if column.kind == "text" else number_text(value + 0.0)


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


def find_level(label: str, labels: list[str]) -> str | None:
    """The label among `labels` that differs only in case, padding or the spelling of a number."""
    by_key = {label_key(each): each for each in labels}
    if label_key(label) in by_key:
        return by_key[label_key(label)]
    try:
        return by_key.get(number_text(float(label)))
    except ValueError:
        return None


def require_level(label: str, labels: list[str], column: str, row: int | None = None) -> str:
    level = find_level(label, labels)
    if level is None:
        place = "" if row is None else f" (row {row + 1:,})"
        known = first_few(labels, 10)
        raise InputError(
            f"“{label}”{place} is not a level of “{column}” that was fitted. Those are: {known}.",
            column=column,
            row=row,
        )
    return level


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
        advice = (
            "Name one as the positive class, or leave the others out."
            if target.kind == "text"
            else "Use a linear model, or another target."
        )
        raise InputError(
            f"A logistic model needs two classes, but “{name}” has {len(found):,} different "
            f"values. {advice}",
            column=name,
        )
    levels = {label_of(target, value): value for value in found}
    labels = list(levels)
    if positive is None:
        positive = next((each for each in labels if label_key(each) in _POSITIVE), labels[-1])
    positive = require_level(positive, labels, name)
    labels.remove(positive)
    return (labels[0] if len(labels) == 1 else f"not {positive}", positive), levels[positive]
