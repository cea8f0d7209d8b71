"""Choosing terms by mouse: a feature's menu, and the crosses of the coefficient table."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from regression_studio.data.derived import Derived
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def credit(studio):
    random = np.random.default_rng(4)
    income, student = random.uniform(10, 150, 120), random.random(120) < 0.4
    columns = {
        "Income": income,
        "Age": random.uniform(-5, 60, 120),
        "Student": np.where(student, "Yes", "No"),
        "Balance": 200 + 6 * income + student * (450 - 0.6 * income) + random.normal(0, 40, 120),
    }
    studio.open_columns(**columns)
    return columns


def click(studio, widget, point):
    studio.qtbot.mouseClick(widget, LEFT, pos=point)
    studio.settle()


def pick(studio, *texts):
    """Click through the menu that is open."""
    for text in texts:
        menu = QApplication.activePopupWidget()
        (entry,) = (each for each in menu.actions() if each.text() == text)
        click(studio, menu, menu.actionGeometry(entry).center())
        if text != texts[-1]:
            studio.wait_for(entry.menu().isVisible, seconds=2)


def open_shapes(studio, name):
    features = studio["featureList"]
    place = studio.window.data_pane.chooser.shapes.place(features.model().names.index(name))
    click(studio, features.viewport(), place.center())
    return QApplication.activePopupWidget()


def untick(studio, name):
    features = studio["featureList"]
    row = features.visualRect(features.model().index(features.model().names.index(name)))
    click(studio, features.viewport(), QPoint(row.left() + 9, row.center().y()))


def drop(studio, term):
    view = studio.view("coefficients")
    line = [cells[0].value for cells in view.table.lines].index(term)
    view.table.scrollTo(view.table.model().index(line, 0))
    click(studio, view.table.viewport(), view.drop.place(line).center())


def formula(studio):
    return studio["formulaBox"].toPlainText()


def test_two_slopes_are_fitted_and_tested_by_mouse_alone(studio, credit):
    untick(studio, "Age")
    open_shapes(studio, "Income")
    pick(studio, "Multiply by", "Student")
    assert formula(studio) == "Balance ~ Income + Student + Income:Student"
    view = studio.view("coefficients")
    click(studio, studio["termTestsButton"], QPoint(8, studio["termTestsButton"].height() // 2))
    expected = smf.ols("Balance ~ Income * Student", pd.DataFrame(credit)).fit()
    name, *_, p = view.table.lines[-1]
    assert name.value == "Income:Student"
    assert p.value == pytest.approx(expected.pvalues["Income:Student[T.Yes]"])
    lines = [curve.item.getData() for curve in studio.view("fit").layer(FittedCurve).group_curves]
    slopes = np.cumsum(expected.params[["Income", "Income:Student[T.Yes]"]])
    assert [np.polyfit(x, y, 1)[0] for x, y in lines] == pytest.approx(list(slopes))


@pytest.mark.parametrize(
    ("entry", "term"),
    [
        ("Curve with one bend", "poly(Income, 2)"),
        ("Flexible curve", "ns(Income, 4)"),
        ("Steps", "cut(Income, 4)"),
        ("Logarithm", "log(Income)"),
    ],
)
def test_a_feature_takes_a_shape_and_gives_it_up(studio, credit, entry, term):
    open_shapes(studio, "Income")
    pick(studio, entry)
    assert studio.run.settings.formula == formula(studio) == f"Balance ~ {term} + Age"
    ticked = [each.text() for each in open_shapes(studio, "Income").actions() if each.isChecked()]
    assert ticked == [entry]
    pick(studio, "Straight line")
    assert formula(studio) == "Balance ~ Income + Age"


def test_a_shape_that_the_data_cannot_take_leaves_the_fit(studio, credit):
    run = studio.run
    open_shapes(studio, "Age")
    pick(studio, "Logarithm")
    assert studio.run is run and "log(Age)" in studio.message


@pytest.mark.parametrize(
    ("before", "term", "after"),
    [
        ("Income * Student", "Income*Student[Yes]", "Income + Student"),
        ("poly(Income, 3) + Age", "Income^3", "poly(Income, 2) + Age"),
        ("poly(Income, 3) + Age", "Income^2", "Income + I(Income^3) + Age"),
        ("poly(Income, 2)", "Income", "I(Income^2)"),
        ("Income + Age", "intercept", "Income + Age - 1"),
        ("Income", "Income", "1"),
    ],
)
def test_a_click_drops_a_term(studio, credit, before, term, after):
    studio.change(formula=f"Balance ~ {before}")
    drop(studio, term)
    assert studio.run.settings.formula == f"Balance ~ {after}"
    studio.trigger("undoAction")
    assert formula(studio) == f"Balance ~ {before}"


def test_dropping_a_ticked_feature_unticks_it(studio, credit):
    drop(studio, "Age")
    assert (studio.settings.features, studio.settings.formula) == (("Income",), None)


def test_the_degree_and_the_ticks_show_a_typed_formula(studio, credit):
    studio.change(formula="Balance ~ poly(Income, 3) * Student - 1")
    assert studio["degreeBox"].value() == 3
    assert studio["interactionsToggle"].isChecked() and studio["noInterceptToggle"].isChecked()
    studio.set("degreeBox", 2)
    studio.click("interactionsToggle")
    assert formula(studio) == "Balance ~ poly(Income, 2) + Student - 1"


@pytest.mark.parametrize(
    ("names", "offered"),
    [
        (("x_err", "y_err"), "y_err"),
        (("uncertainty in x", "uncertainty in y"), "uncertainty in y"),
        (("xerr", "sigma"), "sigma"),
    ],
)
def test_a_column_named_like_an_uncertainty_is_offered(studio, names, offered):
    spreads = {name: [0.1, 0.2 + k, 0.1, 0.3] for k, name in enumerate(names)}
    studio.open_columns(x=[1, 2, 3, 4.5], y=[2.1, 3.9, 6.2, 9], **spreads)
    studio.change(formula="y ~ x")
    studio.press("Error bars from")
    assert studio.run.settings.uncertainty == offered and studio["uncertaintyBox"].isVisible()
    assert not studio["featureOffers"].isVisible()


def test_the_feature_list_has_room_for_the_source_of_a_computed_target(studio):
    studio.open_columns(x=[1, 2, 3, 4], y=[1, 3, 4, 7])
    studio.change(formula="log(y) ~ x")
    features = studio["featureList"]
    assert features.model().rowCount() == 2 and features.verticalScrollBar().maximum() == 0


def test_an_expression_can_be_typed_at_once_and_its_mistake_squeezes_nothing(studio):
    studio.open_columns(**{"time for ten swings": [1, 2, 3, 4]}, y=[1, 3, 4, 7])
    studio["derivedMenu"].actions()[-1].trigger()
    form, box = studio["derivedDialog"], studio["expressionBox"]
    studio.settle()
    height = box.height()
    studio.qtbot.keyClicks(form.focusWidget(), "time for ten swings / 10")
    assert box.text() == "time for ten swings / 10"
    form.accept()
    studio.settle()
    assert "backticks" in studio["problemLabel"].text() and box.height() == height
    form.reject()


def test_error_bars_offered_for_a_transformed_target_are_propagated(studio):
    y = [2.1, 3.9, 6.2, 9]
    studio.open_columns(x=[1, 2, 3, 4.5], y=y, sigma=[0.1] * 4)
    studio.change(formula="log(y) ~ x")
    studio.press("Error bars from")
    assert studio.run.problem.design.data.weights == pytest.approx([(v / 0.1) ** 2 for v in y])


def test_a_computed_column_can_be_chosen_as_the_error_bars(studio):
    y = [2.1, 3.9, 6.2, 9]
    studio.open_columns(x=[1, 2, 3, 4.5], y=y)
    studio.change(formula="y ~ x", derived=(Derived("a tenth", "y / 10"),))
    studio.choose("uncertaintyBox", "a tenth")
    assert studio.run.problem.design.data.weights == pytest.approx([100 / v**2 for v in y])
