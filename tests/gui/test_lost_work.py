import os
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMessageBox, QWidget

from regression_studio.errors import InputError
from regression_studio.gui.exporting.exporter import Exporter
from regression_studio.gui.files.recovery import recovery_folder
from regression_studio.gui.lessons.author import Author
from regression_studio.lessons.storage import open_course
from regression_studio.progress import checkpoint
from regression_studio.study.saved import load_document
from tests.gui.conftest import Studio
from tests.support.editing import Button, answer, dialog, name_file, shown, type_into, values

GROUPS = "g,x,y\na,1,1\nb,2,12\na,3,3\nb,5,15\na,4,4\nb,7,17\n"


@pytest.fixture
def table(studio):
    studio.open(studio.write(GROUPS))
    studio.change(features=("g", "x"))
    return studio["dataTable"]


@pytest.fixture
def saved(studio, table):
    studio.trigger("saveAction")
    name_file(studio, path := studio.folder / "mine.regstudio")
    return path


@pytest.fixture
def other(studio, qtbot, tmp_path):
    other = Studio(qtbot, tmp_path)
    yield other
    other.session.guards.clear()
    assert other.window.close() and not other.session.messages.faults
    other.window.deleteLater()


def paste_text(studio, text):
    QGuiApplication.clipboard().setText(text)
    studio.trigger("pasteAction")


def select_column(table, position):
    table.clearSelection()
    table.selectColumn(position)


@pytest.mark.parametrize("command", ["cutAction", "copyAction"])
@pytest.mark.parametrize("position", [0, 2, None])
@pytest.mark.parametrize("route", ["direct", "sorted", "as text"])
def test_whole_columns_paste_back_as_they_were(studio, table, command, position, route):
    before = shown(table)
    table.setFocus()
    if route == "sorted":
        table.sort_by("y", descending=True)
    table.selectAll() if position is None else select_column(table, position)
    studio.trigger(command)
    if route == "as text":
        paste_text(studio, QGuiApplication.clipboard().text())
    else:
        studio.trigger("pasteAction")
    table.sort_by(None)
    assert shown(table) == before and table.model().names == ("g", "x", "y")
    np.testing.assert_allclose(studio.session.frame.coefficients, [0, 10, 1], atol=1e-9)


def test_a_copied_column_brings_no_heading_into_the_rows_of_another_window(other, studio, table):
    type_into(studio, 5, 0, "")
    select_column(table, 0)
    studio.trigger("copyAction")
    other.open_columns(k="zzzzzz", x=range(6), y=range(6))
    other["dataTable"].go_to(0, "k")
    other.trigger("pasteAction")
    assert [line[0] for line in shown(other["dataTable"])] == [*"ababa", ""]


def test_labels_from_elsewhere_are_a_heading_only_where_they_cannot_be_a_row(studio, table):
    table.go_to(0, "g")
    paste_text(studio, "c\nd\n")
    assert [line[0] for line in shown(table)] == list("cdabab")
    studio.trigger("addColumnAction")
    table.go_to(0, table.model().names[-1])
    paste_text(studio, "side\n" + "left\nright\n" * 3)
    assert table.model().names[-1] == "side" and shown(table)[0][3] == "left"
    assert len(shown(table)) == 6


@pytest.mark.parametrize("command", ["pasteAction", "cutAction"])
def test_undo_stops_the_edit_under_way_and_spares_the_one_before(studio, table, command):
    type_into(studio, 0, 2, "99")
    before = shown(table)
    table.go_to(1, "x")
    QGuiApplication.clipboard().setText("1\t2\n" * 50_000)
    studio[command].trigger()
    assert studio["undoAction"].text().endswith(command.removesuffix("Action").title())
    studio.trigger("undoAction")
    assert shown(table) == before and "stopped" in studio.message
    studio.trigger("undoAction")
    assert values(studio, "y")[0] == 1


def test_space_selects_and_empties_nothing(studio, table, qtbot):
    before, held = shown(table), Qt.KeyboardModifier
    sizes = {held.NoModifier: 1, held.ControlModifier: len(before), held.ShiftModifier: 3}
    for modifier, size in sizes.items():
        table.go_to(0, "y")
        qtbot.keyClick(table, Qt.Key.Key_Space, modifier)
        table.finish_typing()
        assert (shown(table), len(table.selectedIndexes())) == (before, size)


def test_only_delete_and_backspace_empty_cells(studio, table, qtbot):
    studio.window.activateWindow()
    table.go_to(0, "y")
    studio.wait_for(table.hasFocus)
    qtbot.keyClick(table, Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    assert shown(table)[0][2] == "1"
    for row, key in enumerate((Qt.Key.Key_Delete, Qt.Key.Key_Backspace)):
        table.go_to(row, "y")
        qtbot.keyClick(table, key)
        assert shown(table)[row][2] == ""
    studio.view("compare")
    keys = [
        k for w in studio.window.findChildren(QWidget) for a in w.actions() for k in a.shortcuts()
    ]
    keys += [key for each in studio.window.findChildren(QShortcut) for key in each.keys()]  # noqa: SIM118
    assert keys.count(QKeySequence("Del")) == keys.count(QKeySequence("Backspace")) >= 3
    assert QKeySequence("Ctrl+D") not in keys


@pytest.mark.parametrize("name", ["data.csv", "mine.regstudio"])
@pytest.mark.parametrize("in_a_lesson", [False, True])
def test_after_saving_nothing_overwrites_the_source_or_the_study(studio, saved, name, in_a_lesson):
    path, lessons = studio.folder / name, studio.window.lessons
    before = path.read_bytes()
    lessons.author.add()
    if in_a_lesson:
        lessons.author.preview()
        studio.settle()
    lessons.author.save(path)
    studio.settle()
    assert "not overwritten" in lessons.author.status
    studio.session.messages.dismiss()
    studio.window.findChild(Exporter).write(path, lambda: path.write_text("lost"))
    studio.settle()
    assert "not overwritten" in studio.message and path.read_bytes() == before


def test_a_study_that_another_window_saved_is_not_replaced_unasked(other, studio, saved):
    def first_y(path):
        return load_document(path).study.table.columns[2].values[0]

    other.open(saved)
    type_into(other, 0, 2, "7")
    other.trigger("saveAction")
    type_into(studio, 0, 2, "8")
    assert not studio.window.close()
    answer(studio, Button.Save)
    assert "Another window" in dialog(studio, QMessageBox).text()
    answer(studio, Button.Cancel)
    assert first_y(saved) == 7 and studio.window.isVisible()
    studio.trigger("saveAction")
    answer(studio, Button.Yes)
    studio["saveAction"].trigger()
    studio.trigger("saveAction")
    assert first_y(saved) == 8 and dialog(studio) is None
    other.trigger("saveAction")
    answer(other, Button.Save)
    name_file(other, copy := studio.folder / "copy.regstudio")
    assert (first_y(saved), first_y(copy)) == (8, 7)


def test_two_windows_keep_a_lesson_draft_each(other, studio):
    for each, title in ((studio, "First"), (other, "Second")):
        author = each.window.lessons.author
        author.add()
        author.amend(title=title)
    studio.window.session.closing.emit()
    other.window.session.closing.emit()
    author = Author(studio.window, studio.session, studio.window.lessons.scenery, print)
    titles = {author.lesson.title}
    studio.press("Switch to it")
    assert titles | {author.lesson.title} == {"First", "Second"}


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize(
    "change", [{"features": ("x",)}, {"categorical": ("x",)}, {"ridge": 2.0}, "pinAction"], ids=str
)
def test_any_change_to_a_saved_study_is_worth_a_question(studio, saved, change, reopened):
    if reopened:
        studio.open(saved)
    assert not studio.window.isWindowModified()
    studio.trigger(change) if isinstance(change, str) else studio.change(**change)
    assert studio.window.isWindowModified() and not studio.window.close()
    answer(studio, Button.Cancel)
    studio.trigger("undoAction")
    assert studio.window.close()


@pytest.mark.parametrize("ending", ["finishes", "fails", "stay", "quit"])
def test_quitting_waits_for_an_export(studio, ending):
    path, go_on = studio.folder / "out.csv", threading.Event()

    def write():
        while not go_on.wait(0.005):
            checkpoint("Writing")
        if ending == "fails":
            raise InputError("The disk is full.")
        path.write_text("whole")

    studio.window.findChild(Exporter).write(path, write)
    assert not studio.window.close()
    if button := {"stay": Button.Cancel, "quit": Button.Discard}.get(ending):
        dialog(studio, QMessageBox).button(button).click()
    go_on.set()
    studio.settle()
    assert studio.window.isVisible() == (ending in ("fails", "stay"))
    assert path.exists() == (ending in ("finishes", "stay"))
    assert ("disk is full" in studio.message) == (ending == "fails")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always Unicode")
def test_a_table_whose_name_is_not_utf_8_is_autosaved_saved_and_taught(studio):
    studio.open(studio.write(GROUPS, os.fsdecode(b"caf\xe9.csv")))
    type_into(studio, 0, 2, "7")
    studio.wait_for(lambda: list(recovery_folder().glob("*.regstudio")))
    studio.trigger("saveAction")
    dialog(studio).accept()
    studio.settle()
    (path,) = studio.folder.glob("caf*.regstudio")
    assert load_document(path).study.table.columns[2].values[0] == 7
    author = studio.window.lessons.author
    author.add()
    author.save(studio.folder / "a.reglesson")
    studio.settle()
    course = open_course(studio.folder / "a.reglesson")
    assert course.study(course.lesson.steps[0]).table.columns[2].values[0] == 7
