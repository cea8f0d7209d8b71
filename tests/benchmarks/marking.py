"""Marking a class, from its files."""

import tempfile
from collections import Counter
from pathlib import Path

import regression_studio as rs
from regression_studio.study.saved import SavedDocument, save_document
from regression_studio.study.study import Study
from tests.benchmarks.measuring import Result, timed
from tests.support.students import ALPHA, STEPS, descend, log, table, towns


def marking(work, answers, expected):
    settings = {"method": "gd", "alpha": ALPHA, "iterations": STEPS, "scaling": "none"}
    with tempfile.TemporaryDirectory() as folder:
        exercise = Path(folder, "exercise.regstudio")
        save_document(exercise, SavedDocument(Study(table(*towns())).changed(**settings)))
        paths = [Path(folder, f"{i}.txt") for i in range(len(answers))]
        for path, answer in zip(paths, answers, strict=True):
            path.write_text(answer)
        milliseconds, marks = timed(lambda: rs.check(exercise, paths))
    assert Counter(mark.verdict for mark in marks.answers) == expected
    return Result(work, milliseconds, at_most=5000)


def measure():
    x, y = towns()
    right, in_turn, early = (descend(x, y, **s) for s in ({}, {"first": "w"}, {"steps": STEPS - 1}))
    odd = [descend(x, y + 1 + i / 7) for i in range(120)]
    usual = [log(*each) for each in [right] * 87 + [in_turn] * 14 + [early] * 6 + odd[:13]]
    yield marking("Mark 120 answers", usual, {"agrees": 87, "slip": 20, "differs": 13})
    work = "Mark 120 answers that match nothing"
    yield marking(work, [log(*each) for each in odd], {"differs": 120})
    long = [log(*each, every=1) for each in odd]
    yield marking(f"{work}, each a log of {STEPS:,} lines", long, {"differs": 120})
