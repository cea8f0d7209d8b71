"""One suite over every family, with every method."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from regression_studio.analysis.diagnostics import influence, residuals
from regression_studio.explain.coefficients import coefficient_columns, fit_statistics
from regression_studio.explain.maths import worked_step
from regression_studio.export.script import write_script
from regression_studio.families.family import written
from regression_studio.families.registry import FAMILIES
from regression_studio.solvers.registry import METHODS
from tests.support.tables import family_table, matrix_of

every_family = pytest.mark.parametrize("model", FAMILIES)
ONE_SCORE = [name for name, family in FAMILIES.items() if not family.scores_each_class]
one_score = pytest.mark.parametrize("model", ONE_SCORE)
PAIRS = [(f, m) for f in FAMILIES for m in METHODS if not METHODS[m].refusal(FAMILIES[f])]
every_pair = pytest.mark.parametrize(("model", "method"), PAIRS)
IN_STATSMODELS = {"linear": "Gaussian", "logistic": "Binomial", "poisson": "Poisson"}


def fitted(model, **options):
    return rs.fit(family_table(model), model=model, **options)


@one_score
def test_a_rows_derivatives_match_numerical_ones(model):
    family, y = fitted(model).run.family, family_table(model)["y"]
    z, step = np.random.default_rng(0).normal(size=len(y)), 1e-5

    def slope(function):
        return (function(z + step, y) - function(z - step, y)) / (2 * step)

    assert_allclose(family.gradient(z, y), slope(family.loss), atol=1e-7)
    assert_allclose(family.curvature(z, y), slope(family.gradient), atol=1e-7)
    losses, gradient, roots = family.derivatives(z, y, second=True)
    assert_allclose(losses, family.loss(z, y))
    assert_allclose([gradient, roots**2], [family.gradient(z, y), family.curvature(z, y)])
    assert family.flat_cost(0.7, y) == pytest.approx(family.loss(np.full(len(y), 0.7), y).mean())


@one_score
def test_the_written_forms_compute_the_mean(model):
    family, z = FAMILIES[model], np.array([-1.3, 0.4])
    mean = family.notation.mean
    for form in (mean.plain, mean.spreadsheet.lower(), mean.numpy):
        value = eval(written(form, "z"), {"z": z, "np": np, "exp": np.exp})
        assert_allclose(value, family.mean(z))


@pytest.mark.parametrize("model", [name for name in FAMILIES if name in IN_STATSMODELS])
def test_statistics_match_statsmodels(model):
    import statsmodels.api as sm

    table, run = family_table(model), fitted(model).run
    glm = sm.GLM(table["y"], matrix_of(table), getattr(sm.families, IN_STATSMODELS[model])())
    theirs = glm.fit(tol=1e-13, use_t=not run.family.known_dispersion)
    ours = {column.key: column.values for column in coefficient_columns(run)}
    assert_allclose(ours["coefficient"], theirs.params, rtol=1e-9)
    assert_allclose(ours["standard_error"], theirs.bse, rtol=1e-7)
    assert_allclose(ours["p"], theirs.pvalues, rtol=1e-5)
    assert run.inference.deviance == pytest.approx(theirs.deviance)
    assert {s.key: s.value for s in fit_statistics(run)}["aic"] == pytest.approx(theirs.aic)
    found = residuals(run.problem, run.final.estimate, run.selection.training)
    assert_allclose(found.values, theirs.resid_deviance, atol=1e-8)
    cooks = theirs.get_influence().cooks_distance[0]
    assert_allclose(influence(run.problem, found).cooks_distance, cooks, rtol=1e-5)


@every_pair
@pytest.mark.parametrize("ridge", [0, 3])
def test_the_script_repeats_the_fit(model, method, ridge, tmp_path):
    fit = fitted(model, method=method, ridge=ridge, iterations=40)
    write_script(fit.run, tmp_path / "fit.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "fit.py"], text=True)
    values = [
        float(line.split()[-1]) for line in printed.splitlines()[-np.size(fit.coefficients) :]
    ]
    assert_allclose(values, np.ravel(fit.coefficients), rtol=1e-8)


@every_pair
def test_the_typeset_update_arrives_at_the_next_step(model, method):
    from regression_studio.text.latex import vector

    run = fitted(model, method=method, ridge=2, iterations=5, tolerance=0).run
    step = 2 if run.method.uses_alpha else 0
    lines = {line.heading: line for line in worked_step(run.frame(step))}
    last = lines["Update" if run.method.iterative else "Solution"]
    assert last.numbers[-1] == f"= {vector(run.frame(step + 1).theta)}"


@every_family
@pytest.mark.parametrize("over", ["degree", "ridge", "rows"])
def test_sweeps_score_each_fold_by_a_fresh_fit(model, over):
    table = family_table(model)
    sweep = rs.sweep(table, model=model, over=over)
    whole = fitted(model)
    held = {"delta": whole.delta, "bandwidth": whole.bandwidth}  # one for the whole sweep
    position = -1 if over == "rows" else 0
    for cost, (train, scored) in zip(sweep.fold_costs[position], sweep.splits, strict=True):
        part = ["train" if row in train else "test" for row in range(len(table["y"]))]
        fresh = rs.fit({"part": part, **table}, model=model, split="part", **held)
        assert len(scored) and cost == pytest.approx(fresh.test_cost, rel=1e-6)
