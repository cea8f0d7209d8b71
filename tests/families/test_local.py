"""Locally weighted regression, against its definition in many digits."""

import json
import subprocess
import sys

import mpmath
import numpy as np
import pytest

import regression_studio as rs
from regression_studio.cli.main import main
from regression_studio.explain.equation import digits_needed
from regression_studio.export.script import write_script
from regression_studio.export.spreadsheet import as_formula
from regression_studio.problem import smoother
from regression_studio.progress import Cancelled, watched_by
from regression_studio.study.run import solve
from tests.support.tables import write_csv


def wiggle(rows=40, seed=0, decimals=3):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, rows).round(decimals)
    return {"x": x, "y": 50 + np.sin(x) + 0.2 * random.normal(size=rows)}


def exactly(table, query, bandwidth, degree=1):
    """From the normal equations, in enough digits for weights as small as 1e-2000."""
    with mpmath.workdps(2500):
        rows = [(mpmath.mpf(x) - query, y) for x, y in zip(table["x"], table["y"], strict=True)]
        nearest = min(d**2 for d, _ in rows)
        weights = [mpmath.exp((nearest - d**2) / (2 * mpmath.mpf(bandwidth) ** 2)) for d, _ in rows]
        pairs, powers = list(zip(weights, rows, strict=True)), range(degree + 1)
        sums = [sum(w * d**k for w, (d, _) in pairs) for k in range(2 * degree + 1)]
        gram = mpmath.matrix([[sums[j + k] for j in powers] for k in powers])
        moments = mpmath.matrix([sum(w * d**k * y for w, (d, y) in pairs) for k in powers])
        return float(mpmath.lu_solve(gram, moments)[0])


def by_numpy(x, y, query, bandwidth, units=1.0, weights=1.0):
    roots = np.sqrt(weights * np.exp(-(((x - query) / units) ** 2).sum(axis=1) / 2 / bandwidth**2))
    terms = np.c_[np.ones(len(y)), x - query]
    return np.linalg.lstsq(terms * roots[:, None], y * roots)[0][0]


def local(table, **options):
    return rs.fit(table, model="local", **options)


def by_its_theta(table, query, **options):
    fit = local(table, predict=[query], **options)
    return fit.run.final.predict(fit.example.rows)[0]


@pytest.mark.parametrize("decimals", [0, 3], ids=["tied", "distinct"])
@pytest.mark.parametrize(
    ("bandwidth", "degree"), [(0.8, 1), (0.05, 1), (0.1, 2), (0.15, 3), (0.4, 5), (30, 8)]
)
def test_predictions_keep_their_digits(bandwidth, degree, decimals):
    table, queries = wiggle(decimals=decimals), [0.2, 3.3, 6.04, 10.4]
    options = {"bandwidth": bandwidth, "degree": degree, "scaling": "none"}
    expected = [exactly(table, query, bandwidth, degree) for query in queries]
    assert local(table, **options).predict({"x": queries}) == pytest.approx(expected, rel=1e-10)
    own = [by_its_theta(table, query, **options) for query in queries]
    assert own == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("query", [300.0, 1e6, -1e12])
def test_a_far_query_follows_the_two_nearest_rows(query):
    table = wiggle(12)
    a, b = np.argsort(np.sign(-query) * table["x"])[:2]
    x, y = table["x"], table["y"]
    expected = y[a] + (y[b] - y[a]) / (x[b] - x[a]) * (query - x[a])
    fit = local(table, bandwidth=0.1, predict=[query])
    assert fit.prediction == pytest.approx(expected, rel=1e-9) and fit.extrapolated
    assert by_its_theta(table, query, bandwidth=0.1) == pytest.approx(expected, rel=1e-9)
    assert "so few rows" in fit.notes[0]
    json.dumps(fit.to_dict(), allow_nan=False)


@pytest.mark.parametrize("scaling", ["standard", "range", "none"])
def test_distance_is_between_scaled_features_and_weights_multiply(scaling):
    random = np.random.default_rng(1)
    a, b, w = random.normal(size=50), 3 * random.normal(size=50), random.uniform(1, 4, 50)
    group = random.integers(0, 2, 50)
    table = {"a": a, "b": b, "g": np.array(["u", "v"])[group], "w": w, "y": a * b + group}
    x = np.c_[a, b, group]
    units = {"standard": x.std(axis=0, ddof=1), "range": np.ptp(x, axis=0), "none": 1.0}[scaling]
    options = {"features": ["a", "b", "g"], "weights": "w", "scaling": scaling, "bandwidth": 0.9}
    fit = local(table, predict=[0.5, -1, "v"], **options)
    assert fit.query == {"a": 0.5, "b": -1, "g[v]": 1}
    assert fit.prediction == pytest.approx(by_numpy(x, table["y"], [0.5, -1, 1], 0.9, units, w))
    assert fit.fitted == pytest.approx([by_numpy(x, table["y"], q, 0.9, units, w) for q in x])
    assert list(local(table, **options).query.values()) == pytest.approx(x.mean(axis=0))


@pytest.mark.parametrize(
    "options",
    [
        {"ridge": 2.0, "degree": 2},
        {"intercept": False},
        {"formula": "y ~ log(x + 1) + offset(x / 3)"},
        {"formula": "y ~ x + I(2 * x)"},
        {"method": "gd"},
    ],
    ids=str,
)
def test_the_batch_agrees_with_a_run_at_each_query(options):
    table, queries = wiggle(), [2.5, 6.0]
    each = [by_its_theta(table, q, bandwidth=0.5, **options) for q in queries]
    batch = local(table, bandwidth=0.5, **options).predict({"x": [*queries, np.nan]})
    assert batch[:2] == pytest.approx(each, rel=1e-6) and np.isnan(batch[2])


def test_auto_takes_the_least_leave_one_out_cost_once(monkeypatch):
    table = wiggle()
    x, y, run = table["x"][:, None], table["y"], local(table, scaling="none").run

    def cost(bandwidth):
        rests = (np.arange(len(y)) != i for i in range(len(y)))
        left = [by_numpy(x[r], y[r], x[~r][0], bandwidth) for r in rests]
        return np.mean((left - y) ** 2)

    tried = [each for each in run.problem.smoother.bandwidths if each > 0.1]
    assert run.family.bandwidth == min(tried, key=cost)
    monkeypatch.setattr(smoother.Smoother, "left_out", None)
    assert solve(run.study.changed(query=(("x", 2.0),)), run).family == run.family


def test_held_out_rows_and_sweeps_are_fitted_afresh():
    table = wiggle()
    x, y, options = table["x"][:, None], table["y"], {"bandwidth": 0.6, "scaling": "none"}

    def cost(fitted, scored):
        found = [by_numpy(x[fitted], y[fitted], q, 0.6) for q in x[scored]]
        return np.mean((found - y[scored]) ** 2) / 2

    fit = local(table, validation=0.25, **options)
    expected = cost(fit.rows, np.setdiff1d(np.arange(40), fit.rows))
    assert fit.validation_cost == pytest.approx(expected)
    assert fit.validation_rmse == pytest.approx((2 * expected) ** 0.5)
    for folds in (5, 40):
        sweep = rs.sweep(table, model="local", max_degree=2, folds=folds, **options)
        assert sweep.validation_cost[0] == pytest.approx(np.mean([cost(*s) for s in sweep.splits]))
        assert sweep.training_cost[0] == pytest.approx(cost(slice(None), slice(None)))


@pytest.mark.parametrize("errors", ["classical", "robust", "bootstrap"])
def test_errors_and_tests_are_missing_with_their_reason(errors):
    fit = local(wiggle(), predict=[3], errors=errors)
    keys = "standard_errors p_values test_p_values aic f residual_sd residual_df mean_interval"
    assert {fit.to_dict()[key] for key in keys.split()} == {None}
    assert "Kernel weights" in str(fit.summary())


def test_a_saved_study_and_its_script_keep_the_query(tmp_path, capsys):
    table, study, script = wiggle(), tmp_path / "a.regstudio", tmp_path / "a.py"
    source = write_csv(tmp_path / "a.csv", table)
    options = ["--model", "local", "--bandwidth", "0.2", "--predict", "7.125", "--degree", "2"]
    assert main(["fit", str(source), *options, "--save", str(study)]) == 0
    fit = rs.fit(study)
    assert fit.query == {"x": 7.125} and fit.bandwidth == 0.2
    assert rs.fit(study, bandwidth="auto").bandwidth == local(table, degree=2).bandwidth
    write_script(fit.run, script)
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout
    assert [float(line.split()[-1]) for line in printed.splitlines()] == pytest.approx(
        fit.coefficients
    )
    capsys.readouterr()
    assert main(["predict", str(study), str(source)]) == 0
    lines = capsys.readouterr().out.splitlines()
    place = lines[0].split(",").index("prediction")
    assert [float(line.split(",")[place]) for line in lines[1:]] == pytest.approx(fit.fitted)


def test_refusals_name_their_cause(monkeypatch):
    table = wiggle()
    for options, cause in (
        ({"bandwidth": 0}, "above 0"),
        ({"bandwidth": "wide"}, "number or auto"),
        ({"lasso": 1}, "not the lasso"),
        ({"predict": [1, 2]}, "that is 1, not 2"),
        ({"formula": "y ~ log(x + 1)", "predict": [-5]}, "no value at the query"),
    ):
        with pytest.raises(rs.InputError, match=cause):
            local(table, **options)
    fit = local(table)
    with pytest.raises(rs.InputError, match="no one formula"):
        as_formula(fit.run.final)
    monkeypatch.setattr(smoother, "MAX_LOCAL_WORK", 1600)
    with pytest.raises(rs.InputError, match="can make 10 at a time, not 40"):
        fit.predict(table)


def test_predicting_can_be_cancelled():
    fit, seen = local(wiggle(), bandwidth=0.3), []

    def watch(task, share):
        seen.append(share)
        if share:
            raise Cancelled

    with watched_by(watch), pytest.raises(Cancelled):
        fit.predict({"x": np.linspace(0, 10, 5000)})
    assert 0 < seen[-1] < 0.2


def test_three_rows_decide_a_plane_however_light_the_last():
    table = {"a": [0.0, 1, 3], "b": [0.0, 2, 1], "y": [1.0, 9, 10]}  # y = 1 + 2a + 3b
    fit = local(table, bandwidth=0.03, predict=[0.1, 0.5])
    assert fit.prediction == pytest.approx(2.7, rel=1e-12)


@pytest.mark.parametrize("options", [{}, {"folds": 40}, {"validation": 0.25}], ids=str)
def test_the_sweep_of_tau_scores_each_split(options):
    table = wiggle()
    x, y = table["x"][:, None], table["y"]
    sweep = rs.sweep(table, model="local", over="bandwidth", scaling="none", **options)
    for bandwidth, cost in list(zip(sweep.bandwidths, sweep.validation_cost, strict=True))[6::3]:
        errors = [
            by_numpy(x[fitted], y[fitted], x[i], bandwidth) - y[i]
            for fitted, scored in sweep.splits
            for i in scored
        ]
        assert cost == pytest.approx(np.mean(np.square(errors)) / 2)
    assert sweep.simplest_bandwidth >= sweep.to_dict()["best_bandwidth"]
    if "folds" in options:
        assert sweep.best_bandwidth == local(table, scaling="none").bandwidth


@pytest.mark.parametrize(
    ("model", "over", "cause"),
    [
        ("linear", "bandwidth", "Only the local"),
        ("local", "lasso", "not the lasso"),
        ("local", "features", "no one fit to choose features"),
    ],
)
def test_a_sweep_that_does_not_suit_the_model_is_refused(model, over, cause):
    with pytest.raises(rs.InputError, match=cause):
        rs.sweep(wiggle(), model=model, over=over)


def test_small_weights_do_not_make_an_equation_look_sensitive():
    table = {**wiggle(), "w": np.full(40, 1e-8)}
    plain, weighted = (rs.fit(table, target="y", features="x", weights=w) for w in (None, "w"))
    assert digits_needed(weighted.run.final) == digits_needed(plain.run.final)
