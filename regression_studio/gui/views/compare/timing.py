"""The measured time to reach the minimum, against the number of features."""

from typing import Self

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent

from regression_studio.explain.comparing import duration, timing_finding
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.plot_view import PlotView
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.scenes.geometry import span_of
from regression_studio.scenes.timing import (
    FEATURE_COUNTS,
    ROWS,
    TIMED_METHODS,
    TOLERANCE,
    Timing,
    time_methods,
)
from regression_studio.text.numbers import percent

_METHOD = (
    f"Measured on this computer: linear regression on {ROWS:,} generated rows, until J is within "
    f"{percent(TOLERANCE)} of its minimum. The features are independent and scaled, which is "
    "descent's best case."
)
_INVITATION = "Which method is fastest? Press Measure; it takes a few seconds."
_STYLES = ((5, "o"), (2, "s"), (1, "t1"))
_ROOMY_HEIGHT = 400


class TimingView(PlotView):
    """It measures generated data, so its results outlast the run and the document."""

    title = "Time to the minimum"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "timingPlot")
        self.timings: list[Timing] = []
        self._button = button("Measure", self._toggle, "fix")
        self.tools.addWidget(describe(self._button, "timingButton", "Measure the times", _METHOD))
        self._finding = describe(label(wrap=True), "timingFinding", "What was measured", _METHOD)
        self._method = label(_METHOD, "small", wrap=True)
        self.body.addWidget(self._finding)
        self.body.addWidget(self._method)
        self.curves = [Curve(self.plot, Look(colour, 2.2)) for colour, _ in _STYLES]
        self.points = [Points(self.plot, Look(c, 10, symbol=shape), z=20) for c, shape in _STYLES]
        self._watch = QTimer(self, interval=250)
        self._watch.timeout.connect(self._draw)
        self._draw()

    def enlarged(self) -> None:
        if not self.timings and not self._watch.isActive():
            self._start()

    def take_after(self, shown: Self) -> None:
        self.timings = shown.timings[:]
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._method.setVisible(self.height() >= _ROOMY_HEIGHT)
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._watch.isActive() and not event.spontaneous():
            self.timings = []  # or `enlarged` would take the part for the whole
            self._cancel()

    def _toggle(self) -> None:
        if self._watch.isActive():
            self._cancel()
        else:
            self._start()

    def _start(self) -> None:
        timings: list[Timing] = []
        self.timings = timings

        def measure() -> None:
            for timing in time_methods():
                timings.append(timing)  # one by one, for the window to look in on

        self.session.jobs.request(
            self, measure, lambda _: self._stop(), self._fail, slow=True, cancelled=self._stop
        )
        self._watch.start()
        self._draw()

    def _cancel(self) -> None:
        self.session.jobs.cancel(self)
        self._stop()

    def _stop(self) -> None:
        self._watch.stop()
        self._draw()

    def _fail(self, error: Exception) -> None:
        self._stop()
        self.session.messages.report(error)

    def _draw(self) -> None:
        plot, timings, running = self.plot, self.timings[:], self._watch.isActive()
        self._button.setText("Cancel" if running else "Measure again" if timings else "Measure")
        self._finding.setText("Measuring…" if running else timing_finding(timings) or _INVITATION)
        heights = span_of(np.log10([t.seconds for t in timings]), [-4.0, 0.0], pad=0.07)
        plot.set_spans(span_of(np.log10(FEATURE_COUNTS), pad=0.04), heights)
        plot.set_titles("Number of features", "Time")
        every = 1 if self.height() >= _ROOMY_HEIGHT else 2
        counts = FEATURE_COUNTS[::every]
        plot.x_axis.set_scale(names={float(np.log10(n)): f"{n:,}" for n in counts})
        plot.y_axis.set_scale(names={float(k): duration(10.0**k) for k in range(-6, 4, every)})
        for method, curve, points in zip(TIMED_METHODS, self.curves, self.points, strict=True):
            own = [timing for timing in timings if timing.method is method]
            x, y = np.log10([t.features for t in own]), np.log10([t.seconds for t in own])
            curve.draw(x, y)
            points.draw(x, y, method.label)
