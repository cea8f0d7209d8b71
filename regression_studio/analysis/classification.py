"""How well scores tell two classes apart."""

import numpy as np

from regression_studio.arrays import Floats

_TIE = 1e-13  # equal rows can get scores that differ in the last bit


def accuracy(scores: Floats, y: Floats) -> float:
    """The share of rows put in their own class, a probability of ½ counting as positive."""
    return float(np.count_nonzero((scores >= 0) == (y > 0))) / len(y)


def area_under_curve(scores: Floats, y: Floats) -> float:
    """The chance that a positive row outscores a negative one, a tie counting as half."""
    positive = y > 0
    ones, zeros = np.sort(scores[positive]), np.sort(scores[~positive])
    slack = _TIE * (1 + abs(ones))
    beaten = np.searchsorted(zeros, ones - slack, "left").sum()
    not_beating = np.searchsorted(zeros, ones + slack, "right").sum()
    return float(beaten + not_beating) / (2 * len(ones) * len(zeros))
