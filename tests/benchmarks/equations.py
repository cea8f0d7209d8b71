"""Typed equations with no start: their time, and NIST's certified problems beside `curve_fit`."""

import json
import math
import warnings

import numpy as np
from scipy.optimize import curve_fit

import regression_studio as rs
from regression_studio.equations.equation import sides
from regression_studio.equations.shapes import SHAPES
from regression_studio.expressions.tree import evaluate
from tests.benchmarks.measuring import Result, timed
from tests.benchmarks.nist import digits
from tests.support.curves import DECAY, decay_table, drawn_shape


def measure():
    for shape in SHAPES:
        drawn = [drawn_shape(shape, seed) for seed in range(5)]
        times = [timed(lambda t=t, e=e: rs.fit(t, equation=e), 0.3)[0] for t, e, _ in drawn]
        count = len(drawn[0][2])
        work = f"{shape.label}, {count} parameters, 50 rows (slowest of 5 tables)"
        yield Result(work, max(times), at_most=100 if count <= 4 else None)
    table = decay_table(1_000_000)
    yield Result("Exponential, 1,000,000 rows", timed(lambda: rs.fit(table, equation=DECAY))[0])


def _by_curve_fit(table, equation, names, certified_cost):
    """How it ends from its default start, which is 1 for every parameter."""
    (left, right), columns = sides(equation), {c.name: c.values for c in table.columns}
    y = evaluate(left, columns)

    def curve(_, *theta):
        return evaluate(right, columns | dict(zip(names, theta, strict=True)))

    try:
        with warnings.catch_warnings(action="ignore"):
            theta = curve_fit(curve, None, y, np.ones(len(names)))[0]
    except RuntimeError:
        return "gives up"
    cost = np.mean((curve(None, *theta) - y) ** 2) / 2
    return "solved" if cost <= certified_cost * 1.001 + 1e-15 * y.var() else "wrong"


def report(path):
    """`path` is a JSON list of cases, whose tables are in `files` beside it.

    A case has a `name`, a `file` and the `args` of `fit`. Each problem has one with no start and
    the cost to reach, `at_most`; and one with NIST's start and the certified values, `expect`.
    """
    cases = [c for c in json.loads(path.read_text()) if "--equation" in c.get("args", ())]
    print("| Problem | No start | Time | `curve_fit` | Digits | Of std. errors |")
    print("|---|---|--:|---|--:|--:|")
    for case in (c for c in cases if "at_most" in c and c.get("file", "").startswith("nist")):
        table, equation = rs.read_table(path.parent / "files" / case["file"]), case["args"][1]
        time, fit = timed(lambda t=table, e=equation: rs.fit(t, equation=e))
        bound = case["at_most"]["cost"]
        cells = [case["name"].partition(",")[0], "solved" if fit.cost <= bound else "**missed**"]
        cells += [f"{time:,.0f} ms", _by_curve_fit(table, equation, fit.terms, bound)]
        twins = (c for c in cases if c.get("file") == case["file"] and "--start" in c["args"])
        for twin in twins:
            started = rs.fit(table, equation=equation, start=list(map(float, twin["args"][3:])))
            for key in ("coefficients", "standard_errors"):
                want = twin["expect"].get(key)
                found = want and min(digits(getattr(started, key), want), 11)
                cells.append(f"{math.floor(found * 10) / 10:.1f}" if want else "")
        print("| " + " | ".join(cells) + " |", flush=True)
