"""Tests of terms, models side by side, kinds of errors and the sweeps' measures, in the window."""

import numpy as np
import pytest
import statsmodels.api as sm


def column(table, heading):
    place = [cell.value for cell in table.model().headings].index(heading)
    return [line[place].value for line in table.lines]


def test_a_curve_is_tested_as_a_whole(studio):
    x, y = studio.open_line()
    studio.change(degree=2)
    view = studio.view("coefficients")
    studio.click("termTestsButton")
    theirs = sm.OLS(y, sm.add_constant(x ** [1, 2])).fit()
    assert column(view.table, "Term") == ["poly(x1, 2)"]
    assert column(view.table, "F") == pytest.approx([theirs.fvalue])


def test_the_kind_of_errors_reaches_the_table(studio):
    x, y = studio.open_line()
    view = studio.view("coefficients")
    studio.click("moreButton")
    studio.choose("errorsBox", "robust")
    theirs = sm.OLS(y, sm.add_constant(x)).fit()
    assert column(view.table, "Std. error") == pytest.approx(theirs.HC3_se)
    assert "HC3" in studio["coefficientsFootnote"].text()
    assert studio["resamplesBox"].isHidden()
    studio.choose("errorsBox", "bootstrap")
    studio.set("resamplesBox", 300)
    assert not studio["resamplesBox"].isHidden()
    assert "300 bootstrap" in studio["coefficientsFootnote"].text()


def test_different_models_are_set_side_by_side(studio):
    x, y = studio.open_line(features=2)
    view = studio.view("compare")
    studio.click("pinButton")
    studio.change(method="gd")
    assert not view.models.isVisible()
    studio.change(features=("x1",))
    small, large = (sm.OLS(y, sm.add_constant(each)).fit() for each in (x[:, 0], x))
    assert view.models.isVisible()
    assert column(view.models.table, "AIC") == pytest.approx([small.aic, large.aic])
    assert column(view.models.table, "F") == [None, pytest.approx(large.compare_f_test(small)[0])]
    studio.click("modelsToggle")
    assert not view.models.isVisible()
    studio.click("modelsToggle")
    studio.change(target="x2")
    assert not view.models.isVisible()


def test_a_sweep_shows_the_error_rate_only_for_classes(studio):
    studio.open_classes()
    view = studio.view("degrees")
    studio.choose("degreesMeasureBox", "error_rate")
    assert "validation error rate" in view.sentence.text()
    assert view.curves.scores[0].training == pytest.approx(1 - studio.run.inference.accuracy)
    studio.change(model="linear")
    assert view.plot.y_axis.title == "Cost J"


def test_a_narrow_coefficient_table_keeps_p_in_sight_and_offers_the_rest(studio):
    studio.open_classes()
    studio.window.resize(1366, 768)
    table = studio.view("coefficients").table
    assert table.horizontalScrollBar().maximum() == 0
    headings = table.as_text().splitlines()[0].split("\t")
    assert table.horizontalHeader().sectionsHidden()
    assert not table.isColumnHidden(headings.index("p"))
    assert "More statistics" in table.horizontalHeader().toolTip()
    studio.click("moreStatisticsButton")
    assert not table.horizontalHeader().sectionsHidden()


def test_a_laptop_shows_the_intervals_of_a_line(studio):
    studio.open_line()
    studio.window.resize(1366, 768)
    table = studio.view("coefficients").table
    assert table.horizontalScrollBar().maximum() == 0
    assert not table.isColumnHidden(table.as_text().split("\t").index("95% CI from"))


def open_survey(studio):
    random = np.random.default_rng(4)
    schooling = random.choice(["1. Left school early", "2. Holds an advanced degree"], 200)
    age, year = random.uniform(20, 60, 200), random.integers(2003, 2010, 200)
    job = random.choice(["industrial", "information"], 200)
    wage = 50 + age + random.normal(0, 5, 200)
    studio.open_columns(year=year, age=age, education=schooling, jobclass=job, wage=wage)
    return year, age, wage


def test_a_laptop_shows_whole_numbers_and_several_lines_of_a_long_table(studio):
    open_survey(studio)
    studio.change(formula="wage ~ poly(age, 3) + education * jobclass", split="year < 2008")
    table = studio.view("coefficients").table
    assert table.horizontalScrollBar().maximum() == 0
    assert table.viewport().height() >= 5 * table.rowHeight(0)
    studio.click("moreStatisticsButton")
    assert table.viewport().height() >= 3 * table.rowHeight(0)
    studio.click("moreStatisticsButton")
    studio.window.resize(910, 470)
    studio.view("coefficients")
    studio.wait_for(lambda: table.width() < 400 and not table.horizontalScrollBar().maximum(), 3)


def test_models_are_compared_on_todays_split_with_p_and_aic_in_sight(studio):
    year, age, wage = open_survey(studio)
    studio.change(formula="wage ~ age")
    models = studio.view("compare").models
    studio.click("pinButton")
    studio.change(formula="wage ~ poly(age, 3) + education * jobclass", split="year < 2008")
    small = sm.OLS(wage[year < 2008], sm.add_constant(age[year < 2008])).fit()
    assert column(models.table, "AIC")[0] == pytest.approx(small.aic)
    headings = models.table.as_text().splitlines()[0].split("\t")
    assert models.table.horizontalScrollBar().maximum() == 0
    assert not any(models.table.isColumnHidden(headings.index(each)) for each in ("p", "AIC"))
