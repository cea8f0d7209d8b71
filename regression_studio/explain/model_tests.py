"""The tests of terms and the comparison of models, as tables."""

from collections.abc import Sequence

from regression_studio.analysis.nested import Test
from regression_studio.analysis.summary import Statistic, summarise
from regression_studio.explain.coefficients import fitted_rows
from regression_studio.explain.fit_quality import scored_on, why_missing
from regression_studio.study.model_comparison import Comparison
from regression_studio.study.run import Run
from regression_studio.study.sweeps import Curves
from regression_studio.text.numbers import p_value
from regression_studio.text.phrases import counted, quoted
from regression_studio.text.tables import Entry, ResultTable


def tests_add_something(run: Run) -> bool:
    """Whether some term's test asks another question than its coefficient's own p does."""
    groups = run.selection.groups(run.settings)
    several = any(len(group.places) > 1 or len(group.parts) > 1 for group in groups)
    return (several or run.problem.free_scores > 1) and not run.inference.untestable


def term_test_table(run: Run, digits: int) -> ResultTable:
    family, name = run.family, _statistic_name(run)
    squares = family.predicts_observations
    kind = "Wald’s F" if not family.has_likelihood else "F" if squares else "likelihood ratio"
    rows = [
        [
            Entry.label(term),
            Entry.of(test.df, digits, test.reason),
            *[Entry.of(test.gain, digits, test.reason)] * squares,
            *_outcome(test, digits),
        ]
        for term, test in run.term_tests.items()
    ]
    caption = f"Type II tests ({kind}) of each term as a whole."
    if run.settings.errors != "classical":
        caption += " They use classical errors."
    return ResultTable(["Term", "df", *["Sum of squares"] * squares, name, "p"], rows, caption)


def statistics_of(comparison: Comparison) -> list[dict[str, Statistic]]:
    return [{each.key: each for each in summarise(run.inference)} for run in comparison.runs]


def validation_cost(curves: Curves | str) -> float | None:
    return None if isinstance(curves, str) else curves.scores[0].validation


def comparison_table(comparison: Comparison, names: Sequence[str], digits: int) -> ResultTable:
    run, statistics = comparison.runs[0], statistics_of(comparison)
    keys = ("aic", "bic", "adjusted_r_squared", "pseudo_r_squared", "deviance", "chi_squared")
    shown = [key for key in keys if key in statistics[0]]
    rows = [
        [
            Entry.label(name),
            Entry.of(fitted.problem.rank, digits),
            *_outcome(test, digits),
            Entry.of(validation_cost(curves), digits, _why_unscored(curves)),
            *(Entry.of(found[key].value, digits, found[key].reason) for key in shown),
        ]
        for name, fitted, found, curves, test in zip(
            names, comparison.runs, statistics, comparison.curves, comparison.tests, strict=True
        )
    ]
    labels = [statistics[0][key].label.removesuffix(" (about zero)") for key in shown]
    headings = ["Model", "Terms", _statistic_name(run), "p", "Validation J", *labels]
    scored = next((scored_on(each) for each in comparison.curves if isinstance(each, Curves)), None)
    caption = f"Fitted to the same {fitted_rows(run)}; p tests each against the one above."
    return ResultTable(headings, rows, caption + (f" J is scored on {scored}." if scored else ""))


def comparison_notes(comparison: Comparison, names: Sequence[str]) -> list[str]:
    statistics, notes = statistics_of(comparison), []
    measures = {
        "AIC": [each["aic"].value for each in statistics],
        "validation cost": [validation_cost(curves) for curves in comparison.curves],
    }
    best: dict[int, list[str]] = {}
    for measure, values in measures.items():
        known = [(value, place) for place, value in enumerate(values) if value is not None]
        if len(known) > 1:
            best.setdefault(min(known)[1], []).append(measure)
    for place, won in best.items():
        notes.append(f"{quoted(names[place])} has the lowest {' and '.join(won)}.")
    for name, run in zip(names, comparison.runs, strict=True):
        if not run.at_optimum:
            notes.append(f"{quoted(name)} has no statistics. {run.inference.obstacle}")
    if comparison.rows_lost:
        lost = counted(comparison.rows_lost, "row")
        notes.append(f"Left out {lost} that only some of the models can use.")
    return notes


def _why_unscored(curves: Curves | str) -> str:
    if isinstance(curves, str):
        return curves
    return f"There is no validation cost: {why_missing(curves, curves.scores[0])}."


def _statistic_name(run: Run) -> str:
    return "χ²" if run.family.known_dispersion else "F"


def _outcome(test: Test, digits: int) -> list[Entry]:
    return [
        Entry.of(test.statistic, digits, test.reason),
        Entry(test.p_value, p_value(test.p_value), test.reason or ""),
    ]
