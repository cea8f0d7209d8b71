"""`compare` and its result."""

from collections.abc import Sequence
from typing import Any, Unpack

from regression_studio.api.inputs import study_from, whole
from regression_studio.api.keywords import Options
from regression_studio.errors import InputError
from regression_studio.explain.model_tests import (
    comparison_notes,
    comparison_table,
    statistics_of,
    validation_cost,
)
from regression_studio.explain.summary import DIGITS
from regression_studio.study import model_comparison
from regression_studio.text.tables import Page

_KEYS = (
    *("model", "rows_used", "formulas", "rank", "residual_df", "deviance", "adjusted_r_squared"),
    *("pseudo_r_squared", "aic", "bic", "validation_cost", "test_df", "test_statistics"),
    *("p_values", "notes"),
)


def compare(
    data: Any, formulas: Sequence[str] = (), *, folds: int | None = None, **options: Unpack[Options]
) -> "Comparison":
    """Fit each formula to the rows that are complete for all, and test it against the one before.

    The validation rows are scored if there are any, and otherwise `folds` folds (5 by default).
    `data` and the other keywords are those of `fit`.
    """
    given = (formulas, options.pop("formula", None) or ())
    texts = [text for each in given for text in ([each] if isinstance(each, str) else each)]
    if len(texts) < 2:
        raise InputError("A comparison needs at least two formulas.")
    first = study_from(data, {**options, "formula": texts[0]})
    others = (study_from(first, {**options, "formula": text}) for text in texts[1:])
    found = model_comparison.compare_models([first, *others], whole("folds", folds))
    return Comparison(found, texts)


class Comparison:
    """Its attributes are the keys of `compare --json`: lists parallel to `formulas`.

    A value, or a whole list, that does not exist is None.
    """

    def __init__(self, found: model_comparison.Comparison, formulas: list[str]) -> None:
        self._found, self.formulas = found, formulas
        runs, statistics = found.runs, statistics_of(found)

        def listed(*keys: str) -> list[float | None] | None:
            known = [key for key in keys if key in statistics[0]]
            values = [each[key].value for key in known for each in statistics]
            return values if any(value is not None for value in values) else None

        self.model, self.rows_used = runs[0].settings.model, len(runs[0].selection.training)
        self.rank = [run.problem.rank for run in runs]
        self.residual_df = [run.inference.residual_df for run in runs]
        self.deviance = listed("deviance", "chi_squared")
        self.aic, self.bic = listed("aic"), listed("bic")
        self.adjusted_r_squared = listed("adjusted_r_squared")
        self.pseudo_r_squared = listed("pseudo_r_squared")
        self.validation_cost = [validation_cost(curves) for curves in found.curves]
        self.test_df = [test.df for test in found.tests]
        self.test_statistics = [test.statistic for test in found.tests]
        self.p_values = [test.p_value for test in found.tests]
        self.notes = [*comparison_notes(found, formulas), *runs[0].study.table.notes]
        self.all_fitted = all(run.at_optimum for run in runs)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def summary(self) -> Page:
        """What `compare` prints."""
        table = comparison_table(self._found, self.formulas, DIGITS)
        return Page.of([table, "\n".join(self.notes)])

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return {key: getattr(self, key) for key in _KEYS}
