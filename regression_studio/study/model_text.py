"""A study's model as one line of text, which can be shown, typed over and edited."""

from regression_studio.formulas.editing import written
from regression_studio.formulas.formula import Formula
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.study.term_groups import column_text


def model_text(chosen: Settings, run: Run | None) -> str:
    """Without a run the terms are not known, and the features stand in for them."""
    if chosen.formula is not None:
        return chosen.formula
    if run is not None:
        return run.selection.formula_text(run.settings)
    if chosen.target is None:
        return ""
    target, *features = (
        column_text(name, chosen.categorical) for name in (chosen.target, *(chosen.features or ()))
    )
    return written(target, zip(features), chosen.intercept) if features else f"{target} ~ "


def with_model_text(study: Study, text: str) -> Study:
    return study.changed(formula=text)


def formula_of(study: Study, run: Run | None) -> Formula:
    """Also where the model was chosen by ticking columns. `run` is the study's, if it has one."""
    formula = study.formula or study.changed(formula=model_text(study.chosen, run)).formula
    assert formula is not None
    return formula
