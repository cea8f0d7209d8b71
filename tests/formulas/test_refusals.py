import random

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.expressions.parsing import ExpressionError
from tests.support.formulas import FORMULAS, mixed_table

TABLE = rs.read_table(mixed_table(40))


@pytest.mark.parametrize(
    ("formula", "blamed", "cause"),
    [
        ("y + x", "y + x", "then ~"),
        ("y ~ x + zz", "zz", "Did you mean “z”"),
        ("y ~ x / z", "x / z", r"To divide, write I\(a / b\)"),
        ("y ~ I(x %in% z)", "x %in% z", "cannot be used in arithmetic"),
        ("y ~ 2 * x", "2", r"inside I\(\)"),
        ("y ~ log(g)", "g", "holds text"),
        ("y ~ poly(g, 2)", "g", "needs numbers"),
        ("y ~ poly(x, 2.5)", "2.5", "whole number"),
        ("y ~ bs(x, 2)", "2", "from 3"),
        ("y ~ bs(x, knots = c(3, 99))", "bs(x, knots = c(3, 99))", "knot 99 lies outside"),
        ("y ~ ns(x, intercept = 1)", "intercept = 1", "takes a column and"),
        ("y ~ log(poly(x, 2))", "poly(x, 2)", "whole term"),
        ("y ~ I(g == 'd')", "'d'", "No row of “g”"),
        ("y ~ x + y", "y", "both the target and a feature"),
        ("y ~ x:offset(z)", "offset(z)", "only be added"),
        ("y ~ 0", "0", "nothing to fit"),
        ("y ~ (1 | g)", "|", "not part of the language"),
    ],
)
def test_a_mistake_has_a_cause_and_a_place(formula, blamed, cause):
    with pytest.raises(ExpressionError, match=cause) as caught:
        rs.fit(TABLE, formula=formula)
    assert formula[slice(*caught.value.span)] == blamed
    assert f"In the formula, at character {caught.value.span[0] + 1}:" in str(caught.value)


@pytest.mark.parametrize(
    "right",
    [
        "*".join(f"sin({k} * x)" for k in range(60)),
        "(" + "+".join(f"sin({k} * x)" for k in range(100)) + ")^1e9",
        "bs(x, 200):bs(z, 200)",
    ],
    ids=["product", "power", "splines"],
)
def test_too_many_terms(right):
    with pytest.raises(rs.InputError, match="5,000"):
        rs.fit(TABLE, formula=f"y ~ {right}")


def test_a_cell_that_cannot_be_used_is_named(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("x,y\n" + "".join(f"{x},{x % 3}\n" for x in range(-1, 30)) + "1O,2\n")
    with pytest.raises(rs.InputError, match="Row 32 of “x” holds “1O”"):
        rs.fit(path, formula="y ~ log(x + 2)")
    with pytest.raises(rs.InputError, match=r"Row 1 of “log\(x\)” holds “log\(-1\)”"):
        rs.fit(path, formula="y ~ log(x)", faults_as_missing="x")
    assert rs.fit(path, formula="y ~ log(x)", faults_as_missing=["x", "log(x)"]).rows_used == 29


def test_a_bare_power_is_read_as_in_r_with_a_note():
    fit = rs.fit(TABLE, formula="y ~ x + x^2")
    assert fit.terms == ["intercept", "x"] and any("I(x^2)" in note for note in fit.notes)


def test_any_text_gives_a_model_or_a_refusal():
    pieces = [
        *"xzgk.+-:*^(),~=012'`",
        " + ",
        "poly(",
        "bs(",
        "ns(",
        "cut(",
        "I(",
        "C(",
        "c(",
        ", 3)",
    ]
    pieces += ["offset(", "log(", " > ", "df = ", "knots = ", "'a'", "1e300", "pi", "not "]
    rng, fitted = random.Random(2), 0
    for _ in range(8000):
        text = rng.choice(FORMULAS)
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(["", *pieces]) + text[at + rng.randint(0, 2) :]
        try:
            fit = rs.fit(TABLE, formula=text)
        except rs.InputError as error:
            assert str(error).endswith((".", "?")), text
        else:
            fitted += 1
            assert np.isfinite(fit.cost), text
    assert fitted > 200


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"formula": "Force (N) ~ x"}, "Force (N)"),
        ({"formula": "`Force (N)` ~ log(air speed)"}, "air speed"),
        ({"formula": "x ~ `air speed` + 2020"}, "2020"),
        ({"equation": "x = k * Force (N)"}, "Force (N)"),
        ({"derived": {"twice": "2 * Force (N)"}}, "Force (N)"),
        ({"excluded_where": ["air speed > 3"]}, "air speed"),
    ],
)
def test_a_name_without_its_backticks_is_shown_with_them(options, name):
    table = dict.fromkeys(["x", "Force (N)", "air speed", "2020"], np.arange(1.0, 9))
    with pytest.raises(rs.InputError) as caught:
        rs.fit(table, **options)
    assert f"in backticks: `{name}`." in str(caught.value)
