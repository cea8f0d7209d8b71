import numpy as np
import pytest

from regression_studio.solvers.history import History
from regression_studio.solvers.loop import _is_flipping
from regression_studio.solvers.method import Step


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("last", "flips"), [(1e200, True), (-3e200, False)])
def test_flipping_is_told_where_the_squares_of_theta_overflow(last, flips):
    history = History(Step(np.full(2, 1e200), 1.0))
    for theta in (-1e200, last):
        history.add(Step(np.full(2, theta), 1.0))
    assert _is_flipping(history) == flips
