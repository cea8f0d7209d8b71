import pytest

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
