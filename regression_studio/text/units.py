"""Units, as headings give them: Force (N), or t [s]."""

import re
from collections.abc import Sequence

from regression_studio.text.numbers import superscript

_BRACKETED = re.compile(r"(?P<name>[^()\[\]]+?)(?P<gap>[ _]*)(?:\((.{1,20})\)|\[(.{1,20})\])")
_FUNCTION = re.compile(r"(?i)log\d*|ln|exp|sqrt|abs|a?(sin|cos|tan)h?|mean|sum|[fgh]")
_WORD = re.compile(r"[^\W\d_]+")
_SHORT_WORDS = re.compile(r"(?i)old|new|raw|pre|avg|max|est|yes|no|of|out|all|log|end|top|low|or")
_SPELLED_OUT = re.compile(
    r"(?i)(kilo|centi|milli|micro|nano|mega|k|m|µ|μ|n)?"
    r"(met(er|re)|gram|lit(er|re)|sec(ond)?|minute|hour|day|week|month|year|inch(es)?|feet|foot"
    r"|mile|yard|acre|hectare|sqft|pound|ounce|ton(ne)?|gallon|newton|joule|watt|volt|amp(ere)?"
    r"|ohm|hertz|pascal|kelvin|celsius|fahrenheit|deg(ree)?[cf]?|radian|mole?|cal(orie)?|bar|torr"
    r"|mmhg|dollar|euro|cent|percent|thousand|million|billion|count|point|unit|byte|pixel|people)s?"
)


def split_unit(heading: str) -> tuple[str, str]:
    """The name and the unit. A remark such as (before) or (2020) is part of the name."""
    found = _BRACKETED.fullmatch(heading.strip())
    if not found or (not found["gap"] and _FUNCTION.fullmatch(found["name"])):
        return heading, ""
    unit = (found[3] or found[4]).strip()
    words = _WORD.findall(re.sub("[²³¹]", "", unit))
    is_unit = all(
        _SPELLED_OUT.fullmatch(word) or (len(word) <= 3 and not _SHORT_WORDS.fullmatch(word))
        for word in words
    )
    if not is_unit or re.fullmatch(r"[\d\s.,–/-]*|.*[=,].*", unit):
        return heading, ""
    return found["name"], unit


def quotient(above: str, below: Sequence[tuple[str, int]]) -> str:
    """N/m, m/s² or (m/s)/(kg·m), from a unit and those that divide it, each with its power."""
    powers: dict[str, int] = {}
    for unit, power in below:
        powers[unit] = powers.get(unit, 0) + power
    if not powers:
        return above
    factors = [_raised(unit, power) for unit, power in powers.items()]
    divisor = factors[0] if len(factors) == 1 else f"({'·'.join(factors)})"
    return f"{_grouped(above, '/')}/{divisor}" if above else f"per {divisor}"


def product_of(factors: Sequence[tuple[str, int]]) -> str:
    """From units with whole powers of either sign."""
    powers = {unit: sum(k for each, k in factors if each == unit) for unit, _ in factors}
    above = [(unit, power) for unit, power in powers.items() if power > 0]
    alone = len(above) == 1 == above[0][1]
    top = above[0][0] if alone else "·".join(_raised(*factor) for factor in above)
    return quotient(top, [(unit, -power) for unit, power in powers.items() if power < 0])


def _raised(unit: str, power: int) -> str:
    return _grouped(unit, "[^a-zA-Zµμ°Ω%$€£]") + superscript(power) if power > 1 else _grouped(unit)


def _grouped(unit: str, operators: str = r"[/ ·*\d]") -> str:
    return f"({unit})" if re.search(operators, unit) else unit
