"""How a new example is scaled and predicted, line by line."""

from dataclasses import dataclass

from regression_studio.design.terms import degree_of
from regression_studio.explain.equation import left_side, term_text, weighted_sum
from regression_studio.explain.rounding import shown_theta
from regression_studio.explain.typed_equation import worked_example
from regression_studio.families.family import written
from regression_studio.study.prediction import Prediction
from regression_studio.study.run import Frame, Run
from regression_studio.text.letters import THETA, Letters, in_words
from regression_studio.text.numbers import number, subscript, superscript
from regression_studio.text.phrases import counted, listed

UNDETERMINED = (
    "This extrapolates: the data cannot determine it, and equally good fits disagree here."
)
_DIGITS = 5
_CENTRED = 1e-14  # a mean this far below the spread is rounding
_MOST_LINES = 12


@dataclass(frozen=True)
class StoredScaling:
    """One of the solver's columns: x = (`of` - mean) / spread."""

    symbol: str
    of: str
    """The term itself, or a product of earlier x's when powers are taken of scaled columns."""
    mean: float
    spread: float


def stored_scaling(run: Run, most: int | None = None) -> list[StoredScaling]:
    """An entry for each term, or the first `most`; the intercept's has mean 0 and spread 1."""
    design, scaling = run.problem.design, run.problem.scaling
    entries = []
    for j, term in enumerate(design.terms.products[:most]):
        of = term_text(design, term) or "1"
        mean, spread = scaling.means[j], scaling.spreads[j]
        if scaling.scales_columns_first and degree_of(term) == 1:
            mean, spread = scaling.centres[term[0][0]], scaling.scales[term[0][0]]
        elif scaling.scales_columns_first and term:
            of = " ".join(f"x{subscript(v + 1)}{superscript(k) * (k > 1)}" for v, k in term)
        mean = 0.0 if abs(mean) < _CENTRED * spread and scaling.kind != "none" else mean
        symbol = f"x{subscript(j + (not design.intercept))}"
        entries.append(StoredScaling(symbol, of, mean, spread))
    return entries


def working(frame: Frame, prediction: Prediction, letters: Letters = THETA) -> list[str]:
    """x₁ = (size − μ) / σ = (1,650 − 2,000.7) / 794.7 = −0.44127, and so on to the answer."""
    run, rows = frame.run, prediction.rows
    if equation := run.selection.equation:
        worked = worked_example(frame, equation, rows, _DIGITS)
        return [f"{left_side(run)} = {worked} = {_show(frame.score(rows)[0])}"]
    design, scaling = run.problem.design, run.problem.scaling
    scaled = scaling.matrix(rows)[0]
    first_stage = scaling.powers.matrix(rows)[0]
    first_stage[list(design.terms.linear.values())] = rows.values()[0, list(design.terms.linear)]
    spread = "σ" if scaling.kind == "standard" else "range"
    lines = []
    for j, entry in list(enumerate(stored_scaling(run, _MOST_LINES)))[design.intercept :]:
        value, mean, size = (_show(v) for v in (first_stage[j], entry.mean, entry.spread))
        if scaling.kind == "none":
            steps = entry.of
        elif scaling.is_centred:
            steps = f"({entry.of} − μ) / {spread} = ({value} − {_bracket(mean)}) / {size}"
        else:
            steps = f"{entry.of} / {spread} = {value} / {size}"
        lines.append(f"{entry.symbol} = {steps} = {_show(scaled[j])}")
    factors = [_bracket(_show(x)) if t else "" for x, t in zip(scaled, design.terms, strict=True)]
    rest = " + …" if design.term_count > _MOST_LINES else ""
    thetas = shown_theta(frame).reshape(run.family.score_count, -1)[:, :_MOST_LINES].tolist()
    totals = [weighted_sum(zip(own, factors, strict=False), _show) + rest for own in thetas]
    if prediction.probabilities:
        each = zip(run.family.score_names, totals, frame.score(rows)[:, 0], strict=True)
        lines += [f"z({name}) = {total} = {_show(score)}" for name, total, score in each]
        shares = "; ".join(map(_show, prediction.probabilities))
        return [*lines, f"{left_side(run)} = exp(z) / Σ exp(z) = {shares}"]
    (total,) = totals
    mean = written(run.family.notation.mean.plain.replace("-(§)", "-§").replace("-", "−"), "z")
    dot = in_words("θᵀx", letters, design.intercept)
    if mean == "z":
        return [*lines, f"{left_side(run)} = {dot} = {total} = {_show(prediction.value)}"]
    score = _show(frame.score(rows)[0])
    return [
        *lines,
        f"z = {dot} = {total} = {score}",
        f"{left_side(run)} = {mean} = {_show(prediction.value)}",
    ]


def remarks(prediction: Prediction) -> list[str]:
    """What to say beside a predicted value."""
    sentences = []
    if outside := prediction.outside:
        verb = "is" if len(outside) == 1 else "are"
        sentences.append(f"This extrapolates: {listed(outside)} {verb} outside the fitted range.")
    if prediction.undetermined:
        sentences.append(UNDETERMINED)
    return sentences


def undetermined_rows(count: int) -> str:
    rows = counted(count, "row")
    return f"The data cannot determine the prediction for {rows}: equally good fits disagree there."


def _show(value: float) -> str:
    return number(float(value), _DIGITS)


def _bracket(text: str) -> str:
    return f"({text})" if text.startswith("−") else text
