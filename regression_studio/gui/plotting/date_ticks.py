"""Ticks on round dates, for an axis whose values are years such as 2024.17."""

import numpy as np

from regression_studio.data.dates import date_text, years_of

_DAY = 1 / 365.25
_STEPS = (
    *(("s", count, _DAY / 86_400) for count in (1, 2, 5, 15, 30)),
    *(("m", count, _DAY / 1440) for count in (1, 2, 5, 15, 30)),
    *(("h", count, _DAY / 24) for count in (1, 2, 3, 6, 12)),
    *(("D", count, _DAY) for count in (1, 2, 4, 7, 14)),
    *(("M", count, 1 / 12) for count in (1, 2, 3, 6)),
)
"""numpy's unit, how many of them, and the unit's length in years."""
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def date_ticks(low: float, high: float, most: float) -> tuple[float, list[float]] | None:
    """Their spacing and places, or None where whole years will do or there is no calendar."""
    step = next((step for step in _STEPS if step[1] * step[2] * most >= high - low), None)
    if step is None or low < 1 or high > 9999:
        return None
    unit, count, length = step
    kind = f"datetime64[{unit}]"
    first, last = (int(np.array(date_text(end), kind).astype(np.int64)) for end in (low, high))
    places = years_of(np.arange(first - first % count, last + 1, count).astype(kind))
    return count * length, places[(low <= places) & (places <= high)].tolist()


def date_labels(values: list[float], spacing: float) -> list[str]:
    """What the ticks share is said at the first, and again where it changes."""
    labels, before = [], ""
    for value in values:
        date, _, time = date_text(value).partition(" ")
        year, month, day = date.split("-")
        month = _MONTHS[int(month) - 1]
        if spacing > 20 * _DAY:
            labels.append(f"{month} {year}")
        elif spacing >= _DAY:
            labels.append(f"{int(day)} {month}" + f" {year}" * (year != before[:4]))
        else:
            clock = (time or "00:00:00")[: 8 if spacing < _DAY / 1440 else 5]
            labels.append(f"{int(day)} {month} " * (date != before) + clock)
        before = date
    return labels
