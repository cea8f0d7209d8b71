"""What a user might type about a table. Most of it makes sense, so that it gets past the parser."""

from regression_studio.expressions.writing import quoted_label, quoted_name
from regression_studio.gui.panes.table_view import shown_table
from tests.support.monkey.files import NUMBERS, TEXTS

_LEFT_SIDES = ("{y}",) * 6 + ("log({y})", "sqrt({y})", "{y} / 10", "{g}")
_TERMS = (
    *("{x}", "{x}", "{z}", "{g}", "{x} * {g}", "{x}:{z}", "({x} + {z})^2", "poly({x}, 3)", "."),
    *("I({x}^2)", "log({z})", "ns({x}, 3)", "bs({x}, 5)", "cut({z}, 3)", "factor({g})"),
    *("{x} - 1", "{x} + offset({z})", "I({x} > {n})", "1"),
)
_CURVES = (
    *("p + q * {x}", "p * exp(-{x} / tau) + r", "p * {x}^q", "p * sin(omega * {x} + phi)"),
    *("p / (1 + exp(-q * ({x} - r)))", "p * {x} / (q + {x})", "p * {x} + q * {z}^2", "p * {x}"),
    *("p * q * {x}", "p * log({x} - q)", "max(p, q * {x})", "p"),
)
_EXPRESSIONS = (
    *("log({x})", "{x}^2", "{x} * {z}", "1 / {x}", "sqrt(abs({y}))", "exp({z})", "{x} - {x}"),
    *("{x} > {n}", "round({x})", "max({x}, {z})", "abs({z}) + 1"),
)
_CONDITIONS = (
    *("{x} > {n}", "{x} <= {n}", "{x} > {n} and {z} > 0", "not {x} = {n}"),
    *("{g} = {level}", "{g} != {level} or {x} < {n}"),
)
_BY_FIELD = {
    "cellsBox": ("A1:B9", "B2:C", "3:20", "A1", "Z9:A1"),
    "encodingBox": ("utf-16", "cp1251", "latin-1", "hex"),
    "separatorBox": (";", ",", "|", "."),
    "missingBox": ("-999", "yes; 1"),
    "notMissingBox": ("NA", "-999; ?"),
}
_PROSE = ("J is {cost} after **{steps}** steps.", "$\\theta^T x$ and {pin1.cost}", "steps < 20")


def for_field(field, session, random):
    """A text that suits this box; or now and then, and for most boxes, anything at all."""
    name, study = field.objectName() or field.parent().objectName(), session.study
    if random.random() < 0.2:
        return random.choice(TEXTS)
    if name == "formulaBox":
        return random.choice([formula, equation])(study, random)
    if name == "expressionBox":
        computes = field.window().objectName() == "derivedDialog"
        return (expression if computes else condition)(study, random)
    if name in ("thetaText", "thetaEdit", "costsText") and session.run:
        return answer(session.run, random, costs=name == "costsText")
    if name == "predictField" or field.window().objectName() == "limitsForm":
        return random.choice(NUMBERS)
    return random.choice(_PROSE if name.startswith("draft") else _BY_FIELD.get(name, TEXTS))


def formula(study, random):
    terms = " + ".join(random.sample(_TERMS, random.choice([1, 1, 2, 3])))
    return _filled(f"{random.choice(_LEFT_SIDES)} ~ {terms}", study, random)


def equation(study, random):
    return _filled(f"{random.choice(_LEFT_SIDES)} = {random.choice(_CURVES)}", study, random)


def expression(study, random):
    return _filled(random.choice(_EXPRESSIONS), study, random)


def condition(study, random):
    return _filled(random.choice(_CONDITIONS), study, random)


def answer(run, random, *, costs=False):
    """A student's: right, rounded, or out by a factor."""
    values = run.costs[:40] if costs else run.final.theta
    factor, digits = random.choice([1, 1, 2, -0.7]), random.choice([3, 12])
    return "[" + ", ".join(f"{factor * float(value):.{digits}g}" for value in values) + "]"


def _filled(template, study, random):
    """x, z and y are numeric columns and g one of labels, as far as the table has such."""
    columns = shown_table(study).columns
    numeric = [column for column in columns if column.kind != "text"] or columns
    y = numeric[-1] if random.random() < 0.7 else random.choice(numeric)
    x, z = random.choices([column for column in numeric if column is not y] or numeric, k=2)
    g = random.choice([column for column in columns if column.kind == "text"] or [z])
    names = dict(zip("xzyg", (quoted_name(column.name) for column in (x, z, y, g)), strict=True))
    value = random.choice([float(each) for each in x.values[:50] if each == each] or [0])
    return template.format(**names, n=value, level=quoted_label(random.choice(g.levels or ["a"])))
