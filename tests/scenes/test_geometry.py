import numpy as np
import pytest

from regression_studio.scenes.geometry import SCATTER_LIMIT, clip, cloud, span_of, thin


def test_thinning_keeps_the_ends_and_the_peaks():
    x, y = np.arange(100_003.0), np.zeros(100_003)
    y[[777, 50_001]] = 9, -4
    thin_x, thin_y = thin(x, y)
    assert len(thin_x) <= 1002 and (np.diff(thin_x) > 0).all()
    assert {0, 777, 50_001, 100_002} <= set(thin_x) and (thin_y.min(), thin_y.max()) == (-4, 9)


def test_a_clipped_segment_keeps_its_direction():
    x, y = clip(np.array([0.0, 1e12]), np.array([0.0, 3e12]), (0, 1), (0, 1))
    assert (x[0], y[0]) == (0, 0)
    assert 1 < y[1] < 100 and y[1] / x[1] == pytest.approx(3)


def test_a_segment_that_crosses_the_view_from_far_away_survives():
    x, y = clip(np.array([-1e9, 1e9]), np.array([-2e9, 2e9]), (0, 1), (0, 1))
    assert x[0] < 0 < 1 < x[1] and y[:2] == pytest.approx(2 * x[:2])


@pytest.mark.parametrize("values", [[], [5.0], [0.0], [np.nan], [1e-30, np.inf], [-1e308, 1e308]])
def test_a_span_is_never_empty(values):
    low, high = span_of(values)
    assert np.isfinite(high - low) and low < high


def test_a_lone_outlier_shows_in_a_density():
    x, y = np.zeros(SCATTER_LIMIT + 1), np.zeros(SCATTER_LIMIT + 1)
    x[0], y[0] = 1.0, 1.0
    density = cloud(x, y).density
    assert np.count_nonzero(density) == 2 and density[density > 0].min() >= 0.3


def test_a_density_counts_only_what_is_within_its_spans():
    x, y = np.random.default_rng(0).normal(size=(2, 70_000))
    counts = np.histogram2d(y, x, (150, 200), ((-1, 2), (-2, 1)))[0]
    strays, inside = np.array([np.nan, np.inf, -np.inf, 1e300, -1e300, 1e10]), np.zeros(6)
    found = cloud(np.r_[x, strays, inside], np.r_[y, inside, strays], None, ((-2, 1), (-1, 2)))
    expected = np.where(counts, 0.3 + 0.7 * np.sqrt(counts / counts.max()), 0)
    np.testing.assert_allclose(found.density, expected)
