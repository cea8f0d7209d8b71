"""The figures that a lesson may quote or test, such as `cost`, `pin1.steps` or `best.theta0`.

A name is only ever looked up in the lists below, so a lesson file can reach nothing else.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter

import numpy as np
from msgspec import inspect

from regression_studio.analysis.diagnostics import Influence, influence, residuals
from regression_studio.analysis.inference import Inference
from regression_studio.analysis.roc import Ranking, accuracy
from regression_studio.arrays import Floats, finite_or_none
from regression_studio.errors import InputError
from regression_studio.explain.coefficients import fit_statistics
from regression_studio.explain.uncertainty import cannot_refit
from regression_studio.scenes.bias_variance import Experiment
from regression_studio.scenes.likelihood import likelihood_scene
from regression_studio.scenes.playground import walk
from regression_studio.scenes.refits import refit_projection
from regression_studio.study.new_rows import source_columns
from regression_studio.study.prediction import predict_example
from regression_studio.study.run import Frame, Run
from regression_studio.study.settings import Settings
from regression_studio.study.sweeps import Sweeper
from regression_studio.study.view_states import (
    ClassesState,
    FunctionsState,
    PredictState,
    ViewStates,
)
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


def _cross_validated(frame: Frame, folds: int | None) -> float | None:
    sweeper = Sweeper.of(frame.run.selection, frame.run.settings, "rows", folds)
    return sweeper.alone().scores[0].validation


def _part_of_error(name: str, frame: Frame) -> float | None:
    run = frame.run
    projection = refit_projection(run, None)
    if projection is None or run.family.scores_each_class or cannot_refit(run):
        return None
    value: float | None = getattr(Experiment(run).outcome(projection).parts, name)
    return value


def _full_log_likelihood(frame: Frame) -> float | None:
    family = frame.run.family
    if not family.has_likelihood or family.scores_each_class:
        return None
    return likelihood_scene(frame.run, 2).log_likelihood(frame)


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


def _statistic(key: str, frame: Frame) -> float | None:
    found = fit_statistics(frame.run) if _is_last(frame) else ()
    return next((each.value for each in found if each.key == key), None)


def _inferred(read: Callable[[Inference], Floats], frame: Frame) -> Floats:
    return read(frame.run.inference) if _is_last(frame) else np.empty(0)


def _is_last(frame: Frame) -> bool:
    """A run has statistics only where it ends."""
    run = frame.run
    return frame.step == run.last_step or (frame.step < 0 and run.at_optimum)


def _kept(frame: Frame) -> float:
    design = frame.run.problem.design
    slopes = frame.coefficients.reshape(-1, design.term_count)[:, design.intercept :]
    return float(np.count_nonzero(slopes.any(axis=0)))


def _of_confusion(name: str, frame: Frame, state: ClassesState) -> float | None:
    """As the Classes view counts: at its threshold, on its rows. Shares are in per cent."""
    run = frame.run
    if not run.family.predicts_class or run.family.scores_each_class:
        return None
    data = run.selection.held_out.get(state.rows, run.selection.training)
    confusion = Ranking(frame.score(data.rows), data.y).confusion(state.threshold)
    value: float | None = getattr(confusion, name.removeprefix("threshold_"))
    return 100 * value if isinstance(value, float) else value


def _numbers_in(kind: inspect.Type) -> list[str]:
    """The fields of a struct, and of the structs in it, that hold a number or a tick."""
    assert isinstance(kind, inspect.StructType)
    names = []
    for each in kind.fields:
        kinds = each.type.types if isinstance(each.type, inspect.UnionType) else (each.type,)
        if isinstance(each.type, inspect.StructType):
            names += [f"{each.name}.{name}" for name in _numbers_in(each.type)]
        elif any(
            isinstance(k, inspect.IntType | inspect.FloatType | inspect.BoolType) for k in kinds
        ):
            names.append(each.name)
    return names


_STATISTICS = (
    *("r_squared", "adjusted_r_squared", "residual_sd", "residual_df", "f", "f_p_value"),
    *("chi_squared", "reduced_chi_squared", "deviance", "null_deviance", "pseudo_r_squared"),
    *("aic", "bic", "auc", "log_loss", "test_cost"),
    *("validation_rmse", "test_rmse", "validation_accuracy", "test_accuracy"),
)
_CONFUSION = (
    *("precision", "recall", "false_positive_rate", "threshold_accuracy"),
    *("true_positives", "false_positives", "true_negatives", "false_negatives"),
)
_OPTIONS = _numbers_in(inspect.type_info(ViewStates))
FIGURES: dict[str, Callable[[Frame], Value]] = {
    **{key: attrgetter(f"run.settings.{key}") for key in _numbers_in(inspect.type_info(Settings))},
    **{key: partial(_statistic, key) for key in _STATISTICS},
    "model": lambda frame: frame.run.family.name,
    "errors": lambda frame: frame.run.settings.errors,
    "delta": lambda frame: frame.run.family.delta,
    "bandwidth": lambda frame: frame.run.family.bandwidth,
    "kept": _kept,
    "status": lambda frame: frame.run.status,
    "method": lambda frame: frame.run.settings.method,
    "scaling": lambda frame: frame.run.settings.scaling,
    "alpha": lambda frame: frame.run.alpha,
    "stable_alpha": lambda frame: frame.run.stable_alpha,
    "rows": lambda frame: frame.run.problem.row_count,
    "terms": lambda frame: frame.run.problem.design.term_count,
    "rank": lambda frame: frame.run.problem.rank,
    "steps": lambda frame: frame.step if frame.step >= 0 else None,
    "cost": lambda frame: frame.cost,
    "excess": _excess,
    "training_cost": _training_cost,
    "validation_cost": _held_out_cost,
    "log_likelihood": lambda frame: (
        -frame.run.problem.total_weight * _training_cost(frame)
        if frame.run.family.notation.log_likelihood
        else None
    ),
    "full_log_likelihood": _full_log_likelihood,
    "cross_validation_cost": lambda frame: _cross_validated(frame, None),
    "leave_one_out_cost": lambda frame: _cross_validated(frame, frame.run.problem.row_count),
    **{key: partial(_part_of_error, key) for key in ("bias_squared", "variance", "noise")},
    "expected_error": partial(_part_of_error, "total"),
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
    "error": partial(_inferred, lambda fit: fit.standard_errors),
    "lower": partial(_inferred, lambda fit: fit.intervals[0]),
    "upper": partial(_inferred, lambda fit: fit.intervals[1]),
    "p_value": partial(_inferred, lambda fit: fit.p_values),
    "ratio": partial(_inferred, lambda fit: fit.ratios),
}
"""Followed by a term's number: `theta0`."""

_NAME = re.compile(
    r"(?:(?P<run>now|before|pin[1-9][0-9]?)\.)?(?:(?P<frame>best|shown|step[0-9]{1,7})\.)?"
    rf"(?:(?P<figure>{'|'.join((*FIGURES, *_CONFUSION))}|prediction|ending)"
    rf"|(?P<option>{'|'.join(map(re.escape, _OPTIONS))})"
    rf"|(?P<vector>{'|'.join(PER_TERM)})(?P<term>[0-9]{{1,4}}))"
)
_IN_VERSION_1 = re.compile(
    r"((before|pin\d+)\.)?((best|shown|step\d+)\.)?"
    r"(status|method|scaling|(stable_)?alpha|(best_)?degree|ridge|rows|terms|rank|steps"
    r"|(training_|validation_)?cost|excess|log_likelihood|accuracy|boundary|condition|elongation"
    r"|most_leverage|most_cook|prediction|ending|(theta|coefficient|gradient|mean|spread)\d+)"
)
_PLACEHOLDER = re.compile(r"\{([a-z0-9_.]+)\}")


def is_figure(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def figures_in(text: str) -> list[str]:
    return [name for name in _PLACEHOLDER.findall(text) if is_figure(name)]


def fill(text: str, value_of: Callable[[str], Value], *, plain: bool = False) -> str:
    """Put in the figures. Any other braces are the writer's own, and stay."""

    def worded(match: re.Match[str]) -> str:
        if not is_figure(match[1]) or (plain and not _IN_VERSION_1.fullmatch(match[1])):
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
        run = self.run if parts["run"] in (None, "now") else self.others.get(parts["run"])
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
        if parts["option"]:
            value = attrgetter(parts["option"])(self.options)
            return value if isinstance(value, int | float) else None
        if parts["figure"] in _CONFUSION:
            return _of_confusion(parts["figure"], frame, self.options[ClassesState])
        if parts["figure"] == "prediction":
            state, names = self.options[PredictState], [c.name for c in source_columns(frame.run)]
            typed = state.typed_for(names) if set(state.columns) >= set(names) else state.example
            return predict_example(frame, typed).value
        if parts["figure"] == "ending":
            return walk(self.options[FunctionsState]).ending.replace(" ", "_")
        return FIGURES[parts["figure"]](frame)
