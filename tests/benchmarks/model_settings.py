"""Dragging a model's own setting on a classroom table, from the move to the painted frame."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from regression_studio.gui.views.fitting.layers.local_fit import KernelBell, TracedCurve
from tests.benchmarks.driving import Driver
from tests.benchmarks.tables import wave

ROWS, REPEATS = 100, 25


def local_line(x, y, query, bandwidth):
    roots = np.exp(-(((x - query) / x.std(ddof=1) / bandwidth) ** 2) / 4)
    return np.polyfit(x, y, 1, w=roots)


def check_local(driver, x, y):
    problem, bandwidth = driver.session.run.problem, driver.session.run.family.bandwidth
    across, up = driver.drawn_curve()
    line = local_line(x, y, problem.query[0], bandwidth)
    np.testing.assert_allclose(up, np.polyval(line, across), atol=1e-7)
    across, up = driver.stage.view("fit").layer(TracedCurve).curve.item.getData()
    line = local_line(x, y, across[100], bandwidth)
    np.testing.assert_allclose(up[100], np.polyval(line, across[100]), atol=1e-7)


def check_huber(driver, x, y):
    """At the minimum, the clipped residuals pull neither up nor round."""
    delta, line = driver.session.study.settings.delta, np.polyfit(*driver.drawn_curve(), 1)
    pulls = np.clip(y - np.polyval(line, x), -delta, delta)
    np.testing.assert_allclose([pulls.mean(), (pulls * x).mean()], 0, atol=1e-6)


def slid(driver, name, check):
    slider, timings = driver[name], []
    middle = (slider.minimum() + slider.maximum()) // 2
    slider.setSliderDown(True)
    for turn in range(REPEATS):
        study, tick = driver.session.study, middle + 2 * turn - 9
        timings.append(driver.time(lambda tick=tick: slider.setValue(tick)))
        assert driver.session.study is not study
        check()
    slider.setSliderDown(False)
    return timings


def dragged(driver, handle, check):
    plot, handles = driver["fitPlot"], driver.stage.view("fit").layer(KernelBell).handles
    start = plot.mapFromScene(plot.scene_position(handles.xs[handle], handles.ys[handle]))
    surface, timings = plot.viewport(), []
    driver.time(lambda: QTest.mouseMove(surface, start))  # the real pointer arrives late
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=start)
    for turn in range(REPEATS):
        to, study = start + QPoint(5 + 3 * turn, 0), driver.session.study
        timings.append(driver.time(lambda to=to: QTest.mouseMove(surface, to)))
        assert driver.session.study is not study
        check()
    driver.time(lambda: QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=to))
    return timings


def drags():
    """By name, the timings of each."""
    driver, (x, y, table), found = Driver(), wave(ROWS), {}
    driver.show(table, model="huber")
    found["δ's slider"] = slid(driver, "deltaSlider", lambda: check_huber(driver, x, y))
    driver.show(table, model="local")
    found["τ's slider"] = slid(driver, "bandwidthSlider", lambda: check_local(driver, x, y))
    for name, handle in (("The query's handle", 0), ("τ's handle", 1)):
        driver.show(table, model="local")
        found[name] = dragged(driver, handle, lambda: check_local(driver, x, y))
    driver.close()
    return found
