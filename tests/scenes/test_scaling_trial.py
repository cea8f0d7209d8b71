import numpy as np
import pytest

from regression_studio.scenes.scaling_trial import try_both_scalings
from tests.support.tables import linear_table, matrix_of, run_of


def test_steps_are_counted_where_they_can_be_run_and_else_estimated():
    table = linear_table()
    table["x2"] = 100 * table["x2"]
    unscaled, scaled = try_both_scalings(run_of(table, method="adam", alpha=0.01, scaling="none"))
    assert not scaled.is_estimate
    assert scaled.steps == run_of(table, method="gd").last_step
    assert unscaled.is_estimate and unscaled.steps > 1e6
    assert unscaled.bowl.condition_number == pytest.approx(np.linalg.cond(matrix_of(table)) ** 2)
    assert unscaled.bowl.valley == (0, 2)
