"""Turns another table, or one typed example, into rows that a fit can predict."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.data.cells import holds_times, value_in
from regression_studio.data.derived import lineage
from regression_studio.data.levels import distinct_values, label_of, require_level
from regression_studio.data.missing_codes import check_codes
from regression_studio.data.numbers import number_text
from regression_studio.data.reading.labels import is_missing_label
from regression_studio.data.table import Column, Table
from regression_studio.design.rows import Rows
from regression_studio.errors import InputError
from regression_studio.study.query import one_cell
from regression_studio.study.roles import check_readable
from regression_studio.study.run import Run
from regression_studio.text.phrases import first_few

# An exported table has an apostrophe before a label or heading that could pass for a formula.
_GUARDED = ("'=", "'+", "'-", "'@")
_ADDED = ("prediction", "residual", "role", "note")


def source_columns(run: Run) -> tuple[Column, ...]:
    """The columns that a new example needs: the features, or what they are derived from."""
    names = lineage(run.study.recipes, run.settings.features or ())[0]
    return tuple(run.study.table.column(name) for name in names)


def reading_like(run: Run) -> dict[str, Any]:
    """The options for reading new rows, so that no value that was fitted is merged or doubted."""
    sources = source_columns(run)
    kept = {level for column in sources for level in column.levels if is_missing_label(level)}
    kept |= {number_text(end) for c in sources if c.kind == "number" for end in c.extent}
    return {"exact_labels": any(c.exact_labels for c in sources), "not_missing": sorted(kept)}


def example_table(run: Run, values: Sequence[str | float]) -> Table:
    """One row from a value for each source column."""
    sources = source_columns(run)
    if len(values) != len(sources):
        names = first_few([column.name for column in sources], 12)
        raise InputError(
            f"A prediction needs a value for each of {names}: "
            f"that is {len(sources)}, not {len(values)}."
        )
    return Table(tuple(map(one_cell, sources, values)))


def encode(run: Run, table: Table) -> Rows:
    """The table's rows that have every value the fit needs, matched to it by column name."""
    selection = run.selection
    encoder, own = selection.encoder, run.study.table
    columns = encoder.compute([_matching(table, own.column(name), run) for name in encoder.sources])
    complete = np.ones(table.row_count, bool)
    for column in columns.values():
        check_codes(column)
        check_readable(column, run.settings)
        if column.gap_count:
            complete &= ~np.isnan(column.values)
    values = {
        name: _level_positions(columns[name], selection.levels[name], complete)
        if name in selection.levels
        else columns[name].values
        for name in encoder.columns
    }
    rows = encoder.rows(values, table.row_count)
    return rows if complete.all() else rows.subset(np.flatnonzero(complete))


def _matching(table: Table, fitted: Column, run: Run) -> Column:
    column = table.named(fitted.name) or table.named("'" + fitted.name)
    renamed = f"{fitted.name} (2)"  # as a predictions table calls a column whose name it needs
    if (
        fitted.name in _ADDED
        and "prediction" in table.by_name
        and renamed not in run.study.table.by_name
    ):
        column = table.by_name.get(renamed, column)
    if column is None:
        raise InputError(f"The fit needs “{fitted.name}”. {table.no_such_column(fitted.name)}")
    comparable = column.kind == fitted.kind or (column.kind, fitted.kind) == ("number", "date")
    is_operand = any(fitted.name in each.sources for each in run.selection.encoder.recipes)
    if not comparable and (is_operand or fitted.name not in run.selection.levels):
        held = "dates" if column.kind == "date" else "text"
        raise InputError(
            f"The fit needs {fitted.kind}s in “{fitted.name}”, but this column holds {held}.",
            column=column.name,
        )
    if holds_times(fitted) and holds_times(column) and fitted.name not in run.selection.levels:
        # 58:30 is in hours or minutes, as the fitted times were.
        times, places = np.unique(column.values, return_inverse=True)
        texts = map(column.spellings.get, times.tolist())
        values = np.array([value_in(fitted, text) if text else np.nan for text in texts])[places]
        column = dataclasses.replace(column, values=values, ambiguity=None)
    return dataclasses.replace(column, name=fitted.name, exact_labels=fitted.exact_labels)


def _level_positions(column: Column, labels: list[str], complete: Bools) -> Floats:
    positions = np.zeros(len(complete))
    for value in distinct_values(column, column.values[complete]) if complete.any() else ():
        rows = column.values == value
        row = int((rows & complete).argmax()) if len(rows) > 1 else None
        label = label_of(column, value)
        if label.startswith(_GUARDED) and label not in labels:
            label = label[1:]
        positions[rows] = labels.index(require_level(label, labels, column, row))
    return positions
