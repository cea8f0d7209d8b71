"""Predictions for new examples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.data.cells import object_text
from regression_studio.data.derived import lineage
from regression_studio.data.table import Table
from regression_studio.design.rows import Rows
from regression_studio.errors import InputError
from regression_studio.study.new_rows import encode, example_table
from regression_studio.study.own_scale import OwnScale
from regression_studio.study.run import Frame, Run, solve


@dataclass(frozen=True)
class Median:
    """A prediction of a transformed target, on its column's own scale. Any number in it is
    infinite where the transformation has no way back."""

    column: str
    value: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Prediction:
    value: float
    """The predicted value, or the probability of the positive or the likeliest class."""
    interval: tuple[float, float] | None
    """95%: for a new observation or, where the dispersion is known, for the mean."""
    outside: tuple[str, ...]
    """The features whose values lie outside the training range."""
    undetermined: bool
    """Equally good fits predict other values."""
    example: Table
    rows: Rows
    median: Median | None = None
    label: str | None = None
    """Where each class has a score: the likeliest."""
    probabilities: tuple[float, ...] | None = None

    @property
    def extrapolated(self) -> bool:
        return bool(self.outside) or self.undetermined


def predict_table(frame: Frame, table: Table) -> tuple[Floats, Bools]:
    """A prediction for each row of another table, NaN where a needed cell is missing; and which
    of them are undetermined."""
    rows = encode(frame.run, table)
    found, doubtful = frame.forecast(rows), np.zeros(table.row_count, bool)
    predictions = np.full((*found.shape[:-1], table.row_count), np.nan)
    predictions[..., rows.table_rows] = found
    doubtful[rows.table_rows] = undetermined(frame.run, rows)
    return predictions, doubtful


def undetermined(run: Run, rows: Rows) -> Bools:
    """Where the many best fits of a singular problem disagree. Ridge leaves only one."""
    problem = run.problem
    return np.zeros(len(rows), bool) if problem.penalty else ~problem.plain_design.determines(rows)


def frame_for(frame: Frame, values: Sequence[str | float]) -> Frame:
    """The frame whose θ predicts this example: for a local model, one that was fitted there."""
    run = frame.run
    if not run.family.is_local:
        return frame
    query = tuple(zip(example_table(run, values).names, map(object_text, values), strict=True))
    if query == run.settings.query:
        return frame
    return solve(run.study.with_settings(query=query, method=None, start=None), run).final


def predict_example(frame: Frame, values: Sequence[str | float]) -> Prediction:
    """`values` has one entry for each of `new_rows.source_columns`, typed or as numbers."""
    frame = frame_for(frame, values)
    run = frame.run
    example = example_table(run, values)
    rows = encode(run, example)
    # A local fit's θ loses the terms that only very light rows decide; its forecast does not.
    predict = frame.forecast if frame.is_answer else frame.predict
    found = predict(rows).ravel() if len(rows) else np.full(1, np.nan)
    likeliest = int(found.argmax())
    value = float(found[likeliest])
    if not math.isfinite(value):
        raise InputError("There is no finite prediction for these values.")
    interval = None
    if frame.is_answer and (band := run.inference.band(rows, run.family.predicts_observations)):
        low, high = (float(limit.flat[likeliest]) for limit in band)
        interval = (low, high) if math.isfinite(high - low) else None
    outside, doubtful = _outside(run, example, rows), bool(undetermined(run, rows)[0])
    median = None
    if scale := target_scale(run):
        ends = interval and scale.limits(*interval)
        limits = (float(ends[0]), float(ends[1])) if ends else None
        median = Median(scale.column, float(scale.values(value)), limits)
    prediction = Prediction(value, interval, outside, doubtful, example, rows, median)
    if names := run.family.score_names:
        return replace(prediction, label=names[likeliest], probabilities=tuple(found.tolist()))
    return prediction


def _outside(run: Run, example: Table, rows: Rows) -> tuple[str, ...]:
    selection = run.selection
    encoder, learnt = selection.encoder, selection.learnt_columns
    names = [
        variable.column
        for j, (variable, (least, most)) in enumerate(
            zip(selection.variables, selection.rows.extents, strict=True)
        )
        if not least <= rows.variable(j)[0] <= most and variable.column not in learnt
    ]
    for name in lineage(encoder.recipes, sorted(learnt))[0]:
        fitted = encoder.table.by_name[name]
        values, value = fitted.values[selection.rows.table_rows], example.by_name[name].values[0]
        if fitted.kind != "text" and not values.min() <= value <= values.max():
            names.append(name)
    for name, constant in selection.constants.items():
        column = example.by_name.get(name)
        if column and not isinstance(constant, str) and column.values[0] != constant:
            names.append(name)
    return tuple(dict.fromkeys(names))


def target_scale(run: Run) -> OwnScale | None:
    """A link function predicts a mean, which no transformation carries back."""
    selection = run.selection
    return None if run.family.has_link else selection.encoder.own_scale(selection.target.name)
