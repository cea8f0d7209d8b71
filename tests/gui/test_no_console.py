"""The windowed program as Windows starts it: with no standard streams."""

import gc
import sys

import pytest

from regression_studio import __version__
from regression_studio.gui import app, launch, no_console


@pytest.fixture
def start(monkeypatch):
    """Gives the exit status and the boxes that were shown."""

    def start(*words):
        boxes = []
        with monkeypatch.context() as patch:
            patch.setattr(no_console, "show_box", lambda text, failed: boxes.append((text, failed)))
            patch.setattr(gc, "disable", lambda: None)
            for name, value in (("platform", "win32"), ("stdout", None), ("stderr", None)):
                patch.setattr(sys, name, value)
            return app.main(words), boxes

    return start


def test_a_bad_argument_is_shown(start):
    status, [(text, failed)] = start("--size", "huge")
    assert (status, failed) == (2, True) and "such as 1366x768" in text


def test_the_version_and_the_help_are_shown(start):
    assert start("--version") == (0, [(__version__, False)])
    status, [(text, failed)] = start("--help")
    assert (status, failed) == (0, False) and text.startswith("usage") and "--version" in text


def test_a_qt_that_cannot_load_is_shown(start, monkeypatch):
    monkeypatch.setitem(sys.modules, launch.__name__, None)
    status, [(text, failed)] = start()
    assert (status, failed) == (1, True) and "Qt cannot be loaded" in text


@pytest.mark.parametrize("error", [KeyError("the cause"), SystemExit("the cause")])
def test_a_failure_while_the_window_is_built_is_shown(start, monkeypatch, error):
    def fail(_options):
        raise error

    monkeypatch.setattr(launch, "launch", fail)
    status, [(text, failed)] = start()
    assert (status, failed) == (1, True) and "the cause" in text


def test_no_box_holds_up_a_script_that_takes_a_screenshot(start, monkeypatch):
    monkeypatch.setitem(sys.modules, launch.__name__, None)
    assert start("--screenshot", "out.png") == (1, [])


def test_a_run_that_ends_well_shows_no_warnings(start, monkeypatch):
    monkeypatch.setattr(launch, "launch", lambda _: print("A warning.", file=sys.stderr) or 0)
    assert start() == (0, [])
