import numpy as np
import pytest
import statsmodels.api as sm

import regression_studio as rs
from regression_studio.analysis.diagnostics import influence, normal_quantiles, residuals


def diagnose(table, **options):
    run = rs.fit(table, **options).run
    found = residuals(run.problem, run.final.estimate, run.selection.training)
    return found, influence(run.problem, found)


@pytest.mark.parametrize("rows", [50, 60_000])
def test_linear_diagnostics_agree_with_statsmodels(rows):
    a, b, noise = np.random.default_rng(0).normal(size=(3, rows))
    y = a - b**2 + noise
    found, pull = diagnose({"a": a, "b": b, "y": y}, degree=2)
    fit = sm.OLS(y, sm.add_constant(np.c_[a, b, a**2, b**2])).fit()
    wanted = fit.get_influence()
    np.testing.assert_allclose(found.values, fit.resid, atol=1e-10)
    np.testing.assert_allclose(pull.leverage, wanted.hat_matrix_diag, rtol=1e-9)
    np.testing.assert_allclose(pull.standardised, wanted.resid_studentized_internal, atol=1e-9)
    np.testing.assert_allclose(pull.cooks_distance, wanted.cooks_distance[0], rtol=1e-6)
    contour = pull.residual_at(pull.cooks_distance[3], pull.leverage[3:4])
    assert contour == pytest.approx(abs(pull.standardised[3]))


def test_logistic_diagnostics_agree_with_statsmodels():
    random = np.random.default_rng(1)
    a, b = random.normal(size=(2, 120))
    y = (a - b + random.logistic(size=120) > 0).astype(float)
    found, pull = diagnose({"a": a, "b": b, "y": y})
    fit = sm.GLM(y, sm.add_constant(np.c_[a, b]), sm.families.Binomial()).fit(tol=1e-14)
    wanted = fit.get_influence()
    np.testing.assert_allclose(found.fitted, fit.fittedvalues, rtol=1e-8)
    np.testing.assert_allclose(found.values, fit.resid_deviance, rtol=1e-8)
    np.testing.assert_allclose(pull.leverage, wanted.hat_matrix_diag, rtol=1e-6)
    np.testing.assert_allclose(pull.cooks_distance, wanted.cooks_distance[0], rtol=1e-6)


def test_leverage_under_ridge_is_the_diagonal_of_its_hat_matrix():
    a, b, y = np.random.default_rng(2).normal(size=(3, 20))
    x = sm.add_constant(np.c_[a, b])
    hat = x @ np.linalg.solve(x.T @ x + np.diag([0, 9, 9]), x.T)
    _, pull = diagnose({"a": a, "b": b, "y": y}, ridge=9, scaling="none")
    np.testing.assert_allclose(pull.leverage, hat.diagonal())


def test_a_repeated_column_changes_nothing():
    a, y = np.random.default_rng(3).normal(size=(2, 20))
    once, twice = diagnose({"a": a, "y": y})[1], diagnose({"a": a, "b": 3 * a, "y": y})[1]
    np.testing.assert_allclose(twice.cooks_distance, once.cooks_distance)


def test_exact_fits_and_self_predicting_rows_have_no_distance():
    a, y = np.random.default_rng(4).normal(size=(2, 20))
    assert diagnose({"a": a, "y": 0.1 * a + 7})[1] is None
    assert diagnose({"a": a[:3], "y": y[:3]}, degree=5)[1] is None
    _, pull = diagnose({"a": a, "alone": np.arange(20) == 4, "y": y})
    assert np.flatnonzero(np.isnan(pull.cooks_distance)).tolist() == [4]


@pytest.mark.parametrize("count", [30, 50_000])
def test_normal_quantiles_agree_with_statsmodels(count):
    values = np.random.default_rng(5).standard_t(4, count)
    found, wanted = normal_quantiles(values), sm.ProbPlot(values)
    ranks = np.searchsorted(wanted.sample_quantiles, found.observed)
    np.testing.assert_allclose(found.normal, wanted.theoretical_quantiles[ranks], atol=1e-12)
    assert np.array_equal(values[found.positions], found.observed)
    assert len(ranks) <= 2000 and {*range(30), count - 1} <= set(ranks)
    upper_quartile = found.intercept + 0.6744897501960817 * found.slope
    assert upper_quartile == pytest.approx(np.quantile(values, 0.75))
