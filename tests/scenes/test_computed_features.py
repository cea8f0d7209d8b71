"""Plots vary a source column, and what is computed from it follows."""

import numpy as np
import pytest
import statsmodels.api as sm

from regression_studio.data.derived import Derived
from regression_studio.errors import InputError
from regression_studio.scenes import curves
from regression_studio.scenes.by_hand import line_terms
from regression_studio.scenes.fit_scene import FitScene, Projection, place_rows
from regression_studio.scenes.placing import placing
from tests.support.tables import run_of

RECIPES = (
    Derived("sq", "x^2"),
    Derived("lg", "log(x)"),
    Derived("lg2", "lg * LG"),
    Derived("xz", "x * z"),
    Derived("zz", "z^2"),
    Derived("inverse", "1 / x"),
)
X, Z, NOISE = np.random.default_rng(0).uniform(0.5, 4, (3, 80))
Y = (X - 2) ** 2 + X * Z + NOISE
GRID = np.linspace(0.2, 5, 9)


def fitted(features, y=Y, **options):
    table = {"x": X, "z": Z, "y": y}
    return run_of(table, target="y", features=features.split(), derived=RECIPES, **options)


def position(run, name):
    return [each.name for each in run.selection.encoder.inputs].index(name)


def terms(features, x, z):
    with np.errstate(invalid="ignore"):
        log = np.log(x)
    known = {"x": x, "z": z + 0 * x, "sq": x**2, "lg": log, "lg2": log**2, "xz": x * z}
    return np.column_stack([np.ones(len(x)), *(known[name] for name in features.split())])


@pytest.mark.parametrize(
    ("features", "offered"),
    [
        ("sq x", "x"),
        ("lg sq z", "x z"),
        ("lg", "lg x"),
        ("lg lg2", "lg x"),
        ("lg2 lg x", "x"),
        ("xz", "xz x z"),
        ("xz zz", "x z"),
    ],
)
def test_only_what_can_move_by_itself_is_offered(features, offered):
    encoder = fitted(features).selection.encoder
    assert [encoder.inputs[j].name for j in encoder.free_inputs] == offered.split()


@pytest.mark.parametrize("features", ["x sq", "lg", "lg2 sq", "x z xz", "xz sq"])
def test_the_curve_and_its_band_follow_the_source(features):
    run = fitted(features)
    expected = sm.OLS(Y, terms(features, X, Z)).fit()
    at, x = expected.get_prediction(terms(features, GRID, Z.mean())), position(run, "x")
    assert curves.curve(run.final, x, GRID) == pytest.approx(at.predicted_mean)
    projection = Projection("curve", (x,))
    (xs,), (low,), (high,) = FitScene(run, place_rows(run, projection)).band((0.2, 5), False)
    limits = expected.get_prediction(terms(features, xs, Z.mean())).conf_int()
    assert np.c_[low, high] == pytest.approx(limits)
    across, up, ends = projection.residual_ends(run.final, run.selection.training)
    assert np.array_equal(across, X) and up - ends == pytest.approx(expected.resid)
    assert np.array_equal(up, Y) == ("z" not in features)
    assert not line_terms(run, x)


def test_the_curve_has_gaps_outside_a_domain_and_at_a_pole():
    for features, gap in (
        ("x lg", lambda xs: xs <= 0),
        ("x inverse", lambda xs: xs == xs[xs < 0][-1]),
    ):
        run = fitted(features)
        scene = FitScene(run, place_rows(run, Projection.overview(run)))
        xs, ys = scene.trace(run.final, (-1.0, 4.0), scene.placement.y_span)
        assert np.array_equal(np.isnan(ys), gap(xs))


def test_a_boundary_on_squares_is_a_conic():
    inside = ((X - 2) ** 2 + (Z - 2) ** 2 + NOISE < 4).astype(float)
    run = fitted("x sq z zz", inside)
    projection = Projection.overview(run)
    assert [each.name for each in projection.shown(run)] == ["x", "z"]
    assert not projection.holds_others(run)
    x, z = FitScene(run, place_rows(run, projection)).trace(run.final, (0, 4.5), (0, 4.5))
    expected = sm.Logit(inside, np.c_[np.ones(80), X, X**2, Z, Z**2]).fit(disp=0)
    assert len(x) > 50
    assert expected.predict(np.c_[x**0, x, x**2, z, z**2]) == pytest.approx(0.5, abs=0.002)


def test_points_are_edited_in_the_source_column():
    run = fitted("lg sq")
    assert placing(run, (position(run, "x"),)).moved((1.5, 2), (0.1, 0.1)) == {"x": 1.5, "y": 2}
    with pytest.raises(InputError, match="one feature"):
        placing(fitted("x xz"), (0,))
