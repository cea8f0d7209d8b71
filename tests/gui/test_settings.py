import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox


def test_every_control_refits_with_its_setting(studio):
    studio.open_line(features=2)
    steps = [
        (studio.choose, ("methodBox", "newton"), "method", "newton"),
        (studio.click, ("dampedToggle",), "damped", False),
        (studio.choose, ("methodBox", "sgd"), "method", "sgd"),
        (studio.set, ("batchSizeBox", 3), "batch_size", 3),
        (studio.set, ("seedBox", 7), "seed", 7),
        (studio.set, ("iterationsBox", 25), "iterations", 25),
        (studio.set, ("alphaBox", 0.02), "alpha", 0.02),
        (studio.click, ("autoAlphaToggle",), "alpha", None),
        (studio.click, ("stopToggle",), "tolerance", 0),
        (studio.set, ("degreeBox", 2), "degree", 2),
        (studio.click, ("interactionsToggle",), "interactions", True),
        (studio.choose, ("powersBox", "raw"), "powers", "raw"),
        (studio.choose, ("ddofBox", 0), "ddof", 0),
        (studio.choose, ("scalingKindBox", "range"), "scaling", "range"),
        (studio.click, ("scalingToggle",), "scaling", "none"),
        (studio.click, ("scalingToggle",), "scaling", "range"),
        (studio.set, ("ridgeBox", 2.5), "ridge", 2.5),
        (studio.set, ("ridgeSlider", 40), "ridge", 10),
        (studio.set, ("ridgeSlider", -1000), "ridge", 0),
        (studio.click, ("noInterceptToggle",), "intercept", False),
        (studio.set, ("validationBox", 25), "validation", 0.25),
    ]
    for work, arguments, field, value in steps:
        work(*arguments)
        assert getattr(studio.run.settings, field) == value, arguments
    for _ in steps:
        studio.trigger("undoAction")
    assert studio.run.method.name == "normal" and studio["degreeBox"].value() == 1


def test_a_split_column_holds_rows_out(studio):
    parts = ["train", "train", "validation", "train", "test", "train"]
    studio.open_columns(part=parts, x=[1, 2, 3, 4, 5, 6], y=[2.1, 3.9, 6.2, 8.1, 9.7, 12.3])
    studio.choose("splitBox", "part")
    assert studio.run.problem.row_count == 4 and not studio["validationBox"].isEnabled()


def test_controls_that_do_not_apply_say_why(studio):
    studio.open_line()
    for name in ("alphaBox", "alphaSlider", "iterationsBox", "playButton"):
        assert not studio[name].isEnabled()
        assert "normal equation" in studio[name].toolTip().lower()
    for name in ("batchSizeBox", "dampedToggle", "interactionsToggle"):
        assert not studio[name].isVisible()


def test_every_control_has_a_spoken_name_and_a_tooltip(studio):
    for kind in (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox):
        for control in studio.window.settings_pane.findChildren(kind):
            if control.objectName():
                assert control.accessibleName() and control.toolTip(), control.objectName()


@pytest.mark.parametrize(("typed", "alpha"), [("3e-7", 3e-7), ("0,25", 0.25)])
def test_alpha_can_be_typed(studio, typed, alpha):
    box = studio["alphaBox"]
    box.selectAll()
    studio.qtbot.keyClicks(box, typed)
    studio.qtbot.keyClick(box, Qt.Key.Key_Return)
    studio.settle()
    assert studio.run.alpha == alpha


def test_the_slider_marks_the_stable_range_and_a_drag_is_one_undo_step(studio):
    slider = studio["alphaSlider"]
    assert slider.safe_limit == pytest.approx(2.0)  # one standardised feature: L = 1
    slider.setSliderDown(True)
    for tick in (-60, -50, -20):
        slider.setValue(tick)
        studio.settle()
    slider.setSliderDown(False)
    assert studio.run.alpha == 0.32
    studio.trigger("undoAction")
    assert studio.run.alpha == 0.1 and not studio["undoAction"].isEnabled()


def test_alpha_of_zero_is_refused_and_the_box_goes_back(studio):
    before = studio.run
    studio.set("alphaBox", 0)
    assert "above 0" in studio.message
    assert studio.run is before and studio["alphaBox"].value() == 0.1


def test_a_logistic_model_of_a_continuous_target_is_refused(studio):
    studio.choose("modelBox", "logistic")
    assert "price" in studio.message
    assert studio["modelBox"].value == "linear" and studio.run.status == "converged"
    assert not studio["undoAction"].isEnabled()


def test_divergence_is_fixed_in_one_click(studio):
    studio.click("scalingToggle")
    assert studio.run.status == "diverged" and "Diverged" in studio.verdict
    studio.press("scale")
    assert studio.run.status == "converged" and studio["scalingToggle"].isChecked()


def test_a_singular_problem_is_explained_and_fixed_in_one_click(studio):
    feet = [10, 20, 35, 41, 58]
    studio.open_columns(feet=feet, inches=[12 * f for f in feet], y=[3, 5, 8, 11, 13.5])
    assert studio["notesPane"].isVisible() and studio.run.problem.rank == 2
    studio.press("drop")
    assert len(studio.run.settings.features) == 1


def test_a_setting_that_bears_on_the_fit_stays_in_sight_when_more_is_folded(studio):
    assert not studio["ridgeBox"].isVisible()
    studio.change(ridge=10.0, intercept=False)
    assert studio["ridgeBox"].isVisible() and studio["noInterceptToggle"].isVisible()
    assert not studio["seedBox"].isVisible() and not studio["moreButton"].isChecked()
    studio.set("ridgeBox", 0)
    assert studio["ridgeBox"].isVisible()  # it is under the pointer
    studio.click("moreButton")
    assert studio["seedBox"].isVisible()
    studio.click("moreButton")
    assert not studio["ridgeBox"].isVisible() and studio["noInterceptToggle"].isVisible()


def test_a_chosen_start_is_shown_and_can_be_dropped(studio):
    assert not studio["startToggle"].isVisible()
    studio.change(start=(1.0, 2.0))
    assert studio["startToggle"].isVisible()
    studio.click("startToggle")
    assert studio.settings.start is None and not studio["startToggle"].isVisible()


def test_projector_mode_hides_no_setting_that_bears_on_the_fit(studio):
    studio.window.projector.set_active(True)
    assert not studio["ridgeBox"].isVisible() and not studio["otherSettingsLabel"].isVisible()
    studio.change(ridge=10.0, validation=0.25, batch_size=3)
    assert studio["ridgeBox"].isVisible() and studio["otherSettingsLabel"].isVisible()
    assert studio["otherSettingsLabel"].text() == "25% held out"
    studio.window.projector.set_active(False)
    assert studio["ridgeBox"].isVisible() and not studio["seedBox"].isVisible()


def test_the_lists_say_what_a_model_is_for_and_what_a_method_cannot_do(studio):
    def note(name, value):
        box = studio[name]
        return box.itemData(box.position(value), Qt.ItemDataRole.AccessibleDescriptionRole)

    assert note("modelBox", "poisson") == "predicts a count or a rate"
    assert not note("methodBox", "normal") and not studio["deltaBox"].isVisible()
    studio.change(lasso=1.0)
    assert note("methodBox", "normal") == "not with the lasso"
    studio.change(lasso=0.0, model="huber")
    assert note("methodBox", "normal") == "not for this model" and studio["deltaBox"].isVisible()
