"""Fits through the Python API, on tables in memory."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import (
    HuberRegressor,
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    Ridge,
)
from sklearn.model_selection import KFold, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import regression_studio as rs
from tests.benchmarks.measuring import Result, race, timed
from tests.benchmarks.tables import counts, labels, outliers, problem, shape, wave

MILLION = 1_000_000


def with_inference(table, **options):
    fit = rs.fit(table, **options)
    assert len(fit.standard_errors) == len(fit.p_values)
    return fit.coefficients


def learn(model, x, y):
    model.fit(x, y)
    return np.r_[model.intercept_, np.ravel(model.coef_)]


def linear(rows, features, correlation=0.0):
    x, y, table = problem(rows, features, correlation=correlation)
    peers = {
        "scikit-learn": lambda: learn(Ridge(1e-12, solver="cholesky"), x, y),
        "glum": lambda: learn(GeneralizedLinearRegressor(family="normal", alpha=0), x, y),
    }
    work = f"Linear fit with inference, {shape(rows, features)}"
    work += ", ill-conditioned" if correlation else ""
    return race(work, lambda: with_inference(table), peers, faster=2)


def logistic(rows, features, faster):
    x, y, table = problem(rows, features, logistic=True)
    glum = {"family": "binomial", "alpha": 0, "gradient_tol": 1e-7}

    def by_scikit_learn(solver, tol):
        return learn(LogisticRegression(C=np.inf, solver=solver, tol=tol), x, y)

    peers = {
        "scikit-learn": lambda: by_scikit_learn("newton-cholesky", 1e-7),
        "glum": lambda: learn(GeneralizedLinearRegressor(**glum), x, y),
    }
    work = f"Logistic fit with inference, {shape(rows, features)}"
    yield race(work, lambda: with_inference(table), peers, faster)
    # It needs no Hessian, and is at its best on these uncorrelated features of one scale.
    peer = {"scikit-learn's L-BFGS": lambda: by_scikit_learn("lbfgs", 1e-8)}
    yield race(work, lambda: with_inference(table), peer, faster)


def poisson(rows, features):
    x, y, table = counts(rows, features)
    glum = {"family": "poisson", "alpha": 0, "gradient_tol": 1e-7}

    def by_scikit_learn(solver, tol):
        return learn(PoissonRegressor(alpha=0, solver=solver, tol=tol), x, y)

    peers = {
        "scikit-learn": lambda: by_scikit_learn("newton-cholesky", 1e-7),
        "scikit-learn's L-BFGS": lambda: by_scikit_learn("lbfgs", 1e-8),
        "glum": lambda: learn(GeneralizedLinearRegressor(**glum), x, y),
    }
    work = f"Poisson fit with inference, {shape(rows, features)}"
    return race(work, lambda: with_inference(table, model="poisson"), peers, faster=2)


def huber(rows, features):
    x, y, table = outliers(rows, features)
    model = HuberRegressor(alpha=0)
    peer = {"HuberRegressor": lambda: learn(model, x, y)}
    work = f"Huber fit with inference, {shape(rows, features)}"
    # The two sides take δ from the residuals by different rules, so they agree to sampling error.
    yield race(work, lambda: with_inference(table, model="huber"), peer, faster=5, rtol=3e-3)
    given = {"model": "huber", "delta": model.epsilon * model.scale_}
    yield race(f"{work}, δ given", lambda: with_inference(table, **given), peer, 5, rtol=1e-5)


def softmax(rows, features, classes):
    x, y, table = labels(rows, features, classes)

    def by_scikit_learn(solver):
        model = LogisticRegression(C=np.inf, solver=solver, tol=1e-8).fit(x, y)
        theta = np.c_[model.intercept_, model.coef_]
        return theta[1:] - theta[0]

    peers = {
        "scikit-learn": lambda: by_scikit_learn("newton-cholesky"),
        "scikit-learn's L-BFGS": lambda: by_scikit_learn("lbfgs"),
    }
    work = f"Softmax fit with inference, {shape(rows, features)}, {classes} classes"
    return race(work, lambda: with_inference(table, model="softmax"), peers, faster=4)


def descent(rows, features, steps, is_logistic=False):
    x, y, table = problem(rows, features, is_logistic)
    x = np.column_stack([np.ones(rows), x])

    def textbook():
        theta = np.zeros(features + 1)
        for _ in range(steps):
            h = 1 / (1 + np.exp(-x @ theta)) if is_logistic else x @ theta
            theta -= 0.002 * (x.T @ (h - y)) / rows
        return theta

    def ours():
        options = {"alpha": 0.002, "iterations": steps, "tolerance": 0, "scaling": "none"}
        return rs.fit(table, method="gd", **options).theta

    model = "logistic" if is_logistic else "linear"
    work = f"{steps:,} {model} descent steps, {shape(rows, features)}"
    return race(work, ours, {"numpy loop": textbook}, None if is_logistic else 100, rtol=1e-11)


def degree_sweep(rows, is_logistic=False):
    x, y, table = wave(rows)
    model, scoring = LinearRegression(), "neg_mean_squared_error"
    if is_logistic:
        y = 1.0 * (y + np.random.default_rng(0).logistic(size=rows) > 0)
        table = rs.read_table({"x": x, "y": y})
        model, scoring = LogisticRegression(C=np.inf, solver="newton-cholesky"), "neg_log_loss"

    def peer():
        steps = make_pipeline(PolynomialFeatures(include_bias=False), model)
        degrees = {"param_name": "polynomialfeatures__degree", "param_range": range(1, 11)}
        folds = KFold(5, shuffle=True, random_state=0)
        scores = validation_curve(steps, x[:, None] / 3, y, cv=folds, scoring=scoring, **degrees)
        return -scores[1].mean(axis=1) / (1 if is_logistic else 2)

    def ours():
        return rs.sweep(table, max_degree=10, folds=5).validation_cost

    work = (
        f"{'Logistic' if is_logistic else 'Linear'} degree sweep, 1 to 10, 5 folds, {rows:,} rows"
    )
    # The two sides draw different folds, so they agree only to sampling error.
    return race(work, ours, {"validation_curve": peer}, None if is_logistic else 30, rtol=2e-3)


def resampling(rows, features, count):
    x, y, table = problem(rows, features)
    x = np.column_stack([np.ones(rows), x])

    def ours():
        return rs.fit(table, errors="bootstrap", resamples=count).standard_errors

    def peer():
        draws = np.random.default_rng(0).integers(rows, size=(count, rows))
        return np.std([np.linalg.lstsq(x[each], y[each])[0] for each in draws], axis=0, ddof=1)

    work = f"{count:,} bootstrap refits, {shape(rows, features)}"
    return race(work, ours, {"a loop of lstsq": peer}, faster=5)


def small():
    x, y, table = problem(100, 3)
    frame = pd.DataFrame({column.name: column.values for column in table.columns})

    def ols(target, features):
        fit = sm.OLS(target, sm.add_constant(features)).fit()
        assert len(fit.bse) == len(fit.pvalues)
        return fit.params

    work = "Fit with inference, 100 rows"
    yield race(work, lambda: with_inference(table), {"statsmodels": lambda: ols(y, x)}, faster=2)
    peer = {"statsmodels": lambda: ols(frame["y"], frame[["x1", "x2", "x3"]])}
    yield race(f"{work}, from a DataFrame", lambda: with_inference(frame), peer, faster=2)


def wide(rows, features):
    x, y, table = problem(rows, features)
    x = np.column_stack([np.ones(rows), x])
    peer = {"numpy.linalg.pinv": lambda: np.linalg.pinv(x) @ y}
    work = f"{features:,} features on {rows:,} rows"
    return race(work, lambda: rs.fit(table, scaling="none").coefficients, peer, faster=2)


def text_feature(rows, levels):
    x, y, _ = problem(rows, 3)
    codes = np.random.default_rng(0).integers(levels, size=rows)
    frame = pd.DataFrame(x, columns=["a", "b", "c"])
    frame["site"] = pd.Categorical.from_codes(codes, [f"s{k:03}" for k in range(levels)])
    y = y + codes / levels
    table = rs.read_table(frame.assign(y=y))
    dummies = pd.get_dummies(frame, drop_first=True, dtype=float).to_numpy()
    glum = {"family": "normal", "alpha": 0, "drop_first": True}
    peers = {
        "scikit-learn": lambda: learn(Ridge(1e-12, solver="cholesky"), dummies, y),
        "glum": lambda: learn(GeneralizedLinearRegressor(**glum), frame, y),
    }
    work = f"Linear fit with a text feature of {levels} levels, {rows:,} rows"
    return race(work, lambda: with_inference(table, features=list(frame)), peers, faster=2)


def logistic_levels(rows, levels):
    x, y, _ = problem(rows, 3, logistic=True)
    frame = pd.DataFrame(x, columns=["a", "b", "c"])
    codes = np.random.default_rng(0).integers(levels, size=rows)
    frame["site"] = pd.Categorical.from_codes(codes, [f"s{k:03}" for k in range(levels)])
    table = rs.read_table(frame.assign(y=y))
    glum = {"family": "binomial", "alpha": 0, "drop_first": True, "gradient_tol": 1e-7}
    peer = {"glum": lambda: learn(GeneralizedLinearRegressor(**glum), frame, y)}
    work = f"Logistic fit with a text feature of {levels} levels, {rows:,} rows"
    return race(work, lambda: with_inference(table, features=list(frame)), peer)


def logistic_lasso(rows, features):
    x, y, table = problem(rows, features, logistic=True, correlation=0.5)
    glum = {"family": "binomial", "alpha": 0.01, "l1_ratio": 1, "gradient_tol": 1e-8}
    peer = {"glum": lambda: learn(GeneralizedLinearRegressor(**glum), x, y)}
    work = f"Logistic lasso, {shape(rows, features)}"
    return race(work, lambda: rs.fit(table, lasso=0.01 * rows, scaling="none").coefficients, peer)


def formula(rows):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.uniform(0, 9, rows), "z": rng.normal(size=rows)})
    for name, levels in (("g", "abcdefghij"), ("h", "uvw")):
        frame[name] = pd.Categorical.from_codes(rng.integers(len(levels), size=rows), list(levels))
    frame["y"] = np.sin(frame.x) + frame.z + rng.normal(size=rows)
    text = "y ~ bs(x, df=6) + g + h * z"

    def by_glum():
        model = GeneralizedLinearRegressor(formula=text, alpha=0, drop_first=True).fit(frame)
        return np.sort(np.r_[model.intercept_, model.coef_])

    peers = {"statsmodels": lambda: np.sort(smf.ols(text, frame).fit().params), "glum": by_glum}
    work = f"A formula with two factors and a spline, {rows:,} rows"
    return race(work, lambda: np.sort(with_inference(frame, formula=text)), peers, faster=3)


def growth():
    """Time and added memory at a million rows, and at ten times that."""
    tables = {
        "linear": problem,
        "logistic": partial(problem, logistic=True),
        "Poisson": counts,
        "Huber": outliers,
        "softmax": partial(labels, classes=3),
    }
    for model, draw in tables.items():
        first_time = None
        for rows in (MILLION, 10 * MILLION):
            fit = partial(with_inference, draw(rows, 20)[2], model=model)
            took = timed(fit)[0]
            tracemalloc.start()
            fit()
            added = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            size = f"{model} fit, {shape(rows, 20)}"
            if first_time:
                yield Result(f"Time of a {size}", took, "a tenth of the rows", first_time, 1 / 12)
            yield Result(f"Memory added by a {size}", added, at_most=rows * 21 * 4 / 1e6, unit="MB")
            first_time = took


def measure():
    for rows, features in ((MILLION, 20), (3 * MILLION, 2), (137_000, 63), (20_000, 400)):
        yield linear(rows, features)
    yield linear(700_000, 13, correlation=1 - 1e-6)
    for rows, features, faster in ((MILLION, 20, 3), (410_000, 7, 2), (60_000, 90, 1.3)):
        yield from logistic(rows, features, faster)
    yield poisson(MILLION, 20)
    yield softmax(300_000, 12, 5)
    yield from huber(500_000, 10)
    yield descent(MILLION, 20, 1500)
    yield descent(MILLION, 20, 200, is_logistic=True)
    yield degree_sweep(200_000)
    yield degree_sweep(200_000, is_logistic=True)
    yield resampling(400, 5, 2000)
    yield from small()
    yield wide(1000, 2000)
    yield wide(330, 4100)
    yield text_feature(MILLION, 8)
    yield text_feature(300_000, 150)
    yield logistic_levels(300_000, 150)
    yield logistic_lasso(300_000, 20)
    yield formula(MILLION)
    yield from growth()
