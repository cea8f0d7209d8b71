"""Error bars belong to what was measured, so they are propagated to any function of it."""

from collections.abc import Sequence

from regression_studio.data.derived import Recipe, lineage
from regression_studio.expressions.parsing import names_used
from regression_studio.expressions.program import ZERO, Program
from regression_studio.expressions.tree import Apply, Label, Name, Node, names_in, walk
from regression_studio.expressions.writing import as_text
from regression_studio.study.settings import Settings

_MOST_NODES = 100


def propagated(target: Node, measured: str, sigma: str, recipes: Sequence[Recipe]) -> str | None:
    """|∂target / ∂measured| σ as an expression: every other column is taken as exact.

    None if the target is no smooth function of what was measured.
    """
    program, places = Program(), dict[str, int]()
    between = lineage([each for each in recipes if each.name != measured], names_in(target))[1]
    trees = [*(each.tree for each in between), target]
    if any(isinstance(node, Label) for tree in trees for node in walk(tree)):
        return None
    for recipe in between:
        places[recipe.name] = program.add(recipe.tree, places)
    place = program.derivative(program.add(target, places), measured)
    if place == ZERO or (slope := program.tree(place, _MOST_NODES)) is None:
        return None
    return as_text(Apply("*", (Apply("abs", (slope,)), Name(sigma))))


def measurement(
    target: Node, uncertainty: str, recipes: Sequence[Recipe]
) -> tuple[str | None, str]:
    """The measured column that the target's error bars come from, if known, and its own σ."""
    own = next((each for each in recipes if each.name == uncertainty), None)
    if own is not None:
        raw, computed = lineage(recipes, names_in(target))
        sigma = own.sources[-1]
        for name in (*raw, *(each.name for each in computed)):
            if propagated(target, name, sigma, recipes) == as_text(own.tree):
                return name, sigma
    return target.name if isinstance(target, Name) else None, uncertainty


def without_idle_column(settings: Settings, name: str) -> Settings:
    """Without this computed column, unless something still uses it."""
    s = settings
    texts = (s.formula, s.equation, s.split, *s.excluded_where, *(d.expression for d in s.derived))
    used = {each for text in filter(None, texts) for each in names_used(text)}
    if name in (*used, s.target, *(s.features or ()), *s.weight_columns):
        return s
    return s.replace(derived=tuple(each for each in s.derived if each.name != name))
