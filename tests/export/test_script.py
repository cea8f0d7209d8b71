"""The exported script is run, and must print the coefficients that the app has."""

import ast
import runpy
import subprocess
import sys

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.data.derived import Derived
from regression_studio.export.script import write_script
from regression_studio.text.letters import THETA, WB
from tests.support.formulas import FORMULAS, mixed_table
from tests.support.tables import TERM_METHODS, linear_table, logistic_table, run_of

TABLES = {"linear": linear_table(features=2), "logistic": logistic_table(rows=120)}
FITS = [
    (m, model) for m in TERM_METHODS for model in TABLES if (m, model) != ("normal", "logistic")
]
VARIANTS = {
    "plain": {},
    "range": {"scaling": "range", "degree": 3},
    "unscaled": {"scaling": "none", "degree": 2, "ridge": 3.0},
    "raw powers": {"powers": "raw", "ddof": 0, "degree": 2, "interactions": True, "ridge": 0.5},
    "interactions": {"degree": 3, "interactions": True, "features": ["x1", "x2", "g"], "ridge": 1},
    "no intercept": {"intercept": False, "degree": 2, "features": ["x1", "g", "same"], "ridge": 2},
    "start": {"start": [0.5, -1.0, 2.0]},
    "held out": {"validation": 0.25, "seed": 3, "excluded": (0, 5), "batch_size": 7},
    "singular": {"features": ["x1", "x2", "sum"]},
    "singular start": {"features": ["x1", "x2", "sum"], "start": [1.0, 0.5, -0.5, 0.2]},
    "only an intercept": {"features": ["same"]},
    "one step": {"iterations": 1},
}


@pytest.fixture(params=[THETA, WB])
def printed(tmp_path, capsys, request):
    """Runs the script of a run, and gives the lines that it prints."""

    def execute(run):
        write_script(run, tmp_path / "fit.py", letters=request.param)
        runpy.run_path(str(tmp_path / "fit.py"))
        return capsys.readouterr().out.splitlines()

    return execute


def assert_repeats(lines, run, digits=9):
    lines = lines if run.at_optimum else lines[1:]
    names, values = zip(*(line.rsplit(maxsplit=1) for line in lines), strict=True)
    assert names == run.problem.design.terms.names
    np.testing.assert_allclose(list(map(float, values)), run.final.coefficients, rtol=10.0**-digits)


def enriched(table):
    rows = len(table["y"])
    groups = np.random.default_rng(5).choice(["north", "south", "west"], rows)
    return {**table, "g": groups, "same": np.full(rows, 4.0), "sum": table["x1"] + table["x2"]}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("method", "model"), FITS)
def test_it_repeats_the_fit(printed, method, model, variant):
    options = {"features": ["x1", "x2"], "iterations": 60, **VARIANTS[variant]}
    run = run_of(enriched(TABLES[model]), target="y", method=method, **options)
    lines = printed(run)
    assert lines[0].startswith("Not ") != run.at_optimum
    assert_repeats(lines, run)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("options", [{}, {"method": "gd", "ridge": 2.0, "iterations": 40}])
def test_it_repeats_a_formula(printed, formula, options):
    run = run_of(mixed_table(), formula=formula, **options)
    assert_repeats(printed(run), run, digits=8)


def test_derived_columns_gaps_and_conditions(printed):
    table = {name: abs(values) + 1 for name, values in linear_table().items()}
    table["x1"][3] = np.nan
    derived = (
        Derived("ln y", "log(y)"),
        Derived("root", "x1^-0.5"),
        Derived("ratio", "root / x2"),
        Derived("both", "x2 * x3"),
        Derived("inverse", "1 / x3"),
        Derived("triple", "3.0 * x1"),
    )
    features = ["ratio", "both", "inverse", "triple"]
    leave_out = (f"x2 > {np.quantile(table['x2'], 0.9)}",)
    run = run_of(table, derived=derived, target="ln y", features=features, excluded_where=leave_out)
    assert_repeats(printed(run), run)


@pytest.mark.parametrize("method", ["normal", "newton"])
@pytest.mark.parametrize("options", [{}, {"scaling": "none"}, {"powers": "raw"}])
def test_a_polynomial_in_years_keeps_its_digits(printed, method, options):
    years = np.arange(1950.0, 2020.0)
    table = {"year": years, "y": np.exp((years - 1950) / 20) + np.sin(years)}
    run = run_of(table, degree=6, method=method, **options)
    assert_repeats(printed(run), run)


@pytest.mark.parametrize("start", [[30, -40, 25], [900, 900, -900]])
def test_newton_from_afar(printed, start):
    run = run_of(TABLES["logistic"], start=start)
    assert_repeats(printed(run), run)


def test_more_terms_than_rows(printed):
    run = run_of(linear_table(rows=5, features=9))
    assert_repeats(printed(run), run)


def test_separated_classes_are_no_best_fit(printed):
    run = run_of({"x": [1, 2, 3, 4, 6], "y": ["no", "no", "no", "yes", "yes"]}, tolerance=0)
    lines = printed(run)
    assert "separated" in lines[0]
    assert_repeats(lines, run, digits=6)


def test_names_stay_text_and_it_needs_only_numpy(tmp_path):
    names = ['"""; raise SystemExit(3) #', "back\\slash {{ 7 * 7 }} θ", "it's\\"]
    table = dict(zip(names, linear_table(features=2).values(), strict=True))
    table["label"] = np.resize(["a\nraise SystemExit(4)", "'b'", "A"], 60)
    run = run_of(table, target=names[2], features=[*names[:2], "label"])
    script = tmp_path / "fit.py"
    write_script(run, script)
    tree = ast.parse(script.read_bytes())
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(tree))
    assert "regression_studio" not in script.read_text(encoding="utf-8")
    done = subprocess.run([sys.executable, "-I", "-Xutf8", script], capture_output=True, check=True)
    assert all(name in done.stdout.decode() for name in names[:2])


def test_a_large_table_is_written_beside_it(printed, tmp_path):
    someone_elses = tmp_path / "fit_data.csv"
    someone_elses.write_text("keep me")
    for rows in (3000, 2500):  # the second export replaces the first one's data
        run = run_of(linear_table(rows=rows))
        assert_repeats(printed(run), run)
    assert someone_elses.read_text() == "keep me"
    assert {path.name for path in tmp_path.iterdir()} == {"fit.py", "fit_data.csv", "fit_data2.csv"}
    assert (tmp_path / "fit.py").read_text(encoding="utf-8").count("\n") < 70


def test_the_source_is_never_overwritten(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("x,y")
    with pytest.raises(rs.InputError, match="file that was read"):
        write_script(run_of(TABLES["linear"]), tmp_path / "." / "data.csv", source)
    assert source.read_text() == "x,y"
