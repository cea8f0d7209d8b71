"""On the fit plot of generated data: the truth, and the fits to earlier draws."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.samples.generated import SHAPES, generate, true_curve
from regression_studio.data.samples.tables import recipe_of
from regression_studio.data.table import Table
from regression_studio.data.truth import Recipe
from regression_studio.errors import InputError
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.progress import checkpoint
from regression_studio.scenes.curves import boundary
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import Span
from regression_studio.study.run import Run
from regression_studio.study.study import Study
from regression_studio.study.view_states import DrawsState

_MOST_EARLIER_ROWS = 3_000_000


class TrueCurve(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self._wanted = view.follow(DrawsState, "truth")
        self.curve = Curve(self.plot, Look("optimum", 2.2, dashed=True), z=7)

    def extent(self, scene: FitScene) -> tuple[Sequence[float], Sequence[float]]:
        """Room for any draw, so that the axes keep still from one to the next."""
        recipe = _recipe_on_axes(scene)
        if recipe is None or SHAPES[recipe.shape].classes:
            return (), ()
        heights, reach = true_curve(recipe, np.linspace(0, 10)), 3 * recipe.noise
        return (-0.2, 10.2), (heights.min() - reach, heights.max() + reach)

    def show_scene(self, scene: FitScene) -> None:
        recipe = _recipe_on_axes(scene)
        if recipe is None or not self._wanted.value:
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


class EarlierFits(Layer[FitScene]):
    """They are fitted anew with the settings on show, so a higher degree makes them scatter."""

    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self._seeds = view.follow(DrawsState, "earlier")
        self._tables: dict[Recipe, Table] = {}
        self.curve = Curve(self.plot, Look("fit", 1.2, opacity=0.35), z=7)

    def show_scene(self, scene: FitScene) -> None:
        recipe = _recipe(scene)
        if recipe is None or not self._seeds.value:
            self._tables = {}
            self.curve.clear()
            return
        seeds = self._seeds.value[-(_MOST_EARLIER_ROWS // recipe.rows) :]
        recipes = tuple(replace(recipe, seed=seed) for seed in seeds)
        spans = self.plot.x_span, self.plot.y_span
        work = partial(self._fit, scene, recipes, *spans)
        inputs = scene.run, scene.projection, recipes, spans
        self.view.request(work, self._show, key="earlier fits", inputs=inputs)

    def _fit(self, scene: FitScene, recipes: Sequence[Recipe], x: Span, y: Span) -> list[Floats]:
        tables = self._tables = {each: self._tables.get(each) or generate(each) for each in recipes}
        return _traces(scene, tuple(tables.values()), x, y)

    def _show(self, traces: list[Floats]) -> None:
        count = len(traces)
        if count and self._seeds.value and self.view.scene and _recipe(self.view.scene):
            label = f"Best fits to {count} earlier draws" if count > 1 else "The draw before"
            xs, ys = np.hstack(traces)
            self.curve.draw_path(xs, ys, label)
        else:
            self.curve.clear()


def _recipe(scene: FitScene) -> Recipe | None:
    """That of the data, if the plot shows what was drawn."""
    recipe = recipe_of(scene.run.study.table)
    is_shown = scene.run.selection.target.name == "y" and scene.projection.kind != "actual"
    return recipe if is_shown else None


def _recipe_on_axes(scene: FitScene) -> Recipe | None:
    recipe = _recipe(scene)
    return recipe if recipe and set(_shown(scene)) == set(SHAPES[recipe.shape].features) else None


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
