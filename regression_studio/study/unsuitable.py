"""Why a column is no default target or feature."""

import re
from enum import StrEnum
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from regression_studio.data.cells import holds_times
from regression_studio.data.marks import has_marks
from regression_studio.data.table import Column, Table


class Reason(StrEnum):
    EMPTY = "empty"
    TEXT = "text"
    INDEX = "an index"
    IDENTIFIER = "an identifier"
    POSTCODE = "a postcode"
    DATES = "dates"
    TIMES = "times"
    NOT_NUMBERS = "many cells are not numbers"
    MARKS = "numbers with marks, which --ignore-marks reads"
    NEARLY_EMPTY = "nearly empty"
    COPY = "a copy of another column"
    CODES = "codes, not amounts"
    UNCERTAINTY = "an uncertainty"


_INDEX_NAME = re.compile(
    r"(?i:no|nr|num|n[°º]|#|index|idx|rows?|row.?names|row.?num(ber)?|obs|case|s\.?no|unnamed.*"
    r"|subject|participant|patient|respondent|student|.*[ _.-](no|nr|#))\.?|.*[a-z]No"
)
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uid|identifier|ssn|isbn|fips)|id[ _.-].*|(tele)?phone|serial"
    r"|(account|case|customer|employee|invoice|member|order|participant|patient|(tele)?phone|record"
    r"|roll|sample( code)?|serial|student|subject|ticket|user)[ _.-]?(id|number|no|nr|code|#))\.?"
    r"|.*[a-z](Id|ID)"
)
_POSTCODE_NAME = re.compile(
    r"(?i:(.*[ _.-])?(zip5?|plz|cep|postleitzahl|c[oó]d(e|igo).postal)"
    r"|.*(zip|post|postal|pin).?code)|.*[a-z]Z(ip|IP)"
)
_MOST_COLUMNS_SEARCHED = 200
_UNIT = re.compile(r"\s*(?:[(\[].*[)\]]|/\s*\w{1,3})$")
_WORD = r"(?:uncertaint(?:y|ies)|uncert|unc|(?:mess)?unsicherheit|incertitude|incertidumbre)"
_UNCERTAINTY_NAME = re.compile(
    rf"(?:(?:abs|rel|standard|std)\w*\.? )?{_WORD}(?:[ _.-].*)?"
    rf"|.*[ _.-]{_WORD}\.?|±\s*(?:[^\d\s.].*)?|.*±"
)
# These name other things too, so they count only if nothing in the column is negative.
_SPREAD = (
    r"(?:err|errors?|error.?bars?|sigma|σ|sd|se|sem|std|\+/?-"
    r"|(?:st?d?|standard)[ _.]*(?:dev|err)\w*)"
)
_SPREAD_NAME = re.compile(rf"(?!errors$|sem?$){_SPREAD}\.?")
_SPREAD_OF = re.compile(
    rf"(?:(?:{_SPREAD}|u)[ _.(-]+(?:in |of )?|σ)(?P<after>.+?)\)?"
    rf"|(?P<before>.+?)(?:[ _.-]+{_SPREAD}|err)"
)


Reasons = dict[str, Reason | None]
_known: WeakKeyDictionary[Table, tuple[tuple[str, ...], Reasons]] = WeakKeyDictionary()


def reasons(table: Table, tolerated: tuple[str, ...]) -> Reasons:
    """For each column. The unreadable cells of those `tolerated` count as missing."""
    known = _known.get(table)  # Every move of a slider asks again.
    if known is None or known[0] != tolerated:
        known = _known[table] = tolerated, _reasons(table, tolerated)
    return known[1]


def _reasons(table: Table, tolerated: tuple[str, ...]) -> Reasons:
    fullest = table.row_count - min(column.gap_count for column in table.columns)
    stems = {_stem(name) for name in table.names}
    copies = _copies(table)
    found: dict[str, Reason | None] = {}
    for column in table.columns:
        reason = _by_kind(column, table)
        if not reason and column.kind == "number":
            reason = _by_name(column, stems)
        filled = table.row_count - column.gap_count
        faults = 0 if column.name in tolerated else len(column.faults)
        if not reason and faults > 1 and 5 * faults >= filled + faults:
            reason = Reason.MARKS if has_marks(column) else Reason.NOT_NUMBERS
        elif column.kind == "text" and has_marks(column):
            reason = Reason.MARKS
        elif not reason and 5 * (filled + faults) < fullest:
            reason = Reason.NEARLY_EMPTY
        elif not reason and _are_codes(column):
            reason = Reason.CODES
        elif not reason and column.name in copies:
            reason = Reason.COPY
        found[column.name] = reason or (Reason.TEXT if column.kind == "text" else None)
    return found


def are_copies(a: Column, b: Column) -> bool:
    same_kind = (a.kind, a.levels) == (b.kind, b.levels)
    return same_kind and _sample(a) == _sample(b) and np.array_equal(a.values, b.values, True)


def _sample(column: Column) -> bytes:
    return column.values[:: len(column.values) // 64 + 1].tobytes()


def _copies(table: Table) -> set[str]:
    """The columns that equal an earlier one. Few agree even in a sample, and need a full pass."""
    alike: dict[bytes, list[Column]] = {}
    for column in table.columns:
        alike.setdefault(_sample(column), []).append(column)
    found = set()
    for group in (group for group in alike.values() if len(group) > 1):
        firsts: dict[int, Column] = {}
        for column in group:
            first = firsts.setdefault(crc32(np.ascontiguousarray(column.values).data), column)
            if first is not column and are_copies(first, column):
                found.add(column.name)
    return found


def _by_kind(column: Column, table: Table) -> Reason | None:
    if column.is_blank:
        return Reason.EMPTY
    if column.kind == "date":
        return Reason.DATES
    if column.kind == "number" and holds_times(column):
        # The clock of a log is a date in all but name. Durations are amounts like any other.
        in_order = column.ambiguity or not (np.diff(column.values) < 0).any()
        at = table.columns.index(column)
        neighbours = table.columns[max(at - 1, 0) : at + 2]
        if (in_order and len(table.columns) > 2) or any(c.kind == "date" for c in neighbours):
            return Reason.TIMES
    return None


def _by_name(column: Column, stems: set[str]) -> Reason | None:
    name = column.name
    if len(name) > 80:
        return None
    if _POSTCODE_NAME.fullmatch(name) and _are_whole(column):
        return Reason.POSTCODE
    if (named := _IDENTIFIER_NAME.fullmatch(name)) or column.unnamed or _INDEX_NAME.fullmatch(name):
        if not _are_whole(column):
            return None
        values = np.sort(column.values)[: len(column.values) - column.gap_count]
        repeats = np.count_nonzero(np.diff(values) == 0)
        if not repeats:
            return Reason.INDEX
        # NO is also a gas, so such a name needs values that are nearly all different.
        rare = not column.unnamed and name != "NO" and 5 * repeats <= len(values)
        return Reason.IDENTIFIER if named or rare else None
    return Reason.UNCERTAINTY if _is_uncertainty(column, stems) else None


def _is_uncertainty(column: Column, stems: set[str]) -> bool:
    stem = _stem(column.name)
    if _UNCERTAINTY_NAME.fullmatch(stem):
        return True
    spread = _SPREAD_NAME.fullmatch(stem) or _spread_of(column.name) in stems
    return bool(spread) and column.extent[0] >= 0


def _spread_of(name: str) -> str | None:
    of = _SPREAD_OF.fullmatch(_stem(name)) or _SPREAD_OF.fullmatch(name[:80].casefold())
    return of["after"] or of["before"] if of else None


def uncertainty_of(table: Table, target: str) -> str | None:
    """The column that is named like this one's uncertainty, or else like that of no other."""
    columns = table.columns[:_MOST_COLUMNS_SEARCHED]
    stems, own = {_stem(column.name) for column in columns}, _stem(target)
    found = []
    for column in columns:
        is_other = column.kind == "number" and column.name != target
        if is_other and _is_uncertainty(column, stems):
            stem = _stem(column.name)
            named = {each for each in stems - {stem} if _words(each) in _words(stem)}
            named |= stems & {_spread_of(column.name)}
            if own in named:
                return column.name
            found += [] if named else [column.name]
    return found[0] if found else None


def _words(stem: str) -> str:
    return f" {re.sub(r'[_.()±-]', ' ', stem)} "


def _stem(name: str) -> str:
    return _UNIT.sub("", name[:80].casefold())


def _are_whole(column: Column) -> bool:
    return not (np.abs(column.values - np.round(column.values)) > 0).any()


def _are_codes(column: Column) -> bool:
    """Such as 02134, or numbers that all have more digits than any measurement."""
    text = next(iter(column.spellings.values()), "")
    if text.startswith("0"):
        return len(text) >= 5 and text.isdigit()
    return text.isdigit() and column.extent[0] >= 1e15 and not text.endswith("000")
