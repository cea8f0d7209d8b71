"""Which features each term is made from, so that a model can be cut down to some of them."""

from regression_studio.design.terms import Terms
from regression_studio.errors import InputError
from regression_studio.study.selection import Selection
from regression_studio.study.settings import Settings


def feature_needs(
    selection: Selection, settings: Settings, terms: Terms
) -> tuple[list[str], list[int]]:
    """The features that give a term, in the table's order, and for each term a bit for its own."""
    sources = {name: {name} for name in settings.features or ()}
    for recipe in selection.encoder.recipes:
        made_from = set().union(*(sources.get(name, ()) for name in recipe.sources))
        sources.setdefault(recipe.name, made_from)
    each = [set().union(*(sources[terms.variables[j].column] for j, _ in term)) for term in terms]
    used = set().union(*each)
    names = [column.name for column in selection.encoder.table.columns if column.name in used]
    if not names:
        raise InputError("The model has no feature that varies, so there are none to choose from.")
    # A subset would then be coded differently from the whole, or have no term at all.
    lacks_term = any({name} not in each for name in names)
    if not terms.intercept and (len(selection.levels) > 1 or lacks_term):
        raise InputError(
            "Without an intercept, this model cannot be cut down feature by feature. Put the "
            "intercept back."
        )
    bits = {name: 1 << j for j, name in enumerate(names)}
    return names, [sum(bits[name] for name in features) for features in each]
