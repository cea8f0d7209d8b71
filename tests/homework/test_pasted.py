import numpy as np
import pandas as pd
import pytest

from regression_studio.errors import InputError
from regression_studio.homework.pasted import MAX_CHARACTERS, read_costs, read_theta


@pytest.mark.parametrize(
    "text",
    [
        "[-3.6303  1.1664]",
        "array([[-3.6303],\n       [ 1.1664]])",
        "Out[12]: array([-3.6303,  1.1664], dtype=float64)",
        "[np.float64(-3.6303), np.float64(1.1664)]",
        ">> theta\ntheta =\n\n  -3.6303\n   1.1664\n",
        "theta = 2×1\r\n   -3.6303\r\n    1.1664\r\n",
        "theta = [-3.6303; 1.1664]",
        "[1] -3.6303  1.1664",
        "        [,1]\n[1,] -3.6303\n[2,]  1.1664",
        "(Intercept)          V1 \n    -3.6303      1.1664 ",
        "(Intercept) -3.6303\nI(x^2)  1.1664",
        "c(-3.6303, 1.1664)",
        "-3.6303,1.1664",
        "θ₀ = −3.6303, θ₁ = 1.1664.",
        "theta_0: -3.6303\ntheta_1: 1.1664",
        "Theta 0 = -3.6303\nTheta 1 = 1.1664",
        "theta[0]=-3.6303 theta(2)=1.1664",
        "Theta found after 1500 iterations (alpha = 0.01): -3.6303 1.1664",
        "Cost at theta found by fminunc: 0.203\ntheta:\n -3.6303\n 1.1664",
        "w = [1.1664], b = -3.6303",
        "0   -3.6303\n1    1.1664\ndtype: float64",
        "-3,6303\n1,1664",
        "-3,6303;\u00a01,1664",
        "-3.6303E+00\t1.1664E+00",
    ],
)
def test_theta_as_programs_print_it(text):
    theta = read_theta(text)
    assert theta.values.tolist() == [-3.6303, 1.1664]
    assert theta.margins == pytest.approx(0.00005, rel=1e-3)


def test_a_common_factor_scales_the_values_and_their_precision():
    theta = read_theta("theta =\n\n   1.0e+05 *\n\n    3.4041\n    1.1063\n   -0.0665")
    assert theta.values == pytest.approx([340410, 110630, -6650])
    assert theta.margins == pytest.approx(5, rel=1e-3)


def test_commas():
    assert read_theta("340,412.66\n-6,578.35").values.tolist() == [340412.66, -6578.35]
    assert read_theta("1,2").values.tolist() == [1, 2]
    assert read_theta("[1,2,3]").values.tolist() == [1, 2, 3]
    assert read_costs("4,48").values.tolist() == [4.48]


def test_numpy_drops_zeros_but_not_precision():
    assert read_theta("[1.     2.3456]").margins == pytest.approx(0.00005, rel=1e-3)


@pytest.mark.parametrize(
    "line",
    [
        "Iteration {i}: cost {j}",
        "Iteration {i:5} | Cost: {j}",
        "Cost after iteration {i}: {j}",
        "J after {i} iterations = {j}",
        "Epoch [{i}/1500], Loss: {j}",
        "iter={i} w: 0.5, b: 0.25, loss={j}",
        "J({i}) = {j}",
        "{i}\t{j}",
        "{i},{j}",
        "({i}, {j}),",
    ],
)
def test_costs_with_their_iterations(line):
    rows = [(0, 32.07), (100, 5.48), (200, 5.18)]
    costs = read_costs("alpha = 0.01\n" + "\n".join(line.format(i=i, j=j) for i, j in rows))
    assert list(zip(costs.steps, costs.values, strict=True)) == rows


@pytest.mark.parametrize(
    "text",
    [
        "J_history =\n Columns 1 through 3:\n  6.7 5.9 5.8\n Columns 4 and 5:\n  5.7 5.6",
        " [1] 6.7 5.9 5.8\n [4] 5.7 5.6",
        "cost: 6.7\ncost: 5.9\ncost: 5.8\ncost: 5.7\ncost: 5.6",
        "Costs for 5 iterations:\n6.7, 5.9, 5.8, 5.7, 5.6",
        "6.7 5.9 5.8 5.7 5.6 Inf NaN",
        "6.7 5.9 5.8 5.7 5.6 ...",
    ],
)
def test_costs_in_order(text):
    costs = read_costs(text)
    assert costs.values.tolist() == [6.7, 5.9, 5.8, 5.7, 5.6]
    assert costs.steps is None and costs.gap is None


def test_long_arrays_as_numpy_and_pandas_shorten_them():
    history = np.linspace(9, 4, 1500)
    costs = read_costs(repr(history))
    assert costs.gap == 3 and costs.fits(history[[0, 1, 2, -3, -2, -1]]).all()
    costs = read_costs(repr(pd.Series(history)))
    assert costs.steps[-1] == 1499 and costs.fits(history[costs.steps]).all()


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_theta, "theta", "no numbers in your θ"),
        (read_theta, "[nan, 1e999]", "diverged"),
        (read_costs, "inf inf", "first cost"),
        (read_costs, "1" * (MAX_CHARACTERS + 1), "limit"),
    ],
    ids=["words", "nan", "inf", "long"],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
