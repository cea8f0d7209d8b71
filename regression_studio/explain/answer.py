"""The result as a person would report it: slope = 24.7 ± 0.3 N/m."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from regression_studio.data.derived import lineage
from regression_studio.design.terms import Term
from regression_studio.equations.curve import Curve
from regression_studio.equations.guesses import certain_units
from regression_studio.explain.equation import UNWRITABLE, caveat, term_text
from regression_studio.explain.rounding import is_exact, shown_coefficients
from regression_studio.expressions.tree import Apply, Name, Node, Number, fold
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import number, with_error
from regression_studio.text.units import product_of, quotient, split_unit

PLUS_MINUS = "± is one standard error."
_EXACT = "The fit is exact, so there is no ± to give."
_Powers = dict[str, int] | None
"""The power of each unit, where that is known."""


@dataclass(frozen=True)
class Quantity:
    name: str
    value: float | None
    """None where the data cannot determine it."""
    error: float | None = None
    unit: str = ""
    aside: str = ""

    @property
    def text(self) -> str:
        if self.value is None:
            return f"{self.name} is not determined"
        amount = with_error(self.value, self.error) if self.error else number(self.value)
        text = f"{self.name} = {amount} {self.unit}".rstrip()
        return f"{text} ({self.aside})" if self.aside else text


@dataclass(frozen=True)
class Answer:
    quantities: tuple[Quantity, ...]
    note: str
    """What ± is, or why there is none. It goes wherever the quantities go."""

    def lines(self, most: int | None = None) -> list[str]:
        """One for each quantity, or for the first `most` and then a count of the rest."""
        lines = [quantity.text for quantity in self.quantities[:most]]
        rest = len(self.quantities) - len(lines)
        return [*lines, f"and {rest:,} more"] if rest else lines


def answer(frame: Frame) -> Answer:
    """The intercept comes last. For a best fit this may pass over the rows."""
    run, values = frame.run, shown_coefficients(frame)
    warning, design = caveat(frame), run.problem.design
    if run.status == "diverged" and frame.step == run.last_step:
        return Answer((), warning or "")
    if not np.isfinite(values).all():
        return Answer((), UNWRITABLE)
    errors, known = np.full(len(values), np.nan), np.ones(len(values), bool)
    if warning:
        note = warning
    else:
        inference, exact = run.inference, is_exact(run.best or frame)
        if not run.problem.is_unique:
            known = inference.identified
        if inference.no_errors:
            note = f"There is no ±. {inference.no_errors}"
        elif exact:
            note = _EXACT
        else:
            note, errors = PLUS_MINUS, inference.standard_errors
    scores = run.family.score_names
    prefixes = [f"{name} vs {scores[0]}, " for name in scores[1:]] or [""]
    places = product(prefixes, _names_and_units(run))
    quantities = [
        Quantity(
            prefix + name,
            float(value) if is_known else None,
            float(error) if math.isfinite(error) else None,
            unit,
        )
        for (prefix, (name, unit)), value, error, is_known in zip(
            places, values, errors, known, strict=True
        )
    ]
    if (ratio := run.family.notation.ratio) and not (warning or run.family.predicts_class):
        for j in range(design.intercept, len(values)):
            if math.isfinite(factor := run.inference.ratios[j]):
                quantities[j] = replace(quantities[j], aside=f"{ratio.lower()} {_ratio(factor)}")
    order = np.roll(np.arange(len(values)).reshape(len(prefixes), -1), -int(design.intercept), 1)
    return Answer(tuple(quantities[j] for j in order.flat), note)


def _ratio(factor: float) -> str:
    """With the digits that tell it from 1, which would mean no effect."""
    return number(factor, max(3, 1 - math.floor(math.log10(max(abs(factor - 1), 1e-9)))))


def _names_and_units(run: Run) -> list[tuple[str, str]]:
    if equation := run.selection.equation:
        curve = equation.curve
        return list(zip(curve.parameters, _parameter_units(run, curve), strict=True))
    names = _short_names(run)
    return [(_name(run, term, names), _unit(run, term)) for term in run.problem.design.terms]


def _parameter_units(run: Run, curve: Curve) -> Iterator[str]:
    units = [_split(run, name)[1] for name in (*curve.columns, run.selection.target.name)]
    for powers in certain_units(curve):
        factors = [(unit, power) for unit, power in zip(units, powers or (), strict=False) if power]
        yield product_of(factors) if all(unit for unit, _ in factors) else ""


def _short_names(run: Run) -> list[str]:
    """Without their units, unless those alone tell two apart."""
    variables = run.problem.design.variables
    names = [_split(run, variable.name)[0] for variable in variables]
    return names if len(set(names)) == len(names) else [variable.name for variable in variables]


def _name(run: Run, term: Term, names: list[str]) -> str:
    design = run.problem.design
    if not term:
        return "intercept"
    variable = design.variables[term[0][0]]
    if len(term) == 1 == term[0][1]:
        is_spline = variable.column in run.selection.learnt_columns
        if variable.level is None and design.terms.degree == 1 and not is_spline:
            alone = design.term_count - design.intercept == 1
            return "slope" if alone else f"slope for {names[term[0][0]]}"
        if variable.level is not None:
            baseline, column = run.selection.levels[variable.column][0], variable.column
            if not any(v.column == column and v.level == baseline for v in design.variables):
                return f"{column}: {variable.level} vs {baseline}"
    return f"coefficient of {term_text(design, term, names)}"


def _unit(run: Run, term: Term) -> str:
    variables, notation = run.problem.design.variables, run.family.notation
    below = [(_split(run, variables[j].column)[1], k) for j, k in term if not variables[j].level]
    known = all(unit for unit, _ in below)
    if notation.ratio:  # exp(coefficient) is a ratio of odds, say, so the score is their log
        score = "log " + notation.ratio.lower().removesuffix(" ratio")
        return f"{score} {quotient('', below) if known else 'per unit'}".rstrip()
    above = _split(run, run.selection.target.name)[1]
    if known:
        return quotient(above, below)
    return f"{above} per unit" if above else ""


def _split(run: Run, column: str) -> tuple[str, str]:
    """A computed column's name may end in its source's unit, which is not its own."""
    if column in run.study.table.by_name:
        return split_unit(column)
    sources, recipes = lineage(run.selection.encoder.recipes, [column])
    units = {name: split_unit(name)[1] for name in sources}
    powers: dict[str, _Powers] = {name: {u: 1} if u else None for name, u in units.items()}
    for recipe in recipes:
        powers[recipe.name] = fold(recipe.tree, partial(_unit_powers, powers))
    return column, re.sub("^per ", "1/", product_of([*(powers[column] or {}).items()]))


def _unit_powers(columns: dict[str, _Powers], node: Node, operands: Sequence[_Powers]) -> _Powers:
    """Only what is certain: x / 1000 may be meant as a change of unit, so it has none."""
    match node, operands:
        case Name(name), _:
            return columns[name]
        case Apply("neg" | "abs" | "+" | "-" | "min" | "max"), [first, *others]:
            return first if all(other == first for other in others) else None
        case Apply("^", (_, Number(power))), [dict(base), _] if power.is_integer():
            return {unit: k * int(power) for unit, k in base.items()}
        case Apply("/", (Number(1), _)), [_, dict(below)]:
            return {unit: -k for unit, k in below.items()}
        case Apply("*" | "/" as sign), [dict(a), dict(b)]:
            way = 1 if sign == "*" else -1
            return {unit: k for unit in a | b if (k := a.get(unit, 0) + way * b.get(unit, 0))}
    return None
