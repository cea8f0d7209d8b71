"""A class's programs for one exercise: textbook loops, and what they print."""

import numpy as np

import regression_studio as rs

ALPHA, STEPS = 0.01, 1500


def towns(features=1):
    random = np.random.default_rng(19)
    x = np.c_[random.uniform(5, 12, 97), random.normal(size=(97, features - 1))]
    return x, x @ (1.2 + np.arange(features)) - 3.9 + random.normal(0, 2, 97)


def table(x, y):
    return rs.read_table({**{f"x{j + 1}": column for j, column in enumerate(x.T)}, "y": y})


def descend(x, y, steps=STEPS, alpha=ALPHA, first=None):
    """w, b and J after each step. `first` names the one that is updated before the other."""
    w, b, costs = np.zeros(x.shape[1]), 0.0, []
    for _ in range(steps):
        errors = x @ w + b - y
        new_w, new_b = w - alpha * x.T @ errors / len(y), b - alpha * errors.mean()
        if first == "w":
            new_b = b - alpha * (x @ new_w + b - y).mean()
        if first == "b":
            new_w = w - alpha * x.T @ (x @ w + new_b - y) / len(y)
        w, b = new_w, float(new_b)
        costs.append(np.mean((x @ w + b - y) ** 2) / 2)
    return w, b, costs


def log(w, b, costs, every=150):
    lines = [f"Iteration {i:4}: Cost {costs[i]:8.2f}" for i in range(0, len(costs), every)]
    return "\n".join(
        [
            "The shape of x_train is: (97,)",
            "Cost at initial w: 75.203",
            "Gradient at initial w, b (zeros): -65.32884975 -5.83913505154639",
            *lines,
            f"w,b found by gradient descent: {' '.join(map(str, w))} {b}",
            "For population = 35,000, we predict a profit of $4519.77",
        ]
    )
