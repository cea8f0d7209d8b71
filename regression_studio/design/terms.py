"""Which products of the variables a model has, and their names."""

from collections.abc import Iterator, Sequence

from regression_studio.design.rows import Variable
from regression_studio.errors import InputError
from regression_studio.limits import MAX_TERMS

Term = tuple[tuple[int, int], ...]
"""Pairs of a variable's position and its power. The intercept has none."""


def list_terms(
    variables: Sequence[Variable], degree: int, interactions: bool, intercept: bool
) -> tuple[Term, ...]:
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
    return tuple(terms)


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


def parent_of(term: Term) -> Term:
    """The term with one factor fewer of its last variable."""
    last, power = term[-1]
    return term[:-1] if power == 1 else (*term[:-1], (last, power - 1))


def degree_of(term: Term) -> int:
    return sum(power for _, power in term)


def term_name(term: Term, variables: Sequence[Variable]) -> str:
    factors = (variables[j].name + (f"^{power}" if power > 1 else "") for j, power in term)
    return "*".join(factors) or "intercept"
