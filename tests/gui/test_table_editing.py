import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from regression_studio.data.table import Column, Table
from regression_studio.gui.session import document as document_module
from regression_studio.gui.session.document import Document
from regression_studio.study import editing
from regression_studio.study.study import Study
from tests.support.editing import dialog, pick, pick_in_header, shown, type_into, values

X, Y = [3, 1, 4, 2, 6, 5], [7, 2, 9, 6, 12, 30]


@pytest.fixture
def table(studio):
    studio.open_columns(x=X, y=Y)
    return studio["dataTable"]


def assert_fits(studio, x, y):
    np.testing.assert_allclose(studio.session.frame.coefficients, np.polyfit(x, y, 1)[::-1])


def paste(studio, text):
    QGuiApplication.clipboard().setText(text)
    studio.trigger("pasteAction")


def select(studio, *rows):
    studio.session.document.select(np.array(rows))


def test_a_typed_cell_is_fitted_undone_and_shares_the_other_columns(studio, table):
    before = studio.session.study.table
    type_into(studio, 5, 1, "11,5")
    assert_fits(studio, X, [*Y[:5], 11.5])
    assert studio.session.study.table.columns[0] is before.columns[0]
    assert studio.window.isWindowModified()
    studio.trigger("undoAction")
    assert_fits(studio, X, Y)
    type_into(studio, 0, 0, "3")
    assert not studio.window.isWindowModified()
    type_into(studio, 0, 0, "1.2o")
    assert "1.2o" in studio.message and shown(table)[0][0] == "1.2o"


def test_typing_moves_on_with_enter_and_tab_and_grows_the_table(studio, table, qtbot):
    def enter(text, key):
        table.edit(table.currentIndex())
        editor = table.indexWidget(table.currentIndex())
        editor.setText(text)
        qtbot.keyClick(editor, key)
        studio.settle()

    table.go_to(4, "y")
    enter("13", Qt.Key.Key_Return)
    enter("11", Qt.Key.Key_Tab)
    assert shown(table)[4:] == [["6", "13"], ["5", "11"], ["", ""]]
    assert (table.currentIndex().row(), table.currentIndex().column()) == (6, 0)


def test_headers_give_type_range_and_missing_count(studio):
    studio.open(
        studio.write("d,t,<b>x,y\n2019-01-05,a,1,2\n2021-03-01,b,,5\n2020-01-01,a,25000,6\n")
    )
    cells = studio["dataTable"].model()
    assert [cells.captions(j) for j in range(3)] == [
        ("dates 2019 to 2021", ""),
        ("text, 2 labels", ""),
        ("1 to 25k", "1 missing"),
    ]
    tip = cells.headerData(2, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "&lt;b&gt;x" in tip and "from 1 to 25,000; 1 missing" in tip


def test_sorting_changes_the_view_alone_and_edits_reach_the_right_row(studio, table, qtbot):
    def click_heading():
        qtbot.mouseClick(table.heading.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 9))
        return [line[0] for line in shown(table)]

    assert click_heading() == list("123456") and values(studio, "x") == X
    assert not studio.session.document.edited
    type_into(studio, 0, 1, "3")
    assert values(studio, "y") == [7, 3, 9, 6, 12, 30]
    table.selectRow(5)
    assert studio.session.document.selection.tolist() == [4]
    studio.trigger("deleteRowsAction")
    assert values(studio, "x") == [3, 1, 4, 2, 5]
    assert click_heading() == list("54321")
    table.go_to(0, "x")
    paste(studio, "1\n2\n")
    assert "sorted" in studio.message and values(studio, "x") == [3, 1, 4, 2, 5]
    assert click_heading() == list("31425")


def test_exclusions_follow_their_rows_and_can_be_removed(studio, table):
    select(studio, 5)
    studio.trigger("excludeRowsAction")
    assert_fits(studio, X[:5], Y[:5])
    table.go_to(1, "x")
    studio.trigger("insertRowAction")
    select(studio, 0)
    studio.trigger("deleteRowsAction")
    assert_fits(studio, X[1:5], Y[1:5])
    studio.press("1 row excluded")
    assert_fits(studio, X[1:], Y[1:])


def test_a_condition_excludes_rows_until_it_is_removed(studio, table):
    pick_in_header(studio, 1, "Exclude rows where")
    for text, problem in (("lots", "not a number"), ("99", "No row")):
        studio["valueBox"].setEditText(text)
        dialog(studio).accept()
        assert problem in studio["problemLabel"].text()
    studio["valueBox"].setEditText("10")
    assert "2 of 6" in studio["matchLabel"].text()
    dialog(studio).accept()
    studio.settle()
    assert_fits(studio, X[:4], Y[:4])
    select(studio, 5)
    studio.trigger("includeRowsAction")
    assert "condition still excludes 1" in studio.message
    studio.press("y > 10")
    assert_fits(studio, X, Y)


def test_columns_are_added_renamed_and_deleted_without_moving_the_fit(studio, table):
    studio.trigger("addColumnAction")
    type_into(studio, 0, 2, "1")
    pick_in_header(studio, 0, "Rename")
    name = dialog(studio).findChild(QLineEdit)
    name.setText("y")
    dialog(studio).accept()
    assert "already" in studio["problemLabel"].text()
    name.setText("id")
    dialog(studio).accept()
    studio.settle()
    assert_fits(studio, X, Y)
    pick_in_header(studio, 2, "Delete")
    assert table.model().names == ("id", "y") and studio.run.settings.features == ("id",)


def test_a_computed_column_follows_its_source_and_can_be_removed(studio, table):
    pick_in_header(studio, 1, "Compute", "Logarithm")
    dialog(studio).accept()
    studio.settle()
    assert_fits(studio, X, np.log(Y))
    pick(studio, studio["derivedMenu"], "Root")
    studio["expressionBox"].setText(studio["sourceBox"].value + "^(1/3)")
    studio.choose("useBox", "instead")
    dialog(studio).accept()
    type_into(studio, 0, 0, "8")
    assert_fits(studio, np.cbrt([8, *X[1:]]), np.log(Y))
    assert not table.model().setData(table.model().index(0, 2), "1")
    pick_in_header(studio, 3, "Delete")
    pick_in_header(studio, 2, "Delete")
    assert_fits(studio, [8, *X[1:]], Y)


def test_categories_baseline_and_positive_class(studio):
    studio.open_columns(g=[1, 1, 2, 2, 3, 3], y=[1, 3, 5, 7, 20, 22])
    pick_in_header(studio, 0, "Treat as categories")
    np.testing.assert_allclose(studio.session.frame.coefficients, [2, 4, 19])
    pick_in_header(studio, 0, "Baseline", "3")
    np.testing.assert_allclose(studio.session.frame.coefficients, [21, -19, -15])
    studio.open_columns(x=range(6), y=["no", "yes", "no", "no", "yes", "yes"])
    before = studio.session.frame.coefficients
    pick_in_header(studio, 1, "Positive class", "no")
    np.testing.assert_allclose(studio.session.frame.coefficients, -before)


def test_pasting_grows_the_table_in_one_step(studio, table):
    table.go_to(5, "x")
    paste(studio, "5\t10\r\n7\t15,5\r\n")
    assert_fits(studio, [*X, 7], [*Y[:5], 10, 15.5])
    studio.trigger("undoAction")
    assert_fits(studio, X, Y)


def test_an_empty_table_takes_a_whole_table_or_columns_with_headings(studio):
    studio.trigger("newAction")
    assert "paste" in studio.message and not studio.session.document.edited
    paste(studio, "size\tprice\n1\t$2\n2\t$5\n4\t$8\n")
    assert studio.session.study.table.names == ("size", "price") and not studio.message
    assert_fits(studio, [1, 2, 4], [2, 5, 8])
    studio.trigger("undoAction")
    for name, text in (("x", "size\n1\n\n2\n4\n"), ("y", "price\n2\n3\n5\n8\n")):
        studio["dataTable"].go_to(0, name)
        paste(studio, text)
    assert studio.session.study.table.names == ("size", "price")
    assert_fits(studio, [1, 2, 4], [2, 5, 8])


def test_copied_text_is_no_formula_and_pastes_back_as_it_was(studio):
    studio.open(studio.write("t,x,y\n=SUM(A1),1,0.1\nb,2,-4\nb,3,5\n"))
    table = studio["dataTable"]
    studio.trigger("selectAllAction")
    studio.trigger("copyAction")
    assert QGuiApplication.clipboard().text() == "t\tx\ty\n'=SUM(A1)\t1\t0.1\nb\t2\t-4\nb\t3\t5\n"
    table.go_to(0, "t")
    studio.trigger("cutAction")
    table.go_to(2, "t")
    studio.trigger("pasteAction")
    assert [line[0] for line in shown(table)] == ["", "b", "=SUM(A1)"]


def test_delete_empties_cells_but_removes_whole_rows(studio, table):
    table.go_to(0, "y")
    studio.trigger("deleteAction")
    table.selectRow(1)
    studio.trigger("deleteAction")
    assert shown(table)[:2] == [["3", ""], ["4", "9"]]


def test_several_columns_are_renamed_in_one_step(studio, table):
    pick_in_header(studio, 1, "Rename")
    first, second = dialog(studio).findChildren(QLineEdit)
    assert second.selectedText() == "y"
    first.setText("same")
    second.setText("same")
    dialog(studio).accept()
    assert "already" in studio["problemLabel"].text()
    first.setText("size")
    second.setText("price")
    dialog(studio).accept()
    studio.settle()
    assert table.model().names == ("size", "price")
    assert_fits(studio, X, Y)
    studio.trigger("undoAction")
    assert table.model().names == ("x", "y")


def test_the_pane_widens_to_the_columns_and_narrows_again(studio, table):
    studio.open_columns(**{name: np.arange(9.0) ** k for k, name in enumerate("abcde", 1)})
    narrow = studio.window.docks.data.width()
    assert table.horizontalScrollBar().maximum() > 0
    studio.click("widenTableButton")
    studio.wait_for(lambda: table.horizontalScrollBar().maximum() == 0)
    studio.click("widenTableButton")
    studio.wait_for(lambda: studio.window.docks.data.width() == narrow)


def test_the_table_can_show_the_solvers_x(studio, table):
    studio.change(degree=2)
    studio.trigger("solverXAction")

    def scaled(v):
        return (v - v.mean()) / v.std(ddof=1)

    x = scaled(np.array(X, float))
    exact = np.array(shown(table, Qt.ItemDataRole.EditRole), float)
    np.testing.assert_allclose(exact, np.c_[np.ones(6), x, scaled(x**2)], atol=1e-12)
    assert table.model().names == ("x₀", "x₁", "x₂")
    assert not table.model().setData(table.model().index(0, 0), "2")
    studio.change(scaling="none")
    assert shown(table)[0] == ["1", "3", "9"]
    studio.click("backToDataButton")
    assert shown(table)[0] == ["3", "7"] and not studio["solverXAction"].isChecked()
    assert not studio["backToDataButton"].isVisible()


def large_study(rows=30_000):
    x = np.arange(rows, dtype=float)
    return Study(Table((Column("x", x), Column("y", np.sin(x)))))


def test_background_edits_keep_their_order_and_never_hit_moved_rows(studio):
    document, model = studio.session.document, studio["dataTable"].model()
    document.open(large_study())
    select(studio, 9)
    studio["excludeRowsAction"].trigger()
    for line in range(3):
        model.setData(model.index(line, 1), str(line + 5))
    document.change("Degree", degree=2)
    studio.settle()
    assert values(studio, "y")[:3] == [5, 6, 7] and studio.settings.degree == 2
    assert studio.settings.excluded == (9,)
    select(studio, 0)
    studio["deleteRowsAction"].trigger()
    type_into(studio, 1, 1, "99")
    assert values(studio, "y")[:2] == [6, 7] and "was not done" in studio.message


def test_the_history_keeps_within_its_memory(monkeypatch):
    monkeypatch.setattr(document_module, "_UNDO_BYTES", 1_000_000)
    document = Document(large_study())
    for row in range(10):
        document.edit("Cell", editing.set_cell(document.study, "y", row, "9"))
    assert len(document.state.undo) == 1_000_000 // (30_000 * 8)
    for degree in range(2, 12):
        document.change("Degree", degree=degree)
    assert len(document.state.undo) == 14


def test_pasting_into_an_empty_table_that_is_sorted(studio):
    studio.session.document.open(Study(Table(tuple(Column(name, np.empty(0)) for name in "xy"))))
    table = studio["dataTable"]
    table.sort_by("x")
    studio.settle()
    QGuiApplication.clipboard().setText("1\t2")
    table.setFocus()
    studio.trigger("pasteAction")
    assert [list(column.values) for column in studio.session.study.table.columns] == [[1], [2]]
