"""One suite over every method, and each method against its textbook loop."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import regression_studio as rs
from regression_studio.families.registry import FAMILIES
from regression_studio.progress import Cancelled, watched_by
from regression_studio.solvers.registry import METHODS
from tests.support.tables import (
    TERM_METHODS,
    family_table,
    linear_table,
    logistic_table,
    run_of,
    standardised,
)

TABLES = {name: family_table(name) for name in FAMILIES}
ITERATIVE = [name for name, method in TERM_METHODS.items() if method.iterative]
every_method = pytest.mark.parametrize("method", ITERATIVE)
every_family = pytest.mark.parametrize("model", TABLES)
both_models = pytest.mark.parametrize("model", ["linear", "logistic"])


@every_method
@every_family
@pytest.mark.parametrize("shape", [{}, {"ridge": 5}, {"degree": 2}, {"intercept": False}], ids=str)
def test_auto_alpha_reaches_the_optimum(method, model, shape):
    fit = rs.fit(TABLES[model], model=model, method=method, iterations=5000, **shape)
    best = rs.fit(TABLES[model], model=model, **shape)
    if METHODS[method].stochastic:
        assert fit.cost == pytest.approx(best.cost, rel=0.03)
    else:
        assert fit.status == "converged"
        assert_allclose(fit.coefficients, best.coefficients, rtol=1e-3, atol=1e-6)
        assert fit.cost == pytest.approx(best.cost, rel=2e-12)


@every_method
@every_family
def test_frames_agree_with_the_history(method, model):
    run = run_of(TABLES[model], model=model, method=method, iterations=12, tolerance=0, ridge=1)
    steps, thetas = run.path()
    assert list(steps) == list(range(13))
    assert not thetas[0].any() or (method == "newton" and model not in ("linear", "logistic"))
    assert_allclose(list(map(run.problem.cost.value, thetas)), run.costs, rtol=1e-11)
    for step in (0, 1, 12):
        assert_allclose(run.frame(step).theta, thetas[step], rtol=1e-10)


@every_method
@both_models
def test_no_iterations_just_evaluates_the_start(method, model):
    table = TABLES[model]
    start = np.linspace(-1, 2, len(table))
    fit = rs.fit(table, method=method, iterations=0, start=start)
    z, y = standardised(table) @ start, table["y"]
    losses = (z - y) ** 2 / 2 if model == "linear" else np.logaddexp(0, z) - y * z
    assert fit.theta == list(start)
    assert fit.cost == pytest.approx(losses.mean(), rel=1e-12)
    assert (fit.status, fit.standard_errors) == ("iteration_limit", None)


@pytest.mark.parametrize("method", ["gd", "momentum", "adam"])
@pytest.mark.parametrize("scale", [1e-20, 1e9])
def test_auto_alpha_follows_the_targets_scale(method, scale):
    table = {**TABLES["linear"], "y": TABLES["linear"]["y"] * scale}
    assert rs.fit(table, method=method).status == "converged"


def textbook(table, model, method, alpha, ridge, steps):
    x, y = standardised(table), table["y"]
    theta, velocity, mean, square = np.zeros((4, x.shape[1]))
    penalty = np.r_[0, np.full(x.shape[1] - 1, ridge)]
    for t in range(1, steps + 1):
        h = x @ theta if model == "linear" else expit(x @ theta)
        gradient = (x.T @ (h - y) + penalty * theta) / len(y)
        velocity = 0.9 * velocity + gradient
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        weights = np.ones(len(y)) if model == "linear" else h * (1 - h)
        theta = (
            theta
            - {
                "gd": alpha * gradient,
                "momentum": alpha * velocity,
                "adam": alpha * mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8),
                "newton": np.linalg.solve(
                    (x.T * weights) @ x + np.diag(penalty), gradient * len(y)
                ),
            }[method]
        )
    return theta


@both_models
@pytest.mark.parametrize("rows", [80, 200_000])
@pytest.mark.parametrize("method", ["gd", "momentum", "adam", "newton"])
def test_iterates_are_the_textbooks(method, rows, model):
    table = (linear_table if model == "linear" else logistic_table)(rows=rows)
    fit = rs.fit(table, method=method, alpha=0.1, ridge=2, iterations=3, tolerance=0)
    assert_allclose(fit.theta, textbook(table, model, method, 0.1, 2, 3), rtol=1e-11)


@both_models
def test_stochastic_descent_is_seeded_and_starts_with_alpha(model):
    def theta(**options):
        return rs.fit(TABLES[model], method="sgd", alpha=0.1, ridge=2, **options).theta

    assert theta(seed=1, iterations=9) == theta(seed=1, iterations=9) != theta(seed=2, iterations=9)
    assert_allclose(
        theta(batch_size=999, iterations=1), textbook(TABLES[model], model, "gd", 0.1, 2, 1)
    )


def test_newton_solves_a_linear_model_in_one_step():
    assert rs.fit(TABLES["linear"], method="newton", start=[5, -3, 2, 9]).iterations == 1


@pytest.mark.parametrize("size", [5, 100, 1e5])
def test_damping_brings_newton_home_from_afar(size):
    start = [size, -size, size]
    fit = rs.fit(TABLES["logistic"], start=start)
    assert fit.status == "converged"
    assert (np.diff(fit.cost_history) <= 1e-14).all()
    assert rs.fit(TABLES["logistic"], start=start, damped=False).status != "converged"


def test_a_long_run_on_a_wide_model_keeps_a_bounded_history():
    table = linear_table(rows=5, features=1000)
    run = run_of(table, method="gd", alpha=1e-9, iterations=20_000)
    steps, thetas = run.path()
    assert len(run.costs) == 20_001
    assert len(steps) < 4500 and steps[-1] == 20_000
    assert_allclose(run.frame(15_000).cost, run.problem.cost.value(run.frame(15_000).theta))
    assert_allclose(thetas[-1], run.final.theta)


def test_a_run_can_be_cancelled():
    def cancel(task, fraction):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        rs.fit(TABLES["linear"], method="gd", alpha=1e-9, iterations=1_000_000)
