import numpy as np
import pytest

import regression_studio as rs
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve
from regression_studio.gui.views.registry import view_names
from tests.support.editing import dialog, pick
from tests.support.formulas import FORMULAS, mixed_table

TABLE = mixed_table(80)


@pytest.mark.parametrize("formula", FORMULAS)
def test_every_view_and_the_report_show_a_formula(studio, formula):
    studio.open_columns(**TABLE)
    studio.change(formula=formula)
    for name in view_names():
        studio.view(name).grab()
        assert not studio.message, name
    assert studio.run.optimal_cost == pytest.approx(rs.fit(TABLE, formula=formula).cost)
    rs.fit(studio.session.study).report(studio.folder / "report.html")
    assert "Formula" in (studio.folder / "report.html").read_text(encoding="utf-8")


def test_the_curve_of_a_spline_and_the_controls_that_rewrite_it(studio):
    studio.open_columns(**TABLE)
    studio.change(formula="log(y) ~ ns(x, 3)")
    xs, ys = studio.view("fit").layer(FittedCurve).curve.item.getData()
    np.testing.assert_allclose(ys, rs.fit(studio.session.study).predict({"x": xs}))
    assert studio["targetBox"].currentText() == "log(y)"
    studio.change(features=("x", "z"))
    studio.set("degreeBox", 2)
    assert studio.settings.formula == "log(y) ~ ns(x, 3) + poly(z, 2)"


@pytest.mark.parametrize("formula", ["y ~ log(z)", "y ~ x +", "y ~ bs(x, knots = 99)"])
def test_a_formula_that_cannot_be_fitted_says_why(studio, formula):
    studio.open_columns(**TABLE)
    with pytest.raises(rs.InputError) as caught:
        rs.fit(TABLE, formula=formula)
    studio.change(formula=formula)
    assert str(caught.value)[:20] in studio.message + studio.verdict


def test_the_dialogs_take_any_expression_and_mark_a_mistake(studio):
    studio.open_columns(**TABLE)
    pick(studio, studio["derivedMenu"], "Any expression")
    box = studio["expressionBox"]
    box.setText("sqrt(x) + zz")
    dialog(studio).accept()
    assert box.selectedText() == "zz" and "Did you mean “z”" in studio["problemLabel"].text()
    box.setText("sqrt(x) + z")
    dialog(studio).accept()
    studio.settle()
    made = studio.session.study.full_table.by_name["sqrt(x) + z"]
    np.testing.assert_allclose(made.values, np.sqrt(TABLE["x"]) + TABLE["z"])
    studio.trigger("trainWhereAction")
    dialog(studio).findChild(type(box), "expressionBox").setText("x < 6 or g = 'a'")
    dialog(studio).accept()
    studio.settle()
    assert len(studio.run.selection.rows) == ((TABLE["x"] < 6) | (TABLE["g"] == "a")).sum()
    assert studio["splitBox"].currentText() == "x < 6 or g = 'a'"
