"""Values such as -999 or the label NA, which may or may not stand for "missing"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.data.numbers import number_form, number_text
from regression_studio.data.options import ReadOptions
from regression_studio.data.table import Column, Table, without_unused_levels
from regression_studio.errors import InputError
from regression_studio.text.phrases import counted

_NINES = re.compile(r"-9|-0\.99+|-999\.25|-?(?:99+(?:\.9+)?|9\.99+)")
_ROUND = re.compile(r"-1|-[1-9]0+")
_LEAST_OTHERS = 3


class MissingCodeQuestion(InputError):
    """A column was used while `code` in it is in doubt."""

    def __init__(self, column: str, code: str, rows: Bools) -> None:
        super().__init__(
            f"“{column}” holds {code} in {counted(int(rows.sum()), 'row')}. Is that a code for "
            f"“missing” (--missing {code}), or a real value (--not-missing {code})?",
            column=column,
            row=int(rows.argmax()),
        )
        self.code = code
        self.choices = (f"{code} means missing", True), (f"{code} is a value", False)


def check_codes(column: Column, rows: Bools | bool = True) -> None:
    """Ask about any suspect that one of these rows holds."""
    for code in column.suspects:
        if (holding := _holding(column, code) & rows).any():
            raise MissingCodeQuestion(column.name, code, holding)


def blank_codes(values: Floats, codes: Sequence[str], decimal: str = ".") -> None:
    """Put NaN in place of these. -999 stands for -999.0 too."""
    for code in codes:
        if (form := number_form(code)) and not form.unit:
            mark = decimal if decimal in form.decimals else form.decimals
            values[values == form.value(code, mark)] = np.nan


def with_suspects(column: Column, options: ReadOptions) -> Column:
    if suspects := _suspects(column):
        kept = set(map(code_text, options.not_missing))
        return replace(column, suspects=tuple(code for code in suspects if code not in kept))
    return column


def _suspects(column: Column) -> tuple[str, ...]:
    """Runs of nines and round negative numbers that repeat, far outside the other values."""
    least, most = column.extent
    is_round = _ROUND.fullmatch(number_text(least)) is not None
    outer = [end for end in (least, most) if _is_nines(end) or (is_round and end == least)]
    if not outer or not _may_be_far(outer, column.values[:100]):
        return ()
    distinct, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    ends = {end % len(distinct) for end in (-3, -2, -1, 0, 1, 2)}
    alike = [i for i in sorted(ends) if _is_nines(distinct[i])]
    alike = [0, *alike] if is_round else alike
    others = np.delete(distinct, alike)
    return tuple(
        number_text(distinct[i]) for i in alike if counts[i] > 1 and _is_far(distinct[i], others)
    )


def _is_nines(value: float) -> bool:
    return _NINES.fullmatch(number_text(value)) is not None


def _may_be_far(codes: list[float], sample: Floats) -> bool:
    """More rows only narrow a gap, so a few spare the sorting of a column that runs 0 to 99."""
    others = [v for v in set(sample.tolist()) if v == v and v not in codes and not _is_nines(v)]
    if not others:
        return True
    low, high = min(others), max(others)
    return any(max(low - c, c - high) > high - low or (c <= -99 and low >= 0) for c in codes)


def _is_far(code: float, others: Floats) -> bool:
    """`others` are distinct and sorted."""
    if len(others) < _LEAST_OTHERS:
        return len(others) > 0 and _is_nines(code) and abs(code) > 90 * max(abs(others).max(), 1)
    gap = max(others[0] - code, code - others[-1])
    if code > 0 and number_text(others[-1]).endswith("99"):
        return False  # Prices.
    if code <= -99 and others[0] >= 0:  # No scale is needed to tell it from amounts.
        return _is_nines(code) or gap > 3 * np.median(np.diff(others))
    spreads = 1 if _is_nines(code) and code not in (-9, 99) else 2
    return bool(gap > spreads * (others[-1] - others[0]))


def _holding(column: Column, code: str) -> Bools:
    if column.kind == "text":
        value = float(column.levels.index(code)) if code in column.levels else np.nan
    else:
        value = float(code)
    holding: Bools = column.values == value
    return holding


def code_text(text: str) -> str:
    """As `suspects` spells it: -999.0 and -999,0 are -999."""
    form = number_form(text := text.strip())
    return number_text(form.value(text, form.decimals[0])) if form and not form.unit else text


def answered(table: Table, missing: Sequence[str] = (), values: Sequence[str] = ()) -> Table:
    """The table with these suspects settled, in every column that has them."""
    if not any(column.suspects for column in table.columns):
        return table
    gone, kept = set(map(code_text, missing)), set(map(code_text, values))
    numbers = {code for c in table.columns if c.kind == "number" for code in c.suspects} & gone

    def settle(column: Column) -> Column:
        codes = gone.intersection(column.suspects)
        if column.kind == "number":  # Once it is a code, it need not repeat to be one.
            codes |= {code for code in numbers if _is_outlier(float(code), column)}
        if not codes and kept.isdisjoint(column.suspects):
            return column
        cells = column.values
        for code in codes:
            cells = np.where(_holding(column, code), np.nan, cells)
        suspects = tuple(code for code in column.suspects if code not in gone | kept)
        return without_unused_levels(replace(column, values=cells, suspects=suspects))

    asked = {code for column in table.columns for code in column.suspects}
    answers = {**table.answers, **{code: code in gone for code in asked & (gone | kept)}}
    return replace(table, columns=tuple(map(settle, table.columns)), answers=answers)


def answered_like(table: Table, answers: Mapping[str, bool]) -> Table:
    """With the `answers` of another table."""
    missing = [code for code, is_missing in answers.items() if is_missing]
    return answered(table, missing, [code for code in answers if code not in missing])


def _is_outlier(code: float, column: Column) -> bool:
    values = column.values
    return code in column.extent and _is_far(
        code, np.unique(values[(values == values) & (values != code)])
    )
