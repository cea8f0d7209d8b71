"""The fit as seen along one or two inputs, with all that is not computed from them at its mean."""

import math

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import Observations, Rows
from regression_studio.study.run import Frame, Run


def rows_along(run: Run, values: dict[int, Floats]) -> Rows:
    """`values` is keyed by position among the encoder's inputs."""
    return run.selection.encoder.varying(values, run.problem.design.variable_means)


def curve(frame: Frame, variable: int, xs: Floats) -> Floats:
    """NaN where a computed feature is undefined."""
    return frame.predict(rows_along(frame.run, {variable: xs}))


def broken_at_poles(frame: Frame, variable: int, xs: Floats, height: float) -> Floats:
    """The curve with a gap where it leaps through infinity, as 1/x does, on a plot this high."""
    ys = curve(frame, variable, xs)
    if frame.run.selection.encoder.moves_alone(variable):
        return ys
    halfway = curve(frame, variable, (xs[:-1] + xs[1:]) / 2)
    with np.errstate(all="ignore"):
        leaps = abs(np.diff(ys)) > height / 4
        between = (halfway - ys[:-1]) * (ys[1:] - halfway) >= 0
    return np.where(np.r_[leaps & ~between, False], np.nan, ys)


def band(run: Run, variable: int, xs: Floats, observations: bool) -> tuple[Floats, Floats] | None:
    """The 95% band for the curve, or for new `observations`; None if it does not exist."""
    return run.inference.band(rows_along(run, {variable: xs}), observations)


def score_grid(frame: Frame, pair: tuple[int, int], xs: Floats, ys: Floats) -> Floats:
    """θᵀx over two variables, of shape (len(ys), len(xs)) for each score."""
    across, up = np.meshgrid(xs, ys)
    rows = rows_along(frame.run, {pair[0]: across.ravel(), pair[1]: up.ravel()})
    scores = frame.score(rows)
    return scores.reshape(*scores.shape[:-1], *across.shape)


def adjusted_targets(frame: Frame, variable: int, xs: Floats, data: Observations) -> Floats:
    """Each y with the other variables' effect taken out: the curve plus the row's residual."""
    if frame.run.selection.encoder.settled_by([variable]):
        return data.y
    adjusted = curve(frame, variable, xs) + data.y - frame.predict(data.rows)
    return np.where(np.isnan(adjusted), data.y, adjusted)


def boundary(xs: Floats, ys: Floats, scores: Floats, threshold: float) -> tuple[Floats, Floats]:
    """Where the probability equals the threshold. NaN separates the pieces."""
    from contourpy import contour_generator

    if not 0 < threshold < 1 or not scores.any():
        return np.empty(0), np.empty(0)
    contours = contour_generator(xs, ys, scores, line_type="ChunkCombinedNan")
    line = contours.lines(math.log(threshold / (1 - threshold)))[0][0]
    points = np.empty((0, 2)) if line is None else np.asarray(line)
    return points[:, 0], points[:, 1]
