import numpy as np
import pytest

from regression_studio.homework.check import check_homework
from regression_studio.study.run import solve
from regression_studio.study.samples import sample_study
from tests.homework.test_check import kinds, printed


@pytest.mark.parametrize(
    ("lasso", "printed_lasso", "slips"),
    [(6.5, 6.5, set()), (0, 0, {"no_penalty"}), (6.5, 0, {"cost_no_penalty"})],
)
def test_proximal_descent_is_replayed_with_its_penalty(lasso, printed_lasso, slips):
    study = sample_study("wheat").with_settings(method="gd", alpha=0.1, iterations=30)
    *x, y = (column.values for column in study.table.columns)
    x = np.transpose(x)
    x = np.c_[np.ones(40), (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)]
    theta, costs = np.zeros(11), []
    for _ in range(30):
        theta -= 0.1 * (x @ theta - y) @ x / 40
        theta[1:] = np.sign(theta[1:]) * (abs(theta[1:]) - 0.1 * lasso / 40).clip(0)
        costs.append(np.mean((x @ theta - y) ** 2) / 2 + printed_lasso * abs(theta[1:]).sum() / 40)
    assert kinds(check_homework(solve(study), printed(theta), printed(np.array(costs)))) == slips


def test_an_answer_that_no_slip_explains_is_still_drawn():
    found = check_homework(solve(sample_study("wheat")), "1 2 3 4 5 6 7 8 9 10 11")
    assert found.findings[0].match is None and found.frame is not None
