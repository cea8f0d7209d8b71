import re

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QLabel

from regression_studio.gui.lessons.spotlight import named
from regression_studio.gui.views.registry import view_names
from regression_studio.lessons.names import built_in

MAIN_CONTROLS = ("methodBox", "alphaBox", "iterationsBox", "degreeBox", "scalingToggle")


def places(studio):
    widgets = [studio[name] for name in (*MAIN_CONTROLS, "fitPlot", "costPlot", "dataTable")]
    return [(w.mapTo(studio.window, w.rect().topLeft()), w.size(), w.isVisible()) for w in widgets]


def test_f5_shows_only_the_main_parts_and_escape_puts_all_back(studio):
    window, theme = studio.window, studio.session.theme
    window.activateWindow()
    studio.wait_for(window.isActiveWindow)
    studio.click("declineLessons")
    before = places(studio)
    studio.qtbot.keyClick(window, Qt.Key.Key_F5)
    studio.settle()
    assert window.isFullScreen() and theme.font_scale > 1 and theme.line_scale > 1
    assert window.stage.visible_names() == ["fit", "cost"]  # the test's screen is square
    assert all(studio[name].isVisible() for name in (*MAIN_CONTROLS, "playButton"))
    assert not any(studio[name].isVisible() for name in ("dataTable", "modelBox", "ridgeBox"))
    studio.set("degreeBox", 2)
    assert studio.run.settings.degree == 2
    studio.set("degreeBox", 1)
    studio.qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert not window.isFullScreen() and not studio["projectorAction"].isChecked()
    studio.wait_for(lambda: places(studio) == before, seconds=3)


def test_more_unfolds_the_model_ridge_and_the_way_to_the_data(studio):
    studio.trigger("projectorAction")
    studio.click("moreButton")
    assert all(studio[name].isVisible() for name in ("modelBox", "ridgeBox", "ridgeSlider"))
    studio.click("projectorDataButton")
    assert studio["featureList"].isVisible()
    studio.trigger("projectorAction")
    assert studio.window.settings_pane.isAncestorOf(studio["ridgeBox"])


def test_the_lasso_in_use_has_its_slider_on_the_bar(studio):
    studio.set("lassoBox", 2)
    studio.trigger("projectorAction")
    bar, slider = studio["projectorBar"], studio["lassoSlider"]
    assert slider.isVisible() and bar.isAncestorOf(slider)
    studio.qtbot.keyClick(slider, Qt.Key.Key_End)
    studio.settle()
    assert studio.run.settings.lasso > 2


def test_a_result_that_is_asked_for_gets_room(studio):
    stage = studio.window.stage
    studio.trigger("projectorAction")
    assert not studio["lessonInvitation"].isVisible()
    stage.show_view("coefficients")
    assert stage.visible_names() == ["fit", "coefficients"]
    stage.show_view("residuals")
    assert stage.visible_names() == ["fit", "residuals"]
    studio.window.showNormal()
    studio.window.resize(1366, 768)
    studio.wait_for(lambda: stage.visible_names() == ["fit", "cost", "residuals"], seconds=3)


def test_a_pane_that_was_closed_stays_closed(studio):
    studio.window.docks.data.hide()
    studio.trigger("projectorAction")
    studio.click("wayBackButton")
    assert studio.window.docks.settings.isVisible() and not studio.window.docks.data.isVisible()


def test_the_fits_verdict_is_not_shown_under_the_playground_alone(studio):
    studio.window.stage.enlarge("functions")
    assert not studio["verdictLabel"].isVisible()
    studio.window.stage.pick("slice")
    assert studio["verdictLabel"].isVisible()


def test_long_words_about_progress_do_not_widen_the_window(studio):
    studio.trigger("projectorAction")
    progress = studio["cancelButton"].parentWidget()
    before = progress.minimumSizeHint().width()
    progress.findChild(QLabel).setText("Timing 2,000 features " * 3)
    progress.layout().invalidate()
    assert progress.minimumSizeHint().width() == before


def test_escape_leaves_an_enlarged_view_before_full_screen(studio):
    studio.trigger("projectorAction")
    studio.window.stage.enlarge("cost")
    studio.trigger("allViews")
    assert studio.window.isFullScreen() and studio.window.stage.enlarged is None
    studio.trigger("allViews")
    assert not studio.window.isFullScreen()


def test_one_line_follows_the_equation_and_the_cost(studio):
    studio.open_columns(x=[1, 2, 3], y=[2, 4, 6])
    studio.change(method="gd", alpha=0.5)
    studio.trigger("projectorAction")
    studio.session.playback.seek(0)
    assert studio["liveCost"].isVisible() and studio["liveCost"].text() == "J = 9.333"  # 56 / 6
    studio.click("forwardButton")
    assert studio["liveEquation"].text() == "y = 0.6667 + 0.6667 × x"


def test_large_type_fits_a_small_projector(studio):
    studio.trigger("projectorAction")
    studio.window.projector.fit_type_to(QSize(1024, 768))
    studio.click("moreButton")
    least = studio.window.minimumSizeHint()
    assert studio.session.theme.pixels() >= 18 and least.width() <= 1024 and least.height() <= 768


def test_every_view_can_be_reached(studio):
    stage = studio.window.stage
    studio.trigger("projectorAction")
    studio.click("projectorViewsButton")
    popup = QApplication.activePopupWidget()
    assert popup.isVisible()
    popup.close()
    for name in view_names():
        stage.pick(name)
        assert name in stage.visible_names()


@pytest.mark.qt_log_level_fail("WARNING")
@pytest.mark.qt_log_ignore("This plugin")
def test_the_dock_follows_the_model_while_its_controls_are_borrowed(studio):
    studio.open_line()
    for changes, has_degree in (({"equation": "y = a * x1"}, False), ({"formula": "y ~ x1"}, True)):
        studio.trigger("projectorAction")
        studio.change(**changes)
        studio.trigger("projectorAction")
        assert studio["degreeBox"].isVisible() == has_degree


@pytest.mark.parametrize(("model", "field"), [("huber", "delta"), ("local", "bandwidth")])
def test_a_models_own_setting_is_on_the_bar(studio, model, field):
    slider = studio[f"{field}Slider"]
    studio.trigger("projectorAction")
    assert not slider.isVisible()
    studio.change(model=model)
    assert slider.isVisible() and studio["projectorBar"].isAncestorOf(slider)
    studio.qtbot.keyClick(slider, Qt.Key.Key_Home)
    studio.settle()
    assert getattr(studio.run.settings, field) == studio[f"{field}Box"].value()
    studio.change(model="linear")
    studio.trigger("projectorAction")
    assert not slider.isVisible() and not studio[f"{field}Box"].isVisible()


@pytest.mark.parametrize("name", ["logistic", "counts", "local", "outliers"])
def test_a_projected_lesson_shows_each_control_that_it_rings(studio, name):
    studio.trigger("projectorAction")
    studio.window.lessons.open(built_in()[name])
    studio.settle()
    for step in studio.window.lessons.player.course.lesson.steps:
        if step.guess:
            studio.trigger("nextStep")
        for control in (*step.controls, *step.highlight):
            assert any(part.isVisible() for part in named(studio.window, [control])), control
        if studio["dataTable"].isVisible():
            assert studio["dataTable"].horizontalScrollBar().maximum() == 0
        studio.trigger("nextStep")


def test_a_lesson_editor_that_was_opened_on_the_projector_shrinks_afterwards(studio):
    studio.trigger("projectorAction")
    studio.session.theme.set_scale(2, 2)
    studio.trigger("addStep")
    studio.trigger("projectorAction")
    studio.wait_for(lambda: studio["lessonEditor"].width() < 350, seconds=3)


def test_the_live_line_has_only_the_terms_that_the_lasso_keeps(studio):
    random = np.random.default_rng(5)
    x = random.normal(size=(7, 60))
    studio.open_columns(**dict(zip("abcdefg", x, strict=True)), y=3 * x[6] + random.normal(size=60))
    studio.change(lasso=60.0)
    studio.trigger("projectorAction")
    assert re.fullmatch(r"y = \S+ \+ \S+ × g", studio["liveEquation"].text())
