"""What the text summary shows a person."""

import numpy as np

import regression_studio as rs


def test_the_summary_leads_with_the_answer():
    fit = rs.fit({"x": [1, 2, 3, 4], "y": [2, 4, 5, 9]})
    # The slope is 11/5, and its error the root of 0.9/5.
    assert str(fit.summary()).split("\n\n")[1].startswith("slope = 2.2 ± 0.4\n")


def test_a_prediction_of_zero_is_shown_as_zero():
    x = np.arange(1, 8) / 10
    for root in (0.1, 0.3, 0.7, 1.1):
        fit = rs.fit({"x": x, "y": 0.7 * (x - root)}, predict=[root])
        assert "Prediction: y = 0 " in str(fit.summary()) and "e-" not in str(fit.summary())


def test_a_tiny_prediction_that_is_no_noise_stays():
    fit = rs.fit({"x": [1, 2, 3], "y": [2, 4, 6]}, intercept=False, predict=[1e-20])
    assert "Prediction: y = 2e-20" in str(fit.summary())
