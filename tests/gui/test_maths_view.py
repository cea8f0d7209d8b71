from regression_studio.explain.maths import worked_step
from regression_studio.gui.views.rendering import to_svg
from regression_studio.gui.widgets.typesetting import typeset


def test_the_sheet_follows_the_scrubber(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.1)
    view = studio.view("maths")
    studio.session.playback.seek(3)
    assert view.sheet.stale
    studio.settle()
    assert view.sheet.lines == worked_step(studio.run.frame(3)) and not view.sheet.stale
    assert view.title == "Gradient descent: step 3"


def test_numbers_are_typeset_only_when_playback_rests(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.001)
    view, playback = studio.view("maths"), studio.session.playback
    playback.play()
    studio.wait_for(lambda: not studio.session.tasks)
    before, step = typeset.cache_info(), playback.step
    studio.wait_for(lambda: playback.step > step + 1)
    assert typeset.cache_info() == before and view.sheet.stale
    playback.pause()
    studio.settle()
    assert view.sheet.lines == worked_step(studio.session.frame) and not view.sheet.stale


def test_one_switch_shows_the_likelihood_here_and_on_the_cost_plot(studio):
    studio.open_classes()
    view = studio.view("maths")
    studio.click("mathsLikelihoodToggle")
    assert "Log likelihood" in [line.heading for line in view.sheet.lines]
    assert studio["likelihoodToggle"].isChecked()


def test_formulas_fit_the_width_and_take_the_themes_ink(studio):
    studio.open_line(features=8)
    view = studio.view("maths")
    assert max(box.right() for _, box in view.sheet.page.pieces) <= view.sheet.viewport().width()
    studio.session.theme.set_dark(True)
    studio.window.stage.enlarge("maths")
    studio.settle()
    assert studio.session.theme.names()["accent"] in to_svg(view)
