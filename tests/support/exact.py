"""Regression straight from its definitions, in arithmetic of 600 digits."""

from itertools import combinations_with_replacement

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 600


def design(table, degree=1, interactions=False, intercept=True, scaling="none", powers="scaled"):
    columns = [[mp.mpf(float(v)) for v in values] for name, values in table.items() if name != "y"]

    def scale(values):
        if scaling == "none":
            return values
        mean = mp.fsum(values) / len(values)
        spread = max(values) - min(values)
        if scaling == "standard":
            spread = mp.sqrt(mp.fsum((v - mean) ** 2 for v in values) / (len(values) - 1))
        return [(v - mean * intercept) / spread for v in values]

    if powers == "scaled":
        columns = list(map(scale, columns))
    terms = [[mp.one] * len(table["y"])] * intercept
    for power in range(1, degree + 1):
        for factors in combinations_with_replacement(range(len(columns)), power):
            if interactions or len(set(factors)) == 1:
                rows = zip(*(columns[j] for j in factors), strict=True)
                terms.append(scale([mp.fprod(row) for row in rows]))
    return mp.matrix(terms).T


def least_squares(table, ridge=0.0, **shape):
    """θ, J and the standard errors. A vanishing ridge on every term gives the least norm."""
    x, y = design(table, **shape), mp.matrix([float(v) for v in table["y"]])
    free = int(shape.get("intercept", True))
    penalty = mp.diag([0] * free + [ridge] * (x.cols - free))
    inverse = mp.inverse(x.T * x + penalty + mp.eye(x.cols) * mp.mpf(10) ** -300)
    theta = inverse * (x.T * y)
    squares = mp.norm(x * theta - y) ** 2
    cost = (squares + (theta.T * penalty * theta)[0]) / (2 * x.rows)
    errors = [mp.sqrt(inverse[j, j] * squares / max(x.rows - x.cols, 1)) for j in range(x.cols)]
    return _floats(theta), float(cost), _floats(errors)


def logistic(table, start, ridge=0.0, **shape):
    """θ at the minimum, by Newton steps from a `start` near it."""
    x, theta = design(table, **shape), mp.matrix(list(start))
    penalty = mp.diag([0] + [ridge] * (x.cols - 1))
    for _ in range(5):
        h = [1 / (1 + mp.exp(-z)) for z in x * theta]
        gradient = x.T * (mp.matrix(h) - mp.matrix(list(table["y"]))) + penalty * theta
        weighted = mp.matrix(
            [[v * p * (1 - p) for v in r] for r, p in zip(x.tolist(), h, strict=True)]
        )
        theta -= mp.lu_solve(x.T * weighted + penalty, gradient)
    return _floats(theta)


def _floats(values):
    return np.array([float(v) for v in values])
