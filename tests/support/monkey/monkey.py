"""Chooses each action, waits for the window, and keeps what went wrong."""

import faulthandler
import gc
import re
import sys
import time
import traceback
import warnings
from collections import Counter, deque
from contextlib import contextmanager
from random import Random

from PySide6.QtCore import QEvent, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QGraphicsView, QMenu

from regression_studio.gui import MainWindow
from regression_studio.gui.session import worker
from regression_studio.gui.views.registry import view_names
from tests.support.monkey import checks, gestures
from tests.support.monkey.files import write_files

_HANG_SECONDS = 90
_SIZES = ((1366, 768), (1366, 768), (1024, 640), (910, 470), (1700, 1000))
_SETTINGS = {
    "method": (None, "gd", "gd", "sgd", "momentum", "adam", "newton"),
    "alpha": (None, None, 1e-9, 0.1, 1.9, 30.0, 1e200),
    "iterations": (0, 1, 2, 40, 1500),
    "degree": (1, 1, 2, 3, 9),
    "interactions": (False, False, True),
    "intercept": (True, True, False),
    "ridge": (0.0, 0.0, 1e-12, 1.0, 1e12),
    "scaling": ("standard", "range", "none"),
    "validation": (0.0, 0.0, 0.3, 0.9),
    "damped": (True, False),
}
_OFFSCREEN_REMARKS = "This plugin does not support"


class Monkey:
    """With `racing` it also acts part-way through the window's work, which no seed can repeat."""

    def __init__(self, seed, folder, *, racing=False):
        self.seed, self.folder, self.racing = seed, folder, racing
        self.findings = {}
        self.tally = Counter()
        self.worked = Counter()
        self._recent = deque(maxlen=15)
        self._count = 0
        write_files(folder)

    def run(self, actions):
        with self._listening():
            self._open_window()
            for self._count in range(actions):
                faulthandler.dump_traceback_later(2 * _HANG_SECONDS, exit=True, file=sys.__stderr__)
                self._step(Random(f"{self.seed} {self._count}"))
            self._settle()
            self.window.session.guards.clear()
            self.window.close()
            self._bury_window()

    def _step(self, random):
        self._rescue.start()
        self._act(random)
        self._rescue.stop()
        _close_popup()
        if random.random() < 0.3 and self.window.isVisible():
            if self.racing:
                until = time.monotonic() + random.choice([0, 0.002, 0.02])
                self._wait_for(lambda: time.monotonic() > until)
        else:
            self._settle()
            if self.window.isVisible():
                self._check(random)
        if not self.window.isVisible():
            self._bury_window()
            self._open_window()

    def _act(self, random):
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        modal, luck = QApplication.activeModalWidget(), random.random()
        modal = modal or next((each for each in dialogs if each.objectName() == "viewPicker"), None)
        if isinstance(modal, QFileDialog):
            self._answer(modal, random)
        elif modal or (dialogs and luck < 0.45):
            dialog = modal or random.choice(dialogs)
            if random.random() < 0.2:
                self._note(f"close {gestures.name_of(dialog)}")
                dialog.close()
            else:
                self._work_control(dialog, random)
        elif (luck := random.random()) < 0.04:
            self._note("open", path := self._any_file(random))
            self.window.open_path(path)
        elif luck < 0.05:
            self._note("resize", size := random.choice(_SIZES))
            self.window.resize(*size)
        elif luck < 0.15:
            self._stir(random)
        elif luck < 0.18:
            self._interrupt_a_drag(random)
        elif luck < 0.27:
            self._note("show", name := random.choice(view_names()))
            self.window.stage.pick(name)
        elif luck < 0.45:
            self._work_menu(random)
        else:
            self._work_control(self.window, random)

    def _stir(self, random):
        """Several settings at once, since one control at a time seldom reaches odd mixtures."""
        names = random.sample(sorted(_SETTINGS), 3)
        changes = {name: random.choice(_SETTINGS[name]) for name in names}
        self._note("change", changes)
        self.window.session.document.change("Stir", **changes)

    def _interrupt_a_drag(self, random):
        """By a keyboard shortcut, whose effect has arrived before the drag goes on."""
        actions = [each for each in self.window.actions() if each.shortcut().count()]
        actions = [each for each in actions if each.isEnabled() and "…" not in each.text()]
        plots = [each for each in self.window.findChildren(QGraphicsView) if each.isVisible()]
        if plots:
            plot, action = random.choice(plots), random.choice(actions)
            self._note("interrupted drag", f"of {gestures.name_of(plot)} by {action.text()}")
            gestures.drag_during(plot, random, lambda: (action.trigger(), self._settle()))

    def _least_worked(self, names, random):
        """A position among `names`. What has been worked least is the likeliest."""
        shares = Counter(names)
        weights = [1 / shares[name] / (1 + self.worked[name]) ** 0.5 for name in names]
        return random.choices(range(len(names)), weights)[0]

    def _work_menu(self, random):
        """The entries of a long list count as one, so that they do not crowd out the rest."""
        items, names = gestures.leaves(self.window.menuBar()), []
        for item in items:
            menu = item.parent()
            listed = isinstance(menu, QMenu) and len(menu.actions()) > 15
            names.append(f"menu {menu.title() if listed else item.objectName() or item.text()}")
        position = self._least_worked(names, random)
        self._note(names[position], items[position].text())
        items[position].trigger()

    def _work_control(self, window, random):
        if found := gestures.controls(window):
            names = [f"{act.__name__} {gestures.name_of(widget)}" for widget, act in found]
            position = self._least_worked(names, random)
            widget, act = found[position]
            self._note(names[position])
            window.activateWindow()
            detail = act(widget, random)
            self._recent[-1] += "" if detail is None else f" {detail!r}"

    def _any_file(self, random, pattern="*.*"):
        paths = sorted(self.folder.glob(pattern))
        return random.choice([*paths, self.folder / "absent.csv"])

    def _answer(self, dialog, random):
        """Always with a path inside the folder."""
        suffix = random.choice(re.findall(r"\*(\.\w+)", " ".join(dialog.nameFilters())) or [""])
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / (random.choice(["out", "out", "a&b {0}", "absent/out"]) + suffix)
        else:
            path = self._any_file(random, random.choice(["*.*", f"*{suffix}"]))
        cancel = random.random() < 0.15
        self._note(f"answer {dialog.windowTitle()}", "Cancel" if cancel else path.name)
        if not cancel:
            dialog.fileSelected.emit(str(path))
        dialog.done(QDialog.DialogCode.Rejected if cancel else QDialog.DialogCode.Accepted)

    def _settle(self):
        """Playback is hurried. In a race, work that is meant to take long is cancelled."""
        session, began = self.window.session, time.monotonic()

        def settled():
            if session.playback.playing:
                session.playback.speed *= 4
            if self.racing and self._is_lengthy() and time.monotonic() - began > 0.3:
                self.tally["cancelled"] += 1
                session.cancel()
            return self.window.is_settled() or not self.window.isVisible()

        self._wait_for(settled)
        session.playback.speed = 1.0

    def _is_lengthy(self):
        session = self.window.session
        terms = session.run.problem.design.term_count if session.run else 0
        timing = "timing" in self.window.stage.visible_names()
        return session.tasks and (timing or terms > 150 or session.chosen.iterations > 5000)

    def _wait_for(self, condition):
        deadline, calm = time.monotonic() + _HANG_SECONDS, 0
        while calm < 2:  # a layout that changes asks for another pass
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if condition() else 0
            if not calm:
                time.sleep(0.002)
            if time.monotonic() > deadline:
                self._find(f"it hangs: {[task.doing for task in self.window.session.tasks]}")
                raise TimeoutError(self.report())

    def _check(self, random):
        window = self.window
        self.tally["checks"] += 1
        found = [*checks.check_texts(window), *checks.check_fit(window), *checks.check_pins(window)]
        if random.random() < 0.2:
            self.tally["views compared"] += 1
            name = random.choice(window.stage.visible_names())
            found += checks.check_view(window, name, self._wait_for)
        for finding in found:
            self._find(finding)

    def _open_window(self):
        self.tally["windows"] += 1
        self.window = MainWindow()
        self.window.session.playback.autoplay = self.racing
        messages = self.window.session.messages
        messages.changed.connect(lambda: [self._find(fault) for fault in messages.faults[-1:]])
        self.window.show()
        self._settle()

    def _bury_window(self):
        if worker._threads:
            self._find("a thread outlived the window")
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()

    @contextmanager
    def _listening(self):
        def hear_qt(_kind, _context, text):
            if not text.startswith(_OFFSCREEN_REMARKS):
                self._find(f"Qt warns, {text}\n")

        def hear_warning(message, *_):
            self._find(f"{''.join(traceback.format_stack(limit=6)[:-2])}warning: {message}")

        self._rescue = QTimer(interval=50)  # a key can open a menu that waits for an answer
        self._rescue.timeout.connect(_close_popup)
        hook, handler = sys.excepthook, qInstallMessageHandler(hear_qt)
        sys.excepthook = lambda *error: self._find("".join(traceback.format_exception(*error)))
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

    def _find(self, finding):
        """Only the first of each kind is kept."""
        kind = finding if "\n" in finding else finding.partition(":")[0]
        if kind not in self.findings:
            actions = "\n".join(f"    {action}" for action in self._recent)
            table = self.window.session.document.state.name
            self.findings[kind] = (
                f"{finding}\n  with seed {self.seed}, on {table}, after\n{actions}"
            )
            print(f"\n{self.findings[kind]}", flush=True)

    def report(self):
        return "\n\n".join(self.findings.values())


def _close_popup():
    if (popup := QApplication.activePopupWidget()) and popup.objectName() != "viewPicker":
        popup.close()
