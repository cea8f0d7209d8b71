"""Starts Qt and the window as the command line asked."""

import argparse
import gc
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QBuffer, QEvent, QEventLoop, Qt, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from regression_studio.errors import InputError
from regression_studio.files import atomic_write
from regression_studio.gui.main_window import MainWindow
from regression_studio.gui.preferences import APP_NAME
from regression_studio.gui.views.registry import view_names
from regression_studio.gui.widgets.layout import room_on_screen
from regression_studio.lessons.names import is_lesson_file
from regression_studio.resources import resource_path


class Application(QApplication):
    file_opened = Signal(str)
    """macOS sends a file opened in Finder as an event, not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(event.file())
        return super().event(event)


def launch(options: argparse.Namespace) -> int:
    qInstallMessageHandler(_print_qt_message)
    app = Application([APP_NAME])
    app.setApplicationName(APP_NAME)
    app.setDesktopFileName("regression-studio")
    app.setWindowIcon(QIcon(str(resource_path("icons", "regression-studio.png"))))
    window = MainWindow()
    report_errors_in(window)
    app.file_opened.connect(window.open_path)
    if options.size:
        window.resize(*options.size)
    elif not options.screenshot:
        window.resize(window.size().boundedTo(room_on_screen(window)))
    window.session.playback.autoplay = window.lessons.keeps_progress = options.screenshot is None
    _open_what_was_asked(window, options)
    with nullcontext() if options.screenshot else window.stage.fit_first():
        show(window)
    signal.signal(signal.SIGINT, lambda *_: app.exit(130))
    try:
        return _screenshot(window, options.screenshot) if options.screenshot else app.exec()
    finally:
        window.hide()  # views redraw as they hide, which is too late once Qt is being taken down
        window.session.close()


def all_control_names() -> list[str]:
    """From a window that is never shown, with every view built."""
    from regression_studio.gui.lessons.spotlight import control_names

    if QApplication.instance() is None:  # only X11 and Wayland can be absent
        QApplication([APP_NAME, *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    window = MainWindow()
    try:
        for name in view_names():
            window.stage.view(name)
        return control_names(window)
    finally:
        window.session.close()


def show(window: MainWindow) -> None:
    window.show()
    gc.freeze()  # collections then skip all that was built at the start, and so stall less


def _open_what_was_asked(window: MainWindow, options: argparse.Namespace) -> None:
    file, lesson = options.file, options.lesson
    if file and is_lesson_file(file):
        file, lesson = None, file

    def begin() -> None:
        if lesson:
            window.lessons.open(lesson, options.step and options.step - 1, options.view)
        elif options.view:
            window.stage.show_only([options.view])

    if options.copy_of:
        _open_copy(window, options.copy_of)
    if file:
        window.session.playback.drop_cue()
        window.open_path(file)
    if file and lesson:  # the file is the work that leaving the lesson comes back to
        window.opener.opened.connect(begin, Qt.ConnectionType.SingleShotConnection)
    else:
        begin()


def _open_copy(window: MainWindow, path: Path) -> None:
    """The line that it prints tells `Fit.show` that the file may go."""
    from regression_studio.study.saved import load_document

    try:
        saved = load_document(path)
    except InputError as error:
        sys.exit(str(error))
    window.session.playback.drop_cue()
    window.session.document.open(saved.study, saved.pins)
    print("Opened.", flush=True)


def _print_qt_message(_kind: object, _context: object, message: str) -> None:
    # The offscreen platform remarks on every window feature that it lacks.
    if sys.stderr and not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def report_errors_in(window: MainWindow) -> None:
    """An unexpected error shows its details and leaves the app running."""

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if not isinstance(error, InputError):
            sys.__excepthook__(kind, error, trace)
        window.session.messages.report(error)

    sys.excepthook = report


def wait_until_settled(window: MainWindow) -> None:
    """Run the event loop until all work is done, and has been laid out and painted."""
    while True:
        was_settled = window.is_settled()  # or the last pass may bring what needs laying out
        for _ in range(3):  # a layout that changes asks for another pass
            QApplication.processEvents()
        if not window.is_settled():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        elif was_settled:
            return


def _screenshot(window: MainWindow, path: Path) -> int:
    from regression_studio.gui.lessons.spotlight import Ring

    wait_until_settled(window)
    for ring in window.findChildren(Ring):
        ring.follow()  # its timer may not have fired since the last layout
    messages, picture = window.session.messages, QBuffer()
    window.grab().save(picture, "PNG")
    problems = list(messages.faults)
    if messages.refusals and messages.current:
        problems.append(messages.current.text)
    try:
        with atomic_write(path) as file:
            file.write(picture.data().data())
    except InputError as error:
        problems.append(str(error))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if messages.faults else 2 if problems or messages.refusals else 0
