"""Every verdict is true, and every fix that it offers helps."""

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.explain.equation import caveat
from regression_studio.explain.verdict import verdict
from regression_studio.study.run import solve
from tests.support.tables import linear_table, logistic_table, matrix_of, run_of

LINEAR, LOGISTIC = linear_table(), logistic_table()


def largest_stable_alpha(table):
    x = matrix_of(table)
    return 2 / np.linalg.eigvalsh(x.T @ x / len(x))[-1]


@pytest.mark.parametrize("iterations", [2, 50, 1500])
@pytest.mark.parametrize("excess", [1.001, 1.5, 1e6])
def test_any_alpha_above_the_limit_diverges(excess, iterations):
    limit = largest_stable_alpha(LINEAR)
    run = run_of(LINEAR, method="gd", scaling="none", alpha=excess * limit, iterations=iterations)
    assert run.stable_alpha == pytest.approx(limit, rel=1e-10)
    assert run.status == "diverged"
    assert "above the largest stable value" in verdict(run).text
    assert np.isfinite(run.costs).all()


def test_a_diverged_run_gives_no_answer():
    fit = rs.fit(LINEAR, method="gd", alpha=1e200, tolerance=0, predict=[1, 2, 3]).to_dict()
    assert fit["status"] == "diverged"
    assert fit["prediction"] is fit["r_squared"] is fit["p_values"] is None


def test_just_below_the_limit_is_slow_and_not_unstable():
    alpha = 0.999 * largest_stable_alpha(LINEAR)
    assert run_of(LINEAR, method="gd", scaling="none", alpha=alpha).status == "iteration_limit"


def test_exactly_at_the_limit_theta_flips_for_ever():
    table = {"x": [-1.0, 1.0, -1.0, 1.0], "y": [1.0, 4.0, 2.0, 5.0]}
    assert run_of(table, method="gd", scaling="none", alpha=2).status == "oscillating"


def test_small_steps_are_not_convergence():
    run = run_of(LINEAR, method="gd", alpha=1e-14, iterations=100)
    assert run.status == "iteration_limit"
    assert caveat(run.final)


def test_the_stated_gap_is_the_real_one():
    run = run_of(LINEAR, method="gd", alpha=0.1, iterations=30)
    gap = 100 * (run.final.cost / rs.fit(LINEAR).cost - 1)
    assert verdict(run).text == f"Stopped after 30 steps, {gap:.2g}% above the minimum."


def test_no_percentage_of_a_zero_minimum():
    table = linear_table(noise=0)
    assert "%" not in verdict(run_of(table, method="gd", alpha=0.1, iterations=30)).text
    assert run_of(table, method="gd").status == "converged"


def test_a_loose_tolerance_is_not_the_best_fit():
    fit = rs.fit(LINEAR, method="gd", alpha=0.1, tolerance=0.05)
    assert (fit.status, fit.standard_errors) == ("converged", None)
    assert "above the minimum" in fit.notes[0]


def test_logistic_descent_is_judged_by_its_costs():
    safe = run_of(LOGISTIC, method="gd").stable_alpha
    assert run_of(LOGISTIC, method="gd", alpha=1.1 * safe).status == "converged"
    for excess in (3, 30, 3000):
        assert run_of(LOGISTIC, method="gd", alpha=excess * safe).status == "oscillating"
    assert run_of(LOGISTIC, method="gd", alpha=50, ridge=100).status == "diverged"


@pytest.mark.parametrize("method", ["momentum", "adam", "sgd"])
@pytest.mark.parametrize("iterations", [12, 40, 120])
def test_ripples_on_the_way_down_are_not_oscillation(method, iterations):
    run = run_of(LINEAR, method=method, iterations=iterations, tolerance=0)
    assert run.status == "iteration_limit"


@pytest.mark.parametrize("method", ["momentum", "sgd"])
def test_other_methods_diverge_too(method):
    assert run_of(LINEAR, method=method, alpha=5, iterations=30).status == "diverged"


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (LINEAR, {"scaling": "none", "alpha": 0.01}),
        (LINEAR, {"alpha": 1e-4}),
        (LOGISTIC, {"alpha": 100}),
        (LOGISTIC, {"scaling": "none"}),
    ],
)
def test_every_fix_helps(table, options):
    run = run_of(table, method="gd", **options)
    assert not run.at_optimum and len(verdict(run).fixes) >= 2
    for fix in verdict(run).fixes:
        fixed = solve(run.study.with_settings(**fix.changes), run)
        assert fixed.status in ("solved", "converged", "iteration_limit")
        assert fixed.final.cost < run.final.cost
