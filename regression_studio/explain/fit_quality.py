"""Says whether a fit under- or overfits, and on what evidence."""

import math
from bisect import bisect_left
from itertools import groupby

from regression_studio.analysis.folds import Measure
from regression_studio.analysis.trial_fits import Gap
from regression_studio.analysis.validation import Score
from regression_studio.families.family import Family
from regression_studio.limits import MAX_TERMS
from regression_studio.study.sweeps import Curves
from regression_studio.text.numbers import exact, number
from regression_studio.text.phrases import counted, quoted

MEASURES: dict[Measure, str] = {"cost": "cost", "mse": "MSE", "error_rate": "error rate"}
SYMBOLS = {"ridge": "λ", "lasso": "λ₁", "bandwidth": "τ"}
PENALTY_SET_ASIDE = "The subsets are fitted without the penalty."
# Between the validation and the training cost, as shares of the latter.
_NARROW_GAP, _WIDE_GAP = 0.1, 0.5
_STILL_FALLING = 1.15  # the ratio of a cost at half the rows to that at all of them


def measure_name(curves: Curves) -> str:
    return MEASURES[curves.splits.measure]


def measures_for(family: Family) -> list[Measure]:
    return [each for each in MEASURES if each != "error_rate" or family.predicts_class]


def simplest_sentence(curves: Curves) -> str | None:
    """Nothing if the best model is also the simplest that is as good."""
    if curves.simplest is None or curves.simplest == curves.best:
        return None
    rival = _cost_at(curves, curves.simplest)
    return f"The simplest model within one standard error of the best has {rival}."


def scored_on(curves: Curves) -> str:
    folds = curves.folds
    if folds is None:
        return counted(len(curves.splits.scored_rows(0)), "validation row")
    return "leave-one-out" if folds.leave_one_out else f"{folds.count:,} folds"


def value_text(curves: Curves, value: float) -> str:
    if curves.varied in SYMBOLS:
        return f"{SYMBOLS[curves.varied]} = {number(value)}"
    if curves.varied == "degree":
        return f"degree {exact(value)}"
    return counted(int(value), curves.varied.removesuffix("s"))


def subset_sentence(curves: Curves, position: int) -> str:
    names = ", ".join(map(quoted, curves.subsets[position]))
    search = "A stepwise search chooses" if curves.stepwise else "Of that size, the best fit has"
    return f"{search} {names}."


def search_sentence(curves: Curves) -> str:
    if curves.stepwise:
        return (
            "The search is stepwise: it adds the most helpful feature each time, and so can miss "
            "the best subset."
        )
    return "The search is exact: no other subset of a size fits the training rows better."


def why_missing(curves: Curves, score: Score, brief: bool = False) -> str | None:
    """A clause, or if `brief` a tag for a plot; None if the score has its validation cost."""
    if score.gap is None:
        return None
    clause, tag = {
        Gap.NO_MINIMUM: (curves.family.notation.no_minimum, "separated"),
        Gap.INACCURATE: ("the minimum cannot be found accurately", "inaccurate"),
        Gap.TOO_LARGE: ("the numbers are too large to represent", "too large"),
        Gap.TOO_MANY_TERMS: (f"there are more than {MAX_TERMS:,} terms", "too many terms"),
    }[score.gap]
    text = tag if brief else clause
    return f"{text} in a fold" if score.in_a_fold else text


def point_text(curves: Curves, position: int) -> str:
    score, name = curves.scores[position], _capital(value_text(curves, curves.values[position]))
    cost = measure_name(curves)
    if score.validation is None:
        return f"{name}: {why_missing(curves, score)}."
    spread = "" if score.spread is None else f" (sd between folds {_cost(score.spread)})"
    costs = (
        f"training {cost} {number(score.training)}, validation {cost} {number(score.validation)}"
    )
    return f"{name}: {costs}{spread}."


def judgement(curves: Curves, current: float | None = None) -> str:
    """`current` is the degree or λ in use. One that was not tried is not judged."""
    cost = measure_name(curves)
    if curves.best is None:
        score = curves.scores[-1 if curves.varied == "rows" else 0]
        ridge_helps = score.gap is Gap.NO_MINIMUM and not curves.subsets
        advice = " Ridge would give a best fit." if ridge_helps else ""
        return f"There is no validation {cost}: {why_missing(curves, score)}.{advice}"
    if curves.varied == "rows":
        return _learning(curves)
    at_best = _cost_at(curves, curves.best)
    if current is None or current not in curves.values:
        return f"The validation {cost} is lowest, {at_best}."
    position = list(curves.values).index(current)
    score, name = curves.scores[position], _capital(value_text(curves, current))
    name = f"The model with {name}" if curves.subsets else name
    if score.validation is None:
        why = why_missing(curves, score)
        return f"{name} has no validation {cost}: {why}. The lowest is {at_best}."
    mine = _cost(score.validation)
    if position == curves.best:
        return f"{name} fits best: its validation {cost}, {mine}, is the lowest{_caution(curves)}."
    better = curves.clearly_better(position)
    if not better:
        costs = f"its validation {cost} is {mine}, and the lowest {at_best}"
        # That ridge or another degree is no cure does not show that nothing is wrong.
        if curves.varied != "degree" or _gap(curves, score) > _WIDE_GAP * (score.training or 0.0):
            return f"Nothing tried does clearly better than {value_text(curves, current)}: {costs}."
        return f"{name} shows no clear under- or overfitting: {costs}."
    training, rival = _cost(score.training), _cost_at(curves, better[0])
    if curves.is_simpler(better[0], position):
        return (
            f"{name} overfits: its training {cost} is only {training}, but its validation {cost} "
            f"is {mine}, against {rival}."
        )
    if any(curves.is_simpler(other, position) for other in better):
        return (
            f"{name} gives mixed signs: its validation {cost} is {mine}, against {rival}, but a "
            "simpler model beats it too."
        )
    return (
        f"{name} underfits: its training {cost} is {training} and its validation {cost} {mine}, "
        f"which falls to {rival}."
    )


def gaps(curves: Curves) -> list[str]:
    """Why costs are missing, a sentence for each stretch of values."""
    reasons = [why_missing(curves, score) for score in curves.scores]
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
        several = {"degree": f"degrees {ends}", "rows": f"{ends} rows"}
        several |= {name: f"{symbol} = {ends}" for name, symbol in SYMBOLS.items()}
        several["features"] = f"{ends} features"
        if text:
            alone = len(values) == 1
            found.append((value_text(curves, values[0]) if alone else several[curves.varied], text))
    return found


def _learning(curves: Curves) -> str:
    cost = measure_name(curves)
    score, rows = curves.scores[-1], value_text(curves, curves.values[-1])
    if score.validation is None or score.training is None:
        return f"With {rows} there is no validation {cost}: {why_missing(curves, score)}."
    costs = f"validation {cost} {_cost(score.validation)}, training {_cost(score.training)}"
    gap, nearby, position = _gap(curves, score), curves.by_degree, curves.degree - 1
    better = nearby.clearly_better(position) if nearby else []
    if gap <= _NARROW_GAP * score.training and _both_falling(curves):
        return f"At {rows} the curves are close ({costs}), but more rows still lower both."
    # With endless rows the two curves would meet about halfway.
    if nearby and better and min(better) > position:
        gain = score.validation - (nearby.scores[better[0]].validation or 0.0)
        if gain > gap / 2:
            return (
                f"At {rows} it underfits, with high bias ({costs}). More rows cannot cure that, "
                f"but a more flexible model can: {_cost_at(nearby, better[0])}."
            )
    if gap <= _NARROW_GAP * score.training:
        return f"At {rows} the curves have met ({costs}), so more rows would help little."
    if better and better[0] < position and gap > _WIDE_GAP * score.training:
        return (
            f"At {rows} a wide gap remains ({costs}): it overfits, with high variance. More rows "
            "should help, and so would a lower degree."
        )
    if gap <= _chance_gap(curves) * score.training:
        return f"At {rows} the gap ({costs}) is no larger than chance gives with so few rows."
    if gap <= _WIDE_GAP * score.training:
        return f"At {rows} a small gap remains ({costs}), so more rows should help a little."
    return f"At {rows} a wide gap remains ({costs}), so more rows should help."


def _gap(curves: Curves, score: Score) -> float:
    return (score.validation or 0.0) - (score.training or 0.0) - curves.negligible


def _chance_gap(curves: Curves) -> float:
    """The standard error of the ratio of two equal costs. Folds measure both on the same rows."""
    if curves.folds is not None:
        return 0.0
    return math.sqrt(2 / len(curves.splits.data) + 2 / len(curves.splits.scored_rows(0)))


def _both_falling(curves: Curves) -> bool:
    """As under a heavy penalty, which counts for less as rows are added."""
    half = curves.scores[bisect_left(curves.values, curves.values[-1] / 2)]
    last = curves.scores[-1]
    pairs = (half.training, last.training), (half.validation, last.validation)
    return all(
        (before or 0.0) > _STILL_FALLING * (now or 0.0) + curves.negligible for before, now in pairs
    )


def _cost_at(curves: Curves, position: int) -> str:
    where = value_text(curves, curves.values[position])
    return f"{_cost(curves.scores[position].validation)} at {where}"


def _caution(curves: Curves) -> str:
    last = curves.varied == "degree" and curves.best == len(curves.values) - 1
    return ", though no higher degree was tried" if last else ""


def _cost(value: float | None) -> str:
    return number(value, 3)


def _capital(text: str) -> str:
    return text if text.startswith(("λ", "τ")) else text.capitalize()
