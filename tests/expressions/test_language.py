import math
import random

import numpy as np
import pytest

from regression_studio.expressions.parsing import ExpressionError, parse
from regression_studio.expressions.tree import evaluate, names_in
from regression_studio.expressions.writing import (
    as_latex,
    as_numpy,
    as_spreadsheet,
    as_text,
    quoted_name,
    renamed,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2 ** -x * 8", 1),
        ("12 / x / 2 - 1 - 1", 0),
        ("log(exp(x)) + log10(1e3) + sqrt(abs(-4))", 8),
        ("atan(1) * 4 - pi", 0),
        ("max(1, x, 2) − min(x, .5) × 2", 2),
        ("not x < 2 and x = 3 or x > 9", 1),
        ("(x ≥ 3) + (x != 3)", 1),
        ("+".join(["x"] * 1000), 3000),
        ("(" * 50 + "x" + ")" * 50, 3),
    ],
    ids=lambda value: str(value)[:30],
)
def test_values(text, expected):
    assert evaluate(parse(text), {"x": 3.0}) == pytest.approx(expected, abs=1e-14)


def test_a_missing_value_leaves_a_condition_open_unless_the_rest_settles_it():
    values = {"a": math.nan, "b": np.array([0.0, 1.0])}
    np.testing.assert_equal(evaluate(parse("a > 0 or b > 0"), values), [math.nan, 1])
    np.testing.assert_equal(evaluate(parse("a > 0 and b > 0"), values), [0, math.nan])


def test_names():
    tree = parse("lambda * CO₂ + Petal.Length / `a ``b` - lambda + उम्र")
    assert names_in(tree) == ("lambda", "CO₂", "Petal.Length", "a `b", "उम्र")
    for name in ("pi", "and", "2x", ".5", ".", "a b", "`", "x"):
        assert names_in(parse(quoted_name(name))) == (name,)
    new = {"log": "a b"}
    assert renamed("log(log)+ x*log", lambda n: new.get(n, n)) == "log(`a b`)+ x*`a b`"


@pytest.mark.parametrize(
    ("text", "blamed", "cause"),
    [
        ("1 + open(x)", "open(x)", "no function “open”"),
        ("x[0]", "[", "not part of the language"),
        ("log(x", "(", "never closed"),
        ("x)", ")", "never opened"),
        ("x + * 2", "*", "missing before"),
        ("body mass", "mass", "backticks"),
        ("x * 1,5", ",", "point"),
        ("0 < x < 1", "<", "chained"),
        ("x + 'a'", "'a'", "compared with a column"),
        ("a & b", "&", "“and”"),
        ("log(x, 2)", "log(x, 2)", "one value"),
        ("1e999", "1e999", "too large"),
        ("(" * 51 + "x" + ")" * 51, "x", "50 levels"),
        ("x" * 2001, "x", "2,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_give_the_cause_and_the_place(text, blamed, cause):
    with pytest.raises(ExpressionError, match=cause) as caught:
        parse(text)
    assert text[slice(*caught.value.span)] == blamed


def test_other_notations():
    tree = parse("-a^2 / (b + 1) - log(a)^(b - 1)")
    assert as_spreadsheet(tree, str.upper) == "((-(A^2))/(B+1)-LN(A)^(B-1))"
    assert as_latex(tree, str) == r"\frac{-{a}^{2}}{b + 1} - {\log\left(a\right)}^{b - 1}"


def test_any_text_is_refused_or_means_the_same_once_written_out():
    pieces = [*'ab2+-*/^(),<="`$', " ", "a", "b", "1.5", "log(", "max(", ")", " and ", "not ", "pi"]
    rng, accepted = random.Random(1), 0
    values = {"a": np.array([0.5, 2.0]), "b": np.array([3.0, 1.5])}
    for _ in range(20_000):
        try:
            tree = parse("".join(rng.choices(pieces, k=rng.randint(1, 8))))
        except ExpressionError:
            continue
        if set(names_in(tree)) <= set(values) and names_in(tree) and '"' not in as_text(tree):
            expected = evaluate(tree, values)
            np.testing.assert_equal(evaluate(parse(as_text(tree)), values), expected)
            if np.isfinite(expected).all():
                with np.errstate(all="ignore"):
                    np.testing.assert_allclose(
                        eval(as_numpy(tree, str), {"np": np, **values}), expected
                    )
                accepted += 1
    assert accepted > 300
