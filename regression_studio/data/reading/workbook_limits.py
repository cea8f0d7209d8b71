"""Refusing a workbook that is too large before it is unpacked."""

import io
import re
import zipfile
from functools import reduce

from regression_studio.data.reading.raw import READING
from regression_studio.errors import InputError
from regression_studio.limits import MAX_FILE_BYTES, MAX_WORKBOOK_CELLS
from regression_studio.progress import checkpoint

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_CHUNK_BYTES = 500_000


def check_cells(count: int) -> None:
    if count > MAX_WORKBOOK_CELLS:
        raise InputError(
            f"A sheet spans {count:,} cells; the limit for a workbook is "
            f"{MAX_WORKBOOK_CELLS:,} cells. Save it as CSV, or delete stray cells far away."
        )


def check_archive(data: bytes) -> None:
    """A sheet takes memory for its whole rectangle, however few of the cells are filled."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_FILE_BYTES / 1e9:g} GB."
            )
        for member in members:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                _check_sheet(archive, member)


def _check_sheet(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    height = width = 0
    with archive.open(member) as sheet:
        while chunk := sheet.read(_CHUNK_BYTES):
            checkpoint(READING)
            # Cells that are only formatted close themselves, and take no memory.
            if cells := _FILLED_CELL.findall(chunk):
                height = max(height, int(cells[-1][1]))
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                check_cells(height * width)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0)
