import numpy as np
import pytest

from regression_studio.scenes.conditioning import Bowl
from regression_studio.scenes.terrain import SAMPLE_ROWS, Terrain
from tests.support.tables import linear_table, logistic_table, run_of, standardised


@pytest.mark.parametrize("ridge", [0.0, 7.0])
@pytest.mark.parametrize("table", [linear_table(), logistic_table()], ids=["linear", "logistic"])
def test_a_section_gives_the_cost_and_its_gradient_anywhere(table, ridge):
    problem, random = run_of(table, ridge=ridge).problem, np.random.default_rng(0)
    origin, *directions = random.normal(size=(3, problem.design.term_count))
    offsets = random.normal(size=(5, 2))
    section = Terrain(problem).section(origin, np.array(directions))
    costs, gradients = zip(*map(problem.cost.evaluate, origin + offsets @ directions), strict=True)
    assert section.values(offsets) == pytest.approx(costs, rel=1e-11)
    assert section.slopes(offsets) == pytest.approx(np.inner(gradients, directions), rel=1e-9)
    root = Terrain(problem).hessian_root(origin)
    assert root.T @ root == pytest.approx(problem.cost.hessian(origin), abs=1e-12)


def test_a_large_logistic_table_is_sampled_alike_each_time_and_keeps_its_minimum():
    run = run_of(logistic_table(rows=20_000), ridge=30.0)
    terrain = Terrain(run.problem)
    assert terrain.is_sampled and len(terrain.sample) == SAMPLE_ROWS
    assert np.array_equal(terrain.sample.rows.index, Terrain(run.problem).sample.rows.index)
    cost, gradient = terrain.evaluate(run.best.theta.copy())
    assert cost == pytest.approx(run.optimal_cost, rel=1e-12)
    assert gradient == pytest.approx(0, abs=1e-12)
    assert terrain.evaluate(np.zeros(3))[0] == pytest.approx(np.log(2), rel=0.02)


def test_the_sample_keeps_a_rare_class():
    x = np.random.default_rng(0).normal(size=30_000)
    run = run_of({"x": x, "y": (np.arange(len(x)) < 3) * 1.0})
    assert Terrain(run.problem).sample.y.any()


def test_a_large_linear_table_needs_no_sample():
    assert not Terrain(run_of(linear_table(rows=5000)).problem).is_sampled


def test_the_condition_number_is_the_hessians():
    table = linear_table()
    x = standardised(table)
    assert Bowl.of(Terrain(run_of(table).problem)).condition_number == pytest.approx(
        np.linalg.cond(x.T @ x)
    )
    doubled = {"twice": 2 * table["x1"], **table}
    assert Bowl.of(Terrain(run_of(doubled).problem)).condition_number == np.inf


@pytest.mark.parametrize("alpha", [0.003, 0.2, 1.2])
def test_the_eigenvalues_foretell_the_steps_of_a_linear_descent(alpha):
    run = run_of(linear_table(), method="gd", alpha=alpha, iterations=50_000, tolerance=1e-8)
    assert run.status == "converged"
    estimate = Bowl.of(Terrain(run.problem)).steps_needed(alpha, 1e-8 * run.optimal_cost)
    assert estimate == pytest.approx(run.last_step, abs=1)
