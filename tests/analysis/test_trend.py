import numpy as np
import pytest
from statsmodels.nonparametric.smoothers_lowess import lowess

from regression_studio.analysis.trend import trend


@pytest.mark.parametrize(("count", "error"), [(12, 1e-9), (400, 1e-9), (20_000, 0.01)])
def test_it_is_lowess_and_nearly_so_from_bins(count, error):
    random = np.random.default_rng(count)
    x = random.gamma(3, size=count)
    y = np.sin(x / 2) + random.normal(0, 0.3, count)
    xs, ys = trend(x, y)
    assert ys == pytest.approx(lowess(y, x, it=0, xvals=xs), abs=error)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-60), (0, 1e60)])
def test_copies_of_skewed_points_have_the_same_trend(offset, unit, weighted):
    random = np.random.default_rng(0)
    x = random.lognormal(0, 1.5, 3000)
    y, weights = np.log(x) + random.normal(0, 0.3, 3000), random.uniform(0.5, 2, 3000)
    few = offset + unit * x, y, *[weights][:weighted]
    (xs, ys), (places, heights) = trend(*few), trend(*(np.tile(each, 31) for each in few))
    assert np.interp(xs, places, heights) == pytest.approx(ys, abs=0.03)


def test_few_values_get_their_weighted_means():
    y, weights = np.array([1.0, 3, 5, 9]), np.array([1.0, 1, 3, 1])
    assert trend(np.array([0.0, 0, 1, 1]), y, weights)[1] == pytest.approx([2, 6])
    assert trend(np.ones(4), y)[1] == pytest.approx([4.5])
