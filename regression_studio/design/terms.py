"""Which products of the variables a model has, and their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regression_studio.design.rows import Variable
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.limits import MAX_TERMS

Term = tuple[tuple[int, int], ...]
"""Pairs of a variable's position and its power, in order of position. The intercept has none."""


@dataclass(frozen=True)
class Terms:
    """Any list of different products. The intercept, if there is one, comes first."""

    variables: tuple[Variable, ...]
    products: tuple[Term, ...]

    def __len__(self) -> int:
        return len(self.products)

    def __iter__(self) -> Iterator[Term]:
        return iter(self.products)

    def __getitem__(self, place: int) -> Term:
        return self.products[place]

    @property
    def intercept(self) -> bool:
        return not self.products[0]

    @lazy
    def degree(self) -> int:
        return max(1, *map(degree_of, self.products))

    @lazy
    def position(self) -> dict[Term, int]:
        return {term: place for place, term in enumerate(self.products)}

    @lazy
    def linear(self) -> dict[int, int]:
        """For each variable that is a term by itself, where that term stands."""
        return {t[0][0]: place for t, place in self.position.items() if len(t) == 1 == t[0][1]}

    @lazy
    def names(self) -> tuple[str, ...]:
        def name(j: int, power: int) -> str:
            return self.variables[j].name + (f"^{power}" if power > 1 else "")

        return tuple("*".join(name(*factor) for factor in term) or "intercept" for term in self)

    @lazy
    def fixed_nodes(self) -> list[int]:
        """Per variable, how many of its first factors cannot be shifted from 0.

        (x - a)·z spans the same model as x·z only if z is a term too.
        """
        fixed = [0] * len(self.variables)
        for term in self.products:
            for j, power in term:
                if lowered(term, j) not in self.position:
                    fixed[j] = max(fixed[j], 1 if power == 1 else self.degree)
        return fixed

    def up_to(self, degree: int) -> "Terms":
        return Terms(self.variables, tuple(t for t in self.products if degree_of(t) <= degree))


def polynomial(
    variables: tuple[Variable, ...], degree: int, interactions: bool, intercept: bool
) -> Terms:
    """The intercept, then by degree, then by variable: 1, a, b, a^2, a*b, b^2."""
    latest: list[Term] = [((j, 1),) for j in range(len(variables))]
    terms: list[Term] = [()] * intercept + latest
    for _ in range(degree - 1):
        parents, latest = latest, []
        for parent in parents:
            latest.extend(_children(parent, variables, interactions))
            check_term_count(len(terms) + len(latest))
        terms += latest
    check_term_count(len(terms))
    return Terms(variables, tuple(terms))


def _children(parent: Term, variables: Sequence[Variable], interactions: bool) -> Iterator[Term]:
    last, power = parent[-1]
    if variables[last].value_count > 2:
        yield (*parent[:-1], (last, power + 1))
    if interactions and _multiplies(variables[last]):
        for j in range(last + 1, len(variables)):
            # Two indicators of one column are never both 1.
            if _multiplies(variables[j]) and variables[j].column != variables[last].column:
                yield (*parent, (j, 1))


def _multiplies(variable: Variable) -> bool:
    return variable.value_count > 1 and not variable.is_baseline


def check_term_count(count: int) -> None:
    if count > MAX_TERMS:
        raise InputError(
            f"This model has more than {MAX_TERMS:,} terms, which is the limit. "
            "Choose fewer features, a lower degree, or no interactions."
        )


def lowered(term: Term, variable: int) -> Term:
    """The term with one factor fewer of this variable."""
    if len(term) == 1:
        return () if term[0][1] == 1 else ((variable, term[0][1] - 1),)
    return tuple((j, k - (j == variable)) for j, k in term if (j, k) != (variable, 1))


def degree_of(term: Term) -> int:
    return term[0][1] if len(term) == 1 else sum(power for _, power in term)
