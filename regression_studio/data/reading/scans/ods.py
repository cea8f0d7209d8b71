"""Scanning an ods workbook, where one short element can stand for any number of cells."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from regression_studio.data.reading.scans.sheet import CHUNK_BYTES, SheetScan, Size, Span

_TAG = re.compile(
    rb"<table:(table(?:-row|-cell)?|covered-table-cell)(?=[\s/>])"
    rb"""((?:[^>"']++|"[^"]*+"|'[^']*+')*+)>"""
)
_COUNT = re.compile(rb"""(\w+-repeated|rows-spanned|text:c)\s*=\s*["']\+?(\d{1,30})""")
_HIDDEN = re.compile(rb"""visibility\s*=\s*["'](?:collapse|filter)""")
_MARKUP_BYTES = len(b"<text:p></text:p></table:table-cell>")
_COPY_BYTES = 64
"""What the library spends on a copy of a repeated cell, besides its text."""


def scan_ods(archive: ZipFile) -> list[SheetScan]:
    """Every sheet, in order."""
    size = Size()
    scans = [scan := SheetScan(size)]
    row = next_row = copies = 1
    column = width = text_bytes = 0
    for tag, attributes, content in _elements(archive):
        if tag in (b"table", b"table-row") or text_bytes > CHUNK_BYTES:
            scan.reach(next_row - 1 if width else 0, width, text_bytes=text_bytes)
            width = text_bytes = 0
        counts = dict(_COUNT.findall(attributes)) if b"number-" in attributes else {}
        if tag == b"table":
            scans.append(scan := SheetScan(size))
            next_row = copies = 1
        elif tag == b"table-row":
            row, column, copies = next_row, 0, 1
            next_row += int(counts.get(b"rows-repeated", 1))
            if b"visibility" in attributes and _HIDDEN.search(attributes):
                scan.hidden_rows.append(range(row, next_row))
        elif tag:
            across = int(counts.get(b"columns-repeated", 1)) if counts else 1
            if counts and b"rows-spanned" in counts:
                scan.merged.append(Span(row, row + int(counts[b"rows-spanned"]) - 1, column + 1))
            has_value, has_formula = b"value" in attributes, b"formula" in attributes
            if has_formula and not has_value and not content.lstrip().startswith(b"<text:p"):
                scan.uncalculated.append(Span(row, next_row - 1, column + 1))
            column, copies = column + across, 1
            if has_value or has_formula:
                width, copies = column, across * (next_row - row)
                if copies > 1:
                    scan.reach(next_row - 1, width, text_bytes=copies * _COPY_BYTES)
                if has_formula or b"string-value" in attributes or b"date-value" in attributes:
                    text_bytes += copies * max(len(attributes) - _COPY_BYTES, 0)
        if len(content) > _MARKUP_BYTES:
            spaces = _COUNT.findall(content) if b"text:c" in content else ()
            text_bytes += copies * (len(content) - _MARKUP_BYTES + sum(int(n) for _, n in spaces))
    scan.reach(next_row - 1 if width else 0, width, text_bytes=text_bytes)
    return scans[1:]


def _elements(archive: ZipFile) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Each table, row and cell: its tag, its attributes, and what follows up to the next.

    Long content goes on in further elements without a tag.
    """
    rest = b""
    with archive.open("content.xml") as part:
        while chunk := rest + (more := part.read(max(CHUNK_BYTES, len(rest)))):
            cut = chunk.rfind(b"<table:") if more else len(chunk)
            cut = cut if cut > 0 else max(chunk.rfind(b"<"), 0)
            rest = chunk[cut:]
            Size().add(text_bytes=len(rest) * 4)  # It is copied as it grows.
            parts = iter([b"", b"", *_TAG.split(chunk[:cut])])
            yield from zip(parts, parts, parts, strict=True)
