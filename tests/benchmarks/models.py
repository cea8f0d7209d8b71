"""Each kind of model, and the views that came with them: how long any stalls the window."""

from functools import partial

import numpy as np

import regression_studio as rs
from tests.benchmarks.driving import Driver

VIEWS = ("plane", "likelihood", "penalty", "subsets", "bias-variance", "bootstrap", "residuals")
_PLAIN = {"target": "y", "features": ("a", "b", "c")}
MODELS = {
    "linear": _PLAIN,
    "softmax": _PLAIN | {"target": "kind", "model": "softmax"},
    "Poisson": _PLAIN | {"target": "count", "model": "poisson"},
    "Huber": _PLAIN | {"model": "huber"},
    "local": {"target": "y", "features": ("a",), "model": "local"},
    "lasso": _PLAIN | {"lasso": 5.0},
    "weights": _PLAIN | {"weights": "w"},
    "formula": {"formula": "y ~ poly(a, 2) + b * kind + log(w)"},
    "equation": {"equation": "decay = h * exp(-w / tau) + k"},
}
_SECONDS_WATCHED = 2.0


def table_of(rows):
    random = np.random.default_rng(rows)
    (a, b, c, noise), w = random.normal(size=(4, rows)), random.uniform(0.5, 4, rows)
    kinds = np.array(["ash", "elm", "oak"])[np.digitize(a - b + noise, [-1, 1])]
    targets = {
        "kind": kinds,
        "count": random.poisson(np.exp(0.5 * a - 0.2 * c)),
        "decay": 3 * np.exp(-w) + 1 + 0.1 * noise,
        "y": 1 + a - 2 * b + np.sin(c) + noise,
    }
    return rs.read_table({"a": a, "b": b, "c": c, "w": w, **targets})


def watch(driver, action):
    """Work that outlasts a few seconds, such as a bootstrap of every row, is then cancelled."""

    def act():
        action()
        driver.wait(_SECONDS_WATCHED, unless=driver.window.is_settled)
        driver.session.cancel()

    return driver.time(act)


def tour(rows):
    """By name, the timing of each fit and of each view of it."""
    driver, table, found = Driver(), table_of(rows), {}
    for model, settings in MODELS.items():
        driver.time(partial(driver.stage.show_view, "landscape"))
        found[f"{model} fit"] = driver.show(table, **settings)
        assert driver.session.run.at_optimum
        for view in VIEWS:
            found[f"{view}, {model}"] = watch(driver, partial(driver.stage.show_view, view))
    driver.close()
    return found
