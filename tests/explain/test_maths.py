"""The numbers are read back out of the LaTeX, and compared with the textbook's formulas."""

import re

import numpy as np
import pytest
from scipy.special import expit

from regression_studio.explain.maths import worked_step
from tests.support.tables import TERM_METHODS, linear_table, logistic_table, run_of, standardised

NUMBER = re.compile(r"\{(-?[\d.]+)(?: \\times 10\^\{(-?\d+)\})?\}")
ITERATIVE = [name for name, method in TERM_METHODS.items() if method.iterative]


def shown(frame, heading, piece=-1, likelihood=False):
    line = next(line for line in worked_step(frame, likelihood) if line.heading == heading)
    return np.array([float(f"{a}e{b or 0}") for a, b in NUMBER.findall(line.numbers[piece])])


def close(values, digits=5):
    return pytest.approx(np.ravel(values), rel=10.0 ** (1 - digits), abs=1e-10)


@pytest.mark.parametrize("method", ITERATIVE)
@pytest.mark.parametrize("ridge", [0.0, 3.0])
@pytest.mark.parametrize("logistic", [False, True])
def test_the_step_shown_is_the_step_taken(method, ridge, logistic):
    table = logistic_table() if logistic else linear_table()
    run = run_of(table, method=method, ridge=ridge, iterations=6)
    x, y, step = standardised(table), table["y"], min(3, run.last_step - 1)
    frame = run.frame(step)
    h = expit(x @ frame.theta) if logistic else x @ frame.theta
    gradient = (x.T @ (h - y) + ridge * np.r_[0, frame.theta[1:]]) / len(y)
    assert shown(frame, "Cost") == close(run.costs[step])
    assert shown(frame, "Gradient") == close(gradient)
    assert shown(frame, "Update", 0) == close(frame.theta)
    assert shown(frame, "Update") == close(run.frame(step + 1).theta)
    move = shown(frame, "Update", 1)
    move = move[0] * move[1:] if run.method.uses_alpha else move
    assert move == close(frame.theta - run.frame(step + 1).theta, 4)


def test_the_hypothesis_has_each_theta_with_its_sign():
    run = run_of(linear_table(features=2), method="gd", start=[-1.5, -2, 3], iterations=0)
    assert worked_step(run.final)[0].numbers == (
        r"= {-1.5}\,",
        r"-\; {2}\,x_{1}",
        r"+\; {3}\,x_{2}",
    )


def test_the_normal_equation_shows_its_matrices():
    table = linear_table(features=2)
    frame, x, y = run_of(table).final, standardised(table), table["y"]
    assert shown(frame, "Data", 0) == close(x[[0, 1, 2, -1]], 4)
    assert shown(frame, "Data", 1) == close(y[[0, 1, 2, -1]])
    assert shown(frame, "Products", 0) == close(x.T @ x, 4)
    assert shown(frame, "Products", 1) == close(x.T @ y)
    assert shown(frame, "Solution") == close(np.linalg.lstsq(x, y)[0])


def test_newton_shows_the_hessian_and_its_step_for_j_and_for_the_likelihood():
    table = logistic_table()
    frame, x, y = run_of(table).frame(1), standardised(table), table["y"]
    h = expit(x @ frame.theta)
    bend, slope = x.T * (h * (1 - h)) @ x, x.T @ (y - h)
    assert shown(frame, "Hessian") == close(bend / len(y), 4)
    assert shown(frame, "Hessian", likelihood=True) == close(-bend, 4)
    assert shown(frame, "Gradient", likelihood=True) == close(slope)
    assert shown(frame, "Newton's step") == close(np.linalg.solve(-bend, slope))
    likelihood = y @ np.log(h) + (1 - y) @ np.log(1 - h)
    assert shown(frame, "Log likelihood", likelihood=True) == close(likelihood)


def test_a_damped_step_says_so_and_arrives_where_the_run_did():
    run = run_of(logistic_table(), start=[3, -3, 3])
    update = worked_step(run.frame(0))[-1]
    assert "shortened" in update.remark and r"\frac{1}" in update.symbols[0]
    assert shown(run.frame(0), "Update") == close(run.frame(1).theta)


def test_a_singular_matrix_is_never_said_to_have_an_inverse():
    table = linear_table(features=2)
    table = {"twice": 2 * table["x1"], **table}
    for method in ("normal", "newton"):
        symbols = "".join(
            piece
            for line in worked_step(run_of(table, method=method).frame(0))
            for piece in line.symbols
        )
        assert "^{+}" in symbols and "^{-1}" not in symbols


def test_large_matrices_are_elided():
    table = linear_table(features=30)
    frame, x = run_of(table).final, standardised(table)[:, [0, 1, 2, -1]]
    assert shown(frame, "Products", 0) == close(x.T @ x, 4)
    assert r"\ddots" in worked_step(frame)[2].numbers[0]


def test_names_stay_out_of_the_formulas():
    table = linear_table(features=1)
    lines = worked_step(run_of({r"\frac{<b>$": table["x1"], "y": table["y"]}).final)
    assert any(r"\frac{<b>$" in line.remark for line in lines)
    assert not any("<b>" in piece for line in lines for piece in line.symbols + line.numbers)
