"""The two plots on which the threshold between the classes can be dragged."""

from collections.abc import Callable

import numpy as np

from regression_studio.analysis.roc import Confusion, Ranking
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Band, Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.pointer import Pointer
from regression_studio.gui.plotting.tags import Tags
from regression_studio.gui.theme import Theme
from regression_studio.study.selection import Selection
from regression_studio.text.phrases import shorten

_UNIT = (-0.04, 1.04)
_BINS = 20


class RocPlot(Plot):
    def __init__(self, theme: Theme, set_threshold: Callable[[float], None]) -> None:
        super().__init__(theme, "rocPlot")
        self._ranking: Ranking | None = None
        self._set_threshold = set_threshold
        self.curve = Curve(self, Look("points", 2.2))
        self._area = Band(self, "points", 0.08)
        self._chance = Curve(self, Look("faint", 1.2, dashed=True), z=2)
        self.handle = Points(self, Look("fit", 14), z=20)
        self._why_not = Tags(self, Look("muted"))
        self.set_spans(_UNIT, _UNIT)
        Pointer(self, lambda *_: "Drag to move the threshold.").dragged.connect(self._drag)

    def draw(self, ranking: Ranking, roomy: bool, rows: str) -> None:
        self._ranking = ranking
        self.set_titles(
            "False positive rate", "True positive rate" + " (recall)" if roomy else "Recall"
        )
        self._chance.draw([0, 1], [0, 1], "Guessing" * roomy)
        if ranking.auc is None:
            self.curve.clear()
            self._area.clear()
            self._why_not.draw([(0.0, 0.9, "Only one class")])
            return
        x, y = ranking.false_positive_rates, ranking.true_positive_rates
        self._why_not.clear()
        area = f"AUC {ranking.auc:.3f} ({rows})" if rows else f"AUC {ranking.auc:.3f}"
        self.curve.draw_path(x, y, "ROC curve, " * roomy + area)
        self._area.draw(x, np.zeros_like(y), y)

    def show_threshold(self, confusion: Confusion, label: str) -> None:
        if confusion.false_positive_rate is None or confusion.recall is None:
            self.handle.clear()
        else:
            self.handle.draw(confusion.false_positive_rate, confusion.recall, label)

    def _drag(self, x: float, y: float) -> None:
        if self._ranking is not None and self._ranking.has_both:
            self._set_threshold(self._ranking.threshold_near(x, y))


class ProbabilityPlot(Plot):
    """A histogram of each class's probabilities."""

    def __init__(self, theme: Theme, set_threshold: Callable[[float], None]) -> None:
        super().__init__(theme, "probabilityPlot")
        colours = "negative", "positive"
        self.outlines = [Curve(self, Look(c, 1.8, dashed=c == "negative")) for c in colours]
        self._areas = [Band(self, colour, 0.22) for colour in colours]
        self.cut = Curve(self, Look("fit", 2.4), z=20)
        self.y_axis.set_scale(whole=True)
        Pointer(self).dragged.connect(lambda x, _y: set_threshold(x))

    def draw(self, ranking: Ranking, selection: Selection, rows: str) -> None:
        assert selection.classes
        counts, target = ranking.histograms(_BINS), shorten(selection.target.name, 20)
        self.set_titles(
            f"Probability that {target} is {selection.classes[1]}", rows.capitalize() or "Rows"
        )
        self.set_spans(_UNIT, (0.0, 1.08 * float(np.max(counts))))
        x = np.repeat(np.linspace(0, 1, _BINS + 1), 2)
        for code, name in enumerate(selection.classes):
            y = np.r_[0.0, np.repeat(counts[code], 2), 0.0]
            self.outlines[code].draw_path(x, y, f"{target} = {name}")
            self._areas[code].draw(x, np.zeros_like(y), y)

    def show_threshold(self, threshold: float) -> None:
        self.cut.draw_upright(threshold)
