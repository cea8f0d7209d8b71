"""Reading a table from a sheet of an xlsx, xlsb, xls or ods workbook."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from regression_studio.data.cells import object_text
from regression_studio.data.names import check_width
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.body import Body
from regression_studio.data.reading.columns import Context
from regression_studio.data.reading.formats import Format, format_of
from regression_studio.data.reading.raw import READING
from regression_studio.data.reading.rows import Row, kinds_of
from regression_studio.data.reading.scans.binary import scan_xls, scan_xlsb
from regression_studio.data.reading.scans.ods import scan_ods
from regression_studio.data.reading.scans.sheet import SheetScan
from regression_studio.data.reading.scans.xlsx import (
    check_parts,
    part_named,
    scan_xlsx,
    shared_lengths,
)
from regression_studio.data.reading.sheet_marks import (
    marked,
    merged_down,
    name_uncalculated,
    note_hidden_rows,
)
from regression_studio.data.reading.tables import HEAD_LINES
from regression_studio.data.table import Table, label_key
from regression_studio.errors import InputError
from regression_studio.limits import MAX_FILE_BYTES
from regression_studio.progress import Cancelled, checkpoint
from regression_studio.text.phrases import Notes, listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_WAITING_ROWS = 100
_PIECE_CELLS = 10_000
_INDEXES = ("workbook.xml", "workbook.bin", "content.xml")

Scanner = Callable[[str], SheetScan]
"""Scans the sheet of this name, and refuses it if it is too large to load."""


def is_workbook(data: bytes) -> bool:
    if format_of(data) is Format.ZIP:
        with (
            suppress(BadZipFile, ValueError, NotImplementedError),
            ZipFile(io.BytesIO(data)) as archive,
        ):
            return any(part_named(archive, name) for name in _INDEXES)
    return format_of(data) is Format.XLS


@contextmanager
def _workbook(data: bytes) -> Iterator[tuple["CalamineWorkbook", Scanner]]:
    """Opening loads every sheet of an xls or ods workbook, so those are scanned first."""
    import python_calamine as calamine

    try:
        scans, scanner = (scan_xls(data), None) if format_of(data) is Format.XLS else _zipped(data)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            by_name = dict(zip(workbook.sheet_names, scans, strict=False))
            yield workbook, scanner or by_name.__getitem__
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except calamine.PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.") from error
    except BaseException as error:  # A panic in the library is not an Exception.
        raise InputError(
            "This is not a workbook that can be read: it is damaged, or another kind of archive "
            "or document."
        ) from error


def _zipped(data: bytes) -> tuple[list[SheetScan], Scanner | None]:
    """The scans of all the sheets, or else a way to scan one when it is wanted."""
    archive = ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES / 1e9
        raise InputError(f"The workbook unpacks to more than the limit of {limit:g} GB.")
    check_parts(archive)
    if "content.xml" in archive.namelist():
        return scan_ods(archive), None
    if part_named(archive, "workbook.xml"):
        return [], partial(scan_xlsx, archive, cache(partial(shared_lengths, archive)))
    return [], partial(scan_xlsb, archive)


def workbook_sheets(data: bytes) -> tuple[str, ...]:
    with _workbook(data) as (workbook, _):
        return tuple(chain(*_worksheets(workbook)))


def _worksheets(workbook: "CalamineWorkbook") -> tuple[list[str], list[str]]:
    """The visible sheets and the hidden ones, without chart sheets."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
    return [sheet.name for sheet in sheets if sheet.name not in hidden], hidden


class SheetSource:
    """The rows of the sheet that the options choose."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.context = Context(options)
        with _workbook(data) as (workbook, scanner):
            self._sheet, self._scan = _choose(workbook, scanner, options.sheet)
            self.sheets = tuple(chain(*_worksheets(workbook)))
            _note_sheets(workbook, self._sheet.name, self.context.notes)
        self._height = min(self._sheet.total_height + 1, options.area.last_line or sys.maxsize)

    def _rows(self, line: int) -> Iterator[Row]:
        decimal, height = self.context.options.decimal or ".", self._height
        margin = [""] * (self._sheet.start or (0, 0))[1]  # So that columns keep their letters.
        lines = islice(enumerate(self._sheet.iter_rows(), 1), min(line - 1, height), height)
        rows = (
            Row(number, margin + [v if type(v) is str else object_text(v, decimal) for v in values])
            if values[0] != "" or values.count("") < len(values)
            else Row(number, [])
            for number, values in lines
        )
        return marked(rows, self._scan)

    def head(self, line: int) -> list[Row]:
        return list(islice(self._rows(line), HEAD_LINES))

    def fill(self, body: Body, most_rows: int | None) -> Callable[[], Table]:
        first_line, scan = body.layout.first_line, self._scan
        rows = self._rows(first_line)
        rows = merged_down(rows, scan, first_line) if scan.merged else rows
        piece = list(islice(rows, HEAD_LINES))
        size = max(_WAITING_ROWS, _PIECE_CELLS // self._sheet.width)
        while (following := list(islice(rows, size))) and not (most_rows or body.next_table):
            checkpoint(READING, following[0].line / self._height)
            piece += following
            # The latest rows wait, in case they are a footer or the top of another table.
            end = len(piece) - _WAITING_ROWS
            end = next((i for i in range(end, max(end - 30, 0), -1) if piece[i - 1].has_value), end)
            body.add_rows(piece[:end], last=False)
            del piece[:end]
        if not body.next_table:
            body.add_rows(piece, last=not following)
        last_line = body.next_table - 1 if body.next_table else self._height
        note_hidden_rows(scan, first_line, last_line, body.context.notes)
        return lambda: name_uncalculated(body.table()) if scan.uncalculated else body.table()


def _choose(
    workbook: "CalamineWorkbook", scanner: Scanner, wanted: str | None
) -> tuple["CalamineSheet", SheetScan]:
    """The sheet asked for, or else the first visible one with more than a few lines of words."""
    names, hidden = _worksheets(workbook)
    if wanted is not None:
        names += hidden
        alike = [name for name in names if label_key(name) == label_key(wanted)]
        alike += [name for position, name in enumerate(names, 1) if str(position) == wanted]
        if not alike:
            raise InputError(f"There is no sheet “{wanted}”. The sheets are {listed(names)}.")
        names = alike[:1]
    fallback = None
    for name in names:
        scan = scanner(name)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        check_width(sheet.width)
        if sheet.height and (len(names) == 1 or (sheet.width > 1 and _has_numbers(sheet))):
            return sheet, scan
        if sheet.height:
            fallback = fallback or name
        del sheet  # The limits are for one sheet at a time.
    if fallback:
        return workbook.get_sheet_by_name(fallback, load_merged_cells=False), scanner(fallback)
    if wanted:
        raise InputError(f"The sheet “{names[0]}” is empty.")
    if hidden:
        raise InputError(
            f"The visible sheets are empty. The workbook hides {listed(hidden)}; "
            "choose a hidden sheet by name (--sheet)."
        )
    raise InputError("The workbook is empty.")


def _note_sheets(workbook: "CalamineWorkbook", chosen: str, notes: Notes) -> None:
    visible, hidden = ([name for name in each if name != chosen] for each in _worksheets(workbook))
    if visible:
        notes.add(f"Read the sheet “{chosen}”. The workbook also has {listed(visible)}.")
    if hidden:
        notes.add(f"The workbook hides {listed(hidden)}. A hidden sheet is read only if chosen.")


def _has_numbers(sheet: "CalamineSheet") -> bool:
    kinds = (kinds_of(list(map(object_text, row))) for row in sheet.to_python(nrows=50))
    return sum("number" in row for row in kinds) > 1
