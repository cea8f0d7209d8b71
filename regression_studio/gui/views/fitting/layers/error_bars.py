"""Each y's given standard deviation, as a bar through its point."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene, parts_of
from regression_studio.scenes.geometry import span_of
from regression_studio.study.run import Frame
from regression_studio.text.phrases import shorten

_ENOUGH_BARS = 250


class ErrorBars(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.bars = Curve(self.plot, Look("points", 1.4, 0.8), z=4)

    def extent(self, scene: FitScene) -> tuple[Sequence[float], Sequence[float]]:
        """One huge uncertainty must not flatten the rest."""
        if (ends := _ends(scene, scene.run.best or scene.run.final)) is None:
            return (), ()
        low, high = scene.placement.y_span
        reach = (high - low) / 2
        return (), span_of(np.clip(ends[1::2], low - reach, high + reach), pad=0)

    def show_scene(self, scene: FitScene) -> None:
        if not scene.points_move:
            self._draw(scene, scene.run.best or scene.run.final)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        if scene.points_move:
            self._draw(scene, frame)

    def _draw(self, scene: FitScene, frame: Frame) -> None:
        if (ends := _ends(scene, frame)) is None:
            self.bars.clear()
            return
        if self.plot.y_axis.takes_logs:  # a bar that reaches 0 runs off the bottom
            ends[1] = np.maximum(ends[1], self.plot.y_span[0] / 2)
        name = (scene.run.settings.uncertainty or "").lstrip("± ")
        label, count = f"± {shorten(name, 20)}", ends.shape[1]
        every = count == sum(map(len, parts_of(scene.run).values()))
        x0, y0, x1, y1 = ends
        self.bars.draw_segments(x0, y0, x1, y1, label if every else f"{label}, of {count} rows")


def _ends(scene: FitScene, frame: Frame) -> Floats | None:
    """x and y at y - σ, and then at y + σ."""
    if scene.run.settings.uncertainty is None:
        return None
    found = []
    for part in parts_of(scene.run).values():
        data = part.subset(part.rows.evenly(_ENOUGH_BARS))
        assert data.weights is not None
        low, high = (replace(data, y=data.y + sign * data.weights**-0.5) for sign in (-1, 1))
        found.append([*scene.projection.place(frame, low), *scene.projection.place(frame, high)])
    return np.hstack(found)
