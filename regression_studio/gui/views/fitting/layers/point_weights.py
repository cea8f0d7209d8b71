"""How much each point counts: sized by a given weight, and faded by one that the model finds."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.views.fitting.layers.data_points import DataPoints
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import SCATTER_LIMIT
from regression_studio.scenes.local_scene import nearness
from regression_studio.study.run import Frame, Run
from regression_studio.text.phrases import shorten

_SMALLEST, _LARGEST, _FAINTEST = 0.4, 2.0, 0.22


class PointWeights(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self._points = view.layer(DataPoints)
        self.sized = Points(self.plot, Look("points", 14, 0.85))
        self.faded = Points(self.plot, Look("points", 9, 0.3))
        """These two stand only in the legend."""

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        run = scene.run
        few = len(run.selection.training) <= SCATTER_LIMIT
        sizes, shares = (_sizes(run), _shares(frame)) if few else (None, None)
        opacities = None if shares is None else _FAINTEST + (1 - _FAINTEST) * shares
        for (part, _), points in self._points.groups.items():
            rows = points.cloud.rows if points.cloud and part == "train" else None
            if rows is None or (sizes is None and opacities is None):
                points.item.set_emphasis(None, None)
                continue
            own = np.searchsorted(run.selection.rows.table_rows[:-1], rows)
            points.item.set_emphasis(*(None if a is None else a[own] for a in (sizes, opacities)))
        name = shorten(run.settings.weights or "", 20)
        _enter(self.sized, "" if sizes is None else f"Area: {name}")
        _enter(self.faded, "Less weight" * (shares is not None and not run.family.is_local))


def _enter(mark: Points, label: str) -> None:
    if label:
        mark.draw([], [], label)
    else:
        mark.clear()


def _sizes(run: Run) -> Floats | None:
    """Areas are in proportion to the weights, down to the least that can be seen."""
    weights = run.selection.training.weights
    if weights is None or run.settings.weights is None:
        return None
    unit = max(float(weights.mean()), float(weights.max()) / _LARGEST**2)
    return np.maximum(np.sqrt(weights / unit), _SMALLEST)


def _shares(frame: Frame) -> Floats | None:
    run, data = frame.run, frame.run.selection.training
    if run.family.is_local:
        return nearness(run)
    if not run.family.takes_delta:
        return None
    with np.errstate(all="ignore"):
        shares = run.family.row_weights(frame.score(data.rows), data.y)
    return None if shares is None else np.nan_to_num(shares)
