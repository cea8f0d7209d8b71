"""A locally weighted model along the fit plot's x axis: its query, its bell and its curve."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.scenes import curves
from regression_studio.scenes.class_regions import in_one_path
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import Span, spaced
from regression_studio.study.run import Frame, Run

_BELL_POINTS = 400


@dataclass(frozen=True, eq=False)
class Bell:
    xs: Floats
    weights: Floats
    query: float
    shoulder: float
    """Where a row is τ from the query or, if that is off the plot, the edge that is nearest it."""


def distances(run: Run, across: int, xs: Floats) -> Floats:
    """From the query, in the units of τ. NaN where a computed feature is undefined."""
    smoother, query = run.problem.smoother, run.problem.query
    assert smoother is not None and query is not None
    away = (curves.rows_along(run, {across: xs}).values() - query) / smoother.units
    found: Floats = np.hypot.reduce(away, axis=1, initial=0.0)
    return found


def bell(scene: FitScene, span: Span) -> Bell | None:
    """None unless a number runs across the plot."""
    run, projection = scene.run, scene.projection
    query, bandwidth = run.problem.query, run.family.bandwidth
    if query is None or bandwidth is None or projection.kind != "curve":
        return None
    if run.selection.encoder.labels(across := projection.variables[0]):
        return None
    xs = spaced(span, _BELL_POINTS, projection.logs[0])
    if across < len(query):  # so that a narrow bell keeps its peak
        xs = np.sort(np.r_[xs, np.clip(query[across], *span)])
    with np.errstate(all="ignore"):
        away = np.nan_to_num(distances(run, across, xs) / bandwidth, nan=1e9).clip(max=1e9)
    peak = int(away.argmin())
    side = slice(peak, None) if away[-1] >= min(away[0], 1) else slice(peak, None, -1)
    shoulder = np.interp(1.0, np.maximum.accumulate(away[side]), xs[side])
    place = query[across] if across < len(query) else xs[peak]
    return Bell(xs, np.exp(-(away**2) / 2), float(place), float(shoulder))


def curve_work(run: Run) -> int:
    """What the time of `traced` grows with."""
    return run.problem.row_count * run.problem.design.term_count**2


def traced(scene: FitScene, frame: Frame, span: Span) -> tuple[Floats, Floats]:
    """The prediction from a fit of its own at each place across. The frame may be a pin's."""
    run, xs = frame.run, scene.grid(span)
    projection = scene.projection.moved(scene.run, run)
    ys = projection.heights(run, frame.forecast(projection.rows_along(run, xs))).reshape(xs.shape)
    return in_one_path(xs, np.where(np.isnan(xs), np.nan, ys))


def height_at(scene: FitScene, frame: Frame, x: float) -> float:
    """Of the local fit, with all else as at the query."""
    rows = curves.rows_along(scene.run, {scene.projection.variables[0]: np.array([x])})
    return float(scene.projection.heights(scene.run, frame.predict(rows))[0])


def nearness(run: Run) -> Floats:
    """Each training row's kernel weight, as a share of the greatest."""
    smoother, query, bandwidth = run.problem.smoother, run.problem.query, run.family.bandwidth
    assert smoother is not None and query is not None and bandwidth is not None
    logs = smoother.log_kernel(query[:, None], bandwidth)[0]
    shares: Floats = np.exp(logs - logs.max())
    return shares
