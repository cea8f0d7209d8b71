"""The rows: fitted ones solid and held-out ones hollow; each class or group in its own shape."""

from dataclasses import replace

import numpy as np

from regression_studio.design.rows import Observations
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Points
from regression_studio.gui.theme import Colour
from regression_studio.gui.views.plot_view import Layer, LayeredView
from regression_studio.gui.views.row_picker import RowPicker
from regression_studio.scenes.fit_scene import FitScene, Group, parts_of
from regression_studio.scenes.geometry import SCATTER_LIMIT
from regression_studio.study.roles import Role
from regression_studio.study.run import Frame, Run
from regression_studio.text.phrases import shorten

_HELD_OUT_SYMBOLS = {"validation": "s", "test": "d"}
_SEVERAL_SYMBOLS = ("o", "t1", "s", "d", "t", "star", "p")  # one fewer than there are colours
_CLASS_SYMBOLS = {"train": ("o", "t1"), "validation": ("s", "t"), "test": ("d", "star")}
GROUP_COLOURS: tuple[Colour, ...] = (0, "fit", 1, 2, 5, 6, 4, 7, 3, "#d1495b", "#8a9a1b", "#a45ee5")


class DataPoints(Layer[FitScene]):
    def __init__(self, view: LayeredView[FitScene]) -> None:
        super().__init__(view)
        self.groups: dict[Group, Points] = {}
        """Each mark's `cloud` has the places and table rows of the points now drawn."""

    def show_scene(self, scene: FitScene) -> None:
        clouds, coloured = scene.placement.clouds, scene.projection.colour is not None
        for group in self.groups.keys() - clouds.keys():
            self.groups.pop(group).remove()
        for group, cloud in clouds.items():
            look = _coloured_look(group) if coloured else group_look(scene.run, group)
            if group not in self.groups:
                self.groups[group] = Points(self.plot, look)
            self.groups[group].crowd = coloured * len(scene.run.selection.training)
            self.groups[group].set_look(look)
            if not scene.points_move:
                self.groups[group].draw_cloud(cloud, _label(scene, group))

    def show_frame(self, scene: FitScene, frame: Frame) -> None:
        if not scene.points_move:
            return
        for part, data in parts_of(scene.run).items():
            x, y = scene.projection.place(frame, data)
            labels, rows = scene.projection.labels_of(scene.run, data), data.rows.table_rows
            for group, points in self.groups.items():
                if group[0] == part:
                    own = slice(None) if labels is None else labels == group[1]
                    points.draw(x[own], y[own], _label(scene, group), rows[own])


def _coloured_look(group: Group) -> Look:
    part, k = group[0], group[1] or 0
    if part == "train":
        return Look(GROUP_COLOURS[k], 9, 0.6, symbol=_SEVERAL_SYMBOLS[k % len(_SEVERAL_SYMBOLS)])
    return Look(GROUP_COLOURS[k], 8, symbol=_HELD_OUT_SYMBOLS[part], hollow=True)


def group_look(run: Run, group: Group) -> Look:
    part, label = group
    if label is not None and run.family.scores_each_class:
        symbol = _SEVERAL_SYMBOLS[label % len(_SEVERAL_SYMBOLS)]
        return Look(label, 7 if part == "test" else 9, 0.9, symbol=symbol, hollow=part != "train")
    if label is not None:
        colour, symbol = ("negative", "positive")[label], _CLASS_SYMBOLS[part][label]
        return Look(colour, 9 + label, 0.9, symbol=symbol, hollow=part != "train")
    if part == "train":
        return Look("points", 9, 0.85, symbol="o")
    return Look(part, 8, symbol=_HELD_OUT_SYMBOLS[part], hollow=True)


def group_label(run: Run, group: Group) -> str:
    (part, label), selection = group, run.selection
    if label is not None and selection.classes:
        name = f"{shorten(selection.target.name, 16)} = {selection.classes[label]}"
        return name if part == "train" else f"{selection.classes[label]}, {part}"
    if part != "train":
        return part.capitalize()
    return "Training" if selection.held_out else "Data"


def _label(scene: FitScene, group: Group) -> str:
    (part, k), projection = group, scene.projection
    selection, coloured = scene.run.selection, projection.colour
    if k is not None and (coloured is not None or scene.run.family.scores_each_class):
        if part != "train":
            return part.capitalize() * (k == 0)
        if coloured is None:
            column, levels = selection.target.name, list(selection.classes or ())
        else:
            column, levels = (
                selection.encoder.inputs[coloured].name,
                list(projection.colours(scene.run)),
            )
        name, level = shorten(column, 16), shorten(levels[k], 20)
        if max(map(len, levels)) <= 3 and len(levels) <= 3:
            return f"{name} = {level}"
        return level if k else f"{name}: {level}"
    name, plain = group_label(scene.run, group), group == ("train", None)
    still = plain and scene.projection.depends_on_fit(scene.run) and not scene.points_move
    return f"{name}, as for the best fit" if still and scene.run.method.iterative else name


class SelectedRows(Layer[FitScene]):
    """The selection, shared with the table; and the excluded rows, which can be picked too."""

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
            selection.classes or projection.depends_on_fit(run) or projection.shows_rates(run)
        )
        if plain and (settings.excluded or settings.excluded_where):
            rows = np.flatnonzero(selection.roles == Role.EXCLUDED)
            if 0 < len(rows) <= SCATTER_LIMIT:
                data = Observations(
                    replace(selection.rows, index=rows), selection.target.values[rows]
                )
                x, y, *_ = *projection.coordinates(run, data), projection.heights(run, data.y)
                self.excluded.draw(x, y, "Excluded", rows)
                return
        self.excluded.clear()
