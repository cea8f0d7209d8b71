"""What the axes of the fit plot stand for, and where rows and fits fall on them. No Qt."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.table import Table
from regression_studio.design.rows import Observations, Variable
from regression_studio.scenes import curves
from regression_studio.scenes.class_regions import borders, in_one_path, lanes
from regression_studio.scenes.geometry import Cloud, Span, cloud, log_span_of, spaced, span_of
from regression_studio.study.run import Frame, Run

_CURVE_POINTS = 240
_MOST_MOVING_POINTS = 2000

Group = tuple[str, int | None]
"""Rows drawn alike: "train", "validation" or "test"; and their class, if the model predicts one."""


@dataclass(frozen=True)
class Projection:
    """A "curve" has one variable across and the target up; a "map" has two variables; "actual"
    has the target across and its prediction up."""

    kind: Literal["curve", "map", "actual"]
    variables: tuple[int, ...] = ()
    """Positions among the encoder's inputs."""
    logs: tuple[bool, bool] = (False, False)
    """Whether the axes, across and up, are logarithmic."""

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

    def holds_others(self, run: Run) -> bool:
        """Whether anything off the plot is held at its mean."""
        return not run.selection.encoder.settled_by(self.variables)

    def depends_on_fit(self, run: Run) -> bool:
        """Whether a row's place changes with θ."""
        return self.kind == "actual" or (not run.family.has_link and self.holds_others(run))

    def place(
        self, frame: Frame, data: Observations, table: Table | None = None
    ) -> tuple[Floats, Floats]:
        """`table` is where the rows come from, if not from the study."""
        if self.kind == "actual":
            return data.y, frame.predict(data.rows)
        encoder = frame.run.selection.encoder
        x, *up = (encoder.values_of(j, data.rows, table) for j in self.variables)
        with np.errstate(all="ignore"):
            return x, up[0] if up else curves.adjusted_targets(frame, self.variables[0], x, data)

    def residual_ends(self, frame: Frame, data: Observations) -> tuple[Floats, Floats, Floats]:
        """Each row's place, and the height of the fit there. Not for a map."""
        x, y = self.place(frame, data)
        return x, y, x if self.kind == "actual" else curves.curve(frame, self.variables[0], x)


@dataclass(frozen=True, eq=False)
class Placement:
    """Every row's place, for the best fit."""

    projection: Projection
    clouds: dict[Group, Cloud]
    x_span: Span
    y_span: Span
    unplaced: tuple[int, int] = (0, 0)
    """How many rows each axis cannot show, if it is logarithmic."""


def parts_of(run: Run) -> dict[str, Observations]:
    return {"train": run.selection.training, **run.selection.held_out}


def place_rows(run: Run, projection: Projection) -> Placement:
    """This passes over the rows."""
    parts, frame = parts_of(run), run.best or run.final
    places = {name: projection.place(frame, data) for name, data in parts.items()}
    in_lanes = run.family.scores_each_class and projection.kind == "curve"
    if in_lanes:
        count = run.family.score_count
        places = {name: (x, lanes(parts[name].y, count)) for name, (x, _) in places.items()}
    xs, ys = [x for x, _ in places.values()], [y for _, y in places.values()]
    ys += [np.ones(1)] * in_lanes
    if projection.kind == "actual":
        xs = ys = xs + ys
    elif projection.depends_on_fit(run):
        ys += [data.y for data in parts.values()]  # where the points stand at θ = 0
    across, up = (log_span_of if log else span_of for log in projection.logs)
    spans = across(*xs), up(*ys, pad=0.07)
    lost_x, lost_y = (
        sum(int((place[side] <= 0).sum()) for place in places.values()) if log else 0
        for side, log in enumerate(projection.logs)
    )
    clouds: dict[Group, Cloud] = {}
    classes = (run.family.predicts_class and run.selection.classes) or ()
    for name, (x, y) in places.items():
        rows = parts[name].rows.table_rows
        if not run.family.predicts_class:
            clouds[name, None] = cloud(x, y, rows, spans)
        for label, _ in enumerate(classes):
            members = parts[name].y == label
            clouds[name, label] = cloud(x[members], y[members], rows[members], spans)
    return Placement(projection, clouds, *spans, (lost_x, lost_y))


@dataclass(frozen=True, eq=False)
class FitScene:
    run: Run
    placement: Placement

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
        return self.projection.kind != "map" and not self.run.family.scores_each_class

    def grid(self, span: Span) -> Floats:
        """Values of the variable across the plot at which to work out a curve."""
        variable = self.projection.shown(self.run)[0]
        count = _CURVE_POINTS if variable.level is None else 24
        return spaced(span, count, self.projection.logs[0])

    def score_grid(self, frame: Frame, x: Span, y: Span) -> tuple[Floats, Floats, Floats]:
        """For a map: values across, values up, and θᵀx indexed [up, across]."""
        count = 80 if frame.run.problem.design.term_count <= 100 else 24
        log_x, log_y = self.projection.logs
        xs, ys = spaced(x, count, log_x), spaced(y, count, log_y)
        across, up = self.projection.variables
        return xs, ys, curves.score_grid(frame, (across, up), xs, ys)

    def trace(
        self, frame: Frame, x: Span, y: Span, threshold: float = 0.5
    ) -> tuple[Floats, Floats]:
        """The line that stands for a fit: its curve, or on a map its decision boundary.

        The frame may be of any run on the same variables. On "actual" it is the diagonal.
        """
        if frame.run.family.scores_each_class:
            if self.projection.kind == "map":
                return borders(*self.score_grid(frame, x, y))
            xs = self.grid(x)
            return in_one_path(xs, curves.curve(frame, self.projection.variables[0], xs))
        if self.projection.kind == "map":
            return curves.boundary(*self.score_grid(frame, x, y), threshold)
        if self.projection.kind == "actual":
            diagonal = spaced(
                x, _CURVE_POINTS if any(self.projection.logs) else 2, self.projection.logs[0]
            )
            return diagonal, diagonal
        xs = self.grid(x)
        return xs, curves.broken_at_poles(frame, self.projection.variables[0], xs, y[1] - y[0])
