"""`fit` and its result."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args, overload

import numpy as np

from regression_studio.api.fit_values import FitValues
from regression_studio.api.inputs import as_query, read_table, study_from
from regression_studio.api.keywords import Options
from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.data.derived import lineage
from regression_studio.design.rows import Rows
from regression_studio.errors import InputError
from regression_studio.explain.coefficients import (
    coefficient_columns,
)
from regression_studio.explain.equation import equation_text
from regression_studio.explain.summary import summary
from regression_studio.explain.working import undetermined_rows
from regression_studio.families.registry import family_named
from regression_studio.files import AnyPath, check_destination
from regression_studio.study.new_rows import encode, reading_like, source_columns
from regression_studio.study.prediction import (
    predict_example,
    predict_table,
    target_scale,
)
from regression_studio.study.run import Run, solve
from regression_studio.text.tables import Page

if TYPE_CHECKING:
    from pandas import DataFrame

    from regression_studio.study.view_states import Section

_NO_OBSERVATIONS = "Only least squares, with its noise estimated, has one for new observations."

Interval = Literal["confidence", "prediction"]
Example = Sequence[str | float] | Mapping[str, str | float]


def fit(data: Any, *, predict: Example | None = None, **options: Unpack[Options]) -> "Fit":
    """Fit a table, a file, a saved study, a DataFrame or a dict of arrays.

    `predict` is one new example. The other keywords mirror the command line's options, and
    `Options` describes each. Bad input raises `InputError`, a `ValueError`.
    """
    source = Path(data).resolve() if isinstance(data, str | os.PathLike) else None
    study = study_from(data, options)
    if predict is not None and family_named(study.chosen.model).is_local:
        names = lineage(study.recipes, study.chosen.features or ())[0]
        query = as_query(zip(names, _in_order(names, predict), strict=False))
        study = study.with_settings(query=query)
    return Fit(solve(study), predict, source)


class Fit(FitValues):
    """A finished run. Its attributes are the keys of `fit --json`; one that does not exist is None.

    Per-term attributes are lists, which hold None for a term that lacks the value. Under
    softmax they hold such a list for each class after the first, and `theta` for the first too.
    """

    def __init__(
        self, run: Run, example: Example | None = None, source: Path | None = None
    ) -> None:
        predicted = None
        if example is not None:
            names = [column.name for column in source_columns(run)]
            predicted = predict_example(run.final, _in_order(names, example))
        super().__init__(run, predicted)
        self._source = source

    def __repr__(self) -> str:
        equation = equation_text(self._final, most_terms=8)
        return (
            f"<Fit {self.status}: {equation}{'' if self.run.at_optimum else ' (not the best fit)'}>"
        )

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def summary(self) -> Page:
        """The text that `fit` prints. A notebook shows it as tables."""
        return summary(self.run, self.notes, self.example)

    def coefficient_table(self) -> "DataFrame":
        """A row for each term. A value that does not exist is NaN."""
        from pandas import DataFrame, Index

        columns = {column.export_name: column.values for column in coefficient_columns(self.run)}
        return DataFrame(columns, Index(self.run.problem.coefficient_names, name="term"), copy=True)

    def report(
        self,
        path: AnyPath,
        *,
        title: str = "",
        author: str = "",
        comments: str = "",
        leave_out: "Sequence[Section]" = (),
    ) -> None:
        """Write the HTML report, with its plots. It needs no display."""
        from regression_studio.api.processes import write_report

        check_destination(path, self._source)
        wording = {"title": title, "author": author, "comments": comments}
        write_report(self.run.study, path, wording, leave_out)

    def show(self) -> None:
        """Open a copy in the window, which runs by itself while Python goes on."""
        from regression_studio.api.processes import open_window

        open_window(self.run.study)

    @overload
    def predict(self, data: Any, interval: None = None) -> Floats: ...

    @overload
    def predict(self, data: Any, interval: Interval) -> "DataFrame": ...

    def predict(self, data: Any, interval: Interval | None = None) -> "Floats | DataFrame":
        """A value or probability for each row of new data; NaN where a needed cell is missing.

        With an `interval`, for the mean ("confidence") or a new observation ("prediction"), it
        gives a DataFrame with their 95% limits. It warns if any is `undetermined`. Under softmax
        there is a column for each of the `classes`. Where there is a `median_of`, the DataFrame has
        the median and the limits on that column's scale too.
        """
        table = read_table(data, **reading_like(self.run))
        predictions, doubtful = predict_table(self._final, table)
        if doubtful.any():
            warnings.warn(undetermined_rows(int(doubtful.sum())), stacklevel=2)
        if interval is None:
            return predictions.T
        from pandas import DataFrame

        rows, limits = encode(self.run, table), np.full((2, *predictions.shape), np.nan)
        limits[..., rows.table_rows] = self._band(rows, interval)
        columns = {"prediction": predictions, "lower_95": limits[0], "upper_95": limits[1]}
        if scale := target_scale(self.run):
            lower, upper = scale.limits(*limits)
            medians = scale.values(predictions)
            columns |= {"median": medians, "median_lower_95": lower, "median_upper_95": upper}
        if classes := self.run.family.score_names:
            columns = {
                f"{heading}({name})": values[k]
                for k, name in enumerate(classes)
                for heading, values in zip(
                    ("P", "lower_95", "upper_95"), columns.values(), strict=True
                )
            }
        return DataFrame(columns, data.index if isinstance(data, DataFrame) else None)

    def _band(self, rows: Rows, interval: Interval) -> tuple[Floats, Floats]:
        if interval not in get_args(Interval):
            raise InputError(f"The interval is confidence or prediction, not “{interval}”.")
        if band := self.run.inference.band(rows, interval == "prediction"):
            return band
        reason = self.run.inference.no_errors or _NO_OBSERVATIONS
        raise InputError(f"There is no {interval} interval. {reason}")

    def undetermined(self, data: Any) -> Bools:
        """For each row of new data, whether equally good fits disagree on its prediction."""
        return predict_table(self._final, read_table(data, **reading_like(self.run)))[1]

    @property
    def cost_history(self) -> Floats:
        return self.run.costs

    @property
    def resampled_coefficients(self) -> Floats | None:
        """With bootstrap errors: a row for each resample, and a column for each term."""
        found = self.run.covariance and self.run.covariance.resamples
        return found.coefficients if found else None

    @property
    def rows(self) -> Ints:
        """The table's rows that were fitted, counted from 0."""
        return self.run.selection.rows.table_rows.copy()

    @property
    def fitted(self) -> Floats | None:
        """The prediction h for each of `rows`; under softmax, a column for each class."""
        return (
            None if self.status == "diverged" else self._final.forecast(self.run.selection.rows).T
        )

    @property
    def residuals(self) -> Floats | None:
        """y - h for each of `rows`."""
        if self.status == "diverged":
            return None
        family, data = self.run.family, self.run.selection.training
        scores = self._final.score(data.rows)
        return -family.gradient(scores, data.y).T if family.canonical else data.y - scores


def _in_order(names: Sequence[str], example: Example) -> Sequence[str | float]:
    if not isinstance(example, Mapping):
        return np.ravel(np.array(example, object)).tolist()
    for name in names:
        if name not in example:
            raise InputError(f"The example has no value for “{name}”.")
    return [example[name] for name in names]
