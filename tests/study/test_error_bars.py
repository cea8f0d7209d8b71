"""Error bars follow a target that is transformed, and leave one that is replaced."""

import numpy as np
import pytest

from regression_studio.data.derived import Derived
from regression_studio.data.table import Column, Table
from regression_studio.study import editing
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

X = np.arange(1.0, 9.0)
Y = 2 * np.sqrt(X) + np.random.default_rng(0).normal(0, 0.05, 8)
SIGMA = np.linspace(0.04, 0.08, 8)


@pytest.fixture
def study():
    columns = {"x": X, "other": np.cos(X), "y": Y, "error": SIGMA}
    table = Table(tuple(Column(name, values) for name, values in columns.items()))
    return Study(table, Settings(features=("x",), uncertainty="error"))


def bars(study):
    return study.full_table.column(study.settings.uncertainty).values


def test_a_computed_target_is_fitted_with_propagated_errors(study):
    squared = editing.add_derived(study, Derived("T2", "(y / 10)^2"), "instead")
    run = Run(squared)
    run.complete()
    _, covariance = np.polyfit(X, (Y / 10) ** 2, 1, w=50 / (Y * SIGMA), cov="unscaled")
    assert squared.settings.uncertainty == "± T2"
    assert run.inference.standard_errors == pytest.approx(np.sqrt(np.diag(covariance))[::-1])


@pytest.mark.parametrize(
    ("change", "slope"),
    [
        ({"formula": "log(y) ~ x"}, 1 / Y),
        ({"formula": "I(x / y) ~ x"}, X / Y**2),
        ({"equation": "y^2 = a * x"}, 2 * Y),
    ],
)
def test_a_typed_left_side_takes_them_and_gives_them_back(study, change, slope):
    changed = study.changed(**change)
    assert bars(changed) == pytest.approx(slope * SIGMA)
    again = changed.changed(formula="sqrt(y) ~ x")
    assert bars(again) == pytest.approx(SIGMA / (2 * np.sqrt(Y)))
    assert len(again.settings.derived) == 1
    back = again.changed(target="y")
    assert (back.settings.uncertainty, back.settings.derived) == ("error", ())


def test_they_pass_through_a_chain_of_computed_columns(study):
    period = editing.add_derived(study, Derived("T", "y / 10"), "instead")
    squared = editing.add_derived(period, Derived("T2", "T^2"), "instead")
    assert bars(squared) == pytest.approx(Y * SIGMA / 50)
    assert [each.name for each in squared.settings.derived] == ["T", "T2", "± T2"]


@pytest.mark.parametrize(
    "change", [{"target": "other"}, {"formula": "other ~ x"}, {"formula": "I(y > 4) ~ x"}]
)
def test_an_unrelated_target_drops_them(study, change):
    assert study.changed(**change).settings.uncertainty is None


def test_they_stay_as_given_with_the_same_target_or_when_named(study):
    assert study.changed(equation="y = a * x^b").settings.uncertainty == "error"
    named = study.changed(formula="log(y) ~ x", uncertainty="error")
    assert (named.settings.uncertainty, named.settings.derived) == ("error", ())
    assert named.changed(formula="y ~ x").settings.uncertainty is None
