"""Scanning an xlsx workbook, and the archive that it shares with xlsb."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from string import ascii_letters, digits
from xml.etree import ElementTree
from zipfile import ZipFile

from regression_studio.data.reading.raw import READING
from regression_studio.data.reading.scans.sheet import CHUNK_BYTES, SheetScan, Size, Span
from regression_studio.progress import checkpoint

_LOADED_WHOLE = re.compile(r"(?i)(?:^|/)(?:workbook|styles|sharedStrings)\.(?:xml|bin)(?:\.rels)?$")
_LARGEST_INDEX_BYTES = 20_000_000
_MARKUP_BYTES = 100
"""A cell of no more than this has too little text to be worth measuring."""

_REFERENCE = rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)"""
# Cells that are only formatted close themselves, and take no memory.
_FILLED_CELL = re.compile(rb'<c r="([A-Za-z]++\d++)"[^>]*+(?<!/)>')
_UNUSUAL_CELL = re.compile(rb'<c(?! r=")[\s>/]')
_ROW_OR_CELL = re.compile(rb"<(row|c)((?:[\s/][^>]*)?)>")
_HIDDEN = re.compile(rb"""hidden\s*=\s*["'](?:1|true)""")
_SHARED = re.compile(rb"""t\s*=\s*["']s["'][^>]*+>\s*(?:<f\b[^<]*+(?:</f>)?)?<v[^>]*>\s*(\d+)""")
_MERGED = re.compile(rb"""<mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^>]*+)><f\b[^>]*+(?:(?<=/)>|>[^<]*+</f>)(?:<v>([^<]*))?'
)


def check_parts(archive: ZipFile) -> None:
    """These are in memory as soon as the workbook is open."""
    size = Size()
    for member in archive.infolist():
        if _LOADED_WHOLE.search(member.filename):
            size.add(text_bytes=member.file_size)
            with archive.open(member) as part:  # This fails if its stated size is untrue.
                while chunk := part.read(CHUNK_BYTES):
                    checkpoint(READING)
                    size.add(cells=chunk.count(b"si>") // 2 + chunk.count(b"si/>"))


def part_named(archive: ZipFile, name: str) -> str | None:
    """Programs disagree on the case of names, on slashes, and on the folder."""
    wanted = "/" + name.lower().lstrip("/")
    names = (n for n in archive.namelist() if f"/{n.lower()}".replace("\\", "/").endswith(wanted))
    return min(names, key=len, default=None)


def elements(archive: ZipFile, name: str, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element in a small part, without their namespaces."""
    with archive.open(part_named(archive, name) or name) as part:
        root = ElementTree.fromstring(part.read(_LARGEST_INDEX_BYTES))
    found = root.iterfind(f".//{{*}}{tag}")
    return [{key.rpartition("}")[2]: text for key, text in e.attrib.items()} for e in found]


def sheet_part(archive: ZipFile, index: str, link: str) -> str:
    links = elements(archive, f"_rels/{index}.rels", "Relationship")
    target = {each["Id"]: each["Target"] for each in links}[link]
    return part_named(archive, target) or target


def scan_xlsx(archive: ZipFile, shared: Callable[[], list[int]], name: str) -> SheetScan:
    sheet = next(s for s in elements(archive, "workbook.xml", "sheet") if s["name"] == name)
    scan, lengths = SheetScan(), shared()
    longest = max(lengths, default=0)
    place = [0, 0]
    # Some writers give 0 as the result of every formula, and ask for them to be calculated.
    settings = elements(archive, "workbook.xml", "calcPr")
    stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)
    zeros: list[Span] = []
    for chunk in _chunks(archive, sheet_part(archive, "workbook.xml", sheet["id"]), b"</row>"):
        if _UNUSUAL_CELL.search(chunk) or _HIDDEN.search(chunk):
            _walk(chunk, scan, place)
        elif cells := _FILLED_CELL.findall(chunk):
            names = b" ".join(cells)
            letters = set(names.translate(None, digits.encode()).split())
            place[0] = max(map(int, set(names.translate(None, ascii_letters.encode()).split())))
            scan.reach(place[0], max(map(_column_number, letters)), len(cells))
        if len(chunk) > _MARKUP_BYTES * chunk.count(b"</c>"):
            scan.size.add(text_bytes=len(re.sub(rb"<f[ >][^<]{,9000}|<[^<>]{,900}>", b"", chunk)))
        if longest > _MARKUP_BYTES // 4:  # Each cell gets a copy of its own.
            used = (int(number) for number in _SHARED.findall(chunk))
            scan.size.add(text_bytes=sum(lengths[i] for i in used if i < len(lengths)))
        for letter, first, last in _MERGED.findall(chunk):
            scan.merged.append(Span(int(first), int(last), _column_number(letter)))
        for letter, row, tag, result in _FORMULA.findall(chunk) if b"<f" in chunk else ():
            if not result and b't="str"' not in tag:
                scan.uncalculated.append(Span(int(row), int(row), _column_number(letter)))
            elif stale := stale and result == b"0":
                zeros.append(Span(int(row), int(row), _column_number(letter)))
    scan.uncalculated += zeros if stale else []
    return scan


def _walk(chunk: bytes, scan: SheetScan, place: list[int]) -> None:
    """The slow way. A row or cell that does not give its place follows the one before."""
    row, column = place
    height = width = filled = 0
    for tag, attributes in _ROW_OR_CELL.findall(chunk):
        given = re.search(_REFERENCE, attributes)
        if tag == b"row":
            row, column = int(given[2]) if given else row + 1, 0
            if _HIDDEN.search(attributes):
                scan.hidden_rows.append(range(row, row + 1))
            continue
        column = _column_number(given[1]) if given else column + 1
        if not attributes.endswith(b"/"):
            height, width = max(height, int(given[2]) if given else row), max(width, column)
            filled += 1
    place[:] = row, column
    scan.reach(height, width, filled)


def shared_lengths(archive: ZipFile) -> list[int]:
    lengths = [0]
    if part := part_named(archive, "sharedStrings.xml"):
        for chunk in _chunks(archive, part, b"</si>"):
            rest, *texts = re.split(rb"<si\b[^>]*>", chunk)
            lengths[-1] += len(rest)
            lengths += [len(text) - len(b"<t></t></si>") for text in texts]
    return [max(length, 0) for length in lengths[1:]]


def _chunks(archive: ZipFile, name: str, end: bytes) -> Iterator[bytes]:
    """XML without the prefixes of its tags, cut after `end`, or failing that before a tag."""
    rest = b""
    with archive.open(name) as part:
        while more := part.read(CHUNK_BYTES):
            checkpoint(READING)
            chunk = rest + more
            if b":c" in chunk or b":si" in chunk:
                chunk = re.sub(rb"(</?)[\w.-]++:", rb"\1", chunk)
            cut = chunk.rfind(end) + len(end) if end in chunk else chunk.rfind(b"<c ")
            cut = cut if cut > 0 else max(chunk.rfind(b"<"), 0) or len(chunk)
            yield chunk[:cut]
            rest = chunk[cut:]
    yield rest


@lru_cache(maxsize=20_000)
def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters[:9].upper(), 0)
