"""Many weighted least-squares fits at once, accurate however unequal the weights are.

This is Peters and Wilkinson's method. Eliminating on the rows that count most leaves columns that
are exactly 0 on all the rows that count more, so each normal equation can be scaled to the rows
that decide it. Weights stay logarithms until then, and so cannot underflow.
"""

import numpy as np

from regression_studio.arrays import EPSILON, Floats

_ROUNDING = 64 * EPSILON
_WIDEST = 600.0  # exp is slow where it underflows


def predict_last(x: Floats, y: Floats, log_weights: Floats) -> Floats:
    """Each fit's value at its last row, which must have a log weight of -∞.

    `x` is indexed [term, fit, row] and is overwritten; the others are indexed [fit, row].
    """
    count, fits = len(x), np.arange(x.shape[1])
    pulls, sizes = np.empty_like(x), abs(x)
    absent = np.empty((count, len(fits)), bool)
    counted = log_weights > -np.inf
    for k, column in enumerate(x):
        if k:
            column *= abs(column) > _ROUNDING * sizes[k]
        says = 2 * np.log(np.maximum(abs(column), 1e-300)) + log_weights
        says[column == 0] = -np.inf
        pivots = says.argmax(axis=1)
        absent[k] = none = says[fits, pivots] == -np.inf
        column /= np.where(none, np.inf, column[fits, pivots])[:, None]
        relative = log_weights - np.where(none, 0.0, log_weights[fits, pivots])[:, None]
        np.exp(relative.clip(-_WIDEST, _WIDEST, out=relative), out=pulls[k])
        pulls[k] *= column * counted
        taken = x[k + 1 :, fits, pivots, None] * column
        x[k + 1 :] -= taken
        sizes[k + 1 :] += abs(taken)
    pulls = pulls.transpose(1, 0, 2)
    system = pulls @ x.transpose(1, 2, 0) + np.eye(count) * absent.T[:, None]
    moments = pulls @ y[..., None]
    # Scaled by rows, the system is all but triangular, so exchanging rows could only do harm.
    both = np.concatenate([system, moments], axis=2)
    for k in range(count):
        row = both[:, k] / both[:, k, k, None]
        both -= both[:, :, k, None] * row[:, None]
        both[:, k] = row
    found: Floats = np.einsum("kf,fk->f", x[:, :, -1], both[:, :, -1])
    return found
