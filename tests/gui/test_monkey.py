"""Random use of the whole window. For a long run, which also races the window's work:

MONKEY_ACTIONS=10000 MONKEY_SEED=7 pytest -s tests/gui/test_monkey.py
"""

import os

import pyqtgraph
from PySide6.QtGui import QDesktopServices

from tests.support.monkey.monkey import Monkey


def test_no_sequence_of_actions_breaks_the_window(qapp, tmp_path, monkeypatch):
    folder = tmp_path / "files"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setitem(pyqtgraph.CONFIG_OPTIONS, "mouseRateLimit", 0)  # it moves without pause
    seed = int(os.environ.get("MONKEY_SEED", 1))
    monkey = Monkey(seed, folder, racing="MONKEY_ACTIONS" in os.environ)
    monkey.run(int(os.environ.get("MONKEY_ACTIONS", 500)))
    print(f"\nSeed {seed}: {len(monkey.worked)} kinds of action, {dict(monkey.tally)}")
    assert not monkey.findings, monkey.report()
    assert monkey.tally["views compared"]
