"""A table of numbers and labels, and formulas on it that between them use the whole notation."""

import numpy as np

FORMULAS = [
    "y ~ x * g + z",
    "y ~ 0 + g + g:poly(x, 2)",
    "y ~ x + x:z + I(z^3)",
    "log(y) ~ ns(x, 4) + bs(z, 5) + factor(k)",
    "y ~ bs(log(x), knots = c(1, 1.5), degree = 2) * g",
    "y ~ cut(x, 3) + I(z > 0) + I(x * (g != 'b'))",
    "I(y > 6) ~ sqrt(x) + g + offset(z / 2)",
    "y ~ z:x + k + x - z:x + offset(log(x))",
    "y ~ 1",
]


def mixed_table(rows=150, seed=0):
    rng = np.random.default_rng(seed)
    x, z, g = rng.uniform(1, 9, rows), rng.normal(size=rows), rng.choice(list("abc"), rows)
    y = 6 + np.sin(x) + z / 2 + (g == "b") + rng.normal(size=rows)
    h, k = rng.choice(list("uv"), rows), rng.choice([4.0, 6.0, 8.0], rows)
    return {"x": x, "z": z, "g": g, "h": h, "k": k, "y": y}
