"""Says whether a fit under- or overfits, and on what evidence."""

import math
from itertools import groupby

from regression_studio.analysis.trial_fits import SEPARATED
from regression_studio.analysis.validation import Score
from regression_studio.study.sweeps import Curves
from regression_studio.text.numbers import exact, number
from regression_studio.text.phrases import counted

# Shares of a cost that count as a difference: with folds to judge the noise by, and without.
_LEAST_SHARE, _SHARE_WITHOUT_FOLDS = 0.01, 0.05
_NARROW_GAP, _WIDE_GAP = 0.1, 0.5


def scored_on(curves: Curves) -> str:
    folds = curves.folds
    if folds is None:
        return counted(len(curves.splits.scored_rows(0)), "validation row")
    return "leave-one-out" if folds.leave_one_out else f"{folds.count:,} folds"


def value_text(curves: Curves, value: float) -> str:
    if curves.varied == "ridge":
        return f"λ = {number(value)}"
    return f"degree {exact(value)}" if curves.varied == "degree" else counted(int(value), "row")


def point_text(curves: Curves, position: int) -> str:
    score, name = curves.scores[position], _capital(value_text(curves, curves.values[position]))
    if score.validation is None:
        return f"{name}: {score.reason}."
    spread = "" if score.spread is None else f" (sd between folds {_cost(score.spread)})"
    costs = f"training cost {number(score.training)}, validation cost {number(score.validation)}"
    return f"{name}: {costs}{spread}."


def judgement(curves: Curves, current: float | None = None) -> str:
    """`current` is the degree or λ in use. One that was not tried is not judged."""
    if curves.best is None:
        reason = curves.scores[-1 if curves.varied == "rows" else 0].reason or ""
        advice = " Ridge would give a best fit." if reason.startswith(SEPARATED) else ""
        return f"There is no validation cost: {reason}.{advice}"
    if curves.varied == "rows":
        return _learning(curves)
    best = curves.scores[curves.best]
    at_best = f"{_cost(best.validation)} at {value_text(curves, curves.values[curves.best])}"
    if current is None or current not in curves.values:
        return f"The validation cost is lowest, {at_best}."
    position = list(curves.values).index(current)
    score, name = curves.scores[position], _capital(value_text(curves, current))
    if score.validation is None:
        return f"{name} has no validation cost: {score.reason}. The lowest is {at_best}."
    mine = _cost(score.validation)
    if position == curves.best:
        return f"{name} fits best: its validation cost, {mine}, is the lowest{_caution(curves)}."
    if score.validation - (best.validation or 0.0) <= _noise(best) + curves.negligible:
        return (
            f"{name} shows no clear under- or overfitting: its validation cost, {mine}, is close "
            f"to the lowest, {at_best}."
        )
    if (position > curves.best) == (curves.varied == "degree"):
        return (
            f"{name} overfits: its training cost is only {_cost(score.training)}, but its "
            f"validation cost is {mine}, against {at_best}."
        )
    simpler = curves.scores[:position] if curves.varied == "degree" else curves.scores[position:]
    if any(each.validation is not None and each.validation < score.validation for each in simpler):
        return (
            f"{name} gives mixed signs: its validation cost is {mine}, against {at_best}, but a "
            "simpler model beats it too."
        )
    return (
        f"{name} underfits: its training cost is {_cost(score.training)} and its validation cost "
        f"{mine}, which falls to {at_best}."
    )


def gaps(curves: Curves) -> list[str]:
    """Why costs are missing, a sentence for each stretch of values."""
    reasons = [score.reason for score in curves.scores]
    return [f"At {where}, {reason}." for where, reason in _stretches(curves, reasons)]


def singularities(curves: Curves) -> list[str]:
    remark = "a singular XᵀX was met, and the θ of least norm was taken"
    remarks = [remark if score.singular else None for score in curves.scores]
    return [f"At {where}, {text}." for where, text in _stretches(curves, remarks)]


def _stretches(curves: Curves, texts: list[str | None]) -> list[tuple[str, str]]:
    found = []
    for text, group in groupby(zip(curves.values, texts, strict=True), lambda pair: pair[1]):
        values = [value for value, _ in group]
        ends = f"{number(values[0])} to {number(values[-1])}"
        several = {"degree": f"degrees {ends}", "ridge": f"λ = {ends}", "rows": f"{ends} rows"}
        if text:
            alone = len(values) == 1
            found.append((value_text(curves, values[0]) if alone else several[curves.varied], text))
    return found


def _learning(curves: Curves) -> str:
    score, rows = curves.scores[-1], value_text(curves, curves.values[-1])
    if score.validation is None or score.training is None:
        return f"With {rows} there is no validation cost: {score.reason}."
    costs = f"validation cost {_cost(score.validation)}, training {_cost(score.training)}"
    gap = score.validation - score.training
    if gap <= _NARROW_GAP * score.training + curves.negligible:
        return f"At {rows} the curves have met ({costs}), so more rows would help little."
    if gap <= _noise(score):
        return f"At {rows} the gap ({costs}) is no larger than the noise between folds."
    if gap <= _WIDE_GAP * score.training:
        return f"At {rows} a small gap remains ({costs}), so more rows should help a little."
    return f"At {rows} a wide gap remains ({costs}): it overfits, and more rows should help."


def _noise(score: Score) -> float:
    """The standard error of a validation cost, or a share of it if that is larger."""
    cost, spread = score.validation or 0.0, score.spread
    if spread is None:
        return _SHARE_WITHOUT_FOLDS * cost
    return max(spread / math.sqrt(len(score.fold_costs)), _LEAST_SHARE * cost)


def _caution(curves: Curves) -> str:
    last = curves.varied == "degree" and curves.best == len(curves.values) - 1
    return ", though no higher degree was tried" if last else ""


def _cost(value: float | None) -> str:
    return number(value, 3)


def _capital(text: str) -> str:
    return text if text.startswith("λ") else text.capitalize()
