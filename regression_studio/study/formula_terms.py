"""A formula's columns over a study's rows, and its terms with factors coded as R codes them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import product
from math import prod

from regression_studio.arrays import Ints
from regression_studio.data.derived import Recipe, with_computed
from regression_studio.data.table import Column, Table
from regression_studio.design.rows import Variable
from regression_studio.design.terms import Term, Terms, check_term_count
from regression_studio.errors import InputError
from regression_studio.expressions.tree import Apply, Node
from regression_studio.formulas.atoms import Atom, Shape
from regression_studio.formulas.formula import Formula
from regression_studio.formulas.splines import spline_recipes, steps_recipe
from regression_studio.lazy import lazy
from regression_studio.limits import MAX_DEGREE
from regression_studio.study.term_groups import TermGroup

_SPLINES = (Shape.B_SPLINE, Shape.NATURAL_SPLINE)


class FormulaTerms:
    """Its table and recipes are complete once `learn` has been given the training rows."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.recipes = [*formula.recipes]
        self.offset: str | None = None
        """The name of the column that is the sum of the offsets."""
        if formula.offsets:
            self.offset = formula.free_name(" + ".join(atom.text for atom in formula.offsets))
            parts: list[Node] = [atom.inner for atom in formula.offsets]
            self.recipes.append(Recipe(self.offset, reduce(lambda a, b: Apply("+", (a, b)), parts)))
        self.table = with_computed(formula.table, self.recipes)
        names = [formula.column_name(atom) for atom in formula.atoms]
        names += filter(None, [self.offset])
        self.inputs = tuple(map(self.table.by_name.__getitem__, dict.fromkeys(names)))
        """What a row needs to have values in."""
        self.learnt: dict[str, list[str]] = {}
        """By its text, the columns of each atom whose knots or breaks come from the rows."""
        if formula.target.name not in self.table.by_name:
            self.recipes += formula.target_recipes
            self._add([formula.target])

    def _add(self, columns: Sequence[Column]) -> None:
        self.table = Table((*self.table.columns, *columns))

    def learn(self, index: Ints | None) -> list[Column]:
        """The columns that the terms multiply."""
        formula = self.formula
        for atom in formula.atoms:
            if atom.shape is not Shape.CUT and atom.shape not in _SPLINES:
                continue
            source, name = formula.column_name(atom), formula.free_name(atom.text)
            values = self.table.by_name[source].values
            training = values if index is None else values[index]
            if atom.shape is Shape.CUT:
                self.recipes.append(steps_recipe(atom, name, source, training))
                columns = [self.recipes[-1].column(self.table)]
            else:
                check_term_count(len(self.recipes))
                recipes = spline_recipes(atom, name, source, training)
                self.recipes += recipes
                lines = zip(recipes, recipes[0].spline.values(values), strict=True)
                columns = [Column(recipe.name, line) for recipe, line in lines]
            self.learnt[atom.text] = [column.name for column in columns]
            self._add(columns)
        # Without products, each variable stands where its term does.
        has_products = any(len(term) > 1 for term in formula.terms)
        atoms = formula.atoms if has_products else (term[0] for term in formula.terms)
        names = (name for a in atoms if a.shape is not Shape.OFFSET for name in self._names(a))
        return [self.table.by_name[name] for name in dict.fromkeys(names)]

    def _names(self, atom: Atom) -> list[str]:
        return self.learnt.get(atom.text) or [self.formula.column_name(atom)]

    @lazy
    def factors(self) -> set[str]:
        return {self._names(atom)[0] for atom in self.formula.atoms if _is_factor(atom)}

    @lazy
    def uncontrasted(self) -> set[str]:
        """The factors that keep every level in some term."""
        return {self._names(self.formula.terms[k][j])[0] for k, j in self._with_every_level}

    @lazy
    def indispensable(self) -> set[str]:
        """The columns that are more than a copy of the intercept, should they be constant."""
        return {
            name
            for term in self.formula.terms
            for atom in term
            if len(term) > 1 or atom.shape in _SPLINES
            for name in self._names(atom)
        }

    @lazy
    def _with_every_level(self) -> set[tuple[int, int]]:
        """The positions of a term, and of a factor in it, where no earlier term holds the rest of
        that term. Without an intercept, also the very first factor."""
        found = set[tuple[int, int]]()
        holding = defaultdict[Atom, set[int]](set)
        for k, term in enumerate(self.formula.terms):
            for j in (j for j, atom in enumerate(term) if _is_factor(atom)):
                rest = [holding[other] for other in term if other is not term[j]]
                stands_for_intercept = not self.formula.intercept and not found
                if stands_for_intercept or (rest and not set.intersection(*rest)):
                    found.add((k, j))
            for atom in term:
                holding[atom].add(k)
        return found

    def expand(
        self, variables: tuple[Variable, ...], degree: int
    ) -> tuple[Terms, tuple[TermGroup, ...]]:
        """A product that an earlier term has made already is not made again."""
        formula, positions = self.formula.at_degree(degree), defaultdict[str, list[int]](list)
        for j, variable in enumerate(variables):
            positions[variable.column].append(j)

        def choices(atom: Atom, every_level: bool) -> list[tuple[int, int]]:
            own = [j for name in self._names(atom) for j in positions[name]]
            if atom.shape is Shape.POLY and own and variables[own[0]].value_count > 2:
                return [(own[0], power) for power in range(1, atom.degree + 1)]
            power = atom.degree if atom.shape is Shape.POWER else 1
            return [(j, power) for j in own if every_level or not variables[j].is_baseline]

        made: dict[Term, None] = {(): None} if formula.intercept else {}
        groups = []
        for k, term in enumerate(formula.terms):
            options = [choices(a, (k, j) in self._with_every_level) for j, a in enumerate(term)]
            before = len(made)
            check_term_count(before + prod(map(len, options)))
            # The first factor varies fastest.
            made.update(dict.fromkeys(map(_multiplied, product(*reversed(options)))))
            if places := tuple(range(before, len(made))):
                groups.append(TermGroup(tuple(atom.text for atom in term), places))
        if not made:
            raise InputError("Each factor has only one level, which leaves nothing to fit.")
        return Terms(variables, tuple(made)), tuple(groups)


def _is_factor(atom: Atom) -> bool:
    return atom.shape in (Shape.FACTOR, Shape.CUT)


def _multiplied(factors: Sequence[tuple[int, int]]) -> Term:
    powers = Counter[int]()
    for j, power in factors:
        powers[j] += power
    if max(powers.values()) > MAX_DEGREE:
        raise InputError(f"A term of the formula has a power above {MAX_DEGREE}, the limit.")
    return tuple(sorted(powers.items()))
