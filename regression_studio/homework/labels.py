"""Puts printed parameters in the model's order, by the labels that stand beside them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from regression_studio.homework.printed import NUMBER, Order

# A label's place among the parameters. A numbered one, such as θ₁, has its number.
_INTERCEPT, _SLOPES, _WHOLE, _NO_LABEL = -1.0, 1e9, 2e9, math.inf

_SUFFIX = r"(?:_[a-z]{0,20}){0,3}"  # w_final, intercept_
_NUMBERED = (
    r"(?:theta|θ|beta|β|weight|w|b)"
    r"(?:_?(?P<a>\d{1,4})| ?[\[({_]+(?P<b>\d{1,4})(?:, ?\d+)?[\])}](?= ?[=:])"
    r"| (?P<c>\d{1,4})(?= ?[=:]))"
)
_USUAL = (
    rf"{_NUMBERED}"
    r"|(?P<intercept>b|bias|intercept|const|constant|offset|c(?= ?[=:] ?[-+\d]))"
    r"|(?P<slopes>w|weights?|slopes?|coefs?|coefficients?|m(?=, ?[bc]\b| ?[=:] ?[-+\d]))"
    r"|(?P<whole>thetas?|θ|betas?|β|params?|parameters?)"
)
_TRAILING = re.compile(rf"({NUMBER}) \((slope|intercept|bias|weight|w|b)\)")
_TERM = r"(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?)"
_TIMES_X = r" ?[*·×]? ?x(?![\w^])"
_LINE = re.compile(
    rf"= ?(?P<w>-?{_TERM}){_TIMES_X} ?(?P<b>[-+][-+ ]*{_TERM})"
    rf"|= ?(?P<b2>-?{_TERM}) ?(?P<w2>[-+][-+ ]*{_TERM}){_TIMES_X}"
)
WRAPPERS = r"np|array|matrix|tensor|float\d*|dtype|torch|requires_grad|true|and"
"""Words that may stand among the numbers of one printed value."""


@dataclass
class _Group:
    """A run of numbers, and the labels ahead of it."""

    places: list[float] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)

    def placed(self) -> list[tuple[float, str]]:
        places = [place for place in self.places if place != _WHOLE] or self.places or [_NO_LABEL]
        if places[-1] in places[:-1]:  # "w and b: w = …"
            places = places[-1:]
        spare = len(self.numbers) - len(places)
        if _SLOPES in places and len(places) - places.count(_INTERCEPT) > 1:
            places, spare = [place for place in places if place != _SLOPES], spare + 1
        if spare > 0 and _SLOPES in places:
            at = places.index(_SLOPES)
            places = [*places[:at], *[_SLOPES] * spare, *places[at:]]
        elif spare:
            places = places[-1:] * len(self.numbers)
        return list(zip(places, self.numbers, strict=True))


class Labels:
    """The usual names for parameters, and those of one model. Text must be in lower case."""

    def __init__(self, names: Sequence[str] = (), are_terms: bool = True) -> None:
        self.count, self._are_terms = len(names), are_terms
        self._own = {normalize("NFKC", name).lower(): float(i) for i, name in enumerate(names)}
        own = "|".join(map(re.escape, sorted(self._own, key=len, reverse=True))) or "(?!)"
        own = rf"(?P<own>{own})"
        # An equation's b is its own; a column called b is less likely meant than the intercept.
        either = f"{_USUAL}|{own}" if are_terms else f"{own}|{_USUAL}"
        label = rf"(?<![^\W_])(?<!dj_)(?:{either}){_SUFFIX}(?![\w^]|['’][a-z])"
        self._token = re.compile(rf"(?P<number>{NUMBER})|{label}|(?:{WRAPPERS})\b|(?P<word>\w+)")
        self._label = re.compile(label)
        self._assignment = re.compile(
            rf"{label}(?:[^\d\n]{{0,60}}[=:\n]|\W*(?:is|are|of)?)(?:\W|{WRAPPERS})"
            rf"{{0,40}}?{NUMBER}"
        )

    def assigned_in(self, text: str) -> set[float]:
        """The places of the labels, if the text gives any of them a value."""
        text = _spelled_out(text)
        if not self._assignment.search(text):
            return set()
        return {self._place(label) for label in self._label.finditer(text)}

    def runs(self, text: str) -> list[list[str]]:
        """The numbers that stand together."""
        return [group.numbers for group in self._groups(text)]

    def in_order(self, text: str) -> tuple[list[str], Order]:
        groups = self._groups(_spelled_out(text))
        if self._are_terms and re.search(r"\ba ?[=:,]", text):  # y = a + bx, or y = ax + b
            groups = [
                _Group([place for place in group.places if place != _INTERCEPT], group.numbers)
                if not re.search(r"intercept|bias|slope|\bw\b", text)
                else group
                for group in groups
            ]
        placed = self._without_extras([group.placed() for group in groups])
        places = [place for place, _ in placed]
        if _SLOPES in places and places.count(_NO_LABEL) == 1 and _INTERCEPT not in places:
            placed = [(_INTERCEPT if place == _NO_LABEL else place, n) for place, n in placed]
        placed.sort(key=lambda each: each[0])
        first = placed[0][0] if placed else _NO_LABEL
        order = Order.LABELLED if first < _SLOPES else Order.THETA if first == _WHOLE else Order.ANY
        return [number for _, number in placed], order

    def _without_extras(self, groups: list[list[tuple[float, str]]]) -> list[tuple[float, str]]:
        """Leaves out other figures, and the other columns of a table, if the rest is all of θ."""
        every = [each for group in groups for each in group]
        labelled = [each for each in every if each[0] != _NO_LABEL]
        leading = [group[0] for group in groups if group[0][0] < _SLOPES]
        return next((some for some in (labelled, leading) if 0 < len(some) == self.count), every)

    def _groups(self, text: str) -> list[_Group]:
        groups = [_Group()]
        for token in self._token.finditer(text):
            if token["number"]:
                groups[-1].numbers.append(token["number"])
            elif token.lastgroup:
                if groups[-1].numbers:
                    groups.append(_Group())
                if not token["word"]:
                    groups[-1].places.append(self._place(token))
        return [group for group in groups if group.numbers]

    def _place(self, label: re.Match[str]) -> float:
        if label["own"]:
            return self._own[label["own"]]
        if number := label["a"] or label["b"] or label["c"]:
            return float(number)
        return _INTERCEPT if label["intercept"] else _SLOPES if label["slopes"] else _WHOLE


def _spelled_out(text: str) -> str:
    """With "1.2 (slope)" and "y = 1.2x - 3" written as labels ahead of their values."""

    def signed(term: str) -> str:
        digits = term.lstrip("+- ")
        return "-" * (term.removesuffix(digits).count("-") % 2) + digits

    def labelled(line: re.Match[str]) -> str:
        slope, intercept = signed(line["w"] or line["w2"]), signed(line["b"] or line["b2"])
        return f" slope = {slope} intercept = {intercept} "

    return _LINE.sub(labelled, _TRAILING.sub(r" \2 = \1", text))
