import math
import re
from datetime import date

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.data.derived import Derived
from regression_studio.export import equations
from tests.support.tables import linear_table, logistic_table, run_of

FUNCTIONS = {
    "EXP": math.exp,
    "LN": math.log,
    "N": lambda text: 0,
    "TRIM": str.strip,
    "UPPER": str.upper,
    "YEAR": lambda day: date.fromordinal(day).year,
    "DATE": lambda *parts: date(*parts).toordinal(),
}


def calculated(run, table):
    """The formula's value in each row, as a spreadsheet would work it out."""
    formula = equations.as_formula(run.final)
    assert formula.startswith("=")
    code = formula[1:].replace("^", "**").replace("=", "==").replace('""', '\\"')
    cells = [
        {
            f"{letter}2": value.toordinal() if isinstance(value, date) else value
            for letter, value in zip("ABCDEF", row, strict=False)
        }
        for row in zip(*table.values(), strict=True)
    ]
    return [eval(code, FUNCTIONS | row) for row in cells]


@pytest.mark.parametrize("table", [linear_table(), logistic_table()])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"degree": 2, "interactions": True},
        {"intercept": False},
        {"method": "gd", "alpha": 1e-3},
    ],
)
def test_the_formula_predicts_as_the_fit_does(table, options):
    fit = rs.fit(table, **options)
    np.testing.assert_allclose(calculated(fit.run, table), fit.predict(table), rtol=1e-9)


def test_the_formula_takes_labels_dates_and_source_columns():
    table = {name: abs(values) + 1 for name, values in linear_table(features=2).items()}
    table["kind"] = np.resize(["a", 'say "b" now', " A"], 60).tolist()
    table["day"] = [date(2019 + k % 3, 1 + k % 12, 1 + k % 25) for k in range(60)]
    derived = (Derived("l", "log", ("x1",)), Derived("r", "ratio", ("l", "x2")))
    derived += (Derived("p", "power", ("x2",), -0.5),)
    fit = rs.fit(table, target="y", features=["r", "p", "kind", "day"], derived=derived, degree=2)
    np.testing.assert_allclose(calculated(fit.run, table), fit.predict(table), rtol=1e-6)


def test_a_formula_whose_terms_would_cancel_is_centred():
    years = np.arange(1950.0, 2020.0)
    table = {"year": years, "y": 5 + np.sin(years / 9)}
    fit = rs.fit(table, degree=9)
    np.testing.assert_allclose(calculated(fit.run, table), fit.predict(table), rtol=1e-10)


def test_columns_past_z_and_the_length_limit():
    table = linear_table(rows=500, features=400)
    formula = equations.as_formula(run_of(table, features=["x26", "x27", "x53"]).final)
    assert re.findall(r"[A-Z]+2\b", formula) == ["Z2", "AA2", "BA2"]
    with pytest.raises(rs.InputError, match="at most 8,192"):
        equations.as_formula(run_of(table).final)


@pytest.mark.parametrize("write", [equations.as_text, equations.as_latex, equations.as_formula])
def test_each_form_says_when_it_is_not_the_best_fit(write):
    run = run_of(linear_table(), method="gd")
    assert "Not the best fit" in write(run.frame(1))
    assert "Not" not in write(run.final)
