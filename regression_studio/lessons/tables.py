"""Tables as a lesson file carries them."""

import math

import numpy as np

from regression_studio.data.samples.generated import made_by
from regression_studio.data.samples.tables import recipe_of
from regression_studio.data.table import Column, Table, label_key
from regression_studio.errors import InputError
from regression_studio.lessons.lesson import StoredColumn, StoredTable
from regression_studio.text.phrases import quoted

MAX_CELLS = 200_000


def store(table: Table) -> StoredTable:
    cells = table.row_count * len(table.columns)
    if cells > MAX_CELLS:
        raise InputError(
            f"A lesson can carry a table of up to {MAX_CELLS:,} cells, and this one has {cells:,}."
        )
    columns = tuple(map(_store_column, table.columns))
    return StoredTable(notes=table.notes, recipe=recipe_of(table), columns=columns)


def _store_column(column: Column) -> StoredColumn:
    values, text = column.values.tolist(), column.kind == "text"
    labels = ("" if math.isnan(code) else column.levels[int(code)] for code in values)
    return StoredColumn(
        name=column.name,
        values=() if text else tuple(values),
        labels=tuple(labels) if text else (),
        levels=column.levels,
        date=column.kind == "date",
        faults={str(row): cell for row, cell in column.faults.items()},
        ambiguity=column.ambiguity,
        unnamed=column.unnamed,
        exact_labels=column.exact_labels,
        spellings={text: value for value, text in column.spellings.items()},
        suspects=column.suspects,
    )


def restore(name: str, stored: StoredTable) -> Table:
    table = Table(tuple(map(_restore_column, stored.columns)), name, stored.notes)
    if len(table.by_name) < len(table.columns):
        raise InputError(f"Two columns of the table {quoted(name)} have the same name.")
    for column in table.columns:
        if len(column.values) != table.row_count:
            raise InputError(
                f"In the table {quoted(name)}, {quoted(column.name)} has {len(column.values):,} "
                f"cells but {quoted(table.names[0])} has {table.row_count:,}."
            )
    return made_by(stored.recipe, table)


def _restore_column(stored: StoredColumn) -> Column:
    if stored.labels and stored.values:
        raise InputError(f"The column {quoted(stored.name)} needs values or labels, not both.")
    labels = [label for label in dict.fromkeys(stored.labels) if label.strip()]
    levels = tuple(dict.fromkeys([*stored.levels, *sorted(labels, key=label_key)]))
    codes = {level: code for code, level in enumerate(levels)}
    coded = [codes.get(label, math.nan) for label in stored.labels]
    values = np.array(coded or stored.values, float)
    if np.isinf(values).any():
        raise InputError(f"The column {quoted(stored.name)} holds an infinite value.")
    empty = {str(row) for row in np.flatnonzero(np.isnan(values))}
    if not empty.issuperset(stored.faults):
        raise InputError(f"A fault of the column {quoted(stored.name)} is not at an empty cell.")
    return Column(
        stored.name,
        values,
        "text" if stored.labels else "date" if stored.date else "number",
        levels if stored.labels else (),
        {int(row): cell for row, cell in stored.faults.items()},
        stored.ambiguity,
        stored.unnamed,
        stored.exact_labels,
        {value: text for text, value in stored.spellings.items()},
        stored.suspects,
    )
