"""Reading a table from a sheet of an xlsx, xls or ods workbook."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from regression_studio.data.cells import object_text
from regression_studio.data.names import check_width
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.body import Body
from regression_studio.data.reading.columns import Context
from regression_studio.data.reading.layout import find_layout
from regression_studio.data.reading.raw import READING
from regression_studio.data.reading.rows import Row, kinds_of
from regression_studio.data.reading.workbook_limits import check_archive, check_cells
from regression_studio.data.table import Table, label_key
from regression_studio.errors import InputError
from regression_studio.progress import Cancelled, checkpoint
from regression_studio.text.phrases import listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_HEAD_ROWS = 400
_PIECE_CELLS = 10_000


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _COMPOUND_FILE))


@contextmanager
def _workbook(data: bytes) -> Iterator["CalamineWorkbook"]:
    import python_calamine as calamine

    try:
        if data.startswith(_ZIP):
            check_archive(data)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except calamine.PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.") from error
    except BaseException as error:  # A panic in the library is not an Exception.
        raise InputError(
            "This is not a workbook that can be read: it is damaged, or another kind of archive "
            "or document."
        ) from error


def workbook_sheets(data: bytes) -> tuple[str, ...]:
    with _workbook(data) as workbook:
        return tuple(_worksheets(workbook))


def _worksheets(workbook: "CalamineWorkbook") -> list[str]:
    """Without chart sheets, and with the hidden ones last."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def read_workbook(data: bytes, options: ReadOptions, most_rows: int | None = None) -> Table:
    """With `most_rows`, reading may stop once it has that many."""
    context = Context(options)
    with _workbook(data) as workbook:
        names = _worksheets(workbook)
        sheet = _choose(workbook, names, options.sheet)
        if len(names) > 1:
            others = listed([name for name in names if name != sheet.name])
            context.notes.add(f"Read the sheet “{sheet.name}”. The workbook also has {others}.")
        rows = islice(
            _rows(sheet, options), min(options.skip_rows or 0, sheet.total_height + 1), None
        )
        piece = list(islice(rows, _HEAD_ROWS))
    body = Body(find_layout(piece, options, context.notes), context)
    piece = [row for row in piece if row.line >= body.layout.first_line]
    size = max(100, _PIECE_CELLS // sheet.width)
    while (following := list(islice(rows, size))) and not (most_rows and len(piece) >= most_rows):
        checkpoint(READING, following[0].line / (sheet.total_height + 1))
        # The latest rows wait for the next piece, in case they are the footer.
        piece += following
        if most_rows is None:
            body.add_rows(piece[:-100], last=False)
            del piece[:-100]
    body.add_rows(piece, last=not following)
    return body.table()


def _choose(workbook: "CalamineWorkbook", names: list[str], wanted: str | None) -> "CalamineSheet":
    """The sheet asked for, or else the first that has more than a few lines of words."""
    if wanted is not None:
        alike = [name for name in names if label_key(name) == label_key(wanted)]
        alike += [name for position, name in enumerate(names, 1) if str(position) == wanted]
        if not alike:
            raise InputError(f"There is no sheet “{wanted}”. The sheets are {listed(names)}.")
        names = alike[:1]
    fallback = None
    for name in names:
        checkpoint(READING)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        check_cells(sheet.height * sheet.width)
        check_width(sheet.width)
        if sheet.height:
            fallback = fallback or sheet
            if sheet.width > 1 and _has_numbers(sheet):
                return sheet
    if fallback is None:
        raise InputError(
            f"The sheet “{names[0]}” is empty." if wanted else "The workbook is empty."
        )
    return fallback


def _has_numbers(sheet: "CalamineSheet") -> bool:
    kinds = (kinds_of(list(map(object_text, row))) for row in sheet.to_python(nrows=50))
    return sum("number" in row for row in kinds) > 1


def _rows(sheet: "CalamineSheet", options: ReadOptions) -> Iterator[Row]:
    decimal = options.decimal or "."
    for line, values in enumerate(sheet.iter_rows(), 1):
        yield Row(line, [object_text(value, decimal) for value in values])
