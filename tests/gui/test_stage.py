from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox

from regression_studio.gui.panes import stage as stage_module
from regression_studio.gui.views.registry import ALWAYS, BOTTOM, TABS, VIEWS, ViewEntry
from regression_studio.gui.views.view import View


class Blank(ViewEntry):
    def build(self, session):
        view = View(session)
        view.name = self.name
        return view


def test_views_in_tabs_are_built_when_first_shown(studio, qtbot, monkeypatch):
    fixed = [entry for entry in VIEWS if entry.place in (ALWAYS, BOTTOM)]
    places = {"first": "Landscape", "second": "Landscape", "third": "Check"}
    tabbed = [Blank(name, "", name, tab) for name, tab in places.items()]
    monkeypatch.setattr(stage_module, "VIEWS", (*fixed, *tabbed))
    stage, built = stage_module.Stage(studio.session), []
    qtbot.addWidget(stage)
    stage.view_built.connect(lambda view: built.append(view.name))
    stage.show()
    assert sorted(built) == ["equation", "first"]
    assert [stage.side_tabs.tabText(i) for i in range(3)] == ["Landscape", "Check", ""]
    assert stage.show_view("second").isVisible() and not stage.view("first").isVisible()
    assert "third" not in built
    stage.enlarge("third")
    assert stage.visible_names() == ["third"]
    stage.enlarge(None)
    assert stage.visible_names() == ["fit", "cost", "equation", "third"]


def test_two_plots_shown_alone_stand_side_by_side_until_all_come_back(studio):
    stage, before = studio.window.stage, studio.window.stage.visible_names()
    stage.show_only(["fit", "cost"])
    studio.settle()
    fit, cost = (studio[name].mapToGlobal(QPoint()) for name in ("fitPlot", "costPlot"))
    assert stage.visible_names() == ["fit", "cost"] and fit.x() < cost.x() and fit.y() == cost.y()
    studio.trigger("allViews")
    assert stage.visible_names() == before and stage.orientation() == Qt.Orientation.Vertical


def test_a_long_coefficient_table_is_given_room_for_all_its_terms(studio):
    stage = studio.window.stage
    studio.window.resize(1366, 740)
    table = stage.show_view("coefficients").table
    studio.change(method="normal", degree=10)
    studio.settle()
    assert len(table.lines) == 11 and "cost" not in stage.visible_names()
    assert table.verticalScrollBar().maximum() == table.horizontalScrollBar().maximum() == 0
    tall = table.height()
    studio.change(degree=1)
    studio.settle()
    assert table.height() < tall
    stage.show_view("equation")
    assert "cost" in stage.visible_names()


def test_the_corner_button_enlarges_its_view_and_puts_it_back(studio):
    stage, before = studio.window.stage, studio.window.stage.visible_names()
    studio.click("sideTabsEnlarge")
    assert stage.visible_names() == ["landscape"] and studio["sideTabsEnlarge"].isChecked()
    studio.click("sideTabsEnlarge")
    assert stage.visible_names() == before and not studio["sideTabsEnlarge"].isChecked()


class FrameCounter(QObject):
    frames = 0

    def eventFilter(self, watched, event):
        self.frames += event.type() == QEvent.Type.UpdateRequest
        return False


def test_a_window_at_rest_paints_nothing(studio):
    counter = FrameCounter(studio.window)
    studio.window.installEventFilter(counter)

    def at_rest():
        counter.frames = 0
        studio.qtbot.wait(20)
        return not counter.frames

    for entry in VIEWS:
        studio.view(entry.name)
        assert any(at_rest() for _ in range(25)), entry.name


def test_a_tabs_switches_cover_none_of_a_views_controls(studio):
    studio.change(degree=2)
    for width in (1100, 1920):
        studio.window.resize(width, 740)
        for name in (entry.name for entry in VIEWS if entry.place in TABS):
            view = studio.window.stage.show_view(name)
            studio.settle()
            switches = studio[f"{name}Switch"].parentWidget()
            covered = QRect(view.mapFromGlobal(switches.mapToGlobal(QPoint())), switches.size())
            for control in (*view.findChildren(QAbstractButton), *view.findChildren(QComboBox)):
                place = QRect(control.mapTo(view, QPoint()), control.size())
                assert not (control.isVisible() and place.intersects(covered)), name
