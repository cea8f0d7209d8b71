"""A first look at the columns that could be features, over the training rows alone."""

from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.correlation import correlations
from regression_studio.arrays import Floats
from regression_studio.data.derived import lineage
from regression_studio.data.table import Column
from regression_studio.study.run import Run
from regression_studio.study.unsuitable import Reason, reasons

_MOST_COLUMNS = 24
_MOST_LEVELS = 30
_SAMPLE_ROWS = 800
_COLUMNS_AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class Survey:
    """A correlation is NaN for a constant column, and for text with more than two levels."""

    columns: list[Column]
    """Those most correlated with the target first."""
    column_count: int
    """How many there were to choose from."""
    with_target: Floats
    between: Floats
    sample: list[Floats]
    """Each column's values in some rows, shuffled."""
    sample_target: Floats
    measured: list[int]
    """The positions of the `columns` that hold amounts: neither text nor row numbers."""


def survey(run: Run) -> Survey:
    selection, table = run.selection, run.study.full_table
    data, target_name = selection.training, selection.target.name
    # A formula's log(y) is no column of the table, but y is, and it could only predict itself.
    own = (
        () if target_name in table.by_name else lineage(selection.encoder.recipes, [target_name])[0]
    )
    taken = (target_name, *own, run.settings.split)
    candidates = [c for c in table.columns if c.name not in taken and _can_be_plotted(c)]
    target = np.full(table.row_count, np.nan)
    target[data.rows.table_rows] = data.y
    strengths = np.empty(0)
    between: Floats = np.empty((0, 0))
    for start in range(0, len(candidates), _COLUMNS_AT_ONCE):
        some = candidates[start : start + _COLUMNS_AT_ONCE]
        matrix = correlations([target, *map(_numbers, some)], data.rows.index)
        strengths, between = np.r_[strengths, matrix[0, 1:]], matrix[1:, 1:]
    kept = np.argsort(-np.nan_to_num(abs(strengths)), kind="stable")[:_MOST_COLUMNS]
    columns = [candidates[j] for j in kept]
    if len(candidates) > _COLUMNS_AT_ONCE:
        between = correlations(list(map(_numbers, columns)), data.rows.index)
    else:
        between = between[np.ix_(kept, kept)]
    picked = np.random.default_rng(0).choice(len(data), min(len(data), _SAMPLE_ROWS), replace=False)
    rows = data.rows.table_rows[picked]
    sample = [column.values[rows] for column in columns]
    unsuitable = reasons(run.study.table, run.settings.faults_as_missing)
    measured = [
        j
        for j, column in enumerate(columns)
        if not column.levels
        and unsuitable.get(column.name) not in (Reason.INDEX, Reason.IDENTIFIER)
    ]
    y = data.y[picked]
    return Survey(columns, len(candidates), strengths[kept], between, sample, y, measured)


def _can_be_plotted(column: Column) -> bool:
    has_values = column.gap_count < len(column.values) and not column.ambiguity
    return has_values and len(column.levels) <= _MOST_LEVELS


def _numbers(column: Column) -> Floats:
    """The order of three or more labels means nothing."""
    unordered = len(column.levels) > 2
    return np.broadcast_to(np.nan, column.values.shape) if unordered else column.values
