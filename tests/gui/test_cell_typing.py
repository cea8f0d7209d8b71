"""What is typed into a cell reaches that cell, or the user is told that it has not."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from regression_studio.study import editing
from tests.support.editing import Button, answer, pick_in_header, values

pytestmark = [pytest.mark.qt_log_level_fail("WARNING"), pytest.mark.qt_log_ignore("This plugin")]


@pytest.fixture
def editor(studio, qtbot):
    """With 99 typed over the second y, and not yet entered."""
    studio.open_columns(x=[1, 2, 3], y=[4, 5, 7])
    table = studio["dataTable"]
    table.go_to(1, "y")
    qtbot.keyClick(table, "9")
    qtbot.keyClick(editor := table.findChild(QLineEdit), "9")
    return editor


@pytest.mark.parametrize(
    ("command", "row"),
    [("addRowAction", 1), ("insertRowAction", 2), ("addColumnAction", 1)],
)
def test_a_command_enters_it_first(studio, editor, command, row):
    studio.trigger(command)
    assert values(studio, "y")[row] == 99


def test_opening_a_menu_enters_it(studio, editor):
    studio.window.menuBar().actions()[0].menu().aboutToShow.emit()
    assert values(studio, "y") == [4, 99, 7]


def test_a_headings_menu_enters_it_first(studio, editor):
    pick_in_header(studio, 0, "Delete")
    assert values(studio, "y") == [4, 99, 7]


def test_enter_is_not_overtaken_by_other_work(studio, editor, qtbot):
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    studio.session.editor.apply("Add a row", lambda study: editing.insert_row(study, at=0))
    studio.settle()
    assert values(studio, "y")[1:] == [4, 99, 7] and "not entered" not in studio.message


@pytest.mark.parametrize("entered", [True, False])
def test_a_file_that_arrives_meanwhile_does_not_get_it(studio, editor, qtbot, entered):
    studio.window.open_path(studio.write("x,y\n1,0\n2,1\n3,3\n", "other.csv"))
    if entered:
        qtbot.keyClick(editor, Qt.Key.Key_Return)
    studio.settle()
    assert values(studio, "y") == [4, 99, 7]
    answer(studio, Button.Discard)
    assert values(studio, "y") == [0, 1, 3]


def test_rows_that_move_under_it_are_not_written_to(studio, editor):
    studio.session.editor.apply("Add", lambda study: editing.insert_row(study, at=0), slow=True)
    studio.settle()
    assert values(studio, "y")[1:] == [4, 5, 7]
    assert "“99” was not entered" in studio.message
