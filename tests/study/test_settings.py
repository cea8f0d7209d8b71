"""What each setting invalidates, and what is said of one that has no effect."""

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.api.fitting import Fit
from regression_studio.data.derived import Derived
from regression_studio.data.table import Column, Table
from regression_studio.study.run import solve
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study


def table():
    random = np.random.default_rng(0)
    a, b, c, faulty = random.uniform(1, 5, (4, 90))
    faulty[3] = np.nan
    columns = rs.read_table(
        {
            **{"a": a, "b": b, "c": c, "code": random.integers(3, size=90)},
            "part": random.choice(["train", "train", "test"], 90),
            "other": 1.0 * (random.logistic(size=90) < b - 3),
            "y": 1.0 * (random.logistic(size=90) < a - 3),
        }
    ).columns
    return Table((*columns, Column("faulty", faulty, faults={3: "oops"})))


BASE = {
    **{"target": "y", "features": ("a", "b", "code", "made", "faulty"), "model": "logistic"},
    **{"method": "sgd", "iterations": 6, "degree": 2, "ridge": 1.0, "validation": 0.2},
    **{"categorical": ("code",), "faults_as_missing": ("faulty",)},
    "derived": (Derived("made", "log(c)"),),
}
NEWTON = {"method": "newton", "degree": 1, "start": (9.0, -9, 9, -9, 9, -9, 9)}
# For every field: a new value, and what else it takes for that to matter.
UNPENALISED = {"ridge": 0.0, "model": "linear"}
CHANGES = {
    "target": ("other", {}),
    "features": (("a", "code"), {}),
    "model": ("linear", {}),
    "equation": ("y = k * a", {}),
    "method": ("adam", {}),
    "alpha": (0.01, {}),
    "iterations": (7, {}),
    "tolerance": (0.9, {}),
    "start": (None, NEWTON),
    "batch_size": (3, {}),
    "damped": (False, NEWTON),
    "seed": (1, {"method": "gd"}),
    "errors": ("robust", {**NEWTON, **UNPENALISED}),
    "resamples": (30, {**NEWTON, **UNPENALISED, "errors": "bootstrap", "resamples": 20}),
    "formula": ("y ~ a * code", {}),
    "degree": (1, {}),
    "interactions": (True, {}),
    "intercept": (False, {}),
    "ridge": (5.0, {}),
    "lasso": (2.0, {"method": "gd"}),
    "delta": (0.1, {"model": "huber"}),
    "bandwidth": (3.0, {"model": "local", "bandwidth": 2.0}),
    "query": ((("a", 1.5),), {"model": "local", "bandwidth": 2.0}),
    "constant_alpha": (True, {}),
    "weights": ("c", {}),
    "uncertainty": ("c", {"model": "linear"}),
    "scaling": ("range", {}),
    "powers": ("raw", {}),
    "ddof": (0, {}),
    "validation": (0.4, {}),
    "split": ("part", {"validation": 0.0}),
    "derived": ((Derived("made", "1 / c"),), {}),
    "categorical": ((), {}),
    "baselines": ((("code", "2"),), {}),
    "positive_class": ("0", {}),
    "excluded": ((5, 6, 7), {}),
    "excluded_where": (("a < 1.5",), {}),
    "faults_as_missing": ((), {}),
}


def outcome(study, previous=None):
    try:
        fit = Fit(solve(study, previous))
    except rs.InputError:
        return []
    return [
        *fit.theta,
        *fit.cost_history,
        fit.optimal_cost or 0,
        fit.validation_cost or 0,
        fit.test_cost or 0,
        *(fit.standard_errors or ()),
    ]


@pytest.mark.parametrize("field", Settings.__struct_fields__)
@pytest.mark.parametrize("ridge", [0.0, 1.0])
def test_reuse_gives_what_a_fresh_fit_does(field, ridge):
    value, needs = CHANGES[field]
    before = Study(table(), Settings(**{**BASE, "ridge": ridge, **needs}))
    after = before.with_settings(**{field: value})
    fresh = outcome(Study(after.table, after.settings))
    assert outcome(after, solve(before)) == pytest.approx(fresh, rel=1e-9)
    assert outcome(before) != pytest.approx(fresh, rel=1e-9)


def test_a_reused_fit_refuses_raw_powers_as_a_fresh_one_does():
    x = np.arange(1.0, 9) * 1e-150
    run = rs.fit({"x": x, "y": np.arange(8.0) ** 2 % 5}, degree=3).run
    with pytest.raises(rs.InputError, match="too large or too small"):
        solve(run.study.with_settings(powers="raw"), run)


def test_a_change_resets_only_what_it_outdates():
    settings = Settings(
        target="y", features=("a", "b"), model="linear", method="normal", start=(1,)
    )
    assert settings.changed(ridge=1.0, excluded=(2,)).start == (1,)
    assert settings.changed(degree=2).start is None
    assert settings.changed(degree=2, start=(3,)).start == (3,)
    assert settings.changed(model="logistic").method is None
    assert settings.changed(target="a") == Settings(target="a", features=("b",))
    assert Settings(split="part").changed(validation=0.2) == Settings(validation=0.2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"interactions": True}, "Interactions have no effect at degree 1"),
        ({"interactions": True, "degree": 2, "features": ["a"]}, "no two features"),
        ({"degree": 2, "features": ["other"]}, "A degree above 1"),
        ({"alpha": 9}, "α has no effect, since the normal equation"),
        ({"alpha": 9, "method": "newton"}, "α has no effect, since Newton's method"),
        ({"iterations": 9}, "iterations has no effect"),
        ({"batch_size": 2, "method": "gd"}, "batch size has no effect"),
        ({"damped": False, "method": "adam"}, "damping off has no effect"),
        ({"resamples": 50}, "resamples has no effect"),
        ({"seed": 3}, "seed has no effect"),
        ({"powers": "raw"}, "raw powers has no effect"),
        ({"ddof": 0, "scaling": "range"}, "(ddof) has no effect"),
        ({"positive_class": "1"}, "positive class has no effect"),
        ({"baselines": {"code": 1}}, "baseline has no effect on “code”"),
        ({"categorical": ["code"]}, "“code” as categories has no effect"),
    ],
)
def test_a_setting_that_has_no_effect_says_so(options, words):
    def notes(**more):
        return " ".join(rs.fit(table(), **{"target": "c", "features": ["a", "b"], **more}).notes)

    assert words in notes(**options)
    assert "no effect" not in notes(method="sgd", alpha=0.1, seed=1, degree=2, interactions=True)
