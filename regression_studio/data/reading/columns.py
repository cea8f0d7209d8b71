"""Deciding what a column holds, from all of its cells."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.dates import (
    are_months,
    has_short_year,
    last_year,
    may_lack_year,
    needs_order,
    read_dates,
    spelling_of,
)
from regression_studio.data.missing_codes import blank_codes, with_suspects
from regression_studio.data.numbers import form_of
from regression_studio.data.options import GUESS, DateOrder, ReadOptions
from regression_studio.data.reading.decimals import likely_decimal, proven_decimal
from regression_studio.data.reading.identifiers import as_written
from regression_studio.data.reading.labels import label_column
from regression_studio.data.reading.raw import READING, Cells, RawColumn, parts_of
from regression_studio.data.table import Column, Kind
from regression_studio.data.times import is_short, time_value
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import Notes, counted, listed, quoted

_RATIO = re.compile(r"\d+:\d+")

Converter = Callable[[list[str], str], Floats | list[float] | float]
"""Gives the values of texts that have one shape, with NaN for those it cannot read."""


@dataclass(frozen=True)
class Context:
    """What the rest of the file says about how a column is written."""

    options: ReadOptions = GUESS
    separator: str = ""
    decimal: str | None = None
    """The decimal mark that other columns prove."""
    parsed_with: str | None = None
    """The decimal mark of the cells that come already parsed."""
    notes: Notes = field(default_factory=Notes)


def column_from_texts(
    name: str, texts: Sequence[str], kind: Kind | None = None, options: ReadOptions = GUESS
) -> Column:
    return read_column(name, RawColumn(parts_of(texts, options.missing)), Context(options), kind)


def read_column(name: str, raw: RawColumn, context: Context, kind: Kind | None = None) -> Column:
    """The column as numbers, dates or labels: whichever most of its cells are, unless told."""
    if context.options.ignore_marks and raw.survey.words:
        plain = raw.without_marks()
        if plain.survey.kind == "number" and plain.survey.words < raw.survey.words:
            context.notes.about(name, "marks after numbers were ignored")
            raw = plain
    survey = raw.survey
    found = kind or survey.kind
    if found == "text":
        return label_column(name, raw.text_parts, context.notes, context.options)
    if found == "date" and not kind and _may_be_days(raw):
        context.notes.about(
            name,
            f"{quoted(raw.example(next(iter(survey.dates))))} could end in a day or a year, so it "
            "was kept as text; write the year in full to have dates",
        )
        return read_column(name, raw, context, "text")
    are_times = 2 * survey.times.total() > survey.numbers.total() + survey.parsed
    if are_times and not kind and _are_ratios(raw):
        return read_column(name, raw, context, "text")
    column = (_dates if found == "date" else _times if are_times else _numbers)(name, raw, context)
    if not kind and found == "date" and 2 * len(column.faults) > survey.dates.total():
        return read_column(name, raw, context, "text")  # Codes that resemble dates.
    if markers := [raw.example(shape) for shape in raw.survey.missing if shape]:
        context.notes.about(name, f"{listed(markers)} was read as a missing value")
    if column.faults:
        row = min(column.faults)
        context.notes.about(
            name,
            f"{counted(len(column.faults), 'cell')} could not be read as a {found}, "
            f"starting with {quoted(column.faults[row])} in row {row + 1:,}",
        )
    return column


def _convert(raw: RawColumn, convert: Converter) -> tuple[Floats, dict[int, str]]:
    """The values, and the text of each cell that has none without being missing."""
    pieces: list[Floats] = [np.empty(0)]
    faults: dict[int, str] = {}
    start = 0
    for part in raw.parts:
        if isinstance(part, Cells):
            checkpoint(READING)
            values, faulty = np.empty(len(part.texts)), np.zeros(len(part.texts), bool)
            for shape, positions in part.by_shape():
                values[positions] = convert([part.texts[i] for i in positions], shape)
                faulty[positions] = shape not in raw.survey.missing
            faulty &= ~np.isfinite(values)
            values[faulty] = np.nan
            for row in np.flatnonzero(faulty[part.codes]).tolist():
                faults[start + row] = part.texts[part.codes[row]]
            pieces.append(values[part.codes])
        else:
            pieces.append(part)
        start += len(part)
    return np.concatenate(pieces), faults


def _numbers(name: str, raw: RawColumn, context: Context) -> Column:
    survey = raw.survey
    decided = (
        context.options.decimal
        or (context.parsed_with if survey.parsed else proven_decimal(survey))
        or likely_decimal(survey, context.decimal, context.separator)
    )
    decimal = decided or "."

    def convert(texts: list[str], shape: str) -> list[float] | float:
        form = form_of(shape)
        if not form or decimal not in form.decimals:
            return math.nan
        return form.values(texts, decimal)

    values, faults = _convert(raw, convert)
    blank_codes(values, context.options.missing, decimal)
    column = Column(name, values, faults=faults)
    ambiguity = _mixed_units(column, raw) if decided else _unknown_decimal(name, raw)
    if not ambiguity:
        for remark in _number_remarks(column, raw, decimal):
            context.notes.about(name, remark)
    column = with_suspects(replace(column, ambiguity=ambiguity), context.options)
    return as_written(column, raw, context.options.exact_labels)


def _unknown_decimal(name: str, raw: RawColumn) -> str:
    shape = next(s for s in raw.survey.numbers if (form := form_of(s)) and form.mark)
    mark = "comma" if "," in shape else "point"
    return (
        f"In the column “{name}”, the {mark} in {quoted(raw.example(shape))} could be a decimal "
        "mark or a thousands separator. Choose the decimal mark in the import options (--decimal)."
    )


def _mixed_units(column: Column, raw: RawColumn) -> str | None:
    shapes = {form.unit: s for s in raw.survey.numbers if (form := form_of(s))}
    units = [unit for unit in shapes if unit]
    if units == ["%"] and ("" in shapes or raw.survey.parsed):
        # 0.15 among percentages is a fraction, but 15 may be a percentage without its sign.
        def bare(texts: list[str], shape: str) -> float | list[float]:
            form = form_of(shape)
            return form.values(texts, form.decimals[0]) if form and not form.unit else math.nan

        if (np.abs(_convert(raw, bare)[0]) > 1).any():
            return (
                f"The column “{column.name}” mixes percentages, such as "
                f"{quoted(raw.example(shapes['%']))}, with plain numbers. Write them all one way."
            )
    if len(units) > 1:
        examples = listed([raw.example(shapes[unit]) for unit in units])
        return f"The column “{column.name}” mixes units, as in {examples}. Write them all in one."
    return None


def _number_remarks(column: Column, raw: RawColumn, decimal: str) -> Iterable[str]:
    forms = [form for form, _ in raw.survey.forms if decimal in form.decimals]
    thousands, word = (",", "comma") if decimal == "." else (".", "point")
    if decimal == "," and any("," in form.digits for form in forms):
        yield "the comma was read as the decimal mark"
    if any(thousands in form.digits for form in forms):
        yield f"the {word} was read as a thousands separator"
    for unit in sorted({form.unit for form in forms} - {""}):
        yield "12% was read as 0.12, and so on" if unit == "%" else f"the sign {unit} was dropped"
    if any(form.bracketed for form in forms):
        yield "numbers in brackets were read as negative"
    if set(raw.survey.numbers) == {"99999999"} and _are_compact_dates(column.values):
        yield "values that look like dates (year, month, day) were kept as plain numbers"


def _are_compact_dates(values: Floats) -> bool:
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return not ((abs(year - 1950) > 150) | (abs(month - 6.5) > 6) | (abs(day - 16) > 15)).any()


def _times(name: str, raw: RawColumn, context: Context) -> Column:
    shapes = raw.survey.times
    short = [shape for shape in shapes if is_short(shape)]
    known: dict[str, float] = {}
    for _, texts in raw.texts_by_shape(shapes):
        known |= {text: time_value(text) for text in texts if text not in known}
    ambiguity = None
    if 0 < len(short) < len(shapes):
        brief = list(filter(is_short, known))
        if any(known[text] > 24 or not text.replace(":", "").isdigit() for text in brief):
            known |= {text: known[text] / 60 for text in brief}  # 58:30 beside 1:02:10
        else:
            ambiguity = (
                f"In the column “{name}”, {quoted(brief[0])} could be hours and minutes, or "
                "minutes and seconds. Write all its times one way."
            )
    values, faults = _convert(raw, lambda texts, _: [known.get(t, math.nan) for t in texts])
    if _passes_midnight(values[~np.isnan(values)]):
        ambiguity = (
            f"The times in “{name}” seem to pass midnight, which would put the last ones first. "
            "Add their dates, or write 25:00 for one o'clock on the next day."
        )
    if len(short) == len(shapes):
        context.notes.about(name, "1:30 was read as 1.5 (hours, or minutes), and so on")
    else:
        context.notes.about(name, "times were read in hours, so 1:30:00 is 1.5")
    spellings = {value: text for text, value in known.items() if value == value}
    return Column(name, values, faults=faults, ambiguity=ambiguity, spellings=spellings)


def _are_ratios(raw: RawColumn) -> bool:
    """1:20 is no time beside 1:80 or 1:160."""
    if not all(map(is_short, raw.survey.times)):
        return False
    texts = {text for part in raw.text_parts for text in part.texts}
    return any(_RATIO.fullmatch(text) and math.isnan(time_value(text)) for text in texts)


def _passes_midnight(hours: Floats) -> bool:
    """Whether they run in order but for one fall from the evening to the morning."""
    steps = np.diff(hours)
    falls = steps[steps < 0]
    return (
        len(hours) > 3
        and len(falls) == 1
        and falls[0] < -12
        and hours.max() < 24
        and hours[-1] < hours[0]
    )


def _may_be_days(raw: RawColumn) -> bool:
    shapes = raw.survey.dates
    if not all(map(may_lack_year, shapes)):
        return False
    texts = dict.fromkeys(text for part in raw.text_parts for text in part.texts)
    return not are_months(list(filter(may_lack_year, texts)))


def _years(raw: RawColumn) -> tuple[set[int], set[int]]:
    """Those written with two digits, and those with four."""
    years = set[str]()
    for shape, texts in raw.texts_by_shape(raw.survey.dates):
        spelling = spelling_of(shape)
        match = spelling and spelling.fullmatch(shape)
        assert match
        start, end = match.span("year")
        years.update([text[start:end] for text in texts])
    return {int(y) for y in years if len(y) == 2}, {int(y) for y in years if len(y) == 4}


def _dates(name: str, raw: RawColumn, context: Context) -> Column:
    shapes = raw.survey.dates
    last = None
    if any(map(has_short_year, shapes)):
        short, full = _years(raw)
        last = last_year(short, full)
        years = [last - (last - year) % 100 for year in short]
        span = " to ".join(map(str, sorted({min(years), max(years)})))
        context.notes.about(name, f"two-digit years were read as {span}")

    def read(order: DateOrder) -> Column:
        values, faults = _convert(raw, lambda texts, shape: read_dates(texts, shape, order, last))
        return Column(name, values, "date", faults=faults)

    unordered = [s for s in shapes if (spelling := spelling_of(s)) and needs_order(spelling)]
    if context.options.dates or not unordered:
        return read(context.options.dates or "dmy")
    day_first, month_first = read("dmy"), read("mdy")
    if len(day_first.faults) != len(month_first.faults):
        best = min(day_first, month_first, key=lambda column: len(column.faults))
        first = "day" if best is day_first else "month"
        context.notes.about(name, f"dates were read with the {first} first")
        return best
    if np.array_equal(day_first.values, month_first.values, equal_nan=True):
        return day_first
    return replace(
        day_first,
        ambiguity=f"In the column “{name}”, dates such as {quoted(raw.example(unordered[0]))} "
        "could have the day or the month first. Choose the order in the import options "
        "(--dates dmy or --dates mdy).",
    )
