import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.tables import linear_table, logistic_table, run_of


def slopes(function, theta, step=1e-5):
    moves = np.eye(len(theta)) * step
    return np.array([(function(theta + d) - function(theta - d)) / (2 * step) for d in moves])


@pytest.mark.parametrize("make", [linear_table, logistic_table])
@pytest.mark.parametrize("rows", [50, 100_000])
@pytest.mark.parametrize("ridge", [0, 30])
def test_gradient_and_hessian_match_numerical_derivatives(make, rows, ridge):
    table = make(rows=rows, features=2)
    cost = run_of(table, degree=2, interactions=True, ridge=ridge).problem.cost
    theta = np.random.default_rng(rows).normal(size=6)
    value, gradient = cost.evaluate(theta)
    assert value == pytest.approx(cost.value(theta), rel=1e-13)
    assert_allclose(gradient, slopes(cost.value, theta), atol=1e-8)
    assert_allclose(cost.hessian(theta), slopes(lambda t: cost.evaluate(t)[1], theta), atol=1e-8)
    assert_allclose(cost.batch_gradient(theta, np.arange(rows)), gradient, atol=1e-12)


def test_the_logistic_cost_never_overflows():
    cost = run_of(logistic_table()).problem.cost
    theta = np.array([1e6, -1e6, 1e6])
    assert cost.value(10 * theta) == pytest.approx(10 * cost.value(theta))
    assert np.isfinite(cost.hessian(theta)).all()
