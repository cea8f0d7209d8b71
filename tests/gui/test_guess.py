import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from regression_studio.gui.views.fitting.layers.ghost import GhostCost, GhostFit
from regression_studio.gui.views.registry import view_names


def ghosts(studio):
    stage = studio.window.stage
    return stage.view("fit").layer(GhostFit).curve, stage.view("cost").layer(GhostCost).curve


def type_into(studio, widget, text):
    studio.window.activateWindow()
    studio.wait_for(studio.window.isActiveWindow)
    widget.setFocus()
    for letter in text:
        studio.qtbot.keyClick(QApplication.focusWidget(), letter)
    studio.settle()


def test_a_held_window_looks_the_same_whatever_the_answer(studio):
    """Only the controls that were changed may differ between a run that ends well and one not."""
    window, pictures = studio.window, []
    studio.click("holdButton")
    assert "held" in studio.verdict and not studio["playButton"].isEnabled()
    for alpha in (0.5, 5.0):
        studio.change(alpha=alpha)
        picture = window.grab().toImage()
        for control in (studio["alphaBox"], studio["alphaSlider"]):
            corner = control.mapTo(window, control.rect().topLeft())
            for x, y in np.ndindex(control.width(), control.height()):
                picture.setPixelColor(corner.x() + x, corner.y() + y, QColor("black"))
        pictures.append(picture)
    assert studio.session.outcome.run.status == "diverged"
    assert pictures[0] == pictures[1]
    assert studio["stableAlphaLabel"].text() == "" and studio["alphaSlider"].safe_limit is None


def test_the_answer_plays_from_the_start_over_the_run_before(studio):
    playback = studio.session.playback
    studio.change(iterations=5)
    before = studio.run
    playback.autoplay = True
    studio.trigger("holdAction")
    studio.session.document.change("α", alpha=0.5)
    studio["holdAction"].trigger()  # before the new fit is ready
    studio.wait_for(lambda: playback.playing)
    assert studio.run.alpha == 0.5 and playback.step == 0 and not playback.held
    playback.to_end()
    fit, cost = ghosts(studio)
    assert fit.label == cost.label == "Before"
    assert cost.item.getData()[1] == pytest.approx(before.costs)
    x, y = fit.item.getData()
    assert y == pytest.approx(np.polyval(before.final.coefficients[::-1], x))
    assert "Stable below" in studio["stableAlphaLabel"].text()
    studio.change(alpha=0.2)
    assert not fit.shown and not cost.shown


def test_h_works_while_a_number_is_being_typed(studio):
    type_into(studio, studio["alphaBox"], "h")
    assert studio.session.playback.held
    studio["alphaBox"].selectAll()
    type_into(studio, studio["alphaBox"], "3h")
    assert studio.run.alpha == 3 and "iverged" in studio.verdict


def test_h_is_a_letter_in_the_table(studio):
    table = studio["dataTable"]
    table.setCurrentIndex(table.model().index(0, 0))
    type_into(studio, table, "h")
    assert not studio.session.playback.held and QApplication.focusWidget().text() == "h"
    studio.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)


def test_letting_go_without_a_change_leaves_no_ghost(studio):
    studio.click("holdButton")
    studio.press("Play the answer")
    assert not studio["holdButton"].isChecked() and not any(g.shown for g in ghosts(studio))


def test_opening_a_file_ends_the_guess(studio):
    studio.click("holdButton")
    studio.open_line()
    assert not studio.session.playback.held and studio.run.settings.target == "y"
    assert not any(ghost.shown for ghost in ghosts(studio))


def test_a_cost_that_is_another_function_is_not_laid_under_the_answer(studio):
    studio.click("holdButton")
    studio.change(ridge=30.0)
    studio.click("holdButton")
    assert [ghost.shown for ghost in ghosts(studio)] == [True, False]


def answer_to(studio, alpha, step):
    """Hold, choose α, play the answer and stop it at this step."""
    playback = studio.session.playback
    playback.autoplay = True
    studio.trigger("holdAction")
    studio.change(alpha=alpha)
    studio["holdAction"].trigger()
    playback.seek(step)
    studio.settle()


def test_the_start_of_an_answer_looks_the_same_however_it_ends(studio):
    seen = []
    for alpha in (0.5, 5.0):
        studio.change(alpha=0.1)
        answer_to(studio, alpha, 0)
        plots = studio["fitPlot"], studio["costPlot"]
        texts = studio.verdict, studio["stepLabel"].text(), studio["stableAlphaLabel"].text()
        spans = [(plot.x_span, plot.y_span) for plot in plots]
        seen.append(
            (texts, spans, studio["scrubber"].maximum(), studio.window.stage.grab().toImage())
        )
    assert seen[0] == seen[1]
    studio.click("forwardButton")
    assert studio["costPlot"].y_span[1] < 2 * studio.session.outcome.run.costs[1]
    assert "iverged" not in studio.verdict
    studio.session.playback.speed = 8
    studio.click("playButton")
    assert "iverged" in studio.verdict and studio.run is studio.session.outcome.run
    assert "Stable below" in studio["stableAlphaLabel"].text()


def test_every_view_draws_an_answer_under_way(studio):
    answer_to(studio, 0.05, 3)
    for name in view_names():
        studio.view(name)
        studio.click("forwardButton")
    assert not studio.run.finished
    studio.press("Skip to the end")
    assert "onverged" in studio.verdict
