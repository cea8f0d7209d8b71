import numpy as np
import pytest
from PySide6.QtCore import Qt

from regression_studio.study.view_states import FunctionsState
from tests.gui.test_landscapes import drawn, pixel_of, places


def slope_of(curve):
    (x0, y0), (x1, y1) = drawn(curve)[[0, -1]]
    return (y1 - y0) / (x1 - x0)


def test_the_slices_tangent_is_the_derivative_and_its_arrow_the_step(studio):
    studio.open_classes()
    studio.change(method="gd", alpha=1.0)
    plot, run = studio.view("slice").plot, studio.run
    studio.choose("sliceThetaBox", 2)
    studio.session.playback.seek(1)
    frame = run.frame(1)
    assert places(plot.current)[0] == pytest.approx([frame.theta[2], frame.cost])
    assert slope_of(plot.tangent) == pytest.approx(frame.gradient[2])
    assert plot.arrow.tail[0] + plot.arrow.direction[0] == pytest.approx(run.frame(2).theta[2])
    assert np.interp(frame.theta[2], *drawn(plot.curve).T) == pytest.approx(frame.cost)


def test_newtons_tangent_touches_the_curve_and_meets_the_axis_at_the_full_step(studio):
    studio.open_classes()
    plot = studio.view("newton").plot
    assert "first step" in plot.note.text
    studio.session.playback.seek(1)
    assert plot.note.text == "From step 1."
    ts, slopes = drawn(plot.curve).T
    assert np.interp(1, *drawn(plot.tangent).T) == pytest.approx(0, abs=1e-15)
    assert slope_of(plot.tangent) == pytest.approx(np.gradient(slopes, ts)[ts == 0][0], rel=1e-3)


def test_the_playground_is_set_by_its_controls_a_click_or_a_state(studio, qtbot):
    view = studio.view("functions")
    assert "local minimum" in view.plot.note.text and "convex" in studio["convexLabel"].text()
    qtbot.wait(20)
    qtbot.mouseClick(
        view.plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel_of(view.plot, -1, 3)
    )
    assert (
        view.states[FunctionsState].start == pytest.approx(-1, abs=0.03)
        and "global" in view.plot.note.text
    )
    studio.choose("functionBox", "cycle")
    assert (
        view.states[FunctionsState] == FunctionsState(function="cycle")
        and "cycles" in view.plot.note.text
    )
    assert not studio["functionAlphaBox"].isEnabled()
    view.states.set(FunctionsState(function="bowl", method="gd", start=3.0, alpha=0.25))
    assert (studio["functionBox"].value, studio["functionStartBox"].value()) == ("bowl", 3)
    studio.set("functionAlphaBox", -1)
    assert "above 0" in studio.message and studio["functionAlphaBox"].value() == 0.25


def test_the_playground_follows_the_scrubber(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.1)
    view = studio.view("functions")
    view.states.set(FunctionsState(function="bowl", start=3.0, alpha=0.25))
    studio.session.playback.seek(1)
    assert places(view.plot.current)[0] == pytest.approx([2, 2])
    assert slope_of(view.plot.tangent) == pytest.approx(2)
    studio.session.playback.to_end()
    assert places(view.plot.current)[0] == pytest.approx([1, 1], abs=1e-4)
