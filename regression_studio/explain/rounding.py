"""A fit's numbers for people to read: what is only rounding noise becomes 0.

Noise is judged by what a number adds to the predictions, never by its size, so a coefficient that
is tiny because of its units stays. Copies and files at full precision do not come through here.
"""

import math
from dataclasses import replace

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.design.linalg import nonzero, norms
from regression_studio.problem.problem import Problem
from regression_studio.study.prediction import Prediction
from regression_studio.study.run import Frame, Run

_ROUNDING = 32 * EPSILON
_MOST_OF_THE_SPREAD = 1e-9
_ERRORS_OF_NOISE = 10


def shown_coefficients(frame: Frame) -> Floats:
    run, design = frame.run, frame.run.problem.design
    # Descent stops a little short of the 0 that the minimum has.
    judged = (frame.is_answer and run.best) or frame
    with np.errstate(all="ignore"):
        on_basis = _noise(run.problem) / nonzero(norms(design.reduction.matrix))
        noise = abs(design.basis.to_raw.matrix) @ on_basis
    noise = np.tile(noise, run.problem.free_scores)
    if frame.is_answer and is_exact(frame):  # correlated terms magnify the noise
        noise = np.fmax(noise, _ERRORS_OF_NOISE * run.inference.standard_errors)
    is_noise = (abs(judged.coefficients) <= noise) & np.isfinite(noise)
    shown = np.where(is_noise, 0.0, frame.coefficients)
    if not run.family.has_terms and is_noise.any():
        # An equation's slopes say only what a small change does, and a change to 0 may be large.
        allowed = frame.cost * (1 + 1e-9) + 100 * _noise(run.problem) ** 2
        return shown if run.frame_at(shown).cost <= allowed else frame.coefficients
    return shown


def shown_theta(frame: Frame) -> Floats:
    problem, theta = frame.run.problem, frame.theta
    if not problem.family.has_terms:
        return shown_coefficients(frame)
    with np.errstate(all="ignore"):
        return np.where(abs(theta) * _lengths(problem) <= _noise(problem), 0.0, theta)


def shown_gradient(frame: Frame) -> Floats:
    problem = frame.run.problem
    with np.errstate(all="ignore"):
        noise = _noise(problem) * _lengths(problem) / problem.total_weight
    return np.where(abs(frame.gradient) <= noise, 0.0, frame.gradient)


def shown_cost(frame: Frame) -> float:
    return 0.0 if is_exact(frame) else frame.cost


def shown_prediction(run: Run, prediction: Prediction) -> Prediction:
    """Through a link, a prediction near 0 is no difference of larger numbers, and stays."""
    problem = run.problem
    if run.family.has_link or abs(prediction.value) > _noise(problem):
        return prediction
    with np.errstate(all="ignore"):
        reach = abs(problem.scaling.matrix(prediction.rows)[0]) / nonzero(_lengths(problem))
    noise = _noise(problem) * reach.sum()
    if abs(prediction.value) > noise:
        return prediction
    is_point = prediction.interval and is_exact(run.final)
    return replace(prediction, value=0.0, interval=(0.0, 0.0) if is_point else prediction.interval)


def is_exact(frame: Frame) -> bool:
    """Whether the residuals are no more than rounding."""
    problem = frame.run.problem
    residuals = math.sqrt(2 * problem.total_weight * max(frame.cost, 0.0))
    return not problem.family.known_dispersion and residuals <= _noise(problem)


def _lengths(problem: Problem) -> Floats:
    """Of the column that each θ multiplies."""
    return np.tile(norms(problem.scaling.factor), problem.family.score_count)


def _noise(problem: Problem) -> float:
    """The length of a change in the scores that rounding could cause."""
    size, spread = (
        math.sqrt(2 * problem.total_weight * cost)
        for cost in (problem.cost_at_zero, problem.spread)
    )
    return min(_ROUNDING * size, _MOST_OF_THE_SPREAD * spread)
