import pytest
from PySide6.QtCore import QPoint, Qt

from regression_studio.data.options import ReadOptions
from tests.support.editing import dialog, name_file, shown, values


def accept(studio):
    dialog(studio).ok.click()
    studio.settle()


def test_the_preview_follows_each_override_and_opening_uses_them(studio):
    path = studio.write("9:9\nx:y\n1:3\n2:-999\n3:7\n4:8\n")
    studio.trigger("importAction")
    name_file(studio, path)
    studio["separatorBox"].setEditText("::")
    studio.settle()
    assert "one character" in studio["problemLabel"].text() and not dialog(studio).ok.isEnabled()
    studio["separatorBox"].setEditText(":")
    studio["missingBox"].setText("-999; gone")
    studio.set("skipBox", 1)
    assert shown(studio["previewTable"]) == [["1", "3"], ["2", ""], ["3", "7"], ["4", "8"]]
    accept(studio)
    assert studio.run.problem.row_count == 3 and studio.session.document.path == path
    studio.trigger("importAction")
    assert dialog(studio).options().missing == ("-999", "gone")


def test_a_refused_table_offers_the_options_but_a_missing_file_does_not(studio):
    studio.open(studio.folder / "absent.csv")
    assert not studio.session.messages.current.offers
    studio.open(studio.write("x~y\n1~3\n2~5\n3~8\n"))
    studio.press("Import options")
    studio["separatorBox"].setEditText("~")
    studio.settle()
    accept(studio)
    assert values(studio, "y") == [3, 5, 8]


def test_an_ambiguous_date_is_settled_from_the_message_and_keeps_the_settings(studio):
    studio.open(studio.write("day,x,y\n01/02/2020,1,3\n03/07/2021,5,4\n05/11/2022,2,8\n"))
    studio.change(features=("day",))
    labels = [text for text, _ in studio.session.messages.current.offers]
    assert labels == ["Day first", "Month first", "Import options…"]
    studio.press("Month first")
    assert shown(studio["dataTable"])[1][0] == "2021-03-07"
    assert studio.run.settings.features == ("day",)


def test_a_workbook_offers_its_sheets(studio):
    book = pytest.importorskip("openpyxl").Workbook()
    for sheet, last in ((book.active, 7), (book.create_sheet("Second"), 70)):
        for line in (("x", "y"), (1, 3), (2, 4), (3, last)):
            sheet.append(line)
    book.save(path := studio.folder / "book.xlsx")
    studio.open(path)
    studio.press("Choose a sheet")
    studio.choose("sheetBox", "Second")
    assert shown(studio["previewTable"])[2] == ["3", "70"]
    accept(studio)
    assert values(studio, "y") == [3, 4, 70]


def test_an_encoding_is_changed_from_under_the_notes(studio):
    (path := studio.folder / "old.csv").write_text("x;Доход\n1;3\n2;5\n3;8\n", encoding="cp1251")
    studio.open(path)
    assert studio["importOptionsButton"].isVisible()
    studio["importOptionsButton"].click()
    studio["encodingBox"].setCurrentText("Cyrillic")
    studio.settle()
    assert studio["previewTable"].cells.table.names == ("x", "Доход")
    accept(studio)
    assert values(studio, "Доход") == [3, 5, 8]


def test_a_second_table_is_offered(studio):
    studio.open(studio.write("x,y\n1,3\n2,5\n3,8\n\nLater\nu,v\n1,4\n2,6\n3,7\n"))
    studio.press("Choose a table")
    studio.choose("tableBox", 2)
    accept(studio)
    assert values(studio, "v") == [4, 6, 7]


def test_the_table_and_its_header_rows_are_pointed_at(studio, qtbot):
    studio.open(studio.write("1,2,3\n2,5,10\n3,a,b\n4,1,3\n5,2,5\n6,3,8\n7,9,9\n8,1,1\n"))
    studio.trigger("importAction")
    studio.settle()
    grid, left = studio["sourceTable"], Qt.MouseButton.LeftButton
    start, end = (grid.visualRect(grid.model().index(*at)).center() for at in ((2, 1), (5, 2)))
    qtbot.mousePress(grid.viewport(), left, pos=start)
    qtbot.mouseMove(grid.viewport(), end)
    qtbot.mouseRelease(grid.viewport(), left, pos=end)
    studio.settle()
    assert studio["cellsBox"].text() == "B3:C6"
    numbers = grid.verticalHeader()
    for section in (2, 1):
        at = QPoint(5, numbers.sectionViewportPosition(section) + 8)
        qtbot.mouseClick(numbers.viewport(), left, pos=at)
        studio.settle()
    assert dialog(studio).options() == ReadOptions(cells="B2:C6", header_rows=2)
    accept(studio)
    assert values(studio, "10 b") == [3, 5, 8]


def test_a_short_header_is_settled_from_the_message(studio):
    studio.open(studio.write("x,y\n11,1,3\n12,2,5\n13,3,8\n"))
    studio.press("Row names")
    assert values(studio, "y") == [3, 5, 8]
