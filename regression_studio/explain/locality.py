"""Where a locally weighted model is fitted, and how widely, in words."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.dates import date_text
from regression_studio.problem.smoother import CHOOSING_ROWS
from regression_studio.study.query import in_use
from regression_studio.study.run import Run
from regression_studio.text.numbers import number
from regression_studio.text.phrases import first_few, quoted

_SPARE_ROWS = 0.05


def query_of(run: Run) -> Floats:
    """A value for each variable."""
    assert run.problem.query is not None
    return run.problem.query


def query_text(run: Run) -> str:
    encoder, parts = run.selection.encoder, []
    query = in_use(encoder, run.settings.query)
    if not query and len(encoder.variables) == 1 and encoder.variables[0].level is None:
        query = ((encoder.variables[0].column, float(query_of(run)[0])),)
    for name, value in query:
        if not isinstance(value, str):
            is_date = encoder.table.by_name[name].kind == "date"
            value = date_text(value) if is_date else number(value)
        parts.append(f"{quoted(name)} = {value}")
    if parts and len(parts) < len(encoder.sources):
        return f"{first_few(parts, 3)}, with the others at their means"
    return first_few(parts, 3) or "the features’ means"


def rows_in_effect(run: Run) -> float:
    """How many rows of equal weight would say as much: (Σw)² / Σw²."""
    weights = run.problem.design.data.weights
    assert weights is not None
    shares = weights / weights.sum()
    return 1 / float(shares @ shares)


def too_few_near(run: Run) -> bool:
    """Whether the weight of all but as many rows as there are terms is next to nothing."""
    weights, rank = run.problem.design.data.weights, run.problem.rank
    if weights is None or run.problem.penalty or rank >= len(weights):
        return False
    if rank < run.problem.plain_design.independence.rank:
        return True
    ordered = np.partition(weights, -rank)
    return bool(ordered[:-rank].sum() < _SPARE_ROWS * ordered[-rank])


def about_bandwidth(run: Run) -> str:
    units = {
        "standard": "in standard deviations of the features",
        "range": "in ranges of the features",
        "none": "in the features’ own units",
    }[run.settings.scaling]
    return f"τ = {number(run.family.bandwidth)}, {units}."


def about_locality(run: Run) -> list[str]:
    sentences = [
        f"This equation holds only near {query_text(run)}, where the weights amount to about "
        f"{number(rows_in_effect(run), 2)} rows. Every other prediction has a fit of its own.",
        about_bandwidth(run),
    ]
    if run.settings.bandwidth is None:
        sentences[1] += " Leave-one-out cross-validation chose it."
        if run.problem.row_count > CHOOSING_ROWS:
            sentences[1] += f" That used a sample of {CHOOSING_ROWS:,} rows; a smaller τ may do."
    return sentences
