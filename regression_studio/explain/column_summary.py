"""What a column holds, in a few words for the table's header."""

from regression_studio.data.dates import date_text
from regression_studio.data.table import Column
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted, listed


def brief(column: Column, categorical: bool = False) -> str:
    """The range, and the type unless it is plain numbers."""
    least, most = column.extent
    if column.gap_count == len(column.values):
        return "empty"
    if column.kind == "text":
        return f"text, {counted(len(column.levels), 'label')}"
    if column.kind == "date":
        return f"dates {int(least)} to {int(most)}"
    return f"{'codes ' * categorical}{_short(least)} to {_short(most)}"


def gaps(column: Column, blank_rows: int) -> str:
    missing, faults = column.gap_count - len(column.faults) - blank_rows, len(column.faults)
    parts = ((missing, "missing"), (faults, "unreadable"))
    return ", ".join(f"{count:,} {word}" for count, word in parts if count)


def in_full(column: Column, blank_rows: int, categorical: bool = False) -> str:
    least, most = column.extent
    if column.gap_count == len(column.values):
        holds = "No values yet"
    elif column.kind == "text":
        holds = f"Text with {counted(len(column.levels), 'label')}: {listed(column.levels)}"
    elif column.kind == "date":
        holds = f"Dates from {date_text(least)} to {date_text(most)}"
    else:
        kind = "Codes for categories" if categorical else "Numbers"
        holds = f"{kind} from {number(least, 6)} to {number(most, 6)}"
    return f"{holds}; {gaps(column, blank_rows) or 'none missing'}."


def _short(value: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e3 * size:
            return number(value / size, 3) + suffix
    return number(value, 2 if abs(value) < 10 else 3, grouped=False)
