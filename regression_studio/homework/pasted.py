"""Reads θ or a cost history as numpy, Octave, MATLAB, R or a student's own loop prints it."""

import re
from dataclasses import replace

import numpy as np

from regression_studio.errors import InputError
from regression_studio.homework.printed import Printed
from regression_studio.progress import checkpoint

MAX_CHARACTERS = 1_000_000
_OVERFLOWING = 1e280  # as good as infinite: the solvers stop soon after

_VALUE = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?|nan|inf(?:inity)?)"
_NUMBER = re.compile(rf"(?<![\w.^]){_VALUE}(?![\w^]|\.\d)")
_FACTOR = re.compile(r"\b1(?:\.0*)?e([-+]\d{1,2}|[-+]0\d\d) *\*")
_GAP = re.compile(r"\.{3,}|…")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+\.\d")
_STEP_WORD = r"(?:iterations?|iters?|it|i|epochs?|steps?)"
_COST_WORD = r"(?:cost|loss|j|mse|error)"
_STEP = re.compile(
    rf"\b{_STEP_WORD}\b[ :=#\[]*(\d+)(?![\d.]\d)(?: ?(?:/|of) ?\d+)?"
    rf"|(?<![\d.])(\d+) {_STEP_WORD}\b"
    rf"|\b(?:j|cost|loss)\w*[\[(](\d+)[\])]"
)
_LABELLED_COST = re.compile(rf"\b{_COST_WORD}\b[^\d\n,;]{{0,60}}?({_NUMBER.pattern})")
_INTERCEPT = re.compile(rf"\b(?:b|bias|intercept)(?:_[a-z]*)?\)?[ :=\[]+({_NUMBER.pattern})")
_CLUTTER = re.compile(
    "|".join(
        (
            r"^ *(?:>>|octave:\d+>|in \[\d+\]:|> )[^\n]*",  # the command that was typed
            r"^ *out ?\[\d+\]:",
            r"^ *\[\d+,?\](?= +[-+\d.ni])|\[,\d+\]",  # R's positions
            r"\bcolumns? \d+(?: (?:through|and) \d+)?",
            r"\bshape ?= ?\([\d, ]*\)|\b(?:length|name): \d+|\b\d+ ?[x×] ?\d+\b",
            rf"\b(?:alpha|α|lambda|λ|lr|learning rate|m) ?[=:] ?{_VALUE}",
            r"\b(?:theta|θ|w|beta) ?(?:[\[(]\d+(?:, ?\d+)?[\])]|_?\{\d+\}| \d+)(?= ?[=:])",
            r"\bpoly\([^)\n]{0,60}\)\d+",
        )
    ),
    re.MULTILINE,
)


def read_theta(text: str) -> Printed:
    """θ, with a value labelled as the intercept put first."""
    body = _LABELLED_COST.sub(" ", _STEP.sub(" ", _tidy(text, "θ", lone_comma_splits=True)))
    lines = _numbers_by_line(_INTERCEPT.sub(" ", body))
    if _are_numbered(lines) and [line[0] for line in lines[:2]] in (["0", "1"], ["1", "2"]):
        lines = [line[1:] for line in lines]
    tokens = _INTERCEPT.findall(body) + [token for line in lines for token in line]
    if _finite_count(tokens) < len(tokens):
        raise InputError(
            "Your θ holds NaN or infinity, so your descent diverged. Paste its cost history "
            "instead: the first few values can show why."
        )
    return _printed(tokens, text, "θ", sized_by=tokens)


def read_costs(text: str) -> Printed:
    """A cost history or a single cost, up to the first NaN or infinity."""
    body = _tidy(text, "cost history", lone_comma_splits=False)
    rows = _labelled_rows(body) or _numbered_rows(body)
    tokens = [cost for _, cost in rows] or _NUMBER.findall(_GAP.sub(" ", _STEP.sub(" ", body)))
    count = _finite_count(tokens)
    if tokens and not count:
        raise InputError("Your first cost is NaN or infinite, so there is nothing to compare.")
    printed = _printed(tokens[:count], text, "cost history", sized_by=tokens[:1])
    if rows:
        return replace(printed, steps=np.array([min(step, 10**9) for step, _ in rows[:count]]))
    head, *rest = _GAP.split(body, maxsplit=1)
    before = len(_NUMBER.findall(head))
    return replace(printed, gap=before) if rest and before < count else printed


def _tidy(text: str, what: str, lone_comma_splits: bool) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"Your {what} is longer than {MAX_CHARACTERS:,} characters, which is the limit. "
            "Paste its first few hundred lines."
        )
    text = re.sub(r"[^\S\n]+", " ", text.lower().replace("−", "-").replace("–", "-"))
    text = _CLUTTER.sub(" ", _FACTOR.sub(" ", text))
    inner_commas = len(re.findall(r"\d,\d", text))
    if inner_commas == sum(group.count(",") for group in _THOUSANDS.findall(text)):
        return re.sub(r"(?<=\d),(?=\d)", "", text)
    is_list = re.search(r"\.\d|,\d+,[-\d]", text) or (
        lone_comma_splits and len(_NUMBER.findall(text)) == 2
    )
    return text if is_list else re.sub(r"(?<=\d),(?=\d)", ".", text)


def _numbers_by_line(body: str) -> list[list[str]]:
    return [found for line in body.splitlines() if (found := _NUMBER.findall(line))]


def _are_numbered(lines: list[list[str]]) -> bool:
    """Whether each line begins with a whole number that rises, as an index does."""
    if len(lines) < 2 or not all(len(line) > 1 and line[0].isdecimal() for line in lines):
        return False
    return bool((np.diff([float(line[0]) for line in lines]) > 0).all())


def _numbered_rows(body: str) -> list[tuple[int, str]]:
    lines = _numbers_by_line(body)
    return [(int(line[0][:10]), line[1]) for line in lines] if _are_numbered(lines) else []


def _labelled_rows(body: str) -> list[tuple[int, str]]:
    """From lines such as "Iteration 100: cost 5.48, w = 0.8"."""
    rows = []
    for position, line in enumerate(body.splitlines()):
        if position % 1000 == 0:
            checkpoint("Reading your numbers")
        if step := _STEP.search(line):
            rest = _STEP.sub(" ", line)
            if costs := _LABELLED_COST.findall(rest) or _NUMBER.findall(rest):
                rows.append((int("".join(filter(None, step.groups()))[:10]), costs[0]))
    # One labelled line above many numbers is a heading.
    return [] if len(rows) == 1 and len(_NUMBER.findall(body)) > 3 else rows


def _finite_count(tokens: list[str]) -> int:
    return next((i for i, t in enumerate(tokens) if not abs(float(t)) < _OVERFLOWING), len(tokens))


def _printed(tokens: list[str], text: str, what: str, sized_by: list[str]) -> Printed:
    if not tokens:
        raise InputError(f"There are no numbers in your {what}. Paste what your program printed.")
    factor = _FACTOR.search(text.lower())
    single = "float32" in text or "tensor(" in text
    size = max(abs(float(token)) for token in sized_by)
    return Printed.of(tokens, float(f"1e{factor[1]}") if factor else 1.0, single, size)
