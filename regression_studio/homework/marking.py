"""Marks a whole class's answers against one run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from regression_studio.data.table import Column
from regression_studio.errors import InputError
from regression_studio.files import printable
from regression_studio.homework.answer_files import answer_files, printed_output
from regression_studio.homework.check import Checker, Homework
from regression_studio.homework.finding import homework_verdict, in_brief
from regression_studio.homework.logs import Result
from regression_studio.homework.matching import Answer
from regression_studio.progress import checkpoint, part_of
from regression_studio.study.run import Run

Outcome = Literal["agrees", "slip", "differs", "unreadable"]
COLUMNS = ("file", "verdict", "explanation")
_PLURALS = {"agrees": "agree", "differs": "differ"}
_DIVERGED = "Your θ holds NaN or infinity, so your descent diverged."


@dataclass(frozen=True, eq=False)
class Mark:
    path: Path
    verdict: Outcome
    explanation: str
    homework: Homework | None = None
    """What there is to draw."""

    @property
    def file(self) -> str:
        return printable(str(self.path))

    @property
    def finding(self) -> str:
        """The verdict, or what the slip was in a few words."""
        match = self.homework and self.homework.findings[0].match
        if self.homework and match and self.verdict == "slip":
            return in_brief(match, self.homework.run)
        return self.verdict


def mark_answers(run: Run, paths: Iterable[Path]) -> list[Mark]:
    """A mark for each file, and for each file within each folder."""
    if run.status == "diverged":
        raise InputError("The exercise's own run diverges, so there is no answer to mark against.")
    checker, files = Checker(run), answer_files(paths)
    marks: dict[Path, Mark] = {}
    results: dict[Path, Result] = {}
    answers: dict[Path, Answer] = {}
    for position, path in enumerate(files):
        with part_of("Reading the answers", position, len(files)):
            checkpoint("")
            failure: Outcome = "unreadable"
            try:
                text = printed_output(path)
                if text.startswith(",".join(COLUMNS)):  # marks that were saved among the answers
                    continue
                result = results[path] = checker.read_log(text)
                if result.diverged:
                    failure = "differs"
                answers[path] = _answer(checker, result)
            except InputError as error:
                marks[path] = Mark(path, failure, printable(str(error)))
    for path, homework in zip(answers, checker.check(list(answers.values())), strict=True):
        marks[path] = _mark(path, homework, results[path].diverged)
    if not marks:
        raise InputError("These files are saved marks. Choose the answers.")
    return [marks[path] for path in files if path in marks]


def _answer(checker: Checker, result: Result) -> Answer:
    if result.diverged and (result.costs is None or checker.obstacle):
        raise InputError(_DIVERGED)
    if result.theta is None and result.costs is None:
        raise InputError(f"No final θ was found. Print its {checker.labels.count:,} values.")
    costs = result.costs
    if result.theta and costs and not checker.can_follow(costs):
        costs = None
    return checker.comparable(Answer(result.theta, costs))


def _mark(path: Path, homework: Homework, diverged: bool) -> Mark:
    """θ decides, where there is one: a log may hold the costs of some other run."""
    finding, text = homework.findings[0], homework_verdict(homework).text
    theta, match = finding.answer.theta, finding.match
    verdict: Outcome = "differs" if match is None else "slip" if match.slips else "agrees"
    if diverged:
        return Mark(
            path, "slip" if verdict == "slip" else "differs", f"{_DIVERGED} {text}", homework
        )
    if verdict == "agrees" and theta is None and not _reaches_end(homework):
        verdict, text = "unreadable", f"No final θ was found, and the costs stop early. {text}"
    if match and theta and theta.digits < 2 and not _is_round(homework):
        verdict, text = "unreadable", "One digit of each θ is too few to mark. Print at least four."
    return Mark(path, verdict, text, homework)


def _reaches_end(homework: Homework) -> bool:
    """Whether one more line of the log would have passed the end of our run."""
    match = homework.findings[0].match
    if match is None or match.steps is None:
        return True
    stride = np.diff(match.steps[:3]).max(initial=1)
    return bool(match.steps[-1] > 0 and match.steps[-1] + stride >= homework.run.last_step)


def _is_round(homework: Homework) -> bool:
    """Whether one digit is all that θ has."""
    finding, final = homework.findings[0], homework.run.final
    theta, match = finding.answer.theta, finding.match
    assert theta and match
    ours = final.coefficients if match.original_units else final.theta
    return not theta.values.any() or (
        len(ours) == len(theta) and np.allclose(theta.values, ours, rtol=1e-3, atol=1e-6)
    )


def summary(marks: Sequence[Mark]) -> str:
    """Such as "87 agree, 14 updated one at a time, 6 stopped a step early"."""
    rank = {"agrees": 0, "differs": 2, "unreadable": 3}
    counts = Counter(mark.finding for mark in marks).most_common()
    counts.sort(key=lambda each: rank.get(each[0], 1))
    return ", ".join(
        f"{count:,} {_PLURALS.get(finding, finding) if count > 1 else finding}"
        for finding, count in counts
    )


def mark_columns(marks: Sequence[Mark]) -> list[Column]:
    codes = np.arange(len(marks), dtype=float)
    return [
        Column(name, codes, "text", tuple(getattr(mark, name) for mark in marks))
        for name in COLUMNS
    ]
