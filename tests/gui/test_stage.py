import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication

from regression_studio.gui.panes import stage as stage_module
from regression_studio.gui.panes.view_panel import ViewHost
from regression_studio.gui.views.registry import VIEWS, ViewEntry, view_entry
from regression_studio.gui.views.view import View
from regression_studio.lessons.names import built_in


class Blank(ViewEntry):
    def build(self, session):
        view = View(session)
        view.name = self.name
        return view


def test_views_are_built_when_first_shown(studio, qtbot, monkeypatch):
    blanks = [Blank(e.name, "", e.label, e.question, "", "", e.place) for e in VIEWS]
    monkeypatch.setattr(stage_module, "VIEWS", blanks)
    stage, built = stage_module.Stage(studio.session), []
    qtbot.addWidget(stage)
    stage.view_built.connect(lambda view: built.append(view.name))
    stage.resize(900, 700)
    stage.show()
    stage.open_picker()
    assert sorted(built) == ["cost", "equation", "landscape"]
    assert stage.show_view("slice").isVisible() and not stage.view("landscape").isVisible()
    assert "ridge" not in built
    stage.enlarge("ridge")
    assert stage.visible_names() == ["ridge"]
    stage.enlarge(None)
    assert set(stage.visible_names()) == {"fit", "cost", "equation", "slice"}


def test_two_plots_shown_alone_stand_side_by_side_until_all_come_back(studio):
    stage, before = studio.window.stage, studio.window.stage.visible_names()
    stage.show_only(["fit", "cost"])
    studio.settle()
    fit, cost = (studio[name].mapToGlobal(QPoint()) for name in ("fitPlot", "costPlot"))
    assert stage.visible_names() == ["fit", "cost"] and fit.x() < cost.x() and fit.y() == cost.y()
    studio.trigger("allViews")
    assert stage.visible_names() == before and stage.orientation() == Qt.Orientation.Vertical


@pytest.mark.parametrize("size", [(1366, 768), (910, 470)])
def test_no_panel_or_strip_moves_when_a_view_is_chosen(studio, size):
    studio.change(degree=10)
    studio.window.resize(*size)
    studio.settle()
    stage, layouts = studio.window.stage, set()
    for entry in VIEWS:
        stage.pick(entry.name)
        studio.settle()
        assert entry.name in stage.visible_names()
        hosts = [host for host in stage.findChildren(ViewHost) if host.isVisible()]
        layouts.add(frozenset((h.mapTo(stage, QPoint()).toTuple(), h.width()) for h in hosts))
    assert len(layouts) == 1


def test_the_residuals_stand_in_for_the_landscape_until_there_is_a_descent(studio):
    stage, usual = studio.window.stage, {"fit", "cost", "equation"}
    studio.open_line()
    assert set(stage.visible_names()) == usual | {"residuals"}
    assert not stage.view("residuals").message
    studio.choose("methodBox", "gd")
    assert set(stage.visible_names()) == usual | {"landscape"}
    studio.click("sideEnlarge")  # to enlarge a view is not to choose it
    studio.click("sideEnlarge")
    studio.trigger("resetLayoutAction")
    studio.choose("methodBox", "normal")
    assert set(stage.visible_names()) == usual | {"residuals"}


def test_a_lesson_leaves_no_choice_of_view_behind(studio):
    stage = studio.window.stage
    for chosen in (None, "ridge"):
        if chosen:
            stage.pick(chosen)
        studio.window.lessons.open(next(iter(built_in().values())), -1, "surface")
        studio.settle()
        assert stage.visible_names() == ["surface"]
        studio.trigger("leaveLesson")
        studio.change(method="normal")
        assert (chosen or "residuals") in stage.visible_names()
        studio.change(method="gd")
        assert (chosen or "landscape") in stage.visible_names()


@pytest.mark.parametrize("name", ["landscape", "residuals", "ridge"])
def test_a_chosen_view_stays_whatever_the_method(studio, name):
    studio.window.stage.pick(name)
    for method in ("normal", "gd"):
        studio.choose("methodBox", method)
        assert name in studio.window.stage.visible_names()


def test_the_corner_button_enlarges_its_view_and_puts_it_back(studio):
    stage, before = studio.window.stage, studio.window.stage.visible_names()
    studio.click("sideEnlarge")
    assert stage.visible_names() == ["landscape"] and studio["sideEnlarge"].text() == "↙"
    studio.click("sideEnlarge")
    assert stage.visible_names() == before and studio["sideEnlarge"].text() == "↗"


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


def test_a_view_that_is_resized_before_it_hears_of_a_new_run_draws_that_run(studio):
    studio.open_line()
    studio.change(method="gd")
    stage, shares = studio.window.stage, iter(range(30, 60, 10))
    studio.session.playback.run_changed.connect(lambda: stage.set_shares({"upper": next(shares)}))
    view = stage.show_view("scaling")  # it is built after that, and so hears after it
    studio.settle()
    calls = []
    view.show_run, view.show_frame = calls.append, calls.append
    studio.change(degree=3)
    assert calls.index(studio.run) < calls.index(studio.session.frame)


def test_a_view_that_a_scroll_bar_rearranges_comes_to_rest(studio, qtbot, monkeypatch):
    """Its controls need a bar, which takes the height that the controls need."""
    host = ViewHost(view_entry("functions"), studio.session)
    qtbot.addWidget(host)
    view, sizes = host.view(), []
    view._controls.setMinimumWidth(500)
    rearrange = type(view).resizeEvent

    def counted(self, event):
        sizes.append(event.size())
        if len(sizes) < 100:
            rearrange(self, event)

    monkeypatch.setattr(type(view), "resizeEvent", counted)
    host.resize(400, studio.session.theme.pixels(20) + 4)
    host.show()
    for _ in range(150):
        QApplication.processEvents()
    assert len(sizes) < 30
    assert view.size().expandedTo(view.minimumSizeHint()) == view.size()
