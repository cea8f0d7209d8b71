import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from regression_studio.gui.views.fitting.layers.hand_fit import HandFit

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def data(studio):
    x, y = studio.open_line()
    studio.change(iterations=77, scaling="none")
    studio.view("hand")
    return x[:, 0], y


def type_theta(studio, text):
    studio["thetaEdit"].setText(text)
    studio.qtbot.keyClick(studio["thetaEdit"], Qt.Key.Key_Return)
    studio.settle()


def layer(studio):
    return studio.window.stage.view("fit").layer(HandFit)


def test_a_typed_theta_shows_its_cost_and_gradient(studio, data):
    x, y = data
    type_theta(studio, "[4, 1.5]")
    errors = 4 + 1.5 * x - y

    def read(name):
        return float(studio[name].text().strip("J=←→ ").replace("−", "-").replace(",", ""))

    assert read("handCostLabel") == pytest.approx(np.mean(errors**2) / 2, rel=1e-4)
    assert read("slopeLabel1") == pytest.approx(np.mean(errors * x), rel=1e-3)
    assert studio["thetaBox1"].value() == 1.5
    type_theta(studio, "1 2 3")
    assert "needs 2 values" in studio.message and studio.settings.start == (4, 1.5)


def test_squares_are_square_on_the_screen_and_add_up_to_the_cost(studio, data):
    type_theta(studio, "4 1.5")
    squares = layer(studio).squares.rectangles()
    assert all(square.width() == square.height() for square in squares)
    unit = studio["fitPlot"].view_box.viewPixelSize()[1]
    areas = [(square.height() * unit) ** 2 for square in squares]
    assert np.mean(areas) / 2 == pytest.approx(studio.run.final.cost, rel=0.02)


def test_dragging_a_handle_turns_the_line_in_one_undo_step(studio, data):
    plot, handles, before = studio["fitPlot"], layer(studio).handles, studio.settings
    xs, ys = handles.xs, handles.ys.copy()

    def pixel(y):
        return plot.mapFromScene(plot.view_box.mapViewToScene(QPointF(xs[1], y)))

    studio.qtbot.mousePress(plot.viewport(), LEFT, pos=pixel(ys[1]))
    for drop in (10, 20, 30):
        studio.qtbot.mouseMove(plot.viewport(), pixel(ys[1] - drop))
        studio.settle()
    studio.qtbot.mouseRelease(plot.viewport(), LEFT, pos=pixel(ys[1] - 30))
    studio.settle()
    line = np.polyval(studio.run.final.coefficients[::-1], xs)
    assert line == pytest.approx([ys[0], ys[1] - 30], abs=0.5)
    studio.trigger("undoAction")
    assert studio.settings == before


def test_a_slide_is_one_undo_step_and_moves_one_theta(studio, data):
    slider, before, best = studio["thetaSlider1"], studio.settings, studio.run.final.theta
    slider.setSliderDown(True)
    for tick in (100, 50, 0):
        studio.set("thetaSlider1", tick)
    slider.setSliderDown(False)
    assert studio.settings.start == (best[0], 0)
    studio.trigger("undoAction")
    assert studio.settings == before


@pytest.mark.parametrize("way_out", ["Done", "Descend", "Run on", "Solve exactly", None])
def test_every_way_out_gives_the_iterations_back(studio, data, way_out):
    before = studio.settings
    type_theta(studio, "4 1.5")
    assert studio.settings.iterations == 0
    if way_out:
        studio.press(way_out)
    else:
        studio.choose("methodBox", "momentum")
    assert studio.settings.iterations == 77
    if way_out == "Done":
        assert studio.settings == before
    if way_out == "Descend":
        assert studio.run.last_step == 77 and studio.run.frame(0).theta.tolist() == [4, 1.5]


def test_settings_alone_bring_the_handles(studio):
    studio.open_line()
    assert not layer(studio).squares.shown
    studio.change(method="gd", iterations=0, start=(50.0, 5.0))
    assert layer(studio).squares.shown and len(layer(studio).handles.xs) == 2
    studio.change(degree=2)
    assert layer(studio).squares.shown and not len(layer(studio).handles.xs)


@pytest.mark.parametrize("change", [{"degree": 2}, {"intercept": False}, {"scaling": "standard"}])
def test_a_start_does_not_outlive_what_it_stands_for(studio, data, change):
    type_theta(studio, "4 1.5")
    studio.change(**change)
    assert not studio.run.final.theta.any() and not studio.message
    studio.trigger("undoAction")
    assert studio.settings.start == (4, 1.5)


@pytest.mark.parametrize("method", ["gd", "normal"])
def test_a_start_is_dropped_when_an_edit_of_the_rows_removes_a_term(studio, method):
    studio.open_columns(town="aabbc", y=[1, 2, 4, 5, 9])
    studio.change(features=("town",), method=method, start=(1.0, 2.0, 3.0))
    studio.change(excluded=(4,))
    assert studio.settings.start is None and studio.run.at_optimum and "θ = 0" in studio.message
    studio.trigger("undoAction")
    assert studio.settings.start == (1, 2, 3) and not studio.settings.excluded


def test_it_has_a_fit_plot_of_its_own_only_where_the_windows_is_hidden(studio, data):
    stage = studio.window.stage
    hand = stage.view("hand")
    studio.trigger("projectorAction")
    for enlarged in (None, "hand", None):
        stage.enlarge(enlarged)
        studio.settle()
        own = hand.fit is not None and hand.fit.isVisible()
        assert own == bool(enlarged) != studio["fitPlot"].isVisible()
