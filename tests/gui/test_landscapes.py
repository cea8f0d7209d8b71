import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication

from regression_studio.arrays import rounded
from regression_studio.gui.views.fitting.layers.fitted_curve import PreviewedFit
from regression_studio.gui.views.rendering import to_image, to_svg
from regression_studio.gui.views.route_view import ParameterBox
from regression_studio.study.pins import Pin

VIEWS = ("landscape", "surface", "scaling", "slice", "newton", "functions")
X, NOISE = np.random.default_rng(4).normal(size=(2, 40))
LINE, CLASSES = {"x": X, "y": 3 + X + NOISE}, {"x": X, "y": (X + NOISE > 0) * 1}
AWKWARD = {
    "diverged": (LINE, {"method": "gd", "alpha": 30.0, "tolerance": 0.0}),
    "oscillating": (CLASSES, {"method": "gd", "alpha": 60.0, "iterations": 200}),
    "singular": ({"twice": 2 * X, **LINE}, {"method": "momentum"}),
    "separated": ({"x": X, "y": (X > 0) * 1}, {}),
    "ridge": (CLASSES, {"method": "sgd", "ridge": 5.0, "degree": 2, "iterations": 100}),
    "one parameter": (LINE, {"intercept": False}),
    "intercept only": ({**LINE, "x": 0 * X}, {"method": "adam"}),
    "ill-conditioned": ({**LINE, "x": 2000 + X}, {"scaling": "none", "degree": 4}),
}


def drawn(curve):
    points = np.column_stack(curve.item.getData())
    return points[np.isfinite(points).all(axis=1)]


def places(points):
    return np.column_stack([points.cloud.x, points.cloud.y])


def pixel_of(plot, x, y):
    return plot.mapFromScene(plot.view_box.mapViewToScene(QPointF(x, y)))


def test_the_path_the_arrow_and_the_minimum_are_the_runs(studio):
    studio.open_line(features=3)
    studio.change(method="gd", alpha=0.3)
    view, run = studio.view("landscape"), studio.run
    rings, spans = view.plot.contours.rings, (view.plot.x_span, view.plot.y_span)
    studio.session.playback.seek(3)
    assert drawn(view.plot.trail.line) == pytest.approx(run.path()[1][:4, 1:3])
    assert places(view.plot.current)[0] == pytest.approx(run.frame(3).theta[1:3])
    assert view.arrow.direction == pytest.approx(-run.frame(3).gradient[1:3])
    assert places(view.plot.minimum)[0] == pytest.approx(run.best.theta[1:3])
    assert "Slice through the minimum" in view.plot.note.text
    assert view.plot.contours.rings is rings and (view.plot.x_span, view.plot.y_span) == spans


def test_the_drawn_contours_are_level(studio):
    x, y = studio.open_line()
    studio.change(scaling="none")
    plot = studio.view("landscape").plot
    low, high = np.transpose([plot.x_span, plot.y_span])
    seen = ((low < plot.contours.rings) & (plot.contours.rings < high)).all(axis=2)
    thetas, levels = plot.contours.rings[seen], plot.contours.levels[seen.nonzero()[0]]
    costs = ((thetas[:, :1] + thetas[:, 1:] * x[:, 0] - y) ** 2).mean(axis=1) / 2
    assert len(set(levels)) >= 10 and costs == pytest.approx(levels)


def test_choosing_the_other_axis_parameter_swaps_them(studio):
    studio.open_line(features=2)
    view = studio.view("landscape")
    view.findChild(ParameterBox, "acrossThetaBox").setCurrentIndex(2)
    studio.settle()
    assert (view.plot.x_axis.title, view.plot.y_axis.title) == ("θ₂ (x2)", "θ₁ (x1)")
    assert view.landscape.centre == pytest.approx(studio.run.best.theta[[2, 1]])


def test_equal_scales_hold_through_a_resize(studio):
    studio.open_line()
    plot = studio.view("landscape").plot
    studio.trigger("equalAspectOption")
    for name in ("landscape", None):
        studio.window.stage.enlarge(name)
        studio.qtbot.wait(20)
        across, up = plot.view_box.viewPixelSize()
        assert across == pytest.approx(up, rel=0.01)


def test_pointing_previews_a_line_and_clicking_starts_descent_there(studio, qtbot):
    x, _ = studio.open_line()
    view, preview = studio.view("landscape"), studio.view("fit").layer(PreviewedFit)
    assert view.plot.trail.line.label == "Gradient descent, for comparison"
    viewport, pixel = view.plot.viewport(), pixel_of(view.plot, 30, -20)
    qtbot.wait(20)
    qtbot.mouseMove(viewport, pixel)
    theta = studio.session.shared.preview_theta.value
    assert theta == pytest.approx([30, -20], abs=1.5)
    xs, ys = drawn(preview.curve).T
    assert ys == pytest.approx(theta[0] + theta[1] * (xs - x.mean()) / x.std(ddof=1))
    QApplication.sendEvent(viewport, QEvent(QEvent.Type.Leave))
    assert not preview.curve.shown

    spans = view.plot.x_span, view.plot.y_span
    qtbot.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=pixel)
    studio.settle()
    assert studio.run.method.name == "gd"
    assert studio.run.frame(0).theta == pytest.approx(theta)
    assert (view.plot.x_span, view.plot.y_span) == spans
    studio.session.document.undo()
    assert studio.settings.start is None and studio.settings.method is None


def test_a_pinned_path_is_drawn_only_in_its_own_coordinates(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.5)
    view, pinned = studio.view("landscape"), studio.run
    studio.session.document.edit("Pin", pins=(Pin("Half", pinned.study, 2),))
    studio.change(alpha=0.1)
    studio.session.playback.seek(2)
    [(_, _, trail)] = view.pinned
    assert drawn(trail.line) == pytest.approx(pinned.path()[1][:3])
    assert (trail.line.label, trail.line.look.colour) == ("Half", 2)
    studio.change(scaling="none", alpha=None)
    assert not view.pinned and "Half" not in dict(view.plot.key.entries)


def test_a_sampled_landscape_says_so(studio):
    studio.open_classes(rows=2500)
    assert "seeded sample of 2,000 of 2,500 rows" in studio.view("landscape").plot.note.text


def test_the_surface_turns_with_its_path(studio, qtbot):
    studio.open_line()
    studio.change(method="gd", alpha=0.3)
    view, run = studio.view("surface"), studio.run
    studio.session.playback.seek(2)
    before, viewport = view.solid.camera, view.plot.viewport()
    qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    qtbot.mouseMove(viewport, QPoint(160, 90))
    qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=QPoint(160, 90))
    dragged = view.solid.camera
    assert dragged.turn != before.turn and dragged.tilt < before.tilt
    qtbot.keyClick(view.plot, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert view.solid.camera.tilt == dragged.tilt + 5
    place = np.r_[run.frame(2).theta, run.costs[2]]
    assert places(view.current)[0] == pytest.approx(view.solid.project(place))


def test_scaling_shows_both_descents_and_marks_an_estimate(studio):
    random = np.random.default_rng(0)
    x = np.column_stack([random.uniform(800, 4500, 47), random.integers(1, 6, 47)])
    studio.open_columns(size=x[:, 0], rooms=x[:, 1], price=x @ [140, -9000] + 9e4 + x[::-1, 0])
    raw, standard = (
        rounded(np.linalg.cond(np.column_stack([np.ones(47), columns])) ** 2, 3)
        for columns in (x, (x - x.mean(0)) / x.std(0, ddof=1))
    )
    studio.window.stage.enlarge("scaling")
    studio.settle()
    view = studio.window.stage.view("scaling")
    unscaled, scaled = (plot.note.text for plot in view.plots)
    assert f"condition number {raw:,.0f}" in unscaled and "(estimated)" in unscaled
    assert f"condition number {standard}" in scaled and "estimated" not in scaled
    assert places(view.plots[1].current)[0] == pytest.approx(studio.run.best.theta[:2], rel=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_every_view_survives(studio, case):
    columns, settings = AWKWARD[case]
    studio.open_columns(**columns)
    studio.change(**settings)
    single = case in ("one parameter", "intercept only")
    for name in VIEWS:
        view = studio.view(name)
        refused = (single and name in VIEWS[:3]) or (case, name) == ("separated", "scaling")
        for step in (0, 1, studio.run.last_step):
            studio.session.playback.seek(step)
            studio.settle()
            assert bool(view.message) == refused, (name, view.message)
        assert not to_image(view, 1).isNull()


def test_pictures_export_as_shapes_with_their_notes(studio):
    studio.open_line(features=2)
    for name in ("landscape", "surface"):
        svg = to_svg(studio.view(name))
        assert "<image" not in svg and "Slice through the minimum" in svg
