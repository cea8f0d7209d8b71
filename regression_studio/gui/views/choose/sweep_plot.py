"""Training and validation cost against the thing varied, with the spread between folds."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.explain.fit_quality import scored_on, value_text, why_missing
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Band, Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.tags import Tags
from regression_studio.gui.theme import Theme
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.sweeps import Curves

_TITLES = {"cost": "Cost J", "mse": "Mean squared error", "error_rate": "Error rate"}
_LINEAR_RATIO, _CROWDED = 12, 25
# On a log axis: how many powers of ten below and above the best validation cost are shown.
_DECADES_BELOW, _DECADES_ABOVE = 2, 3


class SweepPlot(Plot):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.training = Points(self, Look("points", 7), z=11)
        self.too_low = Points(self, Look("points", 9, symbol="t", hollow=True), z=11)
        self.validation = Points(self, Look("validation", 7, symbol="s"), z=13)
        self.spread = Band(self, "validation", 0.16)
        self.best = Points(self, Look("optimum", 17, symbol="star"), z=15)
        self.simplest = Points(self, Look("optimum", 17, hollow=True), z=14)
        self.in_use = Curve(self, Look("fit", 1.6), z=2)
        self.missing = Points(self, Look("muted", 8, symbol="x"))
        self.reasons = Tags(self, Look("muted"), gap=-6)
        self._lines = (
            Curve(self, Look("points", 2.0)),
            Curve(self, Look("validation", 2.0, dashed=True), z=12),
        )

    def draw(
        self, curves: Curves, x: Floats, span: Span, in_use: float | None, roomy: bool
    ) -> None:
        scores = curves.scores
        costs = (
            _array(score.training for score in scores),
            _array(score.validation for score in scores),
            _array(min(score.fold_costs, default=None) for score in scores),
            _array(max(score.fold_costs, default=None) for score in scores),
        )
        training, validation, lowest, highest = self._scale(curves, np.array(costs), span)
        for mark in (self.spread, self.best, self.simplest, self.in_use, self.too_low):
            mark.clear()
        # A log axis has no place for 0, so what falls off it runs along the bottom.
        bottom, top = self.whole[1]
        low, floor = training < bottom, bottom + 0.03 * (top - bottom)
        self._lines[0].draw(x, np.where(low, floor, training))
        if low.any():
            self.too_low.draw(x[low], np.full(low.sum(), floor), "Training, lower still" * roomy)
        self._lines[1].draw(x, validation)
        for points in (self.training, self.validation):
            points.set_look(replace(points.look, size=7 if roomy or len(x) < _CROWDED else 4))
        self.training.draw(x, training, "Training")
        self.validation.draw(x, validation, _validation_label(curves, roomy))
        if curves.folds is not None:
            self.spread.draw(x, lowest, highest, "Best to worst fold" * roomy)
        if (best := curves.best) is not None and curves.varied != "rows":
            where = f": {value_text(curves, curves.values[best])}" * roomy
            self.best.draw(x[best], validation[best], "Best" + where)
        if (simplest := curves.simplest) is not None and simplest != best:
            label = "Simplest within one standard error" if roomy else "Within 1 SE"
            self.simplest.draw(x[simplest], validation[simplest], label)
        if in_use is not None:
            self.in_use.draw_upright(in_use, "In use")
        self._draw_gaps(curves, x, roomy)

    def _scale(self, curves: Curves, costs: Floats, x_span: Span) -> Floats:
        """Set the axes, and return the costs as heights on them."""
        known = costs[1][np.isfinite(costs[1])]
        least = max(known.min(), curves.negligible) if len(known) else 0.0
        log = bool(least > 0 and known.max() > _LINEAR_RATIO * least)
        if log:
            heights, level = (
                np.log10(np.maximum(costs, curves.negligible or least)),
                np.log10(least),
            )
            ceiling = level + _DECADES_ABOVE if least > 1e3 * curves.negligible else np.inf
            y_span = span_of(np.clip(heights[:3], level - _DECADES_BELOW, ceiling), pad=0.1)
        else:
            heights, (low, high) = costs, span_of(costs[:2], pad=0.6)
            y_span = span_of(np.clip(costs, low, high), pad=0.1)
        self.y_axis.set_scale(log=log)
        self.set_titles(self.x_axis.title, _TITLES[curves.splits.measure])
        self.set_spans(x_span, y_span)
        return heights

    def _draw_gaps(self, curves: Curves, x: Floats, roomy: bool) -> None:
        """At the top, which is empty wherever there is no validation cost."""
        bottom, top = self.whole[1]
        reasons = [why_missing(curves, score, brief=not roomy) for score in curves.scores]
        absent = x[[reason is not None for reason in reasons]]
        self.missing.draw(absent, np.full(len(absent), top - 0.07 * (top - bottom)))
        height, tags = top - (0.12 if roomy else 0.18) * (top - bottom), []
        for reason, places in groupby(zip(x, reasons, strict=True), lambda pair: pair[1]):
            if reason:
                tags.append((next(places)[0], height, reason))
        self.reasons.draw(tags)


def _validation_label(curves: Curves, roomy: bool) -> str:
    return f"Validation, {scored_on(curves).replace('validation ', '')}" if roomy else "Validation"


def _array(values: Iterable[float | None]) -> Floats:
    return np.array(list(values), float)
