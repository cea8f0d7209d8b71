"""The tables that can be exported. Short of the optimum, every row says so in a `note` column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.data.levels import levels_in
from regression_studio.data.names import distinct_names
from regression_studio.data.table import Column, Table
from regression_studio.explain.coefficients import coefficient_columns, interval_name
from regression_studio.explain.equation import caveat
from regression_studio.explain.working import UNDETERMINED, undetermined_rows
from regression_studio.study.prediction import predict_table, target_scale, undetermined
from regression_studio.study.roles import Role
from regression_studio.study.run import Run
from regression_studio.text.phrases import Notes, counted, quoted


def predictions_table(run: Run) -> Table:
    """Every row of the study, with its prediction, its residual and the part that it played."""
    selection = run.selection
    predictions = _unless_diverged(run, _own_predictions(run))
    targets = selection.target.values
    if selection.classes:
        targets = np.full(len(targets), np.nan)
        for data in (selection.training, *selection.held_out.values()):
            targets[data.rows.table_rows] = data.y
    roles = tuple(role.name.lower() for role in Role)
    added = [
        *_prediction_columns(run, predictions),
        Column("residual", _residuals(targets, predictions)),
        Column("role", selection.roles.astype(float), "text", roles),
    ]
    doubtful = _known(predictions) & (selection.roles != Role.TRAIN)
    doubtful[doubtful] = undetermined(run, replace(selection.rows, index=np.flatnonzero(doubtful)))
    return _joined(run, run.study.full_table.columns, added, doubtful)


def applied_table(run: Run, table: Table) -> Table:
    """Another table with this fit's predictions. Its notes are what the user should be told."""
    predictions, doubtful = predict_table(run.final, table)
    notes = [*filter(None, [caveat(run.final)])]
    if (positive := run.selection.positive_class) is not None:
        target = run.selection.target.name
        notes.append(
            f"The prediction is the probability that {quoted(target)} is {quoted(positive)}."
        )
    if run.status != "diverged" and (gaps := np.count_nonzero(~_known(predictions))):
        notes.append(f"No prediction for {counted(int(gaps), 'row')} with a missing or huge value.")
    predictions = _unless_diverged(run, predictions)
    doubtful &= _known(predictions)
    joined = _joined(run, table.columns, _prediction_columns(run, predictions), doubtful)
    return replace(joined, notes=(*notes, *joined.notes, *table.notes))


def coefficients_table(run: Run) -> Table:
    """Of several classes, the first has a θ but nothing else: the others are measured from it."""
    names = run.problem.parameter_names
    blank = np.full(len(names) - len(run.problem.coefficient_names), np.nan)
    columns = [
        Column("term", np.arange(len(names), dtype=float), "text", names),
        *(Column(c.export_name, np.r_[blank, c.values]) for c in coefficient_columns(run)),
        Column("theta", run.final.theta),
        _repeated("interval", interval_name(run, False).replace(" interval", ""), len(names)),
    ]
    return _of_training_rows(run, columns)


def cost_history_table(run: Run) -> Table:
    costs = run.costs
    columns = [Column("iteration", np.arange(len(costs), dtype=float)), Column("cost", costs)]
    return _of_training_rows(run, columns)


def _of_training_rows(run: Run, columns: list[Column]) -> Table:
    if run.selection.held_out:
        columns = [*columns, _repeated("rows", "training", len(columns[0].values))]
    return _joined(run, (), columns)


def _repeated(name: str, text: str, count: int) -> Column:
    return Column(name, np.zeros(count), "text", (text,))


def _own_predictions(run: Run) -> Floats:
    """Also for rows that were left out, if they have a value or a fitted level in each feature."""
    selection = run.selection
    usable = np.ones(len(selection.roles), bool)
    for column in selection.features:
        if column.name in selection.levels:
            fitted = levels_in(column, column.values[selection.rows.table_rows])
            usable &= np.isin(column.values, list(fitted.values()))
        elif column.gap_count:
            usable &= ~np.isnan(column.values)
    predictions = run.final.forecast(replace(selection.rows, index=None))
    return np.where(usable, predictions, np.nan)


def _unless_diverged(run: Run, predictions: Floats) -> Floats:
    return np.full_like(predictions, np.nan) if run.status == "diverged" else predictions


def _known(predictions: Floats) -> Bools:
    return np.asarray(np.isfinite(np.atleast_2d(predictions)).all(axis=0))


def _residuals(targets: Floats, predictions: Floats) -> Floats:
    """With a probability for each class: 1 less that of the row's own."""
    if predictions.ndim == 1:
        return targets - predictions
    own = predictions[np.nan_to_num(targets).astype(np.intp), np.arange(len(targets))]
    return np.where(np.isnan(targets), np.nan, 1 - own)


def _prediction_columns(run: Run, predictions: Floats) -> list[Column]:
    if classes := run.family.score_names:
        likeliest = np.where(_known(predictions), predictions.argmax(axis=0), np.nan)
        shares = map(Column, (f"P({name})" for name in classes), predictions)
        return [Column("prediction", likeliest, "text", classes), *shares]
    columns = [Column("prediction", predictions)]
    if scale := target_scale(run):
        medians = scale.values(predictions)
        medians = np.where(np.isfinite(medians), medians, np.nan)
        columns.append(Column(f"predicted {scale.column}", medians))
    return columns


def _joined(
    run: Run, given: Sequence[Column], added: list[Column], doubtful: Bools | None = None
) -> Table:
    """The added columns keep their names, so that a program can rely on them."""
    warning, told = caveat(run.final), []
    if doubtful is not None and doubtful.any():
        texts = (f"{warning} {UNDETERMINED}", warning) if warning else (UNDETERMINED,)
        codes = np.where(doubtful, 0.0, 1.0 if warning else np.nan)
        added = [*added, Column("note", codes, "text", texts)]
        told.append(undetermined_rows(int(doubtful.sum())))
    elif warning:
        added = [*added, _repeated("note", warning, len(added[0].values))]
    names = distinct_names([column.name for column in (*added, *given)], Notes())[len(added) :]
    renamed = [replace(column, name=name) for column, name in zip(given, names, strict=True)]
    notes = tuple(
        f"The file's own column {quoted(old.name)} is written as {quoted(new.name)}."
        for old, new in zip(given, renamed, strict=True)
        if old.name != new.name
    )
    return Table((*renamed, *added), notes=(*told, *notes))
