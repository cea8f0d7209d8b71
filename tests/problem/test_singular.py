import numpy as np
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from regression_studio.explain.notes import notes
from tests.support import exact
from tests.support.tables import linear_table, logistic_table, matrix_of, standardised


def houses(factor=0.09290304, shift=0.0):
    table = linear_table(rows=25, features=2)
    sqft = np.round(table["x1"] * 40)
    return {"sqft": sqft, "sqm": factor * sqft + shift, "age": table["x2"], "y": table["y"]}


@pytest.mark.parametrize("method", ["normal", "newton"])
@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("shift", [0.0, 273.15])
def test_a_dependency_gets_the_least_norm_answer(shift, scaling, method):
    table = houses(shift=shift)
    x = standardised(table) if scaling == "standard" else matrix_of(table)
    fit = rs.fit(table, scaling=scaling, method=method)
    assert fit.rank == 3
    assert_allclose(fit.theta, np.linalg.pinv(x, rcond=1e-11) @ table["y"], rtol=1e-8)


def test_the_dependency_is_named_and_can_be_dropped():
    fit = rs.fit(houses())
    (note,) = [note for note in notes(fit.run) if "singular" in note.text]
    assert "sqm = 0.0929 × sqft." in note.text
    drop, ridge = note.fixes
    assert rs.fit(fit.run.study.with_settings(**drop.changes)).terms == ["intercept", "sqft", "age"]
    assert ridge.changes["ridge"] > 0
    assert "sqm = 0.0929 × sqft + 32." in " ".join(rs.fit(houses(shift=32)).notes)


def test_only_the_dependent_terms_lose_their_standard_errors():
    fit, reduced = rs.fit(houses()), rs.fit(houses(), features=["sqft", "age"])
    assert fit.standard_errors[1:3] == [None, None]
    assert_allclose(fit.standard_errors[::3], reduced.standard_errors[::2], rtol=1e-10)
    assert fit.residual_sd == pytest.approx(reduced.residual_sd, rel=1e-12)


def test_an_example_that_breaks_the_dependency_has_no_interval():
    assert rs.fit(houses(), predict=[1000, 92.90304, 30]).prediction_interval
    assert rs.fit(houses(), predict=[1000, 50, 30]).prediction_interval is None


@pytest.mark.parametrize("factor", [1e-30, 1e-9, 1e9, 1e30])
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_rank_and_fit_do_not_depend_on_units(factor, scaling):
    table = houses(factor)
    table["age"] = table["age"] / factor
    fit = rs.fit(table, scaling=scaling)
    assert fit.rank == 3
    assert_allclose(fit.predict(table), rs.fit(houses()).predict(houses()), rtol=1e-9)


def test_a_spreadsheets_fifteen_digits_are_still_a_dependency():
    table = houses(1 / 10.7639)
    table["sqm"] = np.array([float(f"{value:.15g}") for value in table["sqm"]])
    assert rs.fit(table).rank == 3


def test_rounded_metres_are_fitted_and_named():
    table = houses()
    table["sqm"] = np.round(table["sqm"])
    fit = rs.fit(table)
    assert fit.rank == 4
    assert "sqm ≈ 0.09" in " ".join(fit.notes)


def test_two_dependencies_are_named_apart():
    table = houses()
    table = {**table, "total": table["sqft"] + 2 * table["age"]}
    said = " ".join(rs.fit(table, target="y").notes)
    assert "sqm = 0.0929 × sqft; total = 1 × sqft + 2 × age." in said


@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_a_degree_beyond_the_distinct_values(scaling):
    table = {"x": np.tile([1.0, 2.0, 4.0, 7.0], 5), "y": linear_table(rows=20)["y"]}
    fit = rs.fit(table, degree=6, scaling=scaling)
    assert fit.rank == 4
    assert_allclose(fit.theta, exact.least_squares(table, degree=6, scaling=scaling)[0], rtol=1e-9)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("method", ["normal", "newton"])
@pytest.mark.parametrize("repeated_row", [False, True])
def test_more_terms_than_rows(repeated_row, method, intercept):
    table = linear_table(rows=120, features=250)
    if repeated_row:
        table = {name: np.r_[values[:-1], values[0]] for name, values in table.items()}
    fit = rs.fit(table, scaling="none", method=method, intercept=intercept)
    expected = np.linalg.pinv(matrix_of(table, intercept), rcond=1e-11) @ table["y"]
    assert fit.rank == 120 - repeated_row
    assert_allclose(fit.coefficients, expected, rtol=1e-7, atol=1e-12)
    assert "means nothing" in fit.notes[0]
    assert fit.standard_errors is None


def test_ridge_with_more_terms_than_rows():
    table = linear_table(rows=40, features=220)
    x = standardised(table)
    expected = np.linalg.solve(x.T @ x + np.diag([0] + [3] * 220), x.T @ table["y"])
    for method in ("normal", "newton"):
        assert_allclose(rs.fit(table, ridge=3, method=method).theta, expected, rtol=1e-8)


def test_a_singular_logistic_fit_splits_the_weight():
    table = logistic_table()
    single = rs.fit(table).theta
    fit = rs.fit({"copy": 5 * table["x1"], **table})
    assert_allclose(fit.theta, [single[0], single[1] / 2, single[1] / 2, single[2]], rtol=1e-10)


def test_constant_columns():
    table = {"one": np.ones(60), **linear_table(features=1)}
    left_out, kept = rs.fit(table), rs.fit(table, no_intercept=True)
    assert left_out.terms == ["intercept", "x1"]
    assert "“one” is constant" in " ".join(left_out.notes)
    assert_allclose(kept.coefficients, left_out.coefficients, rtol=1e-12)
    assert kept.theta[0] == pytest.approx(kept.coefficients[0])
    for method in ("normal", "newton", "gd"):
        alone = rs.fit(table, features=["one"], degree=2, ridge=1, method=method).to_dict()
        assert_allclose(alone["coefficients"], [table["y"].mean()])


@pytest.mark.parametrize("ridge", [0, 1])
@pytest.mark.parametrize("scaling", ["standard", "range"])
def test_a_product_that_is_constant_is_not_scaled_up(scaling, ridge):
    a = np.resize([-1.3, 2.7], 30)
    table = {"a": a, "b": 0.7 * a + 1, "y": linear_table(rows=30)["y"]}
    plain = rs.fit(table, scaling=scaling, ridge=ridge)
    fit = rs.fit(table, scaling=scaling, ridge=ridge, degree=2, interactions=True)
    assert_allclose(fit.theta, [*plain.theta, 0], atol=1e-12)


@pytest.mark.filterwarnings("error")
def test_a_dependency_too_large_to_write_down_is_not_blamed_on_the_rows():
    table = linear_table(rows=30, features=1)
    table["x1"][3] = 1e300
    text = " ".join(note.text for note in notes(rs.fit(table, degree=3).run))
    assert "singular" in text and "nan" not in text and "more terms" not in text


def twins():
    x = np.random.default_rng(0).integers(600, 4000, 30).astype(float)
    return {"x": x, "twice": 2 * x, "y": 0.13 * x + linear_table(rows=30, noise=30)["y"]}


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_unscaled_ridge_on_dependent_columns(degree):
    shape = {"degree": degree, "ridge": 1.0, "scaling": "none"}
    theta, cost, _ = exact.least_squares(twins(), **shape)
    fit = rs.fit(twins(), **shape)
    assert np.linalg.norm(fit.theta - theta) < 1e-10 * np.linalg.norm(theta)
    assert_allclose(fit.cost, cost, rtol=1e-10)


@pytest.mark.parametrize("degree", [5, 12])
def test_ridge_that_rounding_would_outweigh_is_refused(degree):
    with pytest.raises(rs.InputError, match="outweigh the ridge penalty"):
        rs.fit(twins(), degree=degree, ridge=1.0, scaling="none")
    assert rs.fit(twins(), degree=degree, ridge=1.0).status == "solved"


@pytest.mark.parametrize("degree", [3, 6])
def test_least_norm_on_few_unscaled_dates_never_alters_the_fit(degree):
    random = np.random.default_rng(1)
    for rows in range(4, 14):
        day = 2020 + np.arange(rows) % 5 * 17 / 366
        table = {
            "day": day,
            "next": day + 1,
            "b": random.normal(size=rows),
            "y": random.normal(size=rows),
        }
        options = {"degree": degree, "interactions": True}
        try:
            unscaled = rs.fit(table, scaling="none", **options).predict(table)
        except rs.InputError as refusal:
            assert "Scale the features" in str(refusal)
        else:
            assert_allclose(unscaled, rs.fit(table, **options).predict(table), atol=1e-5)
