"""A formula, read against a table: its left side, and its terms in R's order."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from regression_studio.data.derived import Recipe, with_computed
from regression_studio.data.table import Column, Table
from regression_studio.expressions.parsing import ExpressionError, parse_syntax
from regression_studio.expressions.tree import (
    BINDING,
    Apply,
    Name,
    Node,
    Number,
    is_condition,
)
from regression_studio.formulas.atoms import (
    Atom,
    Shape,
    column_atom,
    read_atom,
    read_expression,
    term_text,
)
from regression_studio.lazy import lazy
from regression_studio.limits import MAX_TERMS

Product = tuple[Atom, ...]
"""A term of a formula."""

_MOST_PAIRS = 100 * MAX_TERMS  # that are tried in multiplying out, repeats included
_PRODUCTS = ("*", ":", "/", "%in%")
_TRUTHS = ("FALSE", "TRUE")


@dataclass(frozen=True, eq=False)
class Formula:
    table: Table
    left: Atom
    terms: tuple[Product, ...]
    intercept: bool
    offsets: tuple[Atom, ...]
    atoms: tuple[Atom, ...]
    """Those of the terms and the offsets, in order of first appearance."""
    idle_powers: tuple[str, ...] = ()
    """Such as x^2, which as in R is x crossed with itself: just x."""

    @lazy
    def columns(self) -> tuple[str, ...]:
        """Those on the right, in order of first appearance."""
        return tuple(dict.fromkeys(name for atom in self.atoms for name in atom.columns))

    @lazy
    def degree(self) -> int:
        return max((atom.degree for atom in self.atoms if atom.shape is Shape.POLY), default=1)

    @lazy
    def curved(self) -> tuple[Atom, ...]:
        """What the degree applies to: the highest poly(), or else each numeric main effect."""
        highest = [a for a in self.atoms if a.shape is Shape.POLY and a.degree == self.degree]
        alone = (term[0] for term in self.terms if len(term) == 1)
        return tuple(highest or (atom for atom in alone if atom.shape is Shape.PLAIN))

    def at_degree(self, degree: int) -> "Formula":
        if degree == self.degree:
            return self
        new = {atom: atom.as_polynomial(degree) for atom in self.curved}
        terms = tuple(tuple(new.get(atom, atom) for atom in term) for term in self.terms)
        return replace(self, terms=terms, atoms=tuple(new.get(a, a) for a in self.atoms))

    def column_name(self, atom: Atom) -> str:
        """Of the column that holds the atom's inner values."""
        name = self._inner_name(atom)
        is_both = atom.shape is Shape.FACTOR and name in self._numeric
        return self.free_name(f"factor({name})") if is_both else name

    def free_name(self, name: str) -> str:
        return self.free_name(f"I({name})") if name in self.table.by_name else name

    @lazy
    def recipes(self) -> tuple[Recipe, ...]:
        """For the columns on the right that follow from each row alone."""
        found = {}
        for atom in self.atoms:
            if (name := self.column_name(atom)) not in self.table.by_name:
                is_logical = atom.shape is Shape.FACTOR and is_condition(atom.inner)
                found[name] = Recipe(name, atom.inner, _TRUTHS if is_logical else ())
        return tuple(found.values())

    @property
    def target_name(self) -> str:
        return self._inner_name(self.left)

    @lazy
    def target_recipes(self) -> tuple[Recipe, ...]:
        inner = self.left.inner
        return () if isinstance(inner, Name) else (Recipe(self.target_name, inner),)

    @lazy
    def target(self) -> Column:
        return with_computed(self.table, self.target_recipes).by_name[self.target_name]

    def _inner_name(self, atom: Atom) -> str:
        inner = atom.inner
        return inner.name if isinstance(inner, Name) else self.free_name(term_text(inner))

    @lazy
    def _numeric(self) -> set[str]:
        return {self._inner_name(atom) for atom in self.atoms if atom.shape is not Shape.FACTOR}


def read_formula(
    text: str,
    table: Table,
    categorical: tuple[str, ...] = (),
    others: Callable[[Sequence[str]], Collection[str]] | None = None,
) -> Formula:
    """`others` gives the columns that “.” stands for, from those on the left."""
    match parse_syntax(text):
        case Apply("~", (left_side, right_side)):
            left = _read_left(left_side, table)
        case _:
            cause = "A formula has the target, then ~, then the terms: y ~ x + z."
            raise ExpressionError(cause, (0, len(text)))

    def rest() -> Iterable[str]:
        return others(left.columns) if others else (n for n in table.names if n not in left.columns)

    reader = _Reader(table, categorical, rest)
    total = reader.read(right_side)
    products = [reader.product(mask) for mask in sorted(total.masks, key=int.bit_count)]
    used = {atom for product in products for atom in product}
    atoms, target = tuple(atom for atom in reader.atoms if atom in used), term_text(left.inner)
    for atom in atoms:
        if term_text(atom.inner) == target:
            raise ExpressionError(f"“{target}” cannot be both the target and a feature.", atom.span)
    for atom in (atom for product in products if len(product) > 1 for atom in product):
        if atom.shape is Shape.OFFSET:
            raise ExpressionError("An offset can only be added, by itself.", atom.span)
    terms = tuple(each for each in products if each[0].shape is not Shape.OFFSET)
    if not terms and total.intercept is False:
        raise ExpressionError("This leaves nothing to fit.", right_side.span)
    offsets = tuple(each[0] for each in products if each[0].shape is Shape.OFFSET)
    idle = tuple(text[slice(*span)] for span in reader.idle_powers)
    return Formula(table, left, terms, total.intercept is not False, offsets, atoms, idle)


def _read_left(node: Node, table: Table) -> Atom:
    match node:
        case Apply("factor" | "C" | "as.factor", (inner,)):
            tree = read_expression(inner, table)
            return Atom(f"factor({term_text(tree)})", Shape.FACTOR, tree, node.span)
    tree = read_expression(node, table)
    return Atom(term_text(tree), Shape.PLAIN, tree, node.span)


@dataclass(frozen=True)
class _Sum:
    masks: tuple[int, ...] = ()
    """Its terms, each with a bit for every atom in it."""
    intercept: bool | None = None


class _Reader:
    """Multiplies out the right side as R's terms() does."""

    def __init__(
        self, table: Table, categorical: tuple[str, ...], rest: Callable[[], Iterable[str]]
    ) -> None:
        self._table, self._categorical, self._rest = table, categorical, rest
        self._places: dict[str, int] = {}
        self._pairs = 0
        self.atoms: list[Atom] = []
        self.idle_powers: list[tuple[int, int]] = []

    def product(self, mask: int) -> Product:
        found = []
        while mask:
            found.append(self.atoms[mask.bit_length() - 1])
            mask ^= 1 << (mask.bit_length() - 1)
        return tuple(reversed(found))

    def read(self, node: Node) -> _Sum:
        chain = []  # a loop, since a long sum would be too deep to recurse into
        while isinstance(node, Apply) and node.operation in ("+", "-", *_PRODUCTS):
            chain.append(node)
            node = node.operands[0]
        total = self._single(node)
        for link in reversed(chain):
            if link.operation in _PRODUCTS and isinstance(link.operands[1], Number):
                raise _needs_wrapping(link)
            total = self._joined(link, total, self.read(link.operands[1]))
        return total

    def _single(self, node: Node) -> _Sum:
        match node:
            case Number(0 | 1 as value):
                return _Sum(intercept=bool(value))
            case Name(".") if node.span[1] - node.span[0] == 1:
                columns = (self._table.by_name[name] for name in self._rest())
                atoms = (
                    column_atom(c.name, node.span, c.kind == "text" or c.name in self._categorical)
                    for c in columns
                )
                return _Sum(self._limited(map(self._mask, atoms), node))
            case Apply("neg", (operand,)):
                return self._joined(Apply("-", span=node.span), _Sum(), self.read(operand))
            case Apply("^", (base, Number(power))) if power >= 1 and power.is_integer():
                return self._power(node, self.read(base), int(power))
            case Apply("~"):
                raise ExpressionError("A formula has only one ~.", node.span)
        if isinstance(node, Number) or (isinstance(node, Apply) and node.operation in BINDING):
            raise _needs_wrapping(node)
        return _Sum((self._mask(read_atom(node, self._table, self._categorical)),))

    def _mask(self, atom: Atom) -> int:
        if atom.text not in self._places:
            self._places[atom.text] = len(self.atoms)
            self.atoms.append(atom)
        return 1 << self._places[atom.text]

    def _joined(self, link: Apply, left: _Sum, right: _Sum) -> _Sum:
        if link.operation in _PRODUCTS:
            if left.intercept is not None or right.intercept is not None:
                raise _needs_wrapping(link)
            if link.operation in ("/", "%in%"):
                return self._nested(link, left.masks, right.masks)
            crossed = self._crossed(left.masks, right.masks, link)
            kept = (*left.masks, *right.masks) if link.operation == "*" else ()
            return _Sum(self._limited((*kept, *crossed), link))
        adds = link.operation == "+"
        intercept = left.intercept if right.intercept is None else right.intercept == adds
        if adds:
            return _Sum(self._limited((*left.masks, *right.masks), link), intercept)
        for atom in (self.atoms[mask.bit_length() - 1] for mask in right.masks):
            if atom.shape is Shape.OFFSET:
                raise ExpressionError("Put an offset's minus sign inside its brackets.", atom.span)
        removed = set(right.masks)
        return _Sum(tuple(mask for mask in left.masks if mask not in removed), intercept)

    def _nested(self, link: Apply, left: Sequence[int], right: Sequence[int]) -> _Sum:
        if link.operation == "%in%":
            return _Sum(self._crossed(left, [reduce(or_, right, 0)], link))
        atoms = self.product(reduce(or_, (*left, *right), 0))
        if not any(atom.shape in (Shape.FACTOR, Shape.CUT) for atom in atoms):
            cause = "Between numbers “/” is unclear. To divide, write I(a / b); to nest, a + a:b."
            raise ExpressionError(cause, link.span)
        inner = self._crossed([reduce(or_, left, 0)], right, link)
        return _Sum(self._limited((*left, *inner), link))

    def _power(self, node: Node, base: _Sum, power: int) -> _Sum:
        if len(base.masks) == 1 and power > 1:
            self.idle_powers.append(node.span)
        masks = base.masks
        for _ in range(min(power, len(masks)) - 1):
            masks = self._crossed(base.masks, masks, node)
        return _Sum(masks, base.intercept)

    def _crossed(self, left: Sequence[int], right: Sequence[int], node: Node) -> tuple[int, ...]:
        self._pairs += len(left) * len(right)
        if self._pairs > _MOST_PAIRS:
            raise _too_many(node)
        return self._limited((a | b for a in left for b in right), node)

    def _limited(self, masks: Iterable[int], node: Node) -> tuple[int, ...]:
        distinct = tuple(dict.fromkeys(masks))
        if len(distinct) > MAX_TERMS:
            raise _too_many(node)
        return distinct


def _too_many(node: Node) -> ExpressionError:
    cause = f"This multiplies out to too many terms. The limit is {MAX_TERMS:,}."
    return ExpressionError(cause, node.span)


def _needs_wrapping(node: Node) -> ExpressionError:
    cause = "In a formula, arithmetic and conditions go inside I(), as in I(2 * x) or I(x > 0)."
    return ExpressionError(cause, node.span)
