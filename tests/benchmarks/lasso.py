"""Sweeps of the lasso, beside scikit-learn on the same penalties and folds."""

import numpy as np
from sklearn.linear_model import LassoCV

import regression_studio as rs
from tests.benchmarks.measuring import race
from tests.benchmarks.tables import problem, shape


def lasso_sweep(rows, features, faster):
    x, y, table = problem(rows, features, correlation=0.5)

    def ours():
        return rs.sweep(table, over="lasso", scaling="none").validation_cost[1:]

    found = rs.sweep(table, over="lasso", scaling="none")
    splits = found.splits
    alphas = np.array(found.lassos[1:]) / np.mean([len(train) for train, _ in splits])

    def peer():
        errors = LassoCV(alphas=alphas, cv=splits).fit(x, y).mse_path_[::-1]
        return np.average(errors, axis=1, weights=[len(test) for _, test in splits]) / 2

    work = f"Lasso sweep, {len(alphas)} penalties, 5 folds, {shape(rows, features)}"
    # Its penalty is per row, and folds differ by a row; and by default it stops at 4 digits.
    return race(work, ours, {"LassoCV": peer}, faster, rtol=2e-3)


def measure():
    yield lasso_sweep(500_000, 40, faster=15)
    yield lasso_sweep(263, 19, faster=3)
