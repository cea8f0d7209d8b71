"""What the axes of the fit plot stand for, and where rows and fits fall on them. No Qt."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.table import Table
from regression_studio.design.rows import Observations, Rows, Variable
from regression_studio.scenes import curves
from regression_studio.scenes.class_regions import borders, in_one_path, lanes
from regression_studio.scenes.geometry import (
    SCATTER_LIMIT,
    Cloud,
    Span,
    cloud,
    log_span_of,
    spaced,
    span_of,
)
from regression_studio.scenes.slots import bars, level_span, scattered
from regression_studio.study.prediction import target_scale
from regression_studio.study.run import Frame, Run

MOST_COLOURS = 12
_CURVE_POINTS, _ALL_CURVES_POINTS = 240, 960
_MOST_MOVING_POINTS = 2000
_RUG, _ALL_RUGS = 0.03, 0.12

Group = tuple[str, int | None]
"""Rows drawn alike: "train", "validation" or "test"; and their place among the colours if the plot
is coloured by an input, or else their class if the model predicts one."""


@dataclass(frozen=True)
class Projection:
    """A "curve" has one variable across and the target up; a "map" has two variables; "actual"
    has the target across and its prediction up."""

    kind: Literal["curve", "map", "actual"]
    variables: tuple[int, ...] = ()
    """Positions among the encoder's inputs."""
    logs: tuple[bool, bool] = (False, False)
    """Whether the axes, across and up, are logarithmic."""
    colour: int | None = None
    """The input that has a curve for each of its groups."""
    own_scale: bool = False
    """A transformed target is drawn on the scale of the column that it is made from."""

    @staticmethod
    def overview(run: Run) -> "Projection":
        """For a picture that offers no choice."""
        encoder = run.selection.encoder
        first = encoder.free_inputs[:1]
        if first and encoder.settled_by(first):
            return Projection("curve", (first[0],))
        if first and run.family.predicts_class:
            return Projection("map", (first[0], encoder.independent_of(first[0])[0]))
        return Projection("actual")

    def shown(self, run: Run) -> list[Variable]:
        return [run.selection.encoder.inputs[j] for j in self.variables]

    def moved(self, run: Run, other: Run) -> "Projection":
        """The same picture of another run, which may have its inputs in other positions."""
        inputs, positions = run.selection.encoder.inputs, other.selection.encoder.positions
        variables = tuple(positions[inputs[j].name] for j in self.variables)
        colour = None if self.colour is None else positions[inputs[self.colour].name]
        return replace(self, variables=variables, colour=colour)

    def colours(self, run: Run) -> dict[str, float]:
        """Each group's label and value; none unless the plot is coloured by an input."""
        return {} if self.colour is None else run.selection.encoder.groups(self.colour)

    def holds_others(self, run: Run) -> bool:
        """Whether anything off the plot is held at its mean."""
        colour = [] if self.colour is None else [self.colour]
        shown, offset_too = [*self.variables, *colour], not self.shows_rates(run)
        return not run.selection.encoder.settled_by(shown, offset_too)

    def shows_rates(self, run: Run) -> bool:
        """Whether counts are drawn divided by their exposure, exp(offset), to share one curve."""
        counts = run.family.has_link and not run.family.predicts_class
        return counts and self.kind == "curve" and run.selection.encoder.offset is not None

    def depends_on_fit(self, run: Run) -> bool:
        """Whether a row's place changes with θ."""
        return self.kind == "actual" or (not run.family.has_link and self.holds_others(run))

    def heights(self, run: Run, targets: Floats) -> Floats:
        """Where values of the target are drawn."""
        if not self.own_scale or (scale := target_scale(run)) is None:
            return targets
        heights = scale.values(targets)
        return np.where(np.isfinite(heights), heights, np.nan)

    def labels_of(self, run: Run, data: Observations, table: Table | None = None) -> Floats | None:
        """The second part of each row's `Group`."""
        if self.colour is None:
            return data.y if run.family.predicts_class else None
        values = run.selection.encoder.values_of(self.colour, data.rows, table)
        known = np.array(list(self.colours(run).values()))
        return np.searchsorted((known[:-1] + known[1:]) / 2, values).astype(float)

    def coordinates(self, run: Run, data: Observations, table: Table | None = None) -> list[Floats]:
        """Along each axis that is an input. The study's rows are scattered within a level."""
        encoder, found = run.selection.encoder, []
        for side, j in enumerate(self.variables):
            values = encoder.values_of(j, data.rows, table)
            if encoder.labels(j):
                slots = None if self.colour is None else self.labels_of(run, data, table)
                rows = None if table else data.rows.table_rows
                values = scattered(values, rows, side, slots, len(self.colours(run)))
            found.append(values)
        return found

    def place(
        self, frame: Frame, data: Observations, table: Table | None = None
    ) -> tuple[Floats, Floats]:
        """`table` is where the rows come from, if not from the study.

        Where others are held, their effect is taken out: a row is at the curve plus its residual.
        """
        run, y = frame.run, data.y
        if self.kind == "actual":
            return self.heights(run, y), self.heights(run, frame.forecast(data.rows))
        x, *up = self.coordinates(run, data, table)
        if up:
            return x, up[0]
        if self.shows_rates(run):
            y = y / run.family.mean(np.asarray(data.rows.offset()))
        if self.depends_on_fit(run):
            with np.errstate(all="ignore"):
                adjusted = self._fitted(frame, x, data, table) + y - frame.predict(data.rows)
            np.copyto(adjusted, y, where=np.isnan(adjusted))
            y = adjusted
        return x, self.heights(run, y)

    def residual_ends(self, frame: Frame, data: Observations) -> tuple[Floats, Floats, Floats]:
        """Each row's place, and the height of the fit there. Not for a map."""
        x, y = self.place(frame, data)
        if self.kind == "actual":
            return x, y, x
        return x, y, self.heights(frame.run, self._fitted(frame, x, data))

    def rows_along(self, run: Run, xs: Floats) -> Rows:
        """`xs` has a line for each colour, or one line in all."""
        values = {self.variables[0]: xs.ravel()}
        if self.colour is not None:
            values[self.colour] = np.repeat(list(self.colours(run).values()), xs.shape[1])
        return self._rows(run, values)

    def _rows(self, run: Run, values: dict[int, Floats]) -> Rows:
        rows = curves.rows_along(run, values)
        return replace(rows, offsets=None) if self.shows_rates(run) else rows

    def _is_straight(self, run: Run) -> bool:
        """Whether the curve is one straight line, which its ends then settle."""
        encoder, across, family = run.selection.encoder, self.variables[0], run.family
        linear = family.has_terms and not family.has_link and run.problem.design.terms.degree == 1
        plain = encoder.moves_alone(across) and not encoder.labels(across)
        return linear and plain and self.colour is None

    def _fitted(
        self, frame: Frame, x: Floats, data: Observations, table: Table | None = None
    ) -> Floats:
        if len(x) > _MOST_MOVING_POINTS and self._is_straight(frame.run):
            ends = np.array(span_of(x, pad=0))
            first, last = frame.predict(self.rows_along(frame.run, ends))
            return (x - ends[0]) * ((last - first) / (ends[1] - ends[0])) + first
        values = {self.variables[0]: x}
        if self.colour is not None:
            values[self.colour] = frame.run.selection.encoder.values_of(
                self.colour, data.rows, table
            )
        return frame.predict(self._rows(frame.run, values))


@dataclass(frozen=True, eq=False)
class Placement:
    """Every row's place, for the best fit."""

    projection: Projection
    clouds: dict[Group, Cloud]
    x_span: Span
    y_span: Span
    unplaced: tuple[int, int] = (0, 0)
    """How many rows each axis cannot show, if it is logarithmic or undoes a transformation."""


def parts_of(run: Run) -> dict[str, Observations]:
    return {"train": run.selection.training, **run.selection.held_out}


def place_rows(run: Run, projection: Projection) -> Placement:
    """This passes over the rows."""
    parts, frame = parts_of(run), run.best or run.final
    places = {name: projection.place(frame, data) for name, data in parts.items()}
    labels = {name: projection.labels_of(run, data) for name, data in parts.items()}
    classes = (run.family.predicts_class and run.selection.classes) or ()
    count = len(projection.colours(run) or classes)
    in_lanes = run.family.scores_each_class and projection.kind == "curve"
    for name, (x, y) in places.items():
        if in_lanes:
            places[name] = x, lanes(parts[name].y, count)
        elif classes and projection.colour is not None and (label := labels[name]) is not None:
            # Each colour has its own line beyond 0 and 1, or the last would hide the others.
            places[name] = x, y + (2 * y - 1) * label * min(_RUG, _ALL_RUGS / count)
    xs, ys = [x for x, _ in places.values()], [y for _, y in places.values()]
    ys += [np.ones(1)] * in_lanes
    if projection.kind == "actual":
        xs = ys = xs + ys
    elif projection.depends_on_fit(run):  # where the points stand at θ = 0
        ys += [projection.heights(run, data.y) for data in parts.values()]
    across, up = (log_span_of if log else span_of for log in projection.logs)
    found = [across(*xs), up(*ys, pad=0.07)]
    for side, j in enumerate(projection.variables):
        if levels := run.selection.encoder.labels(j):
            found[side] = level_span(len(levels))
    spans = found[0], found[1]
    lost_x, lost_y = (
        sum(
            len(each[side]) - int(np.count_nonzero(each[side] > (0 if log else -np.inf)))
            for each in places.values()
        )
        for side, log in enumerate(projection.logs)
    )
    clouds: dict[Group, Cloud] = {}
    limit = SCATTER_LIMIT // max(count // 2, 1)
    for name, (x, y) in places.items():
        rows = parts[name].rows.table_rows
        if not count:
            clouds[name, None] = cloud(x, y, rows, spans)
        for k in range(count):
            members = np.flatnonzero(labels[name] == k)
            clouds[name, k] = cloud(x[members], y[members], rows[members], spans, limit)
    return Placement(projection, clouds, *spans, (lost_x, lost_y))


@dataclass(frozen=True, eq=False)
class FitScene:
    run: Run
    placement: Placement
    _grids: dict[Span, Floats] = field(default_factory=dict)

    @property
    def projection(self) -> Projection:
        return self.placement.projection

    @property
    def points_move(self) -> bool:
        """Whether rows are placed anew for each frame. Otherwise they stay as for the best fit.

        Under a run that diverges they would fly off the plot.
        """
        run = self.run
        few = (
            run.study.table.row_count <= _MOST_MOVING_POINTS
            and len(run.problem.design.terms.names) <= 100
        )
        return few and run.status != "diverged" and self.projection.depends_on_fit(run)

    def shows_residuals_of(self, frame: Frame) -> bool:
        """Points that stay as for the best fit show the true residuals of that fit alone."""
        true = frame.is_answer or self.points_move or not self.projection.depends_on_fit(self.run)
        return true and self.has_residuals

    @property
    def has_residuals(self) -> bool:
        """Under a link function rows are not adjusted, so no curve with others held is theirs."""
        family, projection = self.run.family, self.projection
        foreign = (
            family.has_link and projection.kind == "curve" and projection.holds_others(self.run)
        )
        return projection.kind != "map" and not family.scores_each_class and not foreign

    def grid(self, span: Span) -> Floats:
        """Where to work out curves: a line of places across for each colour, or one in all.

        Along a factor it holds the ends of a bar at each level, with NaN between the bars.
        """
        run, projection = self.run, self.projection
        across, count = projection.variables[0], len(projection.colours(run)) or 1
        if levels := run.selection.encoder.labels(across):
            return bars(len(levels), count)
        if (xs := self._grids.get(span)) is None:
            points = min(_CURVE_POINTS, _ALL_CURVES_POINTS // count)
            xs = curves.with_steps(run, across, spaced(span, points, projection.logs[0]))
            self._grids.clear()
            self._grids[span] = xs
        return np.tile(xs, (count, 1))

    def lines(self, frame: Frame, x: Span, y: Span) -> tuple[Floats, Floats]:
        """On a "curve" plot: a line of x and one of y for each colour, or for each class that has
        a score, or one in all. The frame may be of any run that has the inputs on show."""
        run = frame.run
        if run.selection is not self.run.selection:
            placement = replace(self.placement, projection=self.projection.moved(self.run, run))
            return FitScene(run, placement).lines(frame, x, y)
        projection, xs = self.projection, self.grid(x)

        def heights(at: Floats) -> Floats:
            predicted = frame.predict(projection.rows_along(run, at))
            return projection.heights(run, predicted.reshape(-1, at.shape[1]))

        ys, encoder, across = heights(xs), run.selection.encoder, projection.variables[0]
        if not encoder.moves_alone(across) and not encoder.labels(across):
            ys = curves.broken_at_poles(ys, heights((xs[:, :-1] + xs[:, 1:]) / 2), y[1] - y[0])
        xs = np.broadcast_to(xs, ys.shape)
        return xs, np.where(np.isnan(xs), np.nan, ys)

    def band(self, span: Span, observations: bool) -> tuple[Floats, Floats, Floats] | None:
        """As `lines`, the places and 95% limits for the curves, or for new `observations`."""
        run, xs = self.run, self.grid(span)
        if not (found := run.inference.band(self.projection.rows_along(run, xs), observations)):
            return None
        if self.projection.own_scale and (scale := target_scale(run)):
            found = scale.limits(*found)
        low, high = (limits.reshape(-1, xs.shape[1]) for limits in found)
        return np.broadcast_to(xs, low.shape), low, high

    def score_grid(self, frame: Frame, x: Span, y: Span) -> tuple[Floats, Floats, Floats]:
        """For a map: values across, values up, and θᵀx indexed [up, across]."""
        count = 80 if frame.run.problem.design.term_count <= 100 else 24
        log_x, log_y = self.projection.logs
        xs, ys = spaced(x, count, log_x), spaced(y, count, log_y)
        across, up = self.projection.moved(self.run, frame.run).variables
        return xs, ys, curves.score_grid(frame, (across, up), xs, ys)

    def trace(
        self, frame: Frame, x: Span, y: Span, threshold: float = 0.5
    ) -> tuple[Floats, Floats]:
        """The line that stands for a fit: its curve, or on a map its decision boundary.

        The frame may be of any run that has the inputs on show. On "actual" it is the diagonal.
        """
        if self.projection.kind == "map":
            grid = self.score_grid(frame, x, y)
            several = frame.run.family.scores_each_class
            return borders(*grid) if several else curves.boundary(*grid, threshold)
        if self.projection.kind == "actual":
            diagonal = spaced(
                x, _CURVE_POINTS if any(self.projection.logs) else 2, self.projection.logs[0]
            )
            return diagonal, diagonal
        return in_one_path(*self.lines(frame, x, y))
