"""The titles and scales of any plot that has the fit plot's axes."""

import re

from regression_studio.gui.plotting.plot import Plot
from regression_studio.scenes.fit_scene import FitScene, Projection
from regression_studio.study.prediction import target_scale
from regression_studio.study.run import Run
from regression_studio.text.phrases import shorten

_SHARES = {quarter / 4: f"{quarter / 4:g}" for quarter in range(5)}


def label_axes(plot: Plot, scene: FitScene) -> None:
    selection, projection = scene.run.selection, scene.projection
    scale = target_scale(scene.run) if projection.own_scale else None
    target = scale.column if scale else selection.target.name
    shown = projection.shown(scene.run)
    titles = [variable.name for variable in shown]
    if projection.kind == "actual":
        titles = [f"Actual {target}", f"Predicted {'median ' * bool(scale)}{target}"]
    elif scene.run.family.scores_each_class:
        titles.append(f"Probability of each {shorten(target, 24)}")
    elif selection.classes and scene.run.family.predicts_class:
        titles.append(f"Probability that {shorten(target, 24)} is {selection.classes[1]}")
    elif projection.shows_rates(scene.run):
        logged = re.fullmatch(r"offset\(log\(([^()]+)\)\)", selection.encoder.offset or "")
        exposure = shorten(logged[1], 24) if logged else "exp(offset)"
        titles.append(f"{shorten(target, 24)} per unit of {exposure}")
    elif projection.depends_on_fit(scene.run):
        titles.append(f"{shorten(target, 28)}, adjusted for the others")
    else:
        titles.append(target)
    for side, lost in enumerate(scene.placement.unplaced):
        if lost:
            cause = "≤ 0" if projection.logs[side] else "out of range"
            titles[side] += f" ({lost:,} {cause}, not shown)"
    plot.set_titles(*titles[:2])
    kinds = axis_kinds(scene.run, projection)
    levels = [*map(selection.encoder.labels, projection.variables), [], []]
    for axis, kind, log, labels in zip(
        plot.zoom.axes, kinds, projection.logs, levels, strict=False
    ):
        names = {float(k): label for k, label in enumerate(labels)}
        if kind == "probability" and scene.run.family.scores_each_class:
            names = _SHARES  # the rows lie below 0, where no tick belongs
        axis.set_scale(takes_logs=log, dates=kind == "date", names=names)


def axis_kinds(run: Run, projection: Projection) -> list[str]:
    """Across and up: "number", "date", "factor" or "probability"."""
    encoder = run.selection.encoder
    target = "probability" if run.family.predicts_class else run.selection.target.kind
    shown = [
        "factor" if encoder.labels(j) else encoder.table.by_name[encoder.inputs[j].column].kind
        for j in projection.variables
    ]
    return [*shown, target, target][:2]
