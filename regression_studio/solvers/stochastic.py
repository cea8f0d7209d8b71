"""Stochastic and mini-batch descent: each step follows the gradient of a few rows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.costs.cost import RowCost
from regression_studio.costs.curvature import Curvature
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import scalar, vector
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted
from regression_studio.text.worked import Line

_DECAY_STEPS = 50
_MOST_ROWS_KEPT, _MOST_ROWS_NAMED = 256, 10
_SCRIPT = f"""\
random, waiting = np.random.default_rng(seed), []
for i in range(iterations):
    if len(waiting) < batch_size:  # each pass shuffles the rows anew
        waiting = random.permutation(len(y))
    batch, waiting = waiting[:batch_size], waiting[batch_size:]
{{% if settings.constant_alpha %}}
    theta = theta - alpha * gradient(theta, batch)
{{% else %}}
    theta = theta - alpha / np.sqrt(1 + i / {_DECAY_STEPS}) * gradient(theta, batch)
{{% endif %}}
"""


class Batch(NamedTuple):
    """What the step from here follows."""

    rows: Ints
    """Positions among the training rows: all the batch's or, of a large one, some."""
    size: int
    gradient: Floats
    rate: float


def stochastic_descent(cost: RowCost, theta: Floats, options: StepOptions) -> Steps:
    for step, rows in enumerate(_batches(cost.row_count, options.batch_size, options.seed)):
        gradient = cost.batch_gradient(theta, rows)
        rate = options.alpha / (1 if options.constant_alpha else math.sqrt(1 + step / _DECAY_STEPS))
        batch = Batch(rows[:_MOST_ROWS_KEPT].copy(), len(rows), gradient, rate)
        yield Step(theta, cost.value(theta), batch)
        theta = theta - rate * gradient


def _batches(row_count: int, size: int, seed: int) -> Iterator[Ints]:
    """The rows are shuffled for each pass. Those too few for a whole batch wait for the next."""
    random = np.random.default_rng(seed)
    size = min(size, row_count)
    while True:
        order = random.permutation(row_count)
        for start in range(0, row_count - size + 1, size):
            yield order[start : start + size]


def _auto_alpha(curvature: Curvature, options: StepOptions) -> float:
    # A small batch can curve as sharply as its worst row.
    left_out = max(0.0, 1 - options.batch_size / curvature.row_count)
    return 1 / (curvature.steepest + left_out * curvature.steepest_row / options.batch_size)


def _typeset(sheet: Worksheet) -> list[Line]:
    batch: Batch = sheet.working
    design = sheet.scaling.design
    weight = r"\frac{w^{(i)}}{\bar{w}}" * bool(sheet.weights)
    estimate = (
        rf"g = \frac{{1}}{{b}}\sum_{{i \in B}}{weight}{sheet.family.notation.row_error}x^{{(i)}}"
    )
    estimate += sheet.penalty.latex_gradient(design.terms)
    rows = np.sort(design.data.rows.subset(batch.rows).table_rows) + 1
    named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED])) + ", …" * (len(rows) > _MOST_ROWS_NAMED)
    whole = "−∇ℓ / m" if sheet.likelihood else "∇J"
    remark = f"g estimates {whole} from a batch B of b = {counted(batch.size, 'row')}: {named}."
    decay = rf"\alpha_t = \frac{{\alpha}}{{\sqrt{{1 + t/{_DECAY_STEPS}}}}}"
    given = f"α = {number(sheet.options.alpha)} and t = {sheet.number:,}."
    drawn = Line("Batch", (estimate,), (f"= {vector(batch.gradient)}",), remark)
    if sheet.options.constant_alpha:
        return [drawn, sheet.descent(r"\alpha\,g", batch.rate, batch.gradient)]
    return [
        drawn,
        Line("Step size", (decay,), (f"= {scalar(batch.rate)}",), given),
        sheet.descent(r"\alpha_t\,g", batch.rate, batch.gradient),
    ]


STOCHASTIC_DESCENT = Method(
    name="sgd",
    label="Stochastic descent",
    steps=stochastic_descent,
    typeset=_typeset,
    script=_SCRIPT,
    auto_alpha=_auto_alpha,
    stochastic=True,
)
