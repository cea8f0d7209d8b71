"""The confusion matrix and, for two classes, the ROC curve with a threshold to drag."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from regression_studio.analysis.roc import Ranking, confusion_counts
from regression_studio.arrays import Ints
from regression_studio.explain.equation import caveat
from regression_studio.gui.plotting.cell_grid import Cell, CellGrid
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.captioned_view import CaptionedView, needs_a_fit
from regression_studio.gui.views.check.class_plots import ProbabilityPlot, RocPlot
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice, Slider
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.text import describe, label
from regression_studio.scenes.fit_scene import parts_of
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import ClassesState
from regression_studio.text.numbers import DASH, number
from regression_studio.text.phrases import shorten

_STEPS = 100
_MARGIN = 1e-12  # at 0 or 1 the boundary would be infinitely far away
_THRESHOLD_TIP = "Rows with at least this probability are put in the positive class."
_OUTCOMES = (("true negative", "false positive"), ("false negative", "true positive"))


class ClassesView(CaptionedView):
    title = "Classes"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.roc = RocPlot(session.theme, self._set_threshold)
        self.probabilities = ProbabilityPlot(session.theme, self._set_threshold)
        self.matrix = CellGrid(session.theme, "confusionMatrix")
        self._ranking: Ranking | None = None
        self._rows = ""
        """Which rows are scored, if there is a choice."""
        self._part = describe(Choice(letters=7), "classesRowsBox", "Which rows to score")
        self._reading = label(role="small")
        self._slider = Slider()
        self._slider.setRange(1, _STEPS - 1)
        describe(self._slider, "thresholdSlider", "Threshold", _THRESHOLD_TIP)
        for widget in (self._reading, self._slider, self._part):
            self.tools.addWidget(widget)
        side = column(spacing=8)
        side.addWidget(self.matrix, 1)
        side.addWidget(self.probabilities, 1)
        self.across.addWidget(self.roc, 6)
        self.across.addLayout(side, 5)
        self._slider.valueChanged.connect(lambda step: self._set_threshold(step / _STEPS))
        self._part.chosen.connect(self.follow(ClassesState, "rows").set)
        session.states.field(ClassesState, "threshold").changed.connect(self.redraw_frame)

    def needs(self, run: Run) -> str | None:
        applies = run.family.predicts_class
        for widget in (self._reading, self._slider, self.roc):
            widget.setVisible(applies and not run.family.scores_each_class)
        self._part.setVisible(applies and bool(run.selection.held_out))
        return needs_a_fit(run) if applies else "This needs a logistic or a softmax model."

    def show_run(self, run: Run) -> None:
        parts = parts_of(run)
        entries = [("Training" if p == "train" else p.capitalize(), p) for p in parts]
        part = self._part.offer_for(self.states[ClassesState].rows, entries)
        self.probabilities.setVisible(self.roomy and not run.family.scores_each_class)
        self._arrange()
        self._slider.setFixedWidth(self.theme.pixels(16 if self.roomy else 6))
        data, frame = parts[part], run.final
        self._ranking = None
        self._rows = f"{self._part.currentText().lower()} rows" if run.selection.held_out else ""
        if run.family.scores_each_class:
            self.work_out(
                lambda: confusion_counts(frame.score(data.rows), data.y),
                partial(self._draw_several, run),
                (run, data),
                now=is_small(run),
            )
            return
        self.work_out(
            lambda: Ranking(frame.score(data.rows), data.y),
            partial(self._draw, run),
            (run, data),
            now=is_small(run),
        )

    def show_frame(self, frame: Frame) -> None:
        threshold, run = self.session.states[ClassesState].threshold, frame.run
        self._reading.setText(f"Threshold {threshold:.2f}")
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(_STEPS * threshold))
        if self._ranking is None:
            return
        confusion = self._ranking.confusion(threshold)
        self.roc.show_threshold(confusion, f"Threshold {threshold:.2f}" * self.roomy)
        self.probabilities.show_threshold(threshold)
        self._draw_matrix(run, confusion.counts)
        rates = (
            f"Accuracy {_percent(confusion.accuracy)}, precision {_percent(confusion.precision)}, "
            f"recall {_percent(confusion.recall)} on the {self._rows or 'rows fitted'}."
        )
        self.caption([caveat(run.final), rates], ["Drag on a plot to move the threshold."])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        stacked = not self.roomy and self.height() > 0.85 * self.width()
        ways = QBoxLayout.Direction
        self.across.setDirection(ways.TopToBottom if stacked else ways.LeftToRight)
        self.across.setStretch(1, 3 if stacked else 5)

    def _draw(self, run: Run, ranking: Ranking) -> None:
        self._ranking = ranking
        self.roc.draw(ranking, self.roomy, self._rows)
        self.probabilities.draw(ranking, run.selection, self._rows)

    def _draw_matrix(self, run: Run, counts: Ints) -> None:
        names = run.selection.classes or ()
        target = f" {shorten(run.selection.target.name, 24)}" * self.roomy
        above = f"Predicted{target} ({self._rows})" if self._rows else f"Predicted{target}"
        cells = _cells(counts, names, run.selection.positive_class is not None)
        self.matrix.draw(names, cells, above, f"Actual{target}")

    def _draw_several(self, run: Run, counts: Ints) -> None:
        self._draw_matrix(run, counts)
        accuracy = _percent(counts.trace() / counts.sum())
        brief = f"Accuracy {accuracy} on the {self._rows or 'rows fitted'}."
        more = "Each row is put in its likeliest class. A cell's shade is its share of its line."
        self.caption([caveat(run.final), brief], [more])

    def _set_threshold(self, threshold: float) -> None:
        self.session.states.change(
            ClassesState, threshold=min(max(threshold, _MARGIN), 1 - _MARGIN)
        )


def _cells(counts: Ints, names: tuple[str, ...], has_positive: bool) -> dict[tuple[int, int], Cell]:
    cells = {}
    for actual, predicted in np.ndindex(counts.shape):
        count = int(counts[actual, predicted])
        share = count / max(counts[actual].sum(), 1)
        outcome = _OUTCOMES[actual][predicted] if has_positive else ""
        tip = (
            f"{count:,} of class “{names[actual]}” predicted as “{names[predicted]}”: "
            f"{outcome or _percent(share)}."
        )
        colour = "good" if actual == predicted else "error" if count or has_positive else "faint"
        cells[actual, predicted] = Cell(number(count), colour, share, outcome, tip)
    return cells


def _percent(share: float | None) -> str:
    return DASH if share is None else f"{share:.1%}"
