"""The costs of several runs, against the iteration or against time."""

from collections.abc import Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.explain.comparing import time_unit
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.theme import Theme
from regression_studio.gui.views.compare.pin_table import Entry
from regression_studio.scenes.comparison import gaps
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Run

_LEAST_DECADES, _HEADROOM = 12, 3


class RacePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "racePlot")
        self.curves = MarkPool(Curve, self, z=10)
        self.ends = MarkPool(Points, self, z=20)
        self._floor = Curve(self, Look("optimum", 1.5, dashed=True), z=5)

    def show_entries(self, entries: Sequence[Entry], by_time: bool, as_gaps: bool) -> None:
        """Every entry has a finished run, and all share one cost."""
        entries = [entry for entry in entries if entry.seconds is not None or not by_time]
        runs = [entry.run for entry in entries if entry.run is not None]
        above = gaps(runs) if as_gaps else None
        heights = [run.costs for run in runs] if above is None else list(map(np.log10, above[0]))
        size, unit = time_unit(max((entry.seconds or 0.0 for entry in entries), default=0.0))
        places = [
            _times(run, (entry.seconds or 0.0) / size)
            if by_time
            else np.arange(run.last_step + 1.0)
            for entry, run in zip(entries, runs, strict=True)
        ]
        self.x_axis.set_scale(whole=not by_time)
        self.y_axis.set_scale(log=above is not None)
        across = f"Time ({unit})" if by_time else "Iteration"
        self.set_titles(across, "Cost J" if above is None else "J − least J")
        reach = span_of(*places, [0.0, 0.0 if by_time else 1.0], pad=0.03)
        floor = 0.0 if above is None else float(np.log10(above[1]))
        self.set_spans(reach, _height_span(heights, floor, log=above is not None))
        if above is None:
            self._floor.clear()
        else:
            self._floor.draw_level(floor, "The minimum, to rounding")
        self._draw(entries, places, heights)

    def _draw(self, entries: Sequence[Entry], places: list[Floats], heights: list[Floats]) -> None:
        # The current run is first. It is wider, so that it shows from under a pin just like it.
        self.curves.resize([Look(e.colour, 4.0 if e.colour == "fit" else 2.2) for e in entries])
        self.ends.resize([Look(e.colour, 14 if e.colour == "fit" else 9) for e in entries])
        for entry, curve, end, x, y in zip(
            entries, self.curves, self.ends, places, heights, strict=True
        ):
            curve.draw(x, y, entry.name * (len(x) > 1))
            last = np.flatnonzero(y <= self.whole[1][1])[-1:]  # none, if no axis reaches its costs
            end.draw(x[last], y[last], entry.name * (len(x) == 1))


def _times(run: Run, total: float) -> Floats:
    return np.linspace(0, total, len(run.costs)) if run.last_step else np.array([total])


def _height_span(heights: list[Floats], floor: float, log: bool) -> Span:
    """A run that diverges leaves by the top, or it would flatten all the others."""
    top = max((line[0] for line in heights), default=floor)
    if log:
        top = max(floor + _LEAST_DECADES, *(min(line.max(), top + _HEADROOM) for line in heights))
    return span_of([floor, top])
