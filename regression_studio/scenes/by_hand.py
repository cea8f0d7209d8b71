"""A fit by hand is a run of no iterations, from a θ that the user sets."""

import math
import re
from typing import Any

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.cells import parse_value
from regression_studio.design.linalg import nonzero, norms
from regression_studio.errors import InputError
from regression_studio.scenes.curves import rows_along
from regression_studio.solvers.registry import METHODS
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.text.phrases import counted

_NAMES = re.compile(r"[^\s,;=\[(]*\s*[=:]|[\w.]*array\b|\bc(?=\()|[\[\](){}]")


def is_by_hand(chosen: Settings) -> bool:
    method = METHODS.get(chosen.method or "")
    return chosen.iterations == 0 and (method is None or method.iterative)


def placing(chosen: Settings, theta: Floats) -> dict[str, Any]:
    """The changes of settings that put the fit at θ, with a descent ready to start from it."""
    method = METHODS.get(chosen.method or "")
    name = method.name if method and (method.uses_alpha or chosen.equation) else "gd"
    return {"method": name, "iterations": 0, "start": tuple(map(float, theta))}


def read_theta(text: str, count: int) -> Floats:
    """θ as people type or paste it: 1 2, [1, 2], array([1., 2.]), θ₀ = 1; θ₁ = 2, or 1,5; 2,5."""
    bare = _NAMES.sub(" ", text.replace("−", "-"))
    words = [word.strip(",") for word in re.split(r"[\s;]+", bare) if word.strip(",")]
    # A comma inside a word parts two values only where nothing else does.
    if len(words) == 1 and count > 1:
        words = words[0].split(",")
    values = [parse_value(word) for word in words]
    if len(values) != count:
        raise InputError(
            f"θ needs {counted(count, 'value')}, one for each term, but this has {len(values)}."
        )
    return np.array(values)


def reaches(run: Run, count: int) -> Floats:
    """For the first `count` of θ, a round bound that leaves room on both sides of the best fit."""
    problem, best = run.problem, run.best
    term_sizes = nonzero(norms(problem.scaling.factor[:, :count])) / math.sqrt(problem.total_weight)
    wanted = (
        problem.curvature.score_size / term_sizes * (3.0 if problem.family.predicts_class else 0.5)
    )
    if best is not None:
        wanted = np.fmax(wanted, 1.5 * abs(best.theta[:count]))
    return np.array([round_up(reach) for reach in wanted])


def has_cost(run: Run, theta: Floats) -> bool:
    """Whether a fit can stand at θ. An equation is tried on some of the rows."""
    if run.family.has_terms:
        return True
    data = run.selection.training
    with np.errstate(all="ignore"):
        return run.problem.cost_on(data.subset(data.rows.evenly(2000))).value(theta) < 1e270


def round_up(size: float) -> float:
    """The next of 1, 2, 5, 10, 20…"""
    if not 1e-300 < size < 1e300:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(size))
    return next(k * decade for k in (1, 2, 5, 10, 20) if k * decade >= size)


def line_terms(run: Run, variable: int) -> list[int]:
    """The positions in θ that set the straight line along a variable; none if it is not one."""
    design = run.problem.design
    if run.family.has_link or not run.family.has_terms or design.terms.degree > 1:
        return []
    if not run.selection.encoder.moves_alone(variable):
        return []
    return [0] * design.intercept + [design.terms.linear[variable]]


def line_through(run: Run, theta: Floats, variable: int, xs: Floats, ys: Floats) -> Floats:
    """`theta` with its line moved to pass through these points, one for each of `line_terms`."""
    free = line_terms(run, variable)
    x = run.problem.scaling.matrix(rows_along(run, {variable: xs}))
    moved = theta.copy()
    moved[free] = 0.0
    moved[free] = np.linalg.solve(x[:, free], ys - x @ moved)
    return moved
