"""The keywords that `fit`, `sweep`, `compare` and `read_table` share.

They mirror the command line's options. Columns are given by name, or by position from 1.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from regression_studio.analysis.covariance import Errors

Name = str | int
Names = Name | Sequence[Name]
Values = str | float | Sequence[str | float]


class ReadingOptions(TypedDict, total=False):
    """What is left out is guessed. Only the first four apply to data in memory."""

    missing: Values
    """More texts or numbers that mean “no value”."""
    not_missing: Values
    """These are values, though they look like codes for “no value”: NA, -999."""
    exact_labels: bool
    """Labels that differ in case stay apart."""
    ignore_marks: bool
    """Read 35.5* or 2620 e as plain numbers."""
    encoding: str | None
    """Any codec that Python names."""
    separator: str | None
    """One character, or "tab" or "space"."""
    decimal: str | None
    """A point or a comma."""
    skip_rows: int | None
    """The number of lines above the table."""
    table: int | None
    """Which of several tables, counted from 1."""
    cells: str | None
    """Where the table is: B3:F40, B3:F or 3:40."""
    header: bool | None
    """Whether the first row holds the columns' names."""
    no_header: bool
    """The opposite of `header`."""
    header_rows: int | None
    """How many rows are joined into the headings."""
    row_names: bool | None
    """Whether a header that is one name short stands over row names."""
    no_row_names: bool
    """The opposite of `row_names`."""
    sheet: Name | None
    """The sheet of a workbook."""
    dates: Literal["dmy", "mdy"] | None
    """The order of day and month."""


class Options(ReadingOptions, total=False):
    """What is left out keeps its default or, in a saved study, its saved value."""

    formula: str | None
    """In R's notation, in place of the target, features, degree, interactions and intercept."""
    equation: str | None
    """Such as "y = a * exp(-x / tau)", in place of a formula. Other names than columns' are its
    parameters, which need no `start`."""
    target: Name | None
    """The column to predict. By default, the last suitable one."""
    features: Names | None
    """By default, the other numeric columns."""
    model: str | None
    """As `--model`. By default it follows from the target."""
    degree: int
    """The highest power (1)."""
    interactions: bool
    """Also products of features, up to the degree."""
    intercept: bool
    """Whether there is a θ₀ (True)."""
    no_intercept: bool
    """The opposite of `intercept`."""
    categorical: Names
    """Numeric columns that hold codes for categories."""
    baselines: Mapping[str, str | float]
    """For a column, the level that its others are measured against."""
    positive_class: str | float | None
    """The label whose probability is predicted."""
    ridge: float
    """The penalty λ on θ² (0)."""
    lasso: float
    """The penalty λ₁ on |θ| (0)."""
    delta: float | None
    """Huber's threshold, in the target's units. By default it comes from the residuals."""
    bandwidth: float | Literal["auto"] | None
    """The local model's τ, as a distance between the scaled features ("auto": cross-validated)."""
    query: Mapping[str, str | float]
    """Where the local model is fitted, unless `predict` says. Other features are at their means."""
    weights: Name | None
    """A column that says how much each row counts."""
    uncertainty: Name | None
    """A column that holds each y's standard deviation."""
    errors: Errors
    """What standard errors, p-values and intervals rest on ("classical"). "robust" is HC3."""
    resamples: int
    """How many refits the bootstrap makes (2,000)."""

    method: str | None
    """As `--method`. By default, the quickest exact one."""
    alpha: float | Literal["auto"] | None
    """The learning rate α ("auto")."""
    iterations: int
    """The most steps to take (1,500)."""
    tolerance: float
    """How near the least cost a run stops (1e-12). 0 runs all the iterations."""
    start: Sequence[float] | None
    """θ at iteration 0, in the solver's coordinates."""
    batch_size: int
    """The rows in each step of stochastic descent (8)."""
    constant_alpha: bool
    """Stochastic descent keeps its α, where it would let it decay (False)."""
    damped: bool
    """Newton's method shortens a step that would raise the cost (True)."""
    scaling: Literal["standard", "range", "none"]
    """How the features are scaled for the solver ("standard")."""
    powers: Literal["scaled", "raw"]
    """Which columns powers are taken of ("scaled")."""
    ddof: Literal[0, 1]
    """The standard deviation for scaling divides by m - ddof (1)."""

    validation: float
    """The fraction of rows to hold out (0)."""
    split: Name | None
    """What marks the rows as train, validation or test: a column, or a condition that is true
    for the training rows, such as "Year < 2005"."""
    seed: int
    """For held-out rows, folds, batches and resamples (0)."""
    derived: Mapping[str, str] | Sequence[Any]
    """Computed columns, each with its expression: {"bmi": "mass / height^2"}."""
    excluded: Sequence[int]
    """Rows to leave out, counted from 0."""
    excluded_where: str | Sequence[str]
    """Conditions that pick rows to leave out, such as "age < 18"."""
    faults_as_missing: Names
    """Columns whose unreadable cells are skipped instead of refused."""
