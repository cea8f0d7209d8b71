from pathlib import Path

import msgspec
import numpy as np
import pytest

from regression_studio.data.samples.tables import load_sample
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.lessons import draft, storage
from regression_studio.lessons.conditions import all_hold
from regression_studio.lessons.figures import fill
from regression_studio.lessons.names import built_in, find_lesson
from regression_studio.lessons.storage import open_course, read_lesson, write_lesson
from regression_studio.study.pins import Pin
from regression_studio.study.saved import SavedDocument, resolved
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.reglesson"
LEAST = 'version = 1\ntitle = "T"\n[[steps]]\ndata = "houses"\n'


def line(name="mine", last=6.0):
    return Table((Column("x", np.array([1, 2, np.nan])), Column("y", np.array([2, 4, last]))), name)


def test_a_version_1_file_opens_and_means_what_it_did():
    course = open_course(VERSION_1)
    (step,) = course.lesson.steps
    worked = course.work(step)
    assert all_hold(step.claims, worked.facts)
    assert fill(step.text, worked.quoted.get).endswith("height = 1 + 2 × light.")
    light, soil, sown, _ = course.study(step).table.columns
    assert (light.faults, soil.levels, sown.kind) == ({4: "2,5x"}, ("Clay", "sand"), "date")
    np.testing.assert_array_equal(soil.values, [1, 0, np.nan, 0, 1, 1])


@pytest.mark.parametrize("path", [VERSION_1, *built_in().values()], ids=lambda path: path.stem)
def test_saving_loses_nothing(path, tmp_path):
    write_lesson(tmp_path / "copy", lesson := read_lesson(path))
    lesson = storage._with_settings(lesson, resolved)
    assert msgspec.msgpack.encode(read_lesson(tmp_path / "copy")) == msgspec.msgpack.encode(lesson)


def test_a_file_from_notepad_opens(tmp_path):
    (path := tmp_path / "a").write_bytes(LEAST.replace("\n", "\r\n").encode("utf-8-sig"))
    assert open_course(path).lesson.title == "T"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "missing required field `version`"),
        ('version = 3\nsomething = "new"', "newer Regression Studio"),
        (LEAST[:-3], "end of document"),
        (LEAST + "text = oops", "line 5"),
        (LEAST + 'txet = "a"', r"unknown field `txet` - at `steps\[0\]`"),
        (LEAST + "frame = -1", r"steps\[0\].frame"),
        (LEAST + "settings.alpha = -1", "Step 1: The learning rate"),
        (LEAST + 'options.playground.function = "x"', "Step 1: There is no function"),
        (LEAST + 'goal = ["speed < 3"]', "no figure called “speed”"),
        (LEAST + 'goal = ["status = done"]', "one of: solved"),
        (LEAST + 'goal = ["cost < low"]', "neither a number nor a figure"),
        (LEAST + 'claims = ["it works"]', "not a comparison"),
        (LEAST.replace("houses", "../flats"), "is no sample"),
        (LEAST + 'guess = {question="", choices=["a","b"], answer=3, before={}}', "from 1 to 2"),
        (LEAST + '[tables.t]\ncolumns=[{name="a",values=[1]},{name="b"}]', "“b” has 0 cells"),
        (LEAST + '[tables.t]\ncolumns=[{name="a"},{name="a"}]', "the same name"),
        (LEAST + '[tables.t]\ncolumns=[{name="a",values=[inf]}]', "infinite"),
        (LEAST + '[tables.t]\ncolumns=[{name="a",values=[1],faults={9="x"}}]', "not at an empty"),
        ("a = " + "[" * 5000, "cannot be opened"),
        (LEAST.encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, tmp_path):
    path = tmp_path / "bad.reglesson"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=cause) as refusal:
        open_course(path)
    assert "bad.reglesson" in str(refusal.value)


def test_a_lesson_that_could_not_be_opened_does_not_replace_one_that_can(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_text(LEAST)
    lesson = read_lesson(VERSION_1)
    with pytest.raises(InputError, match="cannot be saved"):
        write_lesson(path, draft.EMPTY)
    monkeypatch.setattr(storage, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than a lesson may be"):
        read_lesson(VERSION_1)
    with pytest.raises(InputError, match="larger than a lesson may be"):
        write_lesson(path, lesson)
    assert path.read_text() == LEAST


def test_a_capture_names_samples_and_carries_each_other_table_once(tmp_path):
    lesson = draft.EMPTY
    tables = [load_sample("houses"), line("houses"), line("houses"), line("houses", 7.0)]
    for position, table in enumerate(tables):
        study = Study(table, Settings(alpha=np.float64(0.5)))
        pin = Pin("Other", Study(load_sample("engel")), 0)
        lesson = draft.with_capture(lesson, position, SavedDocument(study, (pin,)))
    assert [step.data for step in lesson.steps] == ["houses", "houses 2", "houses 2", "houses 3"]
    write_lesson(tmp_path / "a", lesson)
    course = open_course(tmp_path / "a")
    for step, table in zip(course.lesson.steps, tables, strict=True):
        study = course.study(step)
        assert study.settings == resolved(Study(table, Settings(alpha=0.5)))
        assert course.pinned(step)[0].study.table is load_sample("engel")
        for found, given in zip(study.table.columns, table.columns, strict=True):
            np.testing.assert_array_equal(found.values, given.values)
    assert list(draft.with_steps(lesson, lesson.steps[:2]).tables) == ["houses 2"]


def test_a_huge_table_is_refused():
    table = Table((Column("x", np.zeros(200_001)),))
    with pytest.raises(InputError, match="200,000 cells"):
        draft.with_capture(draft.EMPTY, 0, SavedDocument(Study(table)))


def test_a_lesson_is_found_by_name_number_or_path():
    assert find_lesson("Learning-Rate") == find_lesson("3") == built_in()["learning-rate"]
    assert find_lesson("mine.reglesson") == Path("mine.reglesson")
    with pytest.raises(InputError, match="Choose from: cost, gradient-descent"):
        find_lesson("cooking")


def test_the_example_in_the_manual_is_true(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "file-formats.md").read_text(encoding="utf-8")
    (path := tmp_path / "a").write_text(page.split("```")[1].removeprefix("toml"), encoding="utf-8")
    course = open_course(path)
    assert all(all_hold(s.claims, course.work(s).facts) for s in course.lesson.steps)
