"""The coefficient table, for the window, the command line and exports alike."""

import math
from dataclasses import dataclass

from regression_studio.analysis.inference import OUT_OF_RANGE, UNIDENTIFIED
from regression_studio.arrays import Floats
from regression_studio.study.run import Run
from regression_studio.text.numbers import DASH, exact, number, p_value


@dataclass(frozen=True, eq=False)
class CoefficientColumn:
    key: str
    heading: str
    values: Floats
    """One for each term; NaN where there is none."""
    rare: bool = False

    def text(self, term: int, digits: int | None = 4) -> str:
        """With `digits` None, at full precision."""
        value = float(self.values[term])
        if not math.isfinite(value):
            return DASH
        if digits is None:
            return exact(value)
        return p_value(value) if self.key == "p" else number(value, digits)


def coefficient_columns(run: Run) -> list[CoefficientColumn]:
    inference, logistic = run.inference, run.problem.logistic
    odds = (
        [CoefficientColumn("odds_ratio", "Odds ratio", inference.odds_ratios)] if logistic else []
    )
    return [
        CoefficientColumn("coefficient", "Coefficient", inference.coefficients),
        CoefficientColumn("standard_error", "Std. error", inference.standard_errors),
        CoefficientColumn("statistic", "z" if logistic else "t", inference.test_statistics),
        CoefficientColumn("p", "p", inference.p_values),
        CoefficientColumn("lower", "95% from", inference.intervals[0]),
        CoefficientColumn("upper", "95% to", inference.intervals[1]),
        *odds,
        CoefficientColumn("vif", "VIF", run.collinearity.variance_inflation, rare=True),
    ]


def reason_for_dash(run: Run, column: CoefficientColumn, term: int) -> str | None:
    if math.isfinite(column.values[term]):
        return None
    if column.key != "vif":
        return (column.key != "coefficient" and run.inference.reason(term)) or OUT_OF_RANGE
    if not run.problem.design.basis.terms[term]:
        return "The intercept has no variance inflation factor."
    return UNIDENTIFIED if run.problem.rank < run.problem.design.term_count else OUT_OF_RANGE
