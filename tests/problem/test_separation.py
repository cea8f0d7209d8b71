import numpy as np
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from tests.support import exact
from tests.support.tables import logistic_table


def is_reported(fit):
    return (fit.status, fit.optimal_cost, fit.p_values) == ("separated", None, None)


@pytest.mark.parametrize("method", ["newton", "gd", "adam", "sgd", "momentum"])
def test_one_column_separates_completely(method):
    table = logistic_table()
    table["y"] = table["x2"] > np.median(table["x2"])
    fit = rs.fit(table, method=method, iterations=50)
    assert is_reported(fit)
    assert "“x2” separates the classes completely" in fit.notes[0]
    assert rs.fit(table, ridge=1).status == "converged"


@pytest.mark.parametrize("rows", [30, 30_000])
@pytest.mark.parametrize("unit", [1e-20, 1.0, 1e12])
def test_a_slanted_boundary_with_ties_on_it(rows, unit):
    a, b = np.random.default_rng(0).integers(-4, 5, (2, rows)).astype(float)
    a[:4], b[:4] = [1, 1, -2, -2], [-1, -1, 2, 2]
    y = np.where(a + b == 0, np.arange(rows) % 2, a + b > 0)
    assert is_reported(rs.fit({"a": a * unit, "b": b + 2000, "y": y}))


@pytest.mark.parametrize("level", ["a", "z"])
def test_one_rare_level_of_a_large_table(level):
    table = logistic_table(rows=20_000)
    group = np.array(["m", "n"] * 10_000)
    group[7] = level
    fit = rs.fit({"group": group, **table}, features=["x1", "group"])
    assert is_reported(fit)
    assert "“group”" in fit.notes[0]


def test_a_curve_can_separate_what_a_line_cannot():
    x = np.linspace(-2, 2, 41)
    table = {"x": x, "y": abs(x) > 1.05}
    assert rs.fit(table).status == "converged"
    assert is_reported(rs.fit(table, degree=2))


def test_more_terms_than_rows_always_separate():
    assert is_reported(rs.fit(logistic_table(rows=20, features=40)))


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9, 1e12])
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_far_points_are_not_separation(far, scaling):
    table = {"x": [-far, -1, 1, far, -2, 2], "y": [0, 1, 0, 1, 0, 1]}
    fit = rs.fit(table, scaling=scaling)
    assert fit.status == "converged"
    assert_allclose(fit.coefficients, exact.logistic(table, fit.coefficients), atol=1e-10)


def test_the_slightest_overlap_is_not_separation():
    x = np.r_[np.linspace(-1, -0.01, 500), 1e-6, -1e-6, np.linspace(0.01, 1, 500)]
    assert rs.fit({"x": x, "y": np.arange(1002) > 500}).status == "converged"


def test_without_an_intercept_the_boundary_passes_through_zero():
    table = {"x": [1.0, 2, 3, 4], "y": [0, 0, 1, 1]}
    assert rs.fit(table, no_intercept=True).status == "converged"
    assert is_reported(rs.fit({**table, "x": [-2.0, -1, 3, 4]}, no_intercept=True))
