"""Numbers as people write them: decimal commas, thousands, currency, percent, brackets.

A column has many cells but few *shapes*, a shape being a cell with its digits masked: "$9,999.99".
Each shape is analysed once, and says how to read every cell that has it.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|BRL|Rs\\.?|kr\\.?|zł|Kč"
_CURRENCY = rf"(?:US|AU|CA|NZ|HK|[ACR])?\$|[€£¥₹₩₽₺₪₱฿₫]|{_CODES}"
_SIGN = "[-+−–‐‑]"
_GAPS = " \u00a0\u202f\u2009'’"
_NUMBER = re.compile(
    rf"'?(?P<early>{_CURRENCY})?\s*(?P<open>\()?\s*(?P<sign>{_SIGN})?\s*"
    rf"(?P<before>{_CURRENCY})?\s*(?P<late_sign>{_SIGN})?"
    rf"(?P<digits>[.,]?[09](?:[09.,{_GAPS}]*[09])?[.]?)(?P<exponent>[eE][-+−]?[09]+)?"
    rf"\s*(?P<after>%|{_CURRENCY})?\s*(?P<close>\))?(?P<last_sign>-)?"
)
_DIGITS = {
    decimal: re.compile(
        rf"(?:[09]*|9{{1,3}}(?P<group>[{other}{_GAPS}])999(?:(?P=group)999)*{lakhs})"
        rf"(?:[{decimal}][09]*)?"
    )
    for decimal, other, lakhs in ((".", ",", "|99?(?:,99)+,999"), (",", ".", ""))
}
_UNGROUP = {
    ".": str.maketrans("−", "-", "," + _GAPS),
    ",": str.maketrans("−,", "-.", "." + _GAPS),
}
_LONGEST = 400

# A lone zero before the mark stays in the shape, since "0,435" cannot be four hundred.
_LEADING_ZERO = re.compile(rb"0(?<![0-9.,]0)(?=[.,])")
_MASK = bytes.maketrans(b"0123456789\xff", b"99999999990")

INFINITY = re.compile(rf"{_SIGN}?(?:inf|infinity|∞)", re.IGNORECASE)


def shapes_of(texts: list[str]) -> list[str]:
    """Each text with its digits masked. A shape is as long as its text."""
    joined = "\0".join(texts).encode(errors="replace")
    shapes = _LEADING_ZERO.sub(b"\xff", joined).translate(_MASK).decode().split("\0")
    if len(shapes) == len(texts):
        return shapes
    return shapes_of([text.replace("\0", "?") for text in texts]) if texts else []


@dataclass(frozen=True)
class Form:
    """How the cells of one shape are written."""

    decimals: str
    """The decimal marks under which it is a number: ".", "," or both."""
    mark: str
    """The point or comma whose meaning depends on the decimal mark, as in 1,234; or ""."""
    digits: str
    span: slice
    sign: str
    unit: str
    """A currency sign, "%" or ""."""
    bracketed: bool

    def values(self, texts: list[str], decimal: str) -> list[float]:
        """Correctly rounded, since even the sign and the percent are applied to the text."""
        span, power = self.span, "e-2" if self.unit == "%" else ""
        joined = f"{power}\n{self.sign}".join([text[span] for text in texts])
        bare = (self.sign + joined + power).translate(_UNGROUP[decimal])
        return list(map(float, bare.split("\n")))

    def value(self, text: str, decimal: str) -> float:
        return self.values([text], decimal)[0]


@lru_cache(maxsize=4096)
def form_of(shape: str) -> Form | None:
    """The form of a shape, or None if it is no number."""
    match = _NUMBER.fullmatch(shape) if len(shape) <= _LONGEST and "   " not in shape else None
    if not match:
        return _padded_form(shape)
    signs = [s for s in match.group("open", "sign", "late_sign", "last_sign") if s]
    units = [unit for unit in match.group("early", "before", "after") if unit]
    digits = match["digits"]
    decimals = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    if (
        not decimals
        or len(signs) > 1
        or len(units) > 1
        or bool(match["open"]) != bool(match["close"])
        or (match["exponent"] and units == ["%"])
    ):
        return None
    marks = [mark for mark in ".," if mark in digits]
    if len(decimals) == 2 and marks and match["exponent"]:
        decimals = marks[0]
    return Form(
        decimals=decimals,
        mark=marks[0] if marks and len(decimals) == 2 else "",
        digits=digits,
        span=slice(match.start("digits"), max(match.end("digits"), match.end("exponent"))),
        sign="-" if signs and signs != ["+"] else "",
        unit="".join(units),
        bracketed=bool(match["open"]),
    )


def _padded_form(shape: str) -> Form | None:
    """Accounting formats pad the gap after the currency sign: "$    12.50"."""
    sign, gap, rest = shape.partition("   ")
    if not gap or len(shape) > _LONGEST or not re.fullmatch(f"-?(?:{_CURRENCY})", sign):
        return None
    form = form_of(sign + rest.lstrip())
    shift = len(shape) - len(sign) - len(rest.lstrip())
    return form and replace(form, span=slice(form.span.start + shift, form.span.stop + shift))


def number_form(text: str) -> Form | None:
    return form_of(shapes_of([text])[0])


def number_in(text: str) -> float | None:
    """A stripped cell's number, if it is one. The point is the decimal mark where it can be."""
    form = number_form(text)
    return form.value(text, form.decimals[0]) if form else None


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")
