"""Correct digits on NIST's certified linear regression problems, beside the peers' defaults."""

import math
import re
import warnings
from dataclasses import dataclass

import numpy as np

import regression_studio as rs

CERTIFIED_DIGITS = 15


@dataclass
class Certified:
    name: str
    table: dict
    degree: int
    intercept: bool
    coefficients: list
    standard_errors: list

    def powers(self):
        columns = [values for name, values in self.table.items() if name != "y"]
        return np.column_stack([x**k for k in range(1, self.degree + 1) for x in columns])


def read_certified(path):
    text = path.read_text(encoding="ascii")
    parameters = re.findall(r"^ +B(\d+) +(\S+) +(\S+) *$", text, re.MULTILINE)
    y, *xs = np.loadtxt(text.rpartition("Data:")[2].splitlines()[1:]).T
    return Certified(
        path.stem,
        {**{f"x{j + 1}": x for j, x in enumerate(xs)}, "y": y},
        degree=int(parameters[-1][0]) // len(xs),
        intercept=parameters[0][0] == "0",
        coefficients=[float(estimate) for _, estimate, _ in parameters],
        standard_errors=[float(error) for _, _, error in parameters],
    )


def digits(got, want):
    """NIST's log relative error, for the worst value."""
    error = max(abs(g - w) / (abs(w) or 1) for g, w in zip(got, want, strict=True))
    return max(0.0, -math.log10(max(error, 10**-CERTIFIED_DIGITS)))


def our_fit(problem, scaling):
    shape = {"degree": problem.degree, "intercept": problem.intercept, "scaling": scaling}
    return rs.fit(problem.table, target="y", model="linear", **shape)


def measure(problem):
    import statsmodels.api as sm
    from sklearn.linear_model import LinearRegression

    x, y = problem.powers(), problem.table["y"]
    ours = [our_fit(problem, scaling) for scaling in ("standard", "none")]
    learnt = LinearRegression(fit_intercept=problem.intercept).fit(x, y)
    with warnings.catch_warnings(action="ignore"):
        ols = sm.OLS(y, sm.add_constant(x) if problem.intercept else x).fit()
    return [
        min(digits(fit.coefficients, problem.coefficients) for fit in ours),
        digits([learnt.intercept_] * problem.intercept + [*learnt.coef_], problem.coefficients),
        digits(ols.params, problem.coefficients),
        min(digits(fit.standard_errors, problem.standard_errors) for fit in ours),
        digits(ols.bse, problem.standard_errors),
    ]


def report(folder):
    problems = [read_certified(path) for path in sorted(folder.glob("*.dat"))]
    if not problems:
        raise SystemExit(f"There are no .dat files in {folder}.")
    rows = {problem.name: measure(problem) for problem in problems}
    rows["**Worst**"] = np.min(list(rows.values()), axis=0)
    print("| Problem | Ours | scikit-learn | statsmodels | Our std. errors | statsmodels' |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, row in rows.items():
        print(f"| {name} | " + " | ".join(f"{math.floor(d * 10) / 10:.1f}" for d in row) + " |")
