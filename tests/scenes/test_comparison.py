import numpy as np
import pytest

from regression_studio.scenes.comparison import PLOTS, frame_beside, gaps, why_not_on
from regression_studio.study.run import solve
from tests.support.tables import linear_table, logistic_table, run_of


def plots_for(pinned, current):
    return {plot for plot in PLOTS if why_not_on(plot, pinned, current) is None}


@pytest.mark.parametrize(
    ("changes", "plots"),
    [
        ({"method": "gd", "alpha": 0.01}, {"fit", "cost", "landscape"}),
        ({"powers": "raw"}, {"fit", "cost", "landscape"}),
        ({"degree": 2}, {"fit", "cost"}),
        ({"intercept": False}, {"fit", "cost"}),
        ({"scaling": "none"}, {"fit", "cost"}),
        ({"ddof": 0}, {"fit", "cost"}),
        ({"ridge": 1.0}, {"fit"}),
        ({"features": ("x1",)}, {"cost"}),
        ({"excluded": (3,)}, set()),
        ({"validation": 0.2}, set()),
        ({"target": "x2", "features": ("x1",)}, set()),
    ],
)
def test_a_pin_is_drawn_only_where_it_means_the_same(changes, plots):
    run = run_of(linear_table(features=2))
    other = solve(run.study.with_settings(**changes), run)
    assert plots_for(run, other) == plots_for(other, run) == plots


def test_a_line_with_an_outlier_can_be_compared_with_one_without():
    run = run_of(linear_table(features=1))
    assert plots_for(run, solve(run.study.with_settings(excluded=(3,)))) == {"fit"}


def test_scaling_changes_the_cost_under_ridge():
    run = run_of(linear_table(), ridge=1.0)
    assert plots_for(run, solve(run.study.with_settings(scaling="range"))) == {"fit"}


def test_data_are_compared_by_value():
    table = linear_table()
    assert plots_for(run_of(table), run_of(linear_table())) == set(PLOTS)
    edited = {**table, "y": np.r_[0.0, table["y"][1:]]}
    assert why_not_on("fit", run_of(table), run_of(edited)) == "It was fitted to other data."


def test_models_do_not_mix():
    run = run_of(logistic_table())
    assert not plots_for(run, solve(run.study.with_settings(model="linear")))


@pytest.mark.parametrize(
    ("changes", "plots"),
    [
        ({"model": "huber"}, {"fit"}),
        ({"model": "local"}, {"fit"}),
        ({"model": "poisson"}, {"fit"}),
        ({"equation": "y = a * exp(x / b)"}, {"fit"}),
        ({"model": "softmax"}, set()),
        ({"model": "poisson", "formula": "y ~ x + offset(log(x))"}, set()),
    ],
)
def test_curves_of_other_models_share_the_fit_plot_alone(changes, plots):
    table = {"x": np.arange(1.0, 13), "y": [1, 2, 1, 2, 3, 1, 2, 3, 3, 2, 5, 5]}
    line, other = run_of(table), run_of(table, **changes)
    assert plots_for(line, other) == plots_for(other, line) == plots


def test_a_local_fit_held_at_its_query_is_not_drawn_beside_one_held_at_the_means():
    table = linear_table(features=2)
    assert not plots_for(run_of(table), run_of(table, model="local"))


def test_a_pin_keeps_step_and_ends_when_the_run_does():
    short = run_of(linear_table(), method="gd", alpha=0.01, iterations=5)
    long = solve(short.study.with_settings(iterations=20))
    assert [frame_beside(long, short.frame(step)).step for step in (0, 4, 5)] == [0, 4, 20]
    assert frame_beside(short, long.frame(12)).step == 5


def test_gaps_are_above_the_least_cost_and_positive():
    exact = run_of(linear_table())
    descent = solve(exact.study.with_settings(method="gd", iterations=3))
    (at_once, by_steps), floor = gaps([exact, descent])
    assert 0 < at_once[0] == floor < 1e-12
    assert by_steps == pytest.approx(descent.costs - exact.optimal_cost)
    assert gaps([run_of({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]})]) is None
