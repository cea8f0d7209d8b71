"""The figures that a lesson may quote or test, such as `cost`, `pin1.steps` or `best.theta0`.

A name is only ever looked up in the lists below, so a lesson file can reach nothing else.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from regression_studio.analysis.diagnostics import Influence, influence, residuals
from regression_studio.analysis.roc import accuracy
from regression_studio.arrays import Floats, finite_or_none
from regression_studio.errors import InputError
from regression_studio.scenes.playground import walk
from regression_studio.study.new_rows import source_columns
from regression_studio.study.prediction import predict_example
from regression_studio.study.run import Frame, Run
from regression_studio.study.sweeps import Sweeper
from regression_studio.study.view_states import FunctionsState, PredictState, ViewStates
from regression_studio.text.numbers import number

Value = float | str | None
"""None where the run has no such figure."""


def _held_out_cost(frame: Frame) -> float | None:
    data = frame.run.selection.held_out.get("validation")
    return None if data is None else frame.run.problem.mean_loss(frame.estimate, data)


def _training_cost(frame: Frame) -> float:
    return frame.cost - frame.run.problem.penalty_at(frame.theta)


def _condition(frame: Frame) -> float | None:
    problem = frame.run.problem
    least = problem.curvature.flattest
    singular = not problem.is_unique
    return None if singular or not least else problem.curvature.steepest / least


def _excess(frame: Frame) -> float | None:
    run = frame.run
    if not run.optimal_cost or run.can_fit_exactly:
        return None
    return 100 * (frame.cost / run.optimal_cost - 1)


def _best_degree(frame: Frame) -> float | None:
    sweeper = Sweeper.of(frame.run.selection, frame.run.settings, "degree", None)
    curves = sweeper.degrees(sweeper.affordable_degree())
    return None if curves.best is None else curves.values[curves.best]


def _greatest(frame: Frame, measure: Callable[[Influence], Floats]) -> float | None:
    problem, best = frame.run.problem, frame.run.best
    found = (
        influence(problem, residuals(problem, best.estimate, problem.design.data)) if best else None
    )
    return float(np.fmax.reduce(measure(found))) if found else None


def _accuracy(frame: Frame) -> float | None:
    data = frame.run.selection.training
    if not frame.run.family.predicts_class:
        return None
    return 100 * accuracy(frame.score(data.rows), data.y)


def _boundary(frame: Frame) -> float | None:
    if len(frame.coefficients) != 2 or not frame.coefficients[1]:
        return None
    return -frame.coefficients[0] / frame.coefficients[1]


FIGURES: dict[str, Callable[[Frame], Value]] = {
    "status": lambda frame: frame.run.status,
    "method": lambda frame: frame.run.settings.method,
    "scaling": lambda frame: frame.run.settings.scaling,
    "alpha": lambda frame: frame.run.alpha,
    "stable_alpha": lambda frame: frame.run.stable_alpha,
    "degree": lambda frame: frame.run.settings.degree,
    "ridge": lambda frame: frame.run.settings.ridge,
    "rows": lambda frame: frame.run.problem.row_count,
    "terms": lambda frame: frame.run.problem.design.term_count,
    "rank": lambda frame: frame.run.problem.rank,
    "steps": lambda frame: frame.step if frame.step >= 0 else None,
    "cost": lambda frame: frame.cost,
    "excess": _excess,
    "training_cost": _training_cost,
    "validation_cost": _held_out_cost,
    "log_likelihood": lambda frame: (
        -frame.run.problem.row_count * _training_cost(frame)
        if frame.run.family.notation.log_likelihood
        else None
    ),
    "accuracy": _accuracy,
    "boundary": _boundary,
    "condition": _condition,
    "elongation": lambda frame: (ratio := _condition(frame)) and math.sqrt(ratio),
    "best_degree": _best_degree,
    "most_leverage": lambda frame: _greatest(frame, lambda rows: rows.leverage),
    "most_cook": lambda frame: _greatest(frame, lambda rows: rows.cooks_distance),
}
PER_TERM: dict[str, Callable[[Frame], Floats]] = {
    "theta": lambda frame: frame.theta,
    "coefficient": lambda frame: frame.coefficients,
    "gradient": lambda frame: frame.gradient,
    "mean": lambda frame: frame.run.problem.scaling.means,
    "spread": lambda frame: frame.run.problem.scaling.spreads,
}
"""Followed by a term's number: `theta0`."""

_NAME = re.compile(
    r"(?:(?P<run>before|pin[1-9][0-9]?)\.)?(?:(?P<frame>best|shown|step[0-9]{1,7})\.)?"
    rf"(?:(?P<figure>{'|'.join(FIGURES)}|prediction|ending)"
    rf"|(?P<vector>{'|'.join(PER_TERM)})(?P<term>[0-9]{{1,4}}))"
)
_PLACEHOLDER = re.compile(r"\{([a-z0-9_.]+)\}")


def is_figure(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def figures_in(text: str) -> list[str]:
    return [name for name in _PLACEHOLDER.findall(text) if is_figure(name)]


def fill(text: str, value_of: Callable[[str], Value]) -> str:
    """Put in the figures. Any other braces are the writer's own, and stay."""

    def worded(match: re.Match[str]) -> str:
        if not is_figure(match[1]):
            return match[0]
        value = value_of(match[1])
        return value.replace("_", " ") if isinstance(value, str) else number(value)

    return _PLACEHOLDER.sub(worded, text)


@dataclass(frozen=True)
class Facts:
    """The finished runs that a step's figures come from."""

    run: Run
    others: Mapping[str, Run] = field(default_factory=dict)
    """Under "before", "pin1", "pin2" and so on."""
    shown: int = 0
    options: ViewStates = field(default_factory=ViewStates)

    def value(self, name: str) -> Value:
        parts = _NAME.fullmatch(name)
        assert parts is not None
        run = self.others.get(parts["run"]) if parts["run"] else self.run
        frame = self._frame(run, parts["frame"]) if run else None
        if frame is None:
            return None
        try:
            with np.errstate(all="ignore"):
                value = self._read(frame, parts)
        except InputError:
            return None
        return value if isinstance(value, str) else finite_or_none(value)

    def _frame(self, run: Run, which: str | None) -> Frame | None:
        if which is None:
            return run.final
        if which == "best":
            return run.best
        step = self.shown if which == "shown" else int(which.removeprefix("step"))
        return run.frame(min(step, run.last_step))

    def _read(self, frame: Frame, parts: re.Match[str]) -> Value:
        if parts["vector"]:
            vector, term = PER_TERM[parts["vector"]](frame), int(parts["term"])
            return vector[term] if term < len(vector) else None
        if parts["figure"] == "prediction":
            state, names = self.options[PredictState], [c.name for c in source_columns(frame.run)]
            typed = state.typed_for(names) if set(state.columns) >= set(names) else state.example
            return predict_example(frame, typed).value
        if parts["figure"] == "ending":
            return walk(self.options[FunctionsState]).ending.replace(" ", "_")
        return FIGURES[parts["figure"]](frame)
