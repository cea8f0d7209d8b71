"""From the first window to a slope with its error, by pasting or typing."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from scipy.stats import linregress

from regression_studio.explain.maths import worked_step
from regression_studio.export.report import _describe
from regression_studio.study.saved import SavedDocument, save_document
from tests.support.editing import dialog, values

X = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
FORCE = [1.3, 2.4, 3.8, 4.9, 6.3, 7.3]
SPRING = "x (m)\tForce (N)\n" + "".join(f"{x}\t{f}\n" for x, f in zip(X, FORCE, strict=True))


def focus(studio, widget):
    studio.window.activateWindow()
    studio.wait_for(studio.window.isActiveWindow)
    widget.setFocus()


def paste(studio, text):
    QGuiApplication.clipboard().setText(text)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    studio.settle()


def keys(studio, text):
    for letter in text:
        key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter)
        QTest.keyClick(QApplication.focusWidget(), key)
        studio.settle()


@pytest.mark.parametrize("where", ["fitPlot", "alphaBox", "dataTable"])
def test_a_table_pasted_anywhere_gives_a_slope_with_its_error(studio, where):
    focus(studio, studio[where])
    paste(studio, SPRING)
    line = linregress(X, FORCE)
    assert (
        studio["answerLabel"].text().startswith(f"slope = {line.slope:.1f} ± {line.stderr:.1f} N/m")
    )
    assert "standard error" in studio["caveatLabel"].text()
    assert not studio["thetaTable"].isVisible() and studio.session.document.edited


def test_a_sample_is_not_overwritten_unasked(studio):
    sample = studio.session.study.table
    focus(studio, studio["dataTable"])
    studio["dataTable"].go_to(0, "size")
    paste(studio, SPRING)
    assert studio.session.study.table is sample and "overwrite" in studio.message
    studio.press("Open as a new table")
    assert values(studio, "Force (N)") == FORCE


def test_the_first_window_pastes_only_a_table(studio):
    sample = studio.session.study.table
    QGuiApplication.clipboard().setText("hello")
    studio.click("pasteDataButton")
    assert studio.session.study.table is sample and "no table" in studio.message
    QGuiApplication.clipboard().setText(SPRING)
    studio.click("pasteDataButton")
    assert values(studio, "x (m)") == X


def test_typing_rows_leaves_the_blank_ones_unremarked(studio):
    focus(studio, studio["fitPlot"])
    studio.click("typeDataButton")
    keys(studio, "1\t2\n2\t4.5\t\n3\t6\t4\t9\n")
    table = studio["dataTable"]
    assert [values(studio, name)[:4] for name in "xy"] == [[1, 2, 3, 4], [2, 4.5, 6, 9]]
    assert (table.currentIndex().row(), table.currentIndex().column()) == (4, 0)
    assert table.cells.captions(1)[1] == "" and studio["tableSizeLabel"].text() == "4 rows"
    keys(studio, "5\n")
    assert [table.cells.captions(j)[1] for j in (0, 1)] == ["", "1 missing"]


def test_a_double_click_renames_a_heading_and_does_not_sort(studio):
    table = studio["dataTable"]
    place = table.heading.viewport().mapTo(studio.window, QPoint(20, 10))
    QTest.mouseDClick(studio.window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    form = dialog(studio)
    QTest.keyClicks(form.findChild(QLineEdit), "Area (m2)\r")
    studio.settle()
    assert table.cells.names[0] == "Area (m2)" and table.cells.order is None


@pytest.mark.parametrize("features", [1, 3])
def test_watching_descent_takes_enough_steps_to_see(studio, features):
    studio.open_line(features=features)
    studio.click("watchDescentButton")
    gaps = studio.run.costs - studio.run.optimal_cost
    assert studio.run.at_optimum and gaps[5] > 0.1 * gaps[0] and (np.diff(gaps[:50]) < 0).all()
    assert studio["thetaTable"].isVisible()
    assert studio["thetaTable"].model().headerData(1, Qt.Orientation.Horizontal) == "Scaled θ"


def test_an_exact_line_shows_no_rounding_noise(studio):
    from regression_studio.api import Fit

    x = np.arange(-3, 4) / 10
    studio.open_columns(x=x + 0.1 - 0.1, y=0.7 * x)
    assert studio["answerLabel"].text().split() == ["slope", "=", "0.7", "intercept", "=", "0"]
    assert "e-" not in studio.verdict + Fit(studio.run).summary()
    assert "Least J = 0" in dict(studio.view("cost").plot.key.entries)
    assert "10^{-" not in str(worked_step(studio.run.final))
    studio.view("predict").fields[0].setText("0")
    studio.settle()
    assert studio["predictionLabel"].text() == "y = 0"
    assert "e-" not in studio["predictionRange"].text() + studio["predictionWorking"].text()
    studio.view("hand")
    assert studio["handCostLabel"].text() == "J = 0"


def test_a_small_window_brings_the_table_forward_to_type_in(studio):
    studio.window.resize(910, 470)
    studio.wait_for(lambda: studio["dataTable"].visibleRegion().isEmpty())
    studio.click("typeDataButton")
    assert not studio["dataTable"].visibleRegion().isEmpty()


def test_blank_rows_are_not_counted_as_skipped(studio):
    from regression_studio.api import Fit

    studio.open_columns(x=[1, 2, 3, 4, 5], y=[2, 4, "", 9, 11])
    studio.trigger("addRowAction")
    assert studio.run.study.table.row_count == 6 and Fit(studio.run).rows_skipped == 1
    assert [_describe(studio.run, c)[1] for c in studio.run.study.table.columns] == ["0", "1"]
    save_document(path := studio.folder / "typed.regstudio", SavedDocument(studio.run.study))
    studio.session.guards.clear()
    studio.open(path)
    assert studio.run.study.table.row_count == 6 and Fit(studio.run).rows_skipped == 1
    studio.open_columns(x=[1, 2, 3, "NA"], y=[2, 4, 7, "NA"])
    assert Fit(studio.run).rows_skipped == 1 and "Skipped 1 row" in Fit(studio.run).summary()


def test_the_scaled_thetas_need_no_scrolling_in_a_low_card(studio):
    studio.open_line()
    studio.change(method="gd")
    for height in (700, 768):
        studio.window.resize(1366, height)
        assert studio.view("equation").table.horizontalScrollBar().maximum() == 0
