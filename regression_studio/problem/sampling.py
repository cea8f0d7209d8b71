"""Weighted samples of a tall table, whose cost has its minimum near that of all the rows."""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.basis import whitened_squares
from regression_studio.design.design import Design
from regression_studio.design.rows import Observations
from regression_studio.families.family import Family

_LEAST_SAMPLE, _SAMPLE_PER_PARAMETER = 4000, 50
_LEAST_THINNING, _MOST_THINNING = 8, 24


def sample_size(design: Design, family: Family) -> int:
    """0 where there are too few rows for a sample to save work."""
    count, parameters = len(design.data), design.term_count * family.score_count
    size = max(_LEAST_SAMPLE, _SAMPLE_PER_PARAMETER * parameters, count // _MOST_THINNING)
    return size if count >= _LEAST_THINNING * size else 0


def samples(design: Design, family: Family) -> Iterator[Observations]:
    """One that favours rare targets; then, at the price of a pass, one that favours rare terms."""
    data = design.data
    if not (size := sample_size(design, family)):
        return
    chances = family.importance(data.y)
    if data.weights is not None:
        chances = chances * data.weights
    yield _drawn(data, chances, size)
    leverage = whitened_squares(design.basis, design.independence.triangle.whitening, data.rows)
    yield _drawn(data, chances * (leverage + data.mean(leverage)), 2 * size)


def _drawn(data: Observations, chances: Floats, size: int) -> Observations:
    """A row from each of `size` stretches of equal chance, so the rows' order can only help."""
    totals = np.cumsum(chances)
    marks = (np.arange(size) + np.random.default_rng(0).random(size)) * (totals[-1] / size)
    drawn = np.searchsorted(totals[:-1], marks)
    sample = data.subset(drawn).gathered()
    weights = (1.0 if sample.weights is None else sample.weights) / chances[drawn]
    return Observations(sample.rows, sample.y, weights)
