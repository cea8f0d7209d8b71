import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.view_states import PlaneState


def drawn(pool):
    return np.concatenate([np.c_[mark.cloud.x, mark.cloud.y] for mark in pool])


def test_the_plane_moves_with_descent_and_ends_on_least_squares(studio):
    x, y = studio.open_line(features=2)
    studio.change(method="gd", alpha=0.1)
    view = studio.view("plane")
    a, b, c = np.linalg.lstsq(np.c_[np.ones(len(y)), x], y)[0]
    mesh = view.sheet.mesh
    np.testing.assert_allclose(mesh[..., 2], a + b * mesh[..., 0] + c * mesh[..., 1], atol=1e-2)
    studio.session.playback.seek(0)
    assert not view.sheet.mesh[..., 2].any()
    # From above, a level plane at 0 hides just the rows that are below 0.
    np.testing.assert_allclose(drawn(view.behind), view.scaffold.project(np.c_[x, y][y < 0]))
    np.testing.assert_allclose(drawn(view.in_front), view.scaffold.project(np.c_[x, y][y > 0]))


def test_it_turns_by_mouse_and_keys_and_exports_its_axes(studio, qtbot):
    studio.open_line(features=2)
    view = studio.view("plane")
    before, viewport = view.scaffold.camera, view.plot.viewport()
    qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    qtbot.mouseMove(viewport, QPoint(140, 100))
    qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=QPoint(140, 100))
    qtbot.keyClick(view.plot, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyRelease(view.plot, Qt.Key.Key_Shift)  # or Qt holds it down for the next test
    turned = (before.turn + 18) % 360, before.tilt + 5
    assert studio.session.states[PlaneState].angles == pytest.approx(turned)
    QApplication.processEvents()
    assert all(f">{name}<" in to_svg(view) for name in ("x1", "x2", "y"))


def test_classes_get_a_surface_of_probabilities(studio):
    studio.open_classes()
    mesh, (a, b, c) = studio.view("plane").sheet.mesh, studio.run.final.coefficients
    odds = np.exp(a + b * mesh[..., 0] + c * mesh[..., 1])
    np.testing.assert_allclose(mesh[..., 2], odds / (1 + odds))


def test_among_more_features_two_are_chosen(studio):
    x, _ = studio.open_line(features=3)
    view = studio.view("plane")
    studio.choose("planeAcrossBox", "x3")
    np.testing.assert_allclose(view.plane.points["train", None][:, :2], x[:, [2, 0]])
    assert "held at their means" in view.plot.note.text


def test_a_small_plane_still_tells_its_axes_apart(studio):
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    for names in (["exam one", "exam two"], ["mass (before)", "mass (after)"]):
        studio.open_columns(**dict(zip(names, (a, b), strict=True)), y=y)
        assert studio.view("plane").scaffold.floor_names() == names
