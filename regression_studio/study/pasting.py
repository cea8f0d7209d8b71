"""Cells from the clipboard. A line of headings never becomes a row."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from regression_studio.data import edits
from regression_studio.data.cells import kind_of
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.files import read_text
from regression_studio.data.reading.rows import split_rows
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.study.editing import rename_column
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study


def whole_table(text: str, headed: bool | None = None) -> Table | None:
    """The text read as a file would be, if it has several rows and columns."""
    if "\n" not in text.strip():
        return None
    table = read_text(text, ReadOptions(separator="tab" if "\t" in text else None, header=headed))
    return table if len(table.columns) > 1 else None


def pasted(study: Study, row: int, position: int, text: str, headed: bool | None = None) -> Study:
    """The text with its first cell at this row and column position.

    A whole table takes the place of a blank one. Where it is not known whether the text is
    `headed`, it can be only at the top of the table.
    """
    table = study.table
    text = text.replace("\r\n", "\n")
    if all(column.is_blank for column in table.columns) and (whole := whole_table(text, headed)):
        settings = study.settings if whole.names == table.names else Settings()
        return Study(replace(whole, name=table.name), settings)
    rows = [each.cells for each in split_rows(text.removesuffix("\n") + "\n", "\t")]
    if headed is None:
        headed = row == 0 and _has_headings(table, position, rows)
    headings = rows[0] if headed else []
    text = text.split("\n", 1 + sum(each.count("\n") for each in headings))[-1] if headed else text
    if not rows[-1] and len(rows) > 1 and (headed or len(rows) == table.row_count):
        text = text.removesuffix("\n") + '""'  # or a whole column would lose its last, empty cells
    return _named(study, edits.paste(table, row, position, text), position, headings)


def pasted_columns(study: Study, position: int, columns: Sequence[Column]) -> Study:
    """Whole columns as they were copied, so that no row, kind or order of levels changes."""
    table = study.table
    while len(table.columns) < position + len(columns):
        table = edits.add_column(table)
    placed = list(table.columns)
    for at, column in enumerate(columns, position):
        placed[at] = replace(column, name=placed[at].name, unnamed=placed[at].unnamed)
    headings = [column.name for column in columns]
    return _named(study, replace(table, columns=tuple(placed)), position, headings)


def _named(before: Study, table: Table, position: int, headings: Sequence[str]) -> Study:
    """Columns that were blank take their headings, where those names are free."""
    study = Study(table, before.settings)
    for name, heading in zip(table.names[position:], headings, strict=False):
        old = before.table.by_name.get(name)
        if heading != name and (old is None or old.is_blank):
            with suppress(InputError):
                study = rename_column(study, name, heading)
    return study


def _has_headings(table: Table, position: int, rows: list[list[str]]) -> bool:
    words, below = [word.strip() for word in rows[0]], rows[1:]
    if not any(words) or not any(below):
        return False
    columns = table.columns[position : position + len(words)]
    fills = len(below) == table.row_count
    if fills and words == [column.name for column in columns]:
        return True
    if not all(kind_of(word) == "text" for word in words):
        return False
    is_label = any(word in column.levels for word, column in zip(words, columns, strict=False))
    if is_label or any(rows[0] == cells for cells in below):
        return False
    blank = all(column.is_blank for column in columns)
    has_values = any(kind_of(cell.strip()) in ("number", "date") for cell in below[0])
    return all(word in table.by_name for word in words) or fills or (blank and has_values)
