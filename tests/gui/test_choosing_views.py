"""The degrees, ridge and learning views, and the residuals, classes and columns views."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip
from sklearn import metrics

import regression_studio as rs
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.tags import Tags
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve
from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.view_states import ClassesState

VIEWS = ("degrees", "ridge", "learning", "residuals", "classes", "columns")
LEFT = Qt.MouseButton.LeftButton


def at(plot, x, y):
    return plot.mapFromScene(plot.view_box.mapViewToScene(QPointF(x, y)))


def click(studio, plot, position, keys=Qt.KeyboardModifier.NoModifier):
    studio.qtbot.mouseClick(plot.viewport(), LEFT, keys, position)
    studio.settle()


def costs(plot, points):
    return 10**points.cloud.y if plot.y_axis.powers_of_ten else points.cloud.y


def enlarged(studio, name):
    studio.window.stage.enlarge(name)
    studio.settle()
    return studio.window.stage.view(name)


@pytest.fixture
def cubic(studio):
    random = np.random.default_rng(3)
    x = random.uniform(-2, 2, 60)
    table = {"x": x, "y": x**3 - 2 * x + random.normal(0, 0.4, 60)}
    studio.open_columns(**table)
    return table


def test_degrees_draws_the_sweep_and_a_click_uses_a_degree(studio, cubic):
    view, wanted = studio.view("degrees"), rs.sweep(cubic)
    plot, curves = view.plot, view.curves
    np.testing.assert_allclose(costs(plot, plot.training), wanted.training_cost)
    np.testing.assert_allclose(costs(plot, plot.validation), wanted.validation_cost)
    assert plot.best.cloud.x == [wanted.best_degree] and plot.spread.shown
    assert view.sentence.text().startswith("Degree 1 underfits")
    click(studio, plot, at(plot, wanted.best_degree + 0.2, np.mean(plot.y_span)))
    assert studio["degreeBox"].value() == wanted.best_degree
    assert "fits best" in view.sentence.text() and view.curves is curves
    studio.change(method="gd")
    assert view.curves is curves


def test_the_folds_and_the_highest_degree_can_be_chosen(studio, cubic):
    plot = studio.view("degrees").plot
    studio.set("highestDegreeBox", 4)
    studio.choose("degreesFoldsBox", "each")
    wanted = rs.sweep(cubic, max_degree=4, folds=60)
    np.testing.assert_allclose(costs(plot, plot.validation), wanted.validation_cost)
    studio.change(validation=0.3)
    wanted = rs.sweep(cubic, max_degree=4, validation=0.3)
    np.testing.assert_allclose(costs(plot, plot.validation), wanted.validation_cost)
    assert not plot.spread.shown and not studio["degreesFoldsBox"].isVisible()


def test_separated_degrees_leave_a_gap_with_its_reason(studio):
    x = np.linspace(-2, 2, 41)
    studio.open_columns(x=x, y=1 * (abs(x) > 1.05))
    plot = enlarged(studio, "degrees").plot
    assert plot.validation.cloud.x.tolist() == [1]
    assert plot.missing.cloud.x.tolist() == list(range(2, 11))
    assert [text for *_, text in plot.reasons.tags] == ["the classes are separated"]


def test_ridge_draws_costs_and_paths_and_a_click_uses_a_penalty(studio, cubic):
    studio.change(degree=3)
    view, wanted = enlarged(studio, "ridge"), rs.sweep(cubic, over="ridge", degree=3)
    np.testing.assert_allclose(costs(view.plot, view.plot.validation), wanted.validation_cost)
    drawn = [path.item.getData()[1] for path in view.paths if path.shown]
    np.testing.assert_allclose(drawn, np.transpose(wanted.thetas)[1:])
    assert [path.label for path in view.paths[:3]] == ["x", "x²", "x³"]
    click(studio, view.paths_plot, at(view.paths_plot, 1.05, 0))
    assert studio.settings.ridge == 10 and view.sentence.text().startswith("λ = 10 underfits")
    click(
        studio, view.plot, at(view.plot, view.plot.validation.cloud.x[0], view.plot.best.cloud.y[0])
    )
    assert studio.settings.ridge == 0


def test_learning_draws_both_costs_against_the_rows(studio, cubic):
    plot, wanted = studio.view("learning").plot, rs.sweep(cubic, over="rows")
    assert plot.validation.cloud.x.tolist() == wanted.rows and wanted.rows[-1] == 48
    np.testing.assert_allclose(costs(plot, plot.validation), wanted.validation_cost)
    np.testing.assert_allclose(costs(plot, plot.training)[-5:], wanted.training_cost[-5:])


def test_residuals_agree_with_statsmodels_and_a_click_finds_the_row(studio):
    x, y = studio.open_line(features=2)
    studio.change(excluded=(0, 1))
    view, fit = enlarged(studio, "residuals"), sm.OLS(y[2:], sm.add_constant(x[2:])).fit()
    plain, normal, pull = (each.points.cloud for each in view.plots.values())
    np.testing.assert_allclose([plain.x, plain.y], [fit.fittedvalues, fit.resid])
    np.testing.assert_allclose(normal.y, np.sort(fit.resid))
    np.testing.assert_allclose(pull.x, fit.get_influence().hat_matrix_diag)
    assert f"Row {fit.get_influence().cooks_distance[0].argmax() + 3} " in view.sentence.text()

    plot, row = view.plots["quantiles"].plot, fit.resid.argmax() + 2
    click(studio, plot, at(plot, normal.x[-1], normal.y[-1]))
    assert {index.row() for index in studio["dataTable"].selectedIndexes()} == {row}
    assert view.plots["residuals"].picker.rings.cloud.y == pytest.approx([fit.resid.max()])
    studio.choose("residualsBox", 1)
    np.testing.assert_allclose(view.plots["residuals"].points.cloud.x, x[2:, 1])


def test_a_residual_s_tooltip_names_the_row_under_the_pointer(studio):
    studio.open_line()
    residuals = enlarged(studio, "residuals").plots["quantiles"]
    plot, cloud = residuals.plot, residuals.points.cloud

    def tip(x, y):
        position = at(plot, x, y)
        QApplication.sendEvent(plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, position, position))
        return QToolTip.text()

    assert f"Row {cloud.rows[-1] + 1}." in tip(cloud.x[-1], cloud.y[-1])
    tip(cloud.x[0], cloud.y[-1])
    studio.wait_for(lambda: not QToolTip.isVisible(), seconds=3)


def test_residuals_short_of_the_optimum_say_so(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.01, iterations=5)
    view = studio.view("residuals")
    assert view.sentence.text().startswith("Not the best fit")
    studio.choose("residualsBox", "leverage")
    assert "did not reach" in view.plots["leverage"].why_not.text()
    studio.change(alpha=50.0, iterations=100)
    assert "diverged" in view.message


def test_dragging_the_threshold_moves_the_matrix_and_the_boundary(studio):
    x, y = studio.open_classes()
    view, fit = studio.view("classes"), sm.Logit(y, sm.add_constant(x)).fit(disp=0)
    across, up, _ = metrics.roc_curve(y, fit.predict(), drop_intermediate=False)
    np.testing.assert_allclose(view.roc.curve.item.getData(), [across, up], atol=1e-12)

    viewport = view.roc.viewport()
    studio.qtbot.mousePress(viewport, LEFT, pos=at(view.roc, 0.2, 0.8))
    studio.qtbot.mouseMove(viewport, at(view.roc, 0.0, 0.3))
    studio.qtbot.mouseRelease(viewport, LEFT, pos=at(view.roc, 0.0, 0.3))
    threshold = studio.session.states[ClassesState].threshold
    assert threshold > 0.7 and studio["thresholdSlider"].value() == round(100 * threshold)
    counts = metrics.confusion_matrix(y, fit.predict() >= threshold)
    assert [int(cell.text) for cell in view.matrix.cells.values()] == counts.ravel().tolist()
    line = np.transpose(studio.window.stage.view("fit").layer(FittedCurve).curve.item.getData())
    np.testing.assert_allclose(fit.predict(sm.add_constant(line)), threshold, rtol=1e-6)


def test_classes_can_score_the_validation_rows(studio):
    studio.open_classes()
    studio.change(validation=0.25)
    view = studio.view("classes")
    studio.choose("classesRowsBox", "validation")
    assert sum(int(cell.text) for cell in view.matrix.cells.values()) == 20
    studio.open_line()
    assert "needs a logistic or a softmax model" in view.message


def test_columns_shows_correlations_and_a_click_uses_a_column(studio):
    x, y = studio.open_line(features=3)
    view, r = enlarged(studio, "columns"), np.corrcoef(np.c_[x, y].T)
    order = np.argsort(-abs(r[3, :3]))
    assert list(view.plots.plots) == view.matrix.names == [f"x{j + 1}" for j in order]
    small = view.plots.plots["x1"]
    assert small.remarks[0] == f"r = {r[3, 0]:.2f}"
    assert np.corrcoef(small.x, small.y)[0, 1] == pytest.approx(r[3, 0])
    assert view.matrix.cells[0, 1].text == f"{r[order[0], order[1]]:.2f}".replace("-", "−")

    boxes = view.plots.parts()
    click(studio, view.plots, boxes["x3"].center().toPoint())
    assert studio.settings.features == ("x3",) and len(view.plots.plots) == 3
    click(studio, view.plots, boxes["x1"].center().toPoint(), Qt.KeyboardModifier.ControlModifier)
    assert studio.settings.features == ("x1", "x3") and view.plots.chosen == {"x1", "x3"}


def test_tooltips_give_the_figures_and_keep_names_as_text(studio, cubic):
    def tip(plot, position):
        QApplication.sendEvent(plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, position, position))
        return QToolTip.text()

    studio.open_columns(**{"<b>x</b>": cubic["x"], "y": cubic["y"]})
    plot = studio.view("degrees").plot
    cost = rs.sweep(cubic).validation_cost[3]
    assert f"validation cost {cost:.4g}" in tip(plot, at(plot, 4, np.mean(plot.y_span)))
    plots = studio.view("columns").plots
    assert "&lt;b&gt;x" in tip(plots, plots.parts()["<b>x</b>"].center().toPoint())
    QToolTip.hideText()


def awkward_tables():
    a, b, *wide = np.random.default_rng(0).normal(size=(14, 9))
    yield {"<b>a</b>": a, "twice": 2 * a, "y": b}
    yield {"a": a, "y": 1 * (a > 0)}
    yield {"constant": np.ones(9), "y": b}
    yield {**{f"x{j}": x for j, x in enumerate(wide)}, "y": b}
    yield {"a": a, "y": np.zeros(9) + 5}
    yield {"a": a[:2], "y": b[:2]}
    yield {"a": a * 1e200, "y": b * 1e130}


@pytest.mark.parametrize(
    "table",
    list(awkward_tables()),
    ids=["singular", "separated", "intercept", "wide", "flat", "two rows", "huge"],
)
def test_every_view_survives_an_awkward_table(studio, table):
    studio.open_columns(**table)
    for name in VIEWS:
        view = enlarged(studio, name)
        said = view.message or view.sentence.text()
        assert said and "Working" not in said and "could not be drawn" not in said
        assert "nan" not in f"{said} {to_svg(view)}".lower().split()


def test_words_are_drawn_beside_points_whatever_the_units(studio, qtlog):
    x = np.arange(12.0)
    studio.open_columns(x=x, y=1e100 * (x + np.sin(x) + 9 * (x == 11)))
    view = studio.view("residuals")
    tagged = view.grab().toImage()
    for plot in view.findChildren(Plot):
        for mark in plot.marks:
            if isinstance(mark, Tags):
                mark.clear()
    assert tagged != view.grab().toImage()
    assert not [record for record in qtlog.records if "Glyph" in record.message]
