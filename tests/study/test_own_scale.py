"""A transformed target's predictions, carried back to its column."""

import json

import numpy as np
import pytest
import statsmodels.api as sm

import regression_studio as rs

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(1, 3, 60)
Y = 0.2 + 0.1 * X + RANDOM.normal(0, 0.02, 60)


@pytest.mark.parametrize(
    ("left", "forward", "sign"),
    [
        ("log(y)", np.log, 1),
        ("log10(y + 1)", lambda y: np.log10(y + 1), 1),
        ("sqrt(y)", np.sqrt, 1),
        ("1 / y", lambda y: 1 / y, 1),
        ("-2 / y", lambda y: -2 / y, -1),
        ("y^2", np.square, -1),
        ("(y - 0.4)^3", lambda y: (y - 0.4) ** 3, 1),
        ("(y^-0.5 - 1) / -0.5", lambda y: (y**-0.5 - 1) / -0.5, 1),
        ("log(y / (1 - y))", lambda y: np.log(y / (1 - y)), 1),
        ("3 - 2^y * pi", lambda y: 3 - 2**y * np.pi, 1),
        ("atan(tanh(exp(-y)))", lambda y: np.arctan(np.tanh(np.exp(-y))), 1),
    ],
)
@pytest.mark.parametrize("computed", [False, True])
def test_the_median_and_its_intervals_undo_the_transformation(left, forward, sign, computed):
    model = {"derived": {"t": left}, "target": "t"} if computed else {"formula": f"I({left}) ~ x"}
    fit = rs.fit({"x": X, "y": sign * Y}, predict=[2], **model)
    theirs = sm.OLS(forward(sign * Y), sm.add_constant(X)).fit().get_prediction([1, 2])
    assert fit.median_of == "y" and fit.prediction == pytest.approx(theirs.predicted_mean[0])
    assert forward(fit.median) == pytest.approx(fit.prediction) and np.sign(fit.median) == sign
    for obs, (low, high) in enumerate((fit.median_interval, fit.median_prediction_interval)):
        assert low < fit.median < high
        assert sorted(forward(np.array([low, high]))) == pytest.approx(theirs.conf_int(obs)[0])
    row = fit.predict({"x": [2]}, "confidence").iloc[0]
    assert row.iloc[3:].tolist() == pytest.approx([fit.median, *fit.median_interval])
    assert "Median y = " in str(fit.summary())


@pytest.mark.parametrize(
    "left", ["y", "I((y - 0.4)^2)", "I(1 / (y - 0.4))", "sin(y)", "log(y / x)", "I(y > 0.4)"]
)
def test_what_is_not_monotone_in_one_column_has_no_median(left):
    fit = rs.fit({"x": X, "y": Y}, formula=f"{left} ~ x", predict=[2])
    assert fit.median_of is fit.median is fit.median_interval is None


def test_limits_stop_where_the_transformation_does():
    data = {"x": [1, 2, 3, 4, 5], "y": [0.2, 0.3, 0.3, 0.6, 0.9]}
    fit = rs.fit(data, formula="I(1 / y) ~ x", predict=[5.5])
    assert fit.prediction_interval[0] < 0 < fit.prediction
    assert fit.median_prediction_interval == [pytest.approx(1 / fit.prediction_interval[1]), None]
    assert "to no limit" in str(fit.summary())
    beyond = rs.fit(data, formula="I(1 / y) ~ x", predict=[50])
    assert beyond.median is None and json.dumps(beyond.to_dict(), allow_nan=False)
    assert rs.fit(data, formula="sqrt(y) ~ x", predict=[-2]).median_prediction_interval[0] == 0
