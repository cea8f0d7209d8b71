"""What the fit plot draws for local fits, outliers, weights, counts and batches."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regression_studio.explain.answer import answer
from regression_studio.gui.views.fitting.layers.batch_rows import BatchRows
from regression_studio.gui.views.fitting.layers.data_points import DataPoints
from regression_studio.gui.views.fitting.layers.error_bars import ErrorBars
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve
from regression_studio.gui.views.fitting.layers.hand_fit import HandFit
from regression_studio.gui.views.fitting.layers.least_squares import LeastSquaresFit
from regression_studio.gui.views.fitting.layers.local_fit import KernelBell, TracedCurve
from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.view_states import PredictState
from tests.families.test_local import by_numpy, wiggle


def opened(studio, table, **settings):
    studio.open_columns(**table)
    studio.change(**settings)
    return studio.view("fit")


def points(view):
    return view.layer(DataPoints).groups["train", None].item


def drag(studio, plot, start, *ends):
    surface, left = plot.viewport(), Qt.MouseButton.LeftButton
    first, *rest = (plot.mapFromScene(plot.scene_position(*place)) for place in (start, *ends))
    QTest.mouseMove(surface, first)
    QTest.mousePress(surface, left, pos=first)
    for place in rest:
        QTest.mouseMove(surface, place)
        studio.qtbot.wait(40)
    QTest.mouseRelease(surface, left, pos=rest[-1])
    studio.settle()


@pytest.mark.parametrize("rows", [40, 700], ids=["at once", "in a job"])
def test_the_traced_curve_is_a_fit_at_each_place(studio, rows):
    table = wiggle(rows)
    view = opened(studio, table, model="local", scaling="none")
    for bandwidth in (0.5, 2.0):
        studio.set("bandwidthBox", bandwidth)
        xs, ys = (line[:240:30] for line in view.layer(TracedCurve).curve.item.getData())
        expected = [by_numpy(table["x"][:, None], table["y"], x, bandwidth) for x in xs]
        assert ys == pytest.approx(expected)
    nearness = np.exp(-((table["x"] - table["x"].mean()) ** 2) / 8)
    assert np.corrcoef(points(view).opacities, nearness)[0, 1] == pytest.approx(1)
    studio.choose("modelBox", "linear")
    assert points(view).opacities is None and not studio["bandwidthBox"].isVisible()
    assert not view.layer(TracedCurve).curve.shown and not view.layer(KernelBell).bell.shown


def test_the_query_and_tau_are_dragged_and_undone(studio):
    table = wiggle()
    view = opened(studio, table, model="local", bandwidth=0.3)
    layer, sd = view.layer(KernelBell), table["x"].std(ddof=1)
    handles, mean = layer.handles, table["x"].mean()
    assert handles.xs == pytest.approx([mean, mean + 0.3 * sd])
    height = handles.ys[0]
    drag(studio, view.plot, (mean, height), (4, height), (2, height))
    ((name, query),) = studio.settings.query
    assert name == "x" and query == pytest.approx(2, abs=0.05)
    assert f"“x” = {query:g}" in studio.verdict
    drag(studio, view.plot, (handles.xs[1], handles.ys[1]), (query + 0.6 * sd, height))
    bandwidth = studio.settings.bandwidth
    assert bandwidth == pytest.approx(0.6, abs=0.02)
    expected = by_numpy(table["x"][:, None], table["y"], query, bandwidth, sd)
    assert np.ravel(layer.point.item.getData()) == pytest.approx([query, expected])
    for _ in range(2):
        studio.session.document.undo()
    assert (studio.settings.query, studio.settings.bandwidth) == ((), 0.3)


def test_a_typed_example_has_a_fit_of_its_own(studio):
    table = wiggle()
    opened(studio, table, model="local", bandwidth=0.5, scaling="none")
    studio.session.states.change(PredictState, example=("8",), columns=("x",))
    studio.view("predict")
    shown = f"{by_numpy(table['x'][:, None], table['y'], 8, 0.5):.5g}"
    assert studio["predictionLabel"].text() == f"y = {shown}"
    assert studio["predictionWorking"].text().endswith(shown)


def test_least_squares_chases_a_dragged_outlier_and_huber_does_not(studio):
    x = np.arange(20.0)
    y = x + np.tile([0.3, -0.2, 0.1, -0.4], 5)
    view = opened(studio, {"x": x + 0.5, "y": y}, model="huber")
    studio.click("editPointsButton")
    drag(studio, view.plot, (19.5, y[-1]), (19.5, 10), (19.5, 1))
    x, y = (column.values for column in studio.session.study.table.columns)
    assert y[-1] < 2
    xs, chasing = view.layer(LeastSquaresFit).curve.item.getData()
    assert chasing == pytest.approx(np.polyval(np.polyfit(x, y, 1), xs))
    xs, steady = view.layer(FittedCurve).curve.item.getData()
    without = np.polyval(np.polyfit(x[:-1], y[:-1], 1), xs)
    assert abs(steady - without).max() < abs(chasing - without).max() / 10
    opacities = points(view).opacities
    assert opacities[-1] < 0.25 and np.median(opacities) == 1


def test_areas_follow_weights_and_bars_uncertainties(studio):
    table = {**wiggle(12), "n": np.linspace(0.2, 0.8, 12)}
    view = opened(studio, table, target="y", features=("x",), weights="n")
    areas = points(view).sizes ** 2
    assert areas / areas[0] == pytest.approx(table["n"] / 0.2)
    assert not view.layer(ErrorBars).bars.shown
    assert len({part.split('"')[0] for part in to_svg(view).split(' rx="')[1:]}) >= 12
    studio.change(uncertainty="n")
    xs, ys = (line.reshape(-1, 3)[:, :2].T for line in view.layer(ErrorBars).bars.item.getData())
    assert xs[0] == pytest.approx(table["x"]) and points(view).sizes is None
    assert ys == pytest.approx(table["y"] + np.outer([-1, 1], table["n"]))
    assert view.plot.y_span[0] <= ys.min() and ys.max() <= view.plot.y_span[1]


def test_residuals_carry_their_error_bars_and_are_ranked_in_sigmas(studio):
    table = {**wiggle(12), "n": np.linspace(0.2, 0.8, 12)}
    opened(studio, table, target="y", features=("x",), uncertainty="n")
    theirs = sm.WLS(table["y"], sm.add_constant(table["x"]), table["n"] ** -2.0).fit()
    studio.window.stage.show_only(["residuals"])
    studio.settle()
    plots = studio.view("residuals").plots
    ends = plots["residuals"].bars.item.getData()[1].reshape(-1, 3)[:, :2].T
    assert ends == pytest.approx(theirs.resid + np.outer([-1, 1], table["n"]))
    assert plots["quantiles"].points.cloud.y == pytest.approx(np.sort(theirs.wresid))
    studio.change(uncertainty=None)
    assert not plots["residuals"].bars.shown


def test_an_equations_plot_keeps_no_room_for_a_start_at_zero(studio):
    x = np.arange(9.0)
    view = opened(studio, {"x": x, "y": 20 + 60 * np.exp(-x / 3)}, equation="y = a*exp(-k*x) + c")
    assert view.plot.y_span[0] > 15


def test_counts_with_an_offset_are_drawn_as_rates(studio):
    random = np.random.default_rng(0)
    x, years = random.uniform(0, 2, 50), random.uniform(1, 30, 50)
    counts = random.poisson(years * np.exp(x - 1))
    table = {"x": x, "years": years, "claims": counts}
    view = opened(studio, table, formula="claims ~ x + offset(log(years))", model="poisson")
    glm = sm.GLM(counts, sm.add_constant(x), sm.families.Poisson(), exposure=years).fit()
    curve = view.layer(FittedCurve).curve
    xs, ys = curve.item.getData()
    assert ys == pytest.approx(np.exp(glm.params[0] + glm.params[1] * xs))
    assert points(view).getData()[1] == pytest.approx(counts / years)
    assert view.plot.y_axis.title == "claims per unit of years" and curve.label == "Best fit"
    assert f"(rate ratio {np.exp(glm.params[1]):.3g})" in answer(studio.run.final).lines()[0]


def test_the_lit_batch_makes_the_next_step_at_a_constant_alpha(studio):
    table = wiggle()
    view = opened(studio, table, method="sgd", alpha=0.01, batch_size=4, scaling="none")
    studio.click("constantAlphaToggle")
    studio.session.playback.seek(70)
    studio.settle()
    x, y = view.layer(BatchRows).halos.item.getData()
    theta, terms = studio.run.frame(70).theta, np.c_[np.ones(4), x]
    step = 0.01 * terms.T @ (terms @ theta - y) / 4
    assert studio.run.frame(71).theta == pytest.approx(theta - step)
    studio.choose("methodBox", "gd")
    assert not view.layer(BatchRows).halos.shown and not studio["constantAlphaToggle"].isVisible()


def test_residuals_and_predicted_values_come_from_each_row_s_own_fit(studio):
    table = {"z": wiggle(seed=1)["x"], **wiggle()}
    view = opened(studio, table, model="local", bandwidth=1.5, scaling="none")
    x = np.c_[table["z"], table["x"]]
    fitted = np.array([by_numpy(x, table["y"], query, 1.5) for query in x])
    cloud = studio.view("residuals").plots["residuals"].panel.cloud
    assert cloud.y == pytest.approx(table["y"] - fitted)
    studio.choose("acrossBox", "predicted against actual")
    assert points(view).getData()[1] == pytest.approx(fitted)


def test_a_huber_line_has_handles_but_no_squares(studio):
    layer = opened(studio, wiggle(), model="huber").layer(HandFit)
    studio.view("hand")
    assert len(layer.handles.xs) == 2 and not layer.squares.shown


def test_a_click_on_the_sweep_uses_that_tau(studio):
    opened(studio, wiggle(), model="local")
    view, automatic = studio.view("bandwidth"), studio.run.family.bandwidth
    curves = view.curves
    assert curves.values[curves.best] == automatic
    view.choose(np.log10(1.9), 0)
    studio.settle()
    studio.change(query=(("x", 2.0),))
    assert studio.settings.bandwidth == 2 and view.curves is curves
