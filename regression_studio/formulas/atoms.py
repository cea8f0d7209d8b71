"""What a formula's terms multiply: a column or an expression, perhaps in poly(), bs() and so on."""

import math
from dataclasses import dataclass, replace
from enum import Enum

from regression_studio.data.derived import bound, check_labels
from regression_studio.data.table import Table
from regression_studio.expressions.parsing import ExpressionError, checked
from regression_studio.expressions.tree import (
    BINDING,
    Apply,
    Name,
    Node,
    Number,
    evaluate,
    is_condition,
    names_in,
    rewritten,
    walk,
)
from regression_studio.expressions.writing import as_text, quoted_name
from regression_studio.limits import MAX_DEGREE, MAX_LEVELS

_HIGHEST_SPLINE_DEGREE = 10


class Shape(Enum):
    PLAIN = "I"
    POWER = "^"
    POLY = "poly"
    FACTOR = "factor"
    CUT = "cut"
    B_SPLINE = "bs"
    NATURAL_SPLINE = "ns"
    OFFSET = "offset"


# Each function's arguments after the first, in R's order.
_FUNCTIONS: dict[str, tuple[Shape, tuple[str, ...]]] = {
    "poly": (Shape.POLY, ("degree", "raw")),
    **dict.fromkeys(("factor", "C", "as.factor"), (Shape.FACTOR, ())),
    "cut": (Shape.CUT, ("breaks",)),
    "bs": (Shape.B_SPLINE, ("df", "knots", "degree", "Boundary.knots")),
    "ns": (Shape.NATURAL_SPLINE, ("df", "knots", "Boundary.knots")),
    "offset": (Shape.OFFSET, ()),
}
FUNCTION_NAMES = ("I", "poly", "factor", "cut", "bs", "ns", "offset")


@dataclass(frozen=True, eq=False)
class Atom:
    text: str
    """As a formula spells it. Atoms with one text are the same."""
    shape: Shape
    inner: Node
    """The column or expression that it is a function of."""
    span: tuple[int, int] = (0, 0)
    degree: int = 1
    """Of a power, a polynomial or a spline."""
    pieces: int = 1
    """Of steps or a spline, unless the `knots` are given."""
    knots: tuple[float, ...] = ()
    boundary: tuple[float, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return names_in(self.inner)

    def as_polynomial(self, degree: int) -> "Atom":
        text = f"poly({as_text(self.inner)}, {degree})"
        return replace(self, text=text, shape=Shape.POLY, degree=degree)


def term_text(tree: Node) -> str:
    """An expression as a term, where its operators would mean something else without I()."""
    has_operator = isinstance(tree, Apply) and tree.operation in BINDING
    return f"I({as_text(tree)})" if has_operator else as_text(tree)


def read_expression(node: Node, table: Table) -> Node:
    def unwrapped(node: Node) -> Node:
        match node:
            case Apply("I", (inner,)):
                return inner
            case Apply(function) if function in _FUNCTIONS:
                cause = f"“{function}” makes a whole term, so it cannot be used here."
                raise ExpressionError(cause, node.span)
        return node

    tree = bound(checked(rewritten(node, unwrapped)), table)
    check_labels(tree, table)
    if not names_in(tree):
        raise ExpressionError("This uses no column.", node.span)
    return tree


def read_atom(node: Node, table: Table, categorical: tuple[str, ...]) -> Atom:
    def is_category(tree: Node) -> bool:
        name = tree.name if isinstance(tree, Name) else None
        return name is not None and (name in categorical or table.by_name[name].kind == "text")

    if not isinstance(node, Apply) or node.operation not in _FUNCTIONS:
        tree = read_expression(node, table)
        match tree:
            case Apply("^", (base, Number(power))) if power in range(2, MAX_DEGREE + 1):
                if not is_category(base) and not is_condition(base):
                    return Atom(term_text(tree), Shape.POWER, base, node.span, int(power))
        shape = Shape.FACTOR if is_category(tree) or is_condition(tree) else Shape.PLAIN
        return Atom(term_text(tree), shape, tree, node.span)
    shape, inner = _FUNCTIONS[node.operation][0], read_expression(node.operands[0], table)
    if shape is not Shape.FACTOR and is_category(inner):
        cause = f"“{node.operation}” needs numbers, but {as_text(inner)} holds categories."
        raise ExpressionError(cause, inner.span)
    text = as_text(Apply(shape.value, (inner,)))[:-1]
    for operand in node.operands[1:]:
        text += ", " + as_text(operand).replace(" == ", " = ")
    return _with_arguments(Atom(text + ")", shape, inner, node.span), _arguments(node))


def column_atom(name: str, span: tuple[int, int], is_category: bool) -> Atom:
    return Atom(quoted_name(name), Shape.FACTOR if is_category else Shape.PLAIN, Name(name), span)


def _arguments(call: Apply) -> dict[str, Node]:
    known, given = _FUNCTIONS[call.operation][1], dict[str, Node]()
    for operand in call.operands[1:]:
        match operand:
            case Apply("==", (Name(name), value)):
                pass
            case _:
                name, value = next((each for each in known if each not in given), ""), operand
        if name not in known or name in given:
            takes = f"a column and, once each: {', '.join(known)}" if known else "only a column"
            raise ExpressionError(f"“{call.operation}” takes {takes}.", operand.span)
        given[name] = value
    return given


def _with_arguments(atom: Atom, given: dict[str, Node]) -> Atom:
    def whole(name: str, default: int, least: int, most: int) -> int:
        values = _numbers(given[name]) if name in given else (default,)
        if len(values) > 1 or values[0] not in range(least, most + 1):
            cause = f"“{name}” must be a whole number from {least} to {most}."
            raise ExpressionError(cause, given[name].span if name in given else atom.span)
        return int(values[0])

    if atom.shape is Shape.POLY:
        if "raw" in given and as_text(given["raw"]) not in ("TRUE", "T", "FALSE", "F"):
            raise ExpressionError("“raw” must be TRUE or FALSE.", given["raw"].span)
        return atom.as_polynomial(whole("degree", 1, 1, MAX_DEGREE))
    if atom.shape is Shape.CUT:
        return replace(atom, pieces=whole("breaks", 0, 2, MAX_LEVELS))
    if atom.shape not in (Shape.B_SPLINE, Shape.NATURAL_SPLINE):
        return atom
    degree = whole("degree", 3, 1, _HIGHEST_SPLINE_DEGREE)
    least = degree if atom.shape is Shape.B_SPLINE else 1
    knots, boundary = (
        tuple(sorted(_numbers(given[name]))) if name in given else ()
        for name in ("knots", "Boundary.knots")
    )
    if boundary and (len(boundary) != 2 or boundary[0] == boundary[1]):
        raise ExpressionError("Give two different numbers.", given["Boundary.knots"].span)
    if knots and "df" in given:
        raise ExpressionError("Give a spline its df or its knots, not both.", atom.span)
    pieces = whole("df", least, least, MAX_LEVELS) - least + 1
    return replace(atom, degree=degree, pieces=pieces, knots=knots, boundary=boundary)


def _numbers(node: Node) -> tuple[float, ...]:
    """One number, or several in c(...)."""
    items = node.operands if isinstance(node, Apply) and node.operation == "c" else (node,)
    values = []
    for item in map(checked, items):
        is_constant = all(isinstance(each, Number | Apply) for each in walk(item))
        values.append(float(evaluate(item, {})) if is_constant else math.nan)
        if not math.isfinite(values[-1]):
            raise ExpressionError("A number is needed here.", item.span)
    return tuple(values)
