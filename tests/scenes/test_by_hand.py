import numpy as np
import pytest

from regression_studio.errors import InputError
from regression_studio.scenes import curves
from regression_studio.scenes.by_hand import line_terms, line_through, placing, reaches, read_theta
from regression_studio.study.run import solve
from tests.support.tables import linear_table, logistic_table, run_of, standardised


@pytest.mark.parametrize(
    "text",
    [
        "1.5 -2",
        "1.5,-2",
        " [1.5, −2] ",
        "1.5\n-2\n",
        "1.5\t-2e0",
        "1,5; -2",
        "1,5 -2,0",
        "theta = np.array([[ 1.5], [-2. ]])",
        "c(1.5, -2)",
        "θ₀ = 1.5, θ₁ = -2",
        "t0=1.5,t1=-2",
    ],
)
def test_theta_is_read_as_people_write_it(text):
    assert read_theta(text, 2).tolist() == [1.5, -2]


def test_grouped_digits_are_read_where_they_are_plain():
    assert read_theta("1,234,567  −6,649.5", 2).tolist() == [1234567, -6649.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0"),
        ("1 2 3", "needs 2 values"),
        ("1 two", "“two”"),
        ("1 nan", "“nan”"),
        ("1 1e999", "“1e999”"),
        ("340,413 5", "340413 or 340.413"),
    ],
)
def test_bad_theta_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_theta(text, 2)


def test_a_placed_theta_is_evaluated_without_a_step():
    table, theta = linear_table(features=1), np.array([1.0, 2.0])
    run = run_of(table)
    placed = solve(run.study.with_settings(**placing(run.settings, theta)))
    assert placed.last_step == 0
    errors = standardised(table) @ theta - table["y"]
    assert placed.final.cost == pytest.approx(np.mean(errors**2) / 2)


@pytest.mark.parametrize("scaling", ["standard", "range", "none"])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_line_goes_through_its_handles(scaling, intercept):
    run = run_of(linear_table(), scaling=scaling, intercept=intercept)
    free, before = line_terms(run, 1), run.final.theta
    xs, ys = np.array([5.0, 40.0])[: len(free)], np.array([-3.0, 8.0])[: len(free)]
    theta = line_through(run, before, 1, xs, ys)
    assert curves.curve(run.frame_at(theta), 1, xs) == pytest.approx(ys)
    assert np.flatnonzero(theta != before).tolist() == free


def test_only_a_straight_line_has_handles():
    assert not line_terms(run_of(linear_table(), degree=2), 0)
    assert not line_terms(run_of(logistic_table()), 0)


def test_the_sliders_reach_past_the_best_fit():
    run = run_of(linear_table(), scaling="none")
    assert (reaches(run, 3) > abs(run.final.theta[:3])).all()
