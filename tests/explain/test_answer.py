import numpy as np
import pytest
from scipy.stats import linregress

import regression_studio as rs
from regression_studio.data.reading.files import read_text
from regression_studio.explain.answer import PLUS_MINUS, answer
from regression_studio.explain.coefficients import fit_statistics
from regression_studio.explain.equation import equation_text
from regression_studio.explain.rounding import shown_coefficients
from regression_studio.study.run import solve
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.text.numbers import with_error
from regression_studio.text.units import quotient, split_unit

X = np.arange(1, 9) * 0.05
NOISE = np.array([0.1, -0.1, 0.05, 0.12, -0.14, -0.06, 0.09, -0.04])


def fitted(columns, **settings):
    lines = [columns, *zip(*columns.values(), strict=True)]
    table = read_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    *features, target = columns
    return solve(Study(table, Settings(target=target, features=tuple(features), **settings)))


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (24.672, 0.31, "24.7 ± 0.3"),
        (24.672, 0.14, "24.67 ± 0.14"),
        (24.672, 0.097, "24.67 ± 0.10"),
        (-0.001, 0.04, "0.00 ± 0.04"),
        (-71270.5, 25600, "−70,000 ± 30,000"),
        (3, 400, "0 ± 400"),
        (6.6261e-34, 3e-37, "(6.626 ± 0.003) × 10⁻³⁴"),
        (2.04e11, 5e9, "(2.04 ± 0.05) × 10¹¹"),
    ],
)
def test_a_value_is_rounded_by_its_error(value, error, text):
    assert with_error(value, error) == text


def test_units_are_told_from_remarks_and_functions():
    units = {"Force (N)": "N", "t [s]": "s", "a(m/s²)": "m/s²", "Age (years)": "years"}
    units |= dict.fromkeys(["log(x)", "Weight (before)", "GDP (2020)", "Mark (out of 9)", "x"], "")
    assert {heading: split_unit(heading)[1] for heading in units} == units
    assert quotient("m/s", [("s", 2), ("kg", 1)]) == "(m/s)/(s²·kg)"


def test_a_line_has_a_slope_and_an_intercept_with_units():
    y = 24.7 * X + NOISE
    found, line = answer(fitted({"x [m]": X, "Force (N)": y}).final), linregress(X, y)
    assert found.lines() == [
        f"slope = {line.slope:.1f} ± {line.stderr:.1f} N/m",
        f"intercept = {line.intercept:.2f} ± {line.intercept_stderr:.2f} N",
    ]
    assert found.note == PLUS_MINUS


def test_powers_levels_and_classes_are_named_with_their_own_units():
    columns = {"t (s)": X, "ball": list("abababba"), "h (m)": X**2 + NOISE}
    found = answer(fitted(columns, degree=2, interactions=False).final)
    assert [(q.name, q.unit) for q in found.quantities] == [
        ("coefficient of t", "m/s"),
        ("ball: b vs a", "m"),
        ("coefficient of t²", "m/s²"),
        ("intercept", "m"),
    ]
    classes = fitted({"dose (mg)": X, "cured": [0, 0, 1, 0, 1, 0, 1, 1]})
    assert answer(classes.final).quantities[0].unit == "log odds per mg"


def test_only_a_best_fit_that_has_errors_gives_them():
    columns = {"x": X, "y": X + NOISE}
    early, ridge = fitted(columns, method="gd", alpha=0.1).frame(2), fitted(columns, ridge=1.0)
    for frame, reason in ((early, "step 2"), (ridge.final, "Ridge")):
        assert reason in answer(frame).note and "±" not in "".join(answer(frame).lines())
    assert not answer(fitted(columns, method="gd", alpha=50.0).final).quantities
    twins = fitted({"x": X, "twice": 2 * X, "y": X + NOISE})
    assert answer(twins.final).lines(1) == ["slope for x is not determined", "and 2 more"]


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
@pytest.mark.parametrize("degree", [1, 2, 5])
def test_rounding_noise_is_zero_at_any_scale(scale, degree):
    frame = fitted({"x": X, "y": 0.3 * scale * X}, degree=degree).final
    assert np.flatnonzero(shown_coefficients(frame)).tolist() == [1]
    assert "±" not in "".join(answer(frame).lines())


def test_a_truly_tiny_coefficient_stays():
    assert equation_text(fitted({"x": X * 1e16, "y": 1 + 2 * X}).final) == "y = 1 + 2e-16 × x"
    assert equation_text(fitted({"x": X, "y": 1e-11 + X}).final) == "y = 1e-11 + 1 × x"


@pytest.mark.parametrize(
    ("formula", "unit"),
    [
        ("I(`T (s)`^2) ~ `L (m)`", "s²/m"),
        ("`L (m)` ~ I(1 / `T (s)`)", "m/(1/s)"),
        ("I(`L (m)` / `T (s)`) ~ `T (s)`", "(m/s)/s"),
        ("`T (s)` ~ I(`L (m)` - `d (m)`)", "s/m"),
        ("`T (s)` ~ area", "s/m²"),
        ("`d (m)` ~ I(`L (m)` - `T (s)`)", "m per unit"),
        ("`T (s)` ~ I(`L (m)` / 1000)", "s per unit"),
        ("`T (s)` ~ log(`L (m)`)", "s per unit"),
        ("log(`T (s)`) ~ `L (m)`", "per m"),
    ],
)
def test_a_computed_column_has_the_unit_that_follows_from_its_sources(formula, unit):
    table = {"L (m)": X, "d (m)": X**2, "T (s)": 2 + X + NOISE}
    run = rs.fit(table, formula=formula, derived={"area": "`L (m)` * `d (m)`"}).run
    assert answer(run.final).quantities[0].unit == unit


def test_a_factor_of_a_product_has_brackets_only_if_it_needs_them():
    table = {"x": X, "z": NOISE, "a-b": X**2, "y": X + NOISE**2}
    text = equation_text(rs.fit(table, formula="y ~ exp(-z):x + `a-b`:x").run.final)
    assert "× exp(-z) × x" in text and "× x × (a-b)" in text


def test_a_mean_alone_explains_nothing_whatever_the_rounding():
    for seed in range(20):
        y = np.random.default_rng(seed).normal(size=30)
        run = rs.fit({"x": np.arange(30), "y": y}, formula="y ~ 1").run
        assert [s.value for s in fit_statistics(run) if "r_squared" in s.key] == [0, 0]
