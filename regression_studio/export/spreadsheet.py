"""The equation as a spreadsheet formula, which gives #N/A for a row that it cannot predict."""

import re
from itertools import compress

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.derived import label_comparison, lineage, without_labels
from regression_studio.data.table import Column, label_key
from regression_studio.design.scaling import Scaling
from regression_studio.design.scores import against_first
from regression_studio.design.terms import Terms
from regression_studio.errors import InputError
from regression_studio.explain.equation import UNWRITABLE, caveat, digits_needed, weighted_sum
from regression_studio.explain.typed_equation import with_values
from regression_studio.expressions.tree import Name, Node, evaluate, rewritten
from regression_studio.expressions.writing import as_spreadsheet
from regression_studio.families.family import written
from regression_studio.formulas.splines import Spline, SplineRecipe
from regression_studio.study.encoder import Encoder
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import exact

_LONGEST_FORMULA, _LONGEST_STRING = 8192, 255  # Excel's limits
_MOST_DIGITS_LOST = 8  # of the 15 that a spreadsheet keeps
_YEARS = "(YEAR({a})+({a}-DATE(YEAR({a}),1,1))/(DATE(YEAR({a})+1,1,1)-DATE(YEAR({a}),1,1)))"
# Labels that a spreadsheet may turn into a number, a date or a time as it opens a CSV file.
_CONVERTIBLE = re.compile(r"(\W|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|(?=\d)).*\d", re.I)


def as_formula(frame: Frame) -> str:
    """For row 2 of a sheet that holds the table from cell A1, with its headings in row 1.

    Where each class has a score, there is a formula for each one's probability, between tabs.
    """
    run = frame.run
    design = run.problem.design
    if run.family.is_local:
        raise InputError(
            "A locally weighted model is fitted afresh for each row, so no one formula predicts "
            "them all. Export the predictions instead."
        )
    values, plain_inputs, faults = _inputs(run)
    weights, inputs, encoder = frame.coefficients, plain_inputs, run.selection.encoder
    if design.intercept and digits_needed(frame) > _MOST_DIGITS_LOST:
        weights, inputs = _centred(frame, inputs)
    if not np.isfinite(weights).all():
        raise InputError(UNWRITABLE)

    def score(weights: Floats) -> str:
        parts = [
            (weight, "*".join(inputs[j] + (f"^{power}" if power > 1 else "") for j, power in term))
            for weight, term in zip(weights.tolist(), design.terms, strict=True)
        ]
        if inputs is plain_inputs:
            parts = _with_splines_summed(parts, design.terms, encoder, values)
        offset = f" + {values[encoder.offset]}" if encoder.offset else ""
        return weighted_sum(parts, _number, "*", "-") + offset

    def cell(formula: str) -> str:
        if faults:
            formula = f"IF({'+'.join(faults)},NA(),{formula})"
        if warning := caveat(frame):
            formula += f" + N({_string(warning)})"  # N of a text is 0: a comment inside a formula
        return _within_limit("=" + formula)

    if equation := run.selection.equation:
        tree = with_values(equation.curve.tree, equation.curve.parameters, weights)
        return cell(as_spreadsheet(tree, values.__getitem__))
    if not run.family.scores_each_class:
        return cell(written(run.family.notation.mean.spreadsheet, score(weights)))
    by_class = np.r_[np.zeros(design.term_count), weights].reshape(-1, design.term_count)
    rivals = (np.delete(by_class, k, axis=0) - own for k, own in enumerate(by_class))
    # Beyond 700, EXP would overflow where the probability is as good as 0.
    sums = ("+".join(f"EXP(MIN(700,{score(lead)}))" for lead in leads) for leads in rivals)
    return "\t".join(cell(f"1/(1+{total})") for total in sums)


def _with_splines_summed(
    parts: list[tuple[float, str]], terms: Terms, encoder: Encoder, values: dict[str, str]
) -> list[tuple[float, str]]:
    """A spline's own terms as one function, which is several times shorter to write."""
    recipes = {each.name: each for each in encoder.recipes if isinstance(each, SplineRecipe)}
    sums, summed = dict[tuple[Spline, str], Floats](), set()
    for j, place in terms.linear.items():
        if recipe := recipes.get(terms.variables[j].column):
            key, own = (recipe.spline, recipe.sources[0]), recipe.spline.weights[recipe.position]
            sums[key] = sums.get(key, 0.0) + parts[place][0] * own
            summed.add(place)
    trees = (spline.tree(total, Name(source)) for (spline, source), total in sums.items())
    others = (part for place, part in enumerate(parts) if place not in summed)
    return [*others, *((1.0, as_spreadsheet(tree, values.__getitem__)) for tree in trees)]


def _inputs(run: Run) -> tuple[dict[str, str], list[str], list[str]]:
    """Each column's formula, each variable's, and the conditions under which a row has no
    prediction."""
    table, encoder = run.study.table, run.selection.encoder
    sources, recipes = lineage(encoder.recipes, encoder.columns)
    cells = {name: f"{_letters(position)}2" for position, name in enumerate(table.names)}
    faults = [f'({cells[name]}="")' for name in sources if table.by_name[name].gap_count]
    values = {
        name: _YEARS.format(a=cells[name]) if table.by_name[name].kind == "date" else cells[name]
        for name in sources
    }

    def with_label_test(node: Node) -> Node:
        if not (found := label_comparison(node)):
            return node
        column, lowered = encoder.table.by_name[found[0]], without_labels(node, encoder.table)
        if column.kind != "text":
            return lowered
        holds = evaluate(lowered, {column.name: np.arange(len(column.levels), dtype=float)}) == 1
        negated = found[1] == "!="
        levels = list(compress(column.levels, (holds != negated).tolist()))
        tests = "+".join(_level_tests(column, levels, cells[column.name]).values()) or "0"
        values[key := f"\0{len(values)}"] = f"(1-({tests}))" if negated else f"(0+{tests})"
        return Name(key)

    for recipe in recipes:
        tree = rewritten(recipe.tree, with_label_test)
        # Checked at each link, since a chain of products doubles in length with every one.
        values[recipe.name] = _within_limit(as_spreadsheet(tree, values.__getitem__))
    tests = {}
    for name, levels in run.selection.levels.items():
        if name in encoder.columns:
            column, cell = encoder.table.by_name[name], values[name]
            if name not in cells and column.levels:  # computed, as a position among its labels
                tests[name] = {each: f"({cell}={column.levels.index(each)})" for each in levels}
            else:
                tests[name] = _level_tests(column, levels, cell)
            if name in cells or len(levels) != len(column.levels):
                faults.append(f"({'+'.join(tests[name].values())}<>1)")
    variables = encoder.variables
    inputs = [values[v.column] if v.level is None else tests[v.column][v.level] for v in variables]
    return values, inputs, faults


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
    width = scaling.design.term_count
    weights = against_first(scaling.theta(frame.estimate), width).reshape(-1, width)
    weights = weights / scaling.spreads
    weights[:, 0] -= weights @ scaling.means
    pairs = zip(inputs, scaling.centres.tolist(), scaling.scales.tolist(), strict=True)
    return weights.ravel(), [
        f"(({x}-({_number(centre)}))/{_number(scale)})" for x, centre, scale in pairs
    ]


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
