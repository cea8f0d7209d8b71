import msgspec
import numpy as np
import pytest

from regression_studio.errors import InputError
from regression_studio.scenes.functions import FUNCTIONS
from regression_studio.scenes.playground import PLAYGROUND_METHODS, walk
from regression_studio.study.view_states import FunctionsState


@pytest.mark.parametrize("name", FUNCTIONS)
def test_derivatives_and_the_global_minimum(name):
    function = FUNCTIONS[name]
    thetas = np.linspace(*function.span, 301)
    for f, derivative in ((function.value, function.slope), (function.slope, function.bend)):
        numerical = (f(thetas + 1e-6) - f(thetas - 1e-6)) / 2e-6
        assert derivative(thetas) == pytest.approx(numerical, abs=1e-6)
    assert function.value(np.array(function.lowest)) <= function.value(thetas).min() + 1e-12


@pytest.mark.parametrize(
    ("choices", "ending"),
    [
        ({"function": "bowl"}, "minimum"),
        ({"function": "bowl", "alpha": 1.0}, "cycle"),
        ({"function": "bowl", "alpha": 1e-4}, "unsettled"),
        ({"function": "valleys"}, "local minimum"),
        ({"function": "valleys", "start": -0.5}, "minimum"),
        ({"function": "ripples"}, "maximum"),
        ({"function": "overshoot"}, "runaway"),
        ({"function": "overshoot", "start": 0.9}, "minimum"),
        ({"function": "cycle"}, "cycle"),
    ],
)
def test_each_function_makes_its_point(choices, ending):
    assert walk(FunctionsState(**choices)).ending == ending


def test_newton_is_undamped():
    thetas = walk(FunctionsState(function="overshoot")).thetas
    assert thetas[1:] == pytest.approx(-(thetas[:-1] ** 3))


@pytest.mark.parametrize("method", PLAYGROUND_METHODS)
@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_wild_rate_or_start_leaves_every_number_finite(function, method):
    walked = walk(FunctionsState(function=function, method=method, alpha=1e308, start=9e5))
    assert np.isfinite(walked.thetas).all() and np.isfinite(walked.costs).all()


@pytest.mark.parametrize(
    "choices", [{"function": "x"}, {"method": "normal"}, {"alpha": 0.0}, {"start": np.nan}]
)
def test_bad_choices_are_refused(choices):
    with pytest.raises(InputError):
        walk(FunctionsState(**choices))


def test_the_state_can_be_saved():
    state = FunctionsState(function="cycle", method="gd", start=0.5, alpha=0.2)
    assert msgspec.json.decode(msgspec.json.encode(state), type=FunctionsState) == state
