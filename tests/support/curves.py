"""Seeded tables for typed equations."""

import numpy as np

from regression_studio.equations.shapes import SHAPES
from regression_studio.expressions.parsing import parse
from regression_studio.expressions.tree import evaluate, names_in

DECAY = "volts = V0 * exp(-time / tau) + c"
WAVE = "y = a * sin(w * t)"


def decay_table(rows=40):
    random, time = np.random.default_rng(0), np.linspace(0, 10, rows)
    error = 0.03 + 0.05 * random.random(rows)
    volts = 5 * np.exp(-time / 2.2) - 0.3 + error * random.normal(size=rows)
    return {"time": time, "error": error, "volts": volts}


def wave_table(rows=60):
    random = np.random.default_rng(1)
    t = np.sort(random.uniform(0, 10, rows))
    return {"t": t, "y": 2 * np.sin(3 * t) + random.normal(0, 0.2, rows)}


def drawn_shape(shape, seed, rows=50):
    """A table in random units and with random noise; the equation; and the true parameters."""
    random = np.random.default_rng([seed, SHAPES.index(shape)])
    across, up = 10 ** random.uniform(-6, 6, 2)
    between, sign = random.uniform, random.choice([-1, 1])
    plausible = {
        **dict.fromkeys(("amplitude", "height"), sign * up * between(0.5, 2)),
        **dict.fromkeys(("capacity", "Vmax", "top"), up * between(1, 2)),
        **dict.fromkeys(("baseline", "bottom"), up * between(-1, 0.5)),
        **dict.fromkeys(("midpoint", "centre"), across * between(0.25, 0.75)),
        **dict.fromkeys(("tau", "Km", "EC50"), across * between(0.1, 0.6)),
        "exponent": (exponent := sign * between(0.3, 2.5)),
        "scale": up / across**exponent,
        "rate": between(6, 30) / across,
        "hill": between(0.7, 4),
        "sigma": across * between(0.03, 0.2),
        "omega": between(5, 50) / across,
        "phase": between(-3, 3),
    }
    tree = parse(shape.right_side)
    truth = {name: plausible[name] for name in names_in(tree) if name != "x"}
    x = across * between(0.02, 1, rows)
    y = evaluate(tree, {"x": x, **truth})
    y = y + y.std() * 10 ** between(-3, -0.7) * random.normal(size=rows)
    return {"x": x, "y": y}, f"y = {shape.right_side}", list(truth.values())
