import numpy as np
import pytest

import regression_studio as rs
from regression_studio.scenes.fit_scene import Projection, place_rows
from regression_studio.study.run import solve
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study


@pytest.mark.parametrize("degree", [1, 2])
def test_many_points_are_adjusted_for_the_other_feature(degree):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 3000))
    y = 1 + 2 * a + a**2 - 3 * b + noise
    table = rs.read_table({"a": a + 50, "b": b, "y": y})
    run = solve(Study(table, Settings(degree=degree)))
    powers = np.arange(1, degree + 1)
    fitted = np.linalg.lstsq(np.c_[a[:, None] ** powers, b[:, None] ** powers, 0 * a + 1], y)[0]
    others = (b[:, None] ** powers - b.mean() ** powers) @ fitted[degree:-1]
    points = place_rows(run, Projection("curve", (0,))).clouds["train", None]
    np.testing.assert_allclose(points.y, y - others, atol=1e-9)
