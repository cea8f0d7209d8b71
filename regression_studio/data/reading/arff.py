"""Reading Weka's ARFF: declarations of the columns, then rows as in CSV.

scipy's reader refuses strings and accents, and drops surplus fields without a word.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress

from regression_studio.data.names import check_width, distinct_names
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.columns import Context, read_column
from regression_studio.data.reading.raw import PART_ROWS, READING, Cells, Part, RawColumn
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import counted

_ATTRIBUTE = re.compile(
    r"""(?im)^[ \t]*@attribute\s+(?:'(.*?)(?<!\\)'|"(.*?)"|([^\s{]+))\s*(\S+)"""
)
_DATA = re.compile(r"(?im)^[ \t]*@data\b.*")
_FIRST_QUOTE = re.compile(r"""(?m)^(?:[^%\n][^\n'"]*?[,\t])? *(['"])""")


def read_arff(text: str, options: ReadOptions, most_rows: int | None) -> Table:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    start = _DATA.search(text)
    attributes = _ATTRIBUTE.findall(text, 0, start.start()) if start else []
    if not start or not attributes:
        raise InputError("The ARFF file lacks its @attribute lines or its @data line.")
    check_width(len(attributes))
    context = Context(options, separator=",", decimal=".")
    names = distinct_names(["".join(spellings) for *spellings, _ in attributes], context.notes)
    parts: list[list[Part]] = [[] for _ in names]
    piece: list[list[str]] = []

    def keep() -> None:
        checkpoint(READING)
        for column, cells in zip(parts, zip(*piece, strict=True), strict=False):
            column.append(Cells(cells, ("?", *options.missing)))
        piece.clear()

    for line, cells in _rows(text, start.end()):
        if cells[0].startswith("{"):
            raise InputError("The ARFF file is sparse, which cannot be opened. Save it as CSV.")
        cells = cells[0].split() if len(cells) == 1 < len(names) else cells
        if len(cells) < len(names) or any(cells[len(names) :]):
            fields = counted(len(cells), "field")
            raise InputError(f"Line {line:,} has {fields} where the table has {len(names)}.")
        piece.append(cells[: len(names)])
        if len(piece) == (most_rows or PART_ROWS):
            keep()
            if most_rows:
                break
    keep()
    if not parts[0]:
        raise InputError("The ARFF file has no rows under its @data line.")
    columns = tuple(
        read_column(name, RawColumn(cells), context, "text" if declared[0] == "{" else None)
        for name, cells, (*_, declared) in zip(names, parts, attributes, strict=True)
    )
    return Table(columns, notes=context.notes.sentences())


def _rows(text: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Each row, with its line. Either kind of quote is allowed, and a file keeps to one."""
    quote = _FIRST_QUOTE.search(text, start)
    lines = (line.strip() for line in io.StringIO(text[start:] + "\n\n"))
    rows = csv.reader(
        ("" if line.startswith("%") else line for line in lines),
        quotechar=quote[1] if quote else "'",
        escapechar="\\",
        skipinitialspace=True,
    )
    above, count = text.count("\n", 0, start), 1
    with suppress(csv.Error):  # The quoted text ran on past the longest field allowed.
        for cells in rows:
            if rows.line_num > count:
                break
            if cells:
                yield above + count, cells
            count += 1
        else:
            return
    raise InputError(f"Line {above + count:,} has a quote that is never closed.")
