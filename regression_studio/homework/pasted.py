"""Reads θ or a cost history as numpy, Octave, MATLAB, R or a student's own loop prints it."""

import re
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from regression_studio.errors import InputError
from regression_studio.homework.labels import Labels
from regression_studio.homework.printed import NUMBER, VALUE, Printed
from regression_studio.progress import checkpoint

MAX_CHARACTERS = 1_000_000
_OVERFLOWING = 1e280  # as good as infinite: the solvers stop soon after

_NUMBER = re.compile(NUMBER)
_FACTOR = re.compile(r"\b1(?:\.0*)?e([-+]\d{1,2}|[-+]0\d\d) *\*")
_GAP = re.compile(r"\.{3,}|…")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+\.\d")
_ONE_VALUE = re.compile(r"^[^,]*\b(?:w|b|slope|intercept|(?:theta|θ)_?\d) ?[=:]")
_STEP_WORD = r"(?:iterations?|iters?|it|i|epochs?|steps?)"
_COST_WORD = r"(?:cost|loss|j|mse|error)"
_STEP = re.compile(
    rf"\b{_STEP_WORD}\b[ :=#\[]*(\d+)(?![\d.]\d)(?: ?(?:/|of) ?\d+)?"
    rf"|(?<![\d.])(\d+) {_STEP_WORD}\b"
    rf"|\b(?:j|cost|loss)\w*[\[(](\d+)[\])]"
)
_LABELLED_COST = re.compile(rf"\b{_COST_WORD}\b[^\d\n,;]{{0,60}}?({_NUMBER.pattern})")
_HEADING_NUMBER = re.compile(
    r"\b((?:exercise|ex|part|question|problem|task|run) ?)\d[\d.]*(?= ?[:)])"
)
_CLUTTER = re.compile(
    "|".join(
        (
            r"^ *(?:>>|octave:\d+>|in \[\d+\]:|> )[^\n]*",  # the command that was typed
            r"^ *out ?\[\d+\]:",
            r"^ *\[\d+,?\](?= +[-+\d.ni])|\[,\d+\]",  # R's positions
            r"\bcolumns? \d+(?: (?:through|and) \d+)?",
            r"\bshape ?= ?\([\d, ]*\)|\b(?:length|name): \d+|\b\d+ ?[x×] ?\d+\b",
            rf"\b(?:alpha|α|lambda|λ|lr|learning[ _]rate) ?[=:] ?{VALUE}|\bm ?[=:] ?\d+(?![.,]?\d)",
            r"\bpoly\([^)\n]{0,60}\)\d+",
        )
    ),
    re.MULTILINE,
)


class Diverged(InputError):
    """A printed θ holds NaN or infinity."""


def read_theta(text: str, labels: Labels | None = None) -> Printed:
    """θ, in the model's order as far as its labels tell."""
    body = theta_part(text)
    lines = _numbers_by_line(body)
    if _are_numbered(lines) and [line[0] for line in lines[:2]] in (["0", "1"], ["1", "2"]):
        body = re.sub(r"(?m)^ ?\d+ ", " ", body)
    tokens, order = (labels or Labels()).in_order(body)
    if _finite_count(tokens) < len(tokens):
        raise Diverged(
            "Your θ holds NaN or infinity, so your descent diverged. Paste its cost history "
            "instead: the first few values can show why."
        )
    return replace(_printed(tokens, text, "θ", sized_by=tokens), order=order)


def theta_part(text: str) -> str:
    """In lower case, without the numbers that are known to be something else."""
    body = _LABELLED_COST.sub(" ", _STEP.sub(" ", _tidy(text, "θ", lone_comma_splits=True)))
    return _HEADING_NUMBER.sub(r"\1", body)


def step_in(line: str) -> int | None:
    """The iteration that a line in lower case is about."""
    step = _STEP.search(line)
    return int("".join(filter(None, step.groups()))[:10]) if step else None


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
    text = re.sub(
        r"[^\S\n]+", " ", normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    )
    text = _CLUTTER.sub(" ", _FACTOR.sub(" ", text))
    inner_commas = len(re.findall(r"\d,\d", text))
    if inner_commas == sum(group.count(",") for group in _THOUSANDS.findall(text)):
        return re.sub(r"(?<=\d),(?=\d)", "", text)
    is_list = re.search(r"\.\d|,\d+,[-\d]", text) or (
        lone_comma_splits and len(_NUMBER.findall(text)) == 2 and not _ONE_VALUE.search(text)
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
        if (step := step_in(line)) is not None:
            rest = _STEP.sub(" ", line)
            if costs := _LABELLED_COST.findall(rest) or _NUMBER.findall(rest):
                rows.append((step, costs[0]))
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
