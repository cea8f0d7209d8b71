"""Small files that ask for too much, in the window, the API and the command line."""

import json
import zipfile

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

import regression_studio as rs
from regression_studio.cli.main import main
from regression_studio.data.derived import Derived
from regression_studio.errors import InputError
from regression_studio.lessons.storage import open_course
from regression_studio.study.run import solve
from regression_studio.study.saved import SavedDocument, save_document
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from tests.support.editing import dialog, pick, values

X, Y = [1, 2, 3, 4, 5, 6], [2, 5, 5, 9, 10, 14]
MULTIPLES = [{"name": f"x{k}", "expression": f"{k} * x"} for k in range(1, 2001)]
CHAIN = [{"name": f"x{k}", "expression": f"1 * x{k - 1 or ''}"} for k in range(1, 2001)]
NEVER = "x > 99"


def as_in_version_1(settings):
    def recipe(name, expression):
        k, source = expression.split(" * ")
        return {"name": name, "operation": "multiple", "sources": [source], "number": int(k)}

    never = {"column": "x", "comparison": ">", "value": 99}
    return settings | {
        "derived": [recipe(**each) for each in settings.get("derived", ())],
        "excluded_where": [never for _ in settings.get("excluded_where", ())],
    }


def write_study(path, settings, pins=0, version=2):
    settings = as_in_version_1(settings) if version == 1 else settings
    table = rs.read_table({"x": X, "y": Y})
    save_document(path, SavedDocument(Study(table)))
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["study.json"]) | {"version": version}
    study = manifest["study"]
    study["settings"] |= settings
    manifest["pins"] = [{"name": f"Run {k}", "study": study, "colour": k} for k in range(pins)]
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"study.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("settings", "pins", "said", "factor"),
    [
        ({"derived": MULTIPLES, "features": ["x2000"]}, 0, "1,800 were left out", 2000),
        ({"derived": CHAIN, "features": ["x2000"]}, 1, "this is another fit", 1),
        ({}, 3000, "Of 3,000 pinned runs", 1),
        ({"excluded": [10**19, -1, 10**30]}, 1, "3 exclusions of rows", 1),
        ({"excluded_where": [NEVER] * 5000}, 0, "Of 5,000 conditions", 1),
        ({"degree": 10**19, "batch_size": 10**400}, 1, "“degree” was left out", 1),
    ],
    ids=["columns", "chain", "pins", "rows", "conditions", "ranges"],
)
@pytest.mark.parametrize("version", [1, 2])
def test_past_a_limit_a_study_opens_and_says_what_was_left_out(
    studio, capsys, settings, pins, said, factor, version
):
    path = write_study(studio.folder / "a.regstudio", settings, pins, version)
    line = np.polyfit(np.multiply(X, factor), Y, 1)[::-1]
    fit = rs.fit(path)
    assert said in " ".join(fit.notes) and fit.coefficients == pytest.approx(line)
    for command in (["fit", path], ["predict", path, studio.write("x\n1\n")]):
        assert main(list(map(str, command))) == 0
        assert said in " ".join("".join(capsys.readouterr()).split())
    studio.open(path)
    assert said in studio.message and values(studio, "y") == Y
    assert studio.session.frame.coefficients == pytest.approx(line)
    assert len(studio.session.pins.solved) == min(pins, 20)
    studio.trigger("saveAction")
    assert "left out" in dialog(studio, QMessageBox).text()


def test_huge_values_that_are_allowed_reach_the_window(studio):
    settings = {"seed": 10**19, "batch_size": 10**18, "method": "adam", "validation": 0.3}
    studio.open(write_study(studio.folder / "a.regstudio", settings))
    assert studio.run.finished and studio.settings.seed == 10**19


def test_the_window_refuses_a_column_or_a_condition_too_many(studio):
    studio.open_columns(x=X, y=Y)
    studio.change(derived=tuple(Derived(f"x{k}", f"{k} * x") for k in range(200)))
    pick(studio, studio["derivedMenu"], "Logarithm")
    dialog(studio).accept()
    studio.settle()
    assert "to 200, not 201" in studio.message and len(studio.settings.derived) == 200
    studio.change(excluded_where=(NEVER,) * 201)
    assert "conditions" in studio.message and not studio.settings.excluded_where


@pytest.mark.parametrize("version", [1, 2])
def test_a_lesson_past_a_limit_names_it_and_a_row_that_is_not_there_excludes_none(
    tmp_path, version
):
    path, head = tmp_path / "a", f'version = {version}\ntitle = "T"\n[[steps]]\ndata = "houses"\n'
    log = 'operation = "log", sources = ["price"]' if version == 1 else 'expression = "log(price)"'
    recipes = (f'{{name = "c{k}", {log}}}' for k in range(2000))
    path.write_text(f"{head}settings.derived = [{', '.join(recipes)}]")
    with pytest.raises(InputError, match=r"Step 1: .*computed columns .* 200, not 2,000"):
        open_course(path)
    path.write_text(f"{head}settings.excluded = [1, {10**19}]")
    course = open_course(path)
    study = course.study(course.lesson.steps[0])
    assert solve(study).costs == solve(Study(study.table, Settings(excluded=(1,)))).costs
