"""Textbook loops, each with its own slip, against the check."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat
from scipy.optimize import minimize

from regression_studio import read_table
from regression_studio.data.reading.files import read_file
from regression_studio.data.samples.tables import load_sample
from regression_studio.errors import InputError
from regression_studio.homework.check import check_homework
from regression_studio.homework.exercises import EXERCISES, set_up
from regression_studio.homework.finding import homework_verdict
from regression_studio.progress import Cancelled, watched_by
from regression_studio.study.run import solve
from regression_studio.study.samples import sample_study
from regression_studio.study.study import Study

SCALINGS = {
    "sd": lambda x: (x - x.mean(0)) / x.std(0, ddof=1),
    "numpy": lambda x: (x - x.mean(0)) / x.std(0),
    "range": lambda x: (x - x.mean(0)) / np.ptp(x, axis=0),
    "min_max": lambda x: (x - x.min(0)) / np.ptp(x, axis=0),
    "none": lambda x: x,
}


def arrays(name, scale="sd"):
    *features, y = (column.values for column in load_sample(name).columns)
    return np.c_[np.ones(len(y)), SCALINGS[scale](np.column_stack(features))], y


def textbook(x, y, alpha=0.01, count=100, ridge=0.0, **slip):
    """θ, and J at each iteration from 0."""
    m, theta, costs = len(y), np.zeros(x.shape[1]), []
    penalised = np.r_[slip.get("theta0", 0), np.ones(len(theta) - 1)]

    def gradient():
        total = x.T @ (x @ theta - y) + ridge * penalised * theta
        return total / m * slip.get("gradient", 1)

    for step in range(count + 1):
        squares = np.sum((x @ theta - y) ** 2) + ridge * np.sum(penalised * theta**2)
        costs.append(squares / (2 * m) * slip.get("cost", 1))
        if step < count and slip.get("in_turn"):
            for j in range(len(theta)):
                theta[j] -= alpha * gradient()[j]
        elif step < count:
            theta -= alpha * gradient()
    return theta, np.array(costs)


def printed(values):
    return "\n".join(f"{value:.6f}" for value in values)


def descent(name="house-features", **changes):
    settings = {"method": "gd", "alpha": 0.01, "iterations": 100, "tolerance": 0.0} | changes
    return solve(sample_study(name).with_settings(**settings))


def kinds(homework):
    (finding,) = homework.findings
    return finding.match and {slip.kind for slip in finding.match.slips}


@pytest.mark.parametrize(
    ("scale", "slip", "expected", "words"),
    [
        ("sd", {}, set(), "match ours"),
        ("sd", {"cost": 2}, {"cost_no_half"}, "½ out of J"),
        ("sd", {"cost": 2, "gradient": 2}, {"cost_no_half", "gradient_no_half"}, "likewise"),
        ("sd", {"gradient": 60}, {"gradient_no_mean"}, "1/m out of the gradient"),
        ("sd", {"cost": 60, "gradient": 60}, {"cost_no_mean", "gradient_no_mean"}, "1/m"),
        ("sd", {"gradient": -1}, {"uphill"}, "wrong sign"),
        ("sd", {"in_turn": True}, {"one_at_a_time"}, "one at a time"),
        ("sd", {"theta0": 1}, {"penalised_intercept"}, "θ₀"),
        ("sd", {"ridge": 0}, {"no_penalty"}, "penalty"),
        ("sd", {"alpha": 0.3}, {"alpha"}, "α = 0.3"),
        ("sd", {"count": 15}, {"iterations"}, "15 iterations"),
        ("numpy", {}, {"ddof"}, "numpy"),
        ("range", {}, {"scaling"}, "range"),
        ("min_max", {}, {"min_max"}, "0 to 1"),
        ("numpy", {"in_turn": True}, {"ddof", "one_at_a_time"}, "numpy"),
        ("min_max", {"theta0": 1}, {"min_max", "penalised_intercept"}, "θ₀"),
        ("numpy", {"cost": 2, "gradient": 2}, {"ddof", "cost_no_half", "gradient_no_half"}, "½"),
    ],
)
def test_each_slip_is_named(scale, slip, expected, words):
    short = {"ridge": 5.0, "count": 20}  # at the minimum, θ no longer shows how it got there
    theta, costs = textbook(*arrays("house-features", scale), **short | slip)
    run = descent(ridge=5.0, iterations=20)
    both = check_homework(run, printed(theta), printed(costs[1:]))
    assert kinds(both) == expected
    assert words in homework_verdict(both).text
    assert kinds(check_homework(run, "", printed(costs))) == expected - {"iterations"}
    on_theta = {kind for kind in expected if not kind.startswith("cost")}
    assert kinds(check_homework(run, printed(theta))) == on_theta
    x, _ = arrays("house-features", scale)
    assert both.frame.predict(run.selection.rows) == pytest.approx(x @ theta, abs=1e-4)


@pytest.mark.parametrize(
    "steps",
    [
        range(100),
        range(1, 8),
        range(0, 101, 10),
        range(1, 100, 20),
        range(25, 101, 25),
        range(95, 101),
        [0],
        [100],
        [0, 100],
        [1, 21, 41, 61, 81, 100],
    ],
)
def test_any_part_of_the_history_is_placed(steps):
    _, costs = textbook(*arrays("house-features"))
    homework = check_homework(descent(), "", printed(costs[list(steps)]))
    assert kinds(homework) == set()
    assert homework.history[0].tolist() == list(steps)


def test_a_shortened_array_and_labelled_lines():
    _, costs = textbook(*arrays("houses"), count=1500, alpha=0.001)
    run = descent("houses", iterations=1500, alpha=0.001)
    assert check_homework(run, "", repr(costs[1:])).history[0][[0, -1]].tolist() == [1, 1500]
    log = "\n".join(f"Iteration {i}: cost {costs[i + 1]:.2f}" for i in range(0, 1500, 150))
    assert kinds(check_homework(run, "", log)) == set()


def test_an_error_in_the_last_printed_digit_is_no_match():
    theta, costs = textbook(*arrays("house-features"))
    assert kinds(check_homework(descent(), str(theta.round(2)))) == set()
    theta[2] += 2e-6
    costs[40] += 1
    homework = check_homework(descent(), printed(theta), printed(costs))
    verdict = homework_verdict(homework)
    assert [finding.match for finding in homework.findings] == [None, None]
    assert verdict.level == "bad" and "θ₂" in verdict.text and "iteration 40" in verdict.text


def test_right_costs_do_not_hide_a_wrong_theta():
    theta, costs = textbook(*arrays("house-features"))
    text = homework_verdict(check_homework(descent(), printed(theta * 1.1), printed(costs))).text
    assert "None of the usual slips gives your θ" in text and "costs match ours" in text


def test_a_diverging_history_is_explained_from_its_start():
    with np.errstate(all="ignore"):
        _, costs = textbook(*arrays("house-features", "none"))
    assert not np.isfinite(costs[-1])
    homework = check_homework(descent(), "", " ".join(f"{cost:.4e}" for cost in costs[1:]))
    assert "unscaled" in homework_verdict(homework).text


def test_theta_in_original_units():
    theta = np.linalg.lstsq(*arrays("house-features", "none"))[0]
    run = solve(Study(load_sample("house-features")))
    homework = check_homework(run, printed(theta))
    assert kinds(homework) == set() and homework.original_units
    assert homework.frame.beta == pytest.approx(run.final.beta, rel=1e-4)
    assert kinds(check_homework(descent(), printed(theta))) == {"exact"}


def test_adopting_a_convention_makes_the_answers_agree_and_a_mistake_is_not_offered():
    theta, _ = textbook(*arrays("house-features", "numpy"), gradient=2)
    (fix,) = homework_verdict(check_homework(descent(), printed(theta))).fixes
    assert descent(**fix.changes).final.theta == pytest.approx(theta)
    theta, _ = textbook(*arrays("house-features"), in_turn=True)
    assert not homework_verdict(check_homework(descent(), printed(theta))).fixes


def test_powers_before_scaling():
    x, y = arrays("braking", "none")
    theta = np.linalg.lstsq(np.c_[x[:, 0], SCALINGS["numpy"](x[:, 1:] ** [1, 2])], y)[0]
    homework = check_homework(solve(sample_study("braking")), printed(theta))
    assert kinds(homework) == {"ddof", "powers"}


@pytest.mark.parametrize(("theta0", "expected"), [(0, set()), (1, {"penalised_intercept"})])
def test_a_general_optimiser_that_stops_just_short(theta0, expected):
    x, y = arrays("admissions")

    def cost(theta):
        penalty = 3 * (theta0 * theta[0] ** 2 + theta[1:] @ theta[1:]) / (2 * len(y))
        return np.mean(np.logaddexp(0, x @ theta) - y * (x @ theta)) + penalty

    found = minimize(cost, np.zeros(3), tol=1e-4)
    run = solve(sample_study("admissions").with_settings(ridge=3.0))
    homework = check_homework(run, repr(found.x), f"0.693 0.5 {found.fun:.4f}")
    assert kinds(homework) == expected and homework.findings[0].match.near


def test_a_descent_that_reaches_the_minimum_is_named_by_its_costs():
    theta, costs = textbook(*arrays("houses", "numpy"), alpha=0.5)
    assert kinds(check_homework(descent("houses"), printed(theta))) == {"exact", "ddof"}
    both = check_homework(descent("houses"), printed(theta), printed(costs))
    assert kinds(both) == {"alpha", "ddof"}


def test_a_theta_that_never_moved():
    assert "never take a step" in homework_verdict(check_homework(descent("houses"), "0 0")).text


def test_the_search_reports_progress_and_can_be_cancelled():
    def watcher(task, fraction):
        if task == "Trying the usual slips" and fraction > 0.5:
            raise Cancelled

    run = descent("houses")
    with watched_by(watcher), pytest.raises(Cancelled):
        check_homework(run, "1.2345 6.789")


def test_refusals():
    with pytest.raises(InputError, match="iteration 900,000, far past our 100"):
        check_homework(descent("houses"), "", "Iteration 900000: 4.5")
    with pytest.raises(InputError, match=r"2 terms \(intercept, size\).*θ₀ missing"):
        check_homework(descent("houses"), "1.5")
    with pytest.raises(InputError, match="Paste"):
        check_homework(descent("houses"), " ")
    with pytest.raises(InputError, match="shuffled"):
        check_homework(descent("houses", method="sgd"), "", "2.5 1.5")


@pytest.mark.parametrize(
    ("name", "file", "theta", "cost"),
    [
        ("ex1", "ex1data1.txt", "-3.6303 1.1664", "4.4834"),
        ("ex1-multi", "ex1data2.txt", "334302.06 100087.12 3673.55", ""),
        ("ex1-normal", "ex1data2.txt", "89597.909543 139.210674 -8738.019112", ""),
        ("ex2", "ex2data1.txt", "-25.161 0.206 0.201", "0.203"),
        ("ex2-regularised", "ex2data2.txt", "", "0.693 0.529"),
        ("ex5-linear", "ex5data1.csv", "13.0879 0.3678", "22.3739"),
        ("ex5-polynomial", "ex5data1.csv", "11.22 6.66 3.89 3.76 2.25 2.21 1.33 1.35 0.76", ""),
    ],
)
def test_the_exercises_give_the_course_s_answers(name, file, theta, cost):
    if not (folder := os.environ.get("STANFORD_FILES")):
        pytest.skip("STANFORD_FILES names no folder of the course's own files")
    run = solve(set_up(EXERCISES[name], Study(read_file(Path(folder) / file))))
    assert homework_verdict(check_homework(run, theta, cost)).level == "good"


def descended(X, y, steps):
    theta = np.zeros(X.shape[1])
    for _ in range(steps):
        theta -= 0.01 * X.T @ (X @ theta - y) / len(y)
    return theta


def solved(X, y, ridge=0):
    return np.linalg.solve(X.T @ X + np.diag([0] + [ridge] * (X.shape[1] - 1)), X.T @ y)


def classified(X, y, ridge=0):
    def cost(theta):
        return np.logaddexp(0, (1 - 2 * y) * (X @ theta)).sum() + ridge * theta[1:] @ theta[1:] / 2

    return minimize(cost, np.zeros(X.shape[1]), jac="3-point", tol=1e-10).x


def poly_features(x):
    return SCALINGS["sd"](x ** np.arange(1, 9))


def map_feature(x):
    a, b = x.T
    return np.column_stack([a ** (i - j) * b**j for i in range(1, 7) for j in range(i + 1)])


@pytest.mark.parametrize(
    ("name", "terms", "fit"),
    [
        ("ex1", np.array, partial(descended, steps=1500)),
        ("ex1-multi", SCALINGS["sd"], partial(descended, steps=400)),
        ("ex1-normal", np.array, solved),
        ("ex2", np.array, classified),
        ("ex2-regularised", map_feature, partial(classified, ridge=1)),
        ("ex5-linear", np.array, solved),
        (
            "ex5-polynomial",
            poly_features,
            partial(solved, ridge=3),
        ),
    ],
)
def test_the_exercises_follow_the_course_s_recipes(name, terms, fit):
    random = np.random.default_rng(2)
    x = random.uniform(-1, 1.2, (60, EXERCISES[name].feature_count))
    y = x.sum(axis=1) + random.normal(size=60)
    y = (y > 0) * 1.0 if name.startswith("ex2") else y
    table = read_table({**{f"x{j}": column for j, column in enumerate(x.T)}, "y": y})
    theta = fit(np.column_stack([np.ones(60), terms(x)]), y)
    run = solve(set_up(EXERCISES[name], Study(table)))
    assert run.final.theta == pytest.approx(theta, abs=1e-6)


def test_exercise_5_takes_the_matlab_file_as_it_comes(tmp_path):
    x, held_out = np.arange(6.0)[:, None], np.arange(3.0)[:, None]
    matrices = {"X": x, "y": 1 + 2 * x, "Xval": held_out, "yval": -held_out}
    savemat(path := tmp_path / EXERCISES["ex5-linear"].file, matrices)
    run = solve(set_up(EXERCISES["ex5-linear"], Study(read_file(path))))
    assert homework_verdict(check_homework(run, "1.0000 2.0000", "")).level == "good"


@pytest.mark.parametrize(
    ("name", "sample", "message"),
    [
        ("ex1", "used-cars", "needs 2 numeric columns.*“used-cars” has 3.*ex1data1.txt"),
        ("ex2", "used-cars", "needs 0 and 1.*“price”.*ex2data1.txt"),
        ("ex1-multi", "admissions", "two classes.*ex1data2.txt"),
    ],
)
def test_a_table_of_the_wrong_shape_is_refused(name, sample, message):
    with pytest.raises(InputError, match=message):
        set_up(EXERCISES[name], sample_study(sample))


def test_under_weights_a_missing_mean_is_the_total_weight():
    study = sample_study("house-features")
    options = {"features": ("size",), "weights": "floors", "method": "gd", "alpha": 0.001}
    run = solve(study.with_settings(iterations=20, **options))
    size, _, weights, _, y = (column.values for column in study.table.columns)
    x, theta = np.c_[np.ones(len(y)), SCALINGS["sd"](size)], np.zeros(2)
    for _ in range(20):
        theta -= 0.001 * x.T @ (weights * (x @ theta - y))
    (finding,) = check_homework(run, str(theta.tolist())).findings
    assert [slip.kind for slip in finding.match.replay.slips] == ["gradient_no_mean"]
