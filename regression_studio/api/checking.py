"""`check` and its result."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from regression_studio.files import AnyPath
from regression_studio.homework.marking import COLUMNS, Mark, mark_answers, summary
from regression_studio.study.run import solve


def check(study: AnyPath, answers: AnyPath | Iterable[AnyPath]) -> "Marks":
    """Mark text files and notebooks, or folders of them, against a saved study."""
    from regression_studio.study.saved import load_document  # data in memory needs no readers

    paths = [answers] if isinstance(answers, str | os.PathLike) else answers
    return Marks(mark_answers(solve(load_document(study).study), map(Path, paths)))


class Marks:
    """Its attributes are the keys of `check --json`."""

    def __init__(self, answers: list[Mark]) -> None:
        self.answers, self.summary = answers, summary(answers)

    def __repr__(self) -> str:
        return self.summary

    def to_dict(self) -> dict[str, Any]:
        """What `check --json` prints."""
        rows = [{key: getattr(mark, key) for key in (*COLUMNS, "finding")} for mark in self.answers]
        return {"summary": self.summary, "answers": rows}
