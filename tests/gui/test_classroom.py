"""The gallery, the generator and the homework check, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from regression_studio.gui.homework.layers import TheirCosts, TheirFit
from regression_studio.gui.views.fitting.layers.draws import EarlierFits, TrueCurve
from regression_studio.study.samples import SAMPLES


def columns(studio):
    return [column.values for column in studio.session.study.table.columns]


def paste(studio, name, text):
    studio[name].setPlainText(text)
    studio.settle()


def test_a_sample_is_chosen_by_keyboard(studio, qtbot):
    studio.click("samplesButton")
    gallery, cards = studio["sampleGallery"], studio["sampleList"]
    assert list(gallery.cards.thumbnails) == list(SAMPLES)
    gallery.grab()
    qtbot.keyClicks(cards, "Palm")
    assert "Gorman" in studio["sampleCreditLabel"].text()
    qtbot.keyClick(cards, Qt.Key.Key_Return)
    studio.settle()
    assert not gallery.isVisible()
    assert (studio.run.study.table.name, studio.run.settings.target) == ("penguins", "body_mass_g")
    assert "CC0" in studio["dataNotesLabel"].text()


def test_work_that_a_guard_keeps_is_not_replaced(studio):
    before = studio.session.study
    studio.session.guards.append(lambda: False)
    studio.trigger("samplesAction")
    studio["sampleList"].setCurrentRow(3)
    studio.click("openSampleButton")
    studio.trigger("generateAction")
    studio.click("drawButton")
    assert studio.session.study is before


def test_a_sample_waits_until_edited_data_is_given_up(studio):
    studio.change(excluded=(0,))
    studio.trigger("samplesAction")
    studio["sampleList"].setCurrentRow(2)
    studio.click("openSampleButton")
    assert studio.session.study.table.name == "houses"
    box = studio.window.findChild(QMessageBox)
    box.button(QMessageBox.StandardButton.Discard).click()
    studio.wait_for(lambda: studio.session.study.table.name == "taxi-fares")


def test_the_generator_follows_its_controls_only_while_its_data_is_open(studio):
    studio.trigger("generateAction")
    studio.choose("shapeBox", "parabola")
    assert studio.run.study.table.name == "houses"
    studio.click("drawButton")
    studio.set("rowsBox", 55)
    studio.set("noiseBox", 0)
    assert studio.run.problem.row_count == 55 and studio.run.final.cost < 1e-20
    truth = studio.view("fit").layer(TrueCurve).curve
    x, y = truth.item.getData()
    assert y == pytest.approx(np.polyval(np.polyfit(*columns(studio), 2), x))
    studio.click("trueCurveToggle")
    assert not truth.shown
    studio.click("trueCurveToggle")
    studio.open_line()
    studio.set("rowsBox", 60)
    assert studio.run.problem.row_count == 40 and not truth.shown


def test_drawing_again_keeps_the_earlier_fits_and_refits_them(studio):
    studio.trigger("generateAction")
    draws = []
    for _ in range(3):
        studio.click("drawButton")
        draws.append(columns(studio))
    studio.change(degree=3)
    earlier = studio.view("fit").layer(EarlierFits).curve
    xs, ys = (values.reshape(2, -1)[:, :-1] for values in earlier.item.getData())
    for draw, x, y in zip(draws, xs, ys, strict=False):
        assert y == pytest.approx(np.polyval(np.polyfit(*draw, 3), x))
    studio.click("clearDrawsButton")
    assert not earlier.shown


def test_the_true_boundary_of_a_ring(studio):
    studio.trigger("generateAction")
    studio.choose("shapeBox", "ring")
    studio.click("drawButton")
    x, y = studio.view("fit").layer(TrueCurve).curve.item.getData()
    assert np.nanmax(abs(np.hypot(x - 5, y - 5) - 12**0.5)) < 0.01


def test_homework_is_laid_over_ours_and_its_convention_adopted(studio):
    size, price = columns(studio)
    x = np.c_[np.ones(len(size)), (size - size.mean()) / size.std()]
    theta, costs = np.zeros(2), []
    for _ in range(60):
        theta -= 0.1 * x.T @ (x @ theta - price) / len(price)
        costs.append(np.mean((x @ theta - price) ** 2) / 2)
    studio.change(iterations=60)
    studio.trigger("homeworkAction")
    paste(studio, "thetaText", repr(theta))
    paste(studio, "costsText", repr(costs))
    assert "as numpy does" in studio["findingLabel"].text()
    fit, history = studio.view("fit").layer(TheirFit), studio.view("cost").layer(TheirCosts)
    across, up = fit.curve.item.getData()
    assert up == pytest.approx(theta[0] + theta[1] * (across - size.mean()) / size.std())
    assert np.array(history.curve.item.getData()) == pytest.approx(np.array([range(1, 61), costs]))
    studio.press("your way")
    assert studio.settings.ddof == 0 and "agree" in studio["findingHeading"].text()
    studio["homeworkDialog"].close()
    assert not fit.curve.shown and not history.curve.shown


def test_homework_that_cannot_be_compared_says_why(studio):
    studio.trigger("homeworkAction")
    paste(studio, "thetaText", "1 2 3")
    assert "you gave 3" in studio["findingLabel"].text()
    paste(studio, "thetaText", "1e270 -1e270")
    paste(studio, "costsText", "-1 0 1e200")
    assert "None of the usual slips" in studio["findingLabel"].text()


def test_an_exercise_waits_for_a_table_of_its_shape(studio):
    before = studio.settings
    studio.trigger("homeworkAction")
    studio["exerciseBox"].setCurrentText("Exercise 2: regularised")
    assert "ex2data2.txt" in studio["exerciseLabel"].text() and studio.settings == before
    studio.open_classes()
    assert len(studio.run.final.theta) == 28 and studio.settings.ridge == 1
