import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from regression_studio.gui.launch import MainWindow, report_errors_in, wait_until_settled
from regression_studio.gui.views.view import View


def start(*arguments, program=("-m", "regression_studio.gui")):
    """Run the app as a user with no display would."""
    unset = ("DISPLAY", "WAYLAND_DISPLAY") + (("QT_QPA_PLATFORM",) * (sys.platform == "linux"))
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.run(
        command, env=environment, capture_output=True, encoding="utf-8", timeout=60
    )


def test_a_screenshot_needs_no_display(tmp_path):
    (table := tmp_path / "line.csv").write_text("x,y\n1,3\n2,5\n3,7.5\n")
    out = tmp_path / "out.png"
    result = start(table, "--view", "cost", "--screenshot", out, "--size", "1400x800")
    assert result.returncode == 0, result.stderr
    assert QImage(str(out)).size().toTuple() == (1400, 800)


def test_a_view_that_acts_when_hidden_leaves_quietly(tmp_path):
    (table := tmp_path / "plane.csv").write_text("a,b,y\n1,2,3\n2,1,5\n3,5,4\n4,4,9\n5,1,9\n")
    result = start(table, "--view", "hand", "--screenshot", tmp_path / "out.png")
    assert result.returncode == 0 and "Traceback" not in result.stderr


def test_a_screenshot_of_a_missing_file_fails_plainly(tmp_path):
    result = start(tmp_path / "absent.csv", "--screenshot", tmp_path / "out.png")
    assert result.returncode == 2
    assert "does not exist" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_plain_start_without_a_display_says_what_works():
    result = start()
    assert result.returncode == 1 and "--screenshot" in result.stderr


def test_the_first_paint_imports_nothing_that_it_does_not_need():
    script = """
import os, sys
os.environ["QT_QPA_PLATFORM"] = "offscreen"
from regression_studio.gui.views.registry import view_names
assert "fit" in view_names() and "PySide6" not in sys.modules
from regression_studio.gui.launch import Application, MainWindow, wait_until_settled
app, window = Application([]), MainWindow()
window.session.playback.autoplay = False
window.show()
wait_until_settled(window)
print(*{"pandas", "ziamath", "regression_studio.gui.views.answer.predict"} & set(sys.modules))
"""
    result = start(program=("-c", script))
    assert (result.returncode, result.stdout.strip()) == (0, ""), result.stderr


def test_the_tabs_views_can_wait_for_the_first_paint(qtbot):
    window = MainWindow()
    qtbot.addWidget(window)
    with window.stage.fit_first():
        window.show()
    assert window.findChild(QWidget, "landscapePlot") is None
    qtbot.waitUntil(lambda: window.findChild(QWidget, "equationLabel") is not None)
    qtbot.waitUntil(lambda: window.findChild(QWidget, "equationLabel").text().startswith("price"))
    assert all(
        window.findChild(QWidget, name).isVisible() for name in ("landscapePlot", "costPlot")
    )


@pytest.mark.parametrize(
    ("text", "side"), [("x,y\n1,2\n2,3\n4,4\n", "residuals"), ("", "landscape")]
)
def test_the_views_wait_for_a_file_that_is_opened_at_the_start(qtbot, tmp_path, text, side):
    (path := tmp_path / "table.csv").write_text(text)
    window = MainWindow()
    qtbot.addWidget(window)
    window.session.playback.drop_cue()
    window.open_path(path)
    with window.stage.fit_first():
        window.show()
    wait_until_settled(window)
    assert {view.name for view in window.findChildren(View)} == {"fit", "cost", "equation", side}


def test_an_unexpected_error_can_be_copied_and_the_app_carries_on(studio, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors_in(studio.window)
    sys.excepthook(KeyError, KeyError("the cause"), None)
    studio.press("Copy details")
    assert "the cause" in QGuiApplication.clipboard().text()
    studio.session.messages.faults.clear()
    studio.set("degreeBox", 2)
    assert studio.run.settings.degree == 2
