import re

import numpy as np
import pytest
from msgspec.structs import replace

from regression_studio.data.samples.generated import generate
from regression_studio.data.truth import Recipe
from regression_studio.gui.views.fitting.layers.draws import EarlierFits, TrueCurve
from regression_studio.lessons.storage import read_lesson
from regression_studio.study.study import Study
from regression_studio.study.view_states import BiasVarianceState, DrawsState


@pytest.fixture
def author(studio):
    return studio.window.lessons.author


def two_steps(studio):
    studio.open_line()
    for alpha in (0.5, 3.0):
        studio.change(method="gd", alpha=alpha)
        studio.trigger("addStep")


def warns(studio, words):
    studio.wait_for(lambda: words in studio["draftWarnings"].text(), seconds=10)


def test_capture_keeps_the_truth_earlier_draws_colours_zoom_and_states(studio, author):
    session, view = studio.session, studio.view("fit")
    session.document.open(Study(generate(Recipe("wave", seed=3))))
    session.states.set(DrawsState(earlier=(1, 2)), BiasVarianceState(draw=4))
    studio.change(degree=3)
    studio.trigger("pinAction")
    view.plot.zoom.choose(x=(2.0, 6.0))
    studio.settle()

    def seen():
        curves = [view.layer(kind).curve.item.getData()[1] for kind in (TrueCurve, EarlierFits)]
        assert all(np.isfinite(curve).sum() > 100 for curve in curves)
        colours = [pin.colour for pin in session.document.pins]
        return curves, colours, view.plot.x_span, session.states.all

    before = seen()
    studio.trigger("addStep")
    author.save(path := studio.folder / "a.reglesson")
    studio.open_line()
    session.states.set(DrawsState(), BiasVarianceState())
    studio.window.lessons.open(path)
    studio.settle()
    after = seen()
    assert after[1:] == before[1:] and after[1:3] == ([5], (2.0, 6.0))
    np.testing.assert_equal(after[0], before[0])


def test_the_selected_step_is_shown_and_updated_and_own_work_returns(studio, author):
    two_steps(studio)
    own = studio.session.document.state
    studio.choose("draftSteps", 0)
    assert studio.settings.alpha == 0.5
    studio["draftStepText"].setPlainText("Kept")
    studio.change(alpha=0.7)
    studio.click("draftUpdate")
    assert [(s.text, s.settings.alpha) for s in author.lesson.steps] == [("Kept", 0.7), ("", 3)]
    assert len(author.lesson.tables) == 1
    studio.press("Undo")
    assert author.step.settings.alpha == studio.settings.alpha == 0.5
    studio.click("draftPreview")
    assert not studio["lessonEditor"].isVisible()
    studio.trigger("leaveLesson")
    studio.click("draftShow")
    assert studio["lessonEditor"].isVisible() and studio.settings.alpha == 0.5
    studio.click("draftClose")
    assert studio.session.document.state is own


def test_the_editor_warns_and_refuses_to_save_a_goal_that_cannot_be_read(studio, author, qtbot):
    two_steps(studio)
    text = studio["draftStepText"]
    text.setPlainText(r"$\frac{ab}{cd}$ {stpes}")
    warns(studio, "“stpes”. Did you mean “steps”?")
    assert "“ab”" not in studio["draftWarnings"].text()
    text.setPlainText("{validation_cost}")
    warns(studio, "has no “validation_cost”")
    text.setPlainText("**α** is {alpha} <b>")
    qtbot.keyClicks(studio["draftGoalText"], "alpha > 1")
    warns(studio, "already met")
    assert "is 3 &lt;b&gt;" in studio["draftStepTextPreview"].text()
    author.revise(goal=("status = converged",))
    studio.click("draftSolve")
    warns(studio, "does not meet the goal")
    author.revise(goal=("costs < 1",))
    warns(studio, "no figure called “costs”")
    studio.click("draftSave")
    assert studio["draftStatus"].text().startswith("Step 2: In “costs < 1”")


def test_the_whole_format_is_set_without_toml(studio, author, qtbot):
    two_steps(studio)
    studio.click("draftAsks")
    author.revise(guess=replace(author.step.guess, question="?", choices=("a", "b")))
    for name in ("Staged", "Ring_alpha", "Show_playback", "Guess_verdict", "Carry", "Play"):
        studio.click(f"draft{name}")
    studio.change(alpha=0.9)
    studio.click("draftSolve")
    studio.change(alpha=0.2)
    studio.click("draftBefore")
    qtbot.keyClicks(studio["draftCourse"], "Mine")
    studio["draftRecap"].setPlainText("One\n\n- Two")
    author.save(path := studio.folder / "a.reglesson")
    studio.settle()
    lesson = read_lesson(path)
    step = lesson.steps[1]
    assert (lesson.course, lesson.recap) == ("Mine", ("One", "Two"))
    assert (step.controls, step.highlight) == (("alpha", "playback"), ("alpha",))
    assert step.carry_on and step.play and step.guess.controls == ("verdict",)
    assert (step.solution.settings.alpha, step.guess.before.alpha) == (0.9, 0.2)
    studio.open_line(rows=12)
    studio.click("draftSolve")
    assert "other data" in author.status and author.step.solution.settings.alpha == 0.9


@pytest.mark.parametrize("plain", [False, True])
def test_a_handout_gives_no_answer_away_and_keeps_text_as_text(studio, author, plain):
    two_steps(studio)
    author.ask_first(True)
    guess = replace(author.step.guess, question="At {alpha}?", choices=("<i>a", "b"), answer=2)
    guess = replace(guess, views=("fit",))
    author.revise(guess=guess, title="Secret", text="Secret", task="Secret", views=("fit",))
    author.select(0)
    author.revise(text="**α** is {alpha} <script>", views=("fit", "equation"))
    author.amend(title="<h3>", recap=("Secret",), plain=plain)
    pages = []
    for answers in (False, True):
        author.export_handout(path := studio.folder / f"{answers}.html", answers=answers)
        studio.settle()
        pages.append(page := path.read_text(encoding="utf-8"))
        assert "is 0.5 &lt;script&gt;" in page and "At 3?" in page and ("**α**" in page) == plain
        assert not re.search("<script|<h3|<i>", page)
    student, teacher = pages
    assert "Secret" not in student and "☑" not in student and student.count("<svg") == 3
    assert teacher.count("Secret") == 4 and "☑ b" in teacher and teacher.count("<svg") == 4


def test_the_editor_stays_a_tab_with_the_data_as_the_window_narrows_and_widens(studio):
    window = studio.window
    studio.trigger("addStep")
    editor = studio["lessonEditor"]
    for width, tabs in ((910, 2), (1366, 1), (910, 2)):
        window.resize(width, 600)
        studio.wait_for(
            lambda tabs=tabs: (
                len(window.tabifiedDockWidgets(editor)) == tabs
                and not editor.visibleRegion().isEmpty()
                and window.stage.width() > 550
            ),
            seconds=10,
        )
        assert window.width() == width
