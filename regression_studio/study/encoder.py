"""Source values in, model rows out: for predictions, and for plots that vary a column."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.derived import Recipe, lineage, with_computed
from regression_studio.data.levels import find_level, label_of
from regression_studio.data.table import Column, Table
from regression_studio.design.rows import Rows, Variable
from regression_studio.expressions.tree import is_condition
from regression_studio.formulas.splines import SplineRecipe
from regression_studio.lazy import lazy
from regression_studio.limits import MAX_LEVELS
from regression_studio.study.own_scale import OwnScale, own_scale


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
    _scales: dict[str, OwnScale | None] = field(default_factory=dict)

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
        """What a plot can refer to by position: the variables, then their other sources.

        A factor is one source, whose values are positions among its `labels`.
        """
        numbers = {variable.column for variable in self.variables if variable.level is None}
        sources = dict.fromkeys(name for names in self._origins.values() for name in names)
        return *self.variables, *(Variable(name) for name in sources if name not in numbers)

    @lazy
    def positions(self) -> dict[str, int]:
        """Of the inputs, by name. A level, a step or a spline's column leads to its source."""
        found = {each.name: j for j, each in enumerate(self.inputs)}
        parts = (v for v in self.variables if v.level is not None or v.column in self._splines)
        return found | {v.name: found[self._origins[v.column][0]] for v in parts}

    @lazy
    def free_inputs(self) -> list[int]:
        """Those that can be varied: not x² beside x, nor beside log(x), but x in their place.

        Factors and two-valued numbers come last, since they show least.
        """
        free = []
        for j, variable in enumerate(self.variables):
            if self._is_tied(variable):
                free += [self.positions[name] for name in self._origins[variable.column]]
            else:
                free.append(j)
        unique = dict.fromkeys([*free, *range(len(self.variables), len(self.inputs))])
        return sorted(unique, key=lambda j: self.group_count(j) > 0)

    def labels(self, position: int) -> list[str]:
        """A factor's levels in sorted order; none for a number."""
        return list(self._codes(position))

    def group_count(self, position: int) -> int:
        """Into how many groups an input parts the rows: 0 for a number with over two values."""
        return len(self._codes(position)) or 2 * (self.inputs[position].value_count == 2)

    def groups(self, position: int) -> dict[str, float]:
        """Each one's label, and the input's value there. The first call may pass over the rows."""
        if labels := self.labels(position):
            return {label: float(k) for k, label in enumerate(labels)}
        column = self.table.by_name[self.inputs[position].column]
        return {label_of(column, end): end for end in self.training.extents[position]}

    def independent_of(self, position: int) -> list[int]:
        """The free inputs that can be varied together with this one."""
        mine = set(self._origin(position))
        return [j for j in self.free_inputs if j != position and mine.isdisjoint(self._origin(j))]

    def settled_by(self, positions: Collection[int], offset_too: bool = True) -> bool:
        """Whether these inputs leave nothing to be held at its mean."""
        given = {self.inputs[j].column for j in positions}
        known = given | self._reached(given, needing=all) - self._own_factors
        settled = all(v.column in known for v in self.variables)
        return settled and (self.offset in (None, *known) or not offset_too)

    def moves_alone(self, position: int) -> bool:
        """Whether this input is a variable from which nothing is computed."""
        name = self.inputs[position].column
        return position < len(self.variables) and len(self._reached([name])) < 2

    def values_of(self, position: int, rows: Rows, table: Table | None = None) -> Floats:
        """An input at these rows of the study, or of another table. NaN for an unknown level."""
        if position < len(self.variables):
            return rows.variable(position)
        name, codes = self.inputs[position].column, self._codes(position)
        if table and codes and name in self.columns:  # its rows hold positions in `levels`
            order = np.array([list(codes).index(label) for label in self.levels[name]], float)
            source = rows.sources[[v.column for v in self.variables].index(name)]
            return order[source[rows.table_rows].astype(np.intp)]
        column = (table or self.table).by_name[name]
        values = column.values if rows.index is None else column.values[rows.index]
        if not codes:
            return values
        if table:
            labels = list(codes)
            found = (find_level(each, labels, column.exact_labels) for each in column.levels)
            places = np.array([labels.index(each) if each else np.nan for each in found])
            return places[values.astype(np.intp)]
        known = np.array(list(codes.values()))
        places = np.searchsorted(known[:-1], values)
        return np.where(known[places] == values, places, np.nan)

    def varying(self, values: Mapping[int, Floats], means: Floats) -> Rows:
        """Rows in which the inputs at these positions take the values (a factor the nearest level),
        what is computed from them follows (NaN where it is undefined), and the other variables
        stand at their `means`."""
        count = len(next(iter(values.values())))
        lines = [np.broadcast_to(mean, count) for mean in means]
        given = {self.inputs[j].column: self._cells(j, values[j]) for j in values}
        if self._recipes:
            computed = self.compute([self._like(*each) for each in given.items()])
            given |= {n: c.values for n, c in computed.items() if n not in self._own_factors}
        for j, (variable, code) in enumerate(zip(self.variables, self.training.codes, strict=True)):
            if (cells := given.get(variable.column)) is not None:
                lines[j] = (
                    cells if code is None else np.where(np.isnan(cells), np.nan, cells == code)
                )
        offsets = None
        if name := self.offset:
            offsets = given[name] if name in given else np.full(count, self._held(name))
        return Rows(tuple(lines), (None,) * len(lines), count, offsets=offsets)

    def own_scale(self, name: str) -> OwnScale | None:
        """If this column is a monotone function of another in the training rows, the way back."""
        if name not in self._scales:
            recipe = next((each for each in self.recipes if each.name == name), None)
            found = own_scale(recipe, self.table, self.training.table_rows) if recipe else None
            self._scales[name] = found
        return self._scales[name]

    def _codes(self, position: int) -> Mapping[str, float]:
        is_source = position >= len(self.variables)
        return self._factors.get(self.inputs[position].column, {}) if is_source else {}

    def _cells(self, position: int, values: Floats) -> Floats:
        if not (codes := list(self._codes(position).values())):
            return values
        nearest = np.rint(np.nan_to_num(values)).clip(0, len(codes) - 1).astype(np.intp)
        return np.where(np.isnan(values), np.nan, np.array(codes)[nearest])

    @lazy
    def _recipes(self) -> tuple[Recipe, ...]:
        return lineage(self.recipes, self.columns)[1]

    @lazy
    def _splines(self) -> set[str]:
        return {recipe.name for recipe in self._recipes if isinstance(recipe, SplineRecipe)}

    @lazy
    def _factors(self) -> dict[str, dict[str, float]]:
        """For each input that is one: its levels in order, and their values in its column."""
        found = {}
        for each in self.inputs[len(self.variables) :]:
            column = self.table.by_name[each.column]
            named = enumerate(column.levels) if column.levels else column.spellings.items()
            written = {label: float(value) for value, label in named}
            labels = self.levels.get(column.name, column.levels)
            codes = {
                label: written[label] if label in written else float(label) for label in labels
            }
            found[column.name] = dict(sorted(codes.items(), key=lambda pair: pair[1]))
        return found

    @lazy
    def _own_factors(self) -> set[str]:
        """All but steps and conditions, which have a level for any value of their sources."""
        steps = {each.name for each in self._recipes if each.labels or is_condition(each.tree)}
        return set(self.levels) - steps

    @lazy
    def _origins(self) -> dict[str, list[str]]:
        """For each variable's column, the table's own columns that it follows from."""
        found: dict[str, list[str]] = {}
        for recipe in self._recipes:
            if recipe.name not in self._own_factors:
                names = (name for source in recipe.sources for name in found.get(source, [source]))
                few = (n for n in names if len(self.table.by_name[n].levels) <= MAX_LEVELS)
                found[recipe.name] = list(dict.fromkeys(few))
        return {v.column: found.get(v.column) or [v.column] for v in self.variables}

    def _origin(self, position: int) -> list[str]:
        name = self.inputs[position].column
        return self._origins.get(name, [name])

    def _is_tied(self, variable: Variable) -> bool:
        """Whether it is part of a whole, or its sources reach another variable by another way."""
        name = variable.column
        if variable.level is not None or name in self._splines:
            return True
        origins = self._origins[name]
        return origins != [name] and not self._reached(origins, name).isdisjoint(self._origins)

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
