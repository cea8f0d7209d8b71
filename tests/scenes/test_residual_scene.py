import pytest

import regression_studio as rs
from regression_studio.scenes.residual_scene import KINDS, Panel, panels


@pytest.mark.parametrize("model", ["linear", "huber", "poisson"])
def test_a_fit_that_keeps_no_term_has_no_leverage(model):
    table = {"x": [1, 2, 3, 4, 5], "y": [2, 1, 4, 3, 7]}
    run = rs.fit(table, formula="y ~ x - 1", model=model, lasso=1e6).run
    against, quantiles, leverage = panels(run, KINDS, None).values()
    assert isinstance(against, Panel) and isinstance(quantiles, Panel)
    assert "No row has any pull" in leverage
