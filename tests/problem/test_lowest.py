"""The search for a typed equation's parameters, and its exact derivatives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import least_squares

from regression_studio.costs.residual_squares import ResidualSquares
from regression_studio.design.rows import Observations, Rows
from regression_studio.equations.curve import Curve
from regression_studio.equations.shapes import SHAPES
from regression_studio.expressions.parsing import parse
from regression_studio.expressions.tree import evaluate, names_in
from regression_studio.problem.lowest import descend, find_lowest


def curve_of(text):
    tree = parse(text)
    return Curve(tree, tuple(name for name in names_in(tree) if name != "x"), ("x",))


def observed(x, y, weights=None):
    return Observations(Rows((x,), (None,), len(x)), y, weights)


def drawn(shape, seed, rows=None):
    """The curve, x, y and the truth, in random units."""
    random = np.random.default_rng(seed)
    u, across, up = random.uniform, 10 ** random.uniform(-6, 6), 10 ** random.uniform(-6, 6)
    rows = rows or int(random.integers(25, 120))
    x = across * (np.linspace(0.02, 1, rows) if seed % 2 else u(0.01, 1, rows))
    power, height = u(-2, 3), up * u(1, 3)
    truth = {
        **dict.fromkeys(("amplitude", "capacity", "Vmax", "top", "height"), height),
        **dict.fromkeys(("baseline", "bottom"), up * u(-1, 0.5)),
        **dict.fromkeys(("midpoint", "centre", "EC50", "Km"), across * u(0.2, 0.8)),
        **{"tau": across * u(0.2, 0.8), "sigma": across * u(0.04, 0.2), "hill": u(1, 4)},
        **{"rate": u(6, 25) / across, "omega": u(6, rows / 3 if rows < 200 else 300) / across},
        **{"phase": u(-3, 3), "exponent": power, "scale": height / across**power},
    }
    curve = curve_of(shape.right_side)
    y = evaluate(curve.tree, {"x": x, **truth})
    y = y + np.ptp(y) * 10 ** u(-4, -1.3) * random.normal(size=rows)
    return curve, x, y, np.array([truth[name] for name in curve.parameters])


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.label)
@pytest.mark.parametrize("seed", range(6))
def test_the_search_does_as_well_as_a_start_from_the_truth(shape, seed):
    curve, x, y, truth = drawn(shape, seed, 20_000 if seed == 5 else None)

    def errors(shares):
        values = dict(zip(curve.parameters, shares * truth, strict=True))
        return (evaluate(curve.tree, {"x": x, **values}) - y) / y.std()

    theirs = least_squares(errors, np.ones(len(truth)), xtol=1e-14, ftol=1e-14)
    found = find_lowest(curve, observed(x, y))
    assert found.cost <= theirs.cost * y.var() / len(y) * (1 + 1e-8)
    plain = [
        j
        for j, name in enumerate(curve.parameters)
        if name in ("amplitude", "sigma", "omega", "hill")
    ]
    assert_allclose(found.theta[plain], (theirs.x * truth)[plain], rtol=1e-4)
    again = descend(ResidualSquares(curve, observed(x, y)), found.start)
    assert again.cost == pytest.approx(found.cost, rel=1e-9)


@pytest.mark.parametrize("rows", [60, 8000])
def test_the_order_of_the_rows_makes_no_difference(rows):
    curve, x, y, _ = drawn(SHAPES[-1], 2, rows)
    forwards, backwards = (find_lowest(curve, observed(x[::k], y[::k])) for k in (1, -1))
    assert_allclose(forwards.theta, backwards.theta, rtol=1e-9)


def test_a_parameter_that_makes_no_difference_is_1():
    x = np.arange(1.0, 20)
    found = find_lowest(curve_of("gain * reach * x"), observed(x, 3 * x + np.sin(x)))
    assert found.theta == pytest.approx([(3 * x + np.sin(x)) @ x / (x @ x), 1])


@pytest.mark.parametrize(
    "text",
    [
        "a * x^b / (1 + b * x) - (-a)^2",
        "log(a * x) + log10(b + x) * sqrt(a + x) + abs(a - x)",
        "tan(a * x / 4) + tanh(b * x) * atan(a / x) - cos(a * b * x) * sin(b)",
        "min(a * x, b, 2) + max(a, b * x) * (x > 1) + b^(a * x) + exp(-x / a)",
    ],
)
def test_derivatives_match_numerical_ones(text):
    x, theta = np.linspace(0.3, 2, 9), np.array([0.71, 1.33])
    cost = ResidualSquares(curve_of(text), observed(x, np.cos(x), x + 1))

    def slopes(function):
        return [(function(theta + d) - function(theta - d)) / 2e-6 for d in 1e-6 * np.eye(2)]

    assert_allclose(cost.evaluate(theta)[1], slopes(cost.value), rtol=1e-6)
    assert_allclose(cost.hessian(theta), slopes(lambda t: cost.evaluate(t)[1]), rtol=1e-6)
    assert_allclose(cost.batch_gradient(theta, np.arange(9)), cost.evaluate(theta)[1])
