"""Many fits of one model, as lines on the axes of the fit plot."""

from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.bootstrap import Resamples
from regression_studio.arrays import Floats
from regression_studio.data.truth import Truth
from regression_studio.progress import checkpoint
from regression_studio.scenes.curves import boundary
from regression_studio.scenes.fit_scene import FitScene, Projection, place_rows
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Frame, Run

Path = tuple[Floats, Floats]
MOST_DRAWN = 50
_HEADROOM = 0.15


@dataclass(frozen=True, eq=False)
class Refits:
    scene: FitScene
    y_span: Span
    drawn: int
    fits: Path
    """The first `drawn` of them, with NaN between."""
    best: Path
    mean: Path | None = None
    truth: Path | None = None


def refit_projection(run: Run, across: str | None) -> Projection | None:
    """Along the input of this name, or else the first. None if the model has no input."""
    encoder = run.selection.encoder
    free = sorted(encoder.free_inputs, key=lambda j: encoder.inputs[j].name != across)
    if not free:
        return None
    others = encoder.independent_of(free[0]) if run.family.predicts_class else []
    numeric = [j for j in others if not encoder.group_count(j)]
    if numeric and not encoder.labels(free[0]):
        return Projection("map", (free[0], numeric[0]))
    return Projection("curve", (free[0],))


def draw_refits(
    run: Run, projection: Projection, fits: Resamples, averaged: bool, truth: Truth | None = None
) -> Refits:
    """The run must have a best fit. This passes over the rows."""
    assert run.best is not None
    scene = FitScene(run, place_rows(run, projection))
    x, y = scene.placement.x_span, scene.placement.y_span
    estimates = fits.estimates(None if averaged else MOST_DRAWN)
    frames = [Frame(run, -1, np.nan, None, estimate) for estimate in estimates]
    on_map, lines = projection.kind == "map", []
    for position, frame in enumerate(frames[:MOST_DRAWN] if on_map else frames):
        checkpoint("Drawing the fits", position / len(frames))
        lines.append(np.c_[np.array(scene.trace(frame, x, y)), [np.nan, np.nan]])
    xs, ys = np.hstack(lines[:MOST_DRAWN])
    mean = None
    if averaged:
        mean = _mean_boundary(scene, frames) if on_map else (lines[0][0], np.mean(lines, axis=0)[1])
    true = _true_line(scene, truth) if truth else None
    if not on_map:
        room = _HEADROOM * (y[1] - y[0])
        y = span_of(
            list(y), np.r_[ys, true[1] if true else []].clip(y[0] - room, y[1] + room), pad=0
        )
    drawn = min(len(lines), MOST_DRAWN)
    return Refits(scene, y, drawn, (xs, ys), scene.trace(run.best, x, y), mean, true)


def _true_inputs(run: Run, truth: Truth, varied: dict[str, Floats]) -> list[Floats]:
    """The truth's features, with those that are not varied at their means."""
    rows, shape = run.selection.rows.table_rows, next(iter(varied.values())).shape
    return [
        varied[name] if name in varied else np.full(shape, truth.drawn[name][rows].mean())
        for name in truth.features
    ]


def _mean_boundary(scene: FitScene, frames: list[Frame]) -> Path:
    """Where the mean of the probabilities is a half."""
    spans, total = (scene.placement.x_span, scene.placement.y_span), np.zeros(1)
    for position, frame in enumerate(frames):
        checkpoint("Drawing the fits", position / len(frames))
        xs, ys, scores = scene.score_grid(frame, *spans)
        total = total + scene.run.family.mean(scores) - 0.5
    return boundary(xs, ys, total, 0.5)


def _true_line(scene: FitScene, truth: Truth) -> Path | None:
    """None unless the axes are among the truth's features."""
    run, placement = scene.run, scene.placement
    names = [variable.name for variable in scene.projection.shown(run)]
    has_factor = any(map(run.selection.encoder.labels, scene.projection.variables))
    if has_factor or not set(names) <= set(truth.features):
        return None
    xs, ys = np.linspace(*placement.x_span, 160), np.linspace(*placement.y_span, 160)
    if len(names) == 1:
        return xs, truth.mean(*_true_inputs(run, truth, {names[0]: xs}))
    grid: dict[str, Floats] = dict(zip(names, np.meshgrid(xs, ys), strict=True))
    return boundary(xs, ys, truth.score(*_true_inputs(run, truth, grid)), 0.5)
