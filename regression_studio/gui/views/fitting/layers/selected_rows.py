"""The selection, shared with the table; and the excluded rows, so that they can be picked too."""

from dataclasses import replace

import numpy as np

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.gui.views.row_picker import RowPicker
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import SCATTER_LIMIT
from regression_studio.study.roles import Role
from regression_studio.study.run import Frame


class SelectedRows(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.excluded = Points(self.plot, Look("faint", 9, symbol="x"), z=4)
        self.picker = RowPicker(self.plot, self.session)

    def show_scene(self, scene: FitScene) -> None:
        self._show_excluded(scene)
        self.picker.show_selection()

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        if scene.points_move:
            self.picker.show_selection()

    def _show_excluded(self, scene: FitScene) -> None:
        """Where both axes are columns as they stand. Rows off the plot do not widen it."""
        run, projection = scene.run, scene.projection
        selection, settings = run.selection, run.settings
        plain = projection.kind == "map" or not (
            selection.classes or projection.depends_on_fit(run)
        )
        if plain and (settings.excluded or settings.excluded_where):
            rows = np.flatnonzero(selection.roles == Role.EXCLUDED)
            if 0 < len(rows) <= SCATTER_LIMIT:
                excluded = replace(selection.rows, index=rows)
                shown = (selection.encoder.values_of(j, excluded) for j in projection.variables)
                x, y, *_ = *shown, selection.target.values[rows]
                self.excluded.draw(x, y, "Excluded", rows)
                return
        self.excluded.clear()
