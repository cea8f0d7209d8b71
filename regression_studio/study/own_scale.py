"""The way back from a transformed target, such as log(y), to the column that it is made from.

A monotone transformation carries quantiles over but not means, so what comes back is a median.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regression_studio.arrays import Floats, Ints
from regression_studio.data.derived import Recipe
from regression_studio.data.table import Table
from regression_studio.expressions.tree import Apply, Name, Node, Number, evaluate, names_in
from regression_studio.expressions.writing import as_text

_Inverse = Callable[[Floats], Floats]

# A value that the function cannot take goes to the nearer end of its range.
_INVERSES: dict[str, _Inverse] = {
    "neg": np.negative,
    "log": np.exp,
    "log10": lambda z: 10.0**z,
    "sqrt": lambda z: np.maximum(z, 0) ** 2,
    "exp": lambda z: np.log(np.maximum(z, 0)),
    "tanh": lambda z: np.arctanh(np.clip(z, -1, 1)),
    "atan": lambda z: np.where(abs(z) >= np.pi / 2, z * np.inf, np.tan(z)),
}


@dataclass(frozen=True, eq=False)
class OwnScale:
    column: str
    inverses: Sequence[_Inverse]
    """From the outermost operation in."""

    def values(self, transformed: ArrayLike) -> Floats:
        """Infinite where the transformation has no way back, as 1/y has none from 0."""
        values = np.asarray(transformed, float)
        with np.errstate(all="ignore"):
            for inverse in self.inverses:
                values = inverse(values)
        return values

    def limits(self, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
        ends = self.values(low), self.values(high)
        return np.minimum(*ends), np.maximum(*ends)


def own_scale(recipe: Recipe, table: Table, rows: Ints) -> OwnScale | None:
    """None unless the recipe is monotone in one column of numbers, over these rows."""
    node, name, inverses = recipe.tree, recipe.sources[0], []
    if len(recipe.sources) > 1 or table.by_name[name].kind != "number":
        return None
    values = table.by_name[name].values[rows]
    ends = {name: np.array([values.min(), values.max()])}
    while not isinstance(node, Name):
        if not isinstance(node, Apply) or not (found := _undone(node, ends)):
            return None
        node = found[0]
        inverses.append(found[1])
    return OwnScale(name, inverses) if inverses else None


def _undone(node: Apply, ends: dict[str, Floats]) -> tuple[Node, _Inverse] | None:
    """The operand that varies, and how to get it from the node's value."""
    match node:
        case Apply(function, (inner,)) if function in _INVERSES:
            return inner, _INVERSES[function]
        case Apply("/", (part, Apply("-", (Number(whole), again)))) if names_in(part):
            is_odds = as_text(part) == as_text(again) and evaluate(part, ends).max() < whole
            return (part, lambda z: whole / (1 + 1 / np.maximum(z, -1))) if is_odds else None
        case Apply(sign, (a, b)) if bool(names_in(a)) != bool(names_in(b)):
            inner, constant = (a, b) if names_in(a) else (b, a)
            inverse = _arithmetic(sign, float(evaluate(constant, {})), inner is a, inner, ends)
            return (inner, inverse) if inverse else None
    return None


def _arithmetic(
    sign: str, c: float, constant_last: bool, inner: Node, ends: dict[str, Floats]
) -> _Inverse | None:
    match sign, constant_last:
        case "+", _:
            return lambda z: z - c
        case "-", _:
            return lambda z: z + c if constant_last else c - z
        case "*", _ if c:
            return lambda z: z / c
        case "/", True:
            return lambda z: z * c
        case "/", False if c and (reciprocal := _root(-1, evaluate(inner, ends))):
            return lambda z: reciprocal(z / c)
        case "^", True if c:
            return _root(c, evaluate(inner, ends))
        case "^", False if 0 < c != 1:
            return lambda z: np.log(np.maximum(z, 0)) / np.log(c)
    return None


def _root(power: float, ends: Floats) -> _Inverse | None:
    """On the side of 0 that holds the base's values. Only an odd power is monotone across 0."""
    if power > 0 and power % 2 == 1:
        return lambda z: np.sign(z) * abs(z) ** (1 / power)
    if ends.min() >= 0:
        return lambda z: abs(np.maximum(z, 0)) ** (1 / power)
    if ends.max() <= 0 and power % 1 == 0:
        return lambda z: -(abs(np.maximum((-1) ** power * z, 0)) ** (1 / power))
    return None
