"""Every family with weights, offsets and the lasso, against independent answers."""

import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import regression_studio as rs
from regression_studio.explain.answer import answer
from regression_studio.explain.maths import worked_step
from regression_studio.export.script import write_script
from regression_studio.families.registry import FAMILIES
from regression_studio.solvers.registry import METHODS
from tests.support.tables import TERM_METHODS, family_table, linear_table, matrix_of, standardised

ONE_SCORE = ["linear", "logistic", "poisson", "huber"]
every_family = pytest.mark.parametrize("model", ONE_SCORE)
GLM = {"logistic": sm.families.Binomial, "poisson": sm.families.Poisson}


def weighted(model, rows=200):
    table = family_table(model, rows=rows)
    return {"w": np.random.default_rng(1).integers(0, 4, len(table["y"])) * 1.0, **table}


@every_family
@pytest.mark.parametrize("options", [{}, {"ridge": 3}, {"lasso": 4}, {"degree": 2}], ids=str)
def test_whole_weights_count_as_copies_of_the_rows(model, options):
    table = weighted(model)
    copies = {name: np.repeat(values, table["w"].astype(int)) for name, values in table.items()}
    del copies["w"]
    ours = rs.fit(table, model=model, weights="w", scaling="none", **options)
    plain = rs.fit(copies, model=model, scaling="none", **options)
    assert ours.rows_used == np.count_nonzero(table["w"])
    assert_allclose(ours.coefficients, plain.coefficients, rtol=1e-7)
    assert ours.cost == pytest.approx(plain.cost, rel=1e-8)


@pytest.mark.parametrize("rows", [5, 80, 60_000])
@pytest.mark.parametrize("unit", [1e-20, 1.0, 1e20])
def test_weighted_least_squares(rows, unit):
    table = linear_table(rows=rows)
    sd = np.random.default_rng(2).lognormal(size=rows)
    theirs = sm.WLS(table["y"], matrix_of(table), weights=sd**-2).fit()
    ours = rs.fit({"w": unit * sd**-2, **table}, weights="w")
    assert_allclose(ours.coefficients, theirs.params, rtol=1e-8)
    assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-8)
    assert ours.r_squared == pytest.approx(theirs.rsquared)
    assert ours.run.inference.log_likelihood == pytest.approx(theirs.llf)
    assert_allclose(standardised(table) @ ours.theta, theirs.fittedvalues, rtol=1e-8)
    measured = rs.fit({"s": sd, **table}, uncertainty="s")
    assert_allclose(measured.standard_errors, theirs.bse / theirs.scale**0.5, rtol=1e-8)
    assert measured.chi_squared == pytest.approx(theirs.ssr)


def test_weights_with_more_terms_than_rows():
    table, weights = linear_table(rows=6, features=12), np.arange(1.0, 7)
    x = standardised(table)
    system = (x.T * weights) @ x + np.diag([0] + [2.0] * 12)
    ours = rs.fit({"w": weights, **table}, weights="w", ridge=2)
    assert_allclose(ours.theta, np.linalg.solve(system, (x.T * weights) @ table["y"]), rtol=1e-9)


@pytest.mark.parametrize("model", GLM)
def test_weighted_standard_errors_are_those_of_glm(model):
    table = family_table(model)
    weights = np.random.default_rng(3).uniform(0.2, 3, 200)
    theirs = sm.GLM(table["y"], matrix_of(table), GLM[model](), var_weights=weights).fit(tol=1e-13)
    ours = rs.fit({"w": weights, **table}, model=model, weights="w")
    assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-7)
    assert ours.run.inference.deviance == pytest.approx(theirs.deviance)


@pytest.mark.parametrize(("option", "value"), [("weights", -1.0), ("uncertainty", 0.0)])
def test_an_impossible_weight_is_named(option, value):
    with pytest.raises(rs.InputError, match="Row 3 of “w”"):
        rs.fit({"w": [1, 1, value, 1], "x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}, **{option: "w"})


@pytest.mark.parametrize(("scale", "words"), [(1, "agrees"), (0.2, "too small"), (5, "too large")])
def test_chi_squared_is_put_into_words(scale, words):
    notes = rs.fit({"s": np.full(60, scale), **linear_table()}, uncertainty="s").notes
    assert any("χ²" in note and words in note for note in notes)


@pytest.mark.parametrize("model", [{"target": "y"}, {"equation": "y = a + b * x"}])
def test_one_stray_row_is_blamed_for_chi_squared_and_named_once_excluded(model):
    x = np.arange(12.0)
    table = {"s": np.full(12, 0.1), "x": x, "y": 2 * x + 0.1 * np.cos(3 * x) + 2 * (x == 6)}
    squares = sm.OLS(table["y"], sm.add_constant(x)).fit().resid ** 2
    fit = rs.fit(table, uncertainty="s", **model)
    assert f"row 7 alone gives {squares[6] / squares.sum():.0%}" in str(fit.notes)
    after = rs.fit(fit.run.study.changed(excluded=(6,)))
    assert "excluded from the fit: row 7." in str(after.notes) and "alone" not in str(after.notes)


def test_a_rate_ratio_near_1_keeps_the_digits_that_tell_it_from_1():
    x = np.arange(0.0, 2000, 100)
    fit = rs.fit({"x": x, "y": 50 * np.exp(0.0004 * x)}, model="poisson")
    assert "(rate ratio 1.0004)" in answer(fit.run.final).lines()[0]


def test_overdispersed_counts_get_a_note():
    table = family_table("poisson")
    assert "overdispersed" not in str(rs.fit(table, model="poisson").notes)
    assert "overdispersed" in str(rs.fit({**table, "y": 4 * table["y"]}, model="poisson").notes)


@pytest.mark.parametrize("size", [1e-3, 1e9])
def test_counts_of_any_size(size):
    table = family_table("poisson")
    plain, scaled = (rs.fit({**table, "y": k * table["y"]}, model="poisson") for k in (1, size))
    assert_allclose(scaled.coefficients[1:], plain.coefficients[1:], rtol=1e-9)


@pytest.mark.parametrize("level", ["a", "b"])
def test_a_group_with_no_events_has_no_best_rate(level):
    group, y = np.array(list("abc") * 6), np.arange(18.0) % 5
    fit = rs.fit({"g": group, "y": y * (group != level)}, features=["g"], model="poisson")
    assert fit.status == "separated" and "“g”" in fit.notes[0]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-15, 0), (1e7, 0), (1, 1e9)])
def test_huber_is_the_iterated_m_estimate(seed, unit, offset):
    table = linear_table(seed, rows=[12, 40, 400][seed % 3], features=2)
    table["y"][:: 5 + seed] += 30
    theirs = sm.RLM(table["y"], matrix_of(table)).fit(maxiter=5000, tol=1e-14, conv="coefs")
    ours = rs.fit({**table, "y": unit * table["y"] + offset}, model="huber")
    assert ours.status == "converged"
    # statsmodels divides the median by 0.67449, not 0.6745.
    assert ours.delta / unit == pytest.approx(1.345 * theirs.scale, rel=2e-3)
    assert_allclose(np.divide(ours.coefficients[1:], unit), theirs.params[1:], rtol=2e-3)
    assert_allclose(np.divide(ours.standard_errors, unit), theirs.bse, rtol=0.04)


def test_huber_ignores_outliers_from_an_exact_line():
    x = np.arange(20.0)
    fit = rs.fit({"x": x, "y": 3 + 2 * x + 50 * (x % 7 == 3)}, model="huber")
    assert_allclose(fit.coefficients, [3, 2], rtol=1e-6)


@every_family
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", [{}, {"degree": 5, "interactions": True}], ids=str)
def test_the_lasso_meets_its_optimality_conditions(model, seed, shape):
    table = family_table(model, seed, rows=40)
    table = {"copy": 2 * table["x1"], **table} if seed == 5 else table
    lasso, ridge = 10.0 ** (seed % 3 - 1), seed % 2
    features = [name for name in table if name != "y"]
    fit = rs.fit(table, features=features, model=model, lasso=lasso, ridge=ridge, **shape)
    run, theta = fit.run, np.array(fit.theta)
    x = run.problem.scaling.matrix(run.selection.rows)
    slopes = run.family.gradient(x @ theta, table["y"]) @ x + ridge * np.r_[0, theta[1:]]
    wanted = np.r_[0, -lasso * np.sign(theta[1:])]
    assert (fit.method, fit.status, fit.standard_errors) == ("cd", "converged", None)
    assert_allclose(slopes[theta != 0], wanted[theta != 0], atol=1e-6)
    assert (abs(slopes) <= lasso + 1e-6).all()


@pytest.mark.parametrize(("rows", "features"), [(100, 8), (20, 60)])
@pytest.mark.parametrize("ridge", [0, 5])
def test_the_elastic_net_is_scikit_learns(rows, features, ridge):
    from sklearn.linear_model import ElasticNet

    table = linear_table(rows=rows, features=features)
    net = ElasticNet((30 + ridge) / rows, l1_ratio=30 / (30 + ridge), tol=1e-14, max_iter=10**6)
    theirs = net.fit(standardised(table)[:, 1:], table["y"]).coef_
    ours = rs.fit(table, lasso=30, ridge=ridge).theta[1:]
    assert_allclose(ours, theirs, rtol=1e-7)


@pytest.mark.parametrize("model", [*ONE_SCORE, "softmax"])
@pytest.mark.parametrize("method", TERM_METHODS)
@pytest.mark.parametrize("lasso", [0, 15])
def test_each_method_with_weights_and_the_lasso_or_its_refusal(model, method, lasso, tmp_path):
    options = {"model": model, "weights": "w", "lasso": lasso, "ridge": 1}
    if refusal := METHODS[method].refusal(FAMILIES[model], lasso):
        with pytest.raises(rs.InputError, match=refusal[:20]):
            rs.fit(weighted(model), method=method, **options)
        return
    fit = rs.fit(weighted(model), method=method, iterations=3000, **options)
    assert fit.cost == pytest.approx(fit.optimal_cost, rel=0.05 if method == "sgd" else 1e-10)
    assert worked_step(fit.run.frame(1))
    write_script(fit.run, tmp_path / "fit.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "fit.py"], text=True)
    values = [
        float(line.split()[-1]) for line in printed.splitlines()[-np.size(fit.coefficients) :]
    ]
    assert_allclose(values, np.ravel(fit.coefficients), rtol=1e-7)


@pytest.mark.parametrize("offset", [2000, 1e6, 1.7e9])
def test_an_unscaled_lasso_is_right_or_refused(offset):
    table = linear_table()
    centred = rs.fit(table, lasso=50, scaling="none")
    try:
        moved = rs.fit({**table, "x1": table["x1"] + offset}, lasso=50, scaling="none")
    except rs.InputError as error:
        assert offset > 1e6 and "Scale the features" in str(error)
    else:
        assert_allclose(moved.coefficients[1:], centred.coefficients[1:], rtol=1e-6)
