"""A typed number is taken as it is meant, or refused aloud; it never becomes another."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractSpinBox

from regression_studio.gui.views.registry import view_names
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox


@pytest.fixture(params=["en_US", "de_DE"], autouse=True)
def locale(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(before)


def enter(studio, box, text, key=Qt.Key.Key_Return):
    box.setFocus()
    box.selectAll()
    studio.qtbot.keyClicks(box, text)
    studio.qtbot.keyClick(box, key)
    studio.settle()


def test_a_number_is_taken_however_it_is_written(studio):
    studio.click("moreButton")
    for name, text, field, value in [
        ("iterationsBox", "1e4", "iterations", 10_000),
        ("iterationsBox", "2,000", "iterations", 2000),
        ("iterationsBox", "3 000", "iterations", 3000),
        ("degreeBox", "2.0", "degree", 2),
        ("ridgeBox", "0,5", "ridge", 0.5),
        ("ridgeBox", "1,000.5", "ridge", 1000.5),
        ("alphaBox", "0,003", "alpha", 0.003),
        ("alphaBox", "2.5e-2", "alpha", 0.025),
        ("validationBox", "12.5", "validation", 0.125),
        ("validationBox", "20%", "validation", 0.2),
    ]:
        enter(studio, studio[name], text)
        assert getattr(studio.settings, field) == value and not studio.message, text


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Tab])
def test_what_is_ambiguous_or_out_of_range_is_refused_and_changes_nothing(studio, key):
    studio.click("moreButton")
    studio.window.activateWindow()
    studio.wait_for(studio.window.isActiveWindow)
    before = studio.settings
    for name, text, reason in [
        ("ridgeBox", "1,000", "could mean 1000 or 1"),
        ("ridgeBox", "1e999", "too large"),
        ("iterationsBox", "1.000", "whole number"),
        ("iterationsBox", "10k", "not a number"),
        ("iterationsBox", "1e12", "from 0 to"),
        ("iterationsBox", "-5", "from 0 to"),
        ("degreeBox", "2.5", "whole number"),
        ("degreeBox", "1000", "from 1 to"),
        ("validationBox", "120", "from 0 to 95"),
    ]:
        shown = studio[name].text()
        enter(studio, studio[name], text, key)
        assert reason in studio.message and text in studio.message
        assert studio.settings == before and studio[name].text() == shown


def test_the_noise_keeps_its_point_and_every_spin_box_is_one_of_ours(studio):
    studio.trigger("generateAction")
    enter(studio, studio["noiseBox"], "0.5")
    assert studio["noiseBox"].value() == 0.5
    enter(studio, studio["outliersBox"], "5000")
    assert studio["outliersBox"].value() == 0 and "5000" in studio.message
    for name in view_names():
        studio.window.stage.view(name)
    boxes = studio.window.findChildren(QAbstractSpinBox)
    assert boxes and all(isinstance(box, WholeBox | NumberBox) for box in boxes)
