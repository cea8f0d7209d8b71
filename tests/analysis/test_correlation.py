import numpy as np
import pandas as pd
import pytest

from regression_studio.analysis.correlation import correlations


@pytest.mark.parametrize("count", [40, 70_000])
def test_correlations_agree_with_pandas_over_complete_pairs(count):
    random = np.random.default_rng(0)
    columns = random.normal(size=(4, 4)) @ random.normal(size=(4, count))
    columns[1:3, :30][random.random((2, 30)) < 0.3] = np.nan
    np.testing.assert_allclose(correlations(list(columns)), pd.DataFrame(columns.T).corr())
    rows = np.arange(0, count, 3)
    wanted = pd.DataFrame(columns.T[rows]).corr()
    np.testing.assert_allclose(correlations(list(columns), rows), wanted)


def test_units_and_offsets_do_not_matter():
    a, b = np.random.default_rng(1).integers(0, 1000, (2, 50)).astype(float)
    found = correlations([a + 1e15, b * 1e-200, b * 1e200])
    np.testing.assert_allclose(found[0, 1:], np.corrcoef(a, b)[0, 1])


def test_a_constant_or_empty_column_has_none():
    found = correlations([np.arange(5.0), np.full(5, 0.1), np.full(5, np.nan), np.zeros(5)])
    assert found[0, 0] == pytest.approx(1) and np.isnan(found[1:]).all()
