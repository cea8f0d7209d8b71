"""Robust and bootstrap errors, against statsmodels and plain loops."""

import numpy as np
import pytest
import statsmodels.api as sm

import regression_studio as rs
from regression_studio.analysis import bootstrap
from regression_studio.families.registry import FAMILIES
from regression_studio.study.run import solve

ROWS = 120


def table(model="linear"):
    draw, family = np.random.default_rng(5), FAMILIES[model]
    a, b = draw.normal(2, 1, ROWS), draw.normal(size=ROWS)
    if family.scores_each_class:
        y = np.digitize(a - b + 2 * draw.normal(size=ROWS), [1, 3])
        return {"a": a, "b": b, "w": draw.uniform(0.5, 2, ROWS), "y": y}
    mean = family.mean(0.4 * a - 0.5 * b - 0.5)
    y = mean + a * draw.normal(size=ROWS)
    if family.known_dispersion:
        y = 1 * (draw.random(ROWS) < mean) if family.predicts_class else draw.poisson(mean)
    return {"a": a, "b": b, "w": draw.uniform(0.5, 2, ROWS), "y": y}


def fitted(data, **options):
    return rs.fit(data, target="y", features=["a", "b"], **options)


def matrix(data):
    return np.column_stack([np.ones(ROWS), data["a"], data["b"]])


@pytest.mark.parametrize("weights", [None, "w"])
def test_robust_errors_feed_tests_intervals_and_bands(weights):
    data = table()
    fit = fitted(data, errors="robust", weights=weights, predict=[1, 2])
    model = sm.WLS(data["y"], matrix(data), data[weights] if weights else 1.0)
    theirs = model.fit(cov_type="HC3", use_t=True)
    assert fit.standard_errors == pytest.approx(theirs.bse)
    assert fit.p_values == pytest.approx(theirs.pvalues)
    assert np.array(fit.confidence_intervals) == pytest.approx(theirs.conf_int())
    assert fit.mean_interval == pytest.approx(theirs.t_test([1, 1, 2]).conf_int()[0])
    assert "95% prediction interval, robust" in fit.summary()


@pytest.mark.parametrize(
    ("model", "family"), [("logistic", sm.families.Binomial()), ("poisson", sm.families.Poisson())]
)
def test_hc3_of_a_glm_is_that_of_its_last_weighted_fit(model, family):
    data = table(model)
    x = matrix(data)
    glm = sm.GLM(data["y"], x, family).fit(tol=1e-13)
    working = sm.WLS(x @ glm.params + glm.resid_working, x, family.weights(glm.mu)).fit()
    errors = fitted(data, model=model, errors="robust").standard_errors
    assert errors == pytest.approx(working.HC3_se)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"ridge": 3.0}])
@pytest.mark.parametrize("model", FAMILIES)
def test_each_resample_is_the_best_fit_to_its_rows(model, options):
    data = table(model)
    if FAMILIES[model].is_local:  # each row keeps its kernel weight
        options = {**options, "query": {"a": 2, "b": 0}, "bandwidth": 1.5, "scaling": "none"}
    fit = fitted(data, model=model, **options)
    found = bootstrap.bootstrap(fit.run.problem, 12, seed=4)
    drawn = np.random.default_rng(4).integers(ROWS, size=(12, ROWS))
    for rows, coefficients in zip(drawn, found.coefficients, strict=True):
        sample = {name: values[rows] for name, values in data.items()}
        again = fitted(sample, model=model, delta=fit.delta, **options)
        assert coefficients == pytest.approx(np.ravel(again.coefficients), rel=1e-6, abs=1e-8)


def test_a_large_table_is_resampled_alike(monkeypatch):
    expected = fitted(table(), errors="bootstrap", resamples=30).resampled_coefficients
    monkeypatch.setattr(bootstrap, "_MOST_CELLS", 800)
    found = fitted(table(), errors="bootstrap", resamples=30).resampled_coefficients
    assert found == pytest.approx(expected)


def test_bootstrap_errors_are_the_spread_of_the_refits_and_follow_the_seed():
    fit = fitted(table(), errors="bootstrap")
    assert fit.standard_errors == pytest.approx(fit.resampled_coefficients.std(axis=0, ddof=1))
    assert fit.standard_errors == fitted(table(), errors="bootstrap").standard_errors
    assert fit.standard_errors != fitted(table(), errors="bootstrap", seed=1).standard_errors
    study = fit.run.study
    assert solve(study.with_settings(method="gd"), fit.run).covariance is fit.run.covariance
    assert solve(study.with_settings(seed=1), fit.run).covariance is not fit.run.covariance


@pytest.mark.parametrize(("errors", "word"), [("robust", "leverage"), ("bootstrap", "resamples")])
def test_a_level_with_one_row_leaves_no_errors_and_says_why(errors, word):
    data = table() | {"b": ["lone"] + ["usual"] * (ROWS - 1)}
    fit = fitted(data, errors=errors, resamples=200)
    assert fit.standard_errors is fit.confidence_intervals is None
    assert word in " ".join(fit.notes)
    assert fit.aic is not None


@pytest.mark.parametrize("errors", ["robust", "bootstrap"])
def test_dependent_terms_leave_the_others_their_errors(errors):
    data = table()
    fit = rs.fit(data | {"c": 2 * data["a"]}, target="y", features=["a", "b", "c"], errors=errors)
    expected = fitted(data, errors=errors).standard_errors[2]
    assert fit.standard_errors[1:] == [None, pytest.approx(expected), None]


@pytest.mark.parametrize("errors", ["robust", "bootstrap"])
def test_an_exact_fit_has_no_errors_from_its_residuals(errors):
    x = np.arange(6)
    fit = rs.fit({"x": x, "y": x / 3, "sd": x + 1}, uncertainty="sd", errors=errors)
    assert fit.standard_errors is fit.p_values is None
