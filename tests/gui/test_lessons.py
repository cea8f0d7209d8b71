from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QScrollArea

from regression_studio.gui.files.opening import recent_files
from regression_studio.gui.lessons.author import Author
from regression_studio.lessons.names import built_in
from regression_studio.lessons.storage import read_lesson
from regression_studio.study.saved import resolved
from tests.gui.test_app import start
from tests.gui.test_lesson_walk import words_of

VERSION_1 = Path(__file__).parents[1] / "lessons" / "fixtures" / "version-1.reglesson"


@pytest.fixture
def lessons(studio):
    return studio.window.lessons


def begin(studio, name, position=0):
    studio.window.lessons.open(built_in()[name], position)
    studio.settle()


def drop(studio, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(studio.window, QDragEnterEvent(QPoint(9, 9), *rest))
    QApplication.sendEvent(studio.window, QDropEvent(QPointF(9, 9), *rest))
    studio.settle()


def answer_prompt(studio, button):
    (box,) = [box for box in studio.window.findChildren(QMessageBox) if box.isVisible()]
    text = box.text()
    box.button(button).click()
    studio.settle()
    return text


def test_the_first_window_leads_to_lesson_1_and_its_end_to_lesson_2(studio, lessons):
    studio.press("Start lesson 1")
    assert not studio["lessonInvitation"].isVisible() and not studio["lessonBack"].isEnabled()
    while studio["lessonNext"].text() != "Finish":
        studio.click("lessonNext")
    studio.click("lessonNext")
    assert not studio["lessonPanel"].isVisible() and studio["lessonList"].count() >= 14
    studio.click("startLesson")
    assert lessons.player.course.lesson.title == "Gradient descent, step by step"


def test_a_clicker_crosses_between_lessons_and_the_users_work_still_returns(studio, lessons):
    own = studio.session.study
    begin(studio, "cost", 4)
    while not lessons.player.at_end:
        studio.trigger("nextStep")
    seen = []
    for action in ("nextStep", "backStep"):
        studio.trigger(action)
        seen.append((lessons.player.course.lesson.title[:8], lessons.player.position))
    assert seen == [("Gradient", 0), ("What a c", 4)]
    studio.trigger("leaveLesson")
    assert studio.session.study is own


@pytest.mark.parametrize("focus", ["dataTable", "alphaBox", "methodBox", "alphaSlider"])
def test_a_clicker_works_whatever_has_the_focus(studio, lessons, qtbot, focus):
    begin(studio, "learning-rate", 1)
    studio.window.activateWindow()
    studio.wait_for(studio.window.isActiveWindow)
    seen = []
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        studio[focus].setFocus()
        qtbot.keyClick(studio[focus], key)
        studio.settle()
        seen.append((lessons.player.position, lessons.player.asking, studio.settings.alpha))
    assert seen == [(2, True, 0.6), (2, False, 1.8), (1, False, 0.3)]


def test_the_controls_stay_live_and_the_words_keep_the_steps_own_figures(studio):
    begin(studio, "learning-rate")
    text = studio["lessonText"].text()
    studio.set("alphaBox", 0.02)
    assert studio["lessonTick"].text() == "○ Goal:"
    studio.set("alphaBox", 0.5)
    assert (studio["lessonTick"].text(), studio["lessonText"].text()) == ("✓ Done:", text)
    studio.click("lessonReset")
    assert studio.settings.alpha == 0.01


def test_a_wrong_guess_is_told_the_answer(studio):
    begin(studio, "learning-rate", 3)
    assert "Diverged" not in studio.verdict
    studio.click("lessonChoice1")
    assert studio["lessonOutcome"].text() == "Not quite. The answer: The cost grows without end"
    assert "Diverged" in studio.verdict


def test_leaving_restores_the_users_work_even_after_several_lessons(studio, lessons):
    studio.open_line(features=2)
    studio.change(method="gd", alpha=0.2)
    studio.trigger("pinAction")
    studio.view("surface")
    studio.choose("acrossBox", "x2")
    studio.click("logCostToggle")
    studio.session.playback.seek(5)
    document, width = studio.session.document, studio.window.docks.data.width()
    state, scene = document.state, lessons.scenery.capture()
    begin(studio, "overfitting", 3)
    begin(studio, "polynomials", 1)
    assert studio.window.docks.data.width() > width
    studio.click("lessonLeave")
    assert document.state is state and len(document.pins) == 1 and document.undo_label
    assert (lessons.scenery.capture(), studio.session.playback.step) == (scene, 5)
    assert studio.window.docks.data.width() == width and not studio["nextStep"].isEnabled()


def test_unsaved_edits_stay_guarded_during_a_lesson(studio):
    studio.open_line()
    studio.change(excluded=(3,))
    begin(studio, "cost")
    assert not studio.window.close()
    assert "data.csv" in answer_prompt(studio, QMessageBox.StandardButton.Cancel)
    assert studio.settings.excluded == (3,)


def test_opening_a_table_ends_the_lesson(studio):
    begin(studio, "cost")
    studio.open_line()
    assert not studio["lessonPanel"].isVisible() and studio.run.settings.target == "y"
    assert studio.window.stage.enlarged is None


def test_a_damaged_file_changes_nothing(studio):
    study = studio.session.study
    drop(studio, studio.write("version = 1\ntitle = ", "broken.reglesson"))
    assert "broken.reglesson" in studio.message and studio.session.study is study


def test_a_version_1_file_can_be_taken(studio):
    drop(studio, VERSION_1)
    assert studio["lessonPlace"].text() == "1 of 1 · Plants & <b>light</b>"
    studio.click("lessonNext")
    assert studio["lessonTitle"].text() == "Slope 2"
    assert studio["lessonText"].textFormat() == Qt.TextFormat.PlainText
    studio.click("lessonSolution")
    assert studio["lessonTick"].text() == "Shown:"


def test_projector_mode_keeps_the_panel_in_large_type(studio):
    begin(studio, "normal-equation")
    text, window = studio["lessonText"], studio.window
    usual = text.font().pixelSize()
    window.projector.set_active(True)
    studio.settle()
    assert text.isVisible() and text.font().pixelSize() > usual
    assert window.docks.data.isVisible()  # this step talks about the table
    studio.trigger("nextStep")
    assert not window.docks.data.isVisible()
    assert sorted(window.stage.visible_names()) == ["fit"]
    window.projector.set_active(False)
    studio.trigger("leaveLesson")
    assert window.docks.data.isVisible()


def test_a_teacher_makes_a_lesson_and_a_student_takes_it(studio, lessons, qtbot):
    x, _ = studio.open_line(features=2)
    studio.change(method="gd", alpha=0.05)
    studio.trigger("pinAction")
    studio.change(alpha=0.3)
    studio.view("landscape")
    studio["equalAspectOption"].setChecked(True)
    studio.session.playback.seek(4)
    settings, scene = resolved(studio.session.study), lessons.scenery.capture()
    studio.trigger("addStep")
    qtbot.keyClicks(studio["draftStepTitle"], "<b>A & B</b>")
    studio["draftStepText"].setPlainText('<img src="x"> \\ {alpha} {other}\n' + "word " * 390)
    studio.click("draftAdd")
    studio.trigger("draftUp")
    studio.trigger("draftRemove")
    studio.click("draftSave")
    dialog = studio.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(studio.folder / "mine"))
    dialog.accept()
    studio.settle()
    assert "Saved" in studio["draftStatus"].text()

    (studio.folder / "data.csv").unlink()
    begin(studio, "overfitting", 4)
    drop(studio, studio.folder / "mine.reglesson")
    assert (studio.settings, lessons.scenery.capture()) == (settings, scene)
    assert studio.session.playback.step == 4
    assert [pin.study.settings.alpha for pin in studio.session.document.pins] == [0.05]
    np.testing.assert_array_equal(studio.session.study.table.columns[0].values, x[:, 0])
    title, text = studio["lessonTitle"], studio["lessonText"]
    assert title.text() == "<b>A & B</b>" and words_of(text).startswith(
        '<img src="x"> \\ 0.3 {other}'
    )
    assert title.textFormat() == Qt.TextFormat.PlainText
    assert studio["lessonPanel"].findChild(QScrollArea).height() < 0.35 * 768


def test_a_teacher_adds_a_guess_and_a_goal(studio, lessons, qtbot):
    studio.open_line()
    for alpha in (0.5, 3.0):
        studio.change(method="gd", alpha=alpha)
        studio.trigger("addStep")
    qtbot.keyClicks(studio["draftStepTask"], "Tame it.")
    studio.choose("draftGoal", ("status = converged",))
    studio["draftAsks"].click()
    qtbot.keyClicks(studio["draftQuestion"], "And at {alpha}?")
    qtbot.keyClicks(studio["draftChoice1"], "Faster")
    studio["draftRight2"].click()
    studio.click("draftPreview")
    assert "step 2 lacks" in studio["draftStatus"].text() and lessons.player.course is None
    qtbot.keyClicks(studio["draftChoice2"], "Diverges")
    lessons.author.save(studio.folder / "mine.reglesson")
    studio.settle()

    lessons.open(studio.folder / "mine.reglesson", 1)
    studio.settle()
    assert words_of(studio["lessonText"]) == "And at 3?" and studio.settings.alpha == 0.5
    studio.click("lessonChoice2")
    assert studio["lessonOutcome"].text() == "✓ Right: Diverges" and studio.settings.alpha == 3
    studio.change(alpha=1.0)
    studio.wait_for(lambda: studio["lessonTick"].text() == "✓ Done:", seconds=5)


def test_an_unsaved_lesson_outlasts_the_app_and_is_not_replaced_unasked(studio, lessons):
    studio.trigger("addStep")
    studio["draftStepText"].setPlainText("Kept")
    studio.window.session.closing.emit()
    assert Author(studio.window, studio.session, lessons.scenery, print).step.text == "Kept"
    lessons.author.edit(built_in()["cost"])
    studio.settle()
    answer_prompt(studio, QMessageBox.StandardButton.Cancel)
    assert lessons.author.step.text == "Kept"
    lessons.author.edit(built_in()["cost"])
    studio.settle()
    answer_prompt(studio, QMessageBox.StandardButton.Discard)
    assert lessons.author.lesson == read_lesson(built_in()["cost"])
    studio["draftSteps"].setCurrentIndex(1)
    studio.click("draftPreview")
    assert studio["lessonTitle"].text() == "One number for all the misses"


def test_a_lesson_from_the_command_line(tmp_path):
    out = tmp_path / "out.png"
    result = start("--lesson", "learning-rate", "--step", 2, "--screenshot", out)
    assert result.returncode == 0 and not QImage(str(out)).isNull(), result.stderr
    result = start(VERSION_1, "--step", 2, "--screenshot", out)
    assert result.returncode == 2 and "no step 2" in result.stderr
    result = start("--lesson", "cooking")
    assert result.returncode == 2 and "Choose from: cost" in result.stderr


def test_the_open_dialog_takes_a_lesson_and_remembers_it(studio, lessons):
    studio.trigger("openAction")
    dialog = studio.window.findChild(QFileDialog)
    assert "*.reglesson" in dialog.selectedNameFilter()
    dialog.findChild(QLineEdit).setText(str(VERSION_1))
    dialog.accept()
    studio.settle()
    assert lessons.player.course and not studio.message and recent_files() == [VERSION_1]
