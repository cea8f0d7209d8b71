"""Any mix of awkward data and settings gives a true result or a plain refusal."""

import json

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.explain.working import working


def awkward_study(seed):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    rows = pick(2, 3, 5, 12, 40, 300)
    base = random.normal(size=rows)
    makers = [
        lambda: random.normal(size=rows) * pick(1, 1e-30, 1e30, 1e6),
        lambda: random.integers(0, pick(2, 3, 9), rows) + pick(0, 2000, 1.7e9),
        lambda: base * pick(1, 3) + pick(0, 5),
        lambda: np.full(rows, pick(0.0, 7.0)),
        lambda: np.where(random.random(rows) < 0.15, np.nan, random.lognormal(0, 3, rows)),
        lambda: random.choice(["a", "b", "c"], rows),
    ]
    table = {f"x{j}": pick(*makers)() for j in range(pick(1, 1, 2, 3, 6))}
    example = [values[0] for values in table.values()]
    options = {
        "features": list(table),
        "method": pick(None, None, "newton", "gd", "sgd", "momentum", "adam"),
        "alpha": pick(None, None, 1e-9, 0.1, 1e4),
        "iterations": pick(0, 1, 60, 60),
        "tolerance": pick(1e-12, 1e-12, 0, 0.1),
        "degree": pick(1, 1, 2, 4, 12 if len(table) < 3 else 2),
        "interactions": pick(False, True),
        "intercept": pick(True, True, False),
        "ridge": pick(0, 0, 0, 1e-6, 1, 1e9),
        "scaling": pick("standard", "range", "none"),
        "powers": pick("scaled", "raw"),
        "validation": pick(0, 0, 0.3),
        "damped": pick(True, True, False),
        "predict": pick(None, example),
    }
    noisy = base + random.normal(size=rows)
    y = pick(noisy, noisy * 1e-30, noisy + 1e12, base, noisy > 0, noisy > 0, base > 0, base * 0)
    return {**table, "y": y}, options


def check(seed):
    table, options = awkward_study(seed)
    try:
        fit = rs.fit(table, target="y", **options)
    except rs.InputError:
        return None
    json.dumps(fit.to_dict(), allow_nan=False)
    assert "nan" not in fit.summary().lower()
    if fit.example:
        working(fit.run.final, fit.example)
    assert fit.run.path()[1].shape[1] == len(fit.terms)
    if fit.optimal_cost is not None:
        slack = 1e-12 * (fit.optimal_cost * fit.run.problem.cost_at_zero) ** 0.5
        assert fit.cost >= fit.optimal_cost * (1 - 1e-7) - slack - 1e-25 * fit.cost_history[0]
    if fit.run.at_optimum and not options["ridge"] and table["y"][0] < 1e11:
        problem = fit.run.problem
        from_rows = problem.mean_loss(fit.run.final.estimate, problem.design.data)
        assert from_rows == pytest.approx(fit.cost, rel=1e-4, abs=1e-10 * problem.cost_at_zero)
    if fit.method == "newton" and options["iterations"] == 60 and options["damped"]:
        status = fit.status
        if status == "iteration_limit" and fit.iterations == 60:  # far rows gain 1 in each step
            status = rs.fit(table, target="y", **{**options, "iterations": 1500}).status
        assert status in ("converged", "separated") or options["ridge"]
    return fit


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch", range(8))
def test_awkward_studies(batch):
    assert any([check(seed) for seed in range(50 * batch, 50 * batch + 50)])  # noqa: C419


@pytest.mark.parametrize("ridge", [0, 1e-12, 1])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("rows", [3, 5, 30])
def test_raw_powers_at_the_edge_of_floats(rows, intercept, ridge):
    a, b, y = np.random.default_rng(rows).normal(size=(3, rows))
    table = {"tiny": a * 1e-150, "far": 1e9 + b, "twice": 2e9 + 2 * b, "y": y * 1e100}
    for features in (["tiny", "far"], ["far"], ["far", "twice"]):
        for degree in (1, 2, 9, 20):
            options = {"degree": degree, "intercept": intercept, "ridge": ridge, "scaling": "none"}
            try:
                fit = rs.fit(table, features=features, **options)
            except rs.InputError as refusal:
                assert "Scale the features" in str(refusal)
            else:
                assert 0 <= fit.cost <= fit.run.problem.cost_at_zero * (1 + 1e-9)


@pytest.mark.parametrize("ridge", [1e-12, 1e12])
def test_a_sweep_at_the_edge_of_floats_leaves_gaps(ridge):
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    table = {"tiny": a * 1e-150, "far": 1e9 + b, "y": y * 1e100}
    found = rs.sweep(table, max_degree=6, scaling="none", ridge=ridge, interactions=True)
    assert found.validation_cost[0] > 0
    assert found.validation_cost[-1] is None


def check_another_model(seed):
    """The same tables as counts or with outliers, under weights and the lasso."""
    (table, options), random = awkward_study(seed), np.random.default_rng(seed)
    model, y = ["poisson", "huber", "linear"][seed % 3], 1.0 * np.asarray(table["y"])
    table["y"] = abs(y).round() if model == "poisson" else y
    table["w"] = random.lognormal(0, 2, len(y))
    options |= {"model": model, "method": None, "iterations": 1500, "tolerance": 1e-12}
    options |= {"damped": True, "lasso": random.choice([0, 0, 0.01, 3]), "predict": None}
    try:
        fit = rs.fit(table, target="y", weights="w" if seed % 2 else None, **options)
    except rs.InputError as error:
        return str(error)
    json.dumps(fit.to_dict(), allow_nan=False)
    assert "nan" not in fit.summary().lower()
    assert fit.status in ("solved", "converged", "separated")
    return None


@pytest.mark.filterwarnings("error")
def test_awkward_studies_of_other_models():
    for seed in range(150):
        check_another_model(seed)


@pytest.mark.parametrize("y", [[1, 2, 4, 8], [3, 3, 3, 3], [1e6, 1e7, 1e8, 1e9]])
def test_counts_that_lie_exactly_on_a_curve(y):
    fit = rs.fit({"x": [0, 1, 2, 3], "y": y}, model="poisson")
    assert fit.status == "converged"
    assert fit.coefficients == pytest.approx([np.log(y[0]), np.log(y[1] / y[0])], abs=1e-12)


@pytest.mark.filterwarnings("error")
def test_a_term_whose_raw_units_overflow_is_judged_without_a_warning():
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    fit = rs.fit({"a": a, "twice": 2 * a, "b": b, "y": y}, formula="y ~ a + twice + b")
    combinations = np.eye(4)
    combinations[0] = np.inf
    known = fit.run.problem.design.independence.estimable(combinations)
    assert known[1:].tolist() == [False, False, True]
