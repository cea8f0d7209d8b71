"""The right side of a typed equation, as a function of its parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import RowIndex, Rows
from regression_studio.expressions.program import Program
from regression_studio.expressions.tree import Node
from regression_studio.lazy import lazy

Columns = Mapping[str, Floats]


class Curve:
    """θ has the parameters along its last axis. Any axes before it come before the rows' too."""

    def __init__(self, tree: Node, parameters: tuple[str, ...], columns: tuple[str, ...]) -> None:
        self.tree, self.parameters, self.columns = tree, parameters, columns
        self._program = program = Program()
        self._value = program.add(tree)
        self._slopes = tuple(program.derivative(self._value, name) for name in parameters)
        self.linear: list[int] = []
        """The parameters that can be solved for exactly, once the others are given."""
        for j, name in enumerate(parameters):
            held = {name, *(parameters[k] for k in self.linear)}
            steps = name in program.names(self._value) and self._slopes[j] == 0
            if not steps and all(
                held.isdisjoint(program.names(self._slopes[k])) for k in [*self.linear, j]
            ):
                self.linear.append(j)
        self.nonlinear = [j for j in range(len(parameters)) if j not in self.linear]

    def values(self, theta: Floats, columns: Columns) -> Floats:
        (value,) = self._program.run((self._value,), self._bound(theta, columns))
        return np.broadcast_to(value, _shape(theta, columns))

    def with_slopes(
        self, theta: Floats, columns: Columns, which: Sequence[int] | None = None
    ) -> tuple[Floats, Floats]:
        """The values, and the Jacobian's columns for these parameters or for all."""
        places = self._slopes if which is None else tuple(self._slopes[j] for j in which)
        value, *slopes = self._program.run((self._value, *places), self._bound(theta, columns))
        shape = _shape(theta, columns)
        return np.broadcast_to(value, shape), _stacked(slopes, shape)

    def curvature(self, theta: Floats, columns: Columns, weights: Floats) -> Floats:
        """Σ weight × the row's second derivatives."""
        program, places = self._second
        seconds = _stacked(program.run(places, self._bound(theta, columns)), weights.shape)
        total = np.zeros((len(theta), len(theta)))
        total[np.tril_indices(len(theta))] = weights @ seconds
        return total + np.tril(total, -1).T

    def slope_tree(self, parameter: int, most: int) -> Node | None:
        """∂f/∂θ written out, unless that takes more than `most` nodes."""
        return self._program.tree(self._slopes[parameter], most)

    @lazy
    def _second(self) -> tuple[Program, tuple[int, ...]]:
        program, names = Program(), self.parameters
        value = program.add(self.tree)
        slopes = [program.derivative(value, name) for name in names]
        pairs = zip(*np.tril_indices(len(names)), strict=True)
        return program, tuple(program.derivative(slopes[j], names[k]) for j, k in pairs)

    def _bound(self, theta: Floats, columns: Columns) -> dict[str, Any]:
        return {**columns, **{name: theta[..., j, None] for j, name in enumerate(self.parameters)}}


def columns_of(curve: Curve, rows: Rows, which: RowIndex) -> Columns:
    """The rows' variables are the curve's columns, in order."""
    return {name: rows.variable(j, which) for j, name in enumerate(curve.columns)}


def _shape(theta: Floats, columns: Columns) -> tuple[int, ...]:
    return *theta.shape[:-1], len(next(iter(columns.values())))


def _stacked(slopes: list[Any], shape: tuple[int, ...]) -> Floats:
    """An undefined slope of a finite value, as of x^b at x = 0, is the limit 0."""
    stack = np.empty((*shape[:-1], len(slopes), shape[-1]))
    for j, slope in enumerate(slopes):
        stack[..., j, :] = slope
    if not np.isfinite(stack).all():
        stack[~np.isfinite(stack)] = 0.0
    return stack.swapaxes(-1, -2)
