import numpy as np
import pytest

from regression_studio.scenes.landscape import Route
from regression_studio.scenes.step_pictures import newton_line, slice_at, slice_spans
from regression_studio.scenes.terrain import Terrain
from tests.support.tables import linear_table, logistic_table, run_of


def sliced(run, step, parameter):
    terrain, route = Terrain(run.problem), Route.of(run, (parameter,))
    span = slice_spans(terrain, route, parameter)
    return slice_at(terrain, run.frame(step), parameter, route, span)


def line_at(run, step):
    return newton_line(Terrain(run.problem), run.frame(step))


@pytest.mark.parametrize("make", [linear_table, logistic_table])
def test_a_slice_is_the_cost_and_its_slope_causes_the_step(make):
    run = run_of(make(), method="gd", alpha=0.3, ridge=2.0)
    picture, theta = sliced(run, 2, 1), run.frame(2).theta

    def cost(value):
        return run.problem.cost.value(np.r_[theta[0], value, theta[2:]])

    assert picture.costs == pytest.approx([cost(x) for x in picture.xs], rel=1e-10)
    assert picture.slope == pytest.approx((cost(theta[1] + 1e-5) - cost(theta[1] - 1e-5)) / 2e-5)
    assert picture.move == pytest.approx(-0.3 * picture.slope)
    assert picture.cost_after == pytest.approx(cost(run.frame(3).theta[1]))


def test_a_slice_widens_to_follow_a_diverging_step():
    run = run_of(linear_table(features=1), method="gd", alpha=2.5)
    picture = sliced(run, 20, 0)
    assert picture.xs[0] < picture.at + picture.move < picture.xs[-1]
    assert picture.cost_after > run.costs[20]


@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_newtons_line_is_the_slope_along_the_runs_own_step(scaling):
    run = run_of(logistic_table(), scaling=scaling)
    line, theta = line_at(run, 1), run.frame(1).theta
    step = run.frame(2).theta - theta
    slopes = [run.problem.cost.evaluate(theta + t * step)[1] @ step for t in line.ts]
    assert line.slopes == pytest.approx(slopes, abs=1e-10)
    assert line.taken == pytest.approx(1)
    assert step @ run.problem.cost.hessian(theta) @ step == pytest.approx(-line.slope)
    at_root = run.problem.cost.evaluate(theta + line.root * step)[1] @ step
    assert at_root == pytest.approx(0, abs=1e-8)


def test_on_a_linear_model_the_full_step_is_the_root():
    run = run_of(linear_table())
    line = line_at(run, 0)
    assert line.is_first_instead and line.root == pytest.approx(1)
    assert -line.slope / 2 == pytest.approx(run.problem.cost_at_zero - run.optimal_cost)


def test_a_shortened_step_is_shown_as_taken():
    run = run_of(logistic_table(), start=(4.0, -6.0, 5.0))
    line = line_at(run, 0)
    assert line.taken < 1 and np.log2(line.taken) == pytest.approx(round(np.log2(line.taken)))


def test_on_a_sample_the_tangent_still_touches_the_curve():
    run = run_of(logistic_table(rows=10_000))
    line = line_at(run, 1)
    near = np.searchsorted(line.ts, 0.01)
    assert np.interp(0, line.ts, line.slopes) == pytest.approx(line.slope)
    assert (line.slopes[near] - line.slope) / line.ts[near] == pytest.approx(-line.slope, rel=0.01)
