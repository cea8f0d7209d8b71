"""`studio` is the real window, with helpers. A leaked thread or unexpected error fails the test."""

import gc

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QPushButton

from regression_studio.gui import MainWindow
from regression_studio.gui.preferences import HOME_VARIABLE
from regression_studio.gui.session import worker


class Studio:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.window = MainWindow()
        self.session = self.window.session
        self.session.playback.autoplay = False
        self.window.resize(1366, 768)
        self.window.show()
        self.settle()

    def __getitem__(self, name):
        """The widget or action with this object name."""
        found = self.window.findChild(QObject, name)
        assert found is not None, f"nothing is named {name}"
        return found

    @property
    def run(self):
        return self.session.run

    @property
    def settings(self):
        return self.session.study.settings

    @property
    def message(self):
        """What the message bar says, or an empty string."""
        return self["messageLabel"].text()

    @property
    def verdict(self):
        return self["verdictLabel"].text()

    def settle(self):
        self.wait_for(self.window.is_settled)
        QApplication.processEvents()  # Qt sizes a table's scroll bars a turn after it is filled

    def wait_for(self, condition, seconds=30):
        for _ in range(seconds * 500):
            self.qtbot.wait(2)
            if condition():
                return
        pytest.fail("timed out")

    def write(self, text, name="data.csv"):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def open(self, path):
        self.window.open_path(path)
        self.settle()

    def open_columns(self, **columns):
        lines = [columns, *zip(*columns.values(), strict=True)]
        self.open(self.write("".join(",".join(map(str, line)) + "\n" for line in lines)))

    def open_line(self, rows=40, features=1):
        """y = 3 + 2·x1 − x2 + noise. Returns the features, a column each, and y."""
        random = np.random.default_rng(1)
        x = random.uniform(10, 50, (rows, features))
        y = 3 + x @ np.resize([2.0, -1.0], features) + random.normal(0, 4, rows)
        self.open_columns(**{f"x{j + 1}": x[:, j] for j in range(features)}, y=y)
        return x, y

    def open_classes(self, rows=80, features=2):
        """Two overlapping classes. Returns the features, a column each, and y."""
        random = np.random.default_rng(2)
        x = random.normal(0, 1, (rows, features))
        y = (1.5 * x.sum(axis=1) + random.logistic(size=rows) > 0).astype(int)
        self.open_columns(**{f"x{j + 1}": x[:, j] for j in range(features)}, y=y)
        return x, y

    def change(self, **settings):
        self.session.document.change("Test", **settings)
        self.settle()

    def choose(self, name, value):
        """Pick an entry of a drop-down list by its value."""
        box = self[name]
        assert box.isEnabled() and box.position(value) >= 0
        box.setCurrentIndex(box.position(value))
        self.settle()

    def set(self, name, value):
        assert self[name].isEnabled()
        self[name].setValue(value)
        self.settle()

    def click(self, name):
        assert self[name].isEnabled()
        self[name].click()
        self.settle()

    def trigger(self, name):
        assert self[name].isEnabled()
        self[name].trigger()
        self.settle()

    def press(self, text):
        """Click the visible button whose label holds this text."""
        buttons = [b for b in self.window.findChildren(QPushButton) if b.isVisible()]
        matches = [b for b in buttons if text.casefold() in b.text().casefold()]
        assert matches, f"no {text!r} among {[b.text() for b in buttons]}"
        matches[0].click()
        self.settle()

    def view(self, name):
        view = self.window.stage.show_view(name)
        self.settle()
        return view


@pytest.fixture(autouse=True)
def app_folder(tmp_path, monkeypatch):
    """Preferences and recovery files start empty in each test."""
    folder = tmp_path / "app"
    monkeypatch.setenv(HOME_VARIABLE, str(folder))
    return folder


@pytest.fixture
def studio(qtbot, tmp_path):
    studio = Studio(qtbot, tmp_path)
    yield studio
    faults = studio.session.messages.faults
    studio.session.guards.clear()
    assert studio.window.close()
    assert not worker._threads, "a thread outlived the window"
    studio.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert not faults, faults[0]
