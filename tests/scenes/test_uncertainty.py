"""Bias and variance, the bootstrap and the likelihood, against closed forms and scipy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from regression_studio.analysis.bias_variance import fresh_fits
from regression_studio.analysis.bootstrap import bootstrap, refit
from regression_studio.data.samples.generated import Recipe, generate, true_curve
from regression_studio.data.table import Column, Table
from regression_studio.explain.uncertainty import error_parts
from regression_studio.progress import Cancelled, watched_by
from regression_studio.scenes.bias_variance import Experiment
from regression_studio.scenes.bootstrap import resample
from regression_studio.scenes.likelihood import likelihood_scene
from regression_studio.scenes.refits import refit_projection
from regression_studio.study.run import solve
from regression_studio.study.samples import sample_study
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

WAVE = Recipe("wave", rows=40, noise=1.5)


def closed_form(degree, ridge=0.0):
    """Bias² and variance along the curve, for a fit that is a matrix times y."""
    x = generate(WAVE).by_name["x"].values
    grid = np.linspace(x.min(), x.max(), 200)
    terms, at = (np.vander((v - x.mean()) / x.std(ddof=1), degree + 1, True) for v in (x, grid))
    penalty = ridge * np.diag([0.0] + [1.0] * degree)
    smoother = at @ np.linalg.solve(terms.T @ terms + penalty, terms.T)
    bias = smoother @ true_curve(WAVE, x) - true_curve(WAVE, grid)
    return np.mean(bias**2), WAVE.noise**2 * np.mean((smoother**2).sum(axis=1))


@pytest.mark.parametrize("varied", ["degree", "ridge"])
def test_the_decomposition_has_its_closed_form(varied):
    run = solve(Study(generate(WAVE), Settings()))
    found = [Experiment(run, draw).tradeoff(varied) for draw in range(4)]
    for position, value in enumerate(found[0].values):
        bias, variance = closed_form(value) if varied == "degree" else closed_form(1, value)
        parts = [each.parts[position] for each in found]
        assert parts[0].bias_squared == pytest.approx(bias, rel=1e-6, abs=1e-12)
        assert parts[0].noise == pytest.approx(WAVE.noise**2)
        # 400 independent samples measure a variance to about 7%.
        assert np.mean([each.variance for each in parts]) == pytest.approx(variance, rel=0.2)


def test_over_the_rows_the_variance_is_the_noise_times_parameters_over_rows():
    run = solve(sample_study("house-features"))
    outcome = Experiment(run).outcome(refit_projection(run, None))
    assert not outcome.along_curve and outcome.parts.bias_squared < 1e-15
    assert outcome.parts.variance == pytest.approx(22**2 * 5 / 60, rel=0.2)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("house-features", {"weights": "age", "ridge": 30.0, "degree": 2}),
        ("houses", {"formula": "price ~ 0 + size + offset(size)"}),
        ("feet-and-metres", {}),
    ],
)
def test_samples_fitted_together_are_as_if_fitted_one_by_one(name, changes):
    problem = solve(sample_study(name).changed(**changes)).problem
    data = problem.design.data
    targets = data.y + np.random.default_rng(1).normal(0, 30, (3, len(data)))
    for y, beta in zip(targets, fresh_fits(problem, targets, 3).betas, strict=True):
        assert beta == pytest.approx(refit(problem, replace(data, y=y)).beta, rel=1e-7, abs=1e-7)


def test_the_sweep_and_the_picture_share_their_samples():
    run = solve(Study(generate(WAVE), Settings(degree=3)))
    experiment = Experiment(run)
    shown = experiment.outcome(refit_projection(run, None)).parts
    assert experiment.tradeoff("degree").parts[2].total == pytest.approx(shown.total)


@pytest.mark.parametrize(
    ("name", "changes"),
    [("engel", {}), ("houses", {"formula": "log(price) ~ size"}), ("houses", {"target": "size"})],
)
def test_without_the_truth_of_the_target_only_the_variance_is_known(name, changes):
    run = solve(sample_study(name).changed(**changes))
    parts = Experiment(run).outcome(refit_projection(run, None)).parts
    assert parts.bias_squared is None and parts.noise is None
    x, y = run.selection.rows.variable(0), run.selection.training.y
    drawn = np.random.default_rng(0).integers(len(x), size=(200, len(x)))
    lines = [np.polyval(np.polyfit(x[rows], y[rows], 1), x) for rows in drawn]
    assert parts.variance == pytest.approx(np.var(lines, axis=0, ddof=1).mean())


def test_only_rounding_is_shown_as_zero():
    def sentence(table):
        run = solve(Study(table, Settings()))
        return error_parts(Experiment(run).outcome(refit_projection(run, None)))

    x, y = generate(WAVE).columns
    assert sentence(Table((x, Column("y", y.values + 1e12)))) == sentence(Table((x, y)))
    exact = generate(Recipe("line", noise=0))
    assert sentence(exact) == "Bias² 0 + variance 0 + noise 0 = error 0."


def test_a_sweep_reports_steady_progress_and_can_be_cancelled():
    fractions = []

    def watch(_task, fraction):
        fractions.append(fraction)
        if fraction > 0.5:
            raise Cancelled

    experiment = Experiment(solve(sample_study("houses")))
    with watched_by(watch), pytest.raises(Cancelled):
        experiment.tradeoff("degree")
    assert 0.5 < fractions[-1] <= 0.6


def test_a_resample_that_cannot_determine_every_term_is_lost():
    run = solve(sample_study("stack-loss").changed(degree=4))
    terms = run.problem.design.basis.matrix(run.selection.rows)
    drawn = np.random.default_rng(0).integers(len(terms), size=(200, len(terms)))
    short = sum(np.linalg.matrix_rank(terms[rows]) < run.problem.rank for rows in drawn)
    assert bootstrap(run.problem, 200, 0).lost == short > 0


def test_the_histograms_are_of_the_resamples_behind_bootstrap_errors():
    study = sample_study("engel")
    classical, resampled = solve(study), solve(study.changed(errors="bootstrap"))
    for run in (classical, resampled):
        spreads = resample(run).spreads
        assert [each.sd for each in spreads] == pytest.approx(resampled.inference.standard_errors)
        ends = np.array([each.textbook for each in spreads]).T
        assert ends == pytest.approx(np.array(classical.inference.intervals))
        assert all(1980 <= each.counts.sum() <= 2000 for each in spreads)


def _normal(h, y, w, sd):
    return stats.norm.logpdf(y, h, sd / np.sqrt(w))


CASES = {
    "normal": ({}, lambda h, y, w, sd: _normal(h, y, 1, sd)),
    "ridge": ({"ridge": 9.0}, lambda h, y, w, sd: _normal(h, y, 1, sd)),
    "weights": ({"weights": "w"}, _normal),
    "uncertainty": ({"uncertainty": "w"}, lambda h, y, w, sd: stats.norm.logpdf(y, h, w)),
    "equation": ({"equation": "y = a * exp(b * x)"}, lambda h, y, w, sd: _normal(h, y, 1, sd)),
    "poisson": ({"model": "poisson"}, lambda h, y, w, sd: stats.poisson.logpmf(y, h)),
    "bernoulli": ({"target": "high"}, lambda h, y, w, sd: stats.bernoulli.logpmf(y, h)),
}


@pytest.mark.parametrize("case", CASES)
def test_the_likelihood_is_scipys_at_any_theta_and_greatest_at_the_best_fit(case):
    random, (changes, log_density) = np.random.default_rng(3), CASES[case]
    x, w = random.uniform(0, 4, 30), random.uniform(0.5, 2, 30)
    y = random.poisson(np.exp(0.6 * x)).astype(float)
    table = Table(tuple(map(Column, ["x", "w", "high", "y"], [x, w, (y > 3) * 1.0, y])))
    settings = Settings(**{"target": "y", "features": ("x",), **changes})
    run = solve(Study(table, Settings(**changes) if case == "equation" else settings))
    scene, data = likelihood_scene(run, 30), run.selection.training
    squares = (data.y - run.best.predict(data.rows)) ** 2
    sd = np.sqrt(np.mean(squares * (w if case == "weights" else 1)))
    elsewhere = run.frame_at(0.9 * run.best.theta)
    for frame in (run.best, elsewhere):
        logs, stands = log_density(frame.predict(data.rows), data.y, w, sd), scene.stands(frame)
        assert scene.log_likelihood(frame) == pytest.approx(logs.sum())
        assert np.log(stands.observed) == pytest.approx(logs)
        steps = 1 if run.family.discrete else np.diff(stands.values)[:, 0]
        assert stands.heights.sum(axis=1) * steps == pytest.approx(1, abs=2e-3)
    assert scene.log_likelihood(elsewhere) < scene.log_likelihood(run.best)
