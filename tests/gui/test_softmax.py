"""Several classes in the window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from regression_studio.gui.views.fitting.layers.bands import ConfidenceBand
from regression_studio.gui.views.fitting.layers.class_fit import ClassFit
from regression_studio.solvers.registry import METHODS
from regression_studio.study.view_states import FitState, NotationState, PredictState
from tests.gui.test_every_family import visit_every_view
from tests.support.tables import TERM_METHODS, classes_table

NAMES = ["ant", "bee", "cat"]


def open_three(studio, features=2, **settings):
    table = classes_table(rows=90, features=features)
    studio.open_columns(**{**table, "y": np.array(NAMES)[table["y"].astype(int)]})
    studio.change(target="y", features=tuple(table)[:-1], **settings)
    assert studio.run.family.name == "softmax"
    return studio.view("fit")


def test_regions_settle_during_playback(studio):
    layer = open_three(studio, method="gd").layer(ClassFit)
    final = layer.regions.probabilities
    assert set(final.argmax(axis=0).ravel()) == {0, 1, 2} and layer.borders.shown
    distances = []
    for step in (0, 1, 10):
        studio.session.playback.seek(step)
        studio.settle()
        distances.append(abs(layer.regions.probabilities - final).mean())
    assert distances[0] > distances[1] > distances[2]
    studio.change(positive_class="bee", method="newton")
    assert studio.run.family.name == "logistic" and not layer.regions.shown


def test_one_feature_has_a_curve_and_a_band_for_each_class(studio):
    view = open_three(studio, features=1)
    studio.session.states.change(FitState, confidence_band=True)
    studio.settle()
    curves = list(view.layer(ClassFit).curves)
    assert [curve.label for curve in curves] == [f"P({name})" for name in NAMES]
    assert sum(curve.item.getData()[1] for curve in curves) == pytest.approx(1)
    assert [band.shown for band in view.layer(ConfidenceBand).several] == [True] * 3


def test_the_confusion_matrix_counts_every_row(studio):
    open_three(studio)
    cells = studio.view("classes").matrix.cells
    counts = np.array([[int(cells[a, p].text) for p in range(3)] for a in range(3)])
    assert counts.sum() == 90 and counts.trace() / 90 == studio.run.inference.accuracy
    assert "one score for each row" in studio.view("residuals").message


@pytest.mark.parametrize("method", [name for name, each in TERM_METHODS.items() if each.iterative])
def test_every_view_with_each_method(studio, method):
    penalty = {"lasso": 2.0} if METHODS[method].takes_l1 else {"ridge": 1.0}
    features = 1 + len(method) % 2
    open_three(studio, features, method=method, iterations=30, validation=0.2, **penalty)
    columns = ("x1", "x2")[:features]
    studio.session.states.set(PredictState(example=("30",) * features, columns=columns))
    studio.session.states.change(NotationState, letters="wb")
    visit_every_view(studio)
    assert "with probability" in studio.view("predict").findChild(QLabel, "predictionLabel").text()


@pytest.mark.parametrize("name", ["landscape", "surface"])
def test_separated_classes_have_a_landscape(studio, name):
    studio.open_columns(x=range(9), y=np.repeat(NAMES, 3))
    studio.change(target="y", features=("x",))
    assert studio.run.status == "separated"
    assert not studio.view(name).message and not studio.session.messages.faults


def test_the_legend_names_the_held_out_rows_once_for_all_classes(studio):
    names = [text for text, _ in open_three(studio, validation=0.3).plot.key.entries]
    assert [name for name in names if "alidation" in name] == ["Validation"]
    assert {f"y = {name}" for name in NAMES} <= set(names)
