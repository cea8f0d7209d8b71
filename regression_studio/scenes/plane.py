"""The rows and the fitted surface over two inputs, in three dimensions."""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.scenes.curves import rows_along
from regression_studio.scenes.fit_scene import Group, parts_of
from regression_studio.scenes.geometry import span_of
from regression_studio.study.run import Frame, Run

MOST_POINTS = 1000
_FLAT_LINES, _CURVED_LINES = 11, 21


def possible_pairs(run: Run, first: str | None) -> tuple[list[int], list[int]]:
    """The inputs that can lie along one edge of the floor and, given the one of them that is
    named (or else the foremost), those for the other edge. Factors lie along neither."""
    encoder = run.selection.encoder
    free = [j for j in encoder.free_inputs if not encoder.labels(j)]
    chosen = next((j for j in free if encoder.inputs[j].name == first), free[0] if free else None)
    others = set() if chosen is None else set(encoder.independent_of(chosen))
    return free, [j for j in free if j in others]


@dataclass(frozen=True, eq=False)
class Plane:
    """Places are (first input, second input, target)."""

    run: Run
    pair: tuple[int, int]
    """Positions among the encoder's inputs."""
    points: dict[Group, Floats]
    """Of a large table, a sample."""
    box: Floats
    """The low and the high corner."""
    floor: Floats
    """Where the surface is worked out, of shape (lines, lines, 2)."""
    open_turn: float
    """The camera's turn, in degrees, from which the best fit is not seen edge-on."""

    @staticmethod
    def of(run: Run, pair: tuple[int, int]) -> "Plane":
        encoder, best, parts = run.selection.encoder, run.best or run.final, parts_of(run)
        share = min(MOST_POINTS / sum(map(len, parts.values())), 1.0)
        points: dict[Group, Floats] = {}
        for name, data in parts.items():
            count = max(round(share * len(data)), min(len(data), 1))
            data = data.subset(np.sort(np.random.default_rng(0).choice(len(data), count, False)))
            places = np.column_stack([*(encoder.values_of(j, data.rows) for j in pair), data.y])
            if is_adjusted(run, pair):
                with np.errstate(all="ignore"):
                    moved = _heights(best, pair, places) + data.y - best.predict(data.rows)
                places[:, 2] = np.where(np.isfinite(moved), moved, data.y)
            for label in (0, 1) if run.family.predicts_class else (None,):
                points[name, label] = places if label is None else places[data.y == label]
        x, y, z = np.concatenate(list(points.values())).T
        spans = span_of(x, pad=0.03), span_of(y, pad=0.03)
        flat = run.problem.design.terms.degree == 1 and all(map(encoder.moves_alone, pair))
        lines = _FLAT_LINES if flat and not run.family.has_link else _CURVED_LINES
        floor = np.stack(np.meshgrid(*(np.linspace(*s, lines) for s in spans), indexing="ij"), 2)
        # The box makes room for the surface and for where it starts, unless that squashes the rows.
        low, high = span_of(z, pad=0)
        fitted, first = (_heights(frame, pair, floor) for frame in (best, run.frame(0)))
        room = (
            np.r_[fitted, first].ravel().clip(low - 0.7 * (high - low), high + 0.7 * (high - low))
        )
        box = np.array([*spans, span_of(z, room, pad=0)]).T
        return Plane(run, pair, points, box, floor, _open_turn(fitted))

    def surface(self, frame: Frame) -> Floats:
        """Of shape (lines, lines, 3). A height is NaN where a computed feature is undefined."""
        return np.dstack([self.floor, _heights(frame, self.pair, self.floor)])

    def feet(self, frame: Frame, places: Floats) -> Floats:
        """The places on the surface straight above or below these."""
        return np.column_stack([places[:, :2], _heights(frame, self.pair, places)])


def is_adjusted(run: Run, pair: tuple[int, int]) -> bool:
    """Whether the effect of other features is taken out of each row's height."""
    return not (run.family.predicts_class or run.selection.encoder.settled_by(pair))


def _open_turn(heights: Floats) -> float:
    """The first of some slanting views in which the surface rises away from the viewer."""
    turns = np.array([335.0, 25.0, 295.0, 65.0, 155.0, 205.0])
    with np.errstate(all="ignore"):
        across, along = (np.nansum(np.diff(heights, axis=axis)) for axis in (0, 1))
        rises = across * np.sin(np.radians(turns)) + along * np.cos(np.radians(turns))
    return float(turns[np.argmax(rises >= 0)])


def _heights(frame: Frame, pair: tuple[int, int], places: Floats) -> Floats:
    values = {j: places[..., axis].ravel() for axis, j in enumerate(pair)}
    return frame.predict(rows_along(frame.run, values)).reshape(places.shape[:-1])
