"""Chooses each action, waits for the window, and keeps what went wrong."""

import faulthandler
import gc
import sys
import time
import traceback
import warnings
from collections import Counter, defaultdict, deque
from contextlib import contextmanager
from functools import partial
from random import Random

from PySide6.QtCore import QEvent, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QDialog, QFileDialog, QMenu, QWidget

from regression_studio.gui import MainWindow
from regression_studio.gui.exporting.figure_form import FigureForm
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.session import worker
from regression_studio.gui.widgets.form import Form
from regression_studio.study.settings import Settings
from tests.support.monkey import checks, gestures, wording
from tests.support.monkey.errands import ERRANDS
from tests.support.monkey.files import write_files

_BUSY_SECONDS, _IDLE_SECONDS = 60, 300
"""A hang, in processor time and by the clock: a loaded machine must not look like one."""
_WORKED_POPUPS = ("viewPicker", "limitsForm")
_LESSON_PARTS = ("lessonPanel", "lessonEditor")
_COUNTED_SETTINGS = (
    *("formula", "derived", "weights", "uncertainty", "lasso", "split", "excluded_where"),
    *("delta", "bandwidth", "query"),
)
_PLATFORM_REMARKS = (
    "This plugin does not support",  # the offscreen one
    "QEventDispatcherWin32Private::registerTimer: Failed to create a precise",  # a coarse one does
)


class Monkey:
    """With `racing` it also acts part-way through the window's work, which no seed can repeat."""

    def __init__(self, seed, folder, *, racing=False):
        self.seed, self.folder, self.racing = seed, folder, racing
        self.findings = {}
        self.tally = Counter()
        """How often each kind of thing was on show at a check, or was carried through."""
        self.worked = Counter()
        self._recent = deque(maxlen=15)
        self._count = 0
        self._lingering = []
        write_files(folder)

    def run(self, actions):
        with self._listening():
            self._open_window()
            for self._count in range(actions):
                faulthandler.dump_traceback_later(2 * _IDLE_SECONDS, exit=True, file=sys.__stderr__)
                self._step(Random(f"{self.seed} {self._count}"))
                if self._count % 500 == 499:
                    print(f"{self._count + 1} actions, {len(self.findings)} findings", flush=True)
            self.settle()
            self.window.session.guards.clear()
            self.window.close()
            self._bury_window()

    def _step(self, random):
        self._rescue.start()
        try:
            self._act(random)
        except TimeoutError:
            raise
        except Exception:  # one finding must not hide the later ones
            self.find(traceback.format_exc())
        self._rescue.stop()
        _close_popup()
        if random.random() < 0.3 and self.window.isVisible():
            if self.racing:
                until = time.monotonic() + random.choice([0, 0.002, 0.02])
                self.wait_for(lambda: time.monotonic() > until)
        else:
            self.settle()
            if self.window.isVisible():
                self._check(random)
        if not self.window.isVisible():
            self._bury_window()
            self._open_window()

    def _act(self, random):
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        modal = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        modal = modal or next((each for each in dialogs if each.objectName() == "viewPicker"), None)
        if isinstance(modal, QFileDialog):
            self._answer(modal, random)
        elif modal:
            self._work_dialog(modal, random)
        elif self._lingering and (part := self._lingering.pop()).isVisible():
            self.work_control(part, random)
        elif dialogs and random.random() < 0.3:
            self._work_dialog(random.choice(dialogs), random)
        elif (luck := random.random()) < 0.6:
            [errand] = random.choices(list(ERRANDS), list(ERRANDS.values()))
            self._note(errand.__name__)
            self.window.activateWindow()
            part = errand(self, random)
            self._lingering = [part] * random.randrange(4) if part else []
        elif luck < 0.73:
            self._work_menu(random)
        else:
            self.work_control(self.window, random)

    def least_worked(self, names, random, *, count=False):
        """What has been worked least is the likeliest."""
        shares = Counter(names)
        weights = [1 / shares[name] / (1 + self.worked[name]) for name in names]
        [name] = random.choices(names, weights)
        if count:
            self.worked[name] += 1
            self.detail(name)
        return name

    def _work_dialog(self, dialog, random):
        if (luck := random.random()) < 0.2:
            self._note(f"close {gestures.name_of(dialog)}")
            dialog.close()
        elif luck < 0.4 and isinstance(dialog, Form):
            self._note(f"accept {gestures.name_of(dialog)}")
            dialog.ok.click()
        else:
            self.work_control(dialog, random)

    def _work_menu(self, random):
        """The entries of a long list count as one, so that they do not crowd out the rest."""
        items = defaultdict(list)
        for item in gestures.leaves(self.window.menuBar()):
            menu = item.parent()
            listed = isinstance(menu, QMenu) and len(menu.actions()) > 15
            items[f"menu {menu.title() if listed else item.objectName() or item.text()}"] += [item]
        item = random.choice(items[name := self.least_worked(list(items), random)])
        self._note(name, item.text())
        item.trigger()

    def work_control(self, holder, random, besides=None):
        found = defaultdict(list)
        for widget, act in gestures.controls(holder):
            if act.__name__ != besides:
                found[f"{act.__name__} {gestures.name_of(widget)}"] += [(widget, act)]
        if found:
            widget, act = random.choice(found[name := self.least_worked(list(found), random)])
            self._note(name)
            holder.activateWindow()
            if act is gestures.type_in and not isinstance(widget, QAbstractSpinBox):
                act = partial(act, text=wording.for_field(widget, self.window.session, random))
            self.detail(act(widget, random))

    def any_file(self, random, pattern="*.*"):
        paths = sorted(p for p in self.folder.glob(pattern) if not p.name.startswith("."))
        return random.choice([*paths, self.folder / "absent.csv"])

    def _answer(self, dialog, random):
        """Always with a path inside the folder."""
        suffix = gestures.any_suffix(dialog, random)
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / (random.choice(["out", "out", "a&b {0}", "absent/out"]) + suffix)
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder / random.choice(["class", "class", "."])
        else:
            path = self.any_file(random, random.choice(["*.*", f"*{suffix}"]))
        cancel = random.random() < 0.15
        self._note(f"answer {dialog.windowTitle()}", "Cancel" if cancel else path.name)
        if cancel:
            dialog.reject()
        else:
            gestures.choose_file(dialog, path)

    def settle(self):
        """Playback is hurried, and work that is meant to take long is cancelled."""
        session, began = self.window.session, time.process_time()

        def settled():
            if session.playback.playing:
                session.playback.speed *= 4
            if self._is_lengthy() and time.process_time() - began > (1 if self.racing else 5):
                self.tally["cancelled"] += 1
                session.cancel()
            done = self.window.is_settled() and (self.racing or not self._sleep_for_timers())
            return done or not self.window.isVisible()

        self.wait_for(settled)
        session.playback.speed = 1.0

    def _sleep_for_timers(self):
        """What is yet to appear would make the run's course depend on the machine's speed."""
        timers = [each for each in self.window.findChildren(QTimer) if each.isSingleShot()]
        due = [t.remainingTime() for t in timers if t.isActive() and t.interval() <= 1000]
        time.sleep(max([0, *due]) / 1000)
        form = QApplication.activeModalWidget()
        return due or (isinstance(form, FigureForm) and form.drawing)

    def _is_lengthy(self):
        """A bootstrap is, where each refit needs many steps, as with a tiny δ."""
        session = self.window.session
        if not session.tasks:
            return False
        terms = session.run.problem.design.term_count if session.run else 0
        settings = session.study.settings
        repeats = {settings.errors, *self.window.stage.visible_names()} & {"timing", "bootstrap"}
        return repeats or terms > 150 or settings.iterations > 5000 or (settings.delta or 1) < 1e-3

    def wait_for(self, condition):
        busy, idle = time.process_time() + _BUSY_SECONDS, time.monotonic() + _IDLE_SECONDS
        calm = 0
        while calm < 2:  # a layout that changes asks for another pass
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if condition() else 0
            if not calm:
                time.sleep(0.002)
            if time.process_time() > busy or time.monotonic() > idle:
                self.find(f"it hangs: {[task.doing for task in self.window.session.tasks]}")
                raise TimeoutError(self.report())

    def _check(self, random):
        window = self.window
        shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
        self.tally.update(["checks", *self._on_show(shown)])
        found = [*checks.check_texts(shown), *checks.check_fit(window), *checks.check_pins(window)]
        if random.random() < 0.25:
            self.tally["views compared"] += 1
            name = random.choice(window.stage.visible_names())
            found += checks.check_view(window, name, self.wait_for)
        self.find(*found)

    def _on_show(self, widgets):
        window, session = self.window, self.window.session
        if run := session.run:
            yield from (f"model {run.family.name}", f"method {run.method.name}")
            yield f"errors {run.settings.errors}"
            yield from (name for name in _COUNTED_SETTINGS if getattr(run.study.settings, name))
            names = window.stage.visible_names()
            yield from (f"view {name}" for name in names if not window.stage.view(name).message)
        yield from ["projector"] * window.projector.active
        yield from ["zoom"] * any(each.zoom.active for each in widgets if isinstance(each, Plot))
        for widget in widgets:
            if isinstance(widget, QDialog) or widget.objectName() in _LESSON_PARTS:
                yield gestures.name_of(widget)

    def _open_window(self):
        self.tally["windows"] += 1
        self.window, self._lingering = MainWindow(), []
        self.window.session.playback.autoplay = self.racing
        messages = self.window.session.messages
        messages.changed.connect(lambda: self.find(*messages.faults[-1:]))
        self.window.show()
        self.settle()

    def _bury_window(self):
        if worker._threads:
            self.find("a thread outlived the window")
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()

    @contextmanager
    def _listening(self):
        def hear_qt(_kind, _context, text):
            if not text.startswith(_PLATFORM_REMARKS):
                self.find(f"Qt warns, {text}\n")

        def hear_warning(message, *_):
            self.find(f"{''.join(traceback.format_stack(limit=6)[:-2])}warning: {message}")

        self._rescue = QTimer(interval=50)  # a key can open a menu that waits for an answer
        self._rescue.timeout.connect(_close_popup)
        hook, handler = sys.excepthook, qInstallMessageHandler(hear_qt)
        sys.excepthook = lambda *error: self.find("".join(traceback.format_exception(*error)))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always")
                warnings.filterwarnings("ignore", module="ziamath|ziafont|importlib")
                warnings.showwarning = hear_warning
                yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            sys.excepthook = hook
            qInstallMessageHandler(handler)

    def _note(self, action, detail=""):
        self.worked[action] += 1
        self._recent.append(f"{self._count}: {action} {detail}")

    def detail(self, detail):
        """Adds to the note of the action under way."""
        self._recent[-1] += "" if detail is None else f" {detail!r}"

    def find(self, *findings):
        """Only the first of each kind is kept."""
        for finding in findings:
            lines = finding.splitlines()  # a traceback goes by where it ends
            kind = "\n".join(lines[-4:]) if "\n" in finding else finding.partition(":")[0]
            if kind not in self.findings:
                document = self.window.session.document
                self.findings[kind] = "\n    ".join(
                    [
                        f"{finding}\n  with seed {self.seed}, on {document.state.name},",
                        f"{_unusual(document.study.settings)}, after",
                        *self._recent,
                    ]
                )
                print(f"\n{self.findings[kind]}", flush=True)

    def report(self):
        return "\n\n".join(self.findings.values())


def _unusual(settings):
    return {name: getattr(settings, name) for name in sorted(settings.differences(Settings()))}


def _close_popup():
    if (popup := QApplication.activePopupWidget()) and popup.objectName() not in _WORKED_POPUPS:
        popup.close()
