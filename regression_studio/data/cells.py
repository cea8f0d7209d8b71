"""Single cells: their text, and the value of what someone types."""

import math
import re
from datetime import date, timedelta

import numpy as np

from regression_studio.data.dates import date_text, read_dates, spelling_of
from regression_studio.data.numbers import number_form, number_text, shapes_of
from regression_studio.data.table import Column, Kind
from regression_studio.data.times import is_short, time_fields, time_value
from regression_studio.errors import InputError

_MISSING = re.compile(
    r"[-–—−?*._]*|:|\\N|#?n[./]?a\.?|<na>|-?nan|nat|\(?(?:null|blank|missing)\)?|none|nil|unknown"
    r"|n[./]d\.?|k\.a\.|not available|no data|#nv|#(?:div/\d|value|ref|num|null)!|#name\?",
    re.IGNORECASE,
)


def is_missing(text: str) -> bool:
    """Whether a stripped cell means "no value" in a column of numbers or dates."""
    return _MISSING.fullmatch(text) is not None


def kind_of(text: str) -> Kind | None:
    """What a stripped cell, or its shape, looks like on its own. None if it is missing."""
    if is_missing(text):
        return None
    if number_form(text):
        return "number"
    return "date" if spelling_of(text) or time_fields(text) > 1 else "text"


def cell_text(column: Column, row: int) -> str:
    """The cell as it is shown and edited: empty if missing, and a fault as it was written."""
    value = float(column.values[row])
    if math.isnan(value):
        return column.faults.get(row, "")
    if column.kind == "text":
        return column.levels[int(value)]
    if value in column.spellings:
        return column.spellings[value]
    return date_text(value) if column.kind == "date" else number_text(value)


def object_text(value: object, decimal: str = ".") -> str:
    """A Python or workbook value as a cell that can be read in only one way."""
    if type(value) is float:  # Nearly every cell of a workbook, so nothing else is called.
        text = repr(value).removesuffix(".0")
        if text[-4:-3] == "." and "e" not in text:
            text += "0"  # 1.234 could pass for a thousand and more; 1.2340 cannot.
        return text if decimal == "." else text.replace(".", decimal)
    if isinstance(value, float | np.floating):
        return object_text(float(value), decimal)
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, timedelta) and value >= timedelta(0):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def parse_value(text: str, kind: Kind = "number") -> float:
    """One typed number or date. A date may also be given in years, as 2020.5."""
    text = text.strip()
    if kind == "date" and spelling_of(text):
        return _typed_date(text)
    form = number_form(text)
    if form is None:
        wanted = "a date such as 2020-07-02" if kind == "date" else "a number"
        raise InputError(f"“{text}” is not {wanted}." if text else f"Type {wanted}.")
    if form.mark == "," and form.unit not in ("$", "£"):
        either, other = (number_text(form.value(text, decimal)) for decimal in ".,")
        raise InputError(f"“{text}” could mean {either} or {other}. Type one of those.")
    value = form.value(text, form.decimals[0])
    if math.isinf(value):
        raise InputError(f"“{text}” is too large a number.")
    if kind == "date" and not 1 <= value < 10_000:
        raise InputError(f"“{text}” is not a date such as 2020-07-02.")
    return value


def holds_times(column: Column) -> bool:
    return not next(iter(column.spellings.values()), "0").isdigit()


def value_in(column: Column, text: str) -> float:
    """A typed value in the terms of a column of numbers, dates or times."""
    text = text.strip()
    takes_times = holds_times(column) or (column.is_blank and column.kind == "number")
    if not takes_times or math.isnan(value := time_value(text)):
        return parse_value(text, column.kind)
    # The column's own times say what the first field of a short one counts.
    short = next(((v, t) for v, t in column.spellings.items() if v and is_short(t)), None)
    if short and is_short(text):
        return value if short[0] == time_value(short[1]) else value / 60
    if short and all(map(is_short, column.spellings.values())):
        raise InputError(f"“{text}” is not written like the other times, such as {short[1]}.")
    return value


def _typed_date(text: str) -> float:
    (shape,) = shapes_of([text])
    both = read_dates([text], shape, "dmy")[0], read_dates([text], shape, "mdy")[0]
    readings = sorted({float(years) for years in both if not math.isnan(years)})
    if not readings:
        raise InputError(f"“{text}” is not a day in the calendar.")
    if len(readings) > 1:
        either, other = map(date_text, readings)
        raise InputError(
            f"“{text}” could have the day or the month first. Type {either} or {other}."
        )
    return readings[0]
