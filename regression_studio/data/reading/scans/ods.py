"""Scanning an ods workbook, where one short element can stand for any number of cells."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from regression_studio.data.reading.raw import READING
from regression_studio.data.reading.scans.sheet import (
    CHUNK_BYTES,
    SheetScan,
    Size,
    Span,
    loaded_whole,
)
from regression_studio.progress import checkpoint

_TAG = re.compile(
    rb"<table:(table(?:-row|-cell)?|covered-table-cell)(?=[\s/>])"
    rb"""((?:[^>"']++|"[^"]*+"|'[^']*+')*+)>"""
)
_COUNT = re.compile(rb"""(\w+-repeated|rows-spanned|text:c)\s*=\s*["']\+?(\d{1,30})""")
_HIDDEN = re.compile(rb"""visibility\s*=\s*["'](?:collapse|filter)""")
_MARKUP_BYTES = len(b"<text:p></text:p>")
_TAG_BYTES = 100
"""Of a cell's attributes, about this much is not kept."""
_ROW, _CELL = b"<table:table-row", b"<table:table-cell"
_NOT_PLAIN = (b"number-", b"formula", b"text:c", b"covered-", b"<table:table ", b"<table:table>")
_PLAIN_CELL_BYTES = 250

Element = tuple[bytes, bytes, bytes]
"""A table, row or cell: its tag, its attributes, and what follows up to the next."""


def scan_ods(archive: ZipFile) -> list[SheetScan]:
    """Every sheet, in order."""
    size = Size()
    scans = [scan := SheetScan(size)]
    row = next_row = copies = 1
    column = 0
    for tag, attributes, content in _elements(archive):
        counts = dict(_COUNT.findall(attributes)) if b"number-" in attributes else {}
        if tag == b"table":
            scans.append(scan := SheetScan(size))
            next_row = copies = 1
        elif tag == b"table-row":
            row, column, copies = next_row, 0, 1
            next_row += int(counts.get(b"rows-repeated", 1))
            if b"visibility" in attributes and _HIDDEN.search(attributes):
                scan.hidden_rows.append(range(row, next_row))
            if plain := content.count(_CELL):
                column = plain
                if b"value" in content:
                    scan.reach(row, column, plain)
                continue
        elif tag:
            across = int(counts.get(b"columns-repeated", 1))
            if b"rows-spanned" in counts:
                scan.merged.append(Span(row, row + int(counts[b"rows-spanned"]) - 1, column + 1))
            has_value, has_formula = b"value" in attributes, b"formula" in attributes
            if has_formula and not has_value and not content.lstrip().startswith(b"<text:p"):
                scan.uncalculated.append(Span(row, next_row - 1, column + 1))
            column, copies = column + across, 1
            if has_value or has_formula:
                copies = across * (next_row - row)
                kept = has_formula or b"string-value" in attributes or b"date-value" in attributes
                extra = max(len(attributes) - _TAG_BYTES, 0) if kept else 0
                scan.reach(next_row - 1, column, 1, copies * extra)
        content = content.partition(b"</table:table-cell>")[0]
        if len(content) > _MARKUP_BYTES:
            spaces = _COUNT.findall(content) if b"text:c" in content else ()
            length = len(content) - _MARKUP_BYTES + sum(int(count) for _, count in spaces)
            size.add(text_bytes=copies * length)
    return loaded_whole(scans[1:])


def _elements(archive: ZipFile) -> Iterator[Element]:
    """For speed, the plain cells that a row starts with come as the row's content.

    Long content goes on in further elements without a tag.
    """
    rest = b""
    with archive.open("content.xml") as part:
        while chunk := rest + (more := part.read(max(CHUNK_BYTES, len(rest)))):
            checkpoint(READING)
            cut = chunk.rfind(b"<table:") if more else len(chunk)
            cut = cut if cut > 0 else max(chunk.rfind(b"<"), 0)
            rest = chunk[cut:]
            Size().add(text_bytes=len(rest) * 4)  # It is copied as it grows.
            marks = [mark for mark in _NOT_PLAIN if mark in chunk]
            first, *rows = chunk[:cut].split(_ROW)
            yield from _each(first)
            for row in map(_ROW.__add__, rows):
                ends = [row.rfind(b"<table:", 0, at + 7) for at in map(row.find, marks) if at > 0]
                plain = row[: min(ends, default=len(row))]
                if len(plain) < _PLAIN_CELL_BYTES * plain.count(_CELL) and (tag := _TAG.match(row)):
                    yield tag[1], tag[2], plain
                    row = row[len(plain) :]
                yield from _each(row)


def _each(xml: bytes) -> Iterator[Element]:
    parts = iter([b"", b"", *_TAG.split(xml)])
    return zip(parts, parts, parts, strict=True)
