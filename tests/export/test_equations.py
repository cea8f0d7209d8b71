import math
import re
from datetime import date

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.data.derived import Derived
from regression_studio.export import equations
from regression_studio.export.csv_text import write_csv
from regression_studio.export.script import write_script
from regression_studio.export.spreadsheet import as_formula
from regression_studio.export.tables import predictions_table
from tests.support.formulas import FORMULAS, mixed_table
from tests.support.tables import linear_table, logistic_table, run_of

FUNCTIONS = {
    "EXP": math.exp,
    "LN": math.log,
    "SQRT": math.sqrt,
    "IF": lambda test, yes, no: yes if test else no,
    "NA": lambda: math.nan,
    "OR": lambda *tests: any(tests),
    "AND": lambda *tests: all(tests),
    "TRUE": lambda: True,
    "FALSE": lambda: False,
    "EXACT": str.__eq__,
    "ISLOGICAL": lambda cell: isinstance(cell, bool),
    "ISNUMBER": lambda cell: type(cell) is float,
    "IFERROR": lambda value, _: value,
    "VALUE": float,
    "N": lambda text: 0,
    "TRIM": lambda cell: f"{cell:g}" if isinstance(cell, float | bool) else cell.strip(),
    "UPPER": str.upper,
    "YEAR": lambda day: date.fromordinal(day).year,
    "DATE": lambda *parts: date(*parts).toordinal(),
}


def in_python(token):
    return {"=": "==", "^": "**", "<>": "!="}.get(token[0]) or repr(
        token[0][1:-1].replace('""', '"')
    )


def calculated(run, table):
    """The formula's value in each row, as a spreadsheet would work it out."""
    formula = as_formula(run.final)
    assert formula.startswith("=")
    code = re.sub(r'"(?:[^"]|"")*"|(?<![<>])=|\^|<>', in_python, formula[1:])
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
    derived = (Derived("l", "log(x1)"), Derived("r", "l / x2"))
    derived += (Derived("p", "x2^-0.5"),)
    fit = rs.fit(table, target="y", features=["r", "p", "kind", "day"], derived=derived, degree=2)
    np.testing.assert_allclose(calculated(fit.run, table), fit.predict(table), rtol=1e-6)


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_formula_of_any_model_formula(formula):
    table = {name: values.tolist() for name, values in mixed_table().items()}
    fit = rs.fit(table, formula=formula)
    table["x"][:2] = [0.25, 12.0]
    np.testing.assert_allclose(calculated(fit.run, table), fit.predict(table), rtol=1e-9)


def test_a_formula_whose_terms_would_cancel_is_centred():
    years = np.arange(1950.0, 2020.0)
    table = {"year": years, "y": 5 + np.sin(years / 9)}
    fit = rs.fit(table, degree=9)
    np.testing.assert_allclose(calculated(fit.run, table), fit.predict(table), rtol=1e-10)


def test_columns_past_z_and_the_length_limit():
    table = linear_table(rows=500, features=400)
    formula = as_formula(run_of(table, features=["x26", "x27", "x53"]).final)
    assert re.findall(r"[A-Z]+2\b", formula) == ["Z2", "AA2", "BA2"]
    with pytest.raises(rs.InputError, match="at most 8,192"):
        as_formula(run_of(table).final)


@pytest.mark.parametrize("write", [equations.as_text, equations.as_latex, as_formula])
def test_each_form_says_when_it_is_not_the_best_fit(write):
    run = run_of(linear_table(), method="gd")
    assert "Not the best fit" in write(run.frame(1))
    assert "Not" not in write(run.final)


def labelled(levels):
    table = linear_table(features=1)
    table["y"] = table["y"] + 10 * np.resize(range(len(levels)), 60)
    return {"g": np.resize(levels, 60).tolist(), **table}


@pytest.mark.parametrize(
    ("levels", "cells"),
    [
        (["+/+", "+/-", "-/-"], ["'+/+", "+/-", "'-/-"]),
        (["01", "02", "2.50", *"abcdefg"], [1.0, "02", 2.5, *"Abcdefg"]),
        (["True", "False", "maybe"], [True, False, "maybe"]),
    ],
)
def test_the_formula_knows_a_label_as_a_spreadsheet_holds_it(levels, cells):
    table = labelled(levels)
    fit = rs.fit(table, target="y", features=["g", "x1"])
    sheet = table | {"g": cells * (60 // len(cells))}
    np.testing.assert_allclose(calculated(fit.run, sheet), fit.predict(table), rtol=1e-9)


@pytest.mark.parametrize("cell", ["typo", "", 1.0])
def test_an_unknown_or_ambiguous_label_is_not_taken_for_the_first_level(cell):
    table = labelled(["01", "1", *"abcd"])
    run = run_of(table, target="y", features=["g", "x1"])
    assert np.isnan(calculated(run, table | {"g": [cell] * 60})).all()


def test_an_empty_cell_is_not_taken_for_zero():
    table = linear_table(features=1)
    table["x1"][0] = np.nan
    assert as_formula(run_of(table).final).startswith('=IF((A2=""),NA(),')


@pytest.mark.parametrize("name", ["+dose", "residual", "prediction"])
def test_a_fit_predicts_from_its_own_predictions_file(tmp_path, name):
    table = labelled(["+/+", "+/-", "-/-", "=", "@home"])
    table[name] = table.pop("x1")
    fit = rs.fit(table, target="y", features=["g", name])
    write_csv(tmp_path / "own.csv", predictions_table(fit.run).columns)
    np.testing.assert_allclose(fit.predict(rs.read_table(tmp_path / "own.csv")), fit.predict(table))


def test_a_long_chain_of_products_is_walked_once(tmp_path):
    table = {"c0": 1 + np.linspace(0, 1e-10, 30), "y": np.arange(30.0)}
    derived = tuple(Derived(f"c{k + 1}", f"c{k} * c{k}") for k in range(35))
    fit = rs.fit(table, target="y", features=["c35"], derived=derived)
    with pytest.raises(rs.InputError, match="too long for a spreadsheet"):
        as_formula(fit.run.final)
    expected = np.polyval(np.polyfit(x := table["c0"] ** 2**35, table["y"], 1), x)
    np.testing.assert_allclose(fit.predict(table), expected, rtol=1e-4)
    write_script(fit.run, tmp_path / "chain.py")
    assert (tmp_path / "chain.py").read_text(encoding="utf-8").count("] * table[") == 35


@pytest.mark.parametrize("target", ["=cost", "+1", "-x", "@a", '"=1"'])
def test_the_text_does_not_paste_as_a_formula(target):
    run = run_of({"x": [1, 2, 3], target: [2, 4, 7]})
    assert equations.as_text(run.final).startswith(f"'{target} = ")


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("CO₂", r"\text{CO}{}_{\text{2}}^{2}"),
        ("μg", r"{\mu}\text{g}^{2}"),
        ("\N{MICRO SIGN}g", r"{\mu}\text{g}^{2}"),
        ("ΔT", r"{\Delta}\text{T}^{2}"),
        ("m²", r"(\text{m}{}^{\text{2}})^{2}"),
        ("a<b", r"\text{a}{<}\text{b}^{2}"),
        ("Größe", r"\text{Größe}^{2}"),
        ("Việt", r"\text{Viet}^{2}"),
        ("面积", "x_{1}^{2}"),
    ],
)
def test_latex_uses_only_what_pdflatex_can_set(name, latex):
    run = run_of({name: [1, 2, 3, 5], "цена": [2, 4, 7, 8]}, degree=2)
    *comments, equation = equations.as_latex(run.final).splitlines()
    assert comments[0] == "% y is 'цена'"
    assert equation.startswith("y = ") and equation.endswith(latex)
