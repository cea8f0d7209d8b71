"""Every statistic against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.metrics import accuracy_score, roc_auc_score

import regression_studio as rs
from regression_studio.explain.coefficients import (
    coefficient_columns,
    fit_statistics,
    reason_for_dash,
)
from tests.support.tables import linear_table, logistic_table, matrix_of, run_of


def statistics(run):
    return {each.key: each.value for each in fit_statistics(run)}


def check_table(run, reference):
    columns = {column.key: column.values for column in coefficient_columns(run)}
    expected = [reference.params, reference.bse, reference.tvalues, reference.pvalues]
    keys = ["coefficient", "standard_error", "statistic", "p", "lower", "upper"]
    assert_allclose([columns[key] for key in keys], [*expected, *reference.conf_int().T], rtol=1e-8)
    return columns


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("intercept", [True, False])
def test_linear_statistics(seed, intercept):
    table = linear_table(seed, rows=20 + 30 * seed, noise=3)
    x = matrix_of(table, intercept)
    reference = sm.OLS(table["y"], x).fit()
    fit = rs.fit(table, scaling="none", intercept=intercept, predict=[10, 20, 30])
    inflation = check_table(fit.run, reference)["vif"]
    for j in range(intercept, x.shape[1]):
        explained = sm.OLS(x[:, j], np.delete(x, j, axis=1)).fit().rsquared
        assert inflation[j] == pytest.approx(1 / (1 - explained))
    assert statistics(fit.run) == pytest.approx(
        {
            "r_squared": reference.rsquared,
            "adjusted_r_squared": reference.rsquared_adj,
            "residual_sd": reference.scale**0.5,
            "f": reference.fvalue,
            "f_p_value": reference.f_pvalue,
            "aic": reference.aic,
            "bic": reference.bic,
            "cost": reference.ssr / (2 * reference.nobs),
            "deviance": reference.ssr,
            "null_deviance": reference.ess + reference.ssr,
            "residual_df": reference.df_resid,
            "condition_number": reference.condition_number,
        },
        rel=1e-8,
        abs=0,
    )
    predicted = reference.get_prediction([[1] * intercept + [10, 20, 30]])
    assert_allclose(fit.prediction_interval, predicted.conf_int(obs=True)[0])
    assert_allclose(
        np.ravel(fit.run.inference.band(fit.example.rows, False)), predicted.conf_int()[0]
    )


@pytest.mark.parametrize("seed", range(4))
def test_logistic_statistics(seed):
    table = logistic_table(seed)
    table["x1"], table["x2"] = np.round(table["x1"] / 10), np.round(table["x2"] / 10)  # with ties
    x, y = matrix_of(table), table["y"]
    model = sm.GLM(y, x, sm.families.Binomial())
    reference = model.fit(model.fit().params)  # its standard errors lag one iteration behind
    fit = rs.fit(table, scaling="none", predict=[3, 2])
    assert_allclose(check_table(fit.run, reference)["odds_ratio"], np.exp(reference.params))
    probabilities = np.round(reference.fittedvalues, 12)
    assert statistics(fit.run) == pytest.approx(
        {
            "accuracy": accuracy_score(y, probabilities >= 0.5),
            "auc": roc_auc_score(y, probabilities),
            "log_loss": -reference.llf / len(y),
            "aic": reference.aic,
            "bic": reference.bic_llf,
            "cost": -reference.llf / len(y),
            "deviance": reference.deviance,
            "null_deviance": reference.null_deviance,
            "pseudo_r_squared": reference.pseudo_rsquared("mcf"),
            "residual_df": reference.df_resid,
            "condition_number": np.linalg.cond(x),
        }
    )
    assert_allclose(fit.example.interval, reference.get_prediction([[1, 3, 2]]).conf_int()[0])


AWKWARD = {
    "ridge": (linear_table(), {"ridge": 1}, "Ridge"),
    "short": (linear_table(), {"method": "gd", "iterations": 2}, "short"),
    "no freedom": (linear_table(rows=4), {}, "no more rows"),
    "wide": (linear_table(rows=3), {}, "no more rows"),
    "exact": ({"x": [1, 2, 3, 4], "y": [3, 5, 7, 9]}, {}, "exact"),
    "flat": ({"x": [1, 2, 3, 4], "y": [3, 3, 3, 3]}, {}, "exact"),
    "zero": ({"x": [1, 2, 3, 4], "y": [0, 0, 0, 0]}, {}, "exact"),
    "separated": ({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, {}, "separated"),
    "singular": ({"a": [1, 2, 3, 5], "b": [2, 4, 6, 10], "y": [1, 3, 2, 7]}, {}, "depends"),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_a_value_that_does_not_exist_is_a_dash_with_its_reason(kind):
    table, options, reason = AWKWARD[kind]
    run = run_of(table, **options)
    for column in coefficient_columns(run):
        assert (column.text(1) == "—") == bool(reason_for_dash(run, column, 1))
        if column.key == "p":
            assert reason in reason_for_dash(run, column, 1)
    for statistic in fit_statistics(run):
        assert (statistic.value is None) == bool(statistic.reason)


def test_extrapolation_is_named():
    table = linear_table()
    inside = [table[name].max() for name in ("x1", "x2", "x3")]
    assert rs.fit(table, predict=inside).extrapolated is False
    fit = rs.fit(table, predict=[inside[0], inside[1] + 1, inside[2]])
    assert fit.extrapolated and "“x2” is outside" in " ".join(fit.notes)


@pytest.mark.parametrize("seed", range(3))
def test_logistic_standard_errors_of_a_tall_table(seed):
    table = logistic_table(seed, rows=150_000, features=3)
    reference = sm.Logit(table["y"], matrix_of(table)).fit(disp=False, tol=1e-12)
    fit = rs.fit(table)
    assert_allclose(fit.coefficients, reference.params, rtol=1e-11)
    assert_allclose(fit.standard_errors, reference.bse, rtol=1e-9)
