def test_the_transport_steps_scrubs_and_jumps(studio):
    last = studio.run.last_step
    for button, step in [("start", 0), ("back", 0), ("forward", 1), ("forward", 2), ("back", 1)]:
        studio.click(f"{button}Button")
        assert studio.session.frame.step == studio["scrubber"].value() == step
    studio.set("scrubber", 7)
    assert studio["stepLabel"].text() == f"Step 7 of {last}"
    studio.click("endButton")
    studio.click("forwardButton")
    assert studio.session.frame.step == last


def test_play_restarts_from_the_end_and_pause_stops_it(studio):
    playback = studio.session.playback
    studio.choose("speedBox", 4.0)
    studio["playButton"].click()
    assert playback.step == 0 and playback.speed == 4 and not studio.window.is_settled()
    studio.wait_for(lambda: playback.step > 0)
    studio.click("playButton")
    assert not playback.playing and 0 < playback.step < studio.run.last_step


def test_choosing_a_method_plays_but_changing_a_value_does_not(studio):
    playback = studio.session.playback
    playback.autoplay = True
    studio.open_line()
    assert playback.at_end and not studio["playButton"].isEnabled()
    studio["watchDescentButton"].click()
    studio.wait_for(lambda: playback.playing)
    studio["alphaBox"].setValue(0.05)
    studio.wait_for(lambda: studio.run.alpha == 0.05)
    assert playback.at_end and not playback.playing


def test_a_held_picture_ignores_changes_until_it_is_let_go(studio):
    playback, before = studio.session.playback, studio.run
    playback.hold(True)
    studio.change(alpha=5.0)
    assert studio.run is before and "iverged" not in studio.verdict
    playback.hold(False)
    assert studio.run.status == "diverged" and "iverged" in studio.verdict


def test_a_run_can_be_cued_to_rest_on_a_step(studio):
    studio.session.document.change("α", alpha=0.05)
    studio.session.playback.cue(3, play=False)
    studio.settle()
    assert studio.run.alpha == 0.05 and studio.session.frame.step == 3
