import numpy as np
import pytest

from regression_studio.explain.comparing import duration, timing_finding
from regression_studio.progress import Cancelled, watched_by
from regression_studio.scenes.timing import (
    TIMED_METHODS,
    TOLERANCE,
    Timing,
    generated,
    seconds_per_step,
    time_methods,
)
from regression_studio.solvers.method import StepOptions
from regression_studio.solvers.registry import METHODS
from tests.support.tables import TERM_METHODS, linear_table, logistic_table, run_of


def test_every_timed_method_reached_the_minimum():
    timings = list(time_methods((2, 40), rows=200))
    assert len(timings) == 6
    for timing in timings:
        least = np.linalg.lstsq(*generated(200, timing.features))[1][0] / 400
        assert timing.cost == pytest.approx(least, rel=TOLERANCE)
        assert timing.seconds > 0
    assert {t.steps for t in timings if t.method.name == "newton"} == {1}


def test_timing_can_be_cancelled():
    def cancel(task, fraction):
        if fraction:
            raise Cancelled

    found = []
    with watched_by(cancel), pytest.raises(Cancelled):
        found.extend(time_methods((1, 2), rows=50))
    assert {timing.features for timing in found} == {1}


@pytest.mark.parametrize("name", TERM_METHODS)
def test_a_step_of_every_method_can_be_timed(name):
    for table in [linear_table()] + [logistic_table()] * (name != "normal"):
        problem = run_of(table, ridge=1.0).problem
        assert seconds_per_step(problem, METHODS[name], StepOptions(0.1, 4)) > 0


def test_the_finding_is_what_was_measured():
    times = {1: (3, 1, 2), 50: (10, 10.5, 20), 900: (30,)}
    timings = [
        Timing(count, method, seconds, 1, 0.0)
        for count, race in times.items()
        for method, seconds in zip(TIMED_METHODS, race, strict=False)
    ]
    assert timing_finding(timings) == (
        "With 1 feature, the normal equation was fastest. "
        "With 50 features, gradient descent and the normal equation were about level."
    )
    assert "disturbed" in timing_finding([*timings, Timing(9, TIMED_METHODS[0], 99, 1, 0.0)])


def test_durations_have_two_digits_and_a_unit():
    assert [duration(s) for s in (7.84e-6, 0.000999, 0.1234, 75)] == [
        "7.8 µs",
        "1 ms",
        "120 ms",
        "75 s",
    ]
