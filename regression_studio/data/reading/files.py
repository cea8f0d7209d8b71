"""Opening a table from a file or from pasted text."""

import codecs
import logging
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec

from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.arff import read_arff
from regression_studio.data.reading.delimited import TextSource
from regression_studio.data.reading.formats import (
    START_BYTES,
    TABLE_SUFFIXES,
    Format,
    format_of,
    refuse_other_formats,
    refuse_other_texts,
)
from regression_studio.data.reading.matlab import read_matlab
from regression_studio.data.reading.packed import unpack
from regression_studio.data.reading.rows import Row
from regression_studio.data.reading.stata import read_stata
from regression_studio.data.reading.tables import HEAD_LINES, Source, read_source
from regression_studio.data.reading.workbooks import SheetSource, is_workbook, workbook_sheets
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.files import AnyPath, opened
from regression_studio.limits import MAX_FILE_BYTES
from regression_studio.progress import Cancelled

_PREVIEW_BYTES = 4_000_000
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_READERS: dict[Format, tuple[str, Callable[[bytes], Table]]] = {
    Format.MATLAB: ("MATLAB", read_matlab),
    Format.STATA: ("Stata", read_stata),
}

# It warns of empty and binary files, which get a message of our own.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_file(path: AnyPath, options: ReadOptions = GUESS) -> Table:
    """The table in a file of any format that can be read, named after the file."""
    return _read(Path(path), options, None)


def preview_file(path: AnyPath, options: ReadOptions = GUESS, rows: int = 50) -> Table:
    """The first rows, at a cost that does not grow with the length of a text file.

    What each column holds is judged from the start of the file alone.
    """
    table = _read(Path(path), options, rows)
    return replace(table, columns=tuple(column.first_rows(rows) for column in table.columns))


def first_lines(path: AnyPath, options: ReadOptions = GUESS) -> list[Row]:
    """The top of a text or sheet, split into cells but with nothing skipped."""
    options.check()
    to_the_end = msgspec.structs.replace(options, cells=f"{options.area.first_line}:")
    found, _ = _opened(Path(path), to_the_end, most_rows=1)
    return [] if isinstance(found, Table) else found.head(1)


def read_text(text: str, options: ReadOptions = GUESS) -> Table:
    """The table in text that was pasted."""
    options.check()
    text, _ = _decoded(text.encode(errors="replace"), None)
    return read_source(_text_source(text, "The text", options))


def sheet_names(path: AnyPath) -> tuple[str, ...]:
    """A workbook's sheets; none for any other file."""
    data = _contents(Path(path), text_bytes=0)
    if format_of(data) is not Format.GZIP:  # It could be large, and is hardly ever a workbook.
        data, _ = _unpacked(data, Path(path))
    return workbook_sheets(data) if is_workbook(data) else ()


def _read(path: Path, options: ReadOptions, most_rows: int | None) -> Table:
    options.check()
    found, name = _opened(path, options, most_rows)
    table = found if isinstance(found, Table) else read_source(found, most_rows)
    return replace(table, name=name, sheets=found.sheets if isinstance(found, SheetSource) else ())


def _opened(path: Path, options: ReadOptions, most_rows: int | None) -> tuple[Source | Table, str]:
    """The rows in which to find a table, or the table if the format declares it; and its name."""
    subject = f"The file “{path.name}”"
    at_top = most_rows and not options.table and options.area.first_line < HEAD_LINES
    data, name = _unpacked(_contents(path, _PREVIEW_BYTES if at_top else None), path)
    if is_workbook(data):
        return SheetSource(data, options), name
    refuse_other_formats(data, subject)
    if options.sheet is not None:
        raise InputError(f"“{path.name}” is not a workbook, so it has no sheet “{options.sheet}”.")
    if (found := format_of(data)) in _READERS:
        program, read = _READERS[found]
        try:
            return read(data), name
        except (InputError, Cancelled):
            raise
        except Exception as error:  # The libraries raise whatever the damage happens to cause.
            raise InputError(f"{subject} is a damaged or unusual {program} file.") from error
    text, notes = _decoded(data, options.encoding)
    del data  # It may be as large as the table.
    if found is Format.ARFF:
        table = read_arff(text, options, most_rows)
        return replace(table, notes=notes + table.notes), name
    source = _text_source(text, subject, options)
    for note in notes:
        source.context.notes.add(note)
    return source, name


def _unpacked(data: bytes, path: Path) -> tuple[bytes, str]:
    """The table's own bytes, and its name."""
    if not _is_packed(data):
        return data, path.stem
    data = unpack(data)
    if _is_packed(data):
        raise InputError(f"“{path.name}” holds another archive. Unpack it, and open the table.")
    inner = Path(path.stem)  # As in prices.csv.gz.
    return data, inner.stem if inner.suffix.lower() in TABLE_SUFFIXES else path.stem


def _is_packed(data: bytes) -> bool:
    return format_of(data) in (Format.ZIP, Format.GZIP) and not is_workbook(data)


def _is_text(start: bytes) -> bool:
    return format_of(start) in (Format.TEXT, Format.ARFF)


def _contents(path: Path, text_bytes: int | None) -> bytes:
    """The whole file; but of plain text, about `text_bytes` if that is given."""
    with opened(path) as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"“{path.name}” is {size / 1e9:.1f} GB; the limit is {MAX_FILE_BYTES / 1e9:g} GB."
            )
        if text_bytes is None or size <= text_bytes or not _is_text(file.read(START_BYTES)):
            if file.seekable():
                file.seek(0)
            return file.read(size or MAX_FILE_BYTES)  # A pipe has no size.
        file.seek(0)
        data = file.read(text_bytes)
        # End on a line break, so that no character is cut in two.
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        return data[: end + data.startswith(b"\xff\xfe")] if end else data


def _decoded(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text, and a note that names its encoding unless that is Unicode."""
    from bs4 import UnicodeDammit

    likely = [codecs.lookup(encoding).name] if encoding else ["utf-8", "windows-1252"]
    result = UnicodeDammit(data, user_encodings=likely)
    text, used = result.unicode_markup or "", result.original_encoding or likely[0]
    if encoding and used not in (likely[0], result.detector.sniffed_encoding):
        raise InputError(f"The file is not text in the encoding “{encoding}”. Choose another.")
    if used.startswith("utf"):
        return text, ()
    advice = "" if encoding else " If letters look wrong, choose another encoding (--encoding)."
    return text, (f"The text is not Unicode, and was read as {encoding or used}.{advice}",)


def _text_source(text: str, subject: str, options: ReadOptions) -> Source:
    text = text.removesuffix("\x1a")  # Old programs end a file with Ctrl-Z.
    if not text or text.isspace():
        raise InputError(f"{subject} is empty.")
    start = text[:4096]
    if "\0" in text or len(_CONTROL.findall(start)) > 0.02 * len(start):
        raise InputError(
            f"{subject} is not a table: it holds binary data, or text in an unknown encoding. "
            "Save it as CSV (UTF-8), xlsx, xls or ods."
        )
    refuse_other_texts(start, subject)
    return TextSource(text, options)
