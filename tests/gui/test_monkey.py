"""Random use of the whole window. For a long run, which also races the window's work:

MONKEY_ACTIONS=10000 MONKEY_SEED=7 pytest -s tests/gui/test_monkey.py
"""

import os
import subprocess
import sys

import pyqtgraph
from PySide6.QtGui import QDesktopServices

from regression_studio.families.registry import FAMILIES
from regression_studio.gui.views.registry import view_names
from regression_studio.solvers.registry import METHODS
from tests.support.monkey.checks import check_view
from tests.support.monkey.monkey import Monkey


def test_no_sequence_of_actions_breaks_the_window(qapp, tmp_path, monkeypatch, request):
    if request.session.testscollected > 1:
        # Other tests leave Qt's clipboard and modifier keys behind, which would defeat the seed.
        alone = [sys.executable, "-m", "pytest", "-s", request.node.nodeid]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        assert subprocess.run(alone, cwd=request.config.rootpath, env=environment).returncode == 0
        return
    folder = tmp_path / "files"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setitem(pyqtgraph.CONFIG_OPTIONS, "mouseRateLimit", 0)  # it moves without pause
    seed = int(os.environ.get("MONKEY_SEED", 1))
    monkey = Monkey(seed, folder, racing="MONKEY_ACTIONS" in os.environ)
    monkey.run(actions := int(os.environ.get("MONKEY_ACTIONS", 500)))
    print(f"\nSeed {seed}: {len(monkey.worked)} kinds of action, {sorted(monkey.tally.items())}")
    assert not monkey.findings, monkey.report()
    assert monkey.tally["views compared"]
    if actions >= 10_000:  # so that something new cannot stay out of its reach unnoticed
        kinds = {"model": [*FAMILIES, "equation"], "method": METHODS, "view": view_names()}
        wanted = {f"{kind} {name}" for kind, names in kinds.items() for name in names}
        assert not wanted - monkey.tally.keys()


def test_what_a_lesson_hides_is_not_taken_for_a_stale_view(studio, request):
    lesson = request.config.rootpath / "resources/lessons/01-cost.reglesson"
    studio.window.lessons.open(lesson, 0)
    studio.wait_for(lambda: "hand" in studio.window.stage.visible_names())
    studio.settle()
    assert not list(check_view(studio.window, "hand", studio.wait_for))


def test_nor_is_a_zoom_of_a_plot_that_is_built_late(studio):
    studio.window.stage.show_only(["hand"])
    studio.settle()
    studio.window.stage.view("hand").fit.plot.zoom.pan(0.3, 0)
    assert not list(check_view(studio.window, "hand", studio.wait_for))
