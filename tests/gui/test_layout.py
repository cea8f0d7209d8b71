"""Nothing is clipped or overlaps, on small and large screens and for a projector."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QDialog, QDockWidget, QFileDialog, QLayout, QScrollArea

from regression_studio.gui.panes.view_panel import ViewHost
from regression_studio.gui.views.registry import view_names
from regression_studio.gui.widgets.layout import widgets_of
from regression_studio.lessons.names import built_in
from tests.support.monkey.gestures import leaves

LONG = "measured at the surveyor's office in the surrounding census district"


def faults(window):
    found = [
        f"{host.entry.name} does not fit"
        for host in window.findChildren(ViewHost)
        if host.isVisible() and host.widget().size() != host.size()
    ]
    for area in window.settings_pane.findChildren(QScrollArea):
        if area.isVisible() and area.horizontalScrollBar().maximum():
            found.append("the settings scroll sideways")
    for layout in window.findChildren(QLayout):
        shown = [w for w in widgets_of(layout) if w.isVisible() and not w.size().isEmpty()]
        # A pane behind another's tab is parked outside the window.
        shown = [w for w in shown if not (isinstance(w, QDockWidget) and w.x() < -w.width())]
        found += [
            f"{a} overlaps {b}"
            for a, b in combinations(shown, 2)
            if a.geometry().intersects(b.geometry())
        ]
        found += [f"{w} is cut off" for w in shown if not w.parent().rect().contains(w.geometry())]
    return found


@pytest.mark.parametrize(
    ("width", "height", "projector"),
    [
        *((910, 470, False), (1280, 680, False), (1920, 1080, False)),
        *((1366, 768, True), (1920, 1080, True)),
    ],
)
def test_every_view_fits_with_long_names_and_more_open(studio, width, height, projector):
    window, size = studio.window, QSize(width, height)
    columns = np.random.default_rng(0).uniform(10, 50, (4, 30))
    studio.open_columns(**{f"{c} {LONG}": x for c, x in zip("abcy", columns, strict=True)})
    studio.change(method="gd", scaling="none", alpha=1e-9)  # a verdict with four fixes
    studio.click("moreButton")
    if projector:
        window.projector.set_active(True)
        window.showNormal()
        window.projector.fit_type_to(size)
        studio.settle()
    window.resize(size)
    for name in view_names():
        studio.view(name)
        studio.settle()
        assert window.size() == size and not faults(window), name


def test_a_full_hd_screen_at_double_scale_puts_the_panes_in_tabs(studio):
    window = studio.window
    window.resize(960, 520)
    studio.wait_for(lambda: window.stage.width() > 650 and window.docks.data.x() != 8, seconds=3)
    assert window.tabifiedDockWidgets(window.docks.settings) == [window.docks.data]
    assert not faults(window) and studio["paneTabs"].isVisible()
    window.resize(1366, 768)
    studio.wait_for(lambda: 0 < window.docks.data.x() < window.stage.width(), seconds=3)
    assert studio["dataTable"].isVisible() and not faults(window)


@pytest.mark.parametrize("lesson", built_in())
def test_every_step_of_a_lesson_fits_a_small_laptop(studio, lesson):
    window = studio.window
    window.resize(910, 470)
    window.lessons.open(built_in()[lesson])
    studio.settle()
    player = window.lessons.player
    while True:
        if "timing" not in window.stage.visible_names():  # which measures for seconds
            studio.settle()
            studio.settle()
            assert window.size() == QSize(910, 470) and not faults(window), player.position
            assert window.stage.height() >= 190
        if player.position == 0 and lesson == next(iter(built_in())):
            assert studio["fitPlot"].view_box.height() >= 110
        if player.at_last_step and not player.asking:
            break
        player.forward()


def test_the_main_parts_are_all_in_sight_once_a_table_is_open(studio):
    studio.open_line(features=12)
    names = "dataTable methodBox alphaBox iterationsBox degreeBox scalingToggle fitPlot costPlot"
    for widget in map(studio.__getitem__, [*names.split(), "verdictLabel"]):
        assert widget.isVisible(), widget.objectName()
        holder = widget
        while holder := holder.parentWidget():
            place = QRect(widget.mapTo(holder, QPoint()), widget.size())
            assert holder.rect().contains(place), widget.objectName()


def test_every_dialog_fits_a_small_laptop(studio, monkeypatch):
    room = QSize(910, 470)
    monkeypatch.setattr(QScreen, "availableSize", lambda _: room)
    studio.window.resize(room)
    studio.open_line(features=2)
    seen = set()
    for action in leaves(studio.window.menuBar()):
        if action.text().endswith("…") or action.text() == "&Manual":
            action.trigger()
            studio.settle()
            for dialog in filter(QDialog.isVisible, studio.window.findChildren(QDialog)):
                if not isinstance(dialog, QFileDialog):
                    seen.add(type(dialog))
                    needed = dialog.size().expandedTo(dialog.minimumSizeHint())
                    assert needed.boundedTo(room) == needed, action.text()
                dialog.reject()
    assert len(seen) >= 10


def test_a_long_verdict_gets_the_lines_it_needs(studio):
    verdict = studio["verdictLabel"]
    verdict.setText("Stopped a long way above the minimum. " * 14)
    studio.window.resize(1200, 680)
    studio.wait_for(lambda: verdict.height() > 40, seconds=3)
    assert verdict.height() >= verdict.heightForWidth(verdict.width())


def test_a_long_axis_title_is_shortened_to_its_axis(studio):
    studio.open_columns(**{f"x {LONG} {LONG}": range(9), "y": np.arange(9) ** 2.0})
    axis = studio["fitPlot"].x_axis
    assert axis.labelText.endswith("…")
    assert studio["fitPlot"].sceneRect().contains(axis.label.sceneBoundingRect().topRight())
