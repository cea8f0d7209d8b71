"""What the window's editing commands do to a study. Rows are those of the table, from 0."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain
from typing import Literal

import numpy as np

from regression_studio.arrays import Ints
from regression_studio.data import edits
from regression_studio.data.derived import Derived, check_labels, recipe_for
from regression_studio.data.levels import distinct_values, label_of
from regression_studio.data.missing_codes import answered
from regression_studio.data.table import Column, Table, without_unused_levels
from regression_studio.errors import InputError
from regression_studio.expressions.writing import renamed
from regression_studio.limits import MAX_LEVELS
from regression_studio.progress import checkpoint
from regression_studio.study import renaming
from regression_studio.study.roles import excluded_rows, rows_matching
from regression_studio.study.study import Study

Use = Literal["feature", "instead", "unused"]
"""What a new derived column is for: "instead" takes the part of its first source."""

_BLOCK_ROWS = 20_000


def set_cell(study: Study, name: str, row: int, text: str) -> Study:
    return Study(edits.set_cell(study.table, name, row, text), study.settings)


def set_values(study: Study, row: int, values: Mapping[str, float]) -> Study:
    """The row after the last is a new one."""
    table = study.table
    table = edits.insert_rows(table, row) if row == table.row_count else table
    return Study(edits.set_values(table, row, values), study.settings)


def settle_code(study: Study, code: str, is_missing: bool) -> Study:
    """Answer whether a suspect such as -999 stands for "missing"."""
    answer = ([code], []) if is_missing else ([], [code])
    return Study(answered(study.table, *answer), study.settings)


def ignore_marks(study: Study, names: Sequence[str]) -> Study:
    return Study(reduce(edits.ignore_marks, names, study.table), study.settings)


def first_free_row(table: Table) -> int:
    """The first of the empty rows at the end, or else the one after the last."""
    blank, count = table.blank_rows, table.row_count
    return count - int(np.count_nonzero(blank == np.arange(count - len(blank), count)))


def clear_cells(study: Study, cells: Mapping[str, Ints]) -> Study:
    table = study.table
    columns = (_cleared(c, cells[c.name]) if c.name in cells else c for c in table.columns)
    return Study(replace(table, columns=tuple(columns)), study.settings)


def _cleared(column: Column, rows: Ints) -> Column:
    gone = np.zeros(len(column.values), bool)
    gone[rows] = True
    faults = {row: text for row, text in column.faults.items() if not gone[row]}
    values = np.where(gone, np.nan, column.values)
    return without_unused_levels(replace(column, values=values, faults=faults))


def insert_row(study: Study, at: int) -> Study:
    return Study(*renaming.insert_row(study.table, study.settings, at))


def delete_rows(study: Study, rows: Ints) -> Study:
    return Study(*renaming.delete_rows(study.table, study.settings, _each(rows)))


def set_excluded(study: Study, rows: Ints, excluded: bool) -> Study:
    marked = np.zeros(study.table.row_count, bool)
    marked[excluded_rows(study.settings, len(marked))] = True
    if (marked[rows] == excluded).all():
        return study
    marked[rows] = excluded
    return study.with_settings(excluded=tuple(_each(np.flatnonzero(marked))))


def count_under_conditions(study: Study, rows: Ints) -> int:
    """How many of these rows a condition excludes."""
    met = [rows_matching(study.full_table, each)[rows] for each in study.settings.excluded_where]
    return int(np.logical_or.reduce(met).sum())


def add_column(study: Study) -> Study:
    """What is fitted stays as it is, though the last column is the target by default."""
    table = edits.add_column(study.full_table)
    table = replace(table, columns=(*study.table.columns, table.columns[-1]))
    return Study(table, _with_choices_fixed(study).settings)


def rename_column(study: Study, name: str, new_name: str) -> Study:
    study = _with_choices_fixed(study)  # a name such as "id" would drop out of the defaults
    return Study(*renaming.rename_column(study.table, study.settings, name, new_name))


def delete_column(study: Study, name: str) -> Study:
    return Study(*renaming.delete_column(study.table, study.settings, name))


def new_derived(study: Study, name: str, expression: str) -> Derived:
    """Refuses what cannot be computed, and spells each column as the table does."""
    table = study.full_table
    derived = Derived(edits.free_name(name, table.names), expression)
    check_labels(recipe_for(derived, table).tree, table)
    return Derived(derived.name, renamed(expression, lambda each: table.column(each).name))


def add_derived(study: Study, recipe: Derived, use: Use) -> Study:
    recipe = new_derived(study, recipe.name, recipe.expression)
    if use != "unused":
        study = _with_choices_fixed(study)
    study = study.with_settings(derived=(*study.settings.derived, recipe))
    study.settings.check()
    _ = study.full_table  # refuses a recipe that cannot be computed
    settings, source = study.settings, recipe.sources[0]
    features = study.formula.columns if study.formula else settings.features or ()

    def new(name: str) -> str:
        return (
            recipe.name if study.full_table.named(name) is study.full_table.named(source) else name
        )

    if settings.equation and use != "unused":  # it has no place for one more feature
        text = renamed(settings.equation, new) if use == "instead" else settings.equation
        return study.with_settings(equation=text).following_error_bars(study)
    if use == "instead" and settings.formula:
        text = renamed(settings.formula, new)
        return study.with_settings(formula=text).following_error_bars(study)
    if use == "instead" and source == settings.target:
        return study.with_settings(target=recipe.name).following_error_bars(study)
    if use == "instead" and source in features:
        return study.with_settings(features=tuple(map(new, features)))
    return study if use == "unused" else study.changed(features=(*features, recipe.name))


def set_categorical(study: Study, name: str, categorical: bool) -> Study:
    settings = study.settings
    names = tuple(each for each in settings.categorical if each != name)
    baselines = tuple(pair for pair in settings.baselines if pair[0] != name)
    if categorical:
        column = study.full_table.column(name)
        if (count := len(_distinct(column))) > MAX_LEVELS:
            raise InputError(
                f"“{name}” has {count:,} different values, and at most {MAX_LEVELS} can be "
                "categories."
            )
    settings = settings.changed(
        categorical=(*names, name) if categorical else names, baselines=baselines
    )
    if name == _with_choices_fixed(study).settings.target:
        settings = settings.replace(model=None, positive_class=None).with_a_possible_method()
    return Study(study.table, settings)


def labels_of(column: Column) -> Sequence[str]:
    """The column's values as categories."""
    return column.levels or [label_of(column, value) for value in _distinct(column)]


def _distinct(column: Column) -> list[float]:
    values = column.values[~np.isnan(column.values)] if column.gap_count else column.values
    return distinct_values(column, values) if len(values) else []


def _with_choices_fixed(study: Study) -> Study:
    if study.settings.formula is not None or study.settings.equation is not None:
        return study
    try:
        return study.with_settings(target=study.chosen.target, features=study.chosen.features)
    except InputError:
        return study


def _each(rows: Ints) -> Iterator[int]:
    """One by one, since a single call over a million rows would hold up the window."""

    def block(start: int) -> Sequence[int]:
        checkpoint("Editing", start / len(rows))
        return rows[start : start + _BLOCK_ROWS].tolist()

    return chain.from_iterable(map(block, range(0, len(rows), _BLOCK_ROWS)))
