"""A program that starts the app, or a bare pyqtgraph window, and says when its plot is painted.

It then prints its memory. It imports nothing early that either side would not.
"""

import os
import sys

from PySide6.QtCore import QEvent, QEventLoop, QObject
from PySide6.QtWidgets import QApplication, QWidget

from tests.benchmarks.memory import megabytes


class _Watch(QObject):
    def __init__(self, plot, ready):
        super().__init__()
        self.painted, self._ready = False, ready
        plot.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        self.painted |= event.type() == QEvent.Type.Paint and self._ready()
        return False


def announce_paint(plot, ready):
    watch = _Watch(plot, ready)
    while not watch.painted:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    print("painted", flush=True)


def bare():
    import pyqtgraph as pg

    _app, plot = pg.mkQApp(), pg.PlotWidget()
    plot.plot([1, 3, 2])
    plot.resize(1366, 740)
    plot.show()
    announce_paint(plot, lambda: True)
    print(megabytes(), flush=True)
    os._exit(0)


def in_place_of_the_event_loop(_app):
    from regression_studio.gui.launch import MainWindow, wait_until_settled

    (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
    plot = window.findChild(QWidget, "fitPlot")
    wanted = {"Data", "Fit at this step"}
    announce_paint(plot, lambda: wanted <= {mark.label for mark in plot.marks if mark.shown})
    window.session.playback.to_end()
    wait_until_settled(window)
    assert window.session.run.at_optimum and not window.session.messages.faults
    print(megabytes(), flush=True)
    os._exit(0)


def studio():
    from regression_studio.gui.app import main

    QApplication.exec = in_place_of_the_event_loop
    sys.exit(main([]))


{"bare": bare, "studio": studio}[sys.argv[1]]()
