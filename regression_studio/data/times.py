"""Clock times and durations as numbers: 9:30:00, 9:30 am and 9h 30m are all 9.5."""

import math
import re
from functools import lru_cache

_AMOUNT = r"\d+(?:[.,]\d+)?"
_CLOCK = re.compile(
    r"(?:(?P<d>\d{1,6}) days?,? )?(?P<h>\d{1,6}):(?P<m>\d\d(?:[.,]\d+$)?)"
    r"(?::(?P<s>\d\d(?:[.,]\d+)?))?(?:\s?(?P<half>[ap])\.?\s?m\.?)?",
    re.IGNORECASE,
)
_WITH_UNITS = re.compile(
    rf"(?:(?P<d>{_AMOUNT}) ?d(?:ays?)?,? ?)?(?:PT)?(?:(?P<h>{_AMOUNT}) ?h(?:(?:ou)?rs?)?,? ?)?"
    rf"(?:(?P<m>{_AMOUNT}) ?m(?:in(?:ute)?s?)?,? ?)?(?:(?P<s>{_AMOUNT}) ?s(?:ec(?:ond)?s?)?)?",
    re.IGNORECASE,
)
_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def _match(text: str) -> re.Match[str] | None:
    match = len(text) < 40 and (_CLOCK.fullmatch(text) or _WITH_UNITS.fullmatch(text))
    return match if match and match.lastindex else None


@lru_cache(maxsize=4096)
def time_fields(shape: str) -> int:
    """How many of days, hours, minutes and seconds it has. One, as in 5 m, need not be a time."""
    match = _match(shape)
    return sum(map(bool, match.group(*_SECONDS))) if match else 0


def is_short(text: str) -> bool:
    """Whether it could be hours and minutes or minutes and seconds, as 12:30 could."""
    match = _CLOCK.fullmatch(text)
    return bool(match and not any(match.group("d", "s", "half")))


def time_value(text: str) -> float:
    """In hours, or for a short time in the unit of its first field. NaN if it is no time."""
    match = _match(text)
    if not match:
        return math.nan
    days, hours, minutes, seconds = (
        float(field.replace(",", ".")) if field else 0.0 for field in match.group(*_SECONDS)
    )
    if match.re is _CLOCK:
        if minutes >= 60 or seconds >= 60 or (match["half"] and hours > 12):
            return math.nan
        if match["half"]:
            hours = hours % 12 + 12 * (match["half"] in "pP")
    return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) / 3600
