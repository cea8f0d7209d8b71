"""Every step of every lesson that comes with the app, in the real window."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea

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
    assert 4 <= len(player.course.lesson.steps) <= 6
    for position, step in enumerate(player.course.lesson.steps):
        if position:
            studio["nextStep"].trigger()
        if "timing" in step.views and studio["timingButton"].text() == "Cancel":
            studio["timingButton"].click()  # measuring takes seconds, and no text rests on it
        studio.settle()
        assert player.position == position
        if step.guess:
            assert studio.settings == step.guess.before and not studio.session.document.pins
            check_window(studio, step.guess.views or step.views)
            studio.click(f"lessonChoice{step.guess.answer}")
            assert studio["lessonOutcome"].text().startswith("✓")
        check_window(studio, step.views)
        check_step(studio, lessons, step)
        check_goal(studio, player, step)


def check_window(studio, views):
    window, panel = studio.window, studio["lessonPanel"]
    assert window.size().toTuple() == (1366, 768) and not studio.message
    assert sorted(window.stage.visible_names()) == sorted(views)
    assert not any(window.stage.view(view).message for view in views)
    parts = [*panel.findChildren(QLabel), *panel.findChildren(QPushButton)]
    words = " ".join(words_of(p) for p in parts if p.isVisible() and p is not studio["lessonPlace"])
    assert not re.search("[{}…—]", words), words
    assert panel.findChild(QScrollArea).verticalScrollBar().maximum() == 0


def check_step(studio, lessons, step):
    session, worked = studio.session, lessons.player.course.work(step)
    assert 2 <= len(re.findall(r"[.?!](?:\s|$)", step.text)) <= 3 and step.task and step.claims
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
