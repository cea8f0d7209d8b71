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
    return x, y, rs.read_table({**{f"x{j + 1}": x[:, j] for j in range(features)}, "y": y})


def wave(rows):
    """One feature with a curved relation."""
    random = np.random.default_rng(rows)
    x = random.uniform(-3, 3, rows)
    y = np.sin(1.5 * x) + random.normal(0, 0.3, rows)
    return x, y, rs.read_table({"x": x, "y": y})


def shape(rows, columns):
    return f"{rows:,} × {columns:,}"
