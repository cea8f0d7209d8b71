"""Cells from a spreadsheet, with headings where they can only be headings."""

from dataclasses import replace

from regression_studio.data import edits
from regression_studio.data.cells import kind_of
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.files import read_text
from regression_studio.data.reading.rows import split_rows
from regression_studio.study.editing import rename_column
from regression_studio.study.study import Study


def pasted(study: Study, row: int, position: int, text: str) -> Study:
    """The text with its first cell at this row and column position.

    A whole table takes the place of a blank one. At the top of blank columns, a line of words
    above a line with numbers names them.
    """
    table = study.table
    first, _, rest = text.replace("\r\n", "\n").partition("\n")
    if rest.strip() and all(column.is_blank for column in table.columns):
        whole = read_text(text, ReadOptions(separator="tab" if "\t" in text else None))
        if len(whole.columns) > 1:
            return Study(replace(whole, name=table.name))
    headings = _headings(first, rest) if row == 0 else []
    if not all(column.is_blank for column in table.columns[position : position + len(headings)]):
        headings = []
    study = Study(edits.paste(table, row, position, rest if headings else text), study.settings)
    for name, heading in zip(study.table.names[position:], headings, strict=False):
        study = rename_column(study, name, heading)
    return study


def _headings(first: str, rest: str) -> list[str]:
    if '"' in first or not rest.strip():
        return []
    words, below = first.split("\t"), next(split_rows(rest[:10_000].replace('"', ""), "\t")).cells
    has_values = any(kind_of(cell.strip()) in ("number", "date") for cell in below)
    return words if has_values and all(kind_of(w.strip()) == "text" for w in words) else []
