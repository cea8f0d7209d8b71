"""Columns computed from other columns, and the rows that meet a condition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import msgspec
import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.cells import value_in
from regression_studio.data.levels import find_level
from regression_studio.data.numbers import number_text
from regression_studio.data.table import Column, Table, label_key
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import (
    ExpressionError,
    blaming_bare_names,
    names_used,
    parse,
)
from regression_studio.expressions.tree import (
    COMPARISONS,
    Apply,
    Label,
    Name,
    Node,
    Number,
    evaluate,
    is_condition,
    names_in,
    rewritten,
    walk,
)
from regression_studio.expressions.writing import as_text, quoted_label, quoted_name
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import first_few, shorten

_MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


class Derived(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A computed column, as it is saved."""

    name: str
    expression: str
    despite_ambiguity: bool = False
    """As in release 1.0, which did not refuse a source with ambiguous decimals or dates."""

    @property
    def sources(self) -> tuple[str, ...]:
        return names_used(self.expression)


@dataclass(frozen=True, eq=False)
class Recipe:
    """How to compute a column, with each source under the name that its table gives it."""

    name: str
    tree: Node
    labels: tuple[str, ...] = ()
    """If there are any, the tree gives a position among them."""
    despite_ambiguity: bool = False

    @lazy
    def sources(self) -> tuple[str, ...]:
        return names_in(self.tree)

    def values(self, table: Table) -> Floats:
        return _evaluated(self.tree, table)

    def column(self, table: Table) -> Column:
        """A gap in a source is a gap here; a value that is undefined is a fault."""
        sources = [table.by_name[name] for name in self.sources]
        doubts = (each.ambiguity for each in sources if not self.despite_ambiguity)
        column = Column(
            self.name,
            self.values(table),
            "text" if self.labels else "number",
            self.labels,
            ambiguity=next(filter(None, doubts), None),
        )
        gaps = [np.isnan(source.values) for source in sources if source.gap_count]
        if not gaps and column.is_plainly_finite:
            return column
        missing = reduce(np.logical_or, gaps, np.zeros(table.row_count, bool))
        undefined = ~np.isfinite(column.values) & ~missing
        faults = self._faults(table, np.flatnonzero(undefined).tolist())
        values = np.where(missing | undefined, np.nan, column.values)
        return replace(column, values=values, faults=faults)

    def _faults(self, table: Table, rows: list[int]) -> dict[int, str]:
        """The expression with each row's numbers in it: log(-2)."""
        tree = without_labels(self.tree, table)
        slots = as_text(tree, lambda name: f"{{{self.sources.index(name)}:g}}")
        cells = (table.by_name[name].values[rows].tolist() for name in self.sources)
        return {row: slots.format(*numbers) for row, *numbers in zip(rows, *cells, strict=True)}


def bound(tree: Node, table: Table) -> Node:
    """With the table's own spelling of each name, and the column first where a label is compared.

    It refuses a name that is no column, and arithmetic on text.
    """

    def bind(node: Node) -> Node:
        if isinstance(node, Name):
            try:
                return replace(node, name=table.column(node.name).name)
            except InputError as error:
                raise ExpressionError(str(error), node.span) from None
        if not isinstance(node, Apply):
            return node
        if node.operation == "pi" and "pi" in table.by_name:
            cause = "Write `pi` in backticks for the column, or the digits for the number."
            raise ExpressionError(cause, node.span)
        if node.operation in COMPARISONS:
            node = _with_label_last(node, table)
        for operand in () if label_comparison(node) else node.operands:
            require_numbers(operand, table)
        return node

    return rewritten(tree, bind)


def require_numbers(node: Node, table: Table) -> None:
    if isinstance(node, Name) and (column := table.by_name[node.name]).kind == "text":
        example = f"{quoted_name(node.name)} == {quoted_label((*column.levels, '')[0])}"
        raise ExpressionError(
            f"“{node.name}” holds text, so it can only be compared with a label: {example}.",
            node.span,
        )


def _with_label_last(node: Apply, table: Table) -> Apply:
    """A number that is compared with a text column is taken as a label."""
    mirrored = _MIRRORED.get(node.operation, node.operation)
    for sign, (first, last) in ((node.operation, node.operands), (mirrored, node.operands[::-1])):
        if isinstance(first, Name) and not names_in(last):
            if table.by_name[first.name].kind == "text" and not isinstance(last, Label):
                last = Label(number_text(float(evaluate(last, {}))), span=last.span)
            return Apply(sign, (first, last), span=node.span)
    return node


def label_comparison(node: Node) -> tuple[str, str, Label] | None:
    """The column, the sign and the label, if this node of a bound tree compares those."""
    match node:
        case Apply(sign, (Name(column), Label() as label)):
            return column, sign, label
    return None


def without_labels(tree: Node, table: Table) -> Node:
    """The same in numbers alone: a level's position in place of its label, years for a date."""

    def lower(node: Node) -> Node:
        if not (found := label_comparison(node)):
            return node
        name, sign, label = found
        column = table.by_name[name]
        if column.kind != "text":
            try:
                return Apply(sign, (Name(name), Number(value_in(column, label.text))))
            except InputError as error:
                raise ExpressionError(str(error), label.span) from None
        if level := find_level(label.text, column.levels, column.exact_labels):
            return Apply(sign, (Name(name), Number(column.levels.index(level))))
        # A label that no row has lies between those that sort around it.
        key = label_key(label.text, column.exact_labels)
        before = sum(label_key(each, column.exact_labels) < key for each in column.levels)
        return Apply(sign, (Name(name), Number(before - 0.5)))

    return rewritten(tree, lower)


def check_labels(tree: Node, table: Table) -> None:
    """Refuse a misspelt label, and an order of labels, which new rows need not share."""
    for name, sign, label in filter(None, map(label_comparison, walk(tree))):
        column = table.by_name[name]
        if column.kind == "text" and sign in _MIRRORED:
            raise ExpressionError("Here a label can only be compared by == or !=.", label.span)
        if column.kind == "text" and not find_level(label.text, column.levels, column.exact_labels):
            known = first_few(column.levels, 10)
            cause = f"No row of “{name}” holds “{label.text}”. Its labels are: {known}."
            raise ExpressionError(cause, label.span)


def _evaluated(tree: Node, table: Table) -> Floats:
    values = {name: table.by_name[name].values for name in names_in(tree)}
    result = evaluate(without_labels(tree, table), values)
    return result if result.ndim else np.full(table.row_count, result)


def _read(text: str, table: Table) -> Node:
    with blaming_bare_names(text, table.names):
        return bound(parse(text), table)


def recipe_for(derived: Derived, table: Table) -> Recipe:
    tree = _read(derived.expression, table)
    require_numbers(tree, table)
    if not names_in(tree):
        raise ExpressionError("This uses no column.", tree.span)
    return Recipe(derived.name, tree, despite_ambiguity=derived.despite_ambiguity)


def with_derived(table: Table, columns: Sequence[Derived]) -> tuple[Table, tuple[Recipe, ...]]:
    """The table with these columns added, and their recipes. Each may use an earlier one."""
    recipes = []
    for derived in columns:
        if derived.name in table.by_name:
            raise InputError(f"There is already a column “{derived.name}”.")
        try:
            recipes.append(recipe_for(derived, table))
            table = with_computed(table, recipes[-1:])
        except ExpressionError as error:
            raise error.within(f"the computed column “{derived.name}”") from None
    return table, tuple(recipes)


def with_computed(table: Table, recipes: Sequence[Recipe]) -> Table:
    for recipe in recipes:
        checkpoint("Computing columns")
        table = Table(
            (*table.columns, recipe.column(table)), table.name, table.notes, has_room=table.has_room
        )
    return table


def lineage(
    recipes: Sequence[Recipe], columns: Sequence[str]
) -> tuple[list[str], tuple[Recipe, ...]]:
    """The table's own columns that these come from, and in order the recipes that lead to them."""
    names, needed = list(dict.fromkeys(columns)), []
    for recipe in reversed(recipes):
        if recipe.name in names:
            needed.append(recipe)
            place = names.index(recipe.name)
            names = list(dict.fromkeys([*names[:place], *recipe.sources, *names[place + 1 :]]))
    return names, tuple(reversed(needed))


def condition_column(table: Table, condition: str) -> Column:
    """1 where it holds, 0 where it does not, and a gap where a missing value leaves it open."""
    try:
        tree = _read(condition, table)
        if not is_condition(tree):
            raise ExpressionError("A condition must compare, as in Year < 2005.", tree.span)
        values = _evaluated(tree, table)
    except ExpressionError as error:
        raise error.within(f"the condition “{shorten(condition, 60)}”") from None
    for name in names_in(tree):
        if ambiguity := table.by_name[name].ambiguity:
            raise InputError(ambiguity, column=name)
    return Column(condition, values)
