"""Columns computed from other columns."""

from collections.abc import Callable
from typing import Literal

import msgspec
import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError

Operation = Literal["log", "power", "reciprocal", "product", "ratio", "multiple"]

# Each operation's arithmetic and how it is written, in terms of its sources a and b and number k.
_OPERATIONS: dict[Operation, tuple[Callable[..., Floats], str]] = {
    "log": (lambda k, a: np.log(a), "log({a})"),
    "power": (lambda k, a: a**k, "{a}^{k:g}"),
    "reciprocal": (lambda k, a: 1 / a, "1/{a}"),
    "product": (lambda k, a, b: a * b, "{a} × {b}"),
    "ratio": (lambda k, a, b: a / b, "{a} / {b}"),
    "multiple": (lambda k, a: k * a, "{k:g} × {a}"),
}


def source_count(operation: Operation) -> int:
    return 2 if operation in ("product", "ratio") else 1


class Derived(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The recipe for a column. `number` is the exponent of a power or the factor of a multiple."""

    name: str
    operation: Operation
    sources: tuple[str, ...]
    number: float = 1.0

    def formula(self, *operands: str) -> str:
        """The recipe written out, on the sources' names unless other operands are given."""
        a, *rest = operands or self.sources
        return _OPERATIONS[self.operation][1].format(a=a, b="".join(rest), k=self.number)


def with_derived(table: Table, recipes: tuple[Derived, ...]) -> Table:
    """The table with the recipes' columns added; a recipe may use an earlier one."""
    for recipe in recipes:
        if recipe.name in table.by_name:
            raise InputError(f"There is already a column “{recipe.name}”.")
        table = Table((*table.columns, _compute(recipe, table)), table.name, table.notes)
    return table


def _compute(recipe: Derived, table: Table) -> Column:
    sources = [table.column(name) for name in recipe.sources]
    if len(sources) != source_count(recipe.operation) or any(c.kind == "text" for c in sources):
        wanted = ("one numeric column", "two numeric columns")[source_count(recipe.operation) - 1]
        raise InputError(f"“{recipe.name}” must be computed from {wanted}.")
    with np.errstate(all="ignore"):
        values = _OPERATIONS[recipe.operation][0](recipe.number, *(c.values for c in sources))
    missing = np.logical_or.reduce([np.isnan(column.values) for column in sources])
    undefined = np.flatnonzero(~np.isfinite(values) & ~missing)
    values[undefined] = values[missing] = np.nan
    faults = {
        row: recipe.formula(*(f"{column.values[row]:g}" for column in sources))
        for row in undefined.tolist()
    }
    return Column(recipe.name, values, faults=faults)
