import re

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.explain.equation import caveat, equation_latex, equation_text
from regression_studio.explain.working import working
from regression_studio.text.numbers import number
from tests.support.tables import linear_table, logistic_table, run_of


@pytest.mark.parametrize(
    ("value", "text"),
    [(89597.9, "89,598"), (-0.012345678, "−0.01235"), (4.3e-7, "4.3e-7"), (2.04328e9, "2.043e9")],
)
def test_numbers(value, text):
    assert number(value) == text


@pytest.mark.parametrize("make", [linear_table, logistic_table])
def test_the_copied_equation_reproduces_the_prediction(make):
    fit = rs.fit(make(features=2), degree=2, interactions=True, predict=[30, 20])
    formula = equation_text(fit.run.final, None).rpartition(" = ")[2].replace("^", "**")
    assert eval(formula, {"x1": 30, "x2": 20, "exp": np.exp}) == pytest.approx(
        fit.prediction, 1e-12
    )


def test_names_stay_text():
    frame = run_of({"a_b {%}": [1, 2, 3], "y": [1, -1, -3]}).final
    assert equation_text(frame) == "y = 3 − 2 × a_b {%}"
    assert equation_latex(frame) == r"\text{y} = 3 - 2 \cdot \text{a\_b \{\%\}}"


def test_only_the_last_step_of_a_converged_run_has_no_caveat():
    run = run_of(linear_table(), method="gd")
    assert caveat(run.final) is None
    assert "step 2" in caveat(run.frame(2))


@pytest.mark.parametrize("options", [{}, {"powers": "raw"}, {"scaling": "range"}], ids=str)
def test_each_line_of_the_working_is_right(options):
    fit = rs.fit(linear_table(features=1), degree=2, predict=[7.5], **options)
    lines = working(fit.run.final, fit.example)
    assert re.match(r"x₁ = \(x1 − μ\) / \w+ = \(7.5 − ", lines[0])
    for line in lines:
        *_, sum_, result = line.translate(str.maketrans("−×", "-*", ",")).split(" = ")
        assert eval(sum_) == pytest.approx(float(result), rel=2e-3)
