"""File ▸ Export and its neighbours, through the real file dialogs."""

import csv
import runpy

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageSequence
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

FIT_COLOUR = (0xD5, 0x5E, 0x00)


def answer(studio, name):
    """Type a name into the open file dialog and accept it."""
    (dialog,) = [each for each in studio.window.findChildren(QFileDialog) if each.isVisible()]
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(studio.folder / name))
    dialog.accept()
    return studio.folder / name


def export(studio, action, name):
    studio.trigger(action)
    if action == "exportReportAction":
        studio["reportForm"].ok.click()
    path = answer(studio, name)
    studio.settle()
    return path


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def curve_pixels(image):
    distance = abs(np.asarray(image.convert("RGB")).astype(int) - FIT_COLOUR).sum(axis=2)
    return distance < 40


def test_tables_and_script(studio, capsys):
    x, y = studio.open_line()
    slope, intercept = np.polyfit(x[:, 0], y, 1)
    rows = rows_of(export(studio, "exportPredictionsAction", "p.csv"))
    assert [float(row["residual"]) for row in rows] == pytest.approx(
        y - intercept - slope * x[:, 0]
    )
    assert studio.message == "Saved “p.csv”."
    rows = rows_of(export(studio, "exportCoefficientsAction", "c.csv"))
    assert [float(row["coefficient"]) for row in rows] == pytest.approx([intercept, slope])
    studio.change(method="gd", alpha=0.01, iterations=5)
    assert len(rows_of(export(studio, "exportCostHistoryAction", "j.csv"))) == 6
    assert "Not the best fit" in studio.message
    runpy.run_path(str(export(studio, "exportScriptAction", "fit").with_suffix(".py")))
    assert f"{studio.run.final.coefficients[1]:.10g}" in capsys.readouterr().out


def test_the_report_is_light_and_follows_the_chosen_feature(studio):
    studio.open_line(features=2)
    studio.session.theme.set_dark(True)
    studio.choose("acrossBox", "x2")
    page = BeautifulSoup(export(studio, "exportReportAction", "r.html").read_bytes(), "html.parser")
    fit = page.select_one("figure svg")
    assert "x2" in fit.text and "x1" not in fit.text
    assert fit.select_one('g[fill="#ffffff"] > rect') and studio.session.theme.dark


def test_a_report_takes_words_and_sections_and_has_no_descent_that_was_not_run(studio):
    studio.open_line()
    studio.trigger("exportReportAction")
    assert not studio["costSection"].isEnabled()
    studio["reportTitle"].setText("Hooke <b>")
    studio["reportAuthor"].setText("A. Student")
    studio["reportComments"].setPlainText("First.\n{{ second }}")
    studio["settingsSection"].click()
    studio["checkSection"].click()
    studio["reportForm"].ok.click()
    path = answer(studio, "r.html")
    studio.settle()
    page = BeautifulSoup(path.read_bytes(), "html.parser")
    assert page.h1.text == page.title.text == "Hooke <b>"
    assert page.select_one(".author").text == "A. Student"
    assert page.select_one(".comments").text == "First.\n{{ second }}"
    assert "Settings" not in [heading.text for heading in page.select("h2")]
    assert len(page.select("figure")) == 1 and "descent" not in page.text
    studio.change(method="gd")
    page = BeautifulSoup(export(studio, "exportReportAction", "r.html").read_bytes(), "html.parser")
    assert page.h1.text == "Hooke <b>" and "Iteration" in page.select("figure")[1].text


def test_the_animation_shows_each_step_and_then_restores_the_window(studio):
    studio.open_line()
    assert not studio["exportAnimationAction"].isEnabled()
    studio.change(method="gd", alpha=0.4, iterations=4)
    studio.window.stage.enlarge("fit")
    studio.session.playback.seek(2)
    with Image.open(export(studio, "exportAnimationAction", "run.gif")) as gif:
        heights = [np.nonzero(curve_pixels(f))[0].mean() for f in ImageSequence.Iterator(gif)]
    assert len(heights) == 5 and (np.diff(heights[1:]) < 0).all()  # the line rises to the data
    assert studio.session.playback.step == 2


@pytest.mark.parametrize("interruption", ["cancel", "edit", "quit"])
def test_an_interrupted_animation_leaves_no_file(studio, interruption):
    studio.open_line()
    studio.change(method="gd", alpha=0.01)
    studio.trigger("exportAnimationAction")
    answer(studio, "run.gif")
    studio.wait_for(lambda: 2 < studio.session.playback.step < 50)
    if interruption == "quit":
        assert not studio.window.close()
        studio["savePrompt"].button(QMessageBox.StandardButton.Discard).click()
        assert not studio.window.isVisible()
    elif interruption == "cancel":
        studio.session.cancel()
        assert "cancelled" in studio.message
    else:
        studio.change(degree=2)
        assert "animation was not made" in studio.message
    studio.wait_for(lambda: not list(studio.folder.glob("*run.gif*")))
    assert studio.session.playback.at_end


def test_the_source_is_refused(studio):
    studio.open_line()
    before = (studio.folder / "data.csv").read_bytes()
    assert export(studio, "exportPredictionsAction", "data.csv").read_bytes() == before
    assert "file that was read" in studio.message


def test_copying_the_equation(studio):
    studio.open_columns(size=[1, 2, 3], price=[5, 7, 9])
    expected = {
        "Text": "price = 3 + 2 * size",
        "Latex": r"\text{price} = 3 + 2 \cdot \text{size}",
        "Formula": "=3 + 2*A2",
    }
    for form, text in expected.items():
        studio.trigger(f"copyEquation{form}Action")
        assert QGuiApplication.clipboard().text() == text


@pytest.mark.parametrize(("click", "last"), [("means missing", ""), ("is a value", "-1995")])
def test_a_code_in_the_other_file_is_answered_in_one_click(studio, click, last):
    studio.open_columns(size=[1, 2, 3], price=[5, 7, 9])
    studio.write("who,size\na,1\nb,2\nc,4\nd,-999\ne,-999\n", "new.csv")
    export(studio, "applyFitAction", "new.csv")
    studio.press(f"-999 {click}")
    out = answer(studio, "out.csv")
    studio.settle()
    cell = rows_of(out)[-1]["prediction"]
    assert (cell and f"{float(cell):.0f}") == last


def test_applying_the_fit_to_another_file(studio):
    studio.open_columns(size=[1, 2, 3], price=[5, 7, 9])
    studio.write("area,rooms\n10,2\n", "wrong.csv")
    export(studio, "applyFitAction", "wrong.csv")
    assert "“wrong.csv”" in studio.message and "“size”" in studio.message

    new = studio.write("who,size\nAnn,10\nBo,20\n", "new.csv")
    for name in ("new.csv", "out.csv"):
        export(studio, "applyFitAction", "new.csv")
        out = answer(studio, name)
        studio.settle()
    assert new.read_text() == "who,size\nAnn,10\nBo,20\n"
    assert [float(row["prediction"]) for row in rows_of(out)] == pytest.approx([23, 43])
