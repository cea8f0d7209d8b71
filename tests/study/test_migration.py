"""The choices-1 files and the fits in choices-fits.json were made by release 1.0."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.lessons import draft
from regression_studio.lessons.storage import open_course, write_lesson
from regression_studio.study.migration import from_version_1
from regression_studio.study.run import solve
from regression_studio.study.saved import SavedDocument, load_document, save_document
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

FIXTURES = Path(__file__).parents[1] / "fixtures"
FITS = json.loads((FIXTURES / "choices-fits.json").read_text(encoding="utf-8"))
X = Column("x", np.array([1.0, 2, 3, 4, 5]))
ANSWER = Column("answer", np.array([0.0, 1, 0, 1, 1]), "text", ("no", "yes"))


def studies_in(path):
    if path.suffix == ".regstudio":
        document = load_document(path)
        return {"defaults": document.study} | {pin.name: pin.study for pin in document.pins}
    course = open_course(path)
    first, *others = course.lesson.steps
    samples = {step.data: course.study(step) for step in others}
    return {
        "defaults": course.study(first),
        **{pin.name: pin.study for pin in course.pinned(first)},
        **samples,
    }


@pytest.mark.parametrize("suffix", ["regstudio", "reglesson"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_file_of_each_version_gives_the_released_fits(version, suffix):
    studies = studies_in(FIXTURES / f"choices-{version}.{suffix}")
    assert len(studies) == {"regstudio": 9, "reglesson": 11}[suffix]
    for name, study in studies.items():
        fit, settings = FITS[name], study.settings
        if fit is None:
            with pytest.raises(InputError, match="two classes"):
                solve(study)
            continue
        assert (settings.target, settings.model) == (fit["target"], fit["model"])
        assert list(settings.features) == fit["features"]
        assert settings.positive_class == (fit["classes"] and fit["classes"][1])
        run = solve(study)
        assert run.costs[-1] == pytest.approx(fit["cost"], rel=1e-9)
        found = dict(zip(run.problem.design.terms.names, run.final.coefficients, strict=True))
        assert found == pytest.approx(dict.fromkeys(found, 0) | fit["coefficients"], rel=1e-6)


@pytest.mark.parametrize(
    ("columns", "settings", "target"),
    [
        ((), Settings(), None),
        ((Column("x", np.full(3, np.nan)),), Settings(), None),
        ((X,), Settings(), "x"),
        ((X, ANSWER), Settings(features=("gone",)), None),
        ((X, ANSWER), Settings(target="gone"), "gone"),
    ],
)
def test_what_could_not_be_fitted_still_opens(columns, settings, target):
    assert from_version_1(Study(Table(columns), settings)).settings.target == target


def test_a_new_study_stores_the_choices_that_defaults_made(tmp_path):
    save_document(tmp_path / "a", SavedDocument(Study(Table((X, ANSWER)))))
    with zipfile.ZipFile(tmp_path / "a") as archive:
        stored = json.loads(archive.read("study.json"))["study"]["settings"]
    choices = [stored[name] for name in ("target", "features", "model", "positive_class")]
    assert choices == ["answer", ["x"], "logistic", "yes"]


def test_a_new_lesson_keeps_labels_apart_and_in_their_order(tmp_path):
    gene = Column("gene", np.array([0.0, 1, 2, np.nan, 1]), "text", ("aa", "Aa", "AA"))
    document = SavedDocument(Study(Table((gene, X, ANSWER), "genes")))
    write_lesson(tmp_path / "a", draft.with_capture(draft.EMPTY, 0, document))
    course = open_course(tmp_path / "a")
    study = course.study(course.lesson.steps[0])
    assert (study.table.columns[0].levels, study.settings.positive_class) == (gene.levels, "yes")
    np.testing.assert_array_equal(study.table.columns[0].values, gene.values)
