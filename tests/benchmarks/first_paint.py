"""A program that starts the app, or a bare pyqtgraph window, and says when its plot is painted.

It then prints its memory. Imports wait until each side has made its own, in its own order.
"""

import os
import sys

from tests.benchmarks.memory import megabytes


def announce_paint(plot, ready):
    from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject

    painted = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and ready():
                painted.append(True)
            return False

    plot.viewport().installEventFilter(Watch(plot))
    while not painted:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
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


def watch_first_fit(window):
    from regression_studio.gui.launch import wait_until_settled

    plot, wanted = window.stage.view("fit").plot, {"Data", "Fit at this step"}
    announce_paint(plot, lambda: wanted <= {mark.label for mark in plot.marks if mark.shown})
    window.session.playback.to_end()
    wait_until_settled(window)
    assert window.session.run.at_optimum and not window.session.messages.faults
    print(megabytes(), flush=True)
    os._exit(0)


def start_with(arguments, work):
    """Run the app's own start, and then `work` on its window in place of the event loop."""
    from regression_studio.gui import app

    def in_place_of_the_event_loop(application):
        from regression_studio.gui.launch import MainWindow

        work(next(each for each in application.topLevelWidgets() if isinstance(each, MainWindow)))

    why_no_window = app.why_no_window

    def once_qt_is_loaded():
        from PySide6.QtWidgets import QApplication

        QApplication.exec = in_place_of_the_event_loop
        return why_no_window()

    app.why_no_window = once_qt_is_loaded
    sys.exit(app.main(arguments))


if __name__ == "__main__":
    bare() if sys.argv[1] == "bare" else start_with([], watch_first_fit)
