"""Dates as people write them, and as the years in which a table measures them."""

import re
from calendar import isleap
from collections.abc import Set
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from regression_studio.arrays import Floats
from regression_studio.data.options import DateOrder

_MONTH_NAMES = (
    "january januar janvier enero jänner",
    "february februar février febrero",
    "march märz mars marzo mrz",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}

_TIME = (
    r"(?:(?:T|,? +(?:at )?)(?P<hour>\d\d?)[:.](?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?\s?(?:(?P<half>[ap])\.?\s?m\.?)?"
    r" ?(?-i:Z|UTC|MES?Z|[A-Z]{2,4}T)? ?(?:(?P<zone>[-+]\d\d?)(?::?(?P<past>\d\d))?)?"
    r"(?: \([\w ]+\))?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_NAME = r"(?P<name>[^\W\d]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(spelling + _TIME, re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<next>\d\d?)(?P=mark) ?{_YEAR}",
        rf"{_WEEKDAY}{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME},?[-/ ](?P<year>\d{{4}})",
        rf"{_NAME}(?:[-/ ]| ?['’])(?P<year>(?P<or_day>\d\d))",
        r"(?P<year>\d{4})[-/M](?P<month>\d\d)",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        r"(?P<year>\d{4})[- ]?Q(?P<quarter>\d)",
        r"Q(?P<quarter>\d)[- /](?P<year>\d{4})",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    )
]
_ISO = re.compile(r"9999-99-99(?:[T ]99:99(?::99(?:\.9+)?)?)?")
_YEARS_AHEAD = 10
_COST_OF_FUTURE = 25
"""Dates lie ahead only if that brings them closer together by this many years."""


def spelling_of(text: str) -> re.Pattern[str] | None:
    """The pattern that a date, or the shape of one, follows; None if it is no date."""
    if not 6 <= len(text) <= 80 or text.isalpha():
        return None
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text):
            name = match.groupdict().get("name")
            if name is None or name.lower() in _MONTHS:
                return spelling
    return None


def needs_order(spelling: re.Pattern[str]) -> bool:
    return "first" in spelling.groupindex


def has_short_year(text: str) -> bool:
    spelling = spelling_of(text)
    match = spelling and spelling.fullmatch(text)
    return bool(match and len(match["year"]) == 2)


def last_year(short: Set[int], full: Set[int] = frozenset()) -> int:
    """The end of the hundred years that keep two-digit years together and out of the future."""
    now = datetime.now().year

    def cost(last: int) -> int:
        years = [last - (last - year) % 100 for year in short]
        span = max(*years, *full, 0) - min(*years, *full, 9999)
        return span + _COST_OF_FUTURE * (max(years) > now)

    return min(range(now + _YEARS_AHEAD, 1998, -1), key=cost)


def may_lack_year(shape: str) -> bool:
    """Jan-21 is a month of 2021, or a day of January."""
    spelling = spelling_of(shape)
    return spelling is not None and "or_day" in spelling.groupindex


def are_months(texts: list[str]) -> bool:
    """Whether cells like Jan-21, in the table's order, step through months rather than days."""
    if any(not "01" <= text[-2:] <= "31" for text in texts):
        return True
    steps = list(pairwise(texts))
    return sum(a[-2:] == b[-2:] for a, b in steps) > sum(a[:-2] == b[:-2] for a, b in steps)


def read_dates(texts: list[str], shape: str, order: DateOrder, last: int | None = None) -> Floats:
    """Texts of one shape, in years. One that names no real day is NaN.

    A two-digit year is no later than `last`, which is this year unless given.
    """
    if _ISO.fullmatch(shape):
        with suppress(ValueError):
            return years_of(np.array(texts, dtype="datetime64[us]"))
    spelling, last = spelling_of(shape), last or datetime.now().year
    moments = [_moment(spelling and spelling.fullmatch(text), order, last) for text in texts]
    return np.array([np.nan if moment is None else _year_of(moment) for moment in moments])


def _moment(match: re.Match[str] | None, order: DateOrder, last: int) -> datetime | None:
    if not match:
        return None
    part = match.groupdict()
    year = int(part["year"])
    if len(part["year"]) == 2:
        year = last - (last - year) % 100
    day = int(part.get("day") or 1)
    if "first" in part:
        day, month = int(part["first"]), int(part["next"])
        if order == "mdy":
            day, month = month, day
    elif "name" in part:
        month = _MONTHS[part["name"].lower()]
    else:
        month = 3 * int(part["quarter"]) - 2 if "quarter" in part else int(part["month"])
    try:
        moment = datetime(year, month, day)
        return _at_time(moment, part) if part["hour"] else moment
    except (ValueError, OverflowError):
        return None


def _at_time(day: datetime, part: dict[str, str]) -> datetime:
    hour = int(part["hour"])
    if part["half"] and hour <= 12:
        hour = hour % 12 + (12 if part["half"].lower() == "p" else 0)
    seconds = float((part["second"] or "0").replace(",", "."))
    moment = day.replace(hour=hour, minute=int(part["minute"]), second=int(seconds))
    moment += timedelta(seconds=seconds % 1)
    if part["zone"]:
        minutes = int(part["zone"][0] + (part["past"] or "0"))
        moment -= timedelta(hours=int(part["zone"]), minutes=minutes)
    return moment


def _year_of(moment: datetime) -> float:
    start = datetime(moment.year, 1, 1)
    return moment.year + (moment - start) / timedelta(days=365 + isleap(moment.year))


def years_of(moments: NDArray[np.datetime64]) -> Floats:
    """Calendar years with the elapsed part as the fraction: 2020-07-02 is 2020.5."""
    moments = moments.astype("datetime64[us]")
    years = moments.astype("datetime64[Y]")
    start = years.astype(moments.dtype)
    length = (years + np.timedelta64(1, "Y")).astype(moments.dtype) - start
    return (years.astype(np.int64) + 1970) + (moments - start) / length


def date_text(years: float) -> str:
    """The ISO spelling, to the millisecond, with the time of day only if there is one."""
    year = int(years)
    if not 1 <= years < 9999.999999:
        return f"{years:g}"
    elapsed = round((years - year) * (365 + isleap(year)) * 86_400_000)
    moment = datetime(year, 1, 1) + timedelta(milliseconds=elapsed)
    text = moment.isoformat(" ", "milliseconds")
    return text.removesuffix(".000").removesuffix(" 00:00:00")
