"""Softmax against statsmodels, scikit-learn, numerical derivatives and linear programming."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import logit, softmax
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

import regression_studio as rs
from regression_studio.data.samples.tables import load_sample
from regression_studio.explain.equation import equation_latex
from regression_studio.export.spreadsheet import as_formula
from regression_studio.export.tables import coefficients_table, predictions_table
from regression_studio.scenes.class_regions import borders
from regression_studio.scenes.terrain import Terrain
from regression_studio.study.saved import resolved
from tests.support.tables import classes_table, matrix_of, standardised

TABLE = classes_table()
LABELLED = {**TABLE, "y": np.array(["ant", "bee", "cat"])[TABLE["y"].astype(int)]}
WEIGHTED = {"w": np.random.default_rng(1).integers(0, 4, len(TABLE["y"])) * 1.0, **TABLE}


def fitted(table=TABLE, **options):
    return rs.fit(table, model="softmax", **options)


def mnlogit(table):
    return sm.MNLogit(table["y"], matrix_of(table)).fit(disp=0, tol=1e-13)


@pytest.mark.parametrize("rows", [200, 300_000])
def test_statistics_match_statsmodels(rows):
    table = classes_table(rows=rows)
    ours, theirs = fitted(table), mnlogit(table)
    assert ours.run.problem.search.trail.leaps == (rows > 200)
    assert_allclose(ours.coefficients, theirs.params.T, rtol=1e-9)
    assert_allclose(ours.standard_errors, theirs.bse.T, rtol=1e-8)
    assert_allclose(ours.p_values, theirs.pvalues.T, rtol=1e-5)
    assert_allclose(ours.confidence_intervals, theirs.conf_int(), rtol=1e-7)
    assert_allclose(ours.fitted, theirs.predict(), rtol=1e-8)
    assert_allclose([ours.aic, ours.bic], [theirs.aic, theirs.bic])
    assert_allclose(ours.pseudo_r_squared, theirs.prsquared, rtol=1e-6)
    assert ours.residual_df == theirs.df_resid and ours.auc is None
    assert ours.accuracy == theirs.pred_table().trace() / rows
    assert_allclose(np.sum(ours.theta, axis=0), 0, atol=1e-12)


def test_a_few_newton_steps_on_a_tall_table_are_the_textbooks():
    table = classes_table(rows=40_000)
    x, y = standardised(table), np.eye(3)[table["y"].astype(int)]
    first = 3 * np.linalg.lstsq(x, y - 1 / 3)[0].T
    assert_allclose(fitted(table, iterations=1).theta, first, rtol=1e-9)


def test_each_term_is_tested_over_all_the_classes():
    without = mnlogit({"x2": TABLE["x2"], "y": TABLE["y"]})
    ours = fitted()
    assert ours.test_df == [2, 2]
    assert_allclose(ours.test_p_values[0], chi2.sf(2 * (mnlogit(TABLE).llf - without.llf), 2))


@pytest.mark.parametrize(
    "options", [{}, {"errors": "robust"}, {"weights": "w", "errors": "robust"}]
)
def test_two_classes_are_the_logistic_model(options):
    table = {**WEIGHTED, "y": 1.0 * (TABLE["y"] > 0)}
    options = {"features": ["x1", "x2"], "predict": [30, 30], **options}
    ours, logistic = fitted(table, **options), rs.fit(table, **options)
    assert_allclose(ours.coefficients, [logistic.coefficients], rtol=1e-9)
    assert_allclose(ours.standard_errors, [logistic.standard_errors], rtol=1e-8)
    assert_allclose(ours.mean_interval[1], logistic.mean_interval, rtol=1e-8)


def test_a_probabilitys_interval_is_the_delta_methods():
    theirs, x = mnlogit(TABLE), np.array([1, 30, 20])
    best = theirs.params.T.ravel()

    def odds(beta):
        return logit(softmax(np.r_[0, beta.reshape(2, 3) @ x]))

    slopes = np.array([odds(best + e) - odds(best - e) for e in 1e-6 * np.eye(6)]) / 2e-6
    reach = 1.959964 * np.sqrt(np.diag(slopes.T @ theirs.cov_params() @ slopes))
    expected = np.c_[odds(best) - reach, odds(best) + reach]
    assert_allclose(logit(fitted(predict=x[1:]).mean_interval), expected, rtol=1e-5)


@pytest.mark.parametrize(("ridge", "lasso"), [(4, 0), (0, 12), (3, 8)])
def test_penalties_are_scikit_learns(ridge, lasso):
    total = ridge + lasso
    theirs = LogisticRegression(
        C=1 / total, l1_ratio=lasso / total, solver="saga", tol=1e-12, max_iter=10**5
    ).fit(standardised(TABLE)[:, 1:], TABLE["y"])
    theta = np.array(fitted(ridge=ridge, lasso=lasso).theta)
    assert_allclose(theta[:, 1:], theirs.coef_, rtol=1e-6)
    assert_allclose(theta[:, 0], theirs.intercept_, atol=1e-7)


def test_the_cost_and_its_sections_match_numerical_derivatives():
    problem = fitted(WEIGHTED, weights="w", ridge=2).run.problem
    cost, random = problem.cost, np.random.default_rng(0)
    theta, directions, offsets = (random.normal(size=size) for size in (9, (2, 9), (4, 2)))
    steps = 1e-5 * np.eye(9)
    for order, exact in enumerate((cost.evaluate(theta)[1], cost.hessian(theta))):
        rises = [cost.evaluate(theta + e)[order] - cost.evaluate(theta - e)[order] for e in steps]
        assert_allclose(exact, np.array(rises) / 2e-5, atol=1e-8)
    section = Terrain(problem).section(theta, directions)
    values, gradients = zip(*map(cost.evaluate, theta + offsets @ directions), strict=True)
    assert_allclose(section.values(offsets), values)
    assert_allclose(section.slopes(offsets), gradients @ directions.T)
    assert_allclose(section.root.T @ section.root, directions @ cost.hessian(theta) @ directions.T)


@pytest.mark.parametrize("options", [{}, {"ridge": 3}, {"lasso": 4}], ids=str)
def test_whole_weights_count_as_copies_of_the_rows(options):
    copies = {name: np.repeat(each, WEIGHTED["w"].astype(int)) for name, each in TABLE.items()}
    ours = fitted(WEIGHTED, weights="w", scaling="none", **options)
    assert_allclose(ours.theta, fitted(copies, scaling="none", **options).theta, rtol=1e-7)


def test_a_singular_design_gets_the_least_norm():
    twice = fitted({"copy": 2 * TABLE["x1"], **TABLE}, features=["copy", "x1", "x2"])
    theta, plain = np.array(twice.theta), fitted()
    assert_allclose(theta[:, 1:3], np.array(plain.theta)[:, [1, 1]] / 2)
    assert twice.standard_errors[0][1:3] == [None, None]
    assert_allclose(twice.standard_errors[0][3], plain.standard_errors[0][2])


def can_be_split(x, y):
    classes = np.eye(y.max() + 1)
    margins = np.vstack([np.kron(classes[k] - classes, row) for row, k in zip(x, y, strict=True)])
    return linprog(-margins.sum(0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun < -1e-6


@pytest.mark.parametrize("seed", range(30))
def test_separation_is_found_just_where_a_linear_program_finds_it(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(random.integers(12, 45), 1 + seed % 3)).round(9 * (seed % 2))
    scores = x @ random.normal(size=(x.shape[1], 4)) + random.gumbel(size=(len(x), 4))
    y = np.unique(scores.argmax(axis=1), return_inverse=True)[1]
    table = {**{f"x{j}": line for j, line in enumerate(x.T)}, "y": y}
    expected = "separated" if can_be_split(matrix_of(table), y) else "converged"
    assert fitted(table, features=list(table)[:-1]).status == expected


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("skew", [3, 12])
def test_skewed_x_has_a_true_minimum(seed, skew):
    table = classes_table(seed, rows=120, features=1)
    x = np.exp(skew * standardised(table)[:, 1])
    fit = fitted({"x": x, "y": table["y"]}, features=["x"])
    assert fit.status == "converged"
    pulls = fit.residuals[:, :, None] * np.c_[np.ones(120), x][:, None]
    assert (abs(pulls.sum(axis=0)) <= 1e-6 * abs(pulls).sum(axis=0)).all()


@pytest.mark.parametrize(("up", "degree"), [("bill_depth_mm", 4), ("flipper_length_mm", 8)])
def test_a_thin_gap_round_one_class_is_proved(up, degree):
    features = ["bill_length_mm", up]
    fit = rs.fit(load_sample("penguins"), target="species", features=features, degree=degree)
    assert "“Gentoo” can be split off" in fit.notes[0]


def test_the_class_that_can_be_split_off_is_named():
    apart = 1e4 * (TABLE["y"] == 1)
    along_one = rs.fit({**LABELLED, "x1": TABLE["x1"] + apart}, target="y")
    assert along_one.notes[0].startswith("No best fit exists. “bee” can be split off")
    assert "“x1”" in along_one.notes[0] and along_one.standard_errors is None
    slanted = {**LABELLED, "x2": TABLE["x2"] + 1e3 * TABLE["x1"] + apart / 10}
    assert "“bee” can be split off from the other" in rs.fit(slanted, target="y").notes[0]
    group = np.where((TABLE["y"] < 2) & (np.arange(200) % 3 == 0), "a", "b")
    absent = rs.fit({"g": group, **LABELLED}, formula="y ~ g + x1")
    assert "“cat” can be split off from some" in absent.notes[0]


def test_it_is_the_default_for_three_labels():
    def model(table=LABELLED, **options):
        return rs.fit(table, target="y", **options).model

    assert model() == model(TABLE, categorical=["y"]) == "softmax"
    assert rs.fit(TABLE, formula="factor(y) ~ x1").model == "softmax"
    assert model(positive_class="bee") == model(excluded_where=["y == 'ant'"]) == "logistic"
    assert model(TABLE) == "linear"
    study = rs.fit(LABELLED, target="y").run.study
    assert (resolved(study).model, resolved(study).positive_class) == ("softmax", None)
    assert study.with_settings(model="softmax").changed(positive_class="cat").chosen.model == (
        "logistic"
    )


@pytest.mark.parametrize("model", ["linear", "logistic", "poisson", "huber"])
def test_a_model_that_cannot_take_the_classes_names_softmax(model):
    with pytest.raises(rs.InputError, match="Use the softmax model"):
        rs.fit(LABELLED, target="y", model=model)


def test_what_softmax_cannot_take_is_refused():
    with pytest.raises(rs.InputError, match="Use the linear model if they are amounts"):
        fitted({"x": np.arange(300.0) % 7, "y": np.arange(300) / 7}, target="y")
    with pytest.raises(rs.InputError, match="An offset"):
        fitted(formula="y ~ x1 + offset(x2)")


def test_draws_keep_each_classs_share_and_skip_unseen_classes():
    fit = fitted(validation=0.25)
    held = fit.run.selection.held_out["validation"]
    sizes = np.bincount(TABLE["y"].astype(int))
    assert list(np.bincount(held.y.astype(int))) == [round(size / 4) for size in sizes]
    guesses = fit.predict(TABLE).argmax(axis=1)[held.rows.table_rows]
    assert fit.validation_accuracy == np.mean(guesses == held.y)
    for _, scored in rs.sweep(TABLE, model="softmax", over="ridge").splits:
        assert (abs(np.bincount(TABLE["y"][scored].astype(int)) - sizes / 5) < 1).all()
    table = {"train": np.arange(200) < 150, **TABLE, "y": np.r_[TABLE["y"][:-2], 0.5, 9]}
    assert fitted(table, split="train").rows_skipped == 2


def test_predictions_and_exports_agree():
    fit = rs.fit(LABELLED, target="y", predict=[TABLE["x1"][0], TABLE["x2"][0]])
    shares = mnlogit(TABLE).predict()
    assert_allclose(fit.probabilities, shares[0])
    assert fit.prediction == fit.classes[shares[0].argmax()]
    limits = fit.predict(pd.DataFrame(TABLE), interval="confidence")
    assert_allclose(limits.loc[0, ["lower_95(bee)", "upper_95(bee)"]], fit.mean_interval[1])
    columns = predictions_table(fit.run).by_name
    assert_allclose(columns["P(cat)"].values, shares[:, 2])
    assert (columns["prediction"].values == shares.argmax(axis=1)).all()
    assert coefficients_table(fit.run).by_name["term"].levels[4] == "bee: x1"
    cells = {"A2": TABLE["x1"][0], "B2": TABLE["x2"][0], "EXP": np.exp, "MIN": min}
    formulas = as_formula(fit.run.final).split("\t")
    assert_allclose([eval(each[1:], cells) for each in formulas], shares[0])
    names = {"x1": TABLE["x1"][0], "x2": TABLE["x2"][0], "softmax": lambda *z: softmax(z)}
    assert_allclose(eval(fit.equation.rpartition(" = ")[2], names), shares[0])
    assert equation_latex(fit.run.final).count(r"\\") == 2


def test_borders_meet_where_three_classes_tie():
    xs = np.linspace(-1, 1.1, 40)
    across, up = np.meshgrid(xs, xs)
    x, y = borders(xs, xs, np.array([0 * up, across, up]))
    x, y = x[np.isfinite(x)], y[np.isfinite(y)]
    second, first = np.sort([0 * x, x, y], axis=0)[1:]
    assert_allclose(first, second, atol=1e-12)
    assert np.count_nonzero(np.hypot(x, y) < 1e-12) >= 3


def test_measurements_are_not_taken_for_classes():
    x = np.linspace(0, 1, 40)
    with pytest.raises(rs.InputError, match="Use the linear model"):
        rs.fit({"x": x, "y": np.exp(x)}, model="softmax")


@pytest.mark.parametrize("over", ["ridge", "lasso", "features", "rows"])
def test_a_sweep_can_score_by_the_brier_score_or_the_share_wrong(over):
    shares, own = mnlogit(TABLE).predict(), TABLE["y"].astype(int)
    wanted = {
        "mse": ((shares - np.eye(3)[own]) ** 2).sum(axis=1).mean(),
        "error_rate": np.mean(shares.argmax(axis=1) != own),
    }
    for measure, value in wanted.items():
        sweep = rs.sweep(TABLE, model="softmax", over=over, measure=measure, folds=3)
        whole = sweep.training_cost[-1 if over in ("features", "rows") else 0]
        assert whole == pytest.approx(value, rel=0.1 if over == "rows" else 1e-6)


def test_coordinate_descent_outlasts_a_curvature_that_underflows():
    table = {"a": np.sqrt([1.735, 1.754, 4.043, 2.078]), "b": [1.493, 0.264, 1.315, 0.696]}
    fit = fitted({**table, "y": [0, 1, 2, 1]}, formula="y ~ b + a", method="cd")
    assert fit.status == "separated" and fit.cost < 1e-290
