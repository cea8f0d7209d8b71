"""The terms of a formula, each of which is a group of a model's terms: a factor is one group."""

from collections.abc import Collection
from dataclasses import dataclass

from regression_studio.design.terms import Terms
from regression_studio.expressions.writing import quoted_name


@dataclass(frozen=True)
class TermGroup:
    parts: tuple[str, ...]
    """What it multiplies, as a formula spells them."""
    places: tuple[int, ...]
    """Positions among the model's terms. The intercept is in no group."""

    @property
    def name(self) -> str:
        return ":".join(self.parts)

    def contains(self, other: "TermGroup") -> bool:
        """As a:b contains a. A type II test of a term leaves out those that contain it."""
        return set(other.parts) < set(self.parts)


def column_text(name: str, categorical: Collection[str]) -> str:
    return f"factor({quoted_name(name)})" if name in categorical else quoted_name(name)


def polynomial_groups(terms: Terms, categorical: Collection[str]) -> tuple[TermGroup, ...]:
    """The powers of a column are one poly(), unless there are products too."""
    has_products = any(len(term) > 1 for term in terms)
    highest = {j: power for term in terms for j, power in term}

    def part(j: int, power: int) -> str:
        name = column_text(terms.variables[j].column, categorical)
        if has_products:
            return name if power == 1 else f"I({name}^{power})"
        return name if highest[j] == 1 else f"poly({name}, {highest[j]})"

    places: dict[tuple[str, ...], list[int]] = {}
    for place, term in enumerate(terms):
        if term:
            places.setdefault(tuple(part(*factor) for factor in term), []).append(place)
    return tuple(TermGroup(parts, tuple(each)) for parts, each in places.items())
