"""What an equation exports is run, or read back, and must give the same fit."""

import re
import subprocess
import sys

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.export.equations import as_latex
from regression_studio.export.report import report_html
from regression_studio.export.script import write_script
from regression_studio.export.spreadsheet import as_formula
from regression_studio.solvers.registry import METHODS
from regression_studio.study.view_states import ViewStates
from tests.support.curves import DECAY, WAVE, decay_table, wave_table


def printed(fit, folder):
    write_script(fit.run, folder / "fit.py")
    done = subprocess.run([sys.executable, folder / "fit.py"], capture_output=True, text=True)
    assert not done.stderr
    return [float(line.split()[-1]) for line in done.stdout.splitlines()[-len(fit.terms) :]]


@pytest.mark.parametrize("method", [name for name, each in METHODS.items() if each.iterative])
@pytest.mark.parametrize("iterations", [2, 1500])
def test_the_script_repeats_each_method(method, iterations, tmp_path):
    options = {"method": method, "iterations": iterations, "uncertainty": "error"}
    fit = rs.fit(decay_table(), equation=DECAY, start=[4.8, 2.3, -0.2], **options)
    assert printed(fit, tmp_path) == pytest.approx(fit.coefficients, rel=1e-6)


def test_the_script_sticks_where_the_run_did(tmp_path):
    fit = rs.fit(wave_table(), equation=WAVE, start=[0.4, 3.8])
    assert printed(fit, tmp_path) == pytest.approx(fit.coefficients, rel=1e-6)
    assert "local minimum" in (tmp_path / "fit.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", [3, 4, 8])
def test_a_script_of_sweeps_ends_where_only_rounding_is_left(seed, tmp_path):
    random, text = np.random.default_rng(seed), "y = a * sin(b * x + c)"
    x = random.uniform(0, 6, 40)
    table = {"x": x + 1000, "y": np.sin(x) + random.normal(0, 0.1, 40)}
    start = rs.fit(table, equation=text).coefficients * np.array([1.001, 1, 1])
    fit = rs.fit(table, equation=text, method="cd", start=start)
    assert printed(fit, tmp_path) == pytest.approx(fit.coefficients, rel=1e-6)


def test_no_name_can_upset_the_script(tmp_path):
    table = decay_table(300) | {"g": ["a'", "b"] * 150}
    text = """exp(volts / 9) = np * exp(-lambda * abs(time)) + `1) #` + y * (g == "a'")"""
    fit = rs.fit(table, equation=text)
    assert printed(fit, tmp_path) == pytest.approx(fit.coefficients, rel=1e-6)


def test_the_spreadsheet_formula_predicts():
    table = decay_table()
    fit = rs.fit(table, equation=DECAY)
    formula = as_formula(fit.run.final)
    assert eval(formula[1:], {"EXP": np.exp, "A2": table["time"]}) == pytest.approx(fit.fitted)


def test_latex_and_the_report():
    fit = rs.fit(decay_table(), equation=DECAY)
    shape = r"\\text{volts} = 5\.\d+ \\cdot "
    shape += r"\\exp\\left\(\\frac{-\\text{time}}{2\.\d+}\\right\) - 0\.\d+"
    assert re.fullmatch(shape, as_latex(fit.run.final))
    page = report_html(fit.run, [], ViewStates())
    assert DECAY in page and "lowest found" in page
    assert "Scaling" not in page and "least possible" not in page.lower()
