"""One self-contained HTML page about a fit. Its text is `resources/templates/report.html.j2`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_studio import __version__
from regression_studio.api import Fit
from regression_studio.data.dates import date_text
from regression_studio.data.levels import label_of
from regression_studio.data.table import Column
from regression_studio.design.linalg import norms
from regression_studio.explain.answer import answer
from regression_studio.explain.coefficients import (
    coefficient_columns,
    coefficients_caption,
    fit_statistics,
    fitted_rows,
)
from regression_studio.explain.equation import SHOWN_DIGITS, caveat, equation_text
from regression_studio.explain.locality import query_text
from regression_studio.explain.model_tests import term_test_table, tests_add_something
from regression_studio.explain.verdict import verdict
from regression_studio.export.equations import safe_digits
from regression_studio.export.templates import render
from regression_studio.files import AnyPath, atomic_write
from regression_studio.progress import checkpoint
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.study.view_states import NotationState, ReportState, ViewStates
from regression_studio.text.letters import in_words
from regression_studio.text.numbers import DASH, number

_DIGITS = 6
_TABLE_DIGITS = {"coefficient": _DIGITS, "statistic": 3, "vif": 3}
_MOST_QUOTED = 8  # the table of coefficients serves for more
_MOST_TERMS_WRITTEN = 40
_MOST_LEVELS_COUNTED = 6
_SCALINGS = {"standard": "(x − mean) / sd", "range": "(x − mean) / (max − min)", "none": "None"}
_DIVISORS = {"standard": "x / sd", "range": "x / (max − min)", "none": "None"}


@dataclass(frozen=True)
class Figure:
    title: str
    svg: str
    """A finished drawing from the app itself, whose text is already escaped."""
    rows: str = ""
    """Which rows it shows."""
    wide: bool = False


def usual_title(run: Run) -> str:
    return f"{run.family.label} model of {run.selection.target.name}"


def write_report(run: Run, figures: Sequence[Figure], path: AnyPath, states: ViewStates) -> None:
    page = report_html(run, figures, states).encode(errors="replace")
    with atomic_write(path) as file:
        file.write(page)


def report_html(run: Run, figures: Sequence[Figure], states: ViewStates) -> str:
    checkpoint("Writing the report")
    fit, outcome, warning = Fit(run), verdict(run), caveat(run.final)
    state, letters = states[ReportState], states[NotationState].letters
    lettered = partial(in_words, letters=letters, intercept=run.settings.intercept)
    terms = range(len(run.problem.coefficient_names))
    columns = [c for c in coefficient_columns(run) if np.isfinite(c.values).any()]
    result = answer(run.final)
    has_errors = any(quantity.error for quantity in result.quantities)
    return render(
        "report.html.j2",
        version=__version__,
        fit=fit,
        title=state.title.strip() or usual_title(run),
        author=state.author.strip(),
        comments=state.comments.strip(),
        left_out=state.leave_out,
        source=run.study.table.name,
        method=run.method.label,
        rows=fitted_rows(run),
        caption=coefficients_caption(run),
        verdict=outcome,
        caveat=warning,
        result=result.lines() if has_errors and len(result.quantities) <= _MOST_QUOTED else [],
        result_note=result.note,
        equation=equation_text(run.final, safe_digits(run.final), _MOST_TERMS_WRITTEN, letters),
        headings=[column.heading for column in columns],
        coefficients=[
            (name, [c.text(j, _TABLE_DIGITS.get(c.key, SHOWN_DIGITS)) for c in columns])
            for j, name in enumerate(run.problem.coefficient_names)
        ],
        reasons=list(dict.fromkeys(filter(None, map(run.inference.reason, terms)))),
        tests=term_test_table(run, SHOWN_DIGITS) if tests_add_something(run) else None,
        statistics=list(_statistics(fit)),
        settings=[(lettered(label), value) for label, value in _settings(run)],
        columns=[_describe(run, c) for c in (run.selection.target, *run.selection.features)],
        notes=[note for note in fit.notes if note not in (outcome.text, warning)],
        figures=[(f, inline_svg(f.svg, f"figure{n}-")) for n, f in enumerate(figures, 1)],
    )


def inline_svg(svg: str, prefix: str) -> str:
    """Drawings on one page share its ids, so each one's get a prefix."""
    svg = svg[svg.index("<svg") :]
    for opening in (' id="', '="url(#', 'href="#'):
        svg = svg.replace(opening, opening + prefix)
    return svg


def _statistics(fit: Fit) -> Iterator[tuple[str, str]]:
    for statistic in fit_statistics(fit.run):
        if statistic.value is not None:
            yield statistic.label, statistic.text(_DIGITS)
        if statistic.key == "cost" and not fit.run.at_optimum and fit.optimal_cost is not None:
            least = "Least possible J" if fit.run.family.has_terms else "Lowest J found"
            yield f"{least}, on the same rows", number(fit.optimal_cost, _DIGITS)


def _settings(run: Run) -> Iterator[tuple[str, str]]:
    """Those that bear on this fit."""
    settings, method = run.settings, run.method
    model = run.family.label + ("" if settings.intercept else ", no intercept")
    yield "Model", settings.equation or model
    yield (
        "Method",
        method.label + (", undamped" if method.uses("damped") and not settings.damped else ""),
    )
    if run.alpha is not None:
        yield "Learning rate α", number(run.alpha, _DIGITS) + ("" if settings.alpha else " (auto)")
    if method.iterative:
        yield "Iterations", f"{run.last_step:,} of at most {settings.iterations:,}"
        yield "Tolerance", number(settings.tolerance)
        if settings.start is not None:
            yield "Starting θ", "; ".join(number(value, _DIGITS) for value in settings.start)
    if method.stochastic:
        yield "Batch size", f"{settings.batch_size:,}"
        yield "Step size", "Constant" if settings.constant_alpha else "Decaying"
    if run.family.delta:
        yield "Threshold δ", number(run.family.delta, _DIGITS) + " (auto)" * (not settings.delta)
    if bandwidth := run.family.bandwidth:
        yield "Bandwidth τ", number(bandwidth, _DIGITS) + " (auto)" * (not settings.bandwidth)
        yield "Fitted at", query_text(run)
    for name in settings.weight_columns:
        yield "Weights" if settings.weights else "Uncertainties", name
    if run.family.has_terms:
        yield from _term_settings(run.settings)
    if settings.validation:
        yield "Validation fraction", number(settings.validation)
    if settings.split is not None:
        yield "Rows split by", settings.split
    if settings.errors != "classical":
        yield "Standard errors", settings.errors.capitalize()
    if settings.validation or method.stochastic or settings.errors == "bootstrap":
        yield "Seed", str(settings.seed)
    for recipe in settings.derived:
        formula = recipe.expression
        yield "Added column", formula if formula == recipe.name else f"{recipe.name} = {formula}"
    for condition in settings.excluded_where:
        yield "Excluded where", condition


def _term_settings(settings: Settings) -> Iterator[tuple[str, str]]:
    is_polynomial = settings.degree > 1
    products = ", with interactions" if settings.interactions and is_polynomial else ""
    if settings.formula is None:
        yield "Degree", f"{settings.degree}{products}"
    else:
        yield "Formula", settings.formula
    yield "Scaling", (_SCALINGS if settings.intercept else _DIVISORS)[settings.scaling]
    if settings.scaling == "standard" and not settings.ddof:
        yield "The sd divides by", "m"
    if is_polynomial and settings.scaling != "none":
        yield "Powers of", f"The {settings.powers} columns"
    yield "Ridge λ", number(settings.ridge, _DIGITS)
    if settings.lasso:
        yield "Lasso λ₁", number(settings.lasso, _DIGITS)


def _describe(run: Run, column: Column) -> tuple[str, str, list[str] | str]:
    """The name, the missing count, and over the fitted rows four statistics or the levels."""
    checkpoint("Writing the report")
    selection = run.selection
    values = column.values[selection.rows.table_rows]
    is_class = column is selection.target and selection.classes
    missing = f"{max(column.gap_count - len(run.study.table.blank_rows), 0):,}"
    if is_class or column.name in selection.levels:
        codes, counts = np.unique(values, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_LEVELS_COUNTED]
        levels = [f"{label_of(column, codes[k])} ({counts[k]:,})" for k in commonest]
        more = len(codes) - len(levels)
        return column.name, missing, ", ".join(levels) + (f" and {more} more" if more else "")
    mean, least, most = float(values.mean()), float(values.min()), float(values.max())
    if column.kind == "date":
        days = [date_text(value)[:10] for value in (mean, least, most)]
        return column.name, missing, [days[0], DASH, *days[1:]]
    sd = float(norms((values - mean)[:, None])[0]) / (len(values) - 1) ** 0.5
    return column.name, missing, [number(value, _DIGITS) for value in (mean, sd, least, most)]
