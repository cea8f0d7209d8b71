import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regression_studio.gui.views.fitting.layers.data_points import SelectedRows
from tests.support.editing import values

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
X, Y = [0, 2, 4, 6, 8, 10], [0, 30, 35, 70, 75, 100]


def spot(studio, x, y):
    plot = studio["fitPlot"]
    return plot.mapFromScene(plot.view_box.mapViewToScene(QPointF(x, y)))


def click(studio, x, y, button=LEFT, keys=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(studio["fitPlot"].viewport(), button, keys, spot(studio, x, y))
    studio.settle()


def drag(studio, *places, release=True):
    viewport, spots = studio["fitPlot"].viewport(), [spot(studio, *place) for place in places]
    QTest.mousePress(viewport, LEFT, pos=spots[0])
    for each in spots[1:]:
        studio.qtbot.wait(12)  # pyqtgraph drops moves that come faster
        QTest.mouseMove(viewport, each)
        studio.settle()
    if release:
        QTest.mouseRelease(viewport, LEFT, pos=spots[-1])
        studio.settle()


@pytest.fixture
def layer(studio):
    studio.open_columns(x=X, y=Y)
    return studio.view("fit").layer(SelectedRows)


def test_a_points_own_menu_excludes_it_and_includes_it_again(studio, layer):
    viewport = studio["fitPlot"].viewport()
    for text, excluded in (("Exclude row 3", (2,)), ("Include row 3", ())):
        at = spot(studio, 4, 35)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, viewport.mapToGlobal(at))
        QApplication.sendEvent(viewport, event)
        menu = QApplication.activePopupWidget()
        action, *_, last = menu.actions()
        assert (action.text(), last.text()) == (text, "Export a figure…")
        action.trigger()
        menu.close()
        studio.settle()
        assert studio.settings.excluded == excluded


def test_with_the_switch_off_the_pointer_only_selects(studio, layer):
    document = studio.session.document
    click(studio, 4, 35)
    assert document.selection.tolist() == [2]
    click(studio, 8, 75, keys=Qt.KeyboardModifier.ControlModifier)
    assert [i.row() for i in studio["dataTable"].selectionModel().selectedRows()] == [2, 4]
    drag(studio, (1, 20), (4, 50), (7, 80))
    assert document.selection.tolist() == [1, 2, 3]
    drag(studio, (2, 30), (3, 60))
    click(studio, 2, 30, RIGHT)
    click(studio, 2, 90)
    assert not len(document.selection) and not layer.picker.rings.shown and not document.edited


def test_rows_selected_in_the_table_are_ringed_and_excluded_ones_crossed(studio, layer):
    studio["dataTable"].selectRow(3)
    rings = layer.picker.rings
    assert rings.shown and (rings.cloud.x.tolist(), rings.cloud.y.tolist()) == ([6], [70])
    studio.trigger("excludeRowsAction")
    assert layer.excluded.shown and layer.excluded.cloud.rows.tolist() == [3]
    click(studio, 6, 70)
    studio.trigger("includeRowsAction")
    assert studio.run.problem.row_count == 6 and not layer.excluded.shown


def test_points_are_added_dragged_in_one_step_and_removed(studio, layer):
    studio.click("editPointsButton")
    click(studio, 2, 90)
    assert values(studio, "x")[6] == pytest.approx(2, abs=0.1)
    assert values(studio, "y")[6] == pytest.approx(90, abs=1)
    added = studio.session.study
    drag(studio, (2, 90), (5, 80), (9, 10), release=False)
    x, y = values(studio, "x"), values(studio, "y")
    assert (x[6], y[6]) == (pytest.approx(9, abs=0.1), pytest.approx(10, abs=1))
    np.testing.assert_allclose(studio.session.frame.coefficients, np.polyfit(x, y, 1)[::-1])
    QTest.mouseRelease(studio["fitPlot"].viewport(), LEFT, pos=spot(studio, 9, 10))
    assert not layer.view.axes_held and studio.view("cost").scene.run is studio.run
    studio.trigger("undoAction")
    assert studio.session.study is added
    click(studio, 4, 35, RIGHT)
    assert values(studio, "y")[:5] == [0, 30, 70, 75, 100]


def test_a_new_point_takes_the_first_empty_row_at_the_end(studio, layer):
    for _ in range(2):
        studio.trigger("addRowAction")
    studio.click("editPointsButton")
    click(studio, 2, 90)
    assert np.isnan(values(studio, "y")[5:]).tolist() == [False, False, True]


def test_an_undo_in_the_middle_of_a_drag_ends_it(studio, layer):
    studio.click("editPointsButton")
    click(studio, 2, 90)
    drag(studio, (2, 90), (5, 80), release=False)
    for _ in range(2):
        studio.trigger("undoAction")
    QTest.mouseRelease(studio["fitPlot"].viewport(), LEFT, pos=spot(studio, 9, 10))
    assert values(studio, "y") == Y and not layer.view.axes_held


def test_on_a_class_plot_a_point_gets_the_chosen_class_and_keeps_it(studio):
    a, b = [0, 1, 2, 3, 4, 5], [0, 4, 1, 5, 2, 3]
    studio.open_columns(a=a, b=b, y=["cat", "dog", "dog", "cat", "cat", "dog"])
    studio.click("editPointsButton")
    studio.choose("newPointClassBox", True)
    click(studio, 4, 4)
    drag(studio, (4, 4), (3, 3), (1, 2))
    assert [round(values(studio, name)[6]) for name in "aby"] == [1, 2, 1]


def test_with_one_feature_the_height_chooses_the_class(studio):
    studio.open_columns(x=X, y=[-1, -1, 1, -1, 1, 1])
    studio.click("editPointsButton")
    click(studio, 1, 0.8)
    click(studio, 9, 0.3)
    assert values(studio, "y")[6:] == [1, -1]


def test_the_switch_is_off_for_other_data_and_says_when_it_does_not_apply(studio, layer):
    switch = studio["editPointsButton"]
    studio.click("editPointsButton")
    studio.open_columns(x=X, y=Y[::-1])
    assert switch.isEnabled() and not switch.isChecked()
    studio.open_line(features=2)
    assert not switch.isEnabled() and "one feature" in switch.toolTip()
    studio.trigger("newAction")
    assert not switch.isEnabled() and "fitted" in switch.toolTip()
