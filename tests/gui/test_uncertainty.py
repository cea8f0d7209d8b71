"""The views of bias and variance, the bootstrap and the likelihood, in the window."""

import pytest
from PySide6.QtCore import Qt

from regression_studio.data.samples.generated import Recipe, generate
from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.samples import SAMPLES, sample_study
from regression_studio.study.study import Study

NAMES = ("bias-variance", "bootstrap", "likelihood")


def enlarged(studio, study, name):
    studio.session.document.open(study)
    studio.window.stage.show_only([name])
    studio.settle()
    studio.settle()
    return studio.window.stage.view(name)


def test_a_click_draws_other_samples_and_another_uses_a_degree(studio, qtbot):
    view = enlarged(studio, Study(generate(Recipe("wave"))), "bias-variance")
    first, tradeoff = view.outcome.parts, view.errors.tradeoff
    assert view.plot.truth.shown and view.sentence.text().startswith("Bias² ")
    studio.click("freshSamplesButton")
    assert view.outcome.parts.variance != first.variance
    assert view.outcome.parts.bias_squared == pytest.approx(first.bias_squared)
    errors, tradeoff = view.errors, view.errors.tradeoff
    place = errors.mapFromScene(errors.scene_position(5, sum(errors.y_span) / 2))
    qtbot.mouseClick(errors.viewport(), Qt.MouseButton.LeftButton, pos=place)
    studio.settle()
    assert studio.settings.degree == 5 and view.errors.tradeoff is tradeoff
    assert view.outcome.parts.total == pytest.approx(tradeoff.parts[4].total)
    studio.choose("tradeoffBox", "ridge")
    assert errors.x_axis.title == "Ridge penalty λ" and "Bias²" in to_svg(view)


def test_on_a_users_data_only_the_variance_is_shown(studio):
    studio.open_line()
    view = enlarged(studio, studio.session.study, "bias-variance")
    assert "only the variance can be known" in view.sentence.text()
    assert [name for name, line in view.errors.lines.items() if line.shown] == ["Variance"]
    assert not view.plot.truth.shown


def test_one_click_takes_the_errors_from_the_resamples_and_can_be_undone(studio):
    view = enlarged(studio, sample_study("engel"), "bootstrap")
    spreads = [each.sd for each in view.resampled.spreads]
    studio.click("bootstrapErrorsToggle")
    assert studio.run.inference.standard_errors == pytest.approx(spreads)
    assert view.resampled.fits is studio.run.covariance.resamples
    assert "Textbook 95%" in to_svg(view)
    studio.trigger("undoAction")
    assert studio.settings.errors == "classical" and not studio["bootstrapErrorsToggle"].isChecked()


def test_the_distributions_follow_the_playback_and_the_hand(studio):
    view = enlarged(studio, sample_study("houses"), "likelihood")

    def shown():
        frame = studio.session.frame
        middles = view.shapes.values.mean(axis=1)
        assert middles == pytest.approx(frame.predict(view.scene.chosen.rows), abs=1e-9)
        return view.readout.lines[-1]

    best, theta = shown(), studio.session.frame.theta
    studio.session.playback.seek(3)
    early = shown()
    studio.session.hand.place(theta * 0.9)
    studio.settle()
    assert len({best, early, shown()}) == 3
    studio.click("everyRowToggle")
    assert len(view.shapes.x) == 48
    studio.change(model="huber")
    assert "has no likelihood" in view.message


def test_each_view_draws_or_says_what_it_needs_on_every_sample(studio):
    for sample in SAMPLES:
        studio.session.document.open(sample_study(sample))
        for name in NAMES:
            view = studio.view(name)
            assert not studio.session.messages.faults, (sample, name)
            assert view.message.endswith(".") or view.sentence.text(), (sample, name)
            assert not view.grab().isNull()
