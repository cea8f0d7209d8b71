"""Sweeps against scikit-learn on the same folds, and against refitting the rows."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_predict, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import regression_studio as rs
from regression_studio.api.inputs import study_from
from regression_studio.progress import Cancelled, watched_by
from regression_studio.study.selection import Selection
from regression_studio.study.sweeps import Sweeper


def curved(rows=83, features=2, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 3, (rows, features))
    return x, np.sin(2 * x[:, 0]) + x[:, -1] + random.normal(0, 0.3, rows)


def classes(rows=203):
    x, y = curved(rows, seed=1)
    return x, (y - 1 + np.random.default_rng(2).logistic(size=rows) > 0).astype(float)


def columns(x, y):
    return {**{f"x{j}": x[:, j] for j in range(x.shape[1])}, "y": y}


def pipeline(degree, model):
    terms = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), terms, StandardScaler(), model)


def logistic(ridge):
    return LogisticRegression(C=1 / ridge if ridge else np.inf, solver="newton-cholesky", tol=1e-12)


def log_loss(probabilities, y):
    return -np.log(probabilities[np.arange(len(y)), y.astype(int)]).mean()


def refitted(table, fitted, scored, **options):
    """The validation cost of an ordinary fit to those rows alone."""
    part = np.full(len(table["y"]), "test", object)
    part[fitted], part[scored] = "train", "validation"
    return rs.fit({**table, "part": part}, split="part", target="y", **options)


@pytest.mark.parametrize("rows", [83, 30_001])
@pytest.mark.parametrize("ridge", [0, 2.5])
def test_degrees_agree_with_scikit_learn(rows, ridge):
    x, y = curved(rows)
    found = rs.sweep(columns(x, y), max_degree=4, interactions=True, ridge=ridge, ddof=0)
    model = Ridge(ridge) if ridge else LinearRegression()
    _, scores = validation_curve(
        pipeline(1, model),
        x,
        y,
        param_name="polynomialfeatures__degree",
        param_range=found.degrees,
        cv=found.splits,
        scoring="neg_mean_squared_error",
    )
    sizes = [len(scored) for _, scored in found.splits]
    pooled = np.average(-scores / 2, axis=1, weights=sizes)
    training = [((pipeline(d, model).fit(x, y).predict(x) - y) ** 2).mean() / 2 for d in (1, 4)]
    np.testing.assert_allclose(found.fold_costs, -scores / 2, rtol=1e-9)
    np.testing.assert_allclose(found.validation_cost, pooled, rtol=1e-9)
    np.testing.assert_allclose(found.validation_sd, np.std(scores / 2, 1, ddof=1), rtol=1e-7)
    np.testing.assert_allclose(found.training_cost[::3], training, rtol=1e-9)
    assert found.best_degree == np.argmin(pooled) + 1


@pytest.mark.parametrize("ridge", [0, 1.5])
def test_logistic_degrees_agree_with_scikit_learn(ridge):
    x, y = classes()
    found = rs.sweep(columns(x, y), max_degree=3, interactions=True, ridge=ridge, ddof=0)
    for degree, training, validation in zip(
        found.degrees, found.training_cost, found.validation_cost, strict=True
    ):
        model = pipeline(degree, logistic(ridge))
        held = cross_val_predict(model, x, y, cv=found.splits, method="predict_proba")
        assert validation == pytest.approx(log_loss(held, y), rel=1e-8)
        assert training == pytest.approx(log_loss(model.fit(x, y).predict_proba(x), y), rel=1e-8)


@pytest.mark.parametrize("is_logistic", [False, True])
def test_ridge_costs_and_paths_agree_with_scikit_learn(is_logistic):
    x, y = classes() if is_logistic else curved()
    found = rs.sweep(columns(x, y), over="ridge", degree=2, interactions=True, ddof=0)
    assert found.ridges[0] == 0
    assert np.abs(found.thetas[-1][1:]).max() < 0.1 * np.abs(found.thetas[0][1:]).max()
    for position in range(1, len(found.ridges), 4):
        ridge = found.ridges[position]
        model = pipeline(2, logistic(ridge) if is_logistic else Ridge(ridge))
        method = "predict_proba" if is_logistic else "predict"
        held = cross_val_predict(model, x, y, cv=found.splits, method=method)
        cost = log_loss(held, y) if is_logistic else ((held - y) ** 2).mean() / 2
        assert found.validation_cost[position] == pytest.approx(cost, rel=1e-8)
        slopes = model.fit(x, y)[-1].coef_.ravel()
        np.testing.assert_allclose(found.thetas[position][1:], slopes, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("is_logistic", [False, True])
def test_the_learning_curve_agrees_with_scikit_learn(is_logistic):
    x, y = classes() if is_logistic else curved(150)
    study = study_from(columns(x, y), {"ridge": 1, "ddof": 0})
    sweeper = Sweeper.of(Selection(study), study.chosen, "rows", 4)
    curves, model = sweeper.rows(), pipeline(1, logistic(1) if is_logistic else Ridge(1))

    def cost(rows):
        if is_logistic:
            return log_loss(model.predict_proba(x[rows]), y[rows])
        return ((model.predict(x[rows]) - y[rows]) ** 2).mean() / 2

    for sample in sweeper.samples(curves.splits)[3::4]:
        score, costs = curves.scores[curves.values.index(round(0.75 * len(sample)))], []
        for scored in curves.folds.members:
            fitted = np.setdiff1d(sample, scored)
            model.fit(x[fitted], y[fitted])
            costs.append((cost(fitted), cost(scored)))
        np.testing.assert_allclose(score.fold_costs, [c for _, c in costs], rtol=1e-7)
        assert score.training == pytest.approx(np.mean([c for c, _ in costs]), rel=1e-7)


@pytest.mark.parametrize("ridge", [0, 1])
def test_leave_one_out_agrees_with_scikit_learn_row_by_row(ridge):
    x, y = curved(25)
    found = rs.sweep(columns(x, y), max_degree=2, interactions=True, folds=25, ridge=ridge, ddof=0)
    held = cross_val_predict(pipeline(2, Ridge(ridge)), x, y, cv=25)
    rows = [scored[0] for _, scored in found.splits]
    np.testing.assert_allclose(found.fold_costs[1], (held - y)[rows] ** 2 / 2, rtol=1e-8)


def test_leave_one_out_matches_the_hat_matrix_formula():
    x, y = curved(40, 1)
    found = rs.sweep(columns(x + 1000, y + 1e6), max_degree=5, folds=40)
    for degree in found.degrees:
        q = np.linalg.qr(np.vander(x[:, 0], degree + 1))[0]
        errors = (y - q @ (q.T @ y)) / (1 - (q**2).sum(axis=1))
        assert found.validation_cost[degree - 1] == pytest.approx((errors**2).mean() / 2, rel=1e-7)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (40, {"scaling": "range", "ridge": 0.7}),
        (40, {"scaling": "none", "ridge": 3}),
        (40, {"intercept": False, "ridge": 1}),
        (40, {"powers": "raw", "ridge": 1}),
        (40, {"features": ["x0", "twice"]}),
        (9, {}),
        (9, {"ridge": 0.1}),
        (9, {"intercept": False}),
    ],
)
def test_each_fold_is_what_a_fit_to_its_rows_alone_would_give(rows, options):
    x, y = curved(rows)
    table, options = {"twice": 2 * x[:, 0], **columns(x, y)}, {"features": ["x0", "x1"], **options}
    found = rs.sweep(table, max_degree=5, folds=3, **options)
    for degree in (1, 3, 5):
        wanted = [refitted(table, *s, degree=degree, **options) for s in found.splits]
        costs = [fit.validation_cost for fit in wanted]
        np.testing.assert_allclose(found.fold_costs[degree - 1], costs, rtol=1e-7)


def test_validation_rows_are_scored_in_place_of_folds_and_test_rows_never():
    x, y = curved(60, 1)
    table = {**columns(x, y), "part": np.resize(["train", "train", "validation", "test"], 60)}
    found = rs.sweep(table, target="y", split="part", max_degree=3, folds=4)
    fits = [rs.fit(table, target="y", split="part", degree=d) for d in found.degrees]
    np.testing.assert_allclose(found.validation_cost, [fit.validation_cost for fit in fits])
    np.testing.assert_allclose(found.training_cost, [fit.cost for fit in fits])
    assert found.folds is None and "no folds were made" in " ".join(found.notes)
    table["y"] = np.where(table["part"] == "test", 1e6, y)
    again = rs.sweep(table, target="y", split="part", max_degree=3, folds=4)
    assert again.to_dict() == found.to_dict()


def test_a_level_that_one_fold_holds_alone_is_predicted_without_it():
    x, y = curved(30, 1)
    table = {"kind": ["a", "b"] * 14 + ["a", "rare"], **columns(x, y)}
    found = rs.sweep(table, features=["x0", "kind"], max_degree=1, folds=30)
    terms = np.c_[x, np.array(table["kind"])[:, None] == ["b", "rare"]]
    held = cross_val_predict(LinearRegression(), terms, y, cv=found.splits)
    assert found.validation_cost[0] == pytest.approx(((held - y) ** 2).mean() / 2)
    assert "singular" in " ".join(found.notes)


def test_separated_degrees_have_no_cost():
    x = np.linspace(-2, 2, 41)
    found = rs.sweep({"x": x, "y": abs(x) > 1.05}, max_degree=4)
    assert found.validation_cost[1:] == found.training_cost[1:] == [None] * 3
    assert found.best_degree == 1
    assert "At degrees 2 to 4, the classes are separated." in found.notes


def test_a_fold_that_is_partly_separated_has_no_cost():
    x, y = classes(20_000)
    marked = np.zeros(len(y))
    marked[[np.argmax(y), np.argmin(y)]] = 1  # without either row, the other is a pure level
    found = rs.sweep({"marked": marked, **columns(x, y)}, max_degree=1, folds=7)
    assert not any(marked[scored].sum() == 2 for _, scored in found.splits)
    assert found.training_cost[0] is not None and found.validation_cost == [None]
    assert "separated in a fold" in found.notes[0] and found.best_degree is None


def test_degrees_past_the_term_limit_have_no_cost():
    found = rs.sweep(columns(*curved(12, 110)), max_degree=3, interactions=True, folds=3)
    assert found.validation_cost[0] > 0 and found.validation_cost[1:] == [None, None]
    assert "At degrees 2 to 3, there are more than 5,000 terms." in found.notes


def test_of_exact_fits_the_lowest_degree_is_best():
    x = np.linspace(1, 9, 50)
    assert rs.sweep({"x": x, "y": 0.3 * x**2 - x + 0.1}).best_degree == 2
    assert rs.sweep({"x": x > 4, "y": np.sin(x)}, target="y").best_degree == 1


def test_progress_only_rises_and_can_cancel():
    table, seen = columns(*classes(60_000)), []

    def watch(task, fraction):
        if task == "Trying each degree":
            seen.append(fraction)
            if fraction > 0.5:
                raise Cancelled

    with watched_by(watch), pytest.raises(Cancelled):
        rs.sweep(table, max_degree=5)
    assert seen == sorted(seen) and len(seen) > 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "from 2 to 83"),
        ({"folds": 84}, "from 2 to 83"),
        ({"folds": 2.5}, "whole number"),
        ({"max_degree": 0}, "from 1 to 20"),
        ({"max_degree": 21}, "from 1 to 20"),
        ({"over": "alpha"}, "degree, ridge, lasso"),
        ({"over": "ridge", "max_degree": 3}, "only to a sweep over the degree"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(rs.InputError, match=message):
        rs.sweep(columns(*curved()), **options)


def test_too_little_data_is_refused():
    with pytest.raises(rs.InputError, match="at least three rows"):
        rs.sweep({"x": [1, 2], "y": [3, 5]})
    with pytest.raises(rs.InputError, match="two of each class"):
        rs.sweep({"x": [1, 2, 3, 4, 5], "y": [0, 0, 1, 0, 0]})
