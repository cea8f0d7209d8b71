"""How well scores tell two classes apart: accuracy, the confusion matrix and the ROC curve."""

import math
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.families.logistic import sigmoid

_TIE = 1e-13  # equal rows can get scores that differ in the last bit


def accuracy(scores: Floats, y: Floats) -> float:
    """The share of rows put in their own class, a probability of ½ counting as positive."""
    return float(np.count_nonzero(classify(scores) == y)) / len(y)


def classify(scores: Floats) -> Ints:
    """The place of each row's likeliest class, from one score or from a row for each class."""
    return (scores >= 0).view(np.int8) if scores.ndim == 1 else scores.argmax(axis=0)


def confusion_counts(scores: Floats, y: Floats) -> Ints:
    """From a row of scores for each class. Indexed [actual, predicted]."""
    count = len(scores)
    cells = y.astype(np.intp) * count + classify(scores)
    return np.bincount(cells, minlength=count**2).reshape(count, count)


def area_under_curve(scores: Floats, y: Floats) -> float:
    """The chance that a positive row outscores a negative one, a tie counting as half."""
    positive = y > 0
    ones, zeros = np.sort(scores[positive]), np.sort(scores[~positive])
    slack = _TIE * (1 + abs(ones))
    beaten = np.searchsorted(zeros, ones - slack, "left").sum()
    not_beating = np.searchsorted(zeros, ones + slack, "right").sum()
    return float(beaten + not_beating) / (2 * len(ones) * len(zeros))


@dataclass(frozen=True)
class Confusion:
    """A rate is None where nothing is there to take a share of."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int

    @property
    def counts(self) -> Ints:
        """Indexed [actual, predicted], the negative class first."""
        negatives = self.true_negatives, self.false_positives
        return np.array([negatives, (self.false_negatives, self.true_positives)])

    @property
    def accuracy(self) -> float | None:
        right = self.true_negatives + self.true_positives
        return _share(right, self.false_negatives + self.false_positives)

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float | None:
        return _share(self.true_positives, self.false_negatives)

    @property
    def false_positive_rate(self) -> float | None:
        return _share(self.false_positives, self.true_negatives)


def _share(part: int, rest: int) -> float | None:
    return part / (part + rest) if part + rest else None


class Ranking:
    """Each class's scores θᵀx in order, after which a new threshold costs two searches."""

    def __init__(self, scores: Floats, y: Floats, most: int = 1000) -> None:
        """The curve has every corner or, past `most` of them in a class, evenly spaced ones."""
        self._classes = np.sort(scores[y == 0]), np.sort(scores[y > 0])
        self.has_both = all(map(len, self._classes))
        self.auc = area_under_curve(scores, y) if self.has_both else None
        corners = [each[:: max(1, -(-len(each) // most))] for each in self._classes]
        self.cuts = np.unique(np.concatenate([*corners, [math.inf]]))[::-1]
        """The least score that counts as positive at each corner of the curve."""
        self.false_positive_rates, self.true_positive_rates = (
            1 - np.searchsorted(each, self.cuts) / max(len(each), 1) for each in self._classes
        )

    def confusion(self, threshold: float) -> Confusion:
        """A probability equal to the threshold counts as positive."""
        with np.errstate(divide="ignore"):
            cut = np.log(threshold) - np.log(1 - threshold)
        below = [int(np.searchsorted(each, cut)) for each in self._classes]
        zeros, ones = map(len, self._classes)
        return Confusion(below[0], zeros - below[0], below[1], ones - below[1])

    def threshold_near(self, false_positive_rate: float, true_positive_rate: float) -> float:
        """A probability that gives the corner of the curve nearest to this point."""
        across = self.false_positive_rates - false_positive_rate
        corner = int(np.argmin(np.hypot(across, self.true_positive_rates - true_positive_rate)))
        # Midway to the next score, so that rounding cannot tip a row over.
        limits = np.r_[sigmoid(self.cuts), 0.0]
        return float(limits[corner] + limits[corner + 1]) / 2

    def histograms(self, bins: int) -> list[Ints]:
        """For each class, how many probabilities fall in each of `bins` equal parts of 0 to 1."""
        edges = np.arange(1, bins) / bins
        cuts = np.log(edges / (1 - edges))
        return [np.diff(np.r_[0, np.searchsorted(each, cuts), len(each)]) for each in self._classes]
