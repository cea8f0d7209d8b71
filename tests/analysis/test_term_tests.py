"""Tests of terms and of nested models, against statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import chi2

import regression_studio as rs
from regression_studio.api.inputs import study_from
from regression_studio.cli.main import main
from regression_studio.study import term_tests
from regression_studio.study.model_comparison import compare_models


@pytest.fixture
def frame():
    draw = np.random.default_rng(3)
    a, b, g = draw.normal(3, 1, 150), draw.normal(size=150), draw.choice(list("pqr"), 150)
    score = 0.3 * a - 0.4 * b + 0.5 * (g == "q") + 0.1 * a * b - 1
    return pd.DataFrame(
        {
            "a": a,
            "b": b,
            "g": g,
            "w": draw.integers(1, 4, 150),
            "y": score + draw.normal(size=150),
            "yes": (score + draw.logistic(size=150) > 0).astype(int),
            "count": draw.poisson(np.exp(score)),
        }
    )


@pytest.mark.parametrize("weights", [None, "w"])
def test_f_tests_are_of_type_two(frame, weights):
    fit = rs.fit(
        frame, target="y", features=["a", "b", "g"], degree=2, interactions=True, weights=weights
    )
    formula = "y ~ (a + b + g) ** 2 + I(a ** 2) + I(b ** 2)"
    theirs = smf.wls(formula, frame, weights=frame[weights] if weights else 1.0).fit()
    table = sm.stats.anova_lm(theirs, typ=2)
    table.index = [name.replace(" ** ", "^") for name in table.index]
    table = table.loc[fit.tested_terms]
    assert len(table) == 8
    assert fit.test_p_values == pytest.approx(table["PR(>F)"].tolist(), rel=1e-8)
    assert fit.test_deviances == pytest.approx(table["sum_sq"].tolist(), rel=1e-8)
    assert fit.test_df == table["df"].tolist()
    ours = fit.aic, fit.bic, fit.f, fit.f_p_value, fit.deviance, fit.null_deviance
    expected = theirs.aic, theirs.bic, theirs.fvalue, theirs.f_pvalue, theirs.ssr
    assert ours == pytest.approx((*expected, theirs.centered_tss))


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("model", "target", "family"),
    [("logistic", "yes", sm.families.Binomial()), ("poisson", "count", sm.families.Poisson())],
)
def test_other_families_take_the_likelihood_ratio(frame, model, target, family, weights):
    def theirs(right):
        counts = frame[weights] if weights else None
        return smf.glm(f"{target} ~ {right}", frame, family=family, freq_weights=counts).fit()

    fit = rs.fit(frame, target=target, features=["a", "g"], model=model, weights=weights)
    whole = theirs("a + g")
    gains = [theirs(rest).deviance - whole.deviance for rest in ("g", "a")]
    assert fit.test_p_values == pytest.approx(chi2.sf(gains, [1, 2]), rel=1e-6)
    assert (fit.deviance, fit.null_deviance) == pytest.approx((whole.deviance, whole.null_deviance))
    assert fit.bic == pytest.approx(-2 * whole.llf + 4 * np.log(150))
    assert fit.pseudo_r_squared == pytest.approx(1 - whole.deviance / whole.null_deviance)
    assert np.sort(fit.ratio_intervals, 0) == pytest.approx(np.sort(np.exp(whole.conf_int()), 0))


def test_the_only_term_is_tested_against_nothing(frame):
    fit = rs.fit(frame, target="yes", features=["b"], intercept=False)
    assert fit.null_deviance == pytest.approx(300 * np.log(2))
    assert fit.test_statistics == pytest.approx([fit.null_deviance - fit.deviance])


def test_without_a_likelihood_a_term_takes_walds_test(frame):
    fit = rs.fit(frame, target="y", features=["a", "b"], model="huber")
    assert fit.test_p_values == pytest.approx(fit.p_values[1:])
    assert fit.aic is fit.deviance is None


def test_a_term_that_others_hold_has_no_test(frame):
    fit = rs.fit(frame.assign(c=2 * frame.a), target="y", features=["a", "b", "c"])
    alone = rs.fit(frame, target="y", features=["a", "b"])
    assert fit.test_p_values == [None, pytest.approx(alone.p_values[2]), None]


def test_a_model_too_large_to_refit_says_so(frame, monkeypatch):
    monkeypatch.setattr(term_tests, "_MOST_WORK", 100)
    fit = rs.fit(frame, target="yes", features=["a", "g"])
    assert fit.test_p_values is None
    assert "too large to refit" in fit.summary()


def test_held_out_rows_are_scored(frame):
    frame["part"] = ["train"] * 100 + ["validation"] * 20 + ["test"] * 30
    fit = rs.fit(frame, target="y", features=["a"], split="part")
    misses = fit.predict(frame) - frame.y
    assert fit.validation_rmse == pytest.approx(np.sqrt(np.mean(misses[100:120] ** 2)))
    assert fit.test_rmse == pytest.approx(np.sqrt(np.mean(misses[120:] ** 2)))
    fit = rs.fit(frame, target="yes", features=["a"], split="part")
    assert fit.test_accuracy == np.mean(((fit.predict(frame) >= 0.5) == frame.yes)[120:])


def compared(frame, *features, **options):
    table = rs.read_table(frame)
    return compare_models(
        [study_from(table, {"target": "y", "features": each, **options}) for each in features]
    )


def test_models_are_compared_on_their_common_rows(frame):
    frame.loc[:9, "b"] = np.nan
    found = compared(frame, ["a"], ["a", "b"], ["a", "b", "g"])
    fits = [smf.ols(f"y ~ {right}", frame.dropna()).fit() for right in ("a", "a+b", "a+b+g")]
    last = sm.stats.anova_lm(*fits)
    assert found.rows_lost == 10
    assert [run.inference.deviance for run in found.runs] == pytest.approx(last["ssr"].tolist())
    assert [test.statistic for test in found.tests[1:]] == pytest.approx(last["F"][1:].tolist())
    assert found.tests[2].p_value == pytest.approx(last["Pr(>F)"][2])


def test_nesting_is_judged_by_what_the_terms_span(frame):
    frame = frame.assign(total=frame.a + frame.b + 1e6, nearly=frame.a + 1e-5 * frame.w)
    tests = compared(frame, ["total"], ["a", "b"], ["nearly"], ["nearly"]).tests
    assert [test.p_value is not None for test in tests] == [False, True, False, False]
    assert "same predictions" in tests[3].reason
    backwards = compared(frame, ["a", "b"], ["total"]).tests[1]
    assert backwards.p_value == pytest.approx(tests[1].p_value)


def test_all_models_hold_out_the_same_rows(frame):
    frame.loc[::7, "b"] = np.nan
    first, second = compared(frame, ["a"], ["a", "b"], validation=0.3).runs
    assert np.array_equal(first.selection.roles, second.selection.roles)


@pytest.mark.parametrize("measure", ["mse", "error_rate"])
def test_a_sweep_in_another_measure_marks_the_simplest_good_model(frame, measure):
    options = {"target": "yes", "features": ["b"]}
    found = rs.sweep(frame, max_degree=4, measure=measure, **options)
    for degree, costs in enumerate(found.fold_costs, 1):
        for (fitted, scored), cost in zip(found.splits, costs, strict=True):
            h = rs.fit(frame.iloc[fitted], degree=degree, **options).predict(frame.iloc[scored])
            misses = (h if measure == "mse" else h >= 0.5) - frame.yes.iloc[scored]
            assert cost == pytest.approx(np.mean(misses**2))
    best = found.best_degree - 1
    bar = found.validation_cost[best] + found.validation_sd[best] / 5**0.5
    assert found.simplest_degree == 1 + np.argmax(np.array(found.validation_cost) <= bar)


@pytest.mark.parametrize("options", [{}, {"folds": 150}, {"validation": 0.3}, {"over": "rows"}])
def test_the_mse_of_least_squares_is_twice_its_cost(frame, options):
    cost, mse = (
        rs.sweep(frame, target="y", features=["a"], measure=m, **options) for m in ("cost", "mse")
    )
    assert mse.validation_cost == pytest.approx(2 * np.array(cost.validation_cost))
    assert mse.training_cost == pytest.approx(2 * np.array(cost.training_cost))
    with pytest.raises(rs.InputError, match="classes"):
        rs.sweep(frame, target="y", measure="error_rate")


@pytest.mark.parametrize("right", ["a + a:b", "a * g + I(a ** 3)", "g + g:a - 1", "a * b * g"])
def test_each_test_of_a_formula_is_the_difference_of_two_fits(frame, right):
    fit = rs.fit(frame, formula=f"y ~ {right}")
    x = smf.ols(f"y ~ {right}", frame).data
    terms = {
        frozenset(name.replace(" ** ", "^").split(":")): range(100)[place]
        for name, place in sm_slices(x).items()
    }

    def squares(dropped):
        kept = [j for parts, places in terms.items() if not dropped(parts) for j in places]
        return sm.OLS(x.endog, x.exog[:, kept]).fit().ssr if kept else x.endog @ x.endog

    for name, gain in zip(fit.tested_terms, fit.test_deviances, strict=True):
        own = frozenset(name.split(":"))
        assert gain == pytest.approx(squares(own.__le__) - squares(own.__lt__))


def sm_slices(data):
    return (getattr(data, "model_spec", None) or data.design_info).term_name_slices


def test_an_offset_stays_in_every_smaller_model(frame):
    def theirs(right):
        family, offset = sm.families.Poisson(), np.log(frame.w)
        return smf.glm(f"count ~ {right}", frame, family=family, offset=offset).fit().deviance

    fit = rs.fit(frame, formula="count ~ a + g + offset(log(w))", model="poisson")
    assert fit.null_deviance == pytest.approx(theirs("1"))
    assert fit.test_deviances == pytest.approx([theirs(r) - theirs("a + g") for r in "ga"])


def test_an_offset_is_nested_in_the_model_that_fits_its_slope(frame):
    formulas = ["y ~ a + offset(b)", "y ~ a + b", "y ~ offset(w)"]
    theirs = smf.ols("y ~ a + b", frame).fit().t_test("b = 1").pvalue
    assert rs.compare(frame, formulas).p_values == [
        None,
        pytest.approx(theirs, abs=0, rel=1e-6),
        None,
    ]


def test_the_compare_command(frame, tmp_path, capsys):
    frame.to_csv(path := tmp_path / "data.csv", index=False)
    command = ["compare", str(path), "--formula", "yes ~ 1", "--formula", "yes ~ poly(b, 2)"]
    assert main([*command, "--json"]) == 0
    found, theirs = json.loads(capsys.readouterr().out), smf.logit("yes ~ b + I(b**2)", frame).fit()
    assert found["p_values"] == [None, pytest.approx(theirs.llr_pvalue)]
    swept = rs.sweep(frame, target="yes", features=["b"], max_degree=2)
    assert found["validation_cost"][1] == pytest.approx(swept.validation_cost[1])
    assert main(command) == 0
    assert "lowest AIC" in capsys.readouterr().out
    for wrong, words in ((command[:4], "two formulas"), ([*command[:5], "y ~ b"], "left side")):
        assert main(wrong) == 2
        assert words in capsys.readouterr().err
