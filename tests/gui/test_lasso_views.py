"""The penalty and subsets views, and the other views under the lasso."""

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.study.samples import SAMPLES, sample_study
from tests.gui.test_choosing_views import at, click, costs, enlarged


@pytest.fixture
def wheat(studio):
    study = sample_study("wheat")
    studio.session.document.open(study)
    studio.settle()
    return study.table


def scaled(table):
    *x, y = (column.values for column in table.columns)
    x = np.transpose(x)
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=1), y - y.mean()


def test_the_sample_makes_its_point(wheat):
    lasso, ridge = (rs.sweep(wheat, over=over) for over in ("lasso", "ridge"))
    assert lasso.best_lasso == SAMPLES["wheat"].settings.lasso
    assert min(lasso.validation_cost) < 0.9 * min(ridge.validation_cost)
    fit = rs.fit(wheat, lasso=lasso.best_lasso)
    kept = [name for name, theta in zip(fit.terms, fit.theta, strict=True) if theta]
    assert kept == ["intercept", "nitrogen", "rainfall", "weeds"]


def test_the_diamond_touches_at_a_corner_and_the_circle_does_not(studio, wheat):
    view = studio.view("penalty")
    x, y = view.outline.item.getData()
    np.testing.assert_allclose(abs(x) + abs(y), studio.run.best.theta[1])
    assert view.best.cloud.y == [0] and "corner, where θ₂ is exactly 0" in view.sentence.text()
    studio.choose("penaltyKindBox", "ridge")
    assert studio.settings.ridge and not studio.settings.lasso
    x, y = view.outline.item.getData()
    np.testing.assert_allclose(np.hypot(x, y), np.hypot(*studio.run.best.theta[1:3]))
    assert view.best.cloud.y != [0] and "no corners" in view.sentence.text()
    width, height = view.plot.view_box.viewPixelSize()
    assert width == pytest.approx(height, rel=0.02)


@pytest.mark.parametrize("penalty", [(4.0, 0.0), (0.0, 9.0), (1.0, 5.0)])
@pytest.mark.parametrize("classes", [False, True])
def test_the_contour_reaches_the_region_and_does_not_enter_it(studio, penalty, classes):
    x, y = studio.open_classes(features=3) if classes else studio.open_line(features=3)
    studio.change(lasso=penalty[0], ridge=penalty[1])
    picture, theta = studio.view("penalty").picture, studio.run.best.theta
    x = np.c_[np.ones(len(y)), (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)]

    def cost(point):
        z = x @ np.r_[theta[0], point, theta[3]]
        return np.mean(np.logaddexp(0, z) - y * z if classes else (z - y) ** 2 / 2)

    def charge(points):
        return (penalty[0] * abs(points) + penalty[1] * points**2 / 2).sum(axis=-1)

    rise = cost(picture.point) - cost(picture.centre)
    assert [cost(each) for each in picture.touching] == pytest.approx(
        [cost(picture.point)] * len(picture.touching), abs=0.01 * rise
    )
    assert charge(picture.touching).min() == pytest.approx(charge(picture.point), rel=1e-3)
    np.testing.assert_allclose(charge(np.transpose(picture.outline())), charge(picture.point))
    assert all(
        cost(picture.centre + 1e-3 * way) > cost(picture.centre)
        for way in np.r_[np.eye(2), -np.eye(2)]
    )


def test_a_drag_of_the_slider_is_one_step_to_undo(studio, wheat):
    view, slider = studio.view("penalty"), studio["penaltySlider"]
    slider.setSliderDown(True)
    studio.set("penaltySlider", slider.minimum())
    assert studio.settings.lasso == 0 and "no penalty yet" in view.sentence.text()
    studio.set("penaltySlider", slider.maximum())
    assert "both are exactly 0" in view.sentence.text()
    slider.setSliderDown(False)
    studio.session.document.undo()
    assert studio.settings.lasso == 6.5


def test_the_other_views_catch_up_when_the_slider_is_let_go(studio, wheat):
    studio.view("penalty")
    slider = studio["penaltySlider"]
    slider.setSliderDown(True)
    studio.set("penaltySlider", slider.maximum())
    slider.setSliderDown(False)
    studio.settle()
    assert studio.session.shared.dragged_view.value is None
    assert studio.view("fit").scene.run is studio.session.run


def test_the_ridge_view_serves_the_lasso(studio, wheat):
    view, wanted = enlarged(studio, "ridge"), rs.sweep(wheat, over="lasso")
    plot = view.plot
    np.testing.assert_allclose(costs(plot, plot.validation), wanted.validation_cost)
    assert view.sentence.text().startswith("λ₁ = 6.5 fits best")
    assert view.paths[0].item.getData()[1] == pytest.approx([theta[1] for theta in wanted.thetas])
    click(studio, plot, at(plot, plot.validation.cloud.x[0], np.mean(plot.y_span)))
    assert studio.settings.lasso == 0 and view.curves.varied == "lasso"
    studio.choose("ridgeKindBox", "ridge")
    assert view.curves.varied == "ridge"


@pytest.mark.parametrize("formula", [None, "harvest ~ log(nitrogen) + rainfall + weeds + road"])
def test_a_click_adopts_a_subset_and_there_is_a_way_back(studio, wheat, formula):
    studio.change(lasso=0.0, formula=formula)
    view, whole = enlarged(studio, "subsets"), studio.run.optimal_cost
    plot, curves = view.plot, view.curves
    for size in (1, 3):
        click(studio, plot, at(plot, size, np.mean(plot.y_span)))
        assert view.curves is curves and plot.in_use.item.getData()[0][0] == size
        assert studio.run.optimal_cost == pytest.approx(curves.scores[size - 1].training)
    assert set(studio.run.settings.features) == {"nitrogen", "rainfall", "weeds"}
    click(studio, plot, at(plot, len(curves.values), np.mean(plot.y_span)))
    assert studio.run.optimal_cost == pytest.approx(whole)
    studio.change(features=("road", "weeds"))
    assert len(view.curves.values) == 2


def test_a_dropped_feature_that_becomes_the_weights_is_no_longer_offered(studio, wheat):
    view = enlarged(studio, "subsets")
    click(studio, view.plot, at(view.plot, 3, np.mean(view.plot.y_span)))
    studio.change(weights="altitude")
    assert len(view.curves.values) == 3


def test_a_stepwise_search_is_labelled(studio):
    studio.open_classes(features=3)
    assert "stepwise" in studio.view("subsets").plot.x_axis.title


def test_coordinate_descent_climbs_down_a_staircase(studio, wheat):
    studio.change(features=("nitrogen", "potash"), lasso=1.0, start=(0.0, -1.0, 2.0))
    (x, y), trail = scaled(wheat), studio.view("landscape").plot.trail
    x, wanted = x[:, :2], [np.array([-1.0, 2.0])]
    for j in (0, 1) * 3:
        theta = wanted[-1].copy()
        pull = x[:, j] @ (y - x[:, 1 - j] * theta[1 - j])
        theta[j] = np.sign(pull) * max(abs(pull) - 1, 0) / (len(y) - 1)
        wanted.append(theta)
    np.testing.assert_allclose(trail.points[:7], wanted)
    studio.session.playback.seek(1)
    studio.settle()
    np.testing.assert_allclose(np.transpose(trail.line.item.getData())[-1], wanted[2])
    np.testing.assert_allclose(trail.dots.cloud.y, [wanted[0][1], wanted[2][1]])
    np.testing.assert_allclose(studio.view("surface").relief.path[:7, :2], wanted)


def test_slopes_take_in_the_lasso(studio, wheat):
    x, y = scaled(wheat)
    view = studio.view("landscape")
    assert abs(view.arrow.direction).max() < 1e-9
    theta = np.r_[0.0, 2.0, np.zeros(9)]
    studio.change(start=tuple(theta), method="gd", iterations=0)
    smooth = (x @ theta[1:] - y) @ x[:, :2] / len(y)
    assert smooth[1] > 6.5 / 40
    np.testing.assert_allclose(-view.arrow.direction, smooth + np.array([6.5, -6.5]) / 40)
    view = studio.view("slice")
    assert view.plot.tangent.label == f"Slope {smooth[0] + 6.5 / 40:.3g}"
    studio.choose("sliceThetaBox", 2)
    sides = smooth[1] - 6.5 / 40, smooth[1] + 6.5 / 40
    assert view.plot.tangent.label == "Corner: slopes {:.3g} and {:.3g}".format(*sides)
    assert "corners" in studio.view("newton").message


@pytest.mark.parametrize("name", ["penalty", "subsets", "ridge"])
def test_every_sample_is_drawn_or_says_what_it_needs(studio, name):
    for sample in SAMPLES:
        studio.session.document.open(sample_study(sample))
        studio.settle()
        family = studio.run.family
        for lasso in (0.0, 0.5)[: 1 + (family.has_terms and not family.is_local)]:
            studio.change(lasso=lasso)
            view = studio.view(name)
            assert view.message.startswith(("This ", "A ")) or view.sentence.text(), sample
            assert "nan" not in view.sentence.text().split(), sample


def test_a_view_that_does_not_apply_drops_the_last_runs_title(studio):
    studio.open_line(features=2)
    studio.change(lasso=1.0)
    view = studio.view("ridge")
    assert view.title == "Cost by λ₁"
    studio.change(equation="y = a * x1")
    assert view.message and view.title == "Cost by λ"
