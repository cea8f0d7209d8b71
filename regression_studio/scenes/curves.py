"""The fit as seen along one or two inputs, with all that is not computed from them at its mean."""

import math

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import Rows
from regression_studio.study.run import Frame, Run

_HALVINGS = 8


def rows_along(run: Run, values: dict[int, Floats]) -> Rows:
    """`values` is keyed by position among the encoder's inputs."""
    problem = run.problem
    held = problem.design.variable_means if problem.query is None else problem.query
    return run.selection.encoder.varying(values, held)


def curve(frame: Frame, variable: int, xs: Floats) -> Floats:
    """NaN where a computed feature is undefined."""
    return frame.predict(rows_along(frame.run, {variable: xs}))


def broken_at_poles(ys: Floats, halfway: Floats, height: float) -> Floats:
    """Curves with a gap where they leap through infinity, as 1/x does, on a plot this high.

    `halfway` has their heights between the `ys`, which run along the last axis.
    """
    with np.errstate(all="ignore"):
        before, after = (halfway - ys[..., :-1]) / height, (ys[..., 1:] - halfway) / height
        poles = (abs(before + after) > 1 / 4) & ~(before * after >= -1e-9)
    return np.where(np.insert(poles, poles.shape[-1], False, axis=-1), np.nan, ys)


def with_steps(run: Run, variable: int, xs: Floats) -> Floats:
    """Rising xs, with one more just on each side of every step, so that steps stand upright."""
    encoder = run.selection.encoder
    steps = [j for j, each in enumerate(encoder.variables) if each.value_count < 3]
    if not steps or encoder.moves_alone(variable):
        return xs

    def sides(at: Floats) -> Floats:
        rows = rows_along(run, {variable: at})
        return np.nan_to_num([rows.variable(j) for j in steps])

    found = sides(xs)
    changes = np.flatnonzero((found[:, 1:] != found[:, :-1]).any(axis=0))
    if not 0 < len(changes) < len(xs) / 2:  # a smooth function of two values changes everywhere
        return xs
    low, high, before = xs[changes], xs[changes + 1], found[:, changes]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        same = (sides(middle) == before).all(axis=0)
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    return np.unique(np.r_[xs, low, high])


def score_grid(frame: Frame, pair: tuple[int, int], xs: Floats, ys: Floats) -> Floats:
    """θᵀx over two variables, of shape (len(ys), len(xs)) for each score."""
    across, up = np.meshgrid(xs, ys)
    rows = rows_along(frame.run, {pair[0]: across.ravel(), pair[1]: up.ravel()})
    scores = frame.score(rows)
    return scores.reshape(*scores.shape[:-1], *across.shape)


def boundary(xs: Floats, ys: Floats, scores: Floats, threshold: float) -> tuple[Floats, Floats]:
    """Where the probability equals the threshold. NaN separates the pieces."""
    from contourpy import contour_generator

    if not 0 < threshold < 1 or not scores.any():
        return np.empty(0), np.empty(0)
    contours = contour_generator(xs, ys, scores, line_type="ChunkCombinedNan")
    line = contours.lines(math.log(threshold / (1 - threshold)))[0][0]
    points = np.empty((0, 2)) if line is None else np.asarray(line)
    return points[:, 0], points[:, 1]
