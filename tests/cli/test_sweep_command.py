import json

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.cli.main import main

X = np.linspace(-2, 2, 30)


@pytest.fixture
def sweep(tmp_path, capsys):
    def run(y, *arguments):
        path = tmp_path / "data.csv"
        np.savetxt(path, np.c_[X, y], delimiter=",", header="x,y", comments="")
        return main(["sweep", str(path), *arguments]), *capsys.readouterr()

    return run


def test_json_holds_what_the_api_gives(sweep):
    y = X**2 + np.cos(40 * X)
    status, out, _ = sweep(y, "--max-degree", "4", "--folds", "6", "--seed", "2", "--json")
    printed, wanted = json.loads(out), rs.sweep({"x": X, "y": y}, max_degree=4, folds=6, seed=2)
    assert status == 0 and printed["degrees"] == [1, 2, 3, 4]
    for key in ("training_cost", "validation_cost", "best_degree"):
        assert printed[key] == pytest.approx(getattr(wanted, key))


def test_the_table_marks_the_best_degree(sweep):
    _, out, _ = sweep(X**2, "--max-degree", "3")
    assert [line.split()[0] for line in out.splitlines() if "← best" in line] == ["2"]
    assert "5 folds" in out and "Degree 1 underfits" in out


def test_with_no_cost_at_all_it_prints_nulls_and_fails(sweep):
    status, out, _ = sweep(X > 0, "--max-degree", "2", "--json")
    printed = json.loads(out)
    assert (status, printed["validation_cost"], printed["best_degree"]) == (1, [None, None], None)


def test_bad_input_is_one_message(sweep):
    status, out, error = sweep(X**2, "--folds", "31")
    assert (status, out) == (2, "") and "from 2 to 30" in error
