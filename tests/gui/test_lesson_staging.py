"""What a step shows and hides, what is remembered, and how its words are read."""

import re

import msgspec
import pytest
from PySide6.QtGui import QColor, QFont, QTextDocument
from PySide6.QtWidgets import QLabel, QWidget

from regression_studio.gui.help.reader import Reader
from regression_studio.gui.lessons.prose import as_html
from regression_studio.gui.lessons.spotlight import control_names
from regression_studio.lessons.glossary import terms
from regression_studio.lessons.lesson import Control
from regression_studio.lessons.names import built_in
from regression_studio.resources import manual_folder
from tests.gui.test_layout import faults
from tests.gui.test_lesson_walk import words_of
from tests.gui.test_lessons import begin


def in_sight(studio):
    parts = studio.window.findChildren(QWidget)
    names = {part.objectName() for part in parts if part.isVisible() and part.accessibleName()}
    return names - {"limitsButton"}  # it follows the pointer and the focus


def take(studio, steps, version=2):
    studio.window.lessons.open(
        studio.write(f"version = {version}\ntitle = 'T'\n{steps}", "t.reglesson")
    )
    studio.settle()


def test_a_step_shows_its_own_controls_and_rings_one_until_its_goal_is_met(studio):
    begin(studio, "learning-rate")
    seen, rings = in_sight(studio), studio.window.lessons.scenery.spotlight.rings
    assert {"alphaBox", "alphaSlider", "playButton"} <= seen
    assert not seen & {"methodBox", "autoAlphaToggle", "dataTable", "exportFigureButton"}
    captions = [w.text() for w in studio.window.findChildren(QLabel) if w.isVisible()]
    assert "Rate α" in captions and "Method" not in captions
    box = studio["alphaBox"]
    middle = box.mapTo(studio.window, box.rect().center())
    studio.wait_for(lambda: any(r.isVisible() and r.geometry().contains(middle) for r in rings))
    studio.set("alphaBox", 0.5)
    studio.wait_for(lambda: not studio.window.lessons.scenery.spotlight.rings, seconds=5)


def test_all_controls_shows_what_applies_now_and_leaving_restores_the_window(studio):
    before = in_sight(studio) - {"firstLesson", "allLessons", "declineLessons"}
    begin(studio, "outliers", 5)
    studio.change(method="sgd")
    assert not studio["batchSizeBox"].isVisible()  # although its section has just shown it
    studio.click("lessonAllControls")
    assert studio["batchSizeBox"].isVisible() and studio["dataTable"].isVisible()
    studio.click("lessonAllControls")
    studio.change(method="gd")
    studio.click("lessonAllControls")
    assert not studio["batchSizeBox"].isVisible() and studio["alphaBox"].isVisible()
    studio.click("lessonAllControls")
    studio.click("lessonLeave")
    assert in_sight(studio) == before - {"typeDataButton", "pasteDataButton"}


@pytest.mark.parametrize("order", ["PLpl", "PLlp", "LPpl", "LPlp"])
def test_the_docks_return_however_a_lesson_and_the_projector_overlap(studio, order):
    window = studio.window
    acts = {
        "P": lambda: window.projector.set_active(True),
        "p": lambda: window.projector.set_active(False),
        "L": lambda: begin(studio, "outliers", 5),
        "l": lambda: studio.trigger("leaveLesson"),
    }
    for letter in order:
        acts[letter]()
        studio.settle()
        if window.lessons.player.course:
            assert studio["deltaBox"].isVisible() and not studio["methodBox"].isVisible()
        else:
            docks = window.docks.data, window.docks.settings
            assert all(dock.isVisible() != window.projector.active for dock in docks)
            assert studio["methodBox"].isVisible() and not studio["lessonPanel"].isVisible()


def test_the_whole_window_still_fits_a_small_laptop(studio):
    studio.window.resize(910, 470)
    take(studio, "[[steps]]\ndata = 'house-features'\noptions.data_pane = true\ntext = 'A'", 1)
    studio.settle()
    assert studio["featureList"].isVisible() and not faults(studio.window)
    begin(studio, "several-features")
    studio.click("lessonAllControls")
    studio.settle()
    assert studio["lessonPanel"].isVisible() and not faults(studio.window)


def test_next_stays_in_its_place_as_the_docks_come_and_go(studio):
    begin(studio, "polynomials")
    button, places = studio["lessonNext"], set()
    for _ in range(3):
        places.add(button.mapTo(studio.window, button.rect().topRight()).toTuple())
        studio.click("lessonNext")
    assert len(places) == 1


def test_a_failed_fit_is_explained_on_a_step_without_the_verdict(studio):
    begin(studio, "polynomials")
    assert not studio["verdictLabel"].isVisible()
    studio.change(excluded=tuple(range(studio.session.study.table.row_count)))
    assert "Nothing is fitted" in studio.verdict and studio["verdictLabel"].isVisible()


def test_the_documented_controls_exist(studio):
    page = (manual_folder() / "file-formats.md").read_text(encoding="utf-8")
    table = page.partition("| Names | Are |")[2].partition("\n\n")[0]
    names = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", table, re.MULTILINE))))
    for view in ("hand", "predict", "classes"):
        studio.view(view)
    assert names - set(control_names(studio.window)) <= {"start_button", "theta1"}


def test_every_control_on_offer_can_be_saved_in_a_lesson(studio):
    studio.view("bias-variance")
    assert "bias_variance_view" in msgspec.convert(control_names(studio.window), list[Control])


def test_the_learners_line_carries_on(studio):
    begin(studio, "cost")
    studio.set("thetaBox1", 1.7)
    studio.click("lessonNext")
    assert studio.settings.start == (5, 1.7)
    studio.click("lessonReset")
    assert studio.settings.start == (5, 0.5)


def test_progress_is_kept_and_show_me_earns_no_tick(studio):
    lessons = studio.window.lessons
    begin(studio, "learning-rate")
    studio.set("alphaBox", 0.5)
    studio.wait_for(lambda: lessons.player.met, seconds=5)
    studio.click("lessonNext")
    studio.click("lessonSolution")
    studio.wait_for(lambda: lessons.player.met, seconds=5)
    studio.click("lessonNext")
    studio.click("lessonChoice2")
    studio.click("lessonLeave")
    begin(studio, "cost")
    lessons.choose()
    lessons.chooser.select(built_in()["learning-rate"])
    assert "◐" in studio["lessonList"].currentItem().text()
    assert studio["startLesson"].text() == "Resume at step 3"
    studio.click("startLesson")
    assert lessons.player.position == 2 and studio["lessonOutcome"].text().startswith("✓")
    while not lessons.player.at_end:
        studio.click("lessonNext")
    assert words_of(studio["lessonTask"]) == "Goals reached: 1 of 3. Guesses right: 1 of 1."
    lessons.choose()
    assert "✓" in studio["lessonList"].currentItem().text()
    studio.click("startLesson")
    assert lessons.player.position == 0 and not lessons.player.progress.guesses


def test_a_goal_on_an_option_and_a_figure_that_follows_the_learner(studio):
    take(
        studio,
        "[[steps]]\ndata = 'houses'\ntry = '{terms} then, {now.terms} now'\n"
        "goal = ['cost.log_axis = 1', 'r_squared > 0.5']",
    )
    studio.change(degree=3)
    studio.wait_for(lambda: words_of(studio["lessonTask"]) == "2 then, 4 now", seconds=5)
    assert studio["lessonTick"].text() == "○ Goal:"
    studio["logCostToggle"].setChecked(True)
    studio.wait_for(lambda: studio["lessonTick"].text() == "✓ Done:", seconds=5)


def test_version_1_text_is_shown_as_written(studio):
    text = "- **a** $x$ cost {r_squared} {now.cost} {cost.log_axis}\n\n  1. "
    take(studio, f"[[steps]]\ndata = 'six-houses'\ntext = '''{text}{{rows}}'''", version=1)
    assert studio["lessonText"].text() == text + "6" and studio["methodBox"].isVisible()


def rendered(text):
    document = QTextDocument()
    html = as_html(text, QFont(), QColor("black"), width=600)
    document.setHtml(html)
    return html, document.toPlainText()


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b> <img src='a.png'> &amp; <!-- y -->",
        "[a](file:///a.txt) ![b](b.png) <https://example.org> www.example.org a@example.org",
        "[a]: b.md",
        "# a_b_c `d` ~~e~~ C:\\f\\_g",
        "> | a | b |",
        "---",
        "$5 or $6, and 2 * 3 * 4",
        "$\\frac{$",
        "$" + "\\frac{1}{" * 30 + "x" + "}" * 30 + "$",
    ],
)
def test_other_markup_is_inert(studio, text):
    html, shown = rendered(text)
    assert shown == text and not re.search("<(a|img|table|hr|h1)[ >]", html)


def test_bold_lists_formulas_and_terms(studio):
    html, shown = rendered("😀 A **big** gradient, and a gradient:\n- $x_1^2$\n- \\$3\n1. last")
    assert shown.splitlines() == ["😀 A big gradient, and a gradient:", "\ufffc", "$3", "last"]
    assert re.search(r"font-weight:700;\">big<", html) and "<ul" in html and "<ol" in html
    assert re.findall(r'<img src="(.{15})', html) == ["data:image/png;"]
    assert re.findall(r'<a href="(.*?)"><span[^>]*>(.*?)<', html) == [("Gradient", "gradient")]


def test_a_term_opens_the_glossary_and_the_manual_can_be_searched(studio):
    begin(studio, "cost", 1)
    studio["lessonText"].linkActivated.emit(terms()["hessian"].heading)
    reader = studio.window.findChild(Reader)
    assert reader.page.path.name == "glossary.md" and reader.page.verticalScrollBar().value() > 0
    pages = reader.contents.count()
    studio["manualSearch"].setText("CLICKER keys")
    studio["manualSearch"].returnPressed.emit()
    assert reader.page.path.name == "teaching.md" and reader.page.extraSelections()
    studio["manualSearch"].setText("zzzz")
    assert not reader.contents.count() and "No section" in reader.remark.text()
    studio["manualSearch"].clear()
    assert reader.contents.count() == pages


def test_a_lesson_outlives_a_dialog_in_which_it_rang_a_control(studio):
    take(studio, "[[steps]]\ndata = 'houses'\nhighlight = ['expression']")
    spotlight = studio.window.lessons.scenery.spotlight
    studio.trigger("excludeWhereAction")
    studio.wait_for(lambda: spotlight.rings)
    studio["conditionDialog"].reject()
    studio.wait_for(lambda: not spotlight.rings, seconds=5)
    studio.trigger("leaveLesson")
    assert studio.window.lessons.player.course is None


def test_a_view_built_during_a_step_never_shows_what_the_step_hides(studio, request):
    studio.window.lessons.open(
        request.config.rootpath / "resources/lessons/17-thresholds.reglesson", 0
    )
    studio.settle()
    assert studio.window.stage.view("residuals").sentence.isHidden()
    assert studio.window.stage.view("likelihood").sentence.isHidden()
