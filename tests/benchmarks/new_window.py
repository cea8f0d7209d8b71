"""A program that starts the app, opens a CSV, and prints the longest stall and the coefficients.

The file is either named on the command line ("argument"), or opened once the first study is shown.
Nothing is imported beforehand that the app would not have imported by then.
"""

import json
import os
import sys
import time
from itertools import pairwise

from tests.benchmarks.first_paint import start_with

sys.modules["pyarrow"] = None  # only the peers bring it
HOW, PATH = sys.argv[1:]


def open_and_clock(window):
    from PySide6.QtCore import Qt, QTimer

    from regression_studio.gui.launch import wait_until_settled

    if HOW != "argument":
        window.session.playback.to_end()
        wait_until_settled(window)
    beats = [time.perf_counter()]
    pulse = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    if HOW != "argument":
        window.open_path(PATH)
    wait_until_settled(window)
    beats.append(time.perf_counter())
    assert not window.session.messages.faults and not window.session.messages.refusals
    stall = 1000 * max(after - before for before, after in pairwise(beats))
    print(json.dumps([stall, window.session.run.final.coefficients.tolist()]), flush=True)
    os._exit(0)


start_with([PATH] if HOW == "argument" else [], open_and_clock)
