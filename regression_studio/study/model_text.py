"""A study's model as one line of text, which can be shown, typed over and edited."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from regression_studio.design.terms import degree_of
from regression_studio.equations.equation import is_equation
from regression_studio.equations.shapes import Shape
from regression_studio.errors import InputError
from regression_studio.expressions.writing import as_text, renamed
from regression_studio.formulas.editing import Parts, forms_of, without_power, without_term, written
from regression_studio.formulas.formula import Formula
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.study.term_groups import TermGroup, column_text


def model_text(chosen: Settings, run: Run | None) -> str:
    """Without a run the terms are not known, and the features stand in for them."""
    for typed in (chosen.equation, chosen.formula):
        if typed is not None:
            return typed
    if run is not None:
        return run.selection.formula_text(run.settings)
    if chosen.target is None:
        return ""
    target, *features = (
        column_text(name, chosen.categorical) for name in (chosen.target, *(chosen.features or ()))
    )
    return written(target, zip(features), chosen.intercept) if features else f"{target} ~ "


def with_model_text(study: Study, text: str) -> Study:
    return study.changed(equation=text) if is_equation(text) else study.changed(formula=text)


def shape_text(study: Study, shape: Shape, column: str | None = None) -> str:
    """An equation for the present target, along this column or else the first numeric feature."""
    table, left = study.table, "y"
    with suppress(InputError):  # the text is still a start, for the user to mend
        table, chosen = study.full_table, study.chosen
        left = as_text(study.left_side)
        names = (*(chosen.features or ()), *table.names)
        numbers = (n for n in names if table.by_name[n].kind != "text" and n != chosen.target)
        column = column or next(numbers, None)

    def free(name: str) -> str:
        return free(f"{name}_fit") if name in table.by_name else name

    right = renamed(shape.right_side, lambda name: (column or name) if name == "x" else free(name))
    return f"{left} = {right}"


def formula_of(study: Study, run: Run | None) -> Formula:
    """Also where the model was chosen by ticking columns. `run` is the study's, if it has one."""
    if study.formula:
        return study.formula
    return formula_of(study.changed(formula=model_text(study.chosen, run or Run(study))), None)


def shape_of(study: Study, run: Run | None, column: str) -> str | None:
    """How the column enters the model, as a formula spells it, if in one way only."""
    try:
        formula = formula_of(study, run) if run else study.formula
    except InputError:  # too long to write
        return None
    if formula is None:
        return None
    forms = [formula.left] if formula.left.columns == (column,) else forms_of(formula, column)
    return forms[0].text if len(forms) == 1 else None


def _without_power(study: Study, run: Run | None, polynomial: str, power: int) -> Study:
    formula = formula_of(study, run)
    atom = next((atom for atom in formula.atoms if atom.text == polynomial), None)
    return study.changed(formula=without_power(formula, atom, power)) if atom else study


def _without_group(study: Study, run: Run | None, parts: Parts) -> Study:
    """Where unticking a column does the same, no formula is written: it could be too long."""
    run, chosen = run or Run(study), study.chosen
    groups, terms = run.selection.groups(chosen), run.problem.design.terms
    if study.formula or chosen.interactions or len(groups) < 2:
        return study.changed(formula=without_term(formula_of(study, run), parts))
    places = (group.places[0] for group in groups if group.parts == parts)
    gone = {terms.variables[terms[place][0][0]].column for place in places}
    features = tuple(name for name in chosen.features or () if name not in gone)
    return study.changed(target=chosen.target, features=features)


class Drop(NamedTuple):
    """A way to take something out of the model."""

    what: str
    work: Callable[[Study, Run | None], Study]


def drop_of(group: TermGroup) -> Drop:
    return Drop(group.name, partial(_without_group, parts=group.parts))


def drops(run: Run) -> dict[int, Drop]:
    """By the place of a coefficient. A power goes alone, but a factor or a spline as a whole."""
    found: dict[int, Drop] = {}
    terms = run.problem.design.terms
    for group in run.selection.groups(run.settings):
        found |= dict.fromkeys(group.places, drop_of(group))
        if len(group.parts) == 1 < len(group.places) and group.name.startswith("poly("):
            for place in group.places:
                power = degree_of(terms[place])
                work = partial(_without_power, polynomial=group.name, power=power)
                found[place] = Drop("this power", work)
    if found and terms.intercept:
        found[0] = Drop("the intercept", lambda study, _: study.changed(intercept=False))
    return found
