"""From a control to the painted frame, with the fit, the cost and the landscape on show."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from regression_studio.study.samples import sample_study
from tests.benchmarks.driving import Driver
from tests.benchmarks.tables import problem, wave

REPEATS = 25


def check_line(driver, ridge=0.0):
    """The line on the plot against the closed form, for one standardised feature."""
    x, y = (column.values for column in driver.session.study.table.columns)
    slope = np.cov(x, y)[0, 1] / x.var(ddof=1) / (1 + ridge / (len(x) - 1))
    across, up = driver.drawn_curve()
    np.testing.assert_allclose(up, y.mean() + slope * (across - x.mean()), atol=1e-4)


def new_alpha(driver, turn):
    alpha, box = 0.1 + 0.01 * turn, driver["alphaBox"]
    timing = driver.time(lambda: box.setValue(alpha))
    assert driver.session.run.alpha == alpha
    check_line(driver)
    return timing


def new_ridge(driver, turn):
    ridge, box = driver.session.study.table.row_count / (turn + 2), driver["ridgeBox"]
    timing = driver.time(lambda: box.setValue(ridge))
    check_line(driver, ridge)
    return timing


def new_scaling(driver, turn):
    timing = driver.time(driver["scalingToggle"].toggle)
    assert (driver.session.run.settings.scaling == "none") == (turn % 2 == 0)
    check_line(driver)
    return timing


def playback_frame(driver, turn):
    timing = driver.time(lambda: driver.session.playback.seek(turn))
    x, y = (column.values for column in driver.session.study.table.columns)
    across, up = driver.drawn_curve()
    # With one standardised feature, each parameter closes a fixed share of its gap at each step.
    level, tilt = 1 - 0.9**turn, 1 - (1 - 0.1 * (len(x) - 1) / len(x)) ** turn
    slope = np.cov(x, y)[0, 1] / x.var(ddof=1)
    np.testing.assert_allclose(up, level * y.mean() + tilt * slope * (across - x.mean()), atol=1e-9)
    return timing


def dragged_point(driver):
    driver.time(driver["editPointsButton"].click)
    plot, before = driver["fitPlot"], driver.session.study.table
    first = QPointF(*(column.values[0] for column in before.columns))
    start, surface = plot.mapFromScene(plot.view_box.mapViewToScene(first)), plot.viewport()
    QTest.mouseMove(surface, start)
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=start)
    timings = []
    for turn in range(REPEATS):
        to, study = start + QPoint(10 + turn, 10 + turn % 5), driver.session.study
        driver.wait(0.02)
        timings.append(driver.time(lambda to=to: QTest.mouseMove(surface, to)))
        assert driver.session.study.table is not study.table
        check_line(driver)
    driver.time(lambda: QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=to))
    return timings


def controls(rows):
    """By name, the timings of each control under gradient descent."""
    driver, table, found = Driver(), wave(rows)[2], {}
    steps = {
        "New α": new_alpha,
        "New λ": new_ridge,
        "New scaling": new_scaling,
        "Playback frame": playback_frame,
    }
    for name, step in steps.items():
        driver.show(table, method="gd", alpha=0.1)
        assert {"fit", "cost", "landscape"} <= set(driver.stage.visible_names())
        found[name] = [step(driver, turn) for turn in range(1 + REPEATS)[step is new_alpha :]]
    driver.show(table, method="gd", alpha=0.1)
    found["Dragged point"] = dragged_point(driver)
    driver.close()
    return found


def dragged_lasso():
    """By the view that keeps up, the timings of a drag of λ₁ on the wheat sample."""
    driver, found = Driver(), {}
    for view, name in (("fit", "lassoSlider"), ("penalty", "penaltySlider")):
        driver.time(lambda: driver.session.document.open(sample_study("wheat")))
        driver.time(lambda view=view: driver.stage.show_view(view))
        *x, y = (column.values for column in driver.session.study.table.columns)
        x, slider, found[view] = (
            ((x - np.mean(x, 1, keepdims=True)) / np.std(x, 1, ddof=1, keepdims=True)).T,
            driver[name],
            [],
        )
        slider.setSliderDown(True)
        for tick in range(slider.maximum() - 3, slider.maximum() - 3 * REPEATS, -3):
            found[view].append(driver.time(partial(slider.setValue, tick)))
            theta, lasso = driver.session.frame.theta[1:], driver.session.run.settings.lasso
            pulls = (y - x @ theta) @ x
            np.testing.assert_allclose(pulls[theta != 0], lasso * np.sign(theta[theta != 0]), 1e-6)
            assert abs(pulls).max() <= lasso * (1 + 1e-6)
        slider.setSliderDown(False)
    driver.close()
    return found


def wide_ridge(rows, features):
    """With several features a new λ moves every point, since each is adjusted for the others."""
    driver, (x, y, table), timings = Driver(), problem(rows, features), []
    driver.show(table, method="gd", alpha=0.1)
    x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    box, gram, moments = driver["ridgeBox"], x.T @ x, x.T @ y
    for ridge in rows / np.arange(2, 11):
        timings.append(driver.time(lambda ridge=ridge: box.setValue(ridge)))
        theta = np.linalg.solve(gram + ridge * np.eye(features), moments)
        np.testing.assert_allclose(driver.session.frame.theta[1:], theta, atol=1e-4)
    driver.close()
    return timings


def degrees(rows, changes):
    """For each change of degree, its timings and the curve drawn. Each is on a new Table."""
    driver, found = Driver(), []
    box = driver["degreeBox"]
    for old, new in changes:
        timings = []
        for _ in range(7):
            driver.show(wave(rows)[2], degree=old)
            timings.append(driver.time(lambda new=new: box.setValue(new)))
        assert {"fit", "cost", "residuals", "equation"} <= set(driver.stage.visible_names())
        (x, y, _), (across, up) = wave(rows), driver.drawn_curve()
        residuals = driver.stage.view("residuals").plots["residuals"].points.cloud.y
        np.testing.assert_allclose(residuals, y - np.interp(x, across, up), atol=0.01)
        found.append((timings, (across, up)))
    driver.close()
    return found
