import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtSvg import QSvgRenderer

from regression_studio.data.derived import Derived
from regression_studio.data.table import Column, Table
from regression_studio.gui.views.fitting.layers.bands import ConfidenceBand, PredictionBand
from regression_studio.gui.views.fitting.layers.cost_curve import (
    CostCurve,
    LeastCost,
    ValidationCost,
)
from regression_studio.gui.views.fitting.layers.data_points import DataPoints
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve, ResidualLines
from regression_studio.gui.views.fitting.layers.typed_example import TypedExample
from regression_studio.gui.views.registry import view_names
from regression_studio.gui.views.rendering import to_image, to_svg
from regression_studio.study.study import Study
from regression_studio.study.view_states import AGAINST_ACTUAL, ClassesState


def drawn(mark):
    assert mark.shown
    return mark.item.getData()


def least_squares(x, y):
    return np.linalg.lstsq(np.c_[np.ones(len(y)), x], y)[0]


def test_one_feature_shows_points_curve_and_residuals(studio):
    x, y = studio.open_line()
    view, (a, b) = studio.view("fit"), least_squares(x, y)
    np.testing.assert_allclose(drawn(view.layer(DataPoints).groups["train", None]), [x[:, 0], y])
    xs, ys = drawn(view.layer(FittedCurve).curve)
    np.testing.assert_allclose(ys, a + b * xs)
    studio.trigger("residualsOption")
    ends = drawn(view.layer(ResidualLines).lines)[1]
    np.testing.assert_allclose(ends[0::3] - ends[1::3], y - a - b * x[:, 0])


def test_several_features_show_adjusted_points_or_predicted_against_actual(studio):
    x, y = studio.open_line(features=2)
    points, (a, b, c) = studio.view("fit").layer(DataPoints), least_squares(x, y)
    studio.choose("acrossBox", "x2")
    adjusted = y - b * (x[:, 0] - x[:, 0].mean())
    np.testing.assert_allclose(drawn(points.groups["train", None]), [x[:, 1], adjusted])
    studio.choose("acrossBox", AGAINST_ACTUAL)
    np.testing.assert_allclose(drawn(points.groups["train", None]), [y, a + x @ [b, c]])


def test_logistic_shows_a_sigmoid_or_a_boundary_that_follows_the_threshold(studio):
    layer = studio.view("fit").layer(FittedCurve)
    studio.open_classes(features=1)
    (a, b), (xs, ys) = studio.session.frame.coefficients, drawn(layer.curve)
    np.testing.assert_allclose(ys, 1 / (1 + np.exp(-a - b * xs)))
    studio.open_classes(features=2)
    studio.session.states.change(ClassesState, threshold=0.8)
    (a, b, c), (xs, ys) = studio.session.frame.coefficients, drawn(layer.curve)
    assert layer.shading.shown and len(xs) > 10
    np.testing.assert_allclose(a + b * xs + c * ys, np.log(4))


def test_the_curve_the_cost_marker_and_the_equation_move_together(studio):
    size, price = (studio.session.study.table.column(name).values for name in ("size", "price"))
    studio.set("scrubber", 1)
    z = (size - size.mean()) / size.std(ddof=1)
    theta = 0.1 * np.array([price.mean(), (z * price).mean()])
    xs, ys = drawn(studio.view("fit").layer(FittedCurve).curve)
    np.testing.assert_allclose(ys, theta[0] + theta[1] * (xs - size.mean()) / size.std(ddof=1))
    cost = ((theta[0] + theta[1] * z - price) ** 2).mean() / 2
    np.testing.assert_allclose(drawn(studio.view("cost").layer(CostCurve).marker), [[1], [cost]])
    shown = [[cell.value for cell in line[1:]] for line in studio["thetaTable"].lines]
    np.testing.assert_allclose(shown[1], [theta[1], size.mean(), size.std(ddof=1)])
    assert "step 1" in studio["caveatLabel"].text()


def test_the_cost_plot_of_the_normal_equation_and_its_log_axis(studio):
    x, y = studio.open_line()
    view, (a, b) = studio.view("cost"), least_squares(x, y)
    least = ((y - a - b * x[:, 0]) ** 2).mean() / 2
    assert "comparison" in view.layer(CostCurve).whole.label
    np.testing.assert_allclose(drawn(view.layer(LeastCost).solved), [[0], [least]])
    assert "no iterations" in view.layer(LeastCost).solved.label
    studio.click("watchDescentButton")
    studio.click("logCostToggle")
    np.testing.assert_allclose(drawn(view.layer(CostCurve).so_far)[1], np.log10(studio.run.costs))
    np.testing.assert_allclose(drawn(view.layer(LeastCost).line)[1], np.log10(least))


def test_the_log_likelihood_rises_from_a_coin_toss(studio):
    studio.open_classes(rows=80)
    studio.click("likelihoodToggle")
    heights = drawn(studio.view("cost").layer(CostCurve).so_far)[1]
    assert heights[0] == pytest.approx(80 * np.log(0.5)) and heights[-1] > heights[0]


def test_held_out_rows_have_their_own_points_and_cost(studio):
    studio.change(validation=0.25)
    xs, ys = drawn(studio.view("fit").layer(DataPoints).groups["validation", None])
    a, b = studio.session.frame.coefficients
    costs = drawn(studio.view("cost").layer(ValidationCost).curve)[1]
    assert costs[[0, -1]] == pytest.approx(
        [(ys**2).mean() / 2, ((ys - a - b * xs) ** 2).mean() / 2]
    )


def test_the_statistics_include_the_cost_on_held_out_rows(studio):
    x, y = np.arange(8.0), np.array([0, 1, 2, 3, 4, 5, 8, 11.0])
    studio.open_columns(x=x, part=["train"] * 6 + ["validation"] * 2, y=y)
    studio.change(split="part")
    view = studio.view("coefficients")
    shown = {name.value: value.value for name, value in view.statistics.lines}
    assert shown["Validation J"] == pytest.approx((2**2 + 4**2) / 4)
    assert shown["Validation RMSE"] == pytest.approx(10**0.5)


def test_an_example_is_filled_from_the_selected_row(studio):
    x, coded = np.arange(6.0), np.array([0, 1, 1, 0, 0, 1])
    studio.open_columns(x=x, kind=["ab"[k] for k in coded], y=1 + 2 * x + 10 * coded)
    studio.change(features=("x", "kind"))
    studio.view("predict")
    studio["dataTable"].selectRow(2)
    studio.press("Fill from row 3")
    assert studio["predictionLabel"].text().startswith("y = 15")


def test_a_typed_example_is_not_carried_to_another_file(studio):
    studio.open_columns(x=[1000, 2000, 3000], y=[1, 3, 4])
    view = studio.view("predict")
    view.fields[0].setText("2500")
    studio.open_columns(x=[1, 2, 3], y=[1, 3, 4])
    assert (view.fields[0].text(), view.fields[0].placeholderText()) == ("", "1 to 3")
    assert studio["fitPlot"].x_span[1] < 4


def test_bands_predictions_and_coefficients_agree_with_statsmodels(studio):
    import statsmodels.api as sm

    x, y = studio.open_line()
    fit, view = sm.OLS(y, sm.add_constant(x)).fit(), studio.view("fit")
    for kind in (ConfidenceBand, PredictionBand):
        studio.trigger(kind.option)
        corner = view.layer(kind).band.item.polygon()[100]
        limits = fit.get_prediction([1, corner.x()]).conf_int(obs=kind.observations)
        assert corner.y() == pytest.approx(limits[0, 0])

    studio.view("predict").fields[0].setText("80")
    studio.settle()
    expected, example = fit.get_prediction([1, 80]), view.layer(TypedExample)
    np.testing.assert_allclose(drawn(example.marker), [[80], expected.predicted_mean])
    np.testing.assert_allclose(drawn(example.interval)[1], expected.conf_int(obs=True)[0])
    assert "extrapolates" in studio["predictionRemarks"].text()
    assert "(80 − " in studio["predictionWorking"].text()

    studio.view("coefficients")
    studio.click("copyCoefficientsButton")
    lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    copied = np.array([line[1:5] for line in lines[1:]], float).T
    np.testing.assert_allclose(copied, [fit.params, fit.bse, fit.tvalues, fit.pvalues])


def test_a_missing_statistic_is_a_dash_with_its_reason(studio):
    table = studio.view("coefficients").table
    studio.change(ridge=1.0)
    assert table.lines[1][2].value is None and "Ridge" in table.lines[1][2].tip
    folded = len(table.lines[0])
    studio.click("moreStatisticsButton")
    assert len(table.lines[0]) == folded + 1


def test_copy_gives_the_equation_at_full_precision(studio):
    studio.open_line()
    studio.click("copyEquationButton")
    assert repr(float(studio.session.frame.coefficients[1])) in QGuiApplication.clipboard().text()


def test_a_users_text_stays_text(studio):
    studio.open_columns(**{"=<b>x</b>": [1, 2, 3, 4], "<i>y": [2, 4.5, 6, 9]})
    assert studio["fitPlot"].x_axis.label.toPlainText().strip() == "=<b>x</b>"
    assert studio["equationLabel"].textFormat() == Qt.TextFormat.PlainText
    assert "\n'=<b>x</b>\t" in studio.view("coefficients").table.as_text()


def test_a_large_table_is_drawn_as_a_density(studio):
    x = np.random.default_rng(0).normal(size=60_000)
    studio.session.document.open(Study(Table((Column("x", x), Column("y", x**2)))))
    studio.change(degree=2)
    view = studio.view("fit")
    assert view.layer(DataPoints).groups["train", None].image.isVisible()
    xs, ys = drawn(view.layer(FittedCurve).curve)
    np.testing.assert_allclose(ys, xs**2, atol=1e-9)


def test_a_hidden_view_waits_and_a_double_click_enlarges(studio):
    stage, cost = studio.window.stage, studio.view("cost")
    title = stage.view("fit").findChild(type(studio["verdictLabel"]), "viewTitle")
    studio.qtbot.mouseDClick(title, Qt.MouseButton.LeftButton)
    studio.qtbot.mouseRelease(title, Qt.MouseButton.LeftButton)  # or it stays down for later tests
    studio.change(alpha=0.3)
    assert stage.visible_names() == ["fit"] and cost.scene.run is not studio.run
    studio.trigger("allViews")
    assert cost.scene.run is studio.run


def test_views_follow_the_theme_and_render_themselves(studio):
    view, theme = studio.view("fit"), studio.session.theme
    theme.set_dark(True)
    theme.set_scale(1.0, 2.0)
    pen = view.layer(FittedCurve).curve.item.opts["pen"]
    assert pen.color() == theme.colour("fit") and pen.widthF() == pytest.approx(5.2)
    assert to_image(view).pixelColor(1, 1) == theme.colour("card")
    svg = to_svg(view)
    assert QSvgRenderer(svg.encode()).isValid() and "price" in svg and "<image" not in svg


def test_every_view_survives_awkward_runs(studio):
    def show_all():
        for name in view_names():
            studio.view(name)
            studio.window.grab()
        return studio.run

    for option in studio.view("fit").findChild(QObject, "showButton").menu().actions():
        option.setChecked(True)
    studio.change(alpha=50.0)
    assert show_all().status == "diverged"
    studio.open_columns(a=[1, 2, 3, 5], b=[2, 4, 6, 10], y=[1, 3, 2, 6])
    assert show_all().problem.rank == 2
    studio.open_columns(a=[1, 2, 3, 5], y=[0, 0, 1, 1])
    assert show_all().status == "separated"
    studio.open_columns(a=[4, 4, 4], y=[1, 2, 4])
    assert show_all().problem.design.terms.names == ("intercept",)
    studio.change(features=())
    assert show_all() is None


def test_the_best_fit_on_x_and_its_square_is_a_parabola(studio):
    x = np.linspace(-2, 3, 30)
    studio.open_columns(x=x, y=1 + x**2)
    square = Derived("square", "x^2")
    studio.change(derived=(square,), features=("square", "x"))
    studio.settle()
    view = studio.view("fit")
    xs, ys = view.layer(FittedCurve).curve.item.getData()
    known = np.isfinite(ys) & (abs(xs) < 2)
    assert known.sum() > 100 and ys[known] == pytest.approx(1 + xs[known] ** 2)
    assert view.plot.x_axis.title == "x" and view.plot.y_axis.title == "y"
