"""Gives each row of a table its part: fitted, held out, skipped or excluded."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from regression_studio.analysis.folds import by_class
from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.data.derived import Recipe, condition_column, lineage
from regression_studio.data.levels import distinct_values, label_of
from regression_studio.data.marks import has_marks
from regression_studio.data.missing_codes import check_codes
from regression_studio.data.table import Column, Table, label_key
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import tokens
from regression_studio.study.settings import Settings


class Role(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2
    SKIPPED = 3
    EXCLUDED = 4


_PARTS = {
    **dict.fromkeys(("train", "training", "true", "1"), Role.TRAIN),
    **dict.fromkeys(("validation", "validate", "valid", "val", "cv", "dev"), Role.VALIDATION),
    **dict.fromkeys(("test", "testing", "false", "0"), Role.TEST),
}


def assign_roles(
    table: Table,
    target: Column,
    features: Sequence[Column],
    settings: Settings,
    recipes: Sequence[Recipe],
) -> Ints:
    """Roles from exclusions, gaps in the target and the split column.

    Gaps in the features are left to `skip_gaps`, after any draw, so that they cannot change it.
    """
    roles: Ints = np.zeros(table.row_count, np.int8)
    split = [] if settings.split is None else [split_column(table, settings.split)]
    roles = skip_gaps(roles, (target, *split))
    roles[excluded_rows(settings, len(roles))] = Role.EXCLUDED
    for condition in settings.excluded_where:
        roles[rows_matching(table, condition)] = Role.EXCLUDED
    sources = lineage(recipes, [column.name for column in (target, *features, *split)])[0]
    for column in filter(None, map(table.by_name.get, sources)):
        if column.suspects:
            check_codes(column, roles != Role.EXCLUDED)
    for column in (target, *features, *split):
        check_readable(column, settings, roles)
    for column in split:
        _apply_split(column, roles, skip_gaps(roles, features) == Role.TRAIN)
    return roles


def excluded_rows(settings: Settings, row_count: int) -> Ints:
    """Those excluded one by one, as far as the table has them."""
    rows = np.array(settings.excluded)
    return rows[(rows >= 0) & (rows < row_count)].astype(np.intp)


def skip_gaps(roles: Ints, columns: Sequence[Column]) -> Ints:
    """A copy in which the rows with no value in one of `columns` are skipped."""
    roles = roles.copy()
    for column in columns:
        if column.gap_count:
            roles[np.isnan(column.values) & (roles != Role.EXCLUDED)] = Role.SKIPPED
    return roles


def check_readable(column: Column, settings: Settings, roles: Ints | None = None) -> None:
    """Refuse a column that is ambiguous, or has a faulty cell in a row that matters."""
    if column.ambiguity:
        raise InputError(column.ambiguity, column=column.name)
    if not column.faults or column.name in settings.faults_as_missing:
        return
    rows = np.fromiter(column.faults, np.intp)
    if roles is not None:
        rows = rows[roles[rows] != Role.EXCLUDED]
    if len(rows):
        row = int(rows.min())
        wanted = "a date" if column.kind == "date" else "a finite number"
        more = f" There are {len(rows):,} such cells in this column." if len(rows) > 1 else ""
        remedy = (
            "Ignore the marks after its numbers (--ignore-marks), or treat such cells as missing."
            if has_marks(column)
            else "Correct it, or treat it as missing."
        )
        raise InputError(
            f"Row {row + 1:,} of “{column.name}” holds “{column.faults[row]}”, which is not "
            f"{wanted}.{more} {remedy}",
            column=column.name,
            row=row,
        )


def rows_matching(table: Table, condition: str) -> Bools:
    """A row for which a missing value leaves it open does not match."""
    return condition_column(table, condition).values == 1


def is_split_condition(table: Table, split: str) -> bool:
    """Otherwise it is meant as a column's name."""
    signs = (token.text for token in tokens(split) if token.kind == "symbol")
    return not table.named(split) and any(s == "not" or s[0] in "<>=!≤≥≠" for s in signs)


def split_column(table: Table, split: str) -> Column:
    is_condition = is_split_condition(table, split)
    return condition_column(table, split) if is_condition else table.column(split)


def _apply_split(column: Column, roles: Ints, complete: Bools) -> None:
    usable = roles == Role.TRAIN
    for value in distinct_values(column, column.values[usable]) if usable.any() else ():
        rows, label = usable & (column.values == value), label_of(column, value)
        if label_key(label) not in _PARTS and (rows & complete).any():
            row = int((rows & complete).argmax())
            raise InputError(
                f"Row {row + 1:,} of “{column.name}” holds “{label}”. A column that splits the "
                "rows must mark each as train, validation or test, or as true or false (1 or 0).",
                column=column.name,
            )
        roles[rows] = _PARTS.get(label_key(label), Role.SKIPPED)


def hold_out(roles: Ints, fraction: float, seed: int, classes: Floats | None) -> None:
    """Move a seeded share of the training rows to validation, the same share of each class."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(roles == Role.TRAIN))
    groups = [order] if classes is None else by_class(order, classes)
    counts = [min(round(fraction * len(group)), len(group) - 1) for group in groups]
    if not any(counts):
        counts[int(np.argmax([len(group) for group in groups]))] = 1
    for group, count in zip(groups, counts, strict=True):
        roles[group[:count]] = Role.VALIDATION
