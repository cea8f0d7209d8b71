"""The tree of an expression, its operations, and ways to walk it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from regression_studio.arrays import Floats

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Node:
    span: tuple[int, int] = field(default=(0, 0), kw_only=True)
    """Where it stands in the text, as the bounds of a slice."""


@dataclass(frozen=True, eq=False)
class Number(Node):
    value: float


@dataclass(frozen=True, eq=False)
class Label(Node):
    text: str


@dataclass(frozen=True, eq=False)
class Name(Node):
    name: str


@dataclass(frozen=True, eq=False)
class Apply(Node):
    """An operator or a function. A minus sign is "neg", and "pi" has no operands."""

    operation: str
    operands: tuple[Node, ...] = ()


BINDING = {
    **{"~": 1, "or": 2, "and": 3, "not": 4},
    **dict.fromkeys(("<", "<=", "==", "!=", ">=", ">"), 5),
    **{"+": 6, "-": 6, "*": 7, "/": 7, "%in%": 8, ":": 9, "neg": 10, "^": 11},
}
"""How tightly each operator holds its operands. Only formulas have ~, : and %in%."""

COMPARISONS = {
    **{"<": np.less, "<=": np.less_equal, "==": np.equal},
    **{"!=": np.not_equal, ">=": np.greater_equal, ">": np.greater},
}
FUNCTIONS: dict[str, np.ufunc] = {
    **{name: getattr(np, name) for name in ("exp", "log", "log10", "sqrt", "abs", "sin", "cos")},
    **{"tan": np.tan, "atan": np.arctan, "tanh": np.tanh, "min": np.minimum, "max": np.maximum},
}


def _known(truth: Any, *operands: Any) -> Floats:
    return np.where(reduce(np.logical_or, map(np.isnan, operands)), np.nan, truth)


_OPERATORS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "neg": np.negative},
    "^": lambda a, b: a**b,
    "pi": lambda: np.float64(np.pi),
    "not": lambda a: _known(a == 0, a),
    # As in R, one operand may settle the answer though the other is missing.
    "and": lambda a, b: np.where((a == 0) | (b == 0), 0.0, _known(1.0, a, b)),
    "or": lambda a, b: np.where((abs(a) > 0) | (abs(b) > 0), 1.0, _known(0.0, a, b)),
}


def operands_of(node: Node) -> tuple[Node, ...]:
    return node.operands if isinstance(node, Apply) else ()


def walk(tree: Node) -> Iterator[Node]:
    """Every node from left to right, each after its operands.

    Not by recursion, since a long sum is a tree as deep as it is long.
    """
    pending, found = [tree], []
    while pending:
        found.append(pending.pop())
        pending += operands_of(found[-1])
    return reversed(found)


def fold(tree: Node, visit: Callable[[Node, Sequence[Result]], Result]) -> Result:
    """`visit` is given each node, and what it returned for that node's operands."""
    results: list[Result] = []
    for node in walk(tree):
        first = len(results) - len(operands_of(node))
        results[first:] = [visit(node, results[first:])]
    return results[0]


def rewritten(tree: Node, change: Callable[[Node], Node]) -> Node:
    """With each node changed, after its operands have been."""

    def visit(node: Node, operands: Sequence[Node]) -> Node:
        return change(replace(node, operands=tuple(operands)) if isinstance(node, Apply) else node)

    return fold(tree, visit)


def names_in(tree: Node) -> tuple[str, ...]:
    """In order of first appearance."""
    return tuple(dict.fromkeys(node.name for node in walk(tree) if isinstance(node, Name)))


def is_condition(tree: Node) -> bool:
    return isinstance(tree, Apply) and tree.operation in (*COMPARISONS, "and", "or", "not")


def operate(operation: str, operands: Sequence[Any]) -> Any:
    if compare := COMPARISONS.get(operation):
        return _known(compare(*operands), *operands)
    if function := FUNCTIONS.get(operation):
        return function(*operands) if function.nin == 1 else reduce(function, operands)
    return _OPERATORS[operation](*operands)


def evaluate(tree: Node, values: Mapping[str, Floats | float]) -> Floats:
    """True is 1 and false 0. What is undefined or missing is not finite.

    Labels must have been replaced by numbers. The result may be a scalar, or one of `values`.
    """

    def visit(node: Node, operands: Sequence[Any]) -> Any:
        if isinstance(node, Name):
            return np.asarray(values[node.name], float)
        if isinstance(node, Number):
            return np.float64(node.value)
        assert isinstance(node, Apply)
        return operate(node.operation, operands)

    with np.errstate(all="ignore"):
        return np.asarray(fold(tree, visit))
