"""Source values in, model rows out: for predictions, and for plots that vary a column."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.derived import Recipe, lineage, with_computed
from regression_studio.data.table import Column, Table
from regression_studio.design.rows import Rows, Variable
from regression_studio.lazy import lazy


@dataclass(frozen=True, eq=False)
class Encoder:
    """Knows how a model's variables follow from the table's columns."""

    table: Table
    """With every computed column, a formula's too."""
    recipes: tuple[Recipe, ...]
    variables: tuple[Variable, ...]
    levels: Mapping[str, list[str]]
    training: Rows
    offset: str | None = None
    """The column that is added to every score."""
    _typical: dict[str, float] = field(default_factory=dict)

    @lazy
    def columns(self) -> list[str]:
        """Those that a score is made of."""
        names = [variable.column for variable in self.variables]
        return list(dict.fromkeys([*names, *filter(None, [self.offset])]))

    @lazy
    def sources(self) -> list[str]:
        """The table's own columns that those need."""
        return lineage(self.recipes, self.columns)[0]

    def compute(self, given: Sequence[Column]) -> dict[str, Column]:
        """These columns and all that follow from them. Other operands are held as is typical."""
        names, count = {column.name for column in given}, len(given[0].values) if given else 0
        reached = self._reached(names)
        following = reached - names
        recipes = tuple(recipe for recipe in self._recipes if recipe.name in following)
        others = {name for recipe in recipes for name in recipe.sources} - reached
        held = (self._like(name, np.broadcast_to(self._held(name), count)) for name in others)
        columns = with_computed(Table((*given, *held)), recipes).columns
        return {column.name: column for column in columns if column.name in reached}

    def rows(self, values: Mapping[str, Floats], count: int) -> Rows:
        """From each feature's values, which for a category are positions in its `levels`."""
        codes = tuple(
            None if v.level is None else float(self.levels[v.column].index(v.level))
            for v in self.variables
        )
        sources = tuple(values[variable.column] for variable in self.variables)
        return Rows(sources, codes, count, offsets=values[self.offset] if self.offset else None)

    @lazy
    def inputs(self) -> tuple[Variable, ...]:
        """What a plot can refer to by position: the variables, then their other sources."""
        sources = dict.fromkeys(name for names in self._origins.values() for name in names)
        return *self.variables, *(Variable(name) for name in sources if name not in self._origins)

    @lazy
    def free_inputs(self) -> list[int]:
        """Those that can be varied: not x² beside x, nor beside log(x), but x in their place."""
        position = {each.column: j for j, each in enumerate(self.inputs) if each.level is None}
        free = []
        for j, variable in enumerate(self.variables):
            if self._is_tied(variable):
                free += [position[name] for name in self._origins[variable.column]]
            else:
                free.append(j)
        return list(dict.fromkeys([*free, *range(len(self.variables), len(self.inputs))]))

    def independent_of(self, position: int) -> list[int]:
        """The free inputs that can be varied together with this one."""
        mine = set(self._origin(position))
        return [j for j in self.free_inputs if j != position and mine.isdisjoint(self._origin(j))]

    def settled_by(self, positions: Collection[int]) -> bool:
        """Whether these inputs leave nothing to be held at its mean."""
        known = self._reached(self._numeric(positions), needing=all)
        return self.offset in (None, *known) and all(
            v.column in known if v.column in self._origins else j in positions
            for j, v in enumerate(self.variables)
        )

    def moves_alone(self, position: int) -> bool:
        """Whether this input is a variable from which nothing is computed."""
        return position < len(self.variables) and len(self._reached(self._numeric([position]))) < 2

    def values_of(self, position: int, rows: Rows, table: Table | None = None) -> Floats:
        """An input at these rows of the study, or of another table."""
        if position < len(self.variables):
            return rows.variable(position)
        column = (table or self.table).by_name[self.inputs[position].column]
        return column.values if rows.index is None else column.values[rows.index]

    def varying(self, values: Mapping[int, Floats], means: Floats) -> Rows:
        """Rows in which the inputs at these positions take the values, what is computed from them
        follows (NaN where it is undefined), and the other variables stand at their `means`."""
        count, inputs = len(next(iter(values.values()))), self.inputs
        lines = [np.broadcast_to(mean, count) for mean in means]
        given = [self._like(inputs[j].column, values[j]) for j in values if inputs[j].level is None]
        computed = self.compute(given) if self._recipes else {}
        for j, variable in enumerate(self.variables):
            if j in values:
                lines[j] = values[j]
            elif variable.column in self._origins and (column := computed.get(variable.column)):
                lines[j] = column.values
                if variable.level is not None:
                    is_level = column.values == column.levels.index(variable.level)
                    lines[j] = np.where(np.isnan(column.values), np.nan, is_level)
        offsets = None
        if name := self.offset:
            offsets = (
                computed[name].values if name in computed else np.full(count, self._held(name))
            )
        return Rows(tuple(lines), (None,) * len(lines), count, offsets=offsets)

    @lazy
    def _recipes(self) -> tuple[Recipe, ...]:
        return lineage(self.recipes, self.columns)[1]

    @lazy
    def _origins(self) -> dict[str, list[str]]:
        """For each variable that follows from numbers, as steps do too, the table's own columns
        that hold them."""
        found: dict[str, list[str]] = {}
        for recipe in self._recipes:
            names = (name for source in recipe.sources for name in found.get(source, [source]))
            numeric = [name for name in names if self.table.by_name[name].kind != "text"]
            found[recipe.name] = list(dict.fromkeys(numeric))
        stepped = {recipe.name for recipe in self._recipes if recipe.labels and found[recipe.name]}
        columns = (v.column for v in self.variables if v.level is None or v.column in stepped)
        return {name: found.get(name) or [name] for name in columns}

    def _origin(self, position: int) -> list[str]:
        each = self.inputs[position]
        return self._origins.get(each.column, [each.column]) if each.level is None else []

    def _numeric(self, positions: Iterable[int]) -> set[str]:
        return {self.inputs[j].column for j in positions if self.inputs[j].level is None}

    def _is_tied(self, variable: Variable) -> bool:
        """Whether it is computed, and its sources reach another variable by some other way."""
        name = variable.column
        if self._origins.get(name, [name]) == [name]:
            return False
        if variable.level is not None:
            return True
        return any(each in self._origins for each in self._reached(self._origins[name], name))

    def _reached(
        self,
        names: Iterable[str],
        avoiding: str | None = None,
        needing: Callable[[Iterable[bool]], bool] = any,
    ) -> set[str]:
        """These columns, and those with `any` or `all` of their operands among them."""
        reached = set(names)
        for recipe in self._recipes:
            if recipe.name != avoiding and needing(name in reached for name in recipe.sources):
                reached.add(recipe.name)
        return reached

    def _like(self, name: str, values: Floats) -> Column:
        return replace(self.table.by_name[name], values=values, faults={})

    def _held(self, name: str) -> float:
        """The mean over the training rows, or the commonest label."""
        if name not in self._typical:
            column = self.table.by_name[name]
            values = column.values[self.training.table_rows]
            typical = (
                np.bincount(values.astype(np.intp)).argmax() if column.levels else values.mean()
            )
            self._typical[name] = float(typical)
        return self._typical[name]
