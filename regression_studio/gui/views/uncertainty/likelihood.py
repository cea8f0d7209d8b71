"""The model's distribution standing at each row, and the log likelihood of the data."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regression_studio.arrays import Floats
from regression_studio.explain.uncertainty import likelihood_lesson
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.relief import PaintedMark, pixel_size, to_pixels
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.captioned_view import CaptionedView
from regression_studio.gui.views.fitting.axes import label_axes
from regression_studio.gui.views.uncertainty.rows_plot import RowsPlot
from regression_studio.gui.views.view import is_small
from regression_studio.scenes.likelihood import MOST_ROWS, LikelihoodScene, likelihood_scene
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import LikelihoodState
from regression_studio.text.numbers import number

_EVERY_TIP = f"Stand a distribution at every row, up to {MOST_ROWS}, and not only at a few."
_FEW_ROWS, _SOME_ROWS = 6, 10
_WIDTH = 0.7  # of a distribution, as a share of the usual room between two
_SHARES = {0.0: "0", 0.5: "0.5", 1.0: "1"}
_FAR_PIXELS = 1e4


class Sideways(PaintedMark):
    """Heights drawn to the right of upright lines: as filled outlines, or as bars."""

    def __init__(self, plot: Plot, look: Look, z: float) -> None:
        self.x: Floats = np.empty(0)
        self.values: Floats = np.empty((0, 1))
        self.heights: Floats = np.empty((0, 1))
        self._bars = False
        super().__init__(plot, look, still=False)
        self.item.setZValue(z)

    def draw(self, x: Floats, values: Floats, heights: Floats, bars: bool, label: str) -> None:
        """Both are indexed [line, value]. Heights are shares of the plot's width."""
        self.x, self.values, self.heights, self._bars = x, values, heights, bars
        self.item.update()
        self._show(self.item, label)

    def paint(self, painter: QPainter) -> None:
        theme, look = self.plot.theme, self.look
        places = np.stack(np.broadcast_arrays(self.x[:, None], self.values), axis=-1)
        with np.errstate(all="ignore"):
            feet = to_pixels(self.plot, places).clip(-_FAR_PIXELS, _FAR_PIXELS)
            tips = feet + self.heights[..., None].clip(0, 1) * [pixel_size(self.plot)[0], 0]
        drawable = np.isfinite(tips).all(axis=(1, 2))
        feet, tips = feet[drawable], tips[drawable]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(feet) <= _SOME_ROWS)
        painter.setPen(theme.pen(look.colour, 1 / theme.line_scale, opacity=0.7))
        painter.setBrush(theme.colour(look.colour, look.opacity))
        for foot, tip in zip(feet, tips, strict=True):
            if self._bars:
                self._paint_bars(painter, foot, tip)
            else:
                outline = pg.functions.create_qpolygonf(len(tip) + 2)
                pg.functions.ndarray_from_qpolygonf(outline)[:] = [foot[0], *tip, foot[-1]]
                painter.drawPolygon(outline)

    def _paint_bars(self, painter: QPainter, foot: Floats, tip: Floats) -> None:
        x, theme, tall = foot[0, 0], self.plot.theme, tip[tip[:, 0] > foot[0, 0] + 0.3]
        apart = abs(foot[1, 1] - foot[0, 1]) if len(foot) > 1 else np.inf
        thickness = max(min(self.look.size * theme.line_scale, 0.8 * apart), 1.0)
        line = foot if len(foot) == 2 else tall
        if len(line) > 1:
            painter.drawLine(QLineF(x, line[0, 1], x, line[-1, 1]))
        colour = theme.colour(self.look.colour, min(2 * self.look.opacity, 1.0))
        for right, y in tall.tolist():
            painter.fillRect(QRectF(x, y - thickness / 2, right - x, thickness), colour)


class Readout(PaintedMark):
    """The first of some lines that fits, along the top."""

    def __init__(self, plot: Plot) -> None:
        self.lines: list[str] = [""]
        super().__init__(plot, Look("text"), still=False)

    def draw(self, lines: list[str]) -> None:
        self.lines = lines
        self.item.update()
        self._show(self.item, "")

    def paint(self, painter: QPainter) -> None:
        theme, room = self.plot.theme, pixel_size(self.plot)[0] - 12
        metrics = QFontMetricsF(font := theme.font(1.05, bold=True))
        fitting = (line for line in self.lines if metrics.horizontalAdvance(line) < room)
        text = next(fitting, self.lines[-1])
        box = QRectF(QPointF(8, 1), metrics.size(0, text))
        painter.fillRect(box, theme.colour("card", 0.8))
        painter.setFont(font)
        painter.setPen(theme.colour("text"))
        painter.drawText(box, Qt.TextFlag.TextDontClip, text)


class LikelihoodView(CaptionedView):
    title = "Likelihood"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scene: LikelihoodScene | None = None
        self._reach = 1.0
        self.plot = plot = RowsPlot(self.theme, "likelihoodPlot")
        self.across.addWidget(plot, 1)
        self.curve = Curve(plot, Look("fit", 2.4), z=4)
        self.means = Points(plot, Look("fit", 6), z=4)
        self.shapes = Sideways(plot, Look("fit", 18, opacity=0.2, symbol="s"), -1)
        self.observed = Sideways(plot, Look("optimum"), 1)
        self.rows = Points(plot, Look("optimum", 10), z=6)
        self.readout = Readout(plot)
        every_row = self.follow(LikelihoodState, "every_row")
        self.tools.addWidget(switch(every_row, "everyRowToggle", "Every row", _EVERY_TIP))
        plot.moved.connect(self.redraw_frame)

    @property
    def _usual_count(self) -> int:
        return _SOME_ROWS if self.roomy else _FEW_ROWS

    def needs(self, run: Run) -> str | None:
        if run.family.has_likelihood:
            return None
        model = run.family.in_prose
        return f"A {model} model has no likelihood. Choose the linear model to see one."

    def show_run(self, run: Run) -> None:
        count = MOST_ROWS if self.states[LikelihoodState].every_row else self._usual_count
        self.scene = None
        self.work_out(
            partial(likelihood_scene, run, count),
            self._draw,
            (run.problem, count, run.optimum is None and (run, run.finished)),
            subject=run.selection,
            now=is_small(run),
        )

    def show_frame(self, frame: Frame) -> None:
        if (scene := self.scene) is None:
            return
        plot, family, stands = self.plot, frame.run.family, scene.stands(frame)
        if scene.by_score:
            scores = np.linspace(*plot.x_span, 200)
            self.curve.draw(scores, family.mean(scores))
            self.means.draw(scene.x, stands.means)
        else:
            self.curve.draw_path(*scene.fit.trace(frame, plot.x_span, plot.y_span))
            self.means.clear()
        name, reach = family.notation.distribution, self._reach
        self.shapes.draw(scene.x, stands.values, reach * stands.heights, family.discrete, name)
        y, observed = scene.chosen.y[:, None], reach * stands.observed[:, None]
        self.observed.draw(scene.x, y, observed, True, "Likelihood of the row")
        self.readout.draw(_readout(scene, frame))

    def _draw(self, scene: LikelihoodScene) -> None:
        self.scene, plot = scene, self.plot
        label_axes(plot, scene.fit)
        if scene.by_score:
            selection, linked = scene.fit.run.selection, scene.fit.run.family.has_link
            target, classes = selection.target.name, selection.classes
            plot.x_axis.set_scale()
            across = self.lettered("Score θᵀx") if linked else "Prediction"
            fit = "best" if scene.fit.run.optimum else "last"
            up = f"Probability that {target} is {classes[1]}" if classes and linked else target
            plot.set_titles(f"{across} of the {fit} fit", up)
        if scene.fit.run.family.predicts_class:
            plot.y_axis.set_scale(names=_SHARES)
        plot.set_spans(*scene.spans())
        plot.draw_rows(scene.fit, False, opacity=0.4)
        self.rows.draw(scene.x, scene.chosen.y)
        self.curve.set_look(Look("faint", 1.6, dashed=True) if scene.by_score else Look("fit", 2.4))
        peaks = scene.stands(scene.reference).heights.max(axis=1)
        # One row of great weight, or a rate near 0, must not flatten all the others.
        peak, crowded = min(peaks.max(), 2 * np.median(peaks)), len(scene.x) > 2 * _SOME_ROWS
        self._reach = _WIDTH / self._usual_count / peak / (1 + crowded)
        self.observed.set_look(Look("optimum", 2 if crowded else 3.5))
        point, details = likelihood_lesson(scene)
        self.caption([point], details)


def _readout(scene: LikelihoodScene, frame: Frame) -> list[str]:
    """From the fullest to the briefest."""
    run, value = frame.run, scene.log_likelihood(frame)
    if not np.isfinite(value):
        return ["ℓ is too low to represent"]
    now, best = f"ℓ = {number(value)}", number(scene.log_likelihood(scene.reference))
    goal = f" (best fit {best})" if run.optimum and not frame.is_answer else ""
    squares = ""
    if run.family.least_squares:
        name = "χ²" if run.family.known_dispersion else "squares"
        squares = f",  {name} = {number(scene.deviance(frame))}"
    return [f"Log likelihood {now}{goal}{squares}", now + goal + squares, now + goal, now]
