"""A figure to hand in, through its form and the real file dialog."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication
from scipy.stats import linregress

from tests.gui.test_exports import answer, curve_pixels

EXTENSION = [0.05, 0.10, 0.15, 0.20, 0.25, 0.30, 0.35, 0.40]
FORCE = [1.2, 2.5, 3.6, 5.0, 6.1, 7.5, 8.5, 9.9]


@pytest.fixture
def spring(studio):
    studio.open_columns(**{"Extension (m)": EXTENSION, "Force (N)": FORCE})
    return studio


def drawn(studio):
    studio.wait_for(lambda: not studio["figureForm"].drawing)


def open_form(studio, view="fit"):
    studio.click("exportFigureButton")
    studio.choose("figureView", view)
    drawn(studio)


def save(studio, name):
    studio["figureForm"].ok.click()
    path = answer(studio, name)
    studio.wait_for(path.exists)
    studio.settle()
    return path


def words(path):
    return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())


def test_the_usual_figure_has_the_slope_and_its_error(spring):
    open_form(spring)
    assert spring["figurePreview"].pixmap().width() > 400
    text, line = words(save(spring, "fit.svg")), linregress(EXTENSION, FORCE)
    assert f"slope = {line.slope:.1f} ± {line.stderr:.1f} N/m" in text
    assert "Force (N) against Extension (m)" in text


def test_it_is_white_and_the_same_whatever_the_window_shows(spring):
    open_form(spring)
    plain = save(spring, "plain.png").read_bytes()
    spring.session.theme.set_dark(True)
    spring.session.document.select(np.array([1, 2]))
    spring.session.shared.preview_theta.set(np.array([1.0, 1.0]))
    spring.view("hand")
    open_form(spring)
    assert save(spring, "busy.png").read_bytes() == plain
    with Image.open(spring.folder / "busy.png") as image:
        assert image.getpixel((2, 2)) == (255, 255, 255) and curve_pixels(image).sum() > 5000
        red, _, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
        assert (blue > red + 100).sum() > 8 * 200  # the points grow with the picture
        assert np.array(image.size) / image.info["dpi"] * 2.54 == pytest.approx([16, 10], abs=0.02)


def test_words_size_and_text_size_are_obeyed_and_kept(spring):
    open_form(spring)
    for name, text in {"figureTitle": "Hooke <&>", "figureAcross": "x / m"}.items():
        spring[name].selectAll()
        spring.qtbot.keyClicks(spring[name], text)
    spring.set("figureWidth", 12.7)
    spring.set("figureTextSize", 12)
    spring.click("figureEquation")
    path = save(spring, "fit.svg")
    assert "Hooke <&>" in words(path) and "x / m" in words(path)
    assert "Extension" not in words(path) and "slope" not in words(path)
    assert 'width="480"' in path.read_text(encoding="utf-8") and 'font-size="19"' in path.read_text(
        encoding="utf-8"
    )
    open_form(spring)
    assert spring["figureAcross"].text() == "x / m"
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+)", save(spring, "fit.pdf").read_bytes())
    assert float(box[1]) == 360
    spring.open_line()
    open_form(spring)
    assert spring["figureAcross"].text() == "x1"


def test_an_early_step_says_so_and_pins_come_along(spring):
    spring.session.pins.pin_run()
    spring.change(method="gd", alpha=0.1)
    spring.session.playback.seek(3)
    open_form(spring)
    text = words(save(spring, "fit.svg"))
    assert "Not the best fit: this is step 3" in text and "±" not in text
    assert spring.session.document.pins[0].name in text


def test_the_maths_is_exported_whole(spring):
    spring.change(method="gd", alpha=0.1)
    sheet = spring.view("maths").sheet
    open_form(spring, "maths")
    path = save(spring, "maths.svg")
    assert all(line.heading in words(path) for line in sheet.lines)
    assert path.read_text(encoding="utf-8").count("<path") > 100 and "<image" not in path.read_text(
        encoding="utf-8"
    )
    assert 'stroke="#' not in path.read_text(
        encoding="utf-8"
    )  # the letters are filled, not outlined


def test_what_cannot_be_drawn_or_saved_is_refused_in_the_form(spring):
    spring.change(method="gd", alpha=50.0)
    open_form(spring, "residuals")
    assert "nothing to export" in spring["problemLabel"].text()
    spring.choose("figureView", "fit")
    spring.set("figureTextSize", 36)
    drawn(spring)
    assert "no room" in spring["problemLabel"].text() and not spring["figureForm"].ok.isEnabled()
    spring.set("figureTextSize", 10)
    drawn(spring)
    spring["figureForm"].ok.click()
    assert not answer(spring, "fit.jpg").exists()
    assert ".png, .svg or .pdf" in spring["problemLabel"].text()


def test_a_right_click_copies_the_figure(spring):
    (copy,) = (each for each in spring.view("fit").actions() if each.text().startswith("Copy"))
    copy.trigger()
    spring.settle()
    assert QGuiApplication.clipboard().image().width() == pytest.approx(16 / 2.54 * 300, abs=2)


def test_a_zoom_survives_a_new_axis_name_and_size(spring):
    spring["fitPlot"].zoom.choose(x=(0.1, 0.2))
    open_form(spring)
    spring.qtbot.keyClicks(spring["figureAcross"], "!")
    drawn(spring)
    spring.set("figureWidth", 20)
    text = words(save(spring, "fit.svg"))
    assert "!Extension" in text and "0.12" in text and "0.35" not in text


@pytest.mark.qt_log_level_fail("WARNING")
@pytest.mark.qt_log_ignore("This plugin")
def test_a_table_is_on_white_too(spring):
    spring.session.theme.set_dark(True)
    open_form(spring, "compare")
    save(spring, "runs.pdf")
    open_form(spring, "compare")
    grey = np.asarray(Image.open(save(spring, "runs.png")).convert("L"))
    assert (grey < 128).mean(axis=1).max() < 0.5 and grey.min() < 60
