"""Typing a model, and seeing the other controls write it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def data(studio):
    random = np.random.default_rng(4)
    income, age = random.uniform(10, 150, 120), random.uniform(-5, 60, 120)
    student = random.random(120) < 0.4
    balance = 200 + 6 * income + student * (450 - 2 * income) + random.normal(0, 40, 120)
    columns = {"Income": income, "Age": age, "Student": np.where(student, "Yes", "No")}
    studio.open_columns(**columns, Balance=balance)
    studio.window.activateWindow()
    studio["formulaBox"].setFocus()
    studio.wait_for(studio["formulaBox"].hasFocus)
    return {**columns, "Balance": balance}


def press(studio, key, modifier=Qt.KeyboardModifier.NoModifier):
    receiver = QApplication.activePopupWidget() or studio["formulaBox"]
    studio.qtbot.keyClick(receiver, key, modifier)
    studio.settle()


def type_in(studio, text, *, afresh=False):
    box = studio["formulaBox"]
    box.selectAll() if afresh else box.moveCursor(box.textCursor().MoveOperation.End)
    for letter in text:
        press(studio, letter)


def shown(studio):
    return studio["formulaBox"].toPlainText()


def underlined(studio):
    return [mark.cursor.selectedText() for mark in studio["formulaBox"].extraSelections()]


def test_the_other_controls_write_the_formula(studio, data):
    assert shown(studio) == "Balance ~ Income + Age"
    studio.change(features=("Income", "Student"))
    studio.set("degreeBox", 2)
    assert shown(studio) == "Balance ~ poly(Income, 2) + Student"
    assert studio.settings.formula is None
    studio.open_line()
    assert shown(studio) == "y ~ x1"


def test_a_stretch_of_typing_refits_and_is_one_step_to_undo(studio, data):
    type_in(studio, " + Student")
    assert studio.run.settings.features == ("Income", "Age", "Student")
    type_in(studio, " - Age")
    x = np.column_stack([np.ones(120), data["Income"], data["Student"] == "Yes"])
    expected = np.linalg.lstsq(x, data["Balance"])[0]
    assert studio.run.final.coefficients == pytest.approx(expected)
    press(studio, Key.Key_Return)
    type_in(studio, " - 1")
    press(studio, Key.Key_Z, CONTROL)
    assert shown(studio) == "Balance ~ Income + Age + Student - Age"
    press(studio, Key.Key_Z, CONTROL)
    assert shown(studio) == "Balance ~ Income + Age"
    assert studio.session.document.undo_label is None


@pytest.mark.parametrize(
    ("typed", "blamed", "cause"),
    [(" + Wealth", "Wealth", "Wealth"), (" +", "+", ""), (" + Age / 2", "Age / 2", "I()")],
)
def test_a_mistake_is_underlined_while_the_last_fit_stays(studio, data, typed, blamed, cause):
    run = studio.run
    studio["formulaBox"].moveCursor(studio["formulaBox"].textCursor().MoveOperation.End)
    studio["formulaBox"].insertPlainText(typed)
    studio.wait_for(studio["formulaMistakeLabel"].isVisible)
    assert underlined(studio) == [blamed] and cause in studio["formulaMistakeLabel"].text()
    assert studio.run is run and not studio.message
    press(studio, Key.Key_Escape)
    assert shown(studio) == "Balance ~ Income + Age" and not underlined(studio)


def test_a_mistake_that_only_the_data_shows_can_be_mended_from_the_box(studio, data):
    run = studio.run
    studio["formulaBox"].setPlainText("Balance ~ log(Age)")
    studio.wait_for(studio["formulaMistakeLabel"].isVisible)
    assert studio.run is run and "row" in studio["formulaMistakeLabel"].text().lower()
    studio.press("as missing")
    assert studio.run.problem.row_count == (data["Age"] > 0).sum()
    assert studio.settings.formula == "Balance ~ log(Age)" and not underlined(studio)


def test_names_are_completed(studio, data):
    type_in(studio, "Balance ~ stu", afresh=True)
    press(studio, Key.Key_Tab)
    type_in(studio, " * inc")
    press(studio, Key.Key_Return)
    assert shown(studio) == studio.settings.formula == "Balance ~ Student * Income"


def test_enter_keeps_a_parameter_that_begins_like_another_name(studio, data):
    type_in(studio, "Balance = b * inc", afresh=True)
    press(studio, Key.Key_Tab)
    type_in(studio, " + c")
    assert studio["formulaBox"].is_suggesting
    press(studio, Key.Key_Return)
    assert shown(studio) == studio.settings.equation == "Balance = b * Income + c"
    assert not studio["formulaBox"].is_suggesting
    type_in(studio, " * ag")
    press(studio, Key.Key_Down)
    press(studio, Key.Key_Return)
    assert shown(studio) == "Balance = b * Income + c * Age"


def test_places_are_right_after_a_character_of_two_code_units(studio):
    studio.open_columns(**{"🙂 a": [1, 2, 4, 7], "b": [2, 1, 5, 3], "y": [1, 3, 2, 6]})
    studio["formulaBox"].setPlainText("y ~ `🙂 a` + nope + b")
    studio.settle()
    assert underlined(studio) == ["nope"]


def test_the_box_is_under_more_on_a_projector(studio, data):
    studio.window.projector.set_active(True)
    studio.click("moreButton")
    assert studio["formulaBox"].isVisible()
    type_in(studio, " + Student")
    assert "Student" in studio.run.settings.features
