"""Numbers as people read them."""

import math
from decimal import Context, Decimal

DASH = "—"


def number(value: float | None, digits: int = 4, grouped: bool = True) -> str:
    """`digits` significant digits, never rounding a whole part of up to nine: 89,598 or 4.3e-7."""
    if value is None or not math.isfinite(value):
        return DASH
    size = abs(value)
    if 10 ** (digits - 1) <= size < 1e9 or (1000 <= size < 1e9 and digits < 4):
        text = f"{size:,.0f}" if grouped else f"{size:.0f}"
    else:
        text = f"{size:,.{digits}g}" if grouped else f"{size:.{digits}g}"
        mantissa, _, exponent = text.partition("e")
        text = f"{mantissa}e{int(exponent)}" if exponent else text
    return "−" + text if value < 0 else text


def with_error(value: float, error: float) -> str:
    """24.7 ± 0.3. The error keeps one digit, or two if the first is 1, and the value follows it."""
    mantissa, _, exponent = f"{error:.1e}".partition("e")
    last = int(exponent) - 1 if mantissa[0] == "1" else int(exponent)
    size = max(abs(value), error)
    power = 0 if 1e-4 <= size < 1e9 else Decimal(size).adjusted()
    places, wide = Decimal(1).scaleb(last), Context(prec=700)
    shown, reach = (
        f"{Decimal(each).quantize(places, context=wide).scaleb(-power, wide):z,f}"
        for each in (value, error)
    )
    text = f"{shown.replace('-', '−')} ± {reach}"
    return f"({text}) × 10{superscript(power)}" if power else text


def exact(value: float) -> str:
    """The shortest text that any program reads back as this very number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def latex_number(value: float | None, digits: int = 4) -> str:
    mantissa, _, exponent = number(value, digits, grouped=False).replace("−", "-").partition("e")
    if mantissa == DASH:
        return r"\text{—}"
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa


def percent(share: float) -> str:
    return number(100 * share, 2) + "%"


def p_value(value: float | None) -> str:
    return "< 1e-300" if value is not None and value < 1e-300 else number(value, 3)


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
