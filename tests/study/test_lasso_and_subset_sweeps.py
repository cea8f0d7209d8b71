from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import ElasticNet

import regression_studio as rs
from regression_studio.costs.lasso_path import lasso_paths
from regression_studio.errors import InputError
from regression_studio.study.run import solve


def table(rows=60, count=6, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, count)) @ (np.eye(count) + 0.6 * rng.normal(size=(count, count)))
    frame = pd.DataFrame(x, columns=[f"x{j}" for j in range(count)])
    return frame.assign(y=5 + x @ rng.normal(size=count) / 2 + rng.normal(size=rows))


@pytest.mark.parametrize("ridge", [0, 7])
@pytest.mark.parametrize("options", [{}, {"folds": 60}, {"validation": 0.3}])
def test_the_lasso_sweep_matches_scikit_learn_in_every_fold(ridge, options):
    frame = table()
    found = rs.sweep(frame, over="lasso", ridge=ridge, **options)
    x, y = frame.drop(columns="y").to_numpy(), frame.y.to_numpy()
    for position in (1, 20, 30, 36, -1):
        lasso, errors = found.lassos[position], []
        for train, test in found.splits:
            z = (x - x[train].mean(axis=0)) / x[train].std(axis=0, ddof=1)
            total = lasso + ridge
            model = ElasticNet(
                total / len(train), l1_ratio=lasso / total, tol=1e-13, max_iter=10**6
            )
            errors += list(model.fit(z[train], y[train]).predict(z[test]) - y[test])
        assert found.validation_cost[position] == pytest.approx(np.mean(np.square(errors)) / 2)
    assert found.lassos[0] == 0 and not any(found.thetas[-1][1:]) and any(found.thetas[-2][1:])
    assert found.best_lasso == found.lassos[np.argmin(found.validation_cost)]


def test_the_path_proves_itself_as_terms_come_and_go():
    lassos, left = np.geomspace(1e-3, 1e3, 300), 0
    for seed in range(20):
        frame = table(25, 10, seed)
        x, y = frame.drop(columns="y").to_numpy(), frame.y.to_numpy()
        thetas, proved = lasso_paths((x.T @ x)[None], (y @ x)[None], lassos)
        assert proved.all()
        left += ((thetas[0, :-1] == 0) & (thetas[0, 1:] != 0)).sum()
    assert left


CASES = {
    "plain": lambda f: (f, {}),
    "wide": lambda f: (table(12, 30), {"target": "y"}),
    "very wide": lambda f: (table(15, 460), {"target": "y"}),
    "very wide, with ridge": lambda f: (table(15, 460), {"target": "y", "ridge": 2}),
    "copy": lambda f: (f.assign(x5=2 * f.x0), {"features": ["x0", "x1", "x5"]}),
    "powers": lambda f: (f, {"features": ["x0"], "degree": 9}),
    "unscaled": lambda f: (f.assign(x0=1000 * f.x0), {"scaling": "none"}),
    "origin": lambda f: (f, {"intercept": False}),
    "far": lambda f: (f.assign(y=f.y + 1e9), {}),
    "weights": lambda f: (f.assign(w=1 + f.x0**2), {"weights": "w", "target": "y"}),
    "logistic": lambda f: (f.assign(y=1 * (f.y > 5)), {}),
    "poisson": lambda f: (f.assign(y=f.y.abs().round()), {"model": "poisson"}),
    "huber": lambda f: (f, {"model": "huber", "delta": 0.3}),
    "softmax": lambda f: (f.assign(y=pd.qcut(f.y, 3, ["a", "b", "c"])), {"target": "y"}),
}


@pytest.mark.parametrize("case", CASES)
def test_each_lasso_of_a_sweep_is_that_fit(case):
    frame, options = CASES[case](table())
    found = rs.sweep(frame, over="lasso", **options)
    assert None not in found.validation_cost[1:]
    assert len(found.terms) == len(found.thetas[1])
    for position in (1, len(found.lassos) // 2, -2, -1):
        fit = rs.fit(frame, lasso=found.lassos[position], **options)
        theta = np.array(found.thetas[position])
        assert fit.run.problem.cost.value(theta) == pytest.approx(fit.run.optimal_cost, rel=1e-6)
    slopes = [not name.endswith("intercept") for name in found.terms]
    assert not np.any(np.array(found.thetas[-1])[slopes])
    assert np.any(np.array(found.thetas[-2])[slopes])


def by_trying_all(frame, terms, size):
    fits = {
        names: smf.ols("y ~ 1 " + "".join(terms(names)), frame).fit()
        for names in combinations(frame.columns.drop("y"), size)
    }
    return min(fits.items(), key=lambda each: each[1].ssr)


@pytest.mark.parametrize("folds", [3, 14])
def test_subsets_are_the_best_and_are_found_again_in_each_fold(folds):
    frame = table(14 if folds == 14 else 45, 3, seed=2)
    frame.insert(1, "g", np.resize(list("abc"), len(frame)))
    frame["y"] += frame.g == "b"
    found = rs.sweep(frame, over="features", features=["x2", "x1", "g", "x0"], folds=folds)

    def terms(names):
        return (f"+ {name}" for name in names)

    assert found.sizes == [1, 2, 3, 4] and found.stepwise is False
    for size in (1, 2, 3):
        names, fit = by_trying_all(frame, terms, size)
        assert found.subsets[size - 1] == list(names)
        assert found.training_cost[size - 1] == pytest.approx(fit.ssr / len(frame) / 2)
    errors = []
    for train, test in found.splits:
        fit = by_trying_all(frame.iloc[train], terms, 2)[1]
        errors += list(fit.predict(frame.iloc[test]) - frame.y.iloc[test])
    assert found.validation_cost[1] == pytest.approx(np.mean(np.square(errors)) / 2)


@pytest.mark.parametrize("seed", range(8))
def test_no_subset_is_missed_even_among_dependent_features_or_few_rows(seed):
    frame = table(7 if seed > 5 else 30, 9, seed)
    if seed % 2:
        frame["x3"] = frame.x0 - frame.x7
    x, y = frame.drop(columns="y").to_numpy(), frame.y.to_numpy()
    found = rs.sweep(frame, over="features", features=list(frame)[:-1])

    def cost(columns):
        terms = np.c_[np.ones(len(y)), x[:, columns]]
        return np.mean((terms @ np.linalg.lstsq(terms, y)[0] - y) ** 2) / 2

    least = [min(map(cost, combinations(range(9), size))) for size in found.sizes]
    assert found.training_cost == pytest.approx(least, abs=1e-12)
    assert list(map(len, found.subsets)) == found.sizes


@pytest.mark.parametrize(
    "options",
    [{"degree": 2, "interactions": True}, {"formula": "y ~ poly(x0, 2) + x1 * x2 + exp(x3 / 9)"}],
)
def test_a_feature_brings_every_term_that_is_made_from_it(options):
    frame = table(50, 4)
    found, whole = rs.sweep(frame, over="features", **options), rs.fit(frame, **options)

    for size, cost in zip(found.sizes, found.training_cost, strict=True):
        subsets = combinations(frame.columns.drop("y"), size)
        costs = [solve(whole.run.study.changed(features=each)).optimal_cost for each in subsets]
        assert cost == pytest.approx(min(costs))


@pytest.mark.parametrize("logistic", [False, True])
def test_a_stepwise_search_says_so_and_adds_the_best_feature(logistic):
    frame = table(200, 5 if logistic else 22)
    if logistic:
        frame["y"] = 1 * (frame.y > 5)
    found = rs.sweep(frame, over="features", ridge=3)
    assert found.stepwise and "stepwise" in " ".join(found.notes)
    assert "without the penalty" in " ".join(found.notes)
    family, chosen = sm.families.Binomial() if logistic else None, []

    def deviance(name):
        return sm.GLM(frame.y, sm.add_constant(frame[[*chosen, name]]), family).fit().deviance

    for subset in found.subsets[:4]:
        chosen.append(min(frame.columns.drop(["y", *chosen]), key=deviance))
        assert set(subset) == set(chosen)


def test_subsets_of_a_model_that_would_be_coded_anew_are_refused():
    frame = table().assign(g=np.resize(list("abc"), 60), h=np.resize(list("uv"), 60))
    with pytest.raises(InputError, match="intercept"):
        rs.sweep(frame, over="features", target="y", features=["g", "h"], intercept=False)


@pytest.mark.parametrize("over", ["lasso", "features"])
def test_a_local_model_is_not_swept_as_if_it_were_one_fit(over):
    with pytest.raises(InputError, match="locally weighted"):
        rs.sweep(table(count=2), over=over, model="local")
