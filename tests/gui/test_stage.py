from PySide6.QtCore import QPoint, Qt

from regression_studio.gui.panes import stage as stage_module
from regression_studio.gui.views.registry import ALWAYS, BOTTOM, VIEWS, ViewEntry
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
