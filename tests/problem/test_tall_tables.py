"""A tall table is fitted from a sample, which must change no digit that matters."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import regression_studio as rs
from regression_studio.design import products
from regression_studio.problem.tuning import _median
from regression_studio.scenes.step_pictures import newton_move

ROWS = 40_000
FAMILIES = {"logistic": sm.families.Binomial(), "poisson": sm.families.Poisson()}


def drawn(model, kind):
    """The table, its X, and the keywords that fit it."""
    random = np.random.default_rng(3)
    a, b = random.normal(size=(2, ROWS))
    b = {"correlated": a + b / 50, "skewed": np.exp(b)}.get(kind, b)
    level = np.minimum(random.geometric(0.8 if kind == "rare level" else 0.4, ROWS), 5)
    exposure = random.uniform(0.5, 2, ROWS) if kind == "offset" else np.ones(ROWS)
    scores = 0.6 * a - 0.3 * b + 0.1 * level + np.log(exposure) - 5 * (kind == "rare events")
    y = {
        "logistic": 1.0 * (random.logistic(size=ROWS) < scores),
        "poisson": 1.0 * random.poisson(np.exp(scores)),
        "huber": scores + random.standard_t(2, ROWS),
    }[model]
    weights = 1.0 * random.integers(1, 9, ROWS) if kind == "weights" else np.ones(ROWS)
    table = {"a": a, "b": b, "level": level, "t": exposure, "w": weights, "y": y}
    if kind == "sorted":
        table = {name: values[np.lexsort([a, y])] for name, values in table.items()}
    levels = (table["level"] == k for k in range(2, 6))
    x = np.column_stack([np.ones(ROWS), table["a"], table["b"], *levels])
    formula = "y ~ a + b + factor(level)" + " + offset(log(t))" * (kind == "offset")
    return (
        table,
        x,
        {"model": model, "formula": formula, "weights": "w" if kind == "weights" else None},
    )


KINDS = ["correlated", "skewed", "rare level", "rare events", "offset", "weights", "sorted"]


def glm(model, table, x):
    known = {"offset": np.log(table["t"]), "var_weights": table["w"]}
    rough = sm.GLM(table["y"], x, FAMILIES[model], **known).fit()
    return rough.model.fit(rough.params, tol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", FAMILIES)
def test_the_fit_and_its_errors_match_statsmodels(model, kind):
    table, x, options = drawn(model, kind)
    ours, theirs = rs.fit(table, **options), glm(model, table, x)
    assert ours.run.problem.search.trail.leaps and ours.status == "converged"
    assert_allclose(ours.coefficients, theirs.params, rtol=1e-10, atol=1e-12)
    # Summing XᵀWX multiplies rounding by the variance inflation, which is 2,500 if correlated.
    assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-11 if kind == "correlated" else 1e-12)
    assert (np.diff(ours.cost_history) <= 1e-14).all()
    without_a = glm(model, table, np.delete(x, 1, axis=1))
    assert_allclose(ours.test_deviances[0], without_a.deviance - theirs.deviance, rtol=1e-9)


@pytest.mark.parametrize("kind", ["skewed", "rare level", "sorted"])
def test_hubers_delta_is_the_one_that_its_residuals_call_for(kind):
    table, x, options = drawn("huber", kind)
    ours = rs.fit(table, **options)
    residuals = table["y"] - x @ ours.coefficients
    assert_allclose(ours.delta, 1.345 * np.median(abs(residuals)) / 0.6745, rtol=1e-9)
    assert_allclose(residuals.clip(-ours.delta, ours.delta) @ x, 0, atol=1e-8)


def test_a_level_that_separates_is_found_though_the_sample_fits():
    table, _, options = drawn("logistic", "sorted")
    table["level"][:3] = 9
    assert rs.fit(table, **options).status == "separated"


def test_a_few_steps_are_newtons_own():
    table, x, options = drawn("logistic", "sorted")
    first = 4 * np.linalg.lstsq(x, table["y"] - 0.5)[0]
    assert_allclose(rs.fit(table, iterations=1, **options).coefficients, first, rtol=1e-9)


def test_a_leap_is_not_shown_as_newtons_step():
    table, _, options = drawn("logistic", "sorted")
    leapt, own = (rs.fit(table, iterations=most, **options).run.frame(0) for most in (50, 1))
    assert (newton_move(leapt).share, newton_move(own).share) == (None, 1)
    assert_allclose(newton_move(leapt).direction, newton_move(own).direction)


@pytest.mark.parametrize("values", ["smooth", "tied", "periodic"])
def test_the_median_of_many_counts_each_by_its_weight(values):
    random = np.random.default_rng(0)
    values = {
        "smooth": random.exponential(size=ROWS),
        "tied": 1.0 * random.integers(3, size=ROWS),
        "periodic": np.arange(ROWS) % 5 + random.random(ROWS),
    }[values]
    weights = random.integers(1, 4, ROWS)
    assert _median(values, None) == np.median(values)
    assert _median(values, 1.0 * weights) == np.median(np.repeat(values, weights))


@pytest.mark.parametrize("tiles", [False, True])
@pytest.mark.parametrize(("width", "lines"), [(1, 1), (2, 3), (9, 3), (10, 12), (17, 2)])
def test_products_are_the_same_however_they_are_cut_up(monkeypatch, tiles, width, lines):
    monkeypatch.setattr(products, "_TILES_PAY", tiles)
    random = np.random.default_rng(width)
    x, roots = random.random((width, 20_001)).T, random.random((lines, 20_001))
    grams = np.einsum("ki,ij,il->kjl", roots**2, x, x)
    assert_allclose(products.weighted_grams(x, roots), grams, rtol=1e-12)
    assert_allclose(products.sums_down(roots, x), roots @ x, rtol=1e-12)


@pytest.mark.parametrize("codes", [np.arange(9.0), np.arange(9) / 2 - 1, np.r_[0.5, 1:9.0]])
@pytest.mark.parametrize("model", ["linear", "poisson"])
def test_many_levels_are_tallied_to_the_same_fit(model, codes):
    """With weights, skipped rows, a product, and a level that most rows have."""
    random = np.random.default_rng(1)
    g, h = random.integers(9, size=ROWS), random.choice(8, ROWS, p=[0.05] * 7 + [0.65])
    a, weights = random.normal(size=ROWS), random.uniform(1, 3, ROWS)
    y = 1.0 * random.poisson(np.exp(a / 3 + g / 9 - h / 8))
    gaps = np.where(kept := np.arange(ROWS) % 11 > 0, a, np.nan)
    table = {"g": codes[g], "h": h, "a": gaps, "w": weights, "y": y}
    ours = rs.fit(table, formula="y ~ a * factor(g) + factor(h)", weights="w", model=model)
    of_g, of_h = np.eye(9)[g, 1:], np.eye(8)[h, 1:]
    x = np.column_stack([np.ones(ROWS), a, of_g, of_h, of_g * a[:, None]])[kept]
    theirs = sm.GLM(y[kept], x, FAMILIES.get(model), var_weights=weights[kept]).fit(tol=1e-11)
    assert_allclose(ours.coefficients, theirs.params, atol=1e-11)
    assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-8)


@pytest.mark.parametrize("model", ["logistic", "poisson", "huber", "softmax"])
def test_the_lasso_leaps_to_where_sweeps_end(model):
    table, _, options = drawn("poisson" if model == "softmax" else model, "skewed")
    table["y"] = table["y"].clip(None, 2 if model == "softmax" else np.inf)
    options |= {"model": model, "lasso": 1500, "ridge": 50}
    leapt, swept = rs.fit(table, **options), rs.fit(table, iterations=49, **options)
    assert leapt.run.problem.lasso_leap and leapt.status == swept.status == "converged"
    assert_allclose(leapt.cost_history[[0, -1]], swept.cost_history[[0, -1]], rtol=1e-11)
    theta = np.ravel(leapt.theta)
    assert 0 in theta
    assert_allclose(leapt.run.problem.steepest(theta, leapt.run.final.gradient), 0, atol=1e-13)
