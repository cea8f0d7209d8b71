"""Opening a table from a file or from pasted text."""

import os
import re
from dataclasses import replace
from pathlib import Path

from regression_studio.data.delimited import read_delimited
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.table import Table
from regression_studio.data.workbooks import is_workbook, read_workbook, workbook_sheets
from regression_studio.errors import InputError
from regression_studio.files import AnyPath, opened
from regression_studio.limits import MAX_FILE_BYTES

_PREVIEW_BYTES = 4_000_000
_CONTROLS = bytes([*range(1, 9), *range(14, 26)])


def read_file(path: AnyPath, options: ReadOptions = GUESS) -> Table:
    """The table in a text file or workbook, named after the file."""
    return _read(Path(path), options, None)


def preview_file(path: AnyPath, options: ReadOptions = GUESS, rows: int = 50) -> Table:
    """The first rows, at a cost that does not grow with the length of a text file.

    What each column holds is judged from the start of the file alone.
    """
    table = _read(Path(path), options, rows)
    columns = tuple(
        replace(c, values=c.values[:rows], faults={r: t for r, t in c.faults.items() if r < rows})
        for c in table.columns
    )
    return replace(table, columns=columns)


def read_text(text: str, options: ReadOptions = GUESS) -> Table:
    """The table in text that was pasted."""
    options.check()
    return _read_utf8(text.encode(errors="replace"), "The text", options, None)


def sheet_names(path: AnyPath) -> tuple[str, ...]:
    """A workbook's sheets; none for a text file."""
    data = _contents(Path(path), text_bytes=0)
    return workbook_sheets(data) if is_workbook(data) else ()


def _read(path: Path, options: ReadOptions, most_rows: int | None) -> Table:
    options.check()
    data = _contents(path, None if most_rows is None else _PREVIEW_BYTES)
    if is_workbook(data):
        return replace(read_workbook(data, options, most_rows), name=path.stem)
    if options.sheet is not None:
        raise InputError(f"“{path.name}” is not a workbook, so it has no sheet “{options.sheet}”.")
    data = _as_utf8(data)
    return replace(_read_utf8(data, f"The file “{path.name}”", options, most_rows), name=path.stem)


def _contents(path: Path, text_bytes: int | None) -> bytes:
    """All of a workbook; of anything else, about `text_bytes` if that is given."""
    with opened(path) as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"“{path.name}” is {size / 1e9:.1f} GB; the limit is {MAX_FILE_BYTES / 1e9:g} GB."
            )
        if text_bytes is None or size <= text_bytes or is_workbook(file.read(4)):
            if file.seekable():
                file.seek(0)
            return file.read(size or MAX_FILE_BYTES)  # A pipe has no size.
        file.seek(0)
        data = file.read(text_bytes)
        # End on a line break, so that no character is cut in two.
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        return data[: end + data.startswith(b"\xff\xfe")]


def _as_utf8(data: bytes) -> bytes:
    if data.isascii():
        return data
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return (text or "").encode(errors="replace")


def _read_utf8(data: bytes, subject: str, options: ReadOptions, most_rows: int | None) -> Table:
    # Some programs begin with a byte-order mark, and old ones end with Ctrl-Z.
    data = data.removeprefix(b"\xef\xbb\xbf").removesuffix(b"\x1a")
    if not data or data.isspace():
        raise InputError(f"{subject} is empty.")
    start = data[:4096]
    if b"\0" in data or len(start.translate(None, _CONTROLS)) < 0.98 * len(start):
        raise InputError(
            f"{subject} is not a table: it holds binary data, or text in an unknown encoding. "
            "Save it as CSV (UTF-8), xlsx, xls or ods."
        )
    if start.lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"%pdf", b"{\\rtf")):
        raise InputError(f"{subject} is a web page or document, not a table. Save it as CSV.")
    if re.match(rb'\s*(?:\[\s*)?\{\s*"', start):
        raise InputError(f"{subject} is JSON, not a table. Save it as CSV.")
    return read_delimited(data, options, most_rows)
