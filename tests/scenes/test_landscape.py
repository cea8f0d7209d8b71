import numpy as np
import pytest

from regression_studio.scenes.landscape import Route, survey
from regression_studio.scenes.relief import Relief
from tests.support.tables import linear_table, logistic_table, run_of

X, NOISE = np.random.default_rng(3).normal(size=(2, 80))
CASES = {
    "linear": (linear_table(), {}, 1e-9),
    "ridge": (linear_table(), {"ridge": 20.0}, 1e-9),
    "no intercept": (linear_table(), {"intercept": False}, 1e-9),
    "narrow valley": ({"year": 2000 + X, "y": X + NOISE}, {"scaling": "none"}, 1e-7),
    "singular": ({"a": X, "b": 2 * X, "y": X + NOISE}, {}, 1e-9),
    "logistic": (logistic_table(), {}, 2e-3),
    "unscaled logistic": (logistic_table(features=1), {"scaling": "none"}, 2e-3),
    "separated": ({"a": X, "y": (X > 0.3) * 1.0}, {}, 5e-3),
}


def true_costs(run, landscape, points):
    return np.array([run.problem.cost.value(landscape.theta_at(point)) for point in points])


@pytest.mark.parametrize("case", CASES)
def test_each_contour_runs_at_its_level_of_the_cost(case):
    table, options, tolerance = CASES[case]
    run = run_of(table, **options)
    count = run.problem.design.term_count
    landscape = survey(run, (count - 2, count - 1))
    low, high = landscape.bounds()
    checked = 0
    for level, ring in zip(landscape.levels, landscape.rings, strict=True):
        seen = ring[((low <= ring) & (ring <= high)).all(axis=1)]
        assert true_costs(run, landscape, seen) == pytest.approx(level, rel=tolerance)
        checked += len(seen)
    assert checked > 200
    assert (low < 0).all() and (high > 0).all(), "the start is in the picture"


def test_the_slice_passes_through_the_minimum():
    run = run_of(linear_table())
    landscape = survey(run, (3, 1))
    assert landscape.theta_at(landscape.centre) == pytest.approx(run.best.theta)
    assert landscape.centre == pytest.approx(run.best.theta[[3, 1]])


def test_a_far_start_is_taken_in_but_a_diverging_path_is_not_followed():
    table = linear_table(features=1)
    far = run_of(table, method="gd", start=(500.0, -300.0))
    low, high = survey(far, (0, 1)).bounds(Route.of(far, (0, 1)))
    assert (low < far.settings.start).all() and (high > far.settings.start).all()
    diverged = run_of(table, method="gd", alpha=2.5)
    assert abs(survey(diverged, (0, 1)).bounds(Route.of(diverged, (0, 1)))).max() < 50


def test_a_minimum_at_zero_still_has_a_bowl_round_it():
    landscape = survey(run_of({"x": [1, 2, 3, 4], "y": [1.5, -1.5, -1.5, 1.5]}), (0, 1))
    assert (landscape.size > 0.5).all() and (np.diff(landscape.levels) > 0).all()


@pytest.mark.parametrize("make", [linear_table, logistic_table])
def test_the_surface_and_the_path_stand_at_the_height_of_the_cost(make):
    run = run_of(make(features=1), method="gd", alpha=0.2, iterations=40)
    landscape = survey(run, (0, 1))
    relief = Relief.of(landscape, Route.of(run, (0, 1)))
    places = relief.mesh.reshape(-1, 3)
    assert places[:, 2] == pytest.approx(true_costs(run, landscape, places[:, :2]), rel=1e-9)
    assert relief.path[:, 2] == pytest.approx(run.costs, rel=1e-9)
    assert relief.box[1, 2] >= run.costs[0]


@pytest.mark.parametrize("far", [1e160, 1e199, 1e280])
def test_separated_classes_are_drawn_from_a_start_very_far_out(far):
    run = run_of(CASES["separated"][0], method="gd", iterations=0, start=(far, far))
    landscape = survey(run, (0, 1))
    assert np.isfinite(landscape.rings).all() and np.isfinite(landscape.levels).all()
