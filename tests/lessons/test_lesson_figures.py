import numpy as np
import pytest
import statsmodels.api as sm

from regression_studio.data.samples.tables import load_sample
from regression_studio.lessons.conditions import parse
from regression_studio.lessons.figures import FIGURES, Facts, fill
from regression_studio.study.run import solve
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.study.view_states import ClassesState, PredictState, ViewStates


def run_of(sample, **settings):
    return solve(Study(load_sample(sample), Settings(**settings)))


def design_of(sample):
    x, y = (column.values for column in load_sample(sample).columns)
    return sm.add_constant(x), y


@pytest.fixture(scope="module")
def facts():
    descent = run_of("six-houses", method="gd", alpha=0.1, scaling="none")
    return Facts(
        descent,
        {"pin1": run_of("six-houses")},
        1,
        ViewStates(predict=PredictState(example=("10",))),
    )


def test_figures_agree_with_working_by_hand(facts):
    expected = {
        "step0.cost": 242 / 12,
        "step0.gradient1": -101 / 6,
        "shown.theta0": 0.6,
        "shown.steps": 1,
        "best.cost": 1 / 3,
        "pin1.coefficient1": 2,
        "pin1.mean1": 2.5,
        "pin1.prediction": 21,
        "step0.excess": 100 * (242 / 4 - 1),
        "elongation": np.linalg.cond(design_of("six-houses")[0]),
    }
    assert {name: facts.value(name) for name in expected} == pytest.approx(expected)


def test_figures_agree_with_statsmodels():
    x, y = design_of("outliers")
    pull, linear = sm.OLS(y, x).fit().get_influence(), Facts(run_of("outliers"))
    assert linear.value("most_cook") == pytest.approx(pull.cooks_distance[0].max())
    assert linear.value("most_leverage") == pytest.approx(pull.hat_matrix_diag.max())
    x, y = design_of("pass-or-fail")
    fit, logistic = sm.Logit(y, x).fit(disp=False), Facts(run_of("pass-or-fail"))
    assert logistic.value("log_likelihood") == pytest.approx(fit.llf)
    assert logistic.value("boundary") == pytest.approx(-fit.params[0] / fit.params[1])
    assert logistic.value("accuracy") == pytest.approx(100 * np.mean((fit.predict() > 0.5) == y))


@pytest.mark.parametrize(
    ("sample", "settings"),
    [("separated", {}), ("four-houses", {}), ("houses", {"method": "gd", "alpha": 1e9})],
)
def test_no_figure_of_an_awkward_run_fails_or_is_nan(sample, settings):
    facts = Facts(run_of(sample, **settings))
    for name in (*FIGURES, "prediction", "theta99", "best.cost", "pin3.cost"):
        value = facts.value(name)
        assert value is None or isinstance(value, str) or np.isfinite(value)


def test_only_listed_figures_are_filled_in(facts):
    own = "{x} {0} {} {cost.__class__} {cost!r} {cost:>9} {run.study} { <b>"
    assert fill(own + " {best.cost} {status} {accuracy}", facts.value) == (
        own + " 0.3333 converged —"
    )


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("status = converged", True),
        ("status != converged", False),
        ("cost = pin1.cost", True),
        ("cost != pin1.cost", False),
        ("theta1>=1.9", True),
        ("theta1 <= -2e0", False),
        ("theta1 = 2 * best.theta0", True),
        ("theta1 > 3 * best.theta0", False),
        ("accuracy < 101", False),
        ("ending = local_minimum", True),
    ],
)
def test_conditions(facts, text, holds):
    assert parse(text).holds(facts) is holds


def test_the_statistics_agree_with_statsmodels():
    x, y = design_of("houses")
    fit, facts = sm.OLS(y, x).fit(), Facts(run_of("houses"))
    expected = {
        "error1": fit.bse[1],
        "lower1": fit.conf_int()[1, 0],
        "best.upper0": fit.conf_int()[0, 1],
        "p_value0": fit.pvalues[0],
        "r_squared": fit.rsquared,
        "kept": 1,
    }
    assert {name: facts.value(name) for name in expected} == pytest.approx(expected)
    assert Facts(run_of("houses", method="gd")).value("step1.error1") is None
    assert Facts(run_of("houses", lasso=1e9)).value("kept") == 0
    weighed = Facts(run_of("houses", features=("size",), target="price", uncertainty="size"))
    assert weighed.value("chi_squared") == pytest.approx(sm.WLS(y, x, x[:, 1] ** -2).fit().ssr)


def test_precision_and_recall_follow_the_threshold():
    x, y = design_of("pass-or-fail")
    said = sm.Logit(y, x).fit(disp=0).predict() >= 0.8
    facts = Facts(run_of("pass-or-fail"), options=ViewStates(classes=ClassesState(threshold=0.8)))
    expected = {
        "precision": 100 * y[said].mean(),
        "recall": 100 * said[y == 1].mean(),
        "false_negatives": np.sum(~said & (y == 1)),
        "classes.threshold": 0.8,
    }
    assert {name: facts.value(name) for name in expected} == pytest.approx(expected)
    assert Facts(run_of("houses")).value("recall") is None


def test_the_likelihood_and_left_out_cost_agree_with_statsmodels():
    x, y = design_of("houses")
    fit, found = sm.OLS(y, x).fit(), Facts(run_of("houses"))
    assert found.value("full_log_likelihood") == pytest.approx(fit.llf)
    left_out = np.mean(fit.get_influence().resid_press ** 2) / 2
    assert found.value("leave_one_out_cost") == pytest.approx(left_out)
    assert found.value("cross_validation_cost") == pytest.approx(left_out, rel=0.1)


def test_the_parts_of_the_error_agree_with_the_theory_of_a_line():
    x, _ = design_of("houses")
    found, grid = Facts(run_of("houses")), sm.add_constant(np.linspace(*np.sort(x[:, 1])[[0, -1]]))
    variance = 38**2 * np.mean(np.sum(grid @ np.linalg.inv(x.T @ x) * grid, axis=1))
    assert found.value("bias_squared") == pytest.approx(0, abs=1e-12)
    assert found.value("noise") == pytest.approx(38**2)
    assert found.value("variance") == pytest.approx(variance, rel=0.3)  # from 100 pairs of samples
    assert found.value("expected_error") == pytest.approx(38**2 + found.value("variance"))
    assert Facts(run_of("engel")).value("bias_squared") is None


def test_the_bandwidth_is_the_one_in_use():
    run = run_of("traffic", model="local")
    assert run.settings.bandwidth is None
    assert Facts(run).value("bandwidth") == run.family.bandwidth > 0
