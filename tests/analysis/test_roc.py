import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from regression_studio.analysis.roc import Ranking


def tied(count=300):
    random = np.random.default_rng(0)
    y = (random.random(count) < 0.4).astype(float)
    return np.round(y + random.normal(size=count), 1), y


def test_the_curve_agrees_with_scikit_learn():
    scores, y = tied()
    ranking = Ranking(scores, y)
    across, up, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    np.testing.assert_allclose(ranking.false_positive_rates, across, atol=1e-15)
    np.testing.assert_allclose(ranking.true_positive_rates, up, atol=1e-15)
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(y, scores))


@pytest.mark.parametrize("threshold", [0.0, 0.2, 0.5, 0.83, 1.0])
def test_the_confusion_matrix_agrees_with_scikit_learn(threshold):
    scores, y = tied()
    found, called = Ranking(scores, y).confusion(threshold), expit(scores) >= threshold
    assert np.array_equal(found.counts, metrics.confusion_matrix(y, called))
    assert found.accuracy == pytest.approx(metrics.accuracy_score(y, called))
    assert found.recall == pytest.approx(metrics.recall_score(y, called))
    assert found.precision == (metrics.precision_score(y, called) if called.any() else None)


def test_every_corner_has_a_threshold_that_gives_it():
    ranking = Ranking(*tied())
    for corner in zip(ranking.false_positive_rates, ranking.true_positive_rates, strict=True):
        found = ranking.confusion(ranking.threshold_near(*corner))
        assert (found.false_positive_rate, found.recall) == pytest.approx(corner)


def test_a_long_curve_is_thinned_without_losing_its_area():
    scores, y = tied(50_000)
    ranking = Ranking(scores + np.linspace(0, 0.1, len(y)), y)
    area = np.trapezoid(ranking.true_positive_rates, ranking.false_positive_rates)
    assert len(ranking.cuts) <= 2001 and area == pytest.approx(ranking.auc, abs=1e-4)


def test_histograms_count_each_class():
    scores, y = tied()
    wanted = [np.histogram(expit(scores[y == c]), 20, (0, 1))[0] for c in (0, 1)]
    assert np.array_equal(Ranking(scores, y).histograms(20), wanted)


def test_one_class_has_no_area():
    ranking = Ranking(np.array([-1.0, 2.0]), np.ones(2))
    assert ranking.auc is None and ranking.confusion(0.5).false_positive_rate is None
