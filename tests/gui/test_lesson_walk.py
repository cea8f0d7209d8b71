"""Every step of every lesson that comes with the app, in the real window."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea

from regression_studio.gui.lessons.spotlight import named
from regression_studio.gui.widgets.offers import OfferButtons
from regression_studio.lessons.conditions import parse
from regression_studio.lessons.figures import Facts
from regression_studio.lessons.names import built_in


def words_of(widget):
    rich = isinstance(widget, QLabel) and widget.textFormat() == Qt.TextFormat.RichText
    return QTextDocumentFragment.fromHtml(widget.text()).toPlainText() if rich else widget.text()


@pytest.mark.parametrize("name", built_in())
def test_a_lesson_shows_what_it_says(studio, name):
    lessons = studio.window.lessons
    lessons.open(built_in()[name])
    studio.settle()
    player = lessons.player
    lesson = player.course.lesson
    assert 4 <= len(lesson.steps) <= 8 and lesson.course and lesson.summary and lesson.recap
    for position, step in enumerate(lesson.steps):
        if position:
            if step.carry_on:
                studio.click("lessonReset")  # or it would start from the solution
            studio["nextStep"].trigger()
        if "timing" in step.views and studio["timingButton"].text() == "Cancel":
            studio["timingButton"].click()  # measuring takes seconds, and no text rests on it
        studio.settle()
        assert player.position == position
        if step.guess:
            assert studio.settings == step.guess.before and not studio.session.document.pins
            check_window(studio, step.guess.views or step.views)
            check_staging(studio, step.guess.controls, (), step.hide)
            assert not studio["stableAlphaLabel"].isVisible()
            studio.click(f"lessonChoice{step.guess.answer}")
            assert studio["lessonOutcome"].text().startswith("✓")
        check_window(studio, step.views)
        check_staging(studio, step.controls, step.highlight, step.hide)
        check_step(studio, lessons, step)
        check_goal(studio, player, step)
    studio.trigger("nextStep")
    assert studio["lessonTitle"].text() == "Recap" and studio["lessonNext"].text() == "Finish"
    check_window(studio, step.views)


def check_staging(studio, controls, highlight, hide):
    window = studio.window
    assert controls is not None, "every step lists its controls"
    studio.wait_for(lambda: not any(part.isVisible() for part in named(window, hide)), seconds=2)
    for name in (*controls, *highlight):
        assert any(part.isVisible() for part in named(window, [name])), name
    ringed = {part for part in named(window, highlight) if part.isVisible()}
    rings = window.lessons.scenery.spotlight
    studio.wait_for(lambda: bool(ringed) == any(r.isVisible() for r in rings.rings), seconds=2)
    assert not any(fixes.isVisible() for fixes in window.findChildren(OfferButtons))


def check_window(studio, views):
    window, panel = studio.window, studio["lessonPanel"]
    assert window.size().toTuple() == (1366, 768) and not studio.message
    assert sorted(window.stage.visible_names()) == sorted(views)
    assert not any(window.stage.view(view).message for view in views)
    parts = [*panel.findChildren(QLabel), *panel.findChildren(QPushButton)]
    words = " ".join(words_of(p) for p in parts if p.isVisible() and p is not studio["lessonPlace"])
    assert not re.search("[{}…—*\\\\]", words), words
    assert panel.findChild(QScrollArea).verticalScrollBar().maximum() == 0


def check_step(studio, lessons, step):
    session, worked = studio.session, lessons.player.course.work(step)
    sentences = len(re.findall(r"[.?!](?:\s|$)", step.text))
    assert (2 <= sentences <= 3 or "\n" in step.text) and step.task and step.claims
    assert all(named(studio.window, [name]) for name in step.hide)
    assert studio.settings == step.settings and len(session.document.pins) == len(step.pins)
    assert session.playback.step == (studio.run.last_step if step.frame is None else step.frame)
    shown = session.states.all
    assert shown == step.options
    on_screen = Facts(studio.run, worked.facts.others, session.playback.step, shown)
    for claim in step.claims:
        assert parse(claim).holds(on_screen), f"{step.title}: {claim}"
    for figure, value in worked.quoted.items():
        assert on_screen.value(figure) == pytest.approx(value, rel=1e-6, abs=1e-9)


def check_goal(studio, player, step):
    assert studio["lessonTick"].text() == ("○ Goal:" if step.goal else "Try:"), step.title
    if step.goal:
        studio.click("lessonSolution")
        studio.wait_for(lambda: player.met, seconds=5)
        assert studio["lessonTick"].text() == "Shown:"
