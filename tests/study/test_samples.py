"""Each sample shows what the catalogue says it does."""

import subprocess
import sys

import numpy as np
import pytest
from statsmodels import datasets

from regression_studio.cli.main import main
from regression_studio.data.samples.synthetic import SYNTHETIC
from regression_studio.data.samples.tables import CREDITS, load_sample
from regression_studio.errors import InputError
from regression_studio.study.run import solve
from regression_studio.study.samples import SAMPLES, sample_study


def run_of(name, **changes):
    return solve(sample_study(name).with_settings(**changes))


def test_the_catalogue_lists_every_table(capsys):
    assert main(["list", "samples"]) == 0
    assert capsys.readouterr().out.split() == list(SAMPLES) == [*SYNTHETIC, *CREDITS]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_fits_and_says_where_it_is_from(name):
    run = run_of(name)
    assert run.at_optimum == (name not in ("used-cars", "separated"))
    assert SAMPLES[name].credit in run.study.table.notes[0]


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"no sample “flats”.*houses"):
        sample_study("flats")


def test_the_first_sample_does_not_wait_for_pandas():
    code = (
        "import sys; from regression_studio.study.samples import sample_study as s; s('houses');"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_values_that_lessons_quote_stay_put():
    totals = {n: sum(c.values.sum() for c in load_sample(n).columns) for n in SYNTHETIC}
    expected = {
        "houses": 131996.0,
        "house-features": 157192.0,
        "taxi-fares": 627.2,
        "used-cars": 5194489.0,
        "braking": 4858.6,
        "temperatures": 949.3,
        "six-houses": 51.0,
        "feet-and-metres": 59542.3911872,
        "four-houses": 8417.0,
        "wheat": 53347.4,
        "pass-or-fail": 267.9,
        "admissions": 13387.0,
        "ring": 32804.5,
        "separated": 651.0,
        "commutes": 2897.3,
        "capacitor": 185.54,
        "spring": 246.4,
        "outliers": 1397.8,
        "claims": 9028.0,
        "traffic": 43216.7,
        "resistor": 162.61,
    }
    assert totals == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("name", "source"),
    [("engel", "engel"), ("mauna-loa", "co2"), ("longley", "longley"), ("stack-loss", "stackloss")],
)
def test_real_values_are_the_published_ones(name, source):
    published = getattr(datasets, source).load_pandas().data.dropna().to_numpy()
    ours = [column.values for column in load_sample(name).columns if column.kind == "number"]
    assert np.sort(ours, axis=None) == pytest.approx(np.sort(published, axis=None), rel=1e-14)


def test_the_unscaled_valley_is_ten_times_as_long_as_wide():
    distance = load_sample("taxi-fares").column("distance").values
    assert np.linalg.cond(np.c_[np.ones(40), distance]) == pytest.approx(10, abs=0.5)
    assert run_of("taxi-fares").last_step > 50 * run_of("taxi-fares", scaling="standard").last_step


def test_unscaled_descent_is_hopeless_on_used_cars():
    run = run_of("used-cars", iterations=20_000)
    assert run.final.cost > 50 * run.optimal_cost
    assert run_of("used-cars", scaling="standard").status == "converged"


def test_braking_needs_a_square():
    assert run_of("braking", degree=1).final.cost > 3 * run_of("braking").final.cost


def test_temperatures_underfit_then_overfit_and_ridge_helps():
    runs = [run_of("temperatures", degree=degree) for degree in range(1, 11)]
    costs = [run.held_out_cost("validation") for run in runs]
    assert np.argmin(costs) == 3
    assert costs[0] > 4 * costs[3] and costs[9] > 20 * costs[3]
    assert run_of("temperatures", ridge=0.1).held_out_cost("validation") < costs[9] / 10


def test_six_houses_come_out_round():
    assert run_of("six-houses").final.theta == pytest.approx([1, 2])


def test_the_singular_samples_are_singular():
    assert run_of("feet-and-metres").problem.rank == 2
    four = run_of("four-houses")
    assert (four.problem.rank, len(four.final.theta), four.final.cost) == (4, 5, 0)


def test_classes():
    assert run_of("separated").status == "separated"
    assert run_of("ring", degree=1).final.cost > 4 * run_of("ring").final.cost
    assert run_of("admissions", method="gd").last_step > 20 * run_of("admissions").last_step


def test_the_far_point_moves_the_line_more_than_the_outliers():
    cases = (), (22, 23), (24,)
    slope = {rows: run_of("outliers", excluded=rows).final.coefficients[1] for rows in cases}
    assert abs(slope[22, 23] - slope[()]) < 0.1
    assert slope[24,] > 3 * slope[()]


def test_the_rate_the_rush_hours_and_the_resistance_are_recovered():
    claims = run_of("claims")
    assert abs(claims.final.coefficients[1] + 0.045) < 2 * claims.inference.standard_errors[1]
    early, between, late = (run_of("traffic", query=(("hour", h),)) for h in (6.0, 9.5, 20.0))
    assert early.final.theta[1] > 0 > max(between.final.theta[1], late.final.theta[1])
    weighted, plain = (
        run_of("resistor"),
        run_of("resistor", uncertainty=None, features=("current",)),
    )
    assert abs(weighted.final.coefficients[1] - 0.82) < abs(plain.final.coefficients[1] - 0.82)
