"""The exact solution against 600-digit arithmetic, on the kinds of data that break others."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from tests.support import exact
from tests.support.tables import linear_table, logistic_table, matrix_of


def curve(x, offset=0.0, noise=0.1, seed=0):
    u = (x - x.min()) / np.ptp(x)
    return {
        "x": x,
        "y": offset + np.sin(4 * u) + np.random.default_rng(seed).normal(0, noise, len(x)),
    }


def huge_residuals(repeats=1):
    """A quintic whose coefficients are all exactly 1, under residuals that dwarf it."""
    x = np.arange(21.0)
    sixth_difference = np.convolve(np.arange(15.0) % 4 - 1.0, [1, -6, 15, -20, 15, -6, 1])
    y = np.polyval(np.ones(6), x) + 1e6 * sixth_difference
    return {"x": np.tile(x, repeats), "y": np.tile(y, repeats)}


UNIFORM = np.random.default_rng(1).uniform(1, 9, 40)
HARD = {
    "calendar years": (curve(np.arange(1980.0, 2021.0)), 10),
    "Unix times": (curve(1.7e9 + 3600 * UNIFORM), 4),
    "tiny units": (curve(UNIFORM * 1e-30), 3),
    "huge units": (curve(UNIFORM * 1e30), 3),
    "offset target": (curve(UNIFORM, offset=1e12), 3),
    "skewed, degree 20": (curve(np.exp(UNIFORM / 2)), 20),
    "nearly exact": (curve(UNIFORM, noise=1e-9), 14),
    "huge residuals": (huge_residuals(), 5),
}


@pytest.mark.parametrize("method", ["normal", "newton"])
@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("kind", HARD)
def test_hard_polynomials_keep_their_digits(kind, scaling, method):
    table, degree = HARD[kind]
    coefficients, cost, errors = exact.least_squares(table, degree=degree)
    fit = rs.fit(table, degree=degree, scaling=scaling, method=method)
    assert fit.rank == degree + 1
    assert_allclose(fit.coefficients, coefficients, rtol=1e-13)
    assert_allclose(fit.cost, cost, rtol=1e-12)
    assert_allclose(fit.standard_errors, errors, rtol=1e-10)


@pytest.mark.parametrize("powers", ["scaled", "raw"])
@pytest.mark.parametrize("scaling", ["standard", "range", "none"])
@pytest.mark.parametrize("ridge", [1e-6, 10.0])
@pytest.mark.parametrize("kind", ["calendar years", "tiny units", "huge units", "offset target"])
def test_ridge_on_hard_polynomials(kind, ridge, scaling, powers):
    table, degree = HARD[kind]
    shape = {"degree": min(degree, 6), "scaling": scaling, "powers": powers, "ridge": ridge}
    theta, cost, _ = exact.least_squares(table, **shape)
    fit = rs.fit(table, **shape)
    assert_allclose(fit.theta, theta, rtol=1e-9)
    assert_allclose(fit.cost, cost, rtol=1e-10)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("ridge", [0.0, 2.0])
@pytest.mark.parametrize("powers", ["scaled", "raw"])
@pytest.mark.parametrize("scaling", ["standard", "range", "none"])
def test_theta_follows_the_scaling_conventions(scaling, powers, ridge, intercept):
    table = linear_table(rows=30, features=2)
    shape = {"degree": 3, "interactions": True, "scaling": scaling, "powers": powers}
    shape |= {"ridge": ridge, "intercept": intercept}
    assert_allclose(rs.fit(table, **shape).theta, exact.least_squares(table, **shape)[0], rtol=1e-9)


def test_high_degree_through_the_origin():
    table, _ = HARD["calendar years"]
    coefficients, _, errors = exact.least_squares(table, degree=8, intercept=False)
    fit = rs.fit(table, degree=8, no_intercept=True)
    assert_allclose(fit.coefficients, coefficients, rtol=1e-13)
    assert_allclose(fit.standard_errors, errors, rtol=1e-10)


@pytest.mark.parametrize("gap", [1e-4, 1e-8, 1e-11])
def test_nearly_dependent_columns_are_fitted(gap):
    table = linear_table(features=2)
    table["x2"] = 3 * table["x1"] + gap * table["x2"]
    fit = rs.fit(table, target="y")
    assert fit.rank == 3
    assert_allclose(fit.coefficients, exact.least_squares(table)[0], rtol=1e-12)


def test_a_large_table_is_refined_when_it_needs_to_be():
    assert_allclose(rs.fit(huge_residuals(2000), degree=5).coefficients, np.ones(6), rtol=1e-12)


@pytest.mark.parametrize("noise", [1.0, 1e-6])
@pytest.mark.parametrize("gap", [1.0, 1e-4])
def test_tall_tables_in_blocks(noise, gap):
    table = linear_table(rows=40_000, features=4, noise=noise)
    table["x4"] = table["x1"] + gap * table["x4"]
    x = matrix_of(table)
    x[:, 4] -= x[:, 1]  # the same model, on columns that numpy can solve accurately
    coefficients, squares, *_ = np.linalg.lstsq(x, table["y"])
    coefficients[1] -= coefficients[4]
    fit = rs.fit(table)
    assert_allclose(fit.coefficients, coefficients, rtol=1e-8)
    assert_allclose(fit.cost, squares[0] / (2 * len(x)), rtol=1e-7)


def test_predictions_do_not_go_through_the_original_units():
    years = np.arange(2000.0, 2021.0)
    fit = rs.fit({"year": years, "y": (years - 2010) ** 9}, degree=9, scaling="none")
    assert_allclose(fit.predict({"year": [2016.5]}), 6.5**9, rtol=1e-12)
    assert any("too sensitive to copy" in note for note in fit.notes)


def test_coefficients_beyond_floats_are_absent_but_predictions_hold():
    table = curve(UNIFORM * 1e-30)
    fit, plain = rs.fit(table, degree=12), rs.fit(curve(UNIFORM), degree=12)
    assert fit.coefficients[-1] is None
    assert_allclose(fit.predict({"x": [5e-30]}), plain.predict({"x": [5.0]}), rtol=1e-10)
    assert any("out of range" in note for note in fit.notes)


@pytest.mark.parametrize("ridge", [0.0, 1.0])
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_logistic_on_calendar_years(scaling, ridge):
    table = logistic_table(rows=80, features=1)
    table["x1"] = np.round(table["x1"] / table["x1"].std() * 10) + 2000
    shape = {"degree": 4, "scaling": scaling, "ridge": ridge}
    fit = rs.fit(table, **shape)
    assert fit.status == "converged"
    assert_allclose(fit.theta, exact.logistic(table, fit.theta, **shape), rtol=1e-8)


@pytest.mark.parametrize("ridge", [0, 1e-6, 100])
@pytest.mark.parametrize(
    "x",
    [1.7e9 + UNIFORM[:6].round(2) * 100, 2000.0 + np.arange(12) % 4, UNIFORM[:6] * 400],
    ids=["Unix times", "four years", "house sizes"],
)
def test_the_size_of_theta_on_raw_powers_of_few_values(x, ridge):
    table, shape = curve(x), {"degree": 10, "scaling": "none", "ridge": ridge}
    theta, cost, _ = exact.least_squares(table, **shape)
    fit = rs.fit(table, **shape)
    assert_allclose(fit.theta, theta, rtol=1e-9)
    assert_allclose(fit.cost, cost, rtol=1e-9, atol=1e-28)
