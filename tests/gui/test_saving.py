import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from regression_studio.gui import MainWindow
from regression_studio.gui.files.recovery import abandoned_copies, recovery_folder
from regression_studio.gui.session import worker
from regression_studio.study.pins import Pin
from regression_studio.study.samples import sample_study
from regression_studio.study.saved import load_document
from tests.support.editing import Button, answer, dialog, name_file, type_into, values

LINE = "x,y\n1,3\n2,5\n3,7.5\n4,9\n"
EDITING_WINDOW = """
from PySide6.QtWidgets import QApplication, QTableView
from regression_studio.gui import MainWindow
app = QApplication([])
window = MainWindow()
window.show()
model = window.findChild(QTableView, "dataTable").model()
model.setData(model.index(0, 1), "12345")
"""


@pytest.fixture
def source(studio):
    studio.open(path := studio.write(LINE))
    type_into(studio, 0, 1, "4")
    return path


def copies():
    return list(recovery_folder().glob("*.regstudio"))


def first_y(path):
    return load_document(path).study.table.columns[1].values[0]


def test_a_saved_study_holds_data_settings_and_pins_and_spares_the_source(studio, source):
    document = studio.session.document
    document.edit("Pin", pins=(Pin("first", document.study, 0),))
    studio.change(degree=2)
    studio.trigger("saveAction")
    name_file(studio, studio.folder / "mine")
    saved = studio.folder / "mine.regstudio"
    assert document.path == saved and not document.edited and source.read_text() == LINE
    type_into(studio, 0, 1, "2")
    studio.trigger("saveAction")
    studio.open(source)
    assert dialog(studio) is None and values(studio, "y")[0] == 3
    studio.open(saved)
    assert (values(studio, "y")[0], studio.settings.degree, len(document.pins)) == (2, 2, 1)


def test_another_ending_is_never_written_to_and_replacing_asks(studio, source):
    taken = studio.write("theirs", "out.csv.regstudio")
    for button in (Button.Cancel, Button.Yes):
        assert taken.read_bytes() == b"theirs"
        studio.trigger("saveAsAction")
        name_file(studio, studio.folder / "out.csv")
        answer(studio, button)
    assert first_y(taken) == 4 and not (studio.folder / "out.csv").exists()


def test_a_moved_slider_is_not_worth_a_question(studio):
    studio.change(alpha=0.3)
    assert studio.window.close() and not copies()


def test_replacing_edited_data_asks_first(studio, source):
    other = studio.write(LINE.replace("3\n", "1\n", 1), "other.csv")
    studio.open(other)
    answer(studio, Button.Cancel)
    assert values(studio, "y")[0] == 4
    studio.open(other)
    answer(studio, Button.Discard)
    assert values(studio, "y")[0] == 1 and studio.window.close()


def test_closing_goes_on_only_once_the_save_has_worked(studio, source):
    window, folder = studio.window, studio.folder / "stick"
    folder.mkdir()
    studio.session.document.state.path = folder / "mine.regstudio"
    folder.rmdir()
    assert not window.close()
    answer(studio, Button.Save)
    assert window.isVisible() and "could not be written" in studio.message
    folder.mkdir()
    assert not window.close()
    answer(studio, Button.Save)
    assert not window.isVisible() and first_y(folder / "mine.regstudio") == 4 and not copies()


def test_a_cell_still_being_typed_counts_as_an_edit(studio):
    table = studio["dataTable"]
    table.go_to(0, "price")
    table.edit(table.currentIndex())
    table.indexWidget(table.currentIndex()).setText("7")
    assert not studio.window.close()
    dialog(studio, QMessageBox).reject()
    assert studio.window.isVisible() and values(studio, "price")[0] == 7


def test_work_that_is_set_aside_stays_protected_and_autosaved(studio, source):
    aside = studio.session.document.open(sample_study("houses"))
    studio.wait_for(copies)
    assert first_y(copies()[0]) == 4 and not abandoned_copies()
    assert not studio.window.close() and "data.csv" in dialog(studio, QMessageBox).text()
    answer(studio, Button.Cancel)
    studio.session.document.swap(aside)
    studio.trigger("undoAction")
    studio.wait_for(lambda: not copies())


def test_the_remains_of_a_first_copy_that_was_cut_short_are_cleared():
    recovery_folder().mkdir(parents=True)
    (recovery_folder() / ".ab.regstudio.12.tmp").write_text("half")
    lock = (
        "from PySide6.QtCore import QLockFile; import os, sys; (l := QLockFile(sys.argv[1])).lock()"
    )
    subprocess.run(
        [sys.executable, "-c", lock + "; os._exit(0)", recovery_folder() / "ab.lock"], check=True
    )
    assert not abandoned_copies() and not list(recovery_folder().iterdir())


def test_a_recovery_folder_that_cannot_be_written_is_reported(studio, app_folder):
    app_folder.mkdir(exist_ok=True)
    (app_folder / "recovery").write_text("in the way")
    type_into(studio, 0, 1, "4")
    studio.wait_for(lambda: "would not survive" in studio.message)


def test_edits_come_back_after_a_kill_but_not_from_a_running_copy(studio, qtbot):
    child = subprocess.Popen([sys.executable, "-c", EDITING_WINDOW + "app.exec()"])
    try:
        studio.wait_for(copies)
        assert not abandoned_copies()
    finally:
        child.kill()
        child.wait()
    qtbot.addWidget(window := MainWindow())
    assert "unsaved edits" in window.session.messages.current.text
    window.close()
    studio.window.recovering.offer()
    studio.press("Recover")
    assert values(studio, "price")[0] == 12345 and studio.session.document.edited
    assert len(copies()) == 1 and not abandoned_copies()
    studio.window.close()
    answer(studio, Button.Discard)
    assert not list(recovery_folder().iterdir())


def test_a_window_deleted_at_the_question_joins_its_threads(qtbot):
    window = MainWindow()
    model = window.data_pane.table.model()
    model.setData(model.index(0, 1), "7")
    assert not window.close() and worker._threads
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not worker._threads


def test_a_window_left_at_the_question_lets_the_program_end():
    script = EDITING_WINDOW + "assert not window.close()\nwindow.deleteLater()\napp.processEvents()"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert ended.returncode == 0, ended.stderr


def test_a_caller_that_waits_gets_the_answer(studio, source):
    for button in (Button.Cancel, Button.Discard):
        QTimer.singleShot(0, lambda b=button: dialog(studio, QMessageBox).button(b).click())
        assert studio.session.may_discard() == (button == Button.Discard)


def test_pinning_on_an_unsaved_table_is_not_worth_a_question(studio):
    studio.trigger("pinAction")
    assert studio.session.document.pins and studio.window.close()
