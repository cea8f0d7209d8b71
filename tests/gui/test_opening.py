import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

LINE = "x,y\n1,3\n2,5\n3,7.5\n4,9\n"


def cell(studio, row, column, role=Qt.ItemDataRole.DisplayRole):
    model = studio["dataTable"].model()
    return model.data(model.index(row, column), role)


def test_a_file_starts_from_the_defaults_with_an_exact_answer(studio):
    x, y = studio.open_line()
    assert studio.run.status == "solved" and studio["methodBox"].value == "normal"
    np.testing.assert_allclose(studio.session.frame.coefficients, np.polyfit(x[:, 0], y, 1)[::-1])
    assert float(cell(studio, 2, 1)) == pytest.approx(y[2])
    assert "data.csv" in studio.window.windowTitle()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")
def test_opening_by_dialog_by_drop_and_from_the_recent_files(studio):
    first, second = studio.write(LINE, "a&b.csv"), studio.write(LINE, "second.csv")
    studio.trigger("openAction")
    dialog = studio.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(first))
    dialog.accept()
    studio.settle()
    assert studio.session.document.path == first

    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(second)])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(studio.window, QDragEnterEvent(QPoint(9, 9), *rest))
    QApplication.sendEvent(studio.window, QDropEvent(QPointF(9, 9), *rest))
    studio.settle()
    assert studio.session.document.path == second

    menu = studio["recentMenu"]
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()] == ["second.csv", "a&&b.csv"]
    menu.actions()[1].trigger()
    studio.settle()
    assert studio.session.document.path == first


@pytest.mark.parametrize(
    "content",
    [None, b"", bytes(range(256)) * 9, b"a,b\nred,up\nblue,down\nred,in\n", b"x,y\n1,2\n"],
)
def test_bad_input_gets_a_message_and_the_window_keeps_what_it_had(studio, content):
    before, path = studio.run, studio.folder / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    studio.open(path)
    assert studio.message and studio["messageBar"].isVisible()
    assert studio.run is before and studio.session.study is before.study


def test_a_faulty_cell_can_be_visited_or_treated_as_missing(studio):
    studio.open(studio.write("x,y\n1,3\n2,5\n1.2o,7\n4,9\n5,11\n6,12\n7,15\n8,17\n"))
    assert "1.2o" in studio.message and studio.run is None
    studio.press("Go to the cell")
    index = studio["dataTable"].currentIndex()
    assert (index.row(), index.column()) == (2, 0)
    studio.press("as missing")
    assert studio.run.problem.row_count == 7 and not studio.message
    colours = [cell(studio, row, 1, Qt.ItemDataRole.ForegroundRole) for row in (1, 2)]
    assert colours == [None, studio.session.theme.colour("faint")]


def test_choosing_the_target_and_the_features(studio):
    columns = {
        "id": [1, 2, 3, 4, 5],
        "a": [1, 4, 2, 8, 5.5],
        "b": [3, 1, 4, 1, 6],
        "y": range(2, 7),
    }
    studio.open_columns(**columns)
    assert "id" in studio["dataNotesLabel"].text() and studio.run.settings.features == ("a", "b")
    model = studio["featureList"].model()
    model.setData(model.index(1), Qt.CheckState.Unchecked, Qt.ItemDataRole.CheckStateRole)
    studio.settle()
    assert studio.run.settings.features == ("b",)
    studio.choose("targetBox", "a")
    assert (studio.run.settings.target, studio.run.settings.features) == ("a", ("b",))
    studio.click("allFeaturesButton")
    assert studio.run.settings.features == ("id", "b", "y")


def test_the_selection_is_shared_with_the_document(studio):
    table, document = studio["dataTable"], studio.session.document
    table.selectRow(3)
    assert document.selection.tolist() == [3]
    document.select(np.array([1, 2, 6]))
    assert sorted(index.row() for index in table.selectionModel().selectedRows()) == [1, 2, 6]


def test_a_guard_can_keep_the_document_and_the_window(studio):
    before = studio.session.study
    studio.session.guards.append(lambda: False)
    studio.open(studio.write(LINE))
    assert studio.session.study is before and not studio.window.close()
