"""Data made to order, from a known truth."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.samples.draws import Draws
from regression_studio.data.table import Column, Table
from regression_studio.data.truth import Recipe, Truth
from regression_studio.errors import InputError

MAX_ROWS = 1_000_000
_SPAN = 0.0, 10.0
_OUTLIER_SIZE = 8.0, 14.0
_LOGISTIC_SD = np.pi / 3**0.5


@dataclass(frozen=True)
class Shape:
    label: str
    truth: Callable[..., Floats]
    """Of each feature, from 0 to 10: the mean of y, or a score that is above 0 in class 1."""
    degree: int
    """A polynomial of this degree follows it well."""
    features: tuple[str, ...] = ("x",)
    classes: bool = False


SHAPES = {
    "line": Shape("Straight line", lambda x: 2 + x, 1),
    "parabola": Shape("Parabola", lambda x: 2 + 0.28 * (x - 4) ** 2, 2),
    "cubic": Shape("Cubic", lambda x: 7 + 0.1 * (x - 1) * (x - 5) * (x - 9), 3),
    "wave": Shape("Wave", lambda x: 7 + 4 * np.sin(0.8 * x), 5),
    "growth": Shape("Exponential", lambda x: np.exp(x / 4), 3),
    "threshold": Shape("Classes: threshold", lambda x: x - 5, 1, classes=True),
    "halves": Shape("Classes: halves", lambda a, b: 0.6 * a + 0.8 * b - 7, 1, ("x1", "x2"), True),
    "ring": Shape(
        "Classes: ring",
        lambda a, b: (12 - (a - 5) ** 2 - (b - 5) ** 2) / 4,
        2,
        ("x1", "x2"),
        True,
    ),
}


def generate(recipe: Recipe) -> Table:
    """The same seed gives the same features, whatever the noise and the outliers."""
    _check(recipe)
    shape, draws = SHAPES[recipe.shape], Draws(recipe.seed, recipe.rows)
    features = [draws.uniform(*_SPAN).round(3) for _ in shape.features]
    truth = shape.truth(*features)
    odd = np.argpartition(draws.uniform(), recipe.outliers - 1)[: recipe.outliers]
    if shape.classes:
        y = draws.classes(_log_odds(truth, recipe.noise))
        y[odd] = truth[odd] < 0
    else:
        y = truth + draws.normal(recipe.noise)
        jumps = np.copysign(draws.uniform(*_OUTLIER_SIZE), draws.uniform(-1, 1))
        y[odd] += jumps[odd] * max(1.0, recipe.noise / 2)
    # Without noise the rows must lie on the curve exactly.
    values = [*features, y.round(3) if recipe.noise >= 0.01 else y]
    note = (
        f"Synthetic data. {shape.label}; noise {recipe.noise:g}, "
        f"outliers {recipe.outliers:,}, seed {recipe.seed}."
    )
    columns = tuple(map(Column, (*shape.features, "y"), values))
    return made_by(recipe, Table(columns, "generated", (note,)))


def made_by(recipe: Recipe | None, table: Table) -> Table:
    """The table, with the truth of the recipe that its columns were drawn by."""
    if recipe is None:
        return table
    _check(recipe)
    names = (*SHAPES[recipe.shape].features, "y")
    if table.row_count != recipe.rows or not set(names) <= set(table.names):
        raise InputError("A table lacks the rows or the columns that its recipe makes.")
    drawn = {name: table.by_name[name].values for name in names}
    return replace(table, truth=replace(_truth(recipe), drawn=drawn, recipe=recipe))


def true_curve(recipe: Recipe, x: Floats) -> Floats:
    """For a shape with one feature: the mean of y, which for classes is the probability of 1."""
    return _truth(replace(recipe, outliers=0)).mean(x)


def _truth(recipe: Recipe) -> Truth:
    shape, noise, share = SHAPES[recipe.shape], recipe.noise, recipe.outliers / recipe.rows
    if shape.classes:
        return Truth(
            "y", shape.features, lambda *x: _log_odds(shape.truth(*x), noise), outliers=share
        )
    low, high = (size * max(1.0, noise / 2) for size in _OUTLIER_SIZE)
    return Truth("y", shape.features, shape.truth, noise, outliers=share, jump=(low, high))


def _log_odds(scores: Floats, noise: float) -> Floats:
    return scores * (_LOGISTIC_SD / max(noise, 1e-12))


def _check(recipe: Recipe) -> None:
    if recipe.shape not in SHAPES:
        raise InputError(f"There is no shape “{recipe.shape}”. Choose from: {', '.join(SHAPES)}.")
    if not 2 <= recipe.rows <= MAX_ROWS:
        raise InputError(f"The number of rows must be from 2 to {MAX_ROWS:,}, not {recipe.rows:,}.")
    if not 0 <= recipe.outliers <= recipe.rows:
        raise InputError(f"The number of outliers must be from 0 to the {recipe.rows:,} rows.")
    if not 0 <= recipe.noise <= 1000 or recipe.seed < 0:
        raise InputError("The noise must be from 0 to 1,000, and the seed 0 or more.")
