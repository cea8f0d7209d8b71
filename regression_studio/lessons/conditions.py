"""Goals and claims: comparisons such as `status = diverged` or `steps < 0.1 * pin1.steps`."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import get_args

from regression_studio.analysis.covariance import Errors
from regression_studio.errors import InputError
from regression_studio.families.registry import FAMILIES
from regression_studio.lessons.figures import Facts, Value, is_figure
from regression_studio.scenes.playground import Ending
from regression_studio.solvers.loop import Status
from regression_studio.solvers.registry import METHODS
from regression_studio.text.phrases import quoted

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": lambda a, b: not _equal(a, b),
    "<": operator.lt,
    ">": operator.gt,
    "=": lambda a, b: _equal(a, b),
}
_FORM = re.compile(rf"([\w.]+)({'|'.join(_COMPARISONS)})(?:([^*]+)\*)?([^*]+)")
_WORDS = {
    "status": get_args(Status),
    "ending": tuple(ending.replace(" ", "_") for ending in get_args(Ending)),
    "method": tuple(METHODS),
    "model": tuple(FAMILIES),
    "errors": get_args(Errors),
    "scaling": ("standard", "range", "none"),
}


def _equal(a: float, b: float) -> bool:
    """To six digits, since a run that has converged is only that near the minimum."""
    return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9)


@dataclass(frozen=True)
class Condition:
    figure: str
    comparison: str
    other: float | str
    """A number, a word, or another figure's name."""
    factor: float = 1.0

    def holds(self, facts: Facts) -> bool:
        """A comparison with a figure that the run lacks does not hold."""
        left = facts.value(self.figure)
        right: Value = self.other
        if isinstance(right, str) and is_figure(right):
            right = facts.value(right)
        if left is None or right is None:
            return False
        if isinstance(left, str) or isinstance(right, str):
            return (left == right) == (self.comparison == "=")
        return _COMPARISONS[self.comparison](left, self.factor * right)


def all_hold(conditions: Iterable[str], facts: Facts) -> bool:
    return all(parse(text).holds(facts) for text in conditions)


def parse(text: str) -> Condition:
    match = _FORM.fullmatch("".join(text.split()))
    if match is None:
        raise InputError(f"{quoted(text)} is not a comparison like “steps < 20”.")
    figure, comparison, factor, other = match.groups()
    if not is_figure(figure):
        raise InputError(f"In {quoted(text)}, there is no figure called {quoted(figure)}.")
    if words := _WORDS.get(figure.rpartition(".")[2]):
        if comparison not in ("=", "!=") or factor or other not in words:
            choices = ", ".join(words)
            raise InputError(f"In {quoted(text)}, use = or != with one of: {choices}.")
        return Condition(figure, comparison, other)
    right = other if is_figure(other) else _number(other, text)
    return Condition(figure, comparison, right, _number(factor or "1", text))


def _number(word: str, text: str) -> float:
    try:
        return float(word)
    except ValueError:
        message = f"In {quoted(text)}, {quoted(word)} is neither a number nor a figure."
        raise InputError(message) from None
