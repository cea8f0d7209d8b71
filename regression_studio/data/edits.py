"""Edits, as functions from a table to a new one that shares the unchanged columns.

Rows are counted from 0, and columns are given by name.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from regression_studio.arrays import Ints
from regression_studio.data.cells import cell_text, holds_times, is_missing, value_in
from regression_studio.data.marks import unmarked
from regression_studio.data.names import check_width, tidy_name
from regression_studio.data.numbers import number_form, number_text, shapes_of
from regression_studio.data.reading.columns import column_from_texts
from regression_studio.data.reading.identifiers import is_spelled
from regression_studio.data.reading.labels import is_missing_label
from regression_studio.data.reading.rows import split_rows
from regression_studio.data.table import Column, Table, label_key, without_unused_levels
from regression_studio.data.times import time_fields
from regression_studio.errors import InputError


def empty_table(names: Sequence[str] = ("x", "y"), rows: int = 0) -> Table:
    columns = tuple(Column(name, np.full(rows, np.nan)) for name in names)
    return Table(columns, "Untitled", has_room=True)


def set_cell(table: Table, name: str, row: int, text: str) -> Table:
    return set_cells(table, name, {row: text})


def set_cells(table: Table, name: str, texts: Mapping[int, str]) -> Table:
    """A typo among numbers becomes a fault, and a new label a level."""
    old = table.column(name)
    texts = {row: text.strip() for row, text in texts.items()}
    column = _with_values(old, dict.fromkeys(texts, math.nan))
    if column.gap_count == len(column.values):  # No value is left to say what the column holds.
        texts = {**column.faults, **texts}
        kind = column_from_texts(name, list(texts.values())).kind
        is_typo = kind == "text" and all(text[:1].isdigit() for text in texts.values())
        kind = old.kind if is_typo or not any(texts.values()) else kind
        levels = old.levels if kind == "text" and old.exact_labels else ()
        column = replace(column, kind=kind, levels=levels, faults={}, ambiguity=None, spellings={})
    typed = _with_labels(column, texts) if column.kind == "text" else _with_typed(column, texts)
    return _swapped(table, old, typed)


def set_values(table: Table, row: int, values: Mapping[str, float]) -> Table:
    """Set a row's numbers, dates in years or positions of levels, by column."""
    for name, value in values.items():
        if math.isinf(value):
            raise InputError(f"A value in “{name}” must be finite.", column=name, row=row)
        column = table.column(name)
        table = _swapped(table, column, _with_values(column, {row: value}))
    return table


def ignore_marks(table: Table, name: str) -> Table:
    """Read cells such as 35.5* as their numbers."""
    old = table.column(name)
    if old.kind == "text":
        read = column_from_texts(old.name, list(map(unmarked, old.levels)), "number")
        codes = np.nan_to_num(old.values, nan=-1).astype(np.intp)
        rows = np.flatnonzero(np.isin(codes, list(read.faults))).tolist()
        faults = {row: old.levels[codes[row]] for row in rows}
        values = np.append(read.values, np.nan)[codes]
        return _swapped(
            table, old, replace(read, values=values, faults=faults, unnamed=old.unnamed)
        )
    size = max(map(abs, old.extent))
    numbers = {}
    for row, text in old.faults.items():
        plain = unmarked(text)
        form = number_form(plain) if plain != text else None
        readings = {form.value(plain, mark) for mark in form.decimals} if form else set()
        if len(readings) > 1:  # 1,234 is whichever is of the column's size, if only one is.
            readings = {value for value in readings if size / 30 < abs(value) < size * 30}
        if len(readings) == 1 and math.isfinite(value := readings.pop()):
            numbers[row] = value
    return _swapped(table, old, _with_values(old, numbers))


def insert_rows(table: Table, at: int, count: int = 1) -> Table:
    """Empty rows before row `at`; at the end if that is the number of rows."""

    def grown(column: Column) -> Column:
        values = np.concatenate([column.values[:at], np.full(count, np.nan), column.values[at:]])
        faults = {row + count * (row >= at): text for row, text in column.faults.items()}
        return replace(column, values=values, faults=faults)

    if not count:
        return table
    return replace(table, columns=tuple(map(grown, table.columns)), has_room=True)


def delete_rows(table: Table, rows: Iterable[int]) -> Table:
    kept = np.ones(table.row_count, bool)
    kept[np.fromiter(rows, np.intp)] = False
    moved = np.cumsum(kept) - 1

    def shrunk(column: Column) -> Column:
        faults = {int(moved[row]): text for row, text in column.faults.items() if kept[row]}
        return without_unused_levels(replace(column, values=column.values[kept], faults=faults))

    return replace(table, columns=tuple(map(shrunk, table.columns)))


def add_column(table: Table, name: str | None = None) -> Table:
    """An empty column at the end, named by its position unless `name` is given."""
    position = len(table.columns) + 1
    check_width(position)
    while f"column {position}" in table.by_name:
        position += 1
    name = f"column {position}" if name is None else free_name(name, table.by_name)
    return replace(table, columns=(*table.columns, Column(name, np.full(table.row_count, np.nan))))


def delete_column(table: Table, name: str) -> Table:
    gone = table.column(name)
    if len(table.columns) == 1:
        raise InputError("The only column cannot be deleted.")
    return replace(table, columns=tuple(c for c in table.columns if c is not gone))


def rename_column(table: Table, name: str, new_name: str) -> Table:
    old = table.column(name)
    new_name = free_name(new_name, set(table.names) - {old.name})
    notes = tuple(note.replace(f"“{old.name}”", f"“{new_name}”") for note in table.notes)
    return _swapped(replace(table, notes=notes), old, replace(old, name=new_name, unnamed=False))


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name without padding, if no other column has it."""
    name = tidy_name(name)
    if not name:
        raise InputError("A column needs a name.")
    if name in taken:
        raise InputError(f"There is already a column “{name}”.")
    return name


def paste(table: Table, row: int, position: int, text: str) -> Table:
    """Tab-separated text with its first cell at this row and column position; the table grows."""
    block = [each.cells for each in split_rows(text.rstrip("\r\n") + "\n", "\t")]
    width = max(1, *map(len, block))
    check_width(position + width)
    while len(table.columns) < position + width:
        table = add_column(table)
    table = insert_rows(table, table.row_count, max(0, row + len(block) - table.row_count))
    for offset, name in enumerate(table.names[position : position + width]):
        texts = {i: "".join(cells[offset : offset + 1]) for i, cells in enumerate(block, row)}
        table = set_cells(table, name, texts)
    return table


def sort_order(column: Column, descending: bool = False) -> Ints:
    """The rows in order. Ties keep their order, and rows without a value come last."""
    return np.argsort(-column.values if descending else column.values, kind="stable")


def _swapped(table: Table, old: Column, new: Column) -> Table:
    return replace(table, columns=tuple(new if c is old else c for c in table.columns))


def _with_values(column: Column, changes: Mapping[int, float]) -> Column:
    values = column.values.copy()
    values[list(changes)] = list(changes.values())
    faults = {row: text for row, text in column.faults.items() if row not in changes}
    return replace(column, values=values, faults=faults)


def _with_typed(column: Column, texts: Mapping[int, str]) -> Column:
    """Cells pasted together settle each other's decimal mark or order of day and month."""
    values: dict[int, float] = {}
    doubtful: Iterable[int] = texts
    if len(texts) > 1 and not holds_times(column):
        block = column_from_texts(column.name, list(texts.values()), column.kind)
        alike = block.kind == column.kind and (column.is_blank or not holds_times(block))
        if alike and not block.ambiguity:
            rows = list(texts)
            values = dict(zip(rows, block.values.tolist(), strict=True))
            doubtful = [rows[index] for index in block.faults]
    values |= {row: _typed_value(column, texts[row]) for row in doubtful}
    faults = {r: texts[r] for r in doubtful if math.isnan(values[r]) and not is_missing(texts[r])}
    column = _with_values(column, values)
    column = replace(column, faults=dict(sorted({**column.faults, **faults}.items())))
    return _with_spellings(column, texts) if column.kind == "number" else column


def _with_spellings(column: Column, texts: Mapping[int, str]) -> Column:
    """Times and identifiers stay as typed. The latter become labels if two would be one number."""
    shapes = zip(texts.items(), shapes_of(list(texts.values())), strict=True)
    times = {r: t for (r, t), shape in shapes if time_fields(shape) and r not in column.faults}
    if times or holds_times(column):
        spelled = {float(column.values[row]): text for row, text in times.items()}
        return replace(column, spellings={**column.spellings, **spelled})
    if not column.spellings and not any(map(is_spelled, texts.values())):
        return column
    others = np.delete(column.values, list(texts))
    typed = {
        row: text for row, text in texts.items() if text.isdigit() and row not in column.faults
    }
    shared = others[np.isin(others, column.values[list(typed)])].tolist()
    written = {value: column.spellings.get(value) or number_text(value) for value in set(shared)}
    # One untidy 050 among plain numbers is still 50.
    clash, may_clash = False, bool(column.spellings) or len(texts) > 1
    for row, text in typed.items():
        first = written.setdefault(float(column.values[row]), text)
        clash |= first != text and max(len(first), len(text)) > (2 if may_clash else 15)
    if clash:
        cells = [texts.get(row) or cell_text(column, row) for row in range(len(column.values))]
        return replace(column_from_texts(column.name, cells, "text"), unnamed=column.unnamed)
    spellings = {**column.spellings, **written}
    return replace(column, spellings={v: t for v, t in spellings.items() if t != number_text(v)})


def _typed_value(column: Column, text: str) -> float:
    try:
        return value_in(column, text)
    except InputError:
        return math.nan


def _with_labels(column: Column, texts: Mapping[int, str]) -> Column:
    """A new label takes its place in sorted levels, and comes last in any other order."""
    old = column.levels
    typed = [t for t in dict.fromkeys(texts.values()) if not is_missing_label(t) or t in old]
    keys = set(map(label_key, (*old[:2], *typed)))
    exact = column.exact_labels or (len(keys) == 1 and len({*old, *typed}) > 1)
    labels = {label_key(level, exact): level for level in old}
    is_sorted = len(labels) == len(old) and list(labels) == sorted(labels)
    spelled = {text: labels.setdefault(label_key(text, exact), text) for text in typed}
    order = [labels[key] for key in sorted(labels)] if is_sorted else [*old, *spelled.values()]
    ranks = {level: float(rank) for rank, level in enumerate(dict.fromkeys(order))}
    moved = np.array([*map(ranks.get, old), np.nan])
    values = moved[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    values[list(texts)] = [ranks[spelled[t]] if t in spelled else np.nan for t in texts.values()]
    column = replace(column, values=values, levels=tuple(ranks), exact_labels=exact)
    return without_unused_levels(column)
