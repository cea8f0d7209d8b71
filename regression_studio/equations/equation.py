"""A typed equation, read against a table: which names are columns, and which are parameters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.derived import label_comparison
from regression_studio.data.table import Table
from regression_studio.design.rows import ALL, Rows
from regression_studio.equations.curve import Curve, columns_of
from regression_studio.expressions.parsing import ExpressionError, checked, parse_syntax
from regression_studio.expressions.tree import (
    COMPARISONS,
    Apply,
    Label,
    Name,
    Node,
    Number,
    evaluate,
    names_in,
    rewritten,
    walk,
)
from regression_studio.expressions.writing import as_text
from regression_studio.formulas.atoms import Atom, Shape, read_expression, term_text
from regression_studio.formulas.formula import Formula
from regression_studio.limits import MAX_PARAMETERS
from regression_studio.text.numbers import number
from regression_studio.text.phrases import first_few, shorten

_MOST_DECADES = 280
_FAR = 2  # from 0, in ranges of the column
_FORM = "An equation has the target, then =, then the curve: y = a * exp(-x / tau)."


@dataclass(frozen=True, eq=False)
class Equation:
    curve: Curve
    inputs: Formula
    """The left side, with a term for each of the curve's columns, in order."""
    right: Node
    """As it was typed. In the curve, each comparison with a label has become a column."""

    @property
    def near_misses(self) -> dict[str, str]:
        """The parameters that differ from a column only in case, with that column."""
        return _near_misses(self.curve.parameters, self.inputs.table)

    def undefined(self, rows: Rows, theta: Floats | None = None) -> ExpressionError:
        """Blames the smallest part that has no finite value on some row, at θ or whatever θ is."""
        curve, columns = self.curve, columns_of(self.curve, rows, ALL)
        trial = np.full(len(curve.parameters), 1.1) if theta is None else theta
        failing = np.flatnonzero(~np.isfinite(curve.values(trial, columns)))[:1]
        values = {name: column[failing] for name, column in columns.items()}
        values |= dict(zip(curve.parameters, trial, strict=True))
        parts = [n for n in walk(curve.tree) if not np.isfinite(evaluate(n, values)).all()]
        if not len(failing) or not parts:
            cause = "The values are so large that their squares cannot be represented."
            return ExpressionError(cause, self.right.span)
        part = min(parts, key=lambda node: not set(names_in(node)) <= set(columns))
        place = f"row {rows.table_rows[failing[0]] + 1:,}"
        if used := [name for name in names_in(part) if name in columns]:
            place += ", where " + ", ".join(f"{n} = {number(values[n][0])}" for n in used)
        if theta is not None:
            remedy = "That is at the starting θ. Give another, or none."
        elif set(names_in(part)) <= set(columns):
            remedy = "Exclude such rows, or change the equation."
        else:
            remedy = (
                "No parameters were found that give it one. Exclude such rows, or give a start."
            )
        cause = f"{shorten(as_text(part), 60)} has no finite value in {place}. {remedy}"
        return ExpressionError(cause, part.span)

    def out_of_range(
        self, rows: Rows, theta: Floats, holds_back: Callable[[str], bool]
    ) -> ExpressionError | None:
        """Where θ falls short of the best fit because a column is far from 0, as for
        a * exp(k * x) on timestamps. It runs into the end of the floats, or rounding stalls it."""
        at_the_end = abs(np.log10(abs(np.where(theta, theta, 1.0)))).max() >= _MOST_DECADES
        for name, values in columns_of(self.curve, rows, ALL).items():
            if not (offset := abs(values).min()) > (spread := np.ptp(values)) > 0:
                continue
            if at_the_end or (offset > _FAR * spread and holds_back(name)):
                origin = round(float(values.min()), -int(np.log10(spread) // 1))
                moved = Apply("-" if origin > 0 else "+", (Name(name), Number(abs(origin))))
                cause = (
                    f"The best fit is out of reach, since “{name}” is far from 0 for its range. "
                    f"Write ({as_text(moved)}) in its place."
                )
                places = (n for n in walk(self.right) if isinstance(n, Name) and n.name == name)
                return ExpressionError(cause, next(places, self.right).span)
        return None


def is_equation(text: str) -> bool:
    """Whether a text for the formula box is meant as an equation."""
    return "=" in text and "~" not in text


def sides(text: str) -> tuple[Node, Node]:
    match parse_syntax(text):
        case Apply("==", (left, right)):
            return left, checked(right)
    raise ExpressionError(_FORM, (0, len(text)))


def read_equation(text: str, table: Table) -> Equation:
    left_side, right = sides(text)
    tree = read_expression(left_side, table)
    if isinstance(tree, Name) and table.by_name[tree.name].kind == "text":
        raise ExpressionError(
            f"“{tree.name}” holds text, and an equation gives numbers.", tree.span
        )
    left = Atom(term_text(tree), Shape.PLAIN, tree, left_side.span)
    inputs = Formula(table, left, (), False, (), ())
    atoms: dict[str, Atom] = {}

    def as_column(node: Node) -> Node:
        compared = isinstance(node, Apply) and node.operation in COMPARISONS
        if compared and any(_is_text(each, table) for each in walk(node)):
            inner = read_expression(node, table)
            assert label_comparison(inner)
            atom = Atom(term_text(inner), Shape.PLAIN, inner, node.span)
            atoms[inputs.column_name(atom)] = atom
            return Name(inputs.column_name(atom), span=node.span)
        return node

    tree = rewritten(right, as_column)
    for node in walk(tree):
        if isinstance(node, Name) and node.name == inputs.target_name:
            raise ExpressionError(f"“{node.name}” cannot be on both sides.", node.span)
        if isinstance(node, Name) and node.name in table.by_name:
            read_expression(Apply("neg", (node,)), table)  # which refuses text
            atoms.setdefault(node.name, Atom(term_text(node), Shape.PLAIN, node, node.span))
        elif isinstance(node, Apply) and node.operation == "pi" and "pi" in table.by_name:
            read_expression(node, table)  # which asks whether the column is meant
    columns = tuple(name for name in names_in(tree) if name in atoms)
    parameters = tuple(name for name in names_in(tree) if name not in atoms)
    if cause := _fault(parameters, columns, table):
        raise ExpressionError(cause, right.span)
    used = tuple(atoms[name] for name in columns)
    inputs = Formula(table, left, tuple((atom,) for atom in used), False, (), used)
    return Equation(Curve(tree, parameters, columns), inputs, right)


def _is_text(node: Node, table: Table) -> bool:
    column = table.by_name.get(node.name) if isinstance(node, Name) else None
    return isinstance(node, Label) or (column is not None and column.kind == "text")


def _fault(parameters: tuple[str, ...], columns: tuple[str, ...], table: Table) -> str | None:
    if not columns:
        for name, column in _near_misses(parameters, table).items():
            return f"The right side uses no column. Did you mean “{column}” for “{name}”?"
        return f"The right side uses no column. The columns are: {first_few(table.names, 8)}."
    if not parameters:
        return "There is no parameter to fit. Any name that is not a column is one: y = a * x."
    if len(parameters) > MAX_PARAMETERS:
        return f"This has {len(parameters)} parameters. The limit is {MAX_PARAMETERS}."
    return None


def _near_misses(parameters: tuple[str, ...], table: Table) -> dict[str, str]:
    folded = {name.casefold(): name for name in table.names}
    return {name: folded[name.casefold()] for name in parameters if name.casefold() in folded}
