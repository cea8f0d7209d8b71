"""A fit on one page, for a terminal or a notebook."""

from collections.abc import Sequence

from regression_studio.explain.answer import answer
from regression_studio.explain.coefficients import (
    coefficient_columns,
    fit_statistics,
    fitted_rows,
    interval_name,
)
from regression_studio.explain.equation import caveat, equation_text
from regression_studio.explain.model_tests import term_test_table, tests_add_something
from regression_studio.explain.predicted import each_probability, on_own_scale, predicted
from regression_studio.explain.rounding import shown_prediction
from regression_studio.study.prediction import Prediction
from regression_studio.study.run import Run
from regression_studio.text.numbers import number
from regression_studio.text.tables import Entry, Page, ResultTable, Section

DIGITS = 6
_MOST_TERMS = 12


def summary(run: Run, notes: Sequence[str], example: Prediction | None) -> Page:
    """The first of the `notes` is the verdict."""
    verdict, *others = notes
    alpha = "" if run.alpha is None else f", α = {number(run.alpha)}"
    heading = f"{run.family.label} model of {fitted_rows(run)}"
    sections: list[Section] = [f"{heading}. {run.method.label}{alpha}.\n{verdict}"]
    if run.status != "diverged":
        warning = caveat(run.final)
        others = [note for note in others if note not in (warning, run.inference.no_errors)]
        statistics = [
            [Entry.label(each.label), Entry(each.value, each.text(DIGITS))]
            for each in fit_statistics(run)
            if not each.reason
        ]
        sections += [
            _answer(run),
            "\n".join(filter(None, [equation_text(run.final, most_terms=_MOST_TERMS), warning])),
            _coefficients(run),
            term_test_table(run, DIGITS) if tests_add_something(run) else "",
            ResultTable([], statistics),
            _prediction(run, shown_prediction(run, example)) if example else "",
        ]
    return Page.of([*sections, "\n".join(others)])


def _answer(run: Run) -> str:
    """Without a ±, these lines would only repeat the equation."""
    found = answer(run.final)
    has_errors = any(each.error for each in found.quantities)
    return "\n".join([*found.lines(_MOST_TERMS), found.note]) if has_errors else ""


def _coefficients(run: Run) -> ResultTable:
    columns = [column for column in coefficient_columns(run) if column.key != "vif"]
    rows = [
        [
            Entry(name, name, run.inference.reason(j) or ""),
            *(Entry(column.values[j], column.text(j, DIGITS)) for column in columns),
        ]
        for j, name in enumerate(run.problem.coefficient_names)
    ]
    return ResultTable(["Term", *(c.heading for c in columns)], rows)


def _prediction(run: Run, example: Prediction) -> str:
    text = f"Prediction: {predicted(run, example, DIGITS)}"
    if example.interval:
        low, high = (number(limit, DIGITS) for limit in example.interval)
        text += f" ({interval_name(run)} {low} to {high})"
    text += "" if run.at_optimum else " (not from a best fit)"
    return "\n".join(
        [text, *on_own_scale(run, example, DIGITS), *each_probability(run, example, DIGITS)]
    )
