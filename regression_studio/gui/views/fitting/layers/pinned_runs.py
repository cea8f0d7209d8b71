"""The pinned runs on the fit and cost plots, at the step shown."""

from collections.abc import Sequence

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool, Points
from regression_studio.gui.session.pins import SolvedPin
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.comparison import frame_beside, step_beside
from regression_studio.scenes.cost_scene import CostScene
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.local_scene import curve_work, traced
from regression_studio.study.run import Frame
from regression_studio.text.phrases import shorten

_LONGEST_NAME = 36
_MOST_TRACED = 10_000
_NAMED_LETTERS = 15
_HEADROOM = 1.6
"""How far a cost that climbs is followed, as a multiple of where it starts."""


class PinnedFits(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.curves = MarkPool(Curve, self.plot, z=9)
        self._pins: list[SolvedPin] = []
        self._drawn: dict[int, tuple[object, ...]] = {}
        self.session.pins.changed.connect(view.redraw)

    def show_scene(self, scene: FitScene) -> None:
        # Against the actual values, every fit is the same diagonal.
        distinct = scene.projection.kind != "actual"
        self._pins = self.session.pins.on("fit", scene.run) if distinct else []
        self.curves.resize([Look(pin.colour, 2.0, dashed=True) for pin in self._pins])
        self._drawn = {j: drawn for j, drawn in self._drawn.items() if j < len(self._pins)}

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        bounds = self.plot.x_span, self.plot.y_span, self.threshold
        for position, (pin, curve) in enumerate(zip(self._pins, self.curves, strict=True)):
            wanted = pin, step_beside(pin.run, frame), scene.projection, bounds
            if self._drawn.get(position) != wanted:
                self._drawn[position] = wanted
                with np.errstate(all="ignore"):
                    beside = frame_beside(pin.run, frame)
                    if pin.run.family.is_local and curve_work(pin.run) <= _MOST_TRACED:
                        line = traced(scene, beside, self.plot.x_span)
                    else:
                        line = self.trace(scene, beside)
                curve.draw_path(*line, shorten(pin.name, _LONGEST_NAME))


class PinnedCosts(Layer[CostScene]):
    def __init__(self, view: LayeredView[CostScene]) -> None:
        super().__init__(view)
        self.curves = MarkPool(Curve, self.plot, z=9.5)
        self.markers = MarkPool(Points, self.plot, z=18)
        self._pins: list[tuple[SolvedPin, Floats]] = []
        self.session.pins.changed.connect(view.redraw)
        self.plot.sigDeviceRangeChanged.connect(self._resized)

    def _resized(self) -> None:
        if self._pins:
            self.view.redraw_frame()

    def extent(self, scene: CostScene) -> tuple[Sequence[float], Sequence[float]]:
        """A run that diverges leaves by the edge, or it would flatten all the others."""
        runs = [pin.run for pin in self.session.pins.on("cost", scene.run)]
        tops = [min(run.costs.max(), _HEADROOM * run.costs[0]) for run in runs]
        heights = scene.heights([*tops, *(run.costs.min() for run in runs)])
        return [run.last_step for run in runs], heights[np.isfinite(heights)].tolist()

    def show_scene(self, scene: CostScene) -> None:
        pins = self.session.pins.on("cost", scene.run)
        self._pins = [(pin, scene.heights(pin.run.costs)) for pin in pins]
        self.curves.resize([Look(pin.colour, 1.8, dashed=True) for pin in pins])
        self.markers.resize([Look(pin.colour, 8, symbol="s") for pin in pins])

    def show_frame(self, scene: CostScene, frame: Frame) -> None:
        # In a low plot, many names would leave no room for the curves. The fit's legend has them.
        named = len(self._pins) <= 1 or self.plot.height() >= self.plot.theme.pixels(_NAMED_LETTERS)
        for (pin, heights), curve, marker in zip(
            self._pins, self.curves, self.markers, strict=True
        ):
            step = step_beside(pin.run, frame)
            name = shorten(pin.name, _LONGEST_NAME)
            # The legend already has the current method under its own name.
            name += ", pinned" * (name == scene.run.method.label)
            has_line = pin.run.last_step > 0
            curve.draw(np.arange(step + 1), heights[: step + 1], name * (named and has_line))
            marker.draw(step, heights[step], name * (named and not has_line))
