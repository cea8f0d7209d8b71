"""Finding a view by its question."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QApplication

from regression_studio.gui.panes.view_picker import matching
from regression_studio.gui.views.registry import VIEWS
from regression_studio.gui.widgets.sketch import draw_sketch


def listed(studio):
    cards = studio["viewList"]
    return [cards.item(i).data(Qt.ItemDataRole.UserRole) for i in range(cards.count())]


@pytest.mark.parametrize(
    ("query", "first"),
    [("Is it overfitting?", "degrees"), ("ROC", "classes"), ("cost", "cost"), ("λ", "ridge")],
)
def test_a_search_puts_the_best_view_first(query, first):
    assert matching(query)[0].name == first


def test_every_view_is_found_by_its_name_and_by_its_question():
    for entry in VIEWS:
        assert entry in matching(entry.name) and entry in matching(entry.label)
        assert matching(entry.question)[0] is entry


def test_a_click_on_a_card_shows_its_view(studio, qtbot):
    studio.click("sidePicker")
    cards = studio["viewList"]
    card = cards.visualItemRect(cards.item(listed(studio).index("degrees")))
    qtbot.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=card.center())
    assert "degrees" in studio.window.stage.visible_names()
    assert not studio["viewPicker"].isVisible()
    assert "Is it overfitting?" in studio["sidePicker"].text()


@pytest.mark.parametrize("projecting", [False, True])
def test_the_keys_search_move_choose_and_cancel(studio, qtbot, projecting):
    stage = studio.window.stage
    studio.window.projector.set_active(projecting)
    stage.enlarge("fit")
    studio.trigger("pickAction")
    qtbot.keyClicks(QApplication.focusWidget(), "how")  # H alone would hold the picture
    second = listed(studio)[1]
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        qtbot.keyClick(QApplication.focusWidget(), key)
    assert stage.visible_names() == [second] and not studio.session.playback.held
    studio.trigger("pickAction")
    qtbot.keyClicks(QApplication.focusWidget(), "zebra")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert studio["noViewLabel"].isVisible()
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
    assert not studio["viewPicker"].isVisible() and stage.visible_names() == [second]
    assert studio.window.projector.active == projecting


def test_a_view_that_does_not_apply_is_listed_only_when_searched_for(studio):
    studio.click("sidePicker")
    assert "classes" not in listed(studio)
    studio["viewSearch"].setText("check")
    assert listed(studio)[-1] == "classes"
    studio["viewPicker"].reject()
    studio.open_classes()
    studio.click("sidePicker")
    assert "classes" in listed(studio)


def test_a_view_that_is_left_out_would_have_nothing_to_show(studio):
    studio.open_columns(x=[0, 1, 0, 1, 1], y=[1.0, 3.2, 1.1, 2.9, 3.0])
    studio.change(intercept=False)
    left_out = [entry.name for entry in VIEWS if not entry.applies(studio.run)]
    assert {"classes", "degrees", "landscape", "scaling"} <= set(left_out)
    assert all(studio.view(name).message for name in left_out)


@pytest.mark.parametrize("size", [(910, 470), (1366, 768)])
def test_the_picker_stays_within_the_window(studio, size):
    studio.window.resize(*size)
    studio.view("slice")
    studio.click("sidePicker")
    assert studio.window.geometry().contains(studio["viewPicker"].geometry())


def test_each_view_has_a_thumbnail_of_its_own_and_a_question_of_two_lines(studio):
    theme, pictures = studio.session.theme, set()
    for entry in VIEWS:
        image = QImage(64, 40, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            draw_sketch(painter, QRectF(image.rect()), entry.sketch, theme)
        pictures.add(bytes(image.constBits()))
        room = QRectF(0, 0, theme.pixels(13), 1000).toRect()
        metrics = QFontMetrics(theme.font())
        asked = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, entry.question)
        assert asked.height() < 2.5 * metrics.height(), entry.name
    assert len(pictures) == len(VIEWS)


def test_the_picker_imports_no_view():
    code = """
import sys
from PySide6.QtWidgets import QApplication
from regression_studio.gui import MainWindow, launch
app, window = QApplication([]), MainWindow()
launch.wait_until_settled(window)
before = set(sys.modules)
window.stage.open_picker()
app.processEvents()
window.session.close()
print([name for name in set(sys.modules) - before if ".views." in name or ".scenes." in name])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"
