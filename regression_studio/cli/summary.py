"""A fit as text for a terminal."""

from collections.abc import Iterator, Sequence

from regression_studio.api import Fit
from regression_studio.explain.coefficients import (
    coefficient_columns,
    fit_statistics,
    fitted_rows,
    interval_name,
)
from regression_studio.explain.equation import caveat, equation_text, left_side
from regression_studio.study.run import Run
from regression_studio.text.numbers import number

_DIGITS = 6


def summary(fit: Fit) -> str:
    run = fit.run
    verdict, *others = fit.notes
    alpha = "" if fit.alpha is None else f", α = {number(fit.alpha)}"
    heading = f"{str(fit.model).capitalize()} model of {fitted_rows(run)}"
    sections = [[f"{heading}. {run.method.label}{alpha}.", verdict]]
    if fit.status != "diverged":
        warning = caveat(run.final)
        others = [note for note in others if note != warning]
        sections += [
            [equation_text(run.final, most_terms=12), *filter(None, [warning])],
            _coefficients(run),
            aligned(
                [(s.label, number(s.value, _DIGITS)) for s in fit_statistics(run) if not s.reason]
            ),
            list(_prediction(fit)),
        ]
    return "\n\n".join("\n".join(lines) for lines in [*sections, others] if lines)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table with its first column to the left and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in rows
    ]


def _coefficients(run: Run) -> list[str]:
    columns = [column for column in coefficient_columns(run) if not column.rare]
    names = run.problem.design.terms.names
    rows = [[name, *(c.text(j, _DIGITS) for c in columns)] for j, name in enumerate(names)]
    reasons = dict.fromkeys(filter(None, map(run.inference.reason, range(len(names)))))
    table = aligned([["Term", *(column.heading for column in columns)], *rows])
    return table + [f"— {reason}" for reason in reasons]


def _prediction(fit: Fit) -> Iterator[str]:
    if example := fit.example:
        text = f"Prediction: {left_side(fit.run)} = {number(example.value, _DIGITS)}"
        if example.interval:
            low, high = (number(limit, _DIGITS) for limit in example.interval)
            text += f" ({interval_name(fit.run)} {low} to {high})"
        yield text if fit.run.at_optimum else text + " (not from a best fit)"
