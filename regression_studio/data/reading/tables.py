"""Choosing one of the tables in a text or a sheet, and naming the others."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from regression_studio.data.options import Area, cell_name
from regression_studio.data.reading.body import Body
from regression_studio.data.reading.boundaries import first_table, side_by_side, table_end
from regression_studio.data.reading.columns import Context
from regression_studio.data.reading.layout import find_layout
from regression_studio.data.reading.rows import Row, is_aligned
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.text.phrases import Notes, counted, first_few, quoted

HEAD_LINES = 400
_MOST_NAMED = 20


class Source(Protocol):
    """The lines of a text or the rows of a sheet."""

    context: Context

    def head(self, line: int) -> list[Row]:
        """The first rows from this line on."""

    def fill(self, body: Body, most_rows: int | None) -> Callable[[], Table]:
        """Give a body its rows, and return what makes them a table."""


def read_source(source: Source, most_rows: int | None = None) -> Table:
    """The table that the options ask for. With `most_rows`, it may stop at that many."""
    options = source.context.options
    wanted, area = options.table or 1, options.area
    names: list[str] = []
    table, line = None, area.first_line
    while line and len(names) < max(wanted, _MOST_NAMED):
        head = whole_head = source.head(line)
        following = 0
        spans = [area.columns]
        if not options.cells:
            aligned = is_aligned(source.context.separator)
            head = first_table(head, aligned=aligned)
            spans = [*([] if aligned else side_by_side(head))] or [None]
        for columns in spans:
            rows = [row.within(columns) for row in head] if columns else head
            names.append(_name(rows, columns))
            is_wanted = len(names) == wanted
            if not is_wanted and columns != spans[0]:
                continue
            try:
                body = _body(rows, replace(area, first_line=line, columns=columns), source.context)
                if not is_wanted and not columns and (end := _end_within(whole_head, body)):
                    following = end
                    continue
                finish = source.fill(body, most_rows if len(names) >= wanted else None)
            except InputError:
                if table is None:
                    raise
                continue  # A fault in another table does not spoil this one.
            table = finish() if is_wanted else table
            following = body.next_table if columns == spans[0] else following
        line = following
    if table is None:
        found = counted(len(names), "table")
        raise InputError(f"There is no table {wanted}: {found} can be told apart here.")
    notes = source.context.notes
    if area.last_line or area.columns:
        notes.add(f"Only the cells {area} were read.")
    if names[1:]:
        others = [f"{i} is {name}" for i, name in enumerate(names, 1) if i != wanted]
        notes.add(
            f"There are several tables here, and table {wanted} was read: {names[wanted - 1]}. "
            f"Table {first_few(others, 4)}. Another can be chosen (--table)."
        )
        table = replace(table, choices=tuple(names))
    return replace(table, notes=notes.sentences() + table.notes)


def _body(head: list[Row], area: Area, context: Context) -> Body:
    context = replace(context, notes=Notes())
    return Body(find_layout(head, area, context), context)


def _end_within(head: list[Row], body: Body) -> int:
    """The line on which the next table begins, if it is among these rows; or else 0."""
    rows = [row for row in head if row.line >= body.layout.first_line]
    end = table_end(rows, body.layout.above) if body.layout.width > 1 else None
    return rows[end].line if end else 0


def _name(rows: list[Row], columns: range | None) -> str:
    top = next((row for row in rows if row.filled), Row(1, []))
    place = f"at {cell_name(top.line, columns.start)}" if columns else f"on line {top.line:,}"
    return f"{quoted(top.text)} {place}"
