import math

import pytest
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication

from regression_studio.gui.plotting.plot import Plot


@pytest.fixture
def plot(studio, qtbot):
    plot = Plot(studio.session.theme)
    qtbot.addWidget(plot)
    plot.resize(400, 300)
    plot.show()
    return plot


def labels(axis, low, high, pixels=250):
    ((spacing, values),) = axis.ticks(low, high, pixels)
    return axis.tickStrings(values, 1, spacing)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (250, 6000, "500 1000 2000 5000"),
        (9e8, 6e10, "1e9 2e9 5e9 1e10 2e10 5e10"),
        (5, 2e5, "10 100 1,000 10,000 100,000"),
        (0.29, 0.71, "0.3 0.4 0.5 0.6 0.7"),
        (1e-11, 1e6, "1e−10 1e−5 1 1e5"),
        (2.91e300, 3.29e300, "3e300 3.1e300 3.2e300"),
    ],
)
def test_a_log_axis_marks_round_numbers_in_one_spelling(plot, low, high, expected):
    plot.y_axis.set_scale(log=True)
    assert labels(plot.y_axis, math.log10(low), math.log10(high), 200) == expected.split()


def test_any_log_axis_has_ticks_that_say_where_they_are(plot):
    plot.y_axis.set_scale(log=True)
    for low in (-300.2, -4.31, 0.0, 0.31, 2.99, 6.5, 12.71):
        for length in (1e-6, 0.1, 0.79, 0.8, 1.0, 2.2, 3.99, 4.0, 9.0):
            ((_, values),) = plot.y_axis.ticks(low, low + length, 200)
            texts = labels(plot.y_axis, low, low + length, 200)
            read = [math.log10(float(t.replace(",", "").replace("−", "-"))) for t in texts]
            assert len(values) >= 2 and read == pytest.approx(values, abs=1e-10)
            assert max(map(len, texts)) <= 14


def test_a_short_axis_still_shows_its_scale(plot):
    assert labels(plot.y_axis, -0.45, 0.45, 60) == ["−0.4", "−0.2", "0.0", "0.2", "0.4"]


def test_wide_labels_get_their_room_before_anything_is_painted(plot):
    plot.set_titles("x", "y")
    plot.set_spans((0, 1), (-150_000, 150_000))
    axis = plot.y_axis
    widest = QFontMetricsF(axis.style["tickFont"]).horizontalAdvance("−100,000")
    assert axis.minimumWidth() >= widest + 0.8 * axis.label.boundingRect().height()


def test_an_axis_whose_labels_depend_on_its_room_comes_to_rest(plot):
    """As with equal scales: long labels narrow the plot, which then wants short ones."""
    sizes = []

    def follow_size():
        sizes.append(width := plot.view_box.width())
        if len(sizes) < 50:
            plot.set_spans((0, 1), (0, 5e6 if width > plot.width() - 45 else 5))

    plot.view_box.sigResized.connect(follow_size)
    plot.resize(420, 300)
    for _ in range(60):
        QApplication.processEvents()
    assert 1 < len(sizes) < 10
