"""Expressions and their exact derivatives as one list of steps, in which nothing is done twice."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from regression_studio.expressions.tree import Apply, Name, Node, Number, fold, operate

ZERO, ONE = 0, 1
_Step = tuple[str, Any]
"""A "number" and its value, a "name" and that name, or an operation and its operands' places."""


class Program:
    """A value is known by its place in the list. Building is for one thread; running is for any."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []
        self._places: dict[_Step, int] = {}
        self._names: list[frozenset[str]] = []
        self._plans: dict[tuple[int, ...], list[int]] = {}
        self._number(0.0), self._number(1.0)

    def add(self, tree: Node, known: Mapping[str, int] | None = None) -> int:
        """A name in `known` stands for the value at that place."""

        def visit(node: Node, operands: Sequence[int]) -> int:
            if isinstance(node, Name):
                if known and node.name in known:
                    return known[node.name]
                return self._place(("name", node.name), frozenset([node.name]))
            if isinstance(node, Number):
                return self._number(node.value)
            assert isinstance(node, Apply)
            if node.operation in ("min", "max"):
                return reduce(lambda a, b: self._apply(node.operation, a, b), operands)
            return self._apply(node.operation, *operands)

        return fold(tree, visit)

    def names(self, place: int) -> frozenset[str]:
        """Those that this value depends on."""
        return self._names[place]

    def derivative(self, place: int, name: str) -> int:
        found: dict[int, int] = {}
        for each in self._plan((place,)):
            operation, operands = self._steps[each]
            if name not in self._names[each] or operation == "name":
                found[each] = ONE if operands == name else ZERO
            else:
                found[each] = self._chain(each, [found[operand] for operand in operands])
        return found[place]

    def run(self, places: tuple[int, ...], values: Mapping[str, Any]) -> list[Any]:
        """The values broadcast together. What is undefined is not finite."""
        found: dict[int, Any] = {}
        with np.errstate(all="ignore"):
            for each in self._plan(places):
                operation, given = self._steps[each]
                if operation == "name":
                    found[each] = values[given]
                elif operation == "number":
                    found[each] = np.float64(given)
                else:
                    found[each] = operate(operation, [found[operand] for operand in given])
        return [found[place] for place in places]

    def tree(self, place: int, most: int) -> Node | None:
        """None if, written out, it would have more than `most` nodes."""
        nodes: dict[int, tuple[Node, int]] = {}
        for each in self._plan((place,)):
            operation, given = self._steps[each]
            if operation in ("name", "number"):
                nodes[each] = Name(given) if operation == "name" else Number(given), 1
            else:
                size = 1 + sum(nodes[operand][1] for operand in given)
                nodes[each] = Apply(operation, tuple(nodes[o][0] for o in given)), size
        return nodes[place][0] if nodes[place][1] <= most else None

    def _plan(self, places: tuple[int, ...]) -> list[int]:
        if places not in self._plans:
            needed = set(places)
            for each in range(max(places, default=-1), -1, -1):
                if each in needed and self._steps[each][0] not in ("name", "number"):
                    needed.update(self._steps[each][1])
            self._plans[places] = sorted(needed)
        return self._plans[places]

    def _place(self, step: _Step, names: frozenset[str]) -> int:
        if step not in self._places:
            self._places[step] = len(self._steps)
            self._steps.append(step)
            self._names.append(names)
        return self._places[step]

    def _number(self, value: float) -> int:
        return self._place(("number", value), frozenset())

    def _apply(self, operation: str, *operands: int) -> int:
        return self._place((operation, operands), frozenset().union(*map(self.names, operands)))

    def _sum(self, a: int, b: int) -> int:
        if self._steps[b][0] == "neg":
            return self._difference(a, self._steps[b][1][0])
        return b if a == ZERO else a if b == ZERO else self._apply("+", a, b)

    def _difference(self, a: int, b: int) -> int:
        return a if b == ZERO else self._negative(b) if a == ZERO else self._apply("-", a, b)

    def _negative(self, a: int) -> int:
        operation, operands = self._steps[a]
        return a if a == ZERO else operands[0] if operation == "neg" else self._apply("neg", a)

    def _product(self, a: int, b: int, operation: str = "*") -> int:
        if a == ZERO or (b == ZERO and operation == "*"):
            return ZERO
        if self._steps[a][0] == "neg":
            return self._negative(self._product(self._negative(a), b, operation))
        if self._steps[b][0] == "neg":
            return self._negative(self._product(a, self._negative(b), operation))
        return (
            a if b == ONE else b if (a, operation) == (ONE, "*") else self._apply(operation, a, b)
        )

    def _chain(self, place: int, slopes: list[int]) -> int:
        """The derivative of a step, from those of its operands."""
        operation, (a, *rest) = self._steps[place]
        times, apply, (da, *others) = self._product, self._apply, slopes
        if not rest:
            return self._negative(da) if operation == "neg" else self._of_function(place, a, da)
        b, db = rest[0], others[0]
        if operation in ("+", "-"):
            return self._sum(da, db) if operation == "+" else self._difference(da, db)
        if operation == "*":
            return self._sum(times(da, b), times(a, db))
        if operation == "/":
            return times(self._difference(da, times(place, db)), b, "/")
        if operation == "^":
            kind, power = self._steps[b]
            less = self._number(power - 1) if kind == "number" else self._difference(b, ONE)
            lowered = ONE if less == ZERO else a if less == ONE else apply("^", a, less)
            by_power = times(times(place, apply("log", a)), db)
            return self._sum(times(times(b, lowered), da), by_power)
        if operation in ("min", "max"):
            first, second = ("<=", ">") if operation == "min" else (">=", "<")
            return self._sum(times(apply(first, a, b), da), times(apply(second, a, b), db))
        return ZERO  # a condition is flat wherever it has a slope at all

    def _of_function(self, place: int, a: int, da: int) -> int:
        times, apply, two = self._product, self._apply, self._number(2.0)
        match self._steps[place][0]:
            case "exp":
                return times(place, da)
            case "log":
                return times(da, a, "/")
            case "log10":
                return times(da, times(a, apply("log", self._number(10.0))), "/")
            case "sqrt":
                return times(da, times(two, place), "/")
            case "abs":
                return times(apply("-", apply(">=", a, ZERO), apply("<", a, ZERO)), da)
            case "sin":
                return times(apply("cos", a), da)
            case "cos":
                return self._negative(times(apply("sin", a), da))
            case "tan":
                return times(apply("+", ONE, apply("^", place, two)), da)
            case "tanh":
                return times(apply("-", ONE, apply("^", place, two)), da)
            case "atan":
                return times(da, apply("+", ONE, apply("^", a, two)), "/")
        return ZERO
