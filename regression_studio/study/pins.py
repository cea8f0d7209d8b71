"""Pins, and new lists of them: with one more, with a race of methods, or with a ladder of α."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from regression_studio.arrays import rounded
from regression_studio.equations.equation import sides
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import tokens
from regression_studio.expressions.writing import as_text
from regression_studio.families.linear import LINEAR
from regression_studio.families.registry import family_named
from regression_studio.solvers.registry import METHODS, method_named
from regression_studio.study.run import Run
from regression_studio.study.settings import DEFAULT_TOLERANCE, Settings
from regression_studio.study.study import Study
from regression_studio.text.phrases import shorten


@dataclass(frozen=True)
class Pin:
    name: str
    study: Study
    colour: int


Pinned = tuple[Pin, ...]

RACERS = ("gd", "normal", "newton", "lm")
LADDER_STEPS = 50
# Places in the theme's series. Those that resemble the data and the minimum come last.
_COLOURS = (5, 2, 4, 3, 6, 7, 1, 0)
# Multiples of the largest stable α. A cost that is not quadratic bears far more than its safe α.
# The top rung is only just unstable, so that its cost climbs slowly enough to be seen.
_QUADRATIC_RUNGS = (0.01, 0.03, 0.1, 0.3, 1.02)
_OTHER_RUNGS = (0.1, 0.3, 1.0, 3.0, 10.0)


def with_pin(pins: Pinned, run: Run) -> Pinned:
    """`pins` and this run, named after what sets it apart."""
    if twin := next((pin for pin in pins if pin.study == run.study), None):
        raise InputError(f"This run is already pinned, as “{twin.name}”.")
    taken = {pin.name.partition(":")[0] for pin in pins}
    title = next(title for n in count(1) if (title := f"Run {n}") not in taken)
    return _added(pins, [(f"{title}: {_description(run)}", run.study)])


def race(study: Study, pins: Pinned = (), methods: Sequence[str] = RACERS) -> Pinned:
    """Each method that applies, from the same start, in place of any earlier race or ladder."""
    chosen = study.chosen
    entries = [
        (
            method_named(name).label,
            study.with_settings(
                method=name,
                alpha=chosen.alpha if name == chosen.method else None,
                iterations=chosen.iterations or Settings().iterations,
                tolerance=chosen.tolerance or DEFAULT_TOLERANCE,
            ),
        )
        for name in methods
        if not method_named(name).refusal(family_named(chosen.model), chosen.lasso)
    ]
    return _with_trials(pins, entries)


def ladder(run: Run, pins: Pinned = ()) -> Pinned:
    """Descent at rates about ×3 apart, up to an unstable one, in place of any earlier trial."""
    method = run.method if run.method.stability else METHODS["gd"]
    limit = (method.stability or 0.0) / run.problem.curvature.steepest
    if not limit:
        raise InputError("Descent cannot work with these terms unscaled. Turn feature scaling on.")
    rungs = _QUADRATIC_RUNGS if run.family.quadratic else _OTHER_RUNGS
    descent = run.study.with_settings(method=method.name, iterations=LADDER_STEPS)
    studies = [descent.with_settings(alpha=_rounded(limit * rung, limit)) for rung in rungs]
    return _with_trials(pins, [(_rung_name(study), study) for study in studies])


def _rounded(alpha: float, limit: float) -> float:
    """To one digit, or near the limit to three, which keeps it on its own side."""
    return rounded(alpha, 3 if 0.5 < alpha / limit < 2 else 1)


def _rung_name(study: Study) -> str:
    return f"α = {study.settings.alpha or 0:g}"


def _with_trials(pins: Pinned, entries: Sequence[tuple[str, Study]]) -> Pinned:
    """A racer or a rung that has been renamed counts as the user's own, and stays."""

    def is_trial(pin: Pin) -> bool:
        method = METHODS.get(pin.study.settings.method or "")
        return method is not None and pin.name in (method.label, _rung_name(pin.study))

    return _added(tuple(pin for pin in pins if not is_trial(pin)), entries, pins)


def _added(pins: Pinned, entries: Sequence[tuple[str, Study]], before: Pinned = ()) -> Pinned:
    """An entry that was among the pins `before` keeps its colour."""
    excess = len(pins) + len(entries) - len(_COLOURS)
    if excess > 0:
        raise InputError(
            f"At most {len(_COLOURS)} runs can be pinned, each in its own colour. "
            f"Remove {excess} in the Runs view first."
        )
    kept = {pin.name: pin.colour for pin in before if pin.name in dict(entries)}
    taken = {*kept.values(), *(pin.colour for pin in pins)}
    free = (colour for colour in _COLOURS if colour not in taken)
    return *pins, *(
        Pin(name, study, kept[name] if name in kept else next(free)) for name, study in entries
    )


def _description(run: Run) -> str:
    settings = run.settings
    by_hand = run.method.iterative and not settings.iterations
    terms = _terms(run)
    method = "" if terms and not run.method.iterative else run.method.label
    family, bandwidth = run.family, run.family.bandwidth
    is_usual = family is LINEAR or family.predicts_class or not family.has_terms
    parts = [
        "" if is_usual else family.label,
        f"τ = {bandwidth:.3g}" if bandwidth else "",
        terms,
        "by hand" if by_hand else method,
        f"α = {run.alpha:.3g}" if run.alpha and not by_hand else "",
        f"degree {settings.degree}" if settings.degree > 1 and not terms else "",
        f"λ = {settings.ridge:.3g}" if settings.ridge else "",
        f"λ₁ = {settings.lasso:.3g}" if settings.lasso else "",
        "unscaled" if settings.scaling == "none" and run.family.has_terms else "",
    ]
    return ", ".join(filter(None, parts))


def _terms(run: Run) -> str:
    """The right side, where models are likelier to be compared than rates."""
    settings = run.settings
    had_choice = (
        len(run.study.table.names) > 2 and settings.degree == 1 and not run.method.uses_alpha
    )
    if settings.equation and not run.method.uses_alpha:
        return shorten(as_text(sides(settings.equation)[1]))
    if not run.family.has_terms or not (settings.formula or had_choice):
        return ""
    text = run.selection.formula_text(settings)
    start = next(token.span[1] for token in tokens(text) if token.text == "~")
    return shorten(text[start:])
