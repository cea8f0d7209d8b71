"""Uncertainty where each class has a score. `root` is C, with a row for each class and term."""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import Basis
from regression_studio.design.linalg import norms
from regression_studio.design.rows import Observations, Rows
from regression_studio.families.family import Family
from regression_studio.progress import checkpoint

_CELLS = 2_000_000


def log_odds(basis: Basis, root: Floats, scores: Floats, rows: Rows) -> tuple[Floats, Floats]:
    """Of each class against the rest, and their standard errors by the delta method."""
    odds, errors = np.empty((2, *scores.shape))
    for which, roots in _score_roots(basis, root, rows):
        for k in range(len(scores)):
            others = np.delete(scores[:, which], k, axis=0)
            rest = np.logaddexp.reduce(others)
            slopes = np.insert(-np.exp(others - rest), k, 1.0, axis=0)
            odds[k, which] = scores[k, which] - rest
            errors[k, which] = norms(np.einsum("ki,ikq->iq", slopes, roots), axis=1)
    return odds, errors


def left_out_moves(
    family: Family, basis: Basis, root: Floats, scores: Floats, data: Observations
) -> Iterator[tuple[Floats, Floats]]:
    """For HC3, where CCᵀ = (mH)⁻¹: one Newton step from leaving each row out, in C's columns; and
    what stands for 1 - leverage, which here is a matrix."""
    identity = np.eye(len(scores))
    for which, roots in _score_roots(basis, root, data.rows):
        weights = 1.0 if data.weights is None else data.weights[which]
        shares = family.mean(scores[:, which])
        curvatures = (weights * shares).T[:, :, None] * (identity - shares.T[:, None, :])
        slack = identity - curvatures @ roots @ roots.transpose(0, 2, 1)
        errors = (weights * family.gradient(scores[:, which], data.y[which])).T[:, :, None]
        sizes = np.linalg.det(slack)
        slack[~(sizes > 0)] = identity
        yield (np.linalg.solve(slack, errors) * roots).sum(axis=1), sizes


def _score_roots(basis: Basis, root: Floats, rows: Rows) -> Iterator[tuple[slice, Floats]]:
    """For some rows at a time, a root of their scores' covariance: [row, class, column]."""
    by_class = root.reshape(-1, len(basis.terms), root.shape[1])
    height = max(1, _CELLS // (len(by_class) * root.shape[1]))
    for start in range(0, len(rows), height):
        checkpoint("Measuring the errors", start / len(rows))
        which = slice(start, start + height)
        yield which, (basis.matrix(rows, which) @ by_class).transpose(1, 0, 2)
