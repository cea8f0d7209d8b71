"""The fit as seen along one or two variables, with the others held at their means."""

import math

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import Observations, Rows
from regression_studio.study.frame import Frame
from regression_studio.study.run import Run


def rows_along(run: Run, values: dict[int, Floats]) -> Rows:
    """Rows in which the variables at these positions take the values, and the rest their means."""
    count = len(next(iter(values.values())))
    sources = tuple(
        values[j] if j in values else np.broadcast_to(mean, count)
        for j, mean in enumerate(run.problem.design.variable_means)
    )
    return Rows(sources, (None,) * len(sources), count)


def curve(frame: Frame, variable: int, xs: Floats) -> Floats:
    return frame.predict(rows_along(frame.run, {variable: xs}))


def band(run: Run, variable: int, xs: Floats, observations: bool) -> tuple[Floats, Floats] | None:
    """The 95% band for the curve, or for new `observations`; None if it does not exist."""
    return run.inference.band(rows_along(run, {variable: xs}), observations)


def score_grid(frame: Frame, pair: tuple[int, int], xs: Floats, ys: Floats) -> Floats:
    """θᵀx over two variables, of shape (len(ys), len(xs))."""
    across, up = np.meshgrid(xs, ys)
    rows = rows_along(frame.run, {pair[0]: across.ravel(), pair[1]: up.ravel()})
    return frame.score(rows).reshape(across.shape)


def adjusted_targets(frame: Frame, variable: int, data: Observations) -> Floats:
    """Each y with the other variables' effect taken out: the curve plus the row's residual."""
    if len(frame.run.selection.variables) == 1:
        return data.y
    return curve(frame, variable, data.rows.variable(variable)) + data.y - frame.predict(data.rows)


def boundary(xs: Floats, ys: Floats, scores: Floats, threshold: float) -> tuple[Floats, Floats]:
    """Where the probability equals the threshold. NaN separates the pieces."""
    from contourpy import contour_generator

    if not 0 < threshold < 1 or not scores.any():
        return np.empty(0), np.empty(0)
    contours = contour_generator(xs, ys, scores, line_type="ChunkCombinedNan")
    line = contours.lines(math.log(threshold / (1 - threshold)))[0][0]
    points = np.empty((0, 2)) if line is None else np.asarray(line)
    return points[:, 0], points[:, 1]
