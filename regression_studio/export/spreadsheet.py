"""The equation as a spreadsheet formula, which gives #N/A for a row that it cannot predict."""

import re

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.table import Column, label_key
from regression_studio.design.scaling import Scaling
from regression_studio.errors import InputError
from regression_studio.explain.equation import UNWRITABLE, caveat, digits_needed, weighted_sum
from regression_studio.families.family import written
from regression_studio.study.encoder import lineage
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import exact

_LONGEST_FORMULA, _LONGEST_STRING = 8192, 255  # Excel's limits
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
# Labels that a spreadsheet may turn into a number, a date or a time as it opens a CSV file.
_CONVERTIBLE = re.compile(r"(\W|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|(?=\d)).*\d", re.I)


def as_formula(frame: Frame) -> str:
    """For row 2 of a sheet that holds the table from cell A1, with its headings in row 1."""
    run = frame.run
    design = run.problem.design
    inputs, faults = _inputs(run)
    weights = frame.coefficients
    if design.intercept and digits_needed(frame) > _MOST_DIGITS_LOST:
        weights, inputs = _centred(frame, inputs)
    if not np.isfinite(weights).all():
        raise InputError(UNWRITABLE)
    terms = (
        "*".join(inputs[j] + (f"^{power}" if power > 1 else "") for j, power in term)
        for term in design.terms
    )
    formula = weighted_sum(zip(weights.tolist(), terms, strict=True), _number, "*", "-")
    formula = written(run.family.notation.mean.spreadsheet, formula)
    if faults:
        formula = f"IF({'+'.join(faults)},NA(),{formula})"
    if warning := caveat(frame):
        formula += f" + N({_string(warning)})"  # N of a text is 0: a comment inside a formula
    return _within_limit("=" + formula)


def _inputs(run: Run) -> tuple[list[str], list[str]]:
    """Each variable's formula, and the conditions under which a row has no prediction."""
    table, variables = run.study.table, run.problem.design.variables
    used = list(dict.fromkeys(variable.column for variable in variables))
    sources, recipes = lineage(run.study, used)
    cells = {name: f"{_letters(position)}2" for position, name in enumerate(table.names)}
    faults = [f'({cells[name]}="")' for name in sources if table.by_name[name].gap_count]
    values = {
        name: _YEARS.format(a=cells[name]) if table.by_name[name].kind == "date" else cells[name]
        for name in sources
    }
    for recipe in recipes:
        a, b = values[recipe.sources[0]], values[recipe.sources[-1]]
        # Checked at each link, since a chain of products doubles in length with every one.
        written = _DERIVED[recipe.operation].format(a=a, b=b, k=_number(recipe.number))
        values[recipe.name] = _within_limit(written)
    tests = {
        name: _level_tests(run.study.full_table.by_name[name], levels, values[name])
        for name, levels in run.selection.levels.items()
        if name in used
    }
    faults += [f"({'+'.join(each.values())}<>1)" for each in tests.values()]
    inputs = [values[v.column] if v.level is None else tests[v.column][v.level] for v in variables]
    return inputs, faults


def _level_tests(column: Column, levels: list[str], cell: str) -> dict[str, str]:
    """For each level, a formula that is true when the cell holds it."""
    if column.kind != "text" and not column.spellings:
        return {level: f"({cell}={level})" for level in levels}
    case_matters = len(set(map(label_key, column.levels))) < len(column.levels)
    return {level: _label_test(level, cell, case_matters) for level in levels}


def _label_test(label: str, cell: str, case_matters: bool) -> str:
    # An exported table has an apostrophe before a label that could pass for a formula.
    spellings = [label, "'" + label] if label.startswith(tuple("=+-@")) else [label]
    if case_matters:
        tests = [f"EXACT(TRIM({cell}),{_string(text)})" for text in spellings]
    elif label.isascii():
        tests = [f"UPPER(TRIM({cell}))={_string(text.upper())}" for text in spellings]
    else:
        tests = [f"UPPER(TRIM({cell}))=UPPER({_string(text)})" for text in spellings]
    if label.upper() in ("TRUE", "FALSE"):
        tests.append(f"AND(ISLOGICAL({cell}),{cell}={label.upper()}())")
    elif _CONVERTIBLE.match(label):
        tests.append(f"IF(ISNUMBER({cell}),IFERROR({cell}=VALUE({_string(label)}),0),0)")
    return f"OR({','.join(tests)})" if len(tests) > 1 else f"({tests[0]})"


def _centred(frame: Frame, inputs: list[str]) -> tuple[Floats, list[str]]:
    """The same polynomial in standardised columns, whose terms do not cancel."""
    scaling = Scaling(frame.run.problem.design)
    weights = scaling.theta(frame.estimate) / scaling.spreads
    weights[0] -= weights @ scaling.means
    pairs = zip(inputs, scaling.centres.tolist(), scaling.scales.tolist(), strict=True)
    return weights, [f"(({x}-({_number(centre)}))/{_number(scale)})" for x, centre, scale in pairs]


def _within_limit(formula: str) -> str:
    if len(formula) > _LONGEST_FORMULA:
        raise InputError(
            f"This formula is too long for a spreadsheet, which takes at most {_LONGEST_FORMULA:,} "
            "characters. Export the predictions or the Python script instead."
        )
    return formula


def _number(value: float) -> str:
    return exact(value).upper()


def _string(text: str) -> str:
    """As TRIM would leave it. Control characters are spelled out, to keep a paste in one cell."""
    pieces = re.findall(f"[\0-\x1f]|[^\0-\x1f]{{1,{_LONGEST_STRING}}}", re.sub(" +", " ", text))
    return "&".join(
        f"CHAR({ord(piece)})" if piece < " " else '"' + piece.replace('"', '""') + '"'
        for piece in pieces
    )


def _letters(position: int) -> str:
    """A, B, …, Z, AA, … for columns counted from 0."""
    earlier, last = divmod(position, 26)
    return (_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)
