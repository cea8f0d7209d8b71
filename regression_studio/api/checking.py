"""`check` and its result."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regression_studio.files import AnyPath
from regression_studio.study.run import solve

if TYPE_CHECKING:
    from regression_studio.homework.marking import Mark

_KEYS = ("file", "verdict", "explanation", "finding")


def check(study: AnyPath, answers: AnyPath | Iterable[AnyPath]) -> "Marks":
    """Mark text files and notebooks, or folders of them, against a saved study."""
    from regression_studio.homework.marking import mark_answers, summary  # `fit` need not load it
    from regression_studio.study.saved import load_document

    paths = [answers] if isinstance(answers, str | os.PathLike) else answers
    marks = mark_answers(solve(load_document(study).study), map(Path, paths))
    return Marks(marks, summary(marks))


class Marks:
    """Its attributes are the keys of `check --json`."""

    def __init__(self, answers: list["Mark"], summary: str) -> None:
        self.answers, self.summary = answers, summary

    def __repr__(self) -> str:
        return self.summary

    def to_dict(self) -> dict[str, Any]:
        """What `check --json` prints."""
        rows = [{key: getattr(mark, key) for key in _KEYS} for mark in self.answers]
        return {"summary": self.summary, "answers": rows}
