import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import QThread

from regression_studio.errors import InputError
from regression_studio.gui import MainWindow
from regression_studio.gui.session import worker
from regression_studio.progress import checkpoint
from regression_studio.study.run import solve

ENDLESS = {"method": "sgd", "iterations": 1_000_000, "tolerance": 0.0}


def for_ever():
    while True:
        checkpoint("Waiting", 0.5)
        time.sleep(0.001)


def start_endless_run(studio):
    studio.session.document.change("Test", **ENDLESS)
    studio.wait_for(lambda: not studio.run.finished)


def test_the_controls_do_not_wait_for_a_slow_fit(studio, monkeypatch):
    studio.open_line()
    monkeypatch.setattr(studio.session.fitter, "_solve", lambda *_: for_ever())
    studio.session.document.change("Test", degree=3)
    studio.wait_for(lambda: studio["degreeBox"].value() == 3)
    assert studio.run.settings.degree == 1
    studio.session.cancel()


def test_a_burst_of_changes_ends_on_the_last_ones_result(studio):
    studio.open_line()
    studio.choose("methodBox", "gd")
    for change in range(200):
        studio["degreeBox"].setValue(1 + change % 5)
        studio["alphaBox"].setValue(0.001 * (change + 1))
        if change % 20 == 0:
            studio.qtbot.wait(1)
    studio.settle()
    assert (studio.run.settings.degree, studio.run.alpha) == (5, pytest.approx(0.2))
    np.testing.assert_allclose(studio.run.costs, solve(studio.session.study).costs, rtol=1e-9)
    assert studio.session.frame.step == studio.run.last_step


def test_a_slow_run_draws_as_it_goes_and_can_be_cancelled(studio):
    start_endless_run(studio)
    first = studio.session.frame.step
    studio.wait_for(lambda: studio.session.frame.step > first)
    studio.wait_for(studio["cancelButton"].isVisible)
    studio.click("cancelButton")
    assert "Cancelled" in studio.verdict and not studio["cancelButton"].isVisible()


def test_slow_runs_keep_appearing_while_a_slider_is_dragged(studio):
    start_endless_run(studio)
    seen = set()

    def drag():
        studio.session.document.change("α", alpha=(studio.settings.alpha or 0.1) * 0.999)
        seen.add(studio.run.alpha)
        return len(seen) > 3

    studio.wait_for(drag)
    assert not studio.run.finished


def test_quitting_in_mid_run_leaves_no_thread(studio):
    start_endless_run(studio)
    studio.session.jobs.request("endless", for_ever, print, slow=True)
    threads = list(worker._threads)
    assert sum(thread.isRunning() for thread in threads) >= 2
    studio.window.close()
    assert not any(thread.isRunning() for thread in threads)


def test_a_slow_job_holds_up_neither_the_fit_nor_quick_jobs(studio):
    results = []
    studio.session.jobs.request("sweep", for_ever, results.append, slow=True)
    studio.session.jobs.request("quick", threading.get_ident, results.append)
    studio["degreeBox"].setValue(3)
    studio.wait_for(lambda: results and studio.run.settings.degree == 3)
    assert results != [threading.get_ident()] and not studio.window.is_settled()
    studio.session.jobs.request("sweep", QThread.isMainThread, results.append, slow=True)
    studio.settle()
    assert results[1:] == [False]


def test_a_views_job_is_reused_while_its_inputs_stay_the_same(studio):
    view, runs, shown = studio.view("cost"), [], []

    def show_run(run):
        degree = run.settings.degree
        view.request(lambda: runs.append(degree) or degree, shown.append, inputs=degree)

    view.show_run = show_run
    for change in ({"alpha": 0.2}, {"alpha": 0.3}, {"degree": 2}):
        studio.change(**change)
    assert (runs, shown) == ([1, 2], [1, 1, 2])


def test_bad_input_in_a_views_job_becomes_its_message(studio):
    def refuse():
        raise InputError("Needs more rows.")

    view = studio.view("cost")
    view.request(refuse, print)
    studio.settle()
    assert view.message == "Needs more rows." and not studio.message


def test_a_plain_window_plays_the_sample_and_settles(qtbot):
    window = MainWindow()
    qtbot.addWidget(window)
    playback = window.session.playback
    qtbot.waitUntil(lambda: playback.playing)
    assert playback.run.method.name == "gd" and playback.step < 5 and not window.is_settled()
    playback.speed = 50
    qtbot.waitUntil(window.is_settled)
    assert playback.at_end and playback.run.status == "converged"
