"""Factors, groups and transformed targets in the pictures, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath

from regression_studio.gui.views.fitting.layers.bands import ConfidenceBand, PredictionBand
from regression_studio.gui.views.fitting.layers.data_points import DataPoints, SelectedRows
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve, ResidualLines
from regression_studio.gui.views.fitting.layers.pinned_runs import PinnedFits
from regression_studio.gui.views.fitting.layers.typed_example import TypedExample
from regression_studio.gui.views.rendering import to_svg
from regression_studio.study.view_states import ColumnsState, FitState, PredictState, ResidualsState

RANDOM = np.random.default_rng(3)
X, Z = RANDOM.uniform(1, 5, (2, 150))
G, K = RANDOM.integers(0, 3, 150), RANDOM.choice([1, 2, 10], 150)
SCORE = 0.3 * X * (G - 0.6) + 0.1 * Z
LEVELS = ["ant", "bee", "cat"]
DATA = pd.DataFrame(
    {
        "x": X,
        "z": Z,
        "g": np.array(LEVELS)[G],
        "k": K,
        "flag": RANDOM.integers(0, 2, 150),
        "won": (SCORE + RANDOM.logistic(size=150) > 0.5) * 1,
        "n": RANDOM.poisson(np.exp(SCORE)),
        "y": np.exp(SCORE + RANDOM.normal(0, 0.3, 150)),
    }
)


def fit_view(studio, formula, state=None, **settings):
    studio.open_columns(**DATA)
    studio.change(formula=formula, **settings)
    studio.session.states.change(FitState, **state or {})
    studio.settle()
    return studio.view("fit")


def offered(box):
    return [box.itemText(j) for j in range(box.count())]


def corners(band):
    return np.array([(point.x(), point.y()) for point in band.item.polygon()])


@pytest.mark.parametrize(
    ("target", "model", "family"),
    [("y", "linear", None), ("won", "logistic", "Binomial"), ("n", "poisson", "Poisson")],
)
def test_a_number_and_a_factor_get_a_curve_and_band_for_each_group(studio, target, model, family):
    formula = f"{target} ~ g * x"
    view = fit_view(studio, formula, {"confidence_band": True}, model=model)
    theirs = smf.glm(formula, DATA, family=getattr(sm.families, family or "Gaussian")())
    theirs = theirs.fit(use_t=not family, tol=1e-12)
    assert studio["secondBox"].currentText() == "Colour by g" and view.plot.x_axis.title == "x"
    marks = view.layer(FittedCurve).group_curves, view.layer(ConfidenceBand).several
    for k, (level, curve, band) in enumerate(zip(LEVELS, *marks, strict=True)):
        xs, ys = curve.item.getData()
        rows = pd.DataFrame({"x": xs, "g": level})
        assert ys == pytest.approx(theirs.predict(rows), rel=1e-6)
        exact = theirs if family else smf.ols(formula, DATA).fit()
        low = exact.get_prediction(rows).conf_int()[:, 0]
        assert corners(band)[: len(xs), 1] == pytest.approx(low, rel=1e-5)
        points = view.layer(DataPoints).groups["train", k]
        assert np.array_equal(points.cloud.rows, np.flatnonzero(k == G))
        assert points.look.colour == curve.look.colour == band.look.colour
    assert all(level in to_svg(view) for level in LEVELS)
    studio.choose("secondBox", (None, ""))
    assert not list(marks[0]) and not list(marks[1]) and view.layer(ConfidenceBand).band.shown


def test_points_keep_their_residuals_about_their_own_curve_at_every_step(studio):
    state = {"colour": "flag", "residuals": True}
    view = fit_view(studio, "y ~ x * flag + z", state, method="gd")
    studio.set("scrubber", 2)
    frame = studio.session.frame
    ends = view.layer(ResidualLines).lines.item.getData()[1]
    assert ends[0::3] - ends[1::3] == pytest.approx(
        DATA.y - frame.predict(studio.run.selection.rows)
    )
    for k, curve in enumerate(view.layer(FittedCurve).group_curves):
        cloud = view.layer(DataPoints).groups["train", k].cloud
        assert len(cloud.rows) and (DATA.flag[cloud.rows] == k).all()
        assert np.interp(cloud.x, *curve.item.getData()) == pytest.approx(ends[1::3][cloud.rows])


def test_a_factor_across_has_named_levels_and_a_bar_for_each_cell(studio):
    state = {"across": "k[2]", "confidence_band": True}
    view = fit_view(studio, "y ~ g * factor(k)", state, baselines=(("k", "10"),))
    assert offered(studio["acrossBox"])[:2] == ["g", "k"]
    assert view.plot.x_axis.names == {0: "1", 1: "2", 2: "10"} and view.plot.x_axis.title == "k"
    means = DATA.groupby(["g", "k"]).y.mean()
    marks = view.layer(FittedCurve).group_curves, view.layer(ConfidenceBand).several
    for k, (level, curve, band) in enumerate(zip(LEVELS, *marks, strict=True)):
        xs, ys = curve.item.getData()
        assert ys[0::3] == pytest.approx(means[level])
        cloud = view.layer(DataPoints).groups["train", k].cloud
        place = np.searchsorted([1, 2, 10], K[cloud.rows])
        assert ((xs[0::3][place] < cloud.x) & (cloud.x < xs[1::3][place])).all()
        inside = QPainterPath()
        inside.addPolygon(band.item.polygon())
        assert inside.contains(QPointF(xs[3:5].mean(), ys[3]))
        assert not inside.contains(QPointF(xs[1] + 0.01, ys[1] + 1e-3))
    where = view.plot.mapFromScene(view.plot.scene_position(cloud.x[0], cloud.y[0]))
    studio.qtbot.mouseClick(view.plot.viewport(), Qt.MouseButton.LeftButton, pos=where)
    (row,) = studio.session.document.selection
    assert (G[row], K[row]) == (2, K[cloud.rows[0]]) and view.layer(SelectedRows).picker.rings.shown


@pytest.mark.parametrize(
    ("terms", "across"),
    [
        ("ns(x, 1) + g", "x g"),
        ("bs(x, 5):g", "x g"),
        ("cut(x, 3) + factor(k)", "x k"),
        ('I(g == "bee") + I(x > 2)', "x g"),
        ('I(x * (g == "bee")) + x', "x g"),
    ],
)
def test_only_source_columns_are_offered_and_the_example_lands_on_its_curve(studio, terms, across):
    view = fit_view(studio, f"y ~ {terms}")
    assert offered(studio["acrossBox"]) == [*across.split(), "Predicted against actual"]
    studio.view("residuals")
    assert not [text for text in offered(studio["residualsBox"]) if "[" in text or "s(x" in text]
    studio.view("predict")
    example = PredictState(example=("3.1", "bee", "2"), columns=("x", "g", "k"))
    studio.session.states.set(example)
    studio.settle()
    (x,), (y,) = view.layer(TypedExample).marker.item.getData()
    curve = list(view.layer(FittedCurve).group_curves)[1]
    assert x == 3.1 and y == pytest.approx(np.interp(x, *curve.item.getData()), abs=1e-3)
    studio.choose("acrossBox", across[-1])
    assert view.layer(TypedExample).marker.item.getData()[0] == [1]


def test_ticking_features_brings_the_groups_and_then_keeps_them(studio):
    studio.open_columns(**DATA)
    for features in ("g", "x g", "x z g"):
        studio.change(target="y", features=tuple(features.split()))
    assert (studio["acrossBox"].value, studio["secondBox"].value) == ("x", (None, "g"))


def test_many_levels_are_thinned_to_names_that_can_be_read(studio):
    studio.open_columns(site=[f"site {row % 50:02}" for row in range(150)], y=X)
    studio.change(formula="y ~ site")
    axis = studio.view("fit").plot.x_axis
    ((spacing, places),) = axis.tickValues(*axis.range, 0)
    assert 2 < len(places) < 50
    assert axis.tickStrings(places, 1, spacing) == [f"site {k:02.0f}" for k in places]


def test_steps_stand_upright_at_their_breaks(studio):
    view = fit_view(studio, "y ~ cut(x, 3)")
    xs, ys = view.layer(FittedCurve).curve.item.getData()
    (risers,) = np.nonzero(abs(np.diff(ys)) > 1e-9)
    breaks = np.linspace(X.min(), X.max(), 4)[1:3]
    assert np.isfinite(ys).all()
    assert np.r_[xs[risers], xs[risers + 1]] == pytest.approx([*breaks, *breaks], abs=1e-4)
    means = DATA.y.groupby(np.digitize(X, breaks)).mean()
    assert ys[[0, *(risers + 1)]] == pytest.approx(means)


def test_a_pin_with_other_terms_has_a_curve_for_each_group(studio):
    view = fit_view(studio, "y ~ g + poly(x, 2)")
    studio.trigger("pinAction")
    studio.change(formula="y ~ ns(x, 3) * g")
    (pinned,) = view.layer(PinnedFits).curves
    xs, ys = (each[np.isfinite(each)] for each in pinned.item.getData())
    rows = pd.DataFrame({"x": xs, "g": np.repeat(LEVELS, len(xs) // 3)})
    assert ys == pytest.approx(smf.ols("y ~ g + x + I(x**2)", DATA).fit().predict(rows))


def test_a_logged_target_is_drawn_and_predicted_on_its_own_scale(studio):
    view = fit_view(studio, "log(y) ~ x", {"prediction_band": True})
    assert view.plot.y_axis.title == "log(y)"
    studio.trigger("ownScaleOption")
    theirs, curve = smf.ols("np.log(y) ~ x", DATA).fit(), view.layer(FittedCurve).curve
    xs, ys = curve.item.getData()
    at = theirs.get_prediction(pd.DataFrame({"x": xs}))
    assert (view.plot.y_axis.title, curve.label) == ("y", "Best fit (median)")
    assert ys == pytest.approx(np.exp(at.predicted_mean))
    low = corners(view.layer(PredictionBand).band)[: len(xs), 1]
    assert low == pytest.approx(np.exp(at.conf_int(obs=True)[:, 0]))
    assert view.layer(DataPoints).groups["train", None].cloud.y == pytest.approx(DATA.y)
    studio.view("predict")
    studio.session.states.set(PredictState(example=("2",)))
    studio.settle()
    at = theirs.get_prediction(pd.DataFrame({"x": [2]}))
    assert f"Median y = {np.exp(at.predicted_mean[0]):.4g}" in studio["predictionRange"].text()
    limits = view.layer(TypedExample).interval.item.getData()[1]
    assert limits == pytest.approx(np.exp(at.conf_int(obs=True)[0]))
    studio.change(formula="y ~ x")
    assert not studio["ownScaleOption"].isVisible() and curve.label == "Best fit"


def test_residuals_have_a_trend_or_a_mean_for_each_level(studio):
    fit_view(studio, 'y ~ x + I(g == "bee")')
    theirs = smf.ols('y ~ x + I(g == "bee")', DATA).fit()
    plot = studio.view("residuals").plots["residuals"]
    xs, ys = plot.trend.item.getData()
    smooth = sm.nonparametric.lowess(theirs.resid, theirs.fittedvalues, it=0)
    assert len(xs) > 20 and ys == pytest.approx(np.interp(xs, *smooth.T), abs=1e-8)
    studio.session.states.change(ResidualsState, plot=1)
    studio.settle()
    assert plot.plot.x_axis.title == "g" and list(plot.plot.x_axis.names.values()) == LEVELS
    assert plot.trend.item.getData()[1][0::3] == pytest.approx(theirs.resid.groupby(G).mean())


def test_the_scatter_matrix_has_each_pair_and_a_click_fits_it(studio):
    fit_view(studio, "log(y) ~ x")
    view = studio.view("columns")
    studio.click("pairsToggle")
    assert studio.session.states[ColumnsState].pairs and not view.plots.isVisible()
    target, first, second = view.pairs.columns[:3]
    assert target.name == "log(y)" and "y" not in [each.name for each in view.pairs.columns]
    r = np.corrcoef(DATA[first.name], DATA[second.name])[0, 1]
    assert np.corrcoef(first.x, second.x)[0, 1] == pytest.approx(r)
    assert f"{r:.2f}".lstrip("-") in view.pairs.tip((1, 2))
    where = view.pairs.parts()[2, 1].center().toPoint()
    studio.qtbot.mouseClick(view.pairs.viewport(), Qt.MouseButton.LeftButton, pos=where)
    studio.settle()
    assert set(studio.run.settings.features) == {first.name, second.name}


def test_every_choice_draws_with_held_out_and_excluded_rows(studio):
    state = {"residuals": True, "confidence_band": True, "own_scale": True, "log_x": True}
    view = fit_view(studio, "y ~ x", state, validation=0.2, excluded=(0, 1))
    across, second = studio["acrossBox"], studio["secondBox"]
    for formula in (
        "1 / y ~ g + factor(k)",
        "won ~ x + g + flag",
        "g ~ x + factor(k)",
        "y ~ 0 + g",
    ):
        studio.change(formula=formula, model=None)
        for j in range(across.count()):
            across.setCurrentIndex(j)
            for k in range(second.count()):
                second.setCurrentIndex(k)
                studio.settle()
                clouds = (each.cloud for each in view.layer(DataPoints).groups.values())
                drawn = sum(np.isfinite(cloud.x + cloud.y).sum() for cloud in clouds)
                assert not view.message and drawn > 120
                assert drawn == 148 or "out of range, not shown" in view.plot.y_axis.title
                assert "[" not in view.plot.x_axis.title + view.plot.y_axis.title
    assert "numeric" in studio.view("plane").message
