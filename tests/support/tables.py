"""Seeded tables."""

import numpy as np

import regression_studio as rs
from regression_studio.families.registry import FAMILIES
from regression_studio.solvers.registry import METHODS

TERM_METHODS = {name: method for name, method in METHODS.items() if name != "lm"}
"""All but the one for typed equations."""


def linear_table(seed=0, rows=60, features=3, noise=1.0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(features, rows))
    y = 4 + random.uniform(1, 3, features) @ x + noise * random.normal(size=rows)
    return _named(random, x, y)


def logistic_table(seed=0, rows=200, features=2):
    random = np.random.default_rng(seed)
    x = random.normal(size=(features, rows))
    score = 0.4 + random.uniform(0.5, 1.5, features) @ x
    return _named(random, x, (random.logistic(size=rows) < score).astype(float))


def classes_table(seed=0, rows=200, features=2):
    random = np.random.default_rng(seed)
    x = random.normal(size=(features, rows))
    scores = [[0], [0.3], [-0.2]] + np.array([[-0.6, 0.1], [0.1, -0.7], [0.8, 0.5]])[
        :, :features
    ] @ x
    return _named(random, x, (scores + random.gumbel(size=(3, rows))).argmax(axis=0).astype(float))


def family_table(model, seed=0, rows=200):
    """Amounts, classes or counts, whichever the family fits."""
    family = FAMILIES[model]
    if not family.known_dispersion:
        return linear_table(seed)
    if family.scores_each_class:
        return classes_table(seed, rows)
    if family.predicts_class:
        return logistic_table(seed, rows)
    random = np.random.default_rng(seed)
    x = random.normal(size=(2, rows))
    return _named(random, x, random.poisson(family.mean(1 + [0.3, 0.2] @ x)).astype(float))


def _named(random, x, y):
    """Each feature gets its own unit and offset."""
    columns = {f"x{j + 1}": random.uniform(1, 30) * (line + 2) for j, line in enumerate(x)}
    return {**columns, "y": y}


def matrix_of(table, intercept=True):
    columns = [values for name, values in table.items() if name != "y"]
    return np.column_stack([np.ones(len(table["y"]))] * intercept + columns)


def standardised(table):
    x = matrix_of(table)
    x[:, 1:] = (x[:, 1:] - x[:, 1:].mean(axis=0)) / x[:, 1:].std(axis=0, ddof=1)
    return x


def run_of(table, **options):
    return rs.fit(table, **options).run


def write_csv(path, table):
    rows = zip(*table.values(), strict=True)
    lines = [",".join(table), *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
