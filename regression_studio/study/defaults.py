"""Chooses what the user has not: the target, the features, the model and the method."""

import re

import numpy as np

from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.solvers.methods import method_named
from regression_studio.study.settings import Model, Settings

_INDEX_NAME = re.compile(
    r"(?i:id|no|nr|num|n[°º]|#|index|idx|rows?|row.?names|row.?num(ber)?|obs|case|s\.?no|unnamed.*"
    r"|.*[ _.-](id|no|nr|#))\.?|.*[a-z](Id|ID|No)"
)


def choose(table: Table, full_table: Table, settings: Settings) -> Settings:
    """Defaults come from `table`, so adding a derived column does not move them."""
    settings.check()
    if not table.row_count:
        raise InputError("The table has no rows of data.")
    if settings.split is not None:
        settings = settings.replace(split=full_table.column(settings.split).name)
    named = settings.features
    if named is not None:
        named = tuple(dict.fromkeys(full_table.column(name).name for name in named))
    if settings.target is None:
        target = _default_target(table, {*(named or ()), settings.split})
    else:
        target = full_table.column(settings.target)
    settings = settings.replace(target=target.name)
    features = _default_features(table, settings) if named is None else named
    if not features:
        raise InputError(f"Choose at least one feature to predict “{target.name}” from.")
    if target.name in features:
        raise InputError(f"“{target.name}” cannot be both the target and a feature.")
    if settings.split in (target.name, *features):
        raise InputError(f"“{settings.split}” splits the rows, so it cannot also be fitted.")
    model = settings.model or default_model(target, settings)
    return settings.replace(features=features, model=model, method=_method(model, settings))


def _method(model: Model, settings: Settings) -> str:
    if settings.method is None:
        return "newton" if model == "logistic" else "normal" if settings.start is None else "gd"
    if not method_named(settings.method).iterative and model == "logistic":
        raise InputError(
            "The normal equation cannot fit a logistic model, which has no closed form. "
            "Use Newton's method."
        )
    return settings.method


def _default_target(table: Table, taken: set[str | None]) -> Column:
    for column in reversed(table.columns):
        fits = column.kind == "number" or len(column.levels) == 2
        if fits and column.name not in taken and not column.is_blank:
            return column
    if any(column.kind == "number" and not column.is_blank for column in table.columns):
        raise InputError("Every numeric column is a feature, which leaves none as the target.")
    raise InputError("The table has no numeric column to fit.")


def default_model(target: Column, settings: Settings) -> Model:
    if target.kind == "text" or target.name in settings.categorical:
        return "logistic"
    head = set(target.values[:16].tolist())
    if any(value == value and value not in (-1, 0, 1) for value in head):
        return "linear"
    least, most = target.extent
    if most != 1 or least not in (0, -1):
        return "linear"
    return "linear" if ((target.values > least) & (target.values < 1)).any() else "logistic"


def _default_features(table: Table, settings: Settings) -> tuple[str, ...]:
    others = _others(table, settings)
    reasons = [(column.name, _reason_to_leave_out(column)) for column in others]
    names = [name for name, reason in reasons if reason is None]
    # A date is the natural feature of a series that has no other.
    names = names or [name for name, reason in reasons if reason == "dates"][:1]
    if names:
        return tuple(names)
    if not any(column.kind == "number" for column in table.columns):
        raise InputError("The table has no numeric column to fit.")
    choices = ", ".join(f"“{name}” ({reason})" for name, reason in reasons[:6])
    raise InputError(
        f"There is no other numeric column to predict “{settings.target}” from. "
        + (f"Choose a feature among {choices}." if choices else "A fit needs two columns."),
        column=settings.target if choices else None,
    )


def left_out(table: Table, chosen: Settings) -> dict[str, str]:
    features = set(chosen.features or ())
    unused = (column for column in _others(table, chosen) if column.name not in features)
    return {column.name: _reason_to_leave_out(column) or "" for column in unused}


def _others(table: Table, settings: Settings) -> list[Column]:
    # A column must not help to predict its own logarithm.
    taken = {settings.target}
    for recipe in reversed(settings.derived):
        if recipe.name in taken:
            taken.update(recipe.sources)
    taken.add(settings.split)
    return [column for column in table.columns if column.name not in taken]


def _reason_to_leave_out(column: Column) -> str | None:
    if column.is_blank:
        return "empty"
    if column.kind != "number":
        return "text" if column.kind == "text" else "dates"
    return "an index" if _is_index(column) else None


def _is_index(column: Column) -> bool:
    if not column.unnamed and not _INDEX_NAME.fullmatch(column.name):
        return False
    values = np.sort(column.values)[: len(column.values) - column.gap_count]
    return bool((values == np.round(values)).all() and np.diff(values).all())
