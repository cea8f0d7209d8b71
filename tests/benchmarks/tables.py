"""Seeded tables to measure on."""

import numpy as np

import regression_studio as rs


def problem(rows, features, logistic=False, correlation=0.0):
    """X, y and the same as a Table."""
    random = np.random.default_rng(rows + features)
    x = random.normal(size=(rows, features))
    if correlation:
        x = (1 - correlation) ** 0.5 * x + correlation**0.5 * random.normal(size=(rows, 1))
    score = 0.5 + x @ random.normal(size=features) * 2 / features**0.5
    y = 1.0 * (random.logistic(size=rows) < score) if logistic else score + random.normal(size=rows)
    return _with_table(x, y)


def counts(rows, features):
    random = np.random.default_rng(rows + features)
    x = random.normal(size=(rows, features))
    score = 0.5 + x @ random.normal(size=features) * 0.6 / features**0.5
    return _with_table(x, 1.0 * random.poisson(np.exp(score)))


def outliers(rows, features):
    random = np.random.default_rng(rows + features)
    x = random.normal(size=(rows, features))
    return _with_table(x, 0.5 + x @ random.normal(size=features) + random.standard_t(2, rows))


def labels(rows, features, classes):
    x, random = problem(rows, features)[0], np.random.default_rng(1)
    slopes = random.normal(size=(features, classes)) / features**0.5
    return _with_table(x, (x @ slopes + random.gumbel(size=(rows, classes))).argmax(axis=1))


def _with_table(x, y):
    return x, y, rs.read_table({**{f"x{j}": column for j, column in enumerate(x.T, 1)}, "y": y})


def wave(rows):
    """One feature with a curved relation."""
    random = np.random.default_rng(rows)
    x = random.uniform(-3, 3, rows)
    y = np.sin(1.5 * x) + random.normal(0, 0.3, rows)
    return x, y, rs.read_table({"x": x, "y": y})


def shape(rows, columns):
    return f"{rows:,} × {columns:,}"
