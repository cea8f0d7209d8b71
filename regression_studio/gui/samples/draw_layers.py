"""On the fit plot of generated data: the truth, and the fits to earlier draws."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.samples.generated import SHAPES, Recipe, true_curve
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.session.shared import Value
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.progress import checkpoint
from regression_studio.scenes.curves import boundary
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import Span
from regression_studio.study.run import Run
from regression_studio.study.study import Study


@dataclass(frozen=True, eq=False)
class Draw:
    recipe: Recipe
    table: Table
    earlier: tuple[Table, ...] = ()
    """Drawn by the same recipe, with other seeds."""
    shows_truth: bool = True


class _DrawLayer(Layer[FitScene]):
    def __init__(self, draw: Value[Draw | None], view: LayeredView[FitScene], look: Look) -> None:
        super().__init__(view)
        self._draw = draw
        self.curve = Curve(self.plot, look, z=7)

    def draw_in(self, scene: FitScene) -> Draw | None:
        """The draw, if the plot shows it."""
        draw, run = self._draw.value, scene.run
        if draw is None or run.study.table is not draw.table or run.settings.target != "y":
            return None
        return None if scene.projection.kind == "actual" else draw


class TrueCurve(_DrawLayer):
    def __init__(self, draw: Value[Draw | None], view: LayeredView[FitScene]) -> None:
        super().__init__(draw, view, Look("optimum", 2.2, dashed=True))

    def extent(self, scene: FitScene) -> tuple[Sequence[float], Sequence[float]]:
        """Room for any draw, so that the axes keep still from one to the next."""
        recipe = self._recipe(scene)
        if recipe is None or SHAPES[recipe.shape].classes:
            return (), ()
        heights, reach = true_curve(recipe, np.linspace(0, 10)), 3 * recipe.noise
        return (-0.2, 10.2), (heights.min() - reach, heights.max() + reach)

    def show_scene(self, scene: FitScene) -> None:
        draw, recipe = self._draw.value, self._recipe(scene)
        if draw is None or recipe is None or not draw.shows_truth:
            self.curve.clear()
            return
        xs, ys = np.linspace(*self.plot.x_span, 240), np.linspace(*self.plot.y_span, 240)
        if scene.projection.kind == "curve":
            self.curve.draw(xs, true_curve(recipe, xs), "True curve")
            return
        grid = dict(zip(_shown(scene), np.meshgrid(xs, ys), strict=True))
        shape = SHAPES[recipe.shape]
        scores = shape.truth(*(grid[name] for name in shape.features))
        self.curve.draw_path(*boundary(xs, ys, scores, 0.5), "True boundary")

    def _recipe(self, scene: FitScene) -> Recipe | None:
        """The recipe, if the axes are its features."""
        draw = self.draw_in(scene)
        if draw is None or set(_shown(scene)) != set(SHAPES[draw.recipe.shape].features):
            return None
        return draw.recipe


class EarlierFits(_DrawLayer):
    """They are fitted anew with the settings on show, so a higher degree makes them scatter."""

    def __init__(self, draw: Value[Draw | None], view: LayeredView[FitScene]) -> None:
        super().__init__(draw, view, Look("fit", 1.2, opacity=0.35))

    def show_scene(self, scene: FitScene) -> None:
        draw = self.draw_in(scene)
        if draw is None or not draw.earlier:
            self.curve.clear()
            return
        spans = self.plot.x_span, self.plot.y_span
        work = partial(_traces, scene, draw.earlier, *spans)
        inputs = scene.run, scene.projection, draw.earlier, spans
        self.view.request(work, self._show, key="earlier fits", inputs=inputs)

    def _show(self, traces: list[Floats]) -> None:
        count = len(traces)
        if count:
            label = f"Best fits to {count} earlier draws" if count > 1 else "The draw before"
            xs, ys = np.hstack(traces)
            self.curve.draw_path(xs, ys, label)
        else:
            self.curve.clear()


def _shown(scene: FitScene) -> list[str]:
    return [variable.name for variable in scene.projection.shown(scene.run)]


def _traces(scene: FitScene, tables: tuple[Table, ...], x: Span, y: Span) -> list[Floats]:
    """Each of shape (2, points), ending in a gap. A draw with no best fit has none."""
    settings = scene.run.settings.replace(method=None, start=None, excluded=())
    traces = []
    for position, table in enumerate(tables):
        checkpoint("Fitting the earlier draws", position / len(tables))
        with suppress(InputError):
            run = Run(Study(table, settings))
            if run.best and len(run.selection.variables) == len(scene.run.selection.variables):
                traces.append(np.c_[np.array(scene.trace(run.best, x, y)), [np.nan, np.nan]])
    return traces
