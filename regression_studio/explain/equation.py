"""The fitted equation in the columns' own names and units."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.design import Design
from regression_studio.design.terms import Term
from regression_studio.explain.rounding import shown_coefficients
from regression_studio.explain.typed_equation import fitted_latex, fitted_text
from regression_studio.families.family import written
from regression_studio.study.run import Frame, Run
from regression_studio.text.latex import latex_text
from regression_studio.text.letters import THETA, WB, Letters, parameter_name
from regression_studio.text.numbers import exact, latex_number, number, subscript, superscript

SHOWN_DIGITS = 4
UNWRITABLE = "The equation cannot be written in these units: a coefficient is out of range."

_UNNAMED = re.compile(r"\bcolumn \d+\b")
_SYMBOL = re.compile("y|x[₀-₉]+")
_OPERATORS = "-+*/×^²³"


def letters_for(run: Run, wanted: Letters) -> Letters:
    """w and b are for one score. With one for each class, or an equation, they are θ and h."""
    return wanted if run.family.has_terms and not run.family.scores_each_class else THETA


def theta_names(run: Run, letters: Letters = THETA) -> list[str]:
    """θ₀, θ₁, … or b, w₁, …, starting from the second when there is no intercept.

    Where each class has its own, its number stands above, as in θ₀⁽¹⁾. An equation's have names.
    """
    if equation := run.selection.equation:
        return list(equation.curve.parameters)
    design, letters = run.problem.design, letters_for(run, letters)
    names = [parameter_name(j + (not design.intercept), letters) for j in range(design.term_count)]
    marks = [f"⁽{superscript(k)}⁾" for k, _ in enumerate(run.family.score_names, 1)]
    return [name + mark for mark in marks or [""] for name in names]


def theta_terms(run: Run) -> list[str]:
    """What each θ multiplies, after its class if each has its own."""
    design, scores = run.problem.design, run.family.score_names
    names = [term_text(design, term) or "intercept" for term in design.terms]
    return [f"{score}: {name}" for score in scores for name in names] or names


def left_side(run: Run) -> str:
    """What the model predicts."""
    selection = run.selection
    if selection.classes is None:
        return selection.target.name
    classes = ", ".join(run.family.score_names) or selection.classes[1]
    return f"P({selection.target.name} = {classes})"


def _symbols(run: Run) -> dict[str, str]:
    """y, x₁, x₂, … for the columns of a table that has no header; else nothing."""
    names = run.study.table.names
    if not all(map(_UNNAMED.fullmatch, names)):
        return {}
    target = run.selection.target.name
    used = _UNNAMED.findall(" ".join(variable.name for variable in run.problem.design.variables))
    features = dict.fromkeys(name for name in used if name in names and name != target)
    symbols = {name: f"x{subscript(j)}" for j, name in enumerate(features, 1)}
    return symbols | {target: "y"} if target in names else symbols


def formula_names(run: Run) -> tuple[str, list[str]]:
    """What a formula calls its left side, and each variable."""
    names = [left_side(run), *(variable.name for variable in run.problem.design.variables)]
    if symbols := _symbols(run):
        names = [_UNNAMED.sub(lambda found: symbols.get(found[0], found[0]), n) for n in names]
    return names[0], names[1:]


def _has_operator(name: str) -> bool:
    """Outside all brackets: exp(-z) needs none of its own, and nor does speed (m/s)."""
    depths = accumulate((letter == "(") - (letter == ")") for letter in name)
    return any(letter in _OPERATORS and d <= 0 for letter, d in zip(name, depths, strict=True))


def term_text(design: Design, term: Term, names: Sequence[str] | None = None) -> str:
    """size², or size × floors. Empty for the intercept. `names` replace those of the variables."""
    factors = []
    for j, power in term:
        variable = design.variables[j]
        name = names[j] if names else variable.name
        column = name if variable.level is None else variable.column
        if (power > 1 or len(term) > 1) and _has_operator(column):
            name = f"({name})"
        factors.append(name + (superscript(power) if power > 1 else ""))
    return " × ".join(factors)


def weighted_sum(
    parts: Iterable[tuple[float, str]],
    write: Callable[[float], str],
    times: str = " × ",
    minus: str = "−",
) -> str:
    """a + b × x − c × y, from pairs of a weight and what it multiplies (or nothing)."""
    text = ""
    for weight, name in parts:
        sign = (f" {minus} " if weight < 0 else " + ") if text else minus * (weight < 0)
        text += sign + write(abs(weight)) + (times + name if name else "")
    return text or "0"


def equation_text(
    frame: Frame, digits: int | None = SHOWN_DIGITS, most_terms: int = 0, letters: Letters = THETA
) -> str:
    """With `digits` None, at full precision and in plain ASCII notation, for copying.

    `most_terms`, if given, elides the rest. Anything but the best fit needs its `caveat` too.
    """
    design = frame.run.problem.design
    values = frame.coefficients if digits is None else shown_coefficients(frame)
    if not np.isfinite(values).all():
        return UNWRITABLE
    if equation := frame.run.selection.equation:
        return fitted_text(equation, values, digits)
    terms: Sequence[Term] = design.terms.products
    if digits is not None and frame.run.settings.lasso and frame.is_answer:
        values, terms = _without_dropped(values, terms)
    mean, rest = frame.run.family.notation.mean, " + …" * (0 < most_terms < len(terms))
    terms = terms[: most_terms or None]
    if offset := frame.run.selection.encoder.offset:
        rest += f" + {offset}"
    if digits is None:
        names = [name * bool(term) for term, name in zip(terms, design.terms.names, strict=False)]
        right = _each_score(
            frame.run,
            values,
            lambda own: weighted_sum(zip(own, names, strict=False), exact, " * ", "-") + rest,
            ", ",
        )
        return f"{left_side(frame.run)} = {written(mean.plain, right)}"
    left, factors = formula_names(frame.run)

    def shown(own: list[float]) -> str:
        parts = [(v, term_text(design, t, factors)) for v, t in zip(own, terms, strict=False)]
        if letters == WB and design.intercept and len(terms) == len(own):
            parts.append(parts.pop(0))  # w·x + b
        return weighted_sum(parts, lambda value: number(value, digits)) + rest

    return f"{left} = {written(mean.shown, _each_score(frame.run, values, shown, ';  '))}"


def _without_dropped(values: Floats, terms: Sequence[Term]) -> tuple[Floats, Sequence[Term]]:
    """The intercept stays, and any term that some score still has."""
    by_score = values.reshape(-1, len(terms))
    kept = [j for j, term in enumerate(terms) if not term or by_score[:, j].any()]
    return by_score[:, kept].ravel(), [terms[j] for j in kept]


def _each_score(run: Run, values: Floats, write: Callable[[list[float]], str], between: str) -> str:
    """Of several, the first is 0, since the others are measured against it."""
    scores = map(write, values.reshape(run.problem.free_scores, -1).tolist())
    return between.join([*["0"] * run.family.scores_each_class, *scores])


def equation_latex(frame: Frame, digits: int = SHOWN_DIGITS) -> str:
    """A name that pdflatex cannot set becomes a symbol, explained in a comment line above."""
    design, values = frame.run.problem.design, shown_coefficients(frame)
    if not np.isfinite(values).all():
        return rf"\text{{{UNWRITABLE}}}"
    if equation := frame.run.selection.equation:
        return fitted_latex(equation, values, digits)
    names = {"y": left_side(frame.run)}
    names |= {f"x_{{{j}}}": variable.name for j, variable in enumerate(design.variables, 1)}
    left, factors = formula_names(frame.run)
    latexes = {
        symbol: None if _SYMBOL.fullmatch(shown) and shown != name else latex_text(shown)
        for (symbol, name), shown in zip(names.items(), [left, *factors], strict=True)
    }
    key = "".join(f"% {s} is {names[s]!r}\n" for s in names if not latexes[s])
    left, *factors = (latex or symbol for symbol, latex in latexes.items())

    def raised(j: int, power: int) -> str:
        base = f"({factors[j]})" if "{}^" in factors[j] else factors[j]
        return f"{base}^{{{power}}}" if power > 1 else factors[j]

    terms = [r" \cdot ".join(raised(*factor) for factor in term) for term in design.terms]

    def score(own: list[float]) -> str:
        parts = zip(own, terms, strict=True)
        return weighted_sum(parts, lambda value: latex_number(value, digits), r" \cdot ", "-")

    right = _each_score(frame.run, values, score, r" \\ ")
    if offset := frame.run.selection.encoder.offset:
        right += " + " + (latex_text(offset) or r"\text{offset}")
    right = written(frame.run.family.notation.mean.latex, right)
    return f"{key}{left} = {right}"


def caveat(frame: Frame) -> str | None:
    """What must be said beside an equation, prediction or export that is not the best fit."""
    run = frame.run
    if frame.is_answer:
        return None
    if run.problem.separation:
        return f"Not a best fit: {run.family.notation.no_minimum}, so none exists."
    if frame.step < 0:
        return "Not the best fit: these θ were set by hand."
    if not run.finished or frame.step < run.last_step:
        return f"Not the best fit: this is step {frame.step:,} of the run."
    if run.status == "diverged":
        return "Not a fit: the run diverged."
    if run.status == "local_minimum":
        return "Not the best fit: this is a local minimum, and a lower one is known."
    return "Not the best fit: the run stopped short of the minimum."


def digits_needed(frame: Frame) -> int:
    """Significant digits at which a copied equation still predicts to 1% of the target's spread.

    Past 17, not even full precision does.
    """
    design = frame.run.problem.design
    rows = design.data.rows
    with np.errstate(all="ignore"):
        terms = abs(design.basis.raw.matrix(rows, rows.evenly(50)))
        largest = float((abs(frame.coefficients).reshape(-1, 1, design.term_count) * terms).max())
    spread = math.sqrt(design.reduction.total_squares / design.data.total_weight)
    ratio = largest / (spread or largest or 1.0 if not frame.run.family.has_link else 1.0)
    return 18 if not math.isfinite(ratio) else math.ceil(math.log10(max(ratio, 1e-3) * 100))
