"""The rows that stochastic descent looks at for its next step."""

import numpy as np

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.views.fitting.layers.data_points import DataPoints
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.solvers.stochastic import Batch
from regression_studio.study.run import Frame


class BatchRows(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self._points = view.layer(DataPoints)
        self.halos = Points(self.plot, Look("positive", 21, 0.6), z=4.5)

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        run = scene.run
        step = run.working(frame.step) if run.method.stochastic and frame.step >= 0 else None
        if step is None or not isinstance(batch := step.working, Batch):
            self.halos.clear()
            return
        rows = run.selection.rows.subset(batch.rows).table_rows
        places = [np.empty((2, 0))]
        for points in self._points.groups.values():
            if (cloud := points.cloud) and cloud.rows is not None and len(cloud.rows):
                found = np.searchsorted(cloud.rows[:-1], rows)
                found = found[cloud.rows[found] == rows]
                places.append(np.array([cloud.x[found], cloud.y[found]]))
        x, y = np.hstack(places)
        whole = len(rows) == batch.size
        self.halos.draw(x, y, "Next batch" if whole else f"{len(rows)} rows of the next batch")
