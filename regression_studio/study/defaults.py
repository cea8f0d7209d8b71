"""Chooses what the user has not: the target, the features, the model and the method."""

from contextlib import suppress
from typing import Any

import numpy as np

from regression_studio.data.levels import distinct_values
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.families.family import Family
from regression_studio.families.linear import LINEAR
from regression_studio.families.logistic import LOGISTIC
from regression_studio.families.registry import family_named
from regression_studio.families.softmax import SOFTMAX
from regression_studio.formulas.atoms import Shape
from regression_studio.formulas.formula import Formula
from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT
from regression_studio.solvers.registry import exact_method, method_named
from regression_studio.study.roles import excluded_rows, is_split_condition, rows_matching
from regression_studio.study.settings import Settings
from regression_studio.study.unsuitable import Reason, Reasons, are_copies, reasons

# Each of these is better than no fit at all. They are tried in this order.
_LAST_RESORTS = (
    *(Reason.DATES, Reason.TIMES, Reason.MARKS, Reason.NOT_NUMBERS, Reason.NEARLY_EMPTY),
    *(Reason.COPY, Reason.CODES, Reason.UNCERTAINTY),
)
_MANY_COLUMNS = 6
_OTHER_USES = {
    "split": "splits the rows",
    "weights": "holds the weights",
    "uncertainty": "holds the uncertainties",
}
_TARGET_NAMES = ("y", "target", "label", "class", "outcome", "response", "output")


def choose(
    table: Table, full_table: Table, settings: Settings, formula: Formula | None
) -> Settings:
    """Defaults come from `table`, so adding a derived column does not move them."""
    settings.check()
    if not table.row_count:
        raise InputError("The table has no rows of data.")
    for field in _OTHER_USES:
        name = getattr(settings, field)
        if name is not None and not (field == "split" and is_split_condition(full_table, name)):
            settings = settings.replace(**{field: full_table.column(name).name})
    if formula:
        target, settings = formula.target, settings.replace(**from_formula(formula))
        if formula.left.shape is Shape.FACTOR and target.name not in settings.categorical:
            settings = settings.replace(categorical=(*settings.categorical, target.name))
    else:
        target, settings = _with_columns(table, full_table, settings)
    for field, use in _OTHER_USES.items():
        name = getattr(settings, field)
        if name == target.name or (field == "split" and name in (settings.features or ())):
            raise InputError(f"“{name}” {use}, so it cannot also be fitted.")
    family = family_named(settings.model) if settings.model else default_family(target, settings)
    if settings.model is None and family is LOGISTIC and _has_several(full_table, target, settings):
        family = SOFTMAX
    return settings.replace(model=family.name, method=_method(family, settings))


def from_formula(formula: Formula) -> dict[str, Any]:
    """The settings that it stands in place of."""
    return {
        "target": formula.target_name,
        "features": formula.columns,
        "degree": formula.degree,
        "interactions": any(len(term) > 1 for term in formula.terms),
        "intercept": formula.intercept,
    }


def _with_columns(table: Table, full_table: Table, settings: Settings) -> tuple[Column, Settings]:
    named = settings.features
    if named is not None:
        named = tuple(dict.fromkeys(full_table.column(name).name for name in named))
    unsuitable = (
        {} if named and settings.target is not None else reasons(table, settings.faults_as_missing)
    )
    if settings.target is None:
        target = _default_target(
            table, unsuitable, named, {settings.split, *settings.weight_columns}
        )
    else:
        target = full_table.column(settings.target)
    settings = settings.replace(target=target.name)
    features = _default_features(table, unsuitable, settings) if named is None else named
    if not features:
        raise InputError(f"Choose at least one feature to predict “{target.name}” from.")
    if target.name in features:
        raise InputError(f"“{target.name}” cannot be both the target and a feature.")
    return target, settings.replace(features=features)


def _method(family: Family, settings: Settings) -> str:
    if settings.method is None:
        method = exact_method(family, settings.lasso)
        return (method if settings.start is None or method.iterative else GRADIENT_DESCENT).name
    if refusal := method_named(settings.method).refusal(family, settings.lasso):
        raise InputError(refusal)
    return settings.method


def _default_target(
    table: Table, unsuitable: Reasons, features: tuple[str, ...] | None, reserved: set[str | None]
) -> Column:
    taken = {*(features or ()), *reserved}
    free = [column for column in table.columns if column.name not in taken]
    sound = [c for c in free if unsuitable[c.name] is None or _is_class(c, unsuitable)]
    numbers = [c for c in free if c.kind == "number" and unsuitable[c.name] in _LAST_RESORTS]
    # With nothing sound to predict it from, the last sound column is the feature instead.
    rest = [c for c in free if c not in sound[-1:]]
    if sound and (features or any(unsuitable[c.name] in (None, *_LAST_RESORTS[:2]) for c in rest)):
        return sound[-1]
    for column in reversed(free):
        if column in sound[-1:] or column in numbers[-1:]:
            return column
    if features:
        raise InputError("Every numeric column is a feature, which leaves none as the target.")
    if unfit := [c.name for c in free if c.kind == "number" and not c.is_blank]:
        raise InputError(f"Choose a target among {_with_reasons(unsuitable, unfit)}.")
    raise InputError("The table has no numeric column to fit.")


def _is_class(column: Column, unsuitable: Reasons) -> bool:
    return len(column.levels) == 2 and unsuitable[column.name] is Reason.TEXT


def target_is_a_guess(table: Table, settings: Settings, target: str) -> bool:
    """Whether nothing but its place speaks for this default target, among many columns."""
    if (
        settings.target
        or settings.formula
        or settings.equation
        or target.casefold() in _TARGET_NAMES
    ):
        return False
    numbers = sum(c.kind == "number" and not c.unnamed for c in table.columns)
    return numbers >= _MANY_COLUMNS


def default_family(target: Column, settings: Settings) -> Family:
    if target.kind == "text" or target.name in settings.categorical:
        return LOGISTIC
    head = set(target.values[:16].tolist())
    if any(value == value and value not in (-1, 0, 1) for value in head):
        return LINEAR
    least, most = target.extent
    if most != 1 or least not in (0, -1):
        return LINEAR
    return LINEAR if ((target.values > least) & (target.values < 1)).any() else LOGISTIC


def _has_several(table: Table, target: Column, settings: Settings) -> bool:
    """Whether three classes or more are left in, and none is named to stand against the rest."""
    is_label = target.kind == "text" or target.name in settings.categorical
    if not is_label or len(target.levels) == 2 or settings.positive_class is not None:
        return False
    kept = ~np.isnan(target.values)
    kept[excluded_rows(settings, len(kept))] = False
    for condition in settings.excluded_where:
        with suppress(InputError):  # the fit itself reports it
            kept &= ~rows_matching(table, condition)
    return bool(kept.any()) and len(distinct_values(target, target.values[kept])) > 2


def _default_features(table: Table, unsuitable: Reasons, settings: Settings) -> tuple[str, ...]:
    others = _others(table, unsuitable, settings)
    for accepted in (None, *_LAST_RESORTS):
        names = [
            name
            for name, reason in others.items()
            if reason is accepted and table.by_name[name].kind != "text"
        ]
        if names:
            return tuple(names[:1] if accepted else names)
    if not any(column.kind == "number" for column in table.columns):
        raise InputError("The table has no numeric column to fit.")
    choices = _with_reasons(others, list(others))
    raise InputError(
        f"There is no other numeric column to predict “{settings.target}” from. "
        + (f"Choose a feature among {choices}." if choices else "A fit needs two columns."),
        column=settings.target if choices else None,
    )


def _with_reasons(unsuitable: Reasons, names: list[str]) -> str:
    return ", ".join(f"“{name}” ({unsuitable[name]})" for name in names[:6])


def left_out(table: Table, chosen: Settings) -> dict[str, str]:
    features = set(chosen.features or ())
    others = _others(table, reasons(table, chosen.faults_as_missing), chosen)
    return {name: reason for name, reason in others.items() if reason and name not in features}


def _others(table: Table, unsuitable: Reasons, settings: Settings) -> Reasons:
    # A column must not help to predict its own logarithm, nor its own copy.
    taken = {settings.target}
    for recipe in reversed(settings.derived):
        if recipe.name in taken:
            taken.update(recipe.sources)
    taken.update((settings.split, *settings.weight_columns))
    others = {name: reason for name, reason in unsuitable.items() if name not in taken}
    if unsuitable.get(target := settings.target or "") is Reason.COPY:
        copies = (name for name in others if are_copies(table.by_name[name], table.by_name[target]))
        others |= dict.fromkeys(copies, Reason.COPY)
    return others
