from contextlib import contextmanager

import pytest

from regression_studio.gui import MainWindow
from regression_studio.gui.preferences import preferences


@pytest.fixture
def start(qtbot):
    @contextmanager
    def start(*, screenshot=False):
        window = MainWindow()
        qtbot.addWidget(window)
        window.session.playback.autoplay = not screenshot
        window.show()
        try:
            yield window
        finally:
            assert window.close()

    return start


def rearrange(window):
    window.docks.data.hide()
    window.stage.moveSplitter(window.stage.height() // 2, 1)
    window.session.theme.set_dark(True)


def arrangement(window):
    return window.docks.data.isVisible(), window.stage.shares["rows"], window.session.theme.dark


def test_the_layout_is_remembered_and_can_be_reset(start):
    with start() as window:
        usual = arrangement(window)
        rearrange(window)
        window.projector.set_active(True)
    with start() as window:
        assert arrangement(window) == (False, pytest.approx(50, abs=1), True)
        assert window.docks.settings.isVisible() and not window.isFullScreen()
        window.reset_layout()
        assert arrangement(window)[:2] == usual[:2]


def test_a_screenshot_neither_uses_nor_changes_it(start):
    with start() as window:
        usual = arrangement(window)
        rearrange(window)
    kept = preferences().value("layout")
    with start(screenshot=True) as window:
        assert arrangement(window) == usual
    assert preferences().value("layout") == kept


def test_a_damaged_layout_is_passed_over(start):
    preferences().setValue("layout", '{"geometry": 3')
    with start() as window:
        assert window.docks.data.isVisible()
