"""A typed equation in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from regression_studio.expressions.parsing import parse
from regression_studio.expressions.tree import evaluate
from regression_studio.gui.views.registry import view_names
from regression_studio.solvers.registry import METHODS
from tests.support.curves import DECAY, WAVE, decay_table, wave_table


def visit_every_view(studio):
    for name in view_names():
        view = studio.view(name)
        assert view.isVisible() and not view.grab().isNull(), name
        assert not studio.session.messages.faults and not studio.message, name


@pytest.mark.parametrize("method", [name for name, each in METHODS.items() if each.iterative])
def test_every_view_with_each_method(studio, method):
    studio.open_columns(**decay_table())
    studio.change(equation=DECAY, uncertainty="error", method=method, iterations=40)
    assert studio.run.method.name == method
    visit_every_view(studio)


@pytest.mark.parametrize(
    "equation",
    [
        "volts = exp(-k * time)",
        "volts = a * b * time + 0 * z",
        "volts = a * sqrt(b - time)",
        "exp(volts) = a * error^b / (time - c) + d * (time > e)",
    ],
)
def test_every_view_with_awkward_equations(studio, equation):
    studio.open_columns(**decay_table())
    studio.change(equation=equation, validation=0.2)
    visit_every_view(studio)


def test_one_click_sticks_and_another_does_not(studio):
    studio.open_columns(**wave_table())
    studio.change(equation=WAVE)
    view = studio.view("landscape")
    heights = view.landscape.grid.rises.min(axis=1)
    assert np.count_nonzero((heights[1:-1] < heights[:-2]) & (heights[1:-1] < heights[2:])) >= 3

    def click(*theta):
        place = view.plot.mapFromScene(view.plot.view_box.mapViewToScene(QPointF(*theta)))
        studio.qtbot.mouseClick(view.plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
        studio.settle()
        assert studio.settings.start == pytest.approx(theta, abs=0.05)
        return studio.run.status

    assert click(1.0, 3.1) == "converged"
    assert click(0.5, 3.8) == "local_minimum"
    studio.session.playback.seek(studio.run.last_step)
    studio.settle()
    assert "local minimum" in studio.verdict
    studio.press("Go to the lowest found")
    assert studio.run.at_optimum


def test_the_kind_and_a_shape_lead_to_an_equation_and_back(studio):
    studio.open_columns(**decay_table())
    studio.change(target="volts", features=("time",), degree=2, ridge=1.0, method="normal")
    studio.choose("modelBox", "equation")
    assert studio.settings.equation == "volts = amplitude * exp(-time / tau) + baseline"
    assert studio.run.at_optimum and not studio["degreeBox"].isVisible()
    studio.choose("modelBox", "linear")
    assert (studio.run.settings.features, studio.run.status) == (("time",), "solved")


def test_an_equation_is_typeset_and_fitted_as_it_is_typed(studio):
    table = decay_table()
    studio.open_columns(time=table["time"], baseline=table["error"], volts=table["volts"])
    box, preview = studio["formulaBox"], studio["equationPreview"]
    assert not preview.isVisible()
    box.setPlainText(DECAY)
    studio.settle()
    assert studio.run.at_optimum and studio.run.problem.parameter_names == ("V0", "tau", "c")
    assert "residuals" in studio.window.stage.visible_names()
    assert preview.isVisible() and len(preview.pieces) == 3 and not preview.is_stale
    box.setPlainText(DECAY + " + ln(time)")
    studio.settle()
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["ln(time)"]
    assert preview.is_stale and studio.settings.equation == DECAY
    for action in studio["shapesButton"].menu().actions():
        action.trigger()
        studio.settle()
        assert studio.settings.equation == box.toPlainText(), action.text()
        assert studio.run.settings.features == ("time",) and not preview.is_stale
    box.setPlainText("volts ~ time")
    studio.settle()
    assert studio.run.status == "solved" and not preview.isVisible()


def test_a_prediction_is_worked_out(studio):
    studio.open_columns(**decay_table())
    studio.change(equation=DECAY, uncertainty="error")
    studio.view("predict")
    studio.click("fillButton")
    worked = studio["predictionWorking"].text().removeprefix("volts = ")
    working, value = worked.replace("−", "-").replace("×", "*").split(" = ")
    assert evaluate(parse(working), {}) == pytest.approx(float(value), rel=1e-4)


def test_sliders_move_the_parameters(studio):
    studio.open_columns(**decay_table())
    studio.change(equation=DECAY)
    best = studio.run.final.theta
    studio.view("hand")
    assert studio["thetaBox1"].accessibleName() == "tau"
    studio.set("thetaBox1", 4.0)
    assert studio.run.final.theta == pytest.approx([best[0], 4.0, best[2]])
    slider = studio["thetaSlider1"]
    slider.setSliderDown(True)
    slider.setValue(0)  # where the curve has no value
    slider.setSliderDown(False)
    studio.settle()
    assert studio.run.final.theta[1] == 4.0 and not studio.message
    studio.click("descendButton")
    assert studio.run.final.theta == pytest.approx(best)


@pytest.mark.parametrize("terms", [4, 7, 25])
def test_the_preview_never_shows_half_an_equation(studio, terms):
    studio.open_columns(x=range(1, 9), y=range(2, 10))
    preview = studio["equationPreview"]
    preview.parent().show_text("y = " + " + ".join(f"a{k} * exp(-x / {k})" for k in range(terms)))
    studio.settle()
    assert all(box.bottom() <= preview.height() for _, box in preview._placed)
    assert len(preview._placed) in (0, len(preview.pieces)) and (terms > 4 or preview._placed)
