"""Finds the result in all that a student's program printed."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from regression_studio.errors import InputError
from regression_studio.homework.labels import WRAPPERS, Labels
from regression_studio.homework.pasted import (
    MAX_CHARACTERS,
    Diverged,
    read_costs,
    read_theta,
    step_in,
    theta_part,
)
from regression_studio.homework.printed import NUMBER, Printed
from regression_studio.lazy import lazy
from regression_studio.progress import checkpoint

_MOST_CANDIDATES = 60
_WHOLE_LOG = 100  # lines; of a longer log, as many again are spread over the rest
_LONGEST, _FOR_EACH_VALUE = 40_000, 30  # characters of a statement, so that none stalls the window
_NEIGHBOURS = 3  # how far apart the lines for w and for b may be

_NUMBER = re.compile(NUMBER)
_COLOUR = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]")
_TIME = re.compile(r"\d\d(?:\d\d-\d\d-\d\d[ T]?|:\d\d:\d\d(?:[.,]\d+)?)")
_DIGITS = "0123456789+-.e"
_IN_NUMBERS = f"{_DIGITS} ".encode()
_WORD = re.compile(rf"\b(?!(?:{WRAPPERS}|nan|inf|e\d*|c|columns?|through|out|ans)\b)[^\W\d]")
_NOT_A_RESULT = re.compile(
    r"expect|should be|correct answer|reference|\btrue (?=[a-zθ])|initial|(?<![a-z])init\b"
    r"|(?<![a-z])start(?:ing)?(?:[ _](?:theta|θ|w|b|point|values?|from|at|with)\b|:)"
    r"|(?<![a-z])grad(?:ients?)?(?![a-z]|[ _-]descent)|predict|shape"
)
_RESULT = re.compile(r"final|found|learned|learnt|result|fitted|optim|trained|computed|answer")
_DESCENT = re.compile(r"descent|\bgd\b")
_EXACT = re.compile(r"normal.eq|closed.form|exact|analytic|sklearn|scikit|lstsq|polyfit")
_COST = re.compile(r"(?<![a-z])(?:costs?|loss|losses|j)(?![a-z])")
_HELD_OUT = re.compile(r"(?<![a-z])(?:val|validation|test|cv)(?![a-z])")


@dataclass(eq=False)
class _Statement:
    """A line, and the lines of bare numbers that carry it on."""

    lines: list[str]
    step: int | None
    shape: bytes
    """What the lines of one loop have in common."""

    @staticmethod
    def of(line: str) -> "_Statement":
        words = line.replace("nan", "").replace("inf", "").encode(errors="replace")
        return _Statement([], step_in(line), words.translate(None, _IN_NUMBERS))

    @lazy
    def text(self) -> str:
        """Without a value that is only quoted, as in "1.2 (expected 1.17)"."""
        text = "\n".join(self.lines)
        other, result = _NOT_A_RESULT.search(text), _RESULT.search(text)
        if other is None:
            return text
        before = text[: other.start()]
        if _NUMBER.search(theta_part(before)) or step_in(before) is not None:
            return before
        return text if result and result.start() < other.start() and other[0] != "predict" else ""


@dataclass(frozen=True, eq=False)
class Result:
    theta: Printed | None
    costs: Printed | None
    diverged: bool = False


def read_log(text: str, labels: Labels, sizes: set[int], steps: int | None) -> Result:
    """`sizes` are the lengths that θ may have, and `steps` the length of the descent, if any."""
    if len(text) > MAX_CHARACTERS:
        text = text[-MAX_CHARACTERS:].partition("\n")[2]
    statements = _statements(text, labels)
    shapes = Counter(each.shape for each in statements if each.step is not None)
    progress = [each for each in statements if each.step is not None and shapes[each.shape] > 1]
    in_loop = set(progress)
    others = [each for each in statements if each not in in_loop]
    progress = _last_run(progress)
    costs = _costs(progress, others, labels, sizes)
    try:
        labelled = _labelled_thetas(others, labels, steps is not None)
        theta = _first_of(labelled, labels, sizes)
        if theta is None and progress and (costs is None or _reaches_end(progress, steps)):
            theta = _first_of(_labelled_thetas(progress[-labels.count :], labels), labels, sizes)
        theta = theta or _first_of(_bare_thetas(others, labels, sizes), labels, sizes)
        if theta is None and costs is None and labelled:
            theta = read_theta(labelled[0], labels)  # of another length, which the check explains
    except Diverged:
        return Result(None, costs, diverged=True)
    return Result(theta, costs)


def _statements(text: str, labels: Labels) -> list[_Statement]:
    statements: list[_Statement] = []
    count = depth = 0
    in_column, most = False, _LONGEST + _FOR_EACH_VALUE * labels.count
    for position, printed in enumerate(_TIME.sub(" ", _COLOUR.sub("", text)).lower().splitlines()):
        if position % 100 == 0:
            checkpoint("Reading the answer")
        line = " ".join(_shortened(printed, most).split())
        if not any(map(str.isalnum, line)) and "]" not in line:
            in_column = in_column and line in ("...", "…")
            if in_column:
                statements[-1].lines.append(line)
            continue
        is_bare = not _WORD.search(line)
        if is_bare and statements and count < 0:  # counted only now, since few lines need it
            count = len(_NUMBER.findall(theta_part(statements[-1].lines[0])))
        carries_on = is_bare and statements and (in_column or depth > 0 or count < labels.count)
        if carries_on and count and not in_column and depth <= 0:
            head = statements[-1].lines[0]
            carries_on = not _WORD.search(head) or bool(labels.assigned_in(theta_part(head) + " 0"))
        if not carries_on or (len(statements[-1].lines) == 1 and _is_cost(statements[-1], count)):
            statements.append(_Statement.of(line))
            count, depth = 0 if is_bare else -1, 0
        statements[-1].lines.append(line)
        depth += line.count("[") - line.count("]")
        if is_bare and count < max(labels.count, 1):
            count += len(_NUMBER.findall(theta_part(line)))
        in_column = is_bare and not line.endswith(("]", ")"))
    for statement in statements:
        if len(statement.lines) > 1:
            statement.lines = _shortened("\n".join(statement.lines), most).split("\n")
    return statements


def _shortened(text: str, most: int) -> str:
    """Without its middle, as numpy prints a long array."""
    if len(text) <= most:
        return text
    head, tail = text[: most // 2].rstrip(_DIGITS), text[-most // 2 :].lstrip(_DIGITS)
    return f"{head} ... {tail}"


def _is_cost(statement: _Statement, count: int) -> bool:
    """Whether the line is complete, though it has no number that could be part of θ."""
    line = statement.lines[0]
    return not count and bool(_COST.search(line)) and line[-1].isdigit()


def _last_run(progress: list[_Statement]) -> list[_Statement]:
    steps = [each.step or 0 for each in progress]
    restarts = [i for i in range(1, len(steps)) if steps[i] < steps[i - 1]]
    return progress[max(restarts, default=0) :]


def _reaches_end(progress: list[_Statement], steps: int | None) -> bool:
    """A loop that prints now and then may go on after its last line."""
    *earlier, last = dict.fromkeys(each.step or 0 for each in progress)
    return last + 1 >= (steps or 0) or earlier[-1:] == [last - 1]


def _labelled_thetas(
    statements: list[_Statement], labels: Labels, descends: bool = True
) -> list[str]:
    """Each text that may give θ, the likeliest first."""
    found: list[tuple[int, set[float], str]] = []
    for position in reversed(range(len(statements))):
        checkpoint("Reading the answer")
        text = statements[position].text
        if places := labels.assigned_in(theta_part(text)):
            found.append((position, places, text))
            if len(found) > _MOST_CANDIDATES + labels.count:
                break
    ranked = []
    for start, (position, places, text) in enumerate(found[:_MOST_CANDIDATES]):
        texts, seen = [text], set(places)
        for earlier, more, other in found[start + 1 :]:
            if seen & more or position - earlier > _NEIGHBOURS:
                break
            position, seen, texts = earlier, seen | more, [other, *texts]
        above = statements[position - 1].text if position else ""
        heading = "" if _NUMBER.search(above) else above
        for each in dict.fromkeys(("\n".join(texts), text)):
            ranked.append((_rank(each, heading, descends), each))
    return [text for _, text in sorted(ranked, key=lambda each: each[0])]


def _rank(text: str, heading: str, descends: bool) -> tuple[bool, bool]:
    """A program may go on to print another method's θ, to compare with its own."""
    wanted, other = (_DESCENT, _EXACT) if descends else (_EXACT, _DESCENT)
    words = f"{heading}\n{text}"
    is_other = bool(other.search(words)) and not wanted.search(text)
    return is_other, not (_RESULT.search(words) or wanted.search(words))


def _bare_thetas(statements: list[_Statement], labels: Labels, sizes: set[int]) -> list[str]:
    """Numbers with no label that could be θ by their count, the last first."""
    texts = []
    for statement in reversed(statements[-_MOST_CANDIDATES:]):
        checkpoint("Reading the answer")
        runs = labels.runs(theta_part(statement.text))
        if len(runs) == 1 and len(runs[0]) in sizes and not _COST.search(statement.text):
            is_alone = len(statements) == 1 and not _WORD.search(statement.text)
            texts += [statement.text] * (is_alone or not any(map(str.isdecimal, runs[0])))
    return texts


def _first_of(texts: list[str], labels: Labels, sizes: set[int]) -> Printed | None:
    thetas = (read_theta(text, labels) for text in texts)
    return next((theta for theta in thetas if len(theta) in sizes), None)


def _costs(
    progress: list[_Statement], others: list[_Statement], labels: Labels, sizes: set[int]
) -> Printed | None:
    """The loop's lines; or else the last history, or final cost, that is printed as such."""
    start, rest = progress[:_WHOLE_LOG], progress[_WHOLE_LOG:]
    lines = [each.lines[0] for each in start + rest[:: -1 - len(rest) // _WHOLE_LOG][::-1]]
    texts = ["\n".join(filter(_COST.search, lines))]
    for statement in reversed(others[-_MOST_CANDIDATES:]):
        checkpoint("Reading the answer")
        text = statement.text
        if _COST.search(text.partition("\n")[0]) and not _HELD_OUT.search(text):
            count = len(_NUMBER.findall(text))
            if (count > 3 or _RESULT.search(text)) and not labels.assigned_in(theta_part(text)):
                texts += [text] * ("computed" not in text)
        elif len(others) == 1 and not _WORD.search(text):
            count, height = len(_NUMBER.findall(text)), len(statement.lines)
            texts += [text] * (count > max(sizes) + 2 and height in (1, count))
    for text in filter(None, texts):
        with suppress(InputError):
            return read_costs(text)
    return None
