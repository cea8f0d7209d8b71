"""On skewed and offset data, "separated" and "the least possible cost" are never said falsely."""

import mpmath
import numpy as np
import pytest

import regression_studio as rs
from tests.support import exact

mp = mpmath.mp.clone()
mp.dps = 300


def skewed(seed):
    random = np.random.default_rng(seed)
    x = random.lognormal(6, random.uniform(1, 3), random.integers(25, 70)).round(2)
    if seed % 3 == 0:
        x[:2] *= 10.0 ** random.integers(1, 5, 2)
    x = np.unique(x)
    scores = random.uniform(0, 3) * (np.log(x) - 6)
    return x, 1.0 * (random.logistic(size=len(x)) < scores), int(random.integers(2, 11))


def polished(fit, x, y):
    """J after further Newton steps in long arithmetic, and the last one's largest relative move."""
    estimate = fit.run.final.estimate
    nodes, scale = estimate.basis.nodes[0], estimate.basis.scales[0]
    rows = [[mp.one] for _ in x]
    for node in nodes:
        for row, value in zip(rows, x, strict=True):
            row.append(row[-1] * (mp.mpf(value) - node) / scale)
    terms, beta = mp.matrix(rows), mp.matrix(estimate.beta.tolist())
    for _ in range(3):
        scores = terms * beta
        h = [1 / (1 + mp.exp(-z)) for z in scores]
        weights = [p / (1 + mp.exp(z)) for p, z in zip(h, scores, strict=True)]
        weighted = mp.matrix([[v * w for v in row] for row, w in zip(rows, weights, strict=True)])
        step = mp.lu_solve(terms.T * weighted, terms.T * (mp.matrix(h) - mp.matrix(y.tolist())))
        beta -= step
    losses = [mp.log1p(mp.exp(z * (1 - 2 * t))) for z, t in zip(terms * beta, y, strict=True)]
    moves = [abs(d) / (1 + abs(z)) for d, z in zip(terms * step, scores, strict=True)]
    return float(mp.fsum(losses) / len(x)), float(max(moves))


@pytest.mark.parametrize("seed", [*range(40), 100, 143, 153, 204, 213, 365])
def test_a_polynomial_on_skewed_x(seed):
    x, y, degree = skewed(seed)
    fit = rs.fit({"x": x, "y": y}, degree=degree)
    # A polynomial separates the classes just when it may change sign as often as they do.
    if np.count_nonzero(np.diff(y)) <= degree:
        assert fit.status == "separated"
    else:
        least, move = polished(fit, x, y)
        assert (fit.status, move < 1e-12) == ("converged", True)
        assert fit.cost == pytest.approx(least, rel=1e-11)
        h = fit.predict({"x": x})
        assert -np.log(np.where(y, h, 1 - h)).mean() == pytest.approx(least, rel=1e-9)
        assert None not in fit.standard_errors


def test_a_far_row_whose_move_is_lost_in_rounding_does_not_hold_the_fit_back():
    x, y, degree = skewed(153)
    order = np.random.default_rng(25).permutation(len(x))  # It decides how the sums round.
    fit = rs.fit({"x": x[order], "y": y[order]}, degree=degree)
    least, move = polished(fit, x, y)
    assert (fit.cost, move < 1e-12) == (pytest.approx(least, rel=1e-11), True)


@pytest.mark.parametrize("far", [8e3, 1e6])
@pytest.mark.parametrize("options", [{"ridge": 1e-3}, {"ridge": 1, "scaling": "none"}], ids=str)
def test_a_far_point_under_ridge(far, options):
    table = {"x": [*range(1, 21), far], "y": [*map(int, "01001011001011011011"), 1]}
    fit = rs.fit(table, degree=4, **options)
    shape = {"degree": 4, "scaling": options.get("scaling", "standard")}
    assert fit.theta == pytest.approx(exact.logistic(table, fit.theta, options["ridge"], **shape))


def test_a_far_point_does_not_hide_a_boundary_through_two_features():
    random = np.random.default_rng(1)
    a, b = random.integers(-4, 5, (2, 300)).astype(float)
    x, y = random.lognormal(0, 2.5, 300), np.where(a + b == 0, random.random(300) < 0.5, a + b > 0)
    assert rs.fit({"a": a, "b": b, "x": x, "y": y}, degree=4).status == "separated"


def test_dependent_columns_beside_a_far_point():
    x, y = np.r_[1.0:21, 8765], np.array([*map(int, "01001011001011011011"), 1])
    group = np.arange(21) % 2
    alone = rs.fit({"x": x, "g": group, "y": y}, degree=4)
    both = rs.fit({"x": x, "g": group, "h": 1 - group, "y": y}, features=["x", "g", "h"], degree=4)
    assert (both.status, both.cost) == ("converged", pytest.approx(alone.cost, rel=1e-10))


@pytest.mark.parametrize("seed", range(24))
def test_descent_on_a_target_with_a_huge_offset(seed):
    random = np.random.default_rng(seed)
    x, offset = random.uniform(0, 50, 40), 1.7 * 10.0 ** random.integers(6, 15)
    table = {"x": x, "y": offset + 1000 * x + random.normal(size=40) / 3}
    method = ["gd", "momentum", "adam"][seed % 3]
    fit, (_, least, errors) = (
        rs.fit(table, method=method, iterations=9000),
        exact.least_squares(table),
    )
    assert fit.status == "converged"
    assert fit.cost == pytest.approx(least, rel=1e-8)
    assert fit.standard_errors == pytest.approx(errors, rel=1e-6)


def test_descent_on_groups_with_a_huge_offset_and_no_intercept():
    noise, group = np.random.default_rng(0).normal(size=40), np.arange(40) % 2
    table = {"g": group, "y": 1.7e12 + noise}
    fit = rs.fit(table, features=["g"], categorical=["g"], intercept=False, method="momentum")
    assert fit.cost == pytest.approx(fit.optimal_cost, rel=1e-4)


def skewed_classes(seed):
    random = np.random.default_rng(seed)
    u, count = random.normal(size=60), 3 + seed % 2
    y = (np.outer(u, random.normal(size=count)) + random.gumbel(size=(60, count))).argmax(axis=1)
    return np.exp([6, 9, 12][seed % 3] * u), y, 2 + seed % 4 // 2


def softmax_step(fit, x, y):
    """J in long arithmetic, and the largest move that Newton's step makes in a live margin."""
    estimate = fit.run.final.estimate
    nodes, scale = estimate.basis.nodes[0], estimate.basis.scales[0]
    factors = [[mp.one, *((mp.mpf(value) - node) / scale for node in nodes)] for value in x]
    terms = np.cumprod(np.array(factors, object), axis=1)
    scores = terms @ np.vectorize(mp.mpf)(estimate.beta.reshape(-1, len(nodes) + 1)).T
    scores -= scores.max(axis=1, keepdims=True)
    odds = np.vectorize(mp.exp)(np.maximum(scores, -2000))
    h = odds / odds.sum(axis=1, keepdims=True)
    gradient = ((h - np.eye(h.shape[1], dtype=int)[y]).T @ terms)[1:].ravel()
    pairs = zip(h[:, 1:], terms, strict=True)
    hessian = sum(np.kron(np.diag(p) - np.outer(p, p), np.outer(row, row)) for p, row in pairs)
    step = mp.lu_solve(mp.matrix(hessian.tolist()), mp.matrix(gradient.tolist()))
    moves = np.c_[
        0 * h[:, 0], terms @ np.array(step.tolist(), object).reshape(-1, terms.shape[1]).T
    ]
    moves -= moves[np.arange(len(x)), scores.argmax(axis=1), None]
    cost = -mp.fsum(map(mp.log, h[np.arange(len(x)), y])) / len(x)
    return float(cost), float((abs(moves) / (1 + abs(scores))).max())


@pytest.mark.parametrize("seed", [0, 5, 9, 15, 33, 46])
def test_a_softmax_polynomial_on_skewed_x(seed):
    x, y, degree = skewed_classes(seed)
    fit = rs.fit({"x": x, "y": y}, model="softmax", degree=degree)
    cost, move = softmax_step(fit, x, y)
    assert (fit.cost, move < 1e-6) == (pytest.approx(cost, rel=1e-11), True)
    assert (abs(np.sum(fit.theta, axis=0)) <= 1e-14 * np.abs(fit.theta).max(axis=0)).all()


@pytest.mark.parametrize("seed", [26, 35])
def test_classes_that_interleave_are_not_said_to_be_split(seed):
    x, y, degree = skewed_classes(seed)
    order = y[np.argsort(x)]
    for k in range(y.max()):  # so the scores of k and k + 1 cannot part for ever
        assert np.count_nonzero(np.diff(order[(order == k) | (order == k + 1)])) > degree
    try:
        assert rs.fit({"x": x, "y": y}, model="softmax", degree=degree).status == "converged"
    except rs.InputError as refusal:
        assert "too flat" in str(refusal)
