import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.interpolate import CubicSpline

import regression_studio as rs
from regression_studio.export.tables import predictions_table
from regression_studio.study.saved import SavedDocument, save_document
from tests.support.formulas import FORMULAS, mixed_table

TABLE = mixed_table()
FRAME = pd.DataFrame(TABLE)
NEW = pd.DataFrame(mixed_table(20, seed=1))
# Ours and patsy's, for each of a few columns.
ATOMS = [
    [
        ("x", "x"),
        ("log(x)", "np.log(x)"),
        ("poly(x, 2)", "np.vander(x, 3)[:, :2]"),
        ("bs(x, 4)", "bs(x, 4)"),
    ],
    [("z", "z"), ("I(z^3)", "I(z**3)"), ("I(z > 0)", "I(z > 0)"), ("exp(-z)", "np.exp(-z)")],
    [("g", "g")],
    [("h", "h")],
    [("k", "k"), ("factor(k)", "C(k)")],
]
SHAPES = [
    *("{} + {} + {}", "{} * {} + {}", "{0} + {0}:{1}", "({} + {} + {})^2", "{}:{}"),
    *("({} + {}) * {}", "{0} * {1} * {2} - {0}:{1}:{2}", "0 + {} + {}", "{} * {} - 1"),
]


@pytest.mark.parametrize("seed", range(80))
def test_random_formulas_agree_with_statsmodels(seed):
    rng = random.Random(seed)
    ours, theirs = zip(*map(rng.choice, rng.sample(ATOMS, 3)), strict=True)
    shape, frame = rng.choice(SHAPES), pd.DataFrame(mixed_table(600, seed))
    theirs = shape.replace("^", "**").format(*theirs)
    if seed % 4:
        left, expected = "y", smf.ols("y ~ " + theirs, frame).fit()
    else:
        left, family = "I(y > 6)", sm.families.Binomial()
        expected = smf.glm("I(1.0 * (y > 6)) ~ " + theirs, frame, family=family).fit(tol=1e-12)
    fit = rs.fit(frame, formula=f"{left} ~ {shape.format(*ours)}")
    assert fit.residual_df == expected.df_resid
    np.testing.assert_allclose(fit.predict(frame), expected.fittedvalues, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("x:z + g + x", "intercept g[b] g[c] x x*z"),
        ("h * x * z", "intercept h[v] x z h[v]*x h[v]*z x*z h[v]*x*z"),
        ("h + h:x", "intercept h[v] h[u]*x h[v]*x"),
        ("h / x", "intercept h[v] h[u]*x h[v]*x"),
        ("h / (x + z) - 1", "h[u] h[v] h[u]*x h[v]*x h[u]*z h[v]*z"),
        ("(x + h) / z", "intercept x h[v] x*h[u]*z x*h[v]*z"),
        ("h + (x + z) %in% h", "intercept h[v] h[u]*x h[v]*x h[u]*z h[v]*z"),
        ("0 + x + h + g", "x h[u] h[v] g[b] g[c]"),
        ("0 + h:x + x:g", "h[u]*x h[v]*x x*g[b] x*g[c]"),
        ("g * factor(k) - g - factor(k) + g + factor(k) - 1 + 1", None),
        ("poly(x, 2):h + h", "intercept h[v] x*h[u] x^2*h[u] x*h[v] x^2*h[v]"),
        ("x + I(x^2) + poly(x, 3)", "intercept x x^2 x^3"),
        (". - g - k", "intercept x z h[v]"),
        ("k + I(z > 0) + log(X)", "intercept k I(z>0)[TRUE] log(x)"),
    ],
)
def test_terms_are_ordered_and_coded_as_in_r(right, terms):
    products = "g[b]*k[6] g[c]*k[6] g[b]*k[8] g[c]*k[8]"
    expected = terms or f"intercept g[b] g[c] k[6] k[8] {products}"
    found = rs.fit(TABLE, formula=f"y ~ {right}").terms
    assert [name.replace(" ", "") for name in found] == expected.split()


def test_a_natural_spline_has_knots_from_the_training_rows_and_goes_on_straight():
    x = TABLE["x"]
    training = TABLE["z"] < 0.5
    knots = np.quantile(x[training], np.linspace(0, 1, 5))
    truth = CubicSpline(knots, [1, 4, 2, 5, 3], bc_type="natural")
    fit = rs.fit({**TABLE, "y": truth(x)}, formula="y ~ ns(x, 4)", split="z < 0.5")
    assert fit.rows_used == training.sum() and fit.cost < 1e-25
    beyond = [
        truth(end) + step * truth(end, 1) for end, step in zip(knots[::4], (-2, 3), strict=True)
    ]
    np.testing.assert_allclose(fit.predict({"x": knots[::4] + np.array([-2, 3])}), beyond)
    assert rs.fit(fit.run.study, predict=[20]).extrapolated
    assert not rs.fit(fit.run.study, predict=[5]).extrapolated


def test_a_b_spline_goes_on_as_its_outer_polynomials():
    def truth(x):
        return x**3 - 2 * np.maximum(x - 4, 0) ** 3

    fit = rs.fit({**TABLE, "y": truth(TABLE["x"])}, formula="y ~ bs(x, knots = 4)")
    grid = np.array([-3.0, 2, 4, 15])
    np.testing.assert_allclose(fit.predict({"x": grid}), truth(grid))


def test_steps_are_closed_on_the_right():
    fit = rs.fit({"x": np.arange(7.0), "y": np.arange(7.0)}, formula="y ~ cut(x, 3)")
    assert fit.terms[1:] == ["cut(x, 3)[(2,4]]", "cut(x, 3)[(4,6.01]]"]
    np.testing.assert_allclose(fit.predict({"x": [-5, 2, 2.1, 4, 99]}), [1, 1, 3.5, 3.5, 5.5])


def test_an_offset_is_in_the_fit_the_prediction_and_the_equation():
    frame = FRAME.assign(y=FRAME.y.round())
    fit = rs.fit(frame, formula="y ~ z + offset(log(x))", model="poisson", predict=[0.5, 3])
    expected = smf.glm("y ~ z", frame, family=sm.families.Poisson(), offset=np.log(frame.x)).fit()
    np.testing.assert_allclose(fit.coefficients, expected.params)
    assert fit.prediction == pytest.approx(3 * np.exp(expected.params @ [1, 0.5]))
    assert "offset(log(x))" in fit.equation


def test_powers_written_one_by_one_are_as_accurate_as_a_degree():
    table = {"year": np.arange(1950.0, 2020), "y": np.sin(np.arange(70) / 9)}
    formula = "y ~ year + " + " + ".join(f"I(year^{k})" for k in range(2, 10))
    expected = rs.fit(table, degree=9).coefficients
    np.testing.assert_allclose(rs.fit(table, formula=formula).coefficients, expected, rtol=1e-12)


@pytest.mark.parametrize(
    "options",
    [
        {"features": ["x", "g", "z"], "degree": 3},
        {"features": ["x", "g", "k"], "degree": 3, "interactions": True, "categorical": "k"},
        {"features": ["z", "g", "h"], "degree": 2, "interactions": True, "intercept": False},
    ],
)
def test_the_other_options_are_spelled_as_a_formula_of_the_same_model(options):
    fit = rs.fit(TABLE, target="y", **options)
    again = rs.fit(TABLE, formula=fit.formula)
    assert sorted(again.terms) == sorted(fit.terms)
    assert again.cost == pytest.approx(fit.cost, rel=1e-11)
    with pytest.raises(rs.InputError, match="one or the other"):
        rs.fit(TABLE, formula=fit.formula, **options)


@pytest.mark.parametrize("formula", FORMULAS)
def test_saving_tables_and_plots_agree_with_predictions(formula, tmp_path):
    gappy = {**TABLE, "x": np.r_[np.nan, TABLE["x"][1:]]}
    fit = rs.fit(gappy, formula=formula, validation=0.2)
    own = predictions_table(fit.run).by_name["prediction"].values
    np.testing.assert_allclose(own, fit.predict(gappy), rtol=1e-12)
    save_document(tmp_path / "a.regstudio", SavedDocument(fit.run.study))
    assert rs.fit(tmp_path / "a.regstudio").coefficients == fit.coefficients


@pytest.mark.parametrize("right", ["ns(x, 3) + offset(log(x))", "cut(x, 4)", "x * I(x > 4)"])
def test_a_plot_varies_the_source_column(right):
    fit = rs.fit(TABLE, formula=f"y ~ {right}")
    encoder, grid = fit.run.selection.encoder, np.linspace(0.5, 10, 30)
    (across,) = encoder.free_inputs
    assert encoder.inputs[across].name == "x" and encoder.settled_by([across])
    rows = encoder.varying({across: grid}, fit.run.problem.design.variable_means)
    np.testing.assert_allclose(fit.run.final.predict(rows), fit.predict({"x": grid}))


@pytest.mark.parametrize(
    "right", ["poly(x, {}) * g + ns(z, 2)", "poly(x, {}) + I(x^3)", "h + h:poly(x, {})"]
)
@pytest.mark.parametrize("left", ["y", "I(y > 6)"])
def test_a_degree_sweep_varies_the_polynomial(left, right):
    formula, options = f"{left} ~ {right}", {"validation": 0.3}
    swept = rs.sweep(TABLE, formula=formula.format(2), over="degree", max_degree=4, **options)
    fits = [rs.fit(TABLE, formula=formula.format(d), **options) for d in range(1, 5)]
    np.testing.assert_allclose(swept.training_cost, [fit.cost for fit in fits], rtol=1e-7)
    np.testing.assert_allclose(swept.validation_cost, [f.validation_cost for f in fits], rtol=1e-6)


def test_a_formula_without_a_degree_says_so_and_takes_the_other_sweeps():
    with pytest.raises(rs.InputError, match="no degree to vary"):
        rs.sweep(TABLE, formula="y ~ ns(x, 3) + g", over="degree")
    for over in ("ridge", "rows"):
        assert rs.sweep(TABLE, formula="y ~ ns(x, 3) + g", over=over).validation_cost[-1] > 0


@pytest.mark.parametrize("right", ["g / x", "g / h / z", "g / (x + h)", "z + g / x * h"])
def test_nesting_agrees_with_statsmodels(right):
    expected, fit = smf.ols(f"y ~ {right}", FRAME).fit(), rs.fit(FRAME, formula=f"y ~ {right}")
    assert fit.residual_df == expected.df_resid
    np.testing.assert_allclose(fit.fitted, expected.fittedvalues)
