import numpy as np
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from regression_studio.design.reduction import merge, reduce_rows
from regression_studio.design.terms import Terms, polynomial
from regression_studio.study.settings import Settings
from tests.support.tables import linear_table, run_of


def test_terms_go_by_degree_then_by_feature():
    fit = rs.fit(linear_table(features=2), degree=3, interactions=True)
    assert " ".join(fit.terms) == "intercept x1 x2 x1^2 x1*x2 x2^2 x1^3 x1^2*x2 x1*x2^2 x2^3"


def test_two_valued_features_take_no_powers_but_do_interact():
    table = {"lift": [2, 5] * 30, "state": ["b", "A", "c"] * 20, **linear_table(features=1)}
    fit = rs.fit(table, features=["lift", "state", "x1"], degree=2, interactions=True)
    assert fit.terms[1:] == [
        *("lift", "state[b]", "state[c]", "x1", "lift*state[b]", "lift*state[c]", "lift*x1"),
        *("state[b]*x1", "state[c]*x1", "x1^2"),
    ]


def test_too_many_terms_are_refused():
    with pytest.raises(rs.InputError, match="5,000 terms"):
        rs.fit(linear_table(features=50), degree=20, interactions=True)


@pytest.mark.parametrize("rows", [3, 60])
def test_merged_reductions_stand_for_all_the_rows(rows):
    design = run_of(linear_table(rows=rows), degree=2).problem.design
    parts = [design.data.subset(np.arange(start, rows, 2)) for start in (0, 1)]
    merged = merge([reduce_rows(design.basis, part) for part in parts])
    whole = np.column_stack([design.basis.matrix(design.data.rows), design.data.y])
    factor = np.column_stack([merged.matrix, merged.target])
    assert_allclose(factor.T @ factor, whole.T @ whole, rtol=1e-9, atol=1e-6)


@pytest.mark.parametrize("validation", [0, 0.2])
def test_tall_tables_with_many_levels(validation):
    table = linear_table(rows=9000, features=2)
    random = np.random.default_rng(0)
    site = np.where(random.random(9000) < 0.6, 30, random.integers(0, 20, 9000) * 10)
    table = {"site": site, "day": random.choice(list("abcdefghijkl"), 9000), **table}
    options = {"categorical": ["site"], "baselines": {"site": 50}, "validation": validation}
    run = run_of(table, features=["x1", "site", "day", "x2"], degree=2, **options)
    data = run.selection.training
    x = run.problem.design.basis.raw.matrix(data.rows)
    assert_allclose(run.final.coefficients, np.linalg.lstsq(x, data.y)[0], rtol=1e-7)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_any_list_of_terms_fits_those_very_columns(seed, scaling):
    """Also where a product lacks its factors, so that shifting them would change the model."""
    random, table = np.random.default_rng(seed), linear_table(seed)
    selection = run_of(table).selection
    every = polynomial(selection.variables, 3, True, False).products
    chosen = [every[k] for k in random.choice(len(every), random.integers(1, 8), replace=False)]
    terms = Terms(selection.variables, ((),) * (seed % 3 > 0) + tuple(chosen))
    values = selection.rows.values()
    x = np.column_stack(
        [np.prod([np.ones(60), *(values[:, j] ** k for j, k in t)], 0) for t in terms]
    )
    sizes = np.linalg.norm(x, axis=0)
    expected = np.linalg.lstsq(x / sizes, table["y"])[0] / sizes
    problem = selection.problem(selection.design(terms), Settings(scaling=scaling))
    best = problem.optimum.estimate
    assert_allclose(best.coefficients, expected, rtol=1e-7)
    theta = problem.scaling.theta(best)
    assert_allclose(problem.scaling.matrix(selection.rows) @ theta, x @ expected, atol=1e-7)
