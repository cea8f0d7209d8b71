"""Zooming, panning, typed limits, log and date axes, and working a plot by keyboard."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QSlider

from regression_studio.data.cells import parse_value
from regression_studio.gui.exporting.easel import Easel
from regression_studio.gui.exporting.picture import Picture
from regression_studio.gui.help.shortcuts import shortcut_page
from regression_studio.gui.plotting.canvas import Canvas
from regression_studio.gui.plotting.date_ticks import date_labels, date_ticks
from regression_studio.gui.plotting.limits import LimitsForm
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.views.fitting.layers.cost_curve import CostCurve
from regression_studio.gui.views.fitting.layers.data_points import DataPoints
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve
from regression_studio.gui.views.registry import view_names
from regression_studio.study.view_states import FigureState

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
PLAIN, SHIFT = Modifier.NoModifier, Modifier.ShiftModifier


def middle(plot):
    return plot.mapFromScene(plot.view_box.sceneBoundingRect().center())


def wheel(plot, notches, at=None):
    at = QPointF(at or middle(plot))
    places = at, plot.viewport().mapToGlobal(at), QPoint(), QPoint(0, 120 * notches)
    event = QWheelEvent(*places, Button.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(plot.viewport(), event)


def drag(studio, plot, start, by, button=Button.LeftButton):
    studio.qtbot.mousePress(plot.viewport(), button, pos=start)
    for place in (start + by / 2, start + by):
        studio.qtbot.wait(15)
        studio.qtbot.mouseMove(plot.viewport(), place)
    studio.qtbot.mouseRelease(plot.viewport(), button, pos=start + by)
    studio.settle()


def keys(studio, plot, *presses):
    studio.window.activateWindow()
    plot.setFocus()
    studio.wait_for(plot.hasFocus)
    for press in presses:
        studio.qtbot.wait(15)
        studio.qtbot.keyClick(plot, *(press if isinstance(press, tuple) else [press]))
        studio.settle()


def type_limits(studio, plot, *texts):
    plot.controls.ask_limits()
    form = plot.findChildren(LimitsForm)[-1]
    for box, text in zip([*form.boxes[0], *form.boxes[1]], texts, strict=False):
        box.setText(text)
    studio.qtbot.keyClick(form.boxes[0][0], Key.Key_Return)
    refusal = form.refusal.text()
    form.close()
    studio.settle()
    return refusal


def labels(axis):
    [(spacing, values)] = axis.tickValues(*axis.range, 0)
    return axis.tickStrings(values, 1, spacing)


@pytest.mark.parametrize("data", ["open_line", "open_classes"])
def test_every_plot_zooms_in_and_far_out_and_resets(studio, data):
    getattr(studio, data)(features=2)
    studio.change(method="gd")
    seen = set()
    for name in view_names():
        for plot in studio.view(name).findChildren(Plot):
            if not plot.isVisible() or isinstance(plot, Canvas):
                continue
            seen.add(name)
            before = np.array(plot.drawn_spans)
            wheel(plot, 2)
            studio.settle()
            assert np.diff(plot.drawn_spans) == pytest.approx(0.64 * np.diff(before)), name
            for notches in (60, -120):
                wheel(plot, notches)
                studio.settle()
                plot.grab()
            keys(studio, plot, Key.Key_0)
            assert plot.drawn_spans == plot.zoom.whole, name
            spans = np.array(plot.drawn_spans)
            if name in ("scaling", "penalty"):  # equal scales follow the width of the tick labels
                assert spans.mean(axis=1) == pytest.approx(before.mean(axis=1)), name
                assert np.diff(spans) == pytest.approx(np.diff(before), rel=0.1), name
            else:
                assert spans == pytest.approx(before), name
    assert {"fit", "cost", "landscape", "surface", "slice", "parameters"} <= seen


def test_the_wheel_keeps_the_place_under_the_pointer_until_another_table_opens(studio):
    studio.open_line()
    plot = studio["fitPlot"]
    at = middle(plot) + QPoint(60, -40)
    before = plot.data_position(plot.mapToScene(at))
    wheel(plot, 5, at)
    assert plot.data_position(plot.mapToScene(at)) == pytest.approx(before)
    span = plot.x_span
    studio.change(degree=2)
    x = studio.view("fit").layer(FittedCurve).curve.item.getData()[0]
    assert plot.x_span == span == pytest.approx((x[0], x[-1])) and len(x) > 200
    studio.open_line(rows=30)
    assert not plot.zoom.active


def test_a_drag_pans_unless_it_selects_and_never_restarts_a_descent(studio):
    studio.open_line()
    studio.change(method="gd")
    fit, contours = studio["fitPlot"], studio.view("landscape").plot
    drag(studio, fit, middle(fit) + QPoint(-60, 60), QPoint(120, -120))
    assert len(studio.session.document.selection) and not fit.zoom.active
    for plot, button in ((fit, Button.MiddleButton), (contours, Button.LeftButton)):
        held = plot.data_position(plot.mapToScene(middle(plot)))
        drag(studio, plot, middle(plot), QPoint(40, 20), button)
        now = plot.data_position(plot.mapToScene(middle(plot) + QPoint(40, 20)))
        assert now == pytest.approx(held)
    assert studio.settings.start is None


def test_the_cost_plot_shows_the_first_20_steps_of_1500(studio):
    studio.open_line()
    studio.change(method="gd", scaling="none", iterations=1500)
    view = studio.view("cost")
    assert "not below" in type_limits(studio, view.plot, "20", "0")
    assert "not a number" in type_limits(studio, view.plot, "none", "20")
    assert not type_limits(studio, view.plot, "0", "20")
    steps, costs = view.layer(CostCurve).so_far.item.getData()
    assert view.plot.x_span == (0, 20) and studio.run.last_step == 1500
    assert steps.tolist() == list(range(21)) and costs.tolist() == studio.run.costs[:21].tolist()
    studio.click("resetZoomButton")
    assert view.plot.x_span[1] > 1500


@pytest.mark.parametrize("offset", [0, 40])
def test_zoomed_contours_are_many_and_level(studio, offset):
    x, y = studio.open_line()
    studio.change(method="gd", scaling="none")
    plot = studio.view("landscape").plot
    at = plot.mapFromScene(plot.scene_position(*studio.run.best.theta)) + QPoint(offset, offset)
    wheel(plot, 20, at)
    low, high = np.transpose([plot.x_span, plot.y_span])
    seen = ((low < plot.contours.rings) & (plot.contours.rings < high)).all(axis=2)
    thetas, levels = plot.contours.rings[seen], plot.contours.levels[seen.nonzero()[0]]
    costs = ((thetas[:, :1] + thetas[:, 1:] * x[:, 0] - y) ** 2).mean(axis=1) / 2
    assert len(set(levels)) >= 8 and costs == pytest.approx(levels)


def test_a_density_comes_apart_into_its_points(studio):
    x, y = studio.open_line(rows=70_000)
    view = studio.view("fit")
    points = view.layer(DataPoints).groups["train", None]
    type_limits(studio, view.plot, "20", "40")
    studio.wait_for(lambda: points.image.mapRectToParent(points.image.boundingRect()).left() == 20)
    type_limits(studio, view.plot, "20", "21", "40", "45")
    studio.wait_for(points.item.isVisible)
    inside = (abs(x[:, 0] - 20.5) <= 0.5) & (abs(y - 42.5) <= 2.5)
    assert points.item.getData()[1] == pytest.approx(y[inside])


def test_an_export_shows_the_zoom_under_any_axis_name(studio):
    studio.open_line()
    view = studio.view("fit")
    type_limits(studio, view.plot, "20.1", "20.5")
    easel = Easel.copying(studio.session)
    picture = Picture(easel, view)
    for _ in picture.arrange(FigureState(wording=(("x1", "Length"),))):
        studio.qtbot.wait(2)
    svg = picture.in_format("svg").decode()
    easel.close()
    assert "Length" in svg and re.search(r">20\.30?<", svg) and "Reset" not in svg


def test_axes_hold_still_while_a_slider_is_held(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.01)
    plot, slider = studio["costPlot"], studio["alphaSlider"]
    before = plot.x_span
    slider.setSliderDown(True)
    studio.change(alpha=0.5)
    assert plot.x_span == before
    slider.setSliderDown(False)
    assert plot.x_span[1] < 2 * studio.run.last_step < before[1]


def test_the_tangent_flattens_on_axes_that_keep_still(studio):
    studio.open_columns(x=[1, 2, 3, 4], y=[3.2, 4.8, 6.8, 9.2])
    plot, spans, slopes = studio.view("slice").plot, set(), []
    for slope in (1.0, 1.5, 1.9, 2.0):
        studio.change(method="gd", iterations=0, scaling="none", start=(1.0, slope))
        spans.add((plot.x_span, plot.y_span))
        slopes.append(abs(np.diff(plot.tangent.item.getData()[1])[0]))
    assert len(spans) == 1 and slopes == sorted(slopes, reverse=True) and slopes[-1] < 1e-9


def test_the_gradient_arrow_shrinks(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.3)
    view, lengths = studio.view("landscape"), []
    for step in (0, 3, 9, studio.run.last_step):
        studio.session.playback.seek(step)
        lengths.append(view.arrow.length)
    assert lengths == sorted(set(lengths), reverse=True) and lengths[-1] < 1 < 30 < lengths[0]


def test_a_diverging_path_ends_where_it_leaves_the_plot(studio):
    studio.open_line()
    studio.change(method="gd", scaling="none")
    studio.change(alpha=1.2 * studio.run.stable_alpha)
    line = studio.view("landscape").plot.trail.line.item
    at_the_end = np.array(line.getData())
    studio.session.playback.seek(studio.run.last_step - 1)
    assert np.array_equal(line.getData(), at_the_end, equal_nan=True)


def test_log_axes_place_and_pick_points_and_say_what_they_leave_out(studio):
    studio.open_columns(x=[0, 1, 10, 100, 1000], y=[1.5, 2, 30, 200, 3000])
    studio.trigger("logXOption")
    studio.trigger("logYOption")
    view = studio.view("fit")
    plot, points = view.plot, view.layer(DataPoints).groups["train", None]
    assert points.item.getData()[0][1:] == pytest.approx([0, 1, 2, 3])
    assert {"1", "10", "100", "1000"} <= set(labels(plot.x_axis))
    assert plot.x_axis.title == "x (1 ≤ 0, not shown)"
    at = plot.mapFromScene(plot.scene_position(10, 30))
    studio.qtbot.mouseClick(plot.viewport(), Button.LeftButton, pos=at)
    assert studio.session.document.selection.tolist() == [2]
    x, y = 10 ** np.array(view.layer(FittedCurve).curve.item.getData())[:, -50:]
    line = np.polyfit([0, 1, 10, 100, 1000], [1.5, 2, 30, 200, 3000], 1)
    assert y == pytest.approx(np.polyval(line, x))
    assert "no place" in type_limits(studio, plot, "0", "10")
    type_limits(studio, plot, "2", "500")
    assert plot.x_span == pytest.approx((2, 500))


def test_a_date_axis_reads_and_takes_dates(studio):
    studio.open_columns(day=[f"2024-{m:02}-15" for m in range(1, 9)], y=[1, 3, 2, 5, 4, 7, 6, 9.5])
    plot = studio["fitPlot"]
    assert "Jul 2024" in labels(plot.x_axis)
    type_limits(studio, plot, "2024-02-28", "2024-03-01")
    assert "29 Feb 00:00" in labels(plot.x_axis)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        ("2023-11-20", "2024-02-10", ["Dec 2023", "Jan 2024", "Feb 2024"]),
        ("2023-12-30 12:00", "2024-01-02 12:00", ["31 Dec 2023", "1 Jan 2024", "2 Jan"]),
        ("1969-03-01 22:30", "1969-03-02 01:30", ["1 Mar 23:00", "2 Mar 00:00", "01:00"]),
    ],
)
def test_date_ticks_fall_on_round_dates(low, high, expected):
    spacing, values = date_ticks(parse_value(low, "date"), parse_value(high, "date"), 4)
    assert date_labels(values, spacing) == expected


def test_the_keyboard_pans_zooms_selects_and_drags(studio):
    x, y = studio.open_line(rows=8)
    plot = studio["fitPlot"]
    left, right = plot.x_span
    keys(studio, plot, Key.Key_Right)
    assert plot.x_span[0] == pytest.approx(left + 0.1 * (right - left))
    keys(studio, plot, Key.Key_Plus)
    assert np.ptp(plot.x_span) == pytest.approx(0.7 * (right - left))
    keys(studio, plot, Key.Key_0, Key.Key_N, Key.Key_Return)
    row = x[:, 0].argmin()
    assert studio.session.document.selection.tolist() == [row]
    studio.click("editPointsButton")
    plot.clearFocus()
    lift = (Key.Key_Return, SHIFT), *[(Key.Key_Up, SHIFT)] * 4, Key.Key_Return
    keys(studio, plot, Key.Key_N, *lift)
    assert studio.session.study.table.by_name["y"].values[row] > y[row] + 1
    studio.click("editPointsButton")
    assert studio.view("hand").findChildren(QSlider)
    before = studio.session.frame.theta
    plot.clearFocus()
    keys(studio, plot, Key.Key_N, Key.Key_N, *lift)
    assert abs(studio.session.frame.theta - before).max() > 0.5
    assert "Reset the zoom" in shortcut_page(studio.window)


def test_each_class_in_each_part_has_its_own_symbol(studio):
    random = np.random.default_rng(0)
    x1, x2 = random.normal(size=(2, 60))
    parts = ["train", "validation", "test"] * 20
    studio.open_columns(x1=x1, x2=x2, part=parts, y=random.integers(2, size=60))
    studio.change(split="part", features=("x1", "x2"))
    marks = studio.view("fit").layer(DataPoints).groups.values()
    assert len({mark.look.symbol for mark in marks}) == 6


def test_the_small_column_plots_grow_under_the_wheel_and_pan(studio):
    studio.open_line(features=3)
    plots = studio.view("columns").plots
    whole = plots.parts()
    name, box = next(iter(whole.items()))
    at = box.center().toPoint()
    wheel(plots, 3, at)
    grown = plots.parts()[name]
    assert grown.width() == pytest.approx(box.width() / 0.8**3)
    assert (grown.center() - box.center()).manhattanLength() < 2
    features = studio.settings.features
    drag(studio, plots, at, QPoint(-20, -10), Button.MiddleButton)
    moved = plots.parts()[name].center() - grown.center()
    assert (moved.x(), moved.y()) == pytest.approx((-20, -10))
    assert studio.settings.features == features
    wheel(plots, -9, at)
    assert plots.parts() == whole and not plots.zoom.active
    keys(studio, plots, Key.Key_Plus)
    assert plots.parts()[name].width() > box.width()


def test_the_costs_and_the_paths_zoom_along_lambda_together(studio):
    studio.open_line(features=2)
    view = studio.view("ridge")
    studio.window.stage.enlarge("ridge")
    studio.settle()
    costs, paths = view.plot, view.paths_plot
    whole, heights = paths.x_span, paths.y_span
    wheel(costs, 2)
    studio.change(ridge=3.0)
    assert paths.x_span == costs.x_span != whole and paths.y_span == heights
    keys(studio, paths, Key.Key_0)
    assert paths.x_span == costs.x_span == whole


def test_the_height_is_not_fitted_to_a_zoom_that_a_shorter_run_has_ended(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.01)
    plot = studio["costPlot"]
    plot.zoom.choose(x=(300, 400))
    studio.change(alpha=0.9)
    assert not plot.zoom.active and plot.y_span[1] > studio.run.costs[0]


def test_the_best_parameters_reach_from_edge_to_edge_at_any_zoom(studio):
    studio.open_line()
    view = studio.view("parameters")
    view.plot.zoom.scale(3)
    x = view.levels.item.getData()[0]
    assert (np.nanmin(x), np.nanmax(x)) == pytest.approx(view.plot.x_span)


def test_a_slice_is_sampled_over_its_own_parameters_zoom(studio):
    studio.open_line()
    view = studio.view("slice")
    view.plot.zoom.scale(0.001, only=0)
    fine = view.plot.curve.item.getData()[0].copy()
    for parameter in (0, 1):
        studio.choose("sliceThetaBox", parameter)
    np.testing.assert_array_equal(view.plot.curve.item.getData()[0], fine)
