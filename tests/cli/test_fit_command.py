import json
import os
import subprocess
import sys

import pytest

import regression_studio as rs
from regression_studio.cli.main import main
from tests.support.tables import linear_table, write_csv

TABLE = linear_table()


@pytest.fixture
def path(tmp_path):
    return str(write_csv(tmp_path / "data.csv", TABLE))


def test_json_is_the_apis_result(path, capsys):
    options = "--method gd --alpha .01 --start -1e-3 2 --features 2 --predict -4.5 --json"
    assert main(["fit", path, *options.split()]) == 0
    expected = rs.fit(
        path, method="gd", alpha=0.01, start=[-1e-3, 2], features=["x2"], predict=[-4.5]
    )
    assert json.loads(capsys.readouterr().out) == expected.to_dict()


def test_the_summary_says_when_it_is_not_the_best_fit(path, capsys):
    assert main(["fit", path, "--method", "gd", "--iterations", "2"]) == 0
    said = capsys.readouterr().out
    assert "Stopped after 2 steps" in said and "Not the best fit" in said and "nan" not in said


def test_divergence_exits_with_1_and_strict_json(path, capsys):
    assert (
        main(["fit", path, *["--method", "gd", "--alpha", "9", "--tolerance", "0", "--json"]]) == 1
    )
    result = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert result["status"] == "diverged"


@pytest.mark.parametrize("options", ["--alpha -1", "--degree two", "--frobnicate", "--target 9"])
def test_bad_input_exits_with_2_and_one_line(path, capsys, options):
    assert main(["fit", path, *options.split()]) == 2
    out, err = capsys.readouterr()
    assert not out and err.count("\n") == 1


def test_options_override_a_saved_study(path, tmp_path, capsys):
    saved = str(tmp_path / "fit.regstudio")
    main(["fit", path, "--degree", "2", "--features", "x1", "x2", "--ridge", "3", "--save", saved])
    assert main(["fit", saved, "--ridge", "1", "--save", saved]) == 0
    capsys.readouterr()
    main(["fit", saved, "--json"])
    expected = rs.fit(TABLE, degree=2, features=["x1", "x2"], ridge=1).theta
    assert json.loads(capsys.readouterr().out)["theta"] == pytest.approx(expected)


def test_greek_letters_survive_an_ascii_console(path):
    command = [sys.executable, "-m", "regression_studio.cli", "fit", path, "--method", "gd"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert "α = " in done.stdout.decode()


def test_list_methods(capsys):
    assert main(["list", "methods"]) == 0
    assert capsys.readouterr().out.split() == [
        "normal",
        "newton",
        "cd",
        "gd",
        "sgd",
        "momentum",
        "adam",
        "lm",
    ]
