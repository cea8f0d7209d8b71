"""Random values for an equation's parameters, of the sizes that its columns make plausible.

Each parameter's unit follows from the equation: what is added must share a unit, and what goes into
exp or sin has none. So the guesses follow any change of the columns' units.
"""

from collections.abc import Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.equations.curve import Columns, Curve
from regression_studio.expressions.tree import (
    COMPARISONS,
    Apply,
    Name,
    Node,
    evaluate,
    fold,
    names_in,
    walk,
)

_HINT = 1e-3  # the weight of a rule that is only usual, such as that a log's argument has no unit


def units(curve: Curve) -> Floats:
    """For each parameter, the power of each column's unit in its own, and last that of y's."""
    return np.linalg.lstsq(*_rules(curve))[0][: len(curve.parameters)]


def certain_units(curve: Curve) -> list[list[int] | None]:
    """The same where they are whole, and the equation leaves no choice: not for a in a * x^b."""
    system, sides = _rules(curve)
    inverse = np.linalg.pinv(system)
    powers, is_settled = inverse @ sides, np.isclose((inverse @ system).diagonal(), 1.0)
    is_whole = abs(powers - powers.round()).max(axis=1) < 1e-3
    return [
        powers[j].round().astype(int).tolist() if is_settled[j] and is_whole[j] else None
        for j in range(len(curve.parameters))
    ]


def _rules(curve: Curve) -> tuple[Floats, Floats]:
    """Linear equations in the powers: those of the parameters, and then of other parts."""
    names = (*curve.columns, None, *curve.parameters)
    known, spare = len(curve.columns) + 1, sum(1 for _ in walk(curve.tree))
    identity = np.eye(len(names) + spare)
    unknowns, none = iter(identity[len(names) :]), 0 * identity[0]
    rules: list[Floats] = []

    def visit(node: Node, operands: Sequence[Floats]) -> Floats:
        if not isinstance(node, Apply) or not operands:
            return identity[names.index(node.name)] if isinstance(node, Name) else none
        operation, (first, *rest) = node.operation, operands
        if operation in ("+", "-", "min", "max", *COMPARISONS):
            rules.extend(first - other for other in rest)
            return none if operation in COMPARISONS else first
        if operation in ("*", "/"):
            return first + rest[0] * (1 if operation == "*" else -1)
        if operation in ("neg", "abs", "sqrt"):
            return first / 2 if operation == "sqrt" else first
        if operation == "^" and not names_in(node.operands[1]):
            return first * np.clip(np.nan_to_num(evaluate(node.operands[1], {})), -20, 20)
        rules.extend([first * (_HINT if operation in ("^", "log", "log10") else 1), *rest])
        return next(unknowns) if operation == "^" else none

    rules.append(fold(curve.tree, visit) - identity[known - 1])
    system = np.array(rules)
    return system[:, known:], -system[:, :known]


def in_a_wave(curve: Curve) -> list[int]:
    """The parameters inside a sine, cosine or tangent."""
    waves = (
        n for n in walk(curve.tree) if isinstance(n, Apply) and n.operation in ("sin", "cos", "tan")
    )
    inside = {name for wave in waves for name in names_in(wave)}
    return [j for j, name in enumerate(curve.parameters) if name in inside]


class Guesser:
    def __init__(self, curve: Curve, columns: Columns, y: Floats) -> None:
        self._sources = [*(columns[name] for name in curve.columns), y]
        self._count, self._nonlinear = len(curve.parameters), curve.nonlinear
        self.units, self.waves = units(curve).round(2), in_a_wave(curve)
        self._random = np.random.default_rng(0)

    @property
    def phases(self) -> list[int]:
        return [j for j in self.waves if not self.units[j].any()]

    def draw(self, count: int) -> Floats:
        """The linear parameters are left at 0, to be solved for."""
        thetas = np.zeros((count, self._count))
        with np.errstate(all="ignore"):
            for j in self._nonlinear:
                thetas[:, j] = self._wave(j, count) if j in self.waves else self._any(j, count)
        return thetas

    def redraw(self, best: Floats, count: int) -> Floats:
        """The best so far, with a few of its parameters drawn afresh in each."""
        share = self._random.choice([0.25, 0.5], (count, 1))
        return np.where(self._random.random((count, self._count)) < share, self.draw(count), best)

    def _any(self, parameter: int, count: int) -> Floats:
        random, powers = self._random, self.units[parameter]
        spread = 0.5 if powers.any() else 1.5
        values = 10 ** random.uniform(-spread, spread, count) * random.choice([1, 1, -1], count)
        # Some ignore the unit, which a constant in the equation can have put wrong.
        stray = random.random(count) < 0.1
        for k, source in enumerate(self._sources):
            if powers[k] or k < len(self._sources) - 1:
                power = np.where(stray, random.integers(-2, 3, count), powers[k])
                values *= self._sizes(source, count) ** power
        if np.count_nonzero(powers) == 1 == powers.max():  # perhaps a place, not a width
            source = self._sources[int(powers.argmax())]
            places = np.quantile(source, random.random(count)) * random.choice(
                [1] * 7 + [-1], count
            )
            return np.where(random.random(count) < 0.4, places, values)
        return values

    def _sizes(self, source: Floats, count: int) -> Floats:
        random, extent = self._random, np.ptp(source) or 1.0
        sizes = np.where(random.random(count) < 0.7, extent, abs(random.choice(source, count)))
        return np.where(sizes > 0, sizes, extent) * 10 ** random.uniform(-2, 0.7, count)

    def _wave(self, parameter: int, count: int) -> Floats:
        """A phase; or a frequency or period, up to the fastest that the rows could show."""
        random, powers = self._random, self.units[parameter]
        if not powers.any():
            return random.uniform(-np.pi, np.pi, count)
        source = self._sources[int(abs(powers).argmax())]
        fastest = np.pi * max(len(np.unique(source)) - 1, 1)
        # Some are in radians and some in cycles; slow waves are the more common.
        turns = fastest * random.random(count) ** random.choice([1, 2], count)
        rates = turns / random.choice([1, 2 * np.pi], count) / (np.ptp(source) or 1.0)
        return rates ** -powers.sum()
