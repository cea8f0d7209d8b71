from dataclasses import replace
from itertools import pairwise

import pytest

import regression_studio as rs
from regression_studio.errors import InputError
from regression_studio.study.pins import ladder, race, with_pin
from regression_studio.study.run import solve
from tests.support.tables import linear_table, logistic_table, run_of


def test_every_racer_reaches_the_same_minimum():
    run = run_of(linear_table(), method="adam", alpha=50.0, iterations=0)
    runs = [solve(pin.study) for pin in race(run.study)]
    assert [r.method.name for r in runs] == ["gd", "normal", "newton"]
    assert [r.final.cost for r in runs] == pytest.approx([run.optimal_cost] * 3)


def test_a_logistic_race_has_no_normal_equation():
    pins = race(run_of(logistic_table()).study, methods=("gd", "normal", "adam"))
    assert [pin.name for pin in pins] == ["Gradient descent", "Adam"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_the_ladder_goes_from_crawling_to_diverging(seed, scaling):
    run = run_of(linear_table(seed), scaling=scaling)
    *stable, wild = [solve(pin.study, run) for pin in ladder(run)]
    assert all(rung.alpha < rung.stable_alpha for rung in stable)
    assert stable[0].final.cost > stable[1].final.cost > stable[2].final.cost
    assert wild.status == "diverged"
    rates = [rung.alpha for rung in (*stable, wild)]
    assert all(2 <= higher / lower <= 5 for lower, higher in pairwise(rates))


def test_racers_keep_their_colours_when_others_join_or_leave():
    study = run_of(linear_table()).study
    first = race(study)
    second = race(study, first, ("adam", "newton"))
    assert second[1] == first[2] and second[0].colour != second[1].colour


def test_the_top_of_a_logistic_ladder_does_not_settle():
    run = run_of(logistic_table())
    assert solve(ladder(run)[-1].study).status in ("oscillating", "diverged")


def test_trials_replace_each_other_but_not_the_users_pins():
    run = run_of(linear_table(), degree=2)
    own, kept, *_ = race(run.study, with_pin((), run))
    assert own.name == "Run 1: Normal equation, degree 2"
    pins = ladder(run, (own, replace(kept, name="Mine"), *_))
    assert [pin.name for pin in pins if not pin.name.startswith("α")] == [own.name, "Mine"]
    assert len({pin.colour for pin in pins}) == len(pins) == 7
    assert len(race(run.study, pins)) == 5


def test_twins_and_a_ninth_pin_are_refused():
    run, pins = run_of(linear_table()), ()
    for ridge in range(8):
        pins = with_pin(pins, solve(run.study.with_settings(ridge=float(ridge)), run))
    with pytest.raises(InputError, match="already pinned, as “Run 1"):
        with_pin(pins, run)
    with pytest.raises(InputError, match="At most 8"):
        with_pin(pins, solve(run.study.with_settings(degree=2)))


def test_pinned_models_are_named_by_their_terms():
    table = {"a": [1, 2, 3, 4, 6], "b": [2, 1, 5, 3, 3], "y~": [1, 3, 2, 6, 7]}
    pinned = ()
    for options in ({"target": "y~", "features": ["a"]}, {"formula": "`y~` ~ a * b", "ridge": 1}):
        pinned = with_pin(pinned, rs.fit(table, **options).run)
    assert [pin.name for pin in pinned] == ["Run 1: a", "Run 2: a * b, λ = 1"]


def test_pins_of_different_models_have_names_that_tell_them_apart():
    table, pins = linear_table(features=2), ()
    terms = {"formula": "y ~ x1"}
    local = {**terms, "model": "local", "bandwidth": 0.5}
    for settings in (terms, {**terms, "model": "huber"}, local, {"equation": "y = a*x1^2"}):
        pins = with_pin(pins, run_of(table, **settings))
    assert [pin.name for pin in pins] == [
        "Run 1: x1",
        "Run 2: Huber, x1, Newton's method",
        "Run 3: Locally weighted, τ = 0.5, x1",
        "Run 4: a * x1^2, Levenberg-Marquardt",
    ]
