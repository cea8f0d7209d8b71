"""Steps and splines as R's cut, bs and ns make them, with knots from the training rows."""

from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.derived import Recipe
from regression_studio.data.table import Table
from regression_studio.expressions.parsing import ExpressionError
from regression_studio.expressions.tree import Apply, Name, Node, Number
from regression_studio.formulas.atoms import Atom, Shape

_BLOCK_ROWS = 16_384
_WIDEST_RANGE = 1e25  # whose powers, and their reciprocals, a float still holds


@dataclass(frozen=True, eq=False)
class Spline:
    """Functions that are a polynomial before the first break, and from each break on."""

    breaks: Floats
    weights: Floats
    """By function, power and piece. The powers are of the distance from the piece's break."""

    @property
    def origins(self) -> Floats:
        return np.r_[self.breaks[0], self.breaks]

    def values(self, x: Floats, which: slice = slice(None)) -> Floats:
        """A line for each function."""
        weights, origins = self.weights[which], self.origins
        out = np.empty((len(weights), len(x)))
        with np.errstate(all="ignore"):
            for start in range(0, len(x), _BLOCK_ROWS):
                block = slice(start, start + _BLOCK_ROWS)
                piece = (
                    (x[block] >= self.breaks[:, None]).sum(axis=0, dtype=np.uint16).astype(np.intp)
                )
                distance = x[block] - origins[piece]
                for line, (*lower, highest) in zip(out[:, block], weights, strict=True):
                    highest.take(piece, out=line, mode="clip")
                    for power in reversed(lower):
                        line *= distance
                        line += power.take(piece, mode="clip")
        return out

    def tree(self, weights: Floats, x: Node) -> Node:
        """The function with these weights by power and piece, as an expression."""
        bounds, parts = [None, *self.breaks.tolist(), None], list[Node]()
        for (low, high), origin, powers in zip(
            pairwise(bounds), self.origins.tolist(), weights.T, strict=True
        ):
            if powers.any():
                distance = Apply("-", (x, Number(origin)))
                *lower, highest = np.trim_zeros(powers, "b").tolist()
                part: Node = Number(highest)
                for weight in reversed(lower):
                    part = Apply("*", (distance, part))
                    part = Apply("+", (Number(weight), part)) if weight else part
                for sign, bound in (("<", high), (">=", low)):
                    if bound is not None:
                        part = Apply("*", (Apply(sign, (x, Number(bound))), part))
                parts.append(part)
        return _sum(parts or [Apply("*", (Number(0.0), x))])


@dataclass(frozen=True, eq=False)
class SplineRecipe(Recipe):
    """One of a spline's functions. Its tree says the same as `values`, for the exports."""

    spline: Spline = field(kw_only=True)
    position: int = field(kw_only=True)

    def values(self, table: Table) -> Floats:
        x = table.by_name[self.sources[0]].values
        return self.spline.values(x, slice(self.position, self.position + 1))[0]


def spline_recipes(atom: Atom, name: str, source: str, training: Floats) -> list[SplineRecipe]:
    spline = _spline(atom, training)
    return [
        SplineRecipe(f"{name}[{j + 1}]", spline.tree(each, Name(source)), spline=spline, position=j)
        for j, each in enumerate(spline.weights)
    ]


def steps_recipe(atom: Atom, name: str, source: str, training: Floats) -> Recipe:
    """Equal steps, each closed on the right. The outer ones go on beyond the data."""
    low, high = _extent(atom, training)
    breaks = np.linspace(low, high, atom.pieces + 1)
    breaks[[0, -1]] += np.array([-1, 1]) * (high - low) / 1000
    spellings = ([f"{each:.{digits}g}" for each in breaks.tolist()] for digits in range(3, 18))
    plain = (each for each in spellings if len(set(each)) == len(each))
    if not (ends := next(plain, None)):
        raise ExpressionError("These values are too close together to cut.", atom.span)
    labels = tuple(f"({start},{end}]" for start, end in pairwise(ends))
    passed = [Apply(">", (Name(source), Number(each))) for each in breaks[1:-1].tolist()]
    return Recipe(name, _sum(list(passed)), labels)


def _sum(parts: list[Node]) -> Node:
    return reduce(lambda total, part: Apply("+", (total, part)), parts)


def _extent(atom: Atom, training: Floats) -> tuple[float, float]:
    low, high = atom.boundary or (float(training.min()), float(training.max()))
    if low == high:
        cause = f"{atom.text} needs values that vary, but every row to fit has {low:g}."
        raise ExpressionError(cause, atom.span)
    if not 1 / _WIDEST_RANGE < high - low < _WIDEST_RANGE:
        cause = f"The values in {atom.text} span {high - low:.3g}. Use units that are nearer 1."
        raise ExpressionError(cause, atom.span)
    return low, high


def _spline(atom: Atom, training: Floats) -> Spline:
    (low, high), knots, order = _extent(atom, training), np.array(atom.knots), atom.degree + 1
    if stray := [knot for knot in atom.knots if not low <= knot <= high]:
        cause = f"The knot {stray[0]:g} lies outside the values to fit, {low:g} to {high:g}."
        raise ExpressionError(cause, atom.span)
    inside = training[(training >= low) & (training <= high)] if atom.boundary else training
    if atom.pieces > 1:
        if not len(inside):
            raise ExpressionError("No value to fit lies between the boundary knots.", atom.span)
        knots = _quantiles(inside, np.linspace(0, 1, atom.pieces + 1)[1:-1])
    every = np.r_[[low] * order, knots, [high] * order]
    breaks = np.unique(every)
    # The last piece starts at the boundary itself, so that what is 0 there is exactly 0.
    spans = every.searchsorted(breaks[:-1], "right") - 1
    pieces = zip([spans[0], *spans, spans[-1]], [low, *breaks], strict=True)
    weights = np.stack([_b_splines(every, order, *piece) for piece in pieces], axis=2)[1:]
    if atom.shape is Shape.NATURAL_SPLINE:
        bends = weights[:, 2, [0, -1]] + 0.0
        weights = np.tensordot(np.linalg.qr(bends, "complete").Q[:, 2:], weights, (0, 0))
        weights[:, 2:, [0, -1]] = 0.0
    return Spline(breaks, weights)


def _quantiles(values: Floats, shares: Floats) -> Floats:
    """As np.quantile, whose partial sort takes three times as long as a whole one."""
    ordered, (fractions, places) = np.sort(values), np.modf(shares * (len(values) - 1))
    below, above = (ordered.take(places.astype(np.intp) + k, mode="clip") for k in (0, 1))
    return below + fractions * (above - below)


def _b_splines(knots: Floats, order: int, span: int, origin: float) -> Floats:
    """Each B-spline after knot `span`, in powers of x - origin, by the Cox-de Boor recursion."""
    weights = np.zeros((len(knots) - 1, order))
    weights[span, 0] = 1.0
    for degree in range(1, order):
        widths = (knots[degree:] - knots[:-degree])[:, None]
        shares = weights / np.where(widths > 0, widths, 1.0)
        raised = np.roll(shares, 1, axis=1)
        rising = raised + (origin - knots[:-degree, None]) * shares
        falling = (knots[degree:, None] - origin) * shares - raised
        weights = rising[:-1] + falling[1:]
    return weights
