"""The switch from θ and h to w, b and f."""

import re

import numpy as np
import pytest

from regression_studio.cli.main import main
from regression_studio.explain.maths import worked_step
from regression_studio.export.equations import as_latex, as_text
from regression_studio.export.script import write_script
from regression_studio.families.registry import FAMILIES
from regression_studio.gui import MainWindow
from regression_studio.gui.preferences import preferences
from regression_studio.gui.views.rendering import plots_of
from regression_studio.gui.widgets.typesetting import typeset
from regression_studio.solvers.registry import METHODS
from regression_studio.text.letters import WB
from tests.support.tables import linear_table, logistic_table, run_of, write_csv

PAIRS = [(f, m) for f in FAMILIES for m in METHODS if not METHODS[m].cannot_fit(FAMILIES[f])]


def test_softmax_keeps_theta_since_it_has_no_single_w(tmp_path):
    run = run_of(logistic_table(), model="softmax", method="gd", iterations=3)
    assert worked_step(run.frame(1), False, WB) == worked_step(run.frame(1))
    for letters in ("theta", WB):
        write_script(run, tmp_path / f"{letters}.py", letters=letters)
    assert (tmp_path / "theta.py").read_text(encoding="utf-8") == (tmp_path / f"{WB}.py").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize(("model", "method"), [pair for pair in PAIRS if pair[0] != "softmax"])
def test_every_family_and_method_is_translated(model, method, tmp_path):
    table = {**logistic_table(features=2), "k": np.resize([1.0, 2.0], len(logistic_table()["y"]))}
    options = {"features": ["x1", "x2"], "target": "y", "weights": "k", "ridge": 1.0}
    run = run_of(table, model=model, method=method, iterations=3, **options)
    for likelihood in (False, True):
        for line in worked_step(run.frame(1), likelihood, WB):
            written = " ".join([*line.symbols, *line.numbers, line.remark])
            assert not re.search(r"θ|theta|\bh\b", written)
            assert all(typeset(piece) for piece in line.symbols)
    outputs = []
    for letters in ("theta", WB):
        write_script(run, tmp_path / "fit.py", letters=letters)
        exec(source := (tmp_path / "fit.py").read_text(encoding="utf-8"), names := {})
        outputs.append(names["coefficients"])
    assert "theta" not in source and len(names["w"]) == 2 and np.ndim(names["b"]) == 0
    assert outputs[1] == pytest.approx(outputs[0], rel=1e-9)


def test_descent_is_written_as_the_course_writes_it():
    hypothesis, cost, _, update = worked_step(run_of(linear_table(), method="gd").final, False, WB)
    assert hypothesis.symbols == (r"f_{w,b}(x) = w \cdot x + b",)
    assert cost.symbols[0].startswith("J(w,b) =")
    assert " ".join(update.symbols[1].split()) == (
        r"\quad b \leftarrow b - \alpha\frac{\partial J}{\partial b},"
    )


def test_a_users_names_stay_as_they_are(tmp_path):
    names = ["theta", "h(θ₀)” w", "b", "θ"]
    source = write_csv(
        tmp_path / "data.csv", dict(zip(names, linear_table().values(), strict=True))
    )
    script = tmp_path / "fit.py"
    assert main(["fit", str(source), "--notation", "wb", "--script", str(script)]) == 0
    exec(script.read_text(encoding="utf-8"), found := {})
    assert found["names"][1:] == names[:3] and len(found["w"]) == 3
    run = run_of(dict(zip(names, linear_table().values(), strict=True)), method="gd")
    remark = worked_step(run.final, letters=WB)[0].remark
    assert remark.startswith("f predicts") and all(f"“{name}”" in remark for name in names)


def test_the_switch_reaches_the_views_and_the_next_start(studio):
    studio.open_columns(θ=[1, 2, 3], y=[5, 7, 9])
    studio.change(method="gd")
    landscape = studio.view("landscape")
    studio.trigger("notationAction")
    assert plots_of(landscape)[0].x_axis.title == "b (intercept)"
    assert plots_of(landscape)[0].y_axis.title == "w₁ (θ)"
    studio.view("equation")
    assert studio["equationLabel"].text() == "y = 2 × θ + 3"
    assert studio.view("maths").sheet.lines[0].symbols[0].startswith("f_{w,b}")
    again = MainWindow()
    assert again.session.states.letters == WB
    again.session.guards.clear()
    again.close()


def test_a_lesson_keeps_its_own(studio):
    studio.trigger("notationAction")
    studio.press("Start lesson 1")
    assert not studio["notationAction"].isChecked() and preferences().value("notation") == WB
    studio.window.lessons.player.leave()
    studio.settle()
    assert studio["notationAction"].isChecked()


def test_formulas_call_columns_without_a_header_x_and_y(studio):
    studio.open(studio.write("1,0,3\n2,1,8\n3,0,7\n4,2,15\n"))
    studio.view("equation")
    assert studio["equationLabel"].text() == "y = 1 + 2 × x₁ + 3 × x₂"
    assert as_latex(studio.run.final).endswith(r"y = 1 + 2 \cdot x_{1} + 3 \cdot x_{2}")
    assert as_text(studio.run.final).startswith("column 3 =")
