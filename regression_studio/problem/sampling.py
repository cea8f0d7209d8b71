"""Weighted samples of a tall table, whose cost has its minimum near that of all the rows."""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.blocks import compact_blocks
from regression_studio.design.design import Design
from regression_studio.design.rows import Observations
from regression_studio.families.family import Family

_LEAST_SAMPLE, _LEAST_PER_PARAMETER, _MOST_PER_PARAMETER = 4000, 50, 600
_LEAST_THINNING, _THINNING = 8, 24
_DIRECTIONS = 8


def sample_size(design: Design, family: Family) -> int:
    """0 where there are too few rows for a sample to save work."""
    count, parameters = len(design.data), design.term_count * family.score_count
    wanted = min(count // _THINNING, _MOST_PER_PARAMETER * parameters)
    size = max(wanted, _LEAST_SAMPLE, _LEAST_PER_PARAMETER * parameters)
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
    leverage = _rough_leverage(design)
    yield _drawn(data, chances * (leverage + data.mean(leverage)), 2 * size)


def _rough_leverage(design: Design) -> Floats:
    """Up to a factor, from each row's length along a few random directions."""
    whitening, leverage = design.independence.triangle.whitening, np.empty(len(design.data))
    directions = whitening @ np.random.default_rng(0).normal(size=(whitening.shape[1], _DIRECTIONS))
    for which, block in compact_blocks(design.basis, design.data.rows, "Measuring leverage"):
        leverage[which] = sum(block.times(each) ** 2 for each in directions.T)
    return leverage


def _drawn(data: Observations, chances: Floats, size: int) -> Observations:
    """A row from each of `size` stretches of equal chance, so the rows' order can only help."""
    totals = np.cumsum(chances)
    marks = (np.arange(size) + np.random.default_rng(0).random(size)) * (totals[-1] / size)
    drawn = np.searchsorted(totals[:-1], marks)
    sample = data.subset(drawn).gathered()
    weights = (1.0 if sample.weights is None else sample.weights) / chances[drawn]
    return Observations(sample.rows, sample.y, weights)
