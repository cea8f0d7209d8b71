"""A class's answers, dropped on the checker in the real window."""

import csv

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from regression_studio.gui.homework.layers import TheirCosts, TheirFit
from tests.support.students import ALPHA, STEPS, descend, log, towns

X, Y = towns()


@pytest.fixture
def answers(studio, tmp_path):
    studio.open_columns(x=X[:, 0], y=Y)
    studio.change(method="gd", alpha=ALPHA, iterations=STEPS, scaling="none")
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "a.txt").write_text(log(*descend(X, Y)))
    (folder / "b.txt").write_text(log(*descend(X, Y, steps=500)))
    (folder / "c.bin").write_bytes(b"\0\1")
    studio.trigger("homeworkAction")
    return folder


def drop(studio, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(studio["homeworkDialog"], kind(QPoint(20, 20), *how))


def choose(studio, button, path):
    studio.click(button)
    dialog = next(d for d in studio["homeworkDialog"].findChildren(QFileDialog) if d.isVisible())
    dialog.fileSelected.emit(str(path))
    dialog.close()
    studio.settle()


def test_a_dropped_folder_is_marked_and_a_row_is_drawn(studio, answers, qtbot):
    drop(studio, answers)
    studio.settle()
    assert studio["marksSummary"].text() == "1 agrees, 1 stopped early, 1 unreadable."
    table = studio["marksTable"]
    assert [line[0].shown for line in table.lines] == ["a.txt", "b.txt", "c.bin"]
    place = table.visualRect(table.model().index(1, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    studio.settle()
    (w,), b, _ = descend(X, Y, steps=500)
    curve = studio.view("fit").layer(TheirFit).curve
    across, up = curve.item.getData()
    assert up == pytest.approx(b + w * across) and "500" in studio["findingLabel"].text()
    assert studio.view("cost").layer(TheirCosts).points.shown
    studio.change(iterations=500)
    assert table.lines[1][1].shown == "agrees" and table.currentIndex().row() == 1
    table.selectRow(2)
    studio.settle()
    assert not curve.shown and "not plain text" in studio["findingLabel"].text()
    studio.click("oneAnswerButton")
    assert studio["thetaText"].isVisible() and not table.isVisible()


def test_a_chosen_folder_is_saved_as_csv_but_never_over_an_answer(studio, answers):
    choose(studio, "markClassButton", answers)
    choose(studio, "saveMarksButton", answers / "a.txt")
    assert "not overwritten" in studio.message and "w,b" in (answers / "a.txt").read_text()
    choose(studio, "saveMarksButton", answers / "marks.csv")
    with (answers / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["verdict"] for row in csv.DictReader(file)] == ["agrees", "slip", "unreadable"]


def test_marking_can_be_cancelled(studio, answers):
    drop(studio, answers)
    studio["cancelMarksButton"].click()
    studio.settle()
    assert "Cancelled" in studio["marksSummary"].text() and not studio["marksTable"].lines
