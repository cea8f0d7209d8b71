"""The equation for pasting elsewhere: as text, as LaTeX, or as a spreadsheet formula."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import Variable
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.explain.equation import (
    SHOWN_DIGITS,
    UNWRITABLE,
    caveat,
    digits_needed,
    equation_latex,
    equation_text,
    latex_text,
    weighted_sum,
)
from regression_studio.study.frame import Frame
from regression_studio.study.study import Study
from regression_studio.text.numbers import exact

_LONGEST_FORMULA = 8192  # Excel's limit
_MOST_DIGITS_LOST = 8  # of the 15 that a spreadsheet keeps
_DERIVED = {
    "log": "LN({a})",
    "power": "({a}^({k}))",
    "reciprocal": "(1/{a})",
    "product": "({a}*{b})",
    "ratio": "({a}/{b})",
    "multiple": "({k}*{a})",
}
_YEARS = "(YEAR({a})+({a}-DATE(YEAR({a}),1,1))/(DATE(YEAR({a})+1,1,1)-DATE(YEAR({a}),1,1)))"


def as_text(frame: Frame) -> str:
    return "\n".join(filter(None, [equation_text(frame, digits=None), caveat(frame)]))


def safe_digits(frame: Frame) -> int:
    """Enough for someone who predicts from the written equation."""
    return min(max(digits_needed(frame) + 1, SHOWN_DIGITS), 17)


def as_latex(frame: Frame) -> str:
    latex = equation_latex(frame, safe_digits(frame))
    warning = caveat(frame)
    return rf"{latex} \quad {latex_text(f'({warning})')}" if warning else latex


def as_formula(frame: Frame) -> str:
    """For row 2 of a sheet that holds the table from cell A1, with its headings in row 1."""
    run = frame.run
    design = run.problem.design
    inputs = [_variable(run.study, variable) for variable in design.variables]
    weights = frame.coefficients
    if design.intercept and digits_needed(frame) > _MOST_DIGITS_LOST:
        weights, inputs = _centred(frame, inputs)
    if not np.isfinite(weights).all():
        raise InputError(UNWRITABLE)
    terms = (
        "*".join(inputs[j] + (f"^{power}" if power > 1 else "") for j, power in term)
        for term in design.basis.terms
    )
    formula = weighted_sum(zip(weights.tolist(), terms, strict=True), _number, "*", "-")
    if run.problem.logistic:
        formula = f"1/(1+EXP(-({formula})))"
    if warning := caveat(frame):
        formula += f" + N({_string(warning)})"  # N of a text is 0: a comment inside a formula
    if len(formula) >= _LONGEST_FORMULA:
        raise InputError(
            f"This formula has {len(formula):,} characters, and a spreadsheet takes at most "
            f"{_LONGEST_FORMULA:,}. Export the predictions or the coefficients instead."
        )
    return "=" + formula


def _centred(frame: Frame, inputs: list[str]) -> tuple[Floats, list[str]]:
    """The same polynomial in standardised columns, whose terms do not cancel."""
    scaling = Scaling(frame.run.problem.design)
    weights = scaling.theta(frame.beta, frame.remainder) / scaling.spreads
    weights[0] -= weights @ scaling.means
    pairs = zip(inputs, scaling.centres.tolist(), scaling.scales.tolist(), strict=True)
    return weights, [f"(({x}-({_number(centre)}))/{_number(scale)})" for x, centre, scale in pairs]


def _number(value: float) -> str:
    return exact(value).upper()


def _string(text: str) -> str:
    return '"' + " ".join(text.split()).replace('"', '""') + '"'


def _variable(study: Study, variable: Variable) -> str:
    value = _value(study, variable.column)
    if variable.level is None:
        return value
    if study.full_table.by_name[variable.column].kind == "text":
        return f"(UPPER(TRIM({value}))=UPPER({_string(variable.level)}))"
    return f"({value}={variable.level})"


def _value(study: Study, name: str) -> str:
    for recipe in study.settings.derived:
        if recipe.name == name:
            sources = [_value(study, study.full_table.column(s).name) for s in recipe.sources]
            spelling = _DERIVED[recipe.operation]
            return spelling.format(a=sources[0], b=sources[-1], k=_number(recipe.number))
    cell = f"{_letters(study.table.names.index(name))}2"
    return _YEARS.format(a=cell) if study.table.by_name[name].kind == "date" else cell


def _letters(position: int) -> str:
    """A, B, …, Z, AA, … for columns counted from 0."""
    earlier, last = divmod(position, 26)
    return (_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)
