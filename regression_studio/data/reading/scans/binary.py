"""Scanning xls and xlsb workbooks, which are runs of binary records ([MS-XLS], [MS-XLSB])."""

from collections.abc import Iterator
from io import BufferedIOBase, BufferedReader
from itertools import islice
from struct import Struct, iter_unpack, unpack_from
from zipfile import ZipFile

import numpy as np

from regression_studio.data.reading.scans.sheet import (
    CHUNK_BYTES,
    SheetScan,
    Size,
    Span,
    loaded_whole,
)
from regression_studio.data.reading.scans.xlsx import part_named, sheet_part

Record = tuple[int, bytes]

_FORMULA, _END, _PASSWORD, _CONTINUE, _SHEET, _NUMBERS = 0x06, 0x0A, 0x2F, 0x3C, 0x85, 0xBD
_MERGED, _STRINGS, _SHARED, _EXTENT, _ROW = 0xE5, 0xFC, 0xFD, 0x200, 0x208
_CELLS = {_FORMULA, _NUMBERS, _SHARED, 0xD6, 0x203, 0x204, 0x205, 0x27E}
_B_ROW, _B_SHARED, _B_STRING, _B_SHEET, _B_MERGED = 0, 7, 19, 156, 176
_B_CELLS, _B_TEXTS = {*range(2, 12), 62}, (6, 8, 62)
_BATCH = 5000
_two_shorts = Struct("<HH").unpack_from


def scan_xls(data: bytes) -> list[SheetScan]:
    """Every sheet, in order."""
    stream = _workbook_stream(data)
    records = list(_xls_records(stream, 0))
    if any(kind == _PASSWORD for kind, _ in records):
        return []  # The rest is enciphered, and the library will say so.
    size, lengths = Size(), _xls_lengths(records)
    starts = [unpack_from("<I", body)[0] for kind, body in records if kind == _SHEET]
    sheets = (_xls_records(stream, start) for start in starts)
    return loaded_whole([_xls_sheet(sheet, SheetScan(size), lengths) for sheet in sheets])


def _xls_sheet(records: Iterator[Record], scan: SheetScan, lengths: list[int]) -> SheetScan:
    calculated = False
    while batch := list(islice(records, _BATCH)):
        height = width = filled = text_bytes = 0
        for kind, body in batch:
            if kind in _CELLS:
                row, column = _two_shorts(body)
                if kind == _NUMBERS:
                    more = (len(body) - 6) // 6 - 1
                    column, filled = column + more, filled + more
                elif kind == _SHARED and (index := unpack_from("<I", body, 6)[0]) < len(lengths):
                    text_bytes += lengths[index]
                elif kind == _FORMULA:  # With no result, writers give each an empty text.
                    calculated |= body[6] != 3 or body[12:14] != b"\xff\xff"
                    scan.uncalculated.append(Span(row + 1, row + 1, column + 1))
                height = row + 1 if row >= height else height
                width = column + 1 if column >= width else width
                filled += 1
            elif kind == _ROW and body[12] & 0x20:
                row = unpack_from("<H", body)[0] + 1
                scan.hidden_rows.append(range(row, row + 1))
            elif kind == _MERGED:
                merged = iter_unpack("<4H", body[2:])
                scan.merged += [Span(top + 1, end + 1, left + 1) for top, end, left, _ in merged]
            elif kind == _EXTENT and len(body) == 14:  # The library sets this much aside.
                top, bottom, left, right = unpack_from("<IIHH", body)
                Size().add(abs(bottom - top) * abs(right - left))
        scan.reach(height, width, filled, text_bytes)
    if calculated:
        scan.uncalculated.clear()
    return scan


def _xls_records(stream: bytes, at: int) -> Iterator[Record]:
    last = len(stream) - 4
    while at <= last:
        kind, length = _two_shorts(stream, at)
        if kind == _END:
            return
        yield kind, stream[at + 4 : (at := at + 4 + length)]


def _xls_lengths(records: list[Record]) -> list[int]:
    """Of the shared texts, which run on from one record into the next."""
    parts: list[bytes] = []
    for kind, body in records:
        if kind == _STRINGS or (parts and kind == _CONTINUE):
            parts.append(body)
        elif parts:
            break
    data, ends = b"".join(parts), iter(np.cumsum([len(part) for part in parts]).tolist())
    lengths, at, end = [], 8, 0
    while at + 3 <= len(data):
        count, flags = unpack_from("<HB", data, at)
        lengths.append(count * (3 if flags & 1 else 1))  # As UTF-8, at most.
        at, extra = at + 3, 0
        if flags & 8:
            at, extra = at + 2, 4 * unpack_from("<H", data, at)[0]
        if flags & 4:
            at, extra = at + 4, extra + unpack_from("<I", data, at)[0]
        while end < at:
            end = next(ends)
        while at + (count << (flags & 1)) > end and end < len(data):
            count -= (end - at) >> (flags & 1)
            flags, at, end = data[end], end + 1, next(ends)  # Each record restates the width.
        at += (count << (flags & 1)) + extra
    return lengths


def _workbook_stream(data: bytes) -> bytes:
    """An xls file is a small file system ([MS-CFB]), of sectors that are linked in chains."""
    size = 1 << unpack_from("<H", data, 30)[0]
    directory, _, least, small_table, _, more = unpack_from("<6I", data, 48)
    sectors = memoryview(data)[size:]

    def links(raw: bytes | memoryview) -> list[int]:
        return list(np.frombuffer(raw, "<u4", len(raw) // 4).tolist())

    def chain(at: int, table: list[int], source: bytes | memoryview, step: int) -> bytes:
        parts = {}
        while at < len(table) and at not in parts:
            parts[at], at = source[at * step : (at + 1) * step], table[at]
        if at in parts:
            raise ValueError("The sectors form a loop.")
        return b"".join(parts.values())

    places, seen = links(data[76:512]), set()
    while more * size < len(sectors):
        if more in seen:
            raise ValueError("The sectors form a loop.")
        seen.add(more)
        *listed, more = links(sectors[more * size : (more + 1) * size])
        places += listed
    table = links(b"".join(sectors[at * size : (at + 1) * size] for at in dict.fromkeys(places)))
    entries = list(iter_unpack("<64s52xII4x", chain(directory, table, sectors, size)))
    named = {name.decode("utf-16-le", "replace").partition("\0")[0]: at for name, *at in entries}
    if "EncryptedPackage" in named:
        return b""
    start, length = named.get("Workbook") or named.get("Book") or named["WORKBOOK"]
    if length >= least:
        return chain(start, table, sectors, size)[:length]
    small = chain(entries[0][1], table, sectors, size)
    return chain(start, links(chain(small_table, table, sectors, size)), small, 64)[:length]


def scan_xlsb(archive: ZipFile, name: str) -> SheetScan:
    links: dict[str, str] = {}
    for kind, body in _xlsb_records(archive, part_named(archive, "workbook.bin")):
        if kind == _B_SHEET:
            link = _wide_text(body, 8)
            links.setdefault(_wide_text(body, 12 + 2 * len(link)), link)
    strings = _xlsb_records(archive, part_named(archive, "sharedStrings.bin"))
    lengths = [len(_wide_text(body, 1).encode()) for kind, body in strings if kind == _B_STRING]
    records = _xlsb_records(archive, sheet_part(archive, "workbook.bin", links[name]))
    scan, row = SheetScan(), 1
    for count, (kind, body) in enumerate(records, 1):
        if kind in _B_CELLS:
            text_bytes = len(body) if kind in _B_TEXTS else 0
            if kind == _B_SHARED and (index := unpack_from("<I", body, 8)[0]) < len(lengths):
                text_bytes = lengths[index]
            scan.reach(row, unpack_from("<I", body)[0] + 1, 1, text_bytes)
        elif kind == _B_ROW:
            row = unpack_from("<I", body)[0] + 1
            if body[11] & 0x10:
                scan.hidden_rows.append(range(row, row + 1))
        elif kind == _B_MERGED:
            top, bottom, left = unpack_from("<3I", body)
            scan.merged.append(Span(top + 1, bottom + 1, left + 1))
        elif not count % _BATCH:
            scan.reach(0, 0)
    return scan


def _xlsb_records(archive: ZipFile, name: str | None) -> Iterator[Record]:
    if name is None:
        return
    with BufferedReader(archive.open(name), CHUNK_BYTES) as part:  # type: ignore[type-var]
        while first := part.read(1):
            kind = first[0] if first[0] < 0x80 else first[0] & 0x7F | _short_number(part) << 7
            length = _short_number(part)
            if length > CHUNK_BYTES:
                Size().add(text_bytes=length)
            yield kind, part.read(length)


def _short_number(part: BufferedIOBase) -> int:
    """Seven bits to a byte, whose eighth says that more follow."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte = part.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def _wide_text(body: bytes, at: int) -> str:
    return body[at + 4 : at + 4 + 2 * unpack_from("<I", body, at)[0]].decode("utf-16-le", "replace")
