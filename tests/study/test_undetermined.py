"""Predictions that a singular fit cannot determine."""

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.api.inputs import read_table
from regression_studio.data.cells import cell_text
from regression_studio.export.tables import applied_table, predictions_table

A = np.arange(1.0, 10)
LINE = {"a": A, "b": 2 * A, "y": 2 * A + np.sin(A)}
FOUR = {"x": [1, 1, 2, 2, 3, 3, 10, 10], "y": [2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1]}


@pytest.mark.parametrize(
    ("table", "options", "example", "flagged"),
    [
        (LINE, {}, [2, 14], True),
        (LINE, {"method": "gd"}, [2, 4.001], True),
        (LINE, {}, [2.5, 5], False),
        (LINE, {"ridge": 1}, [2, 14], False),
        (FOUR, {"degree": 5}, [6], True),
        (FOUR, {"degree": 5}, [3], False),
        (FOUR, {"degree": 3}, [6], False),
    ],
)
def test_an_example_is_flagged_only_where_fits_disagree(table, options, example, flagged):
    fit = rs.fit(table, target="y", predict=example, **options)
    assert fit.extrapolated is flagged
    assert ("equally good fits disagree" in " ".join(fit.notes)) is flagged


@pytest.mark.parametrize("seed", range(40))
def test_rows_that_keep_the_dependency_are_never_flagged(seed):
    random = np.random.default_rng(seed)
    count, unit = random.choice([5, 9, 31, 401]), 10.0 ** random.integers(-6, 7)
    a, b = unit * (random.lognormal(size=(2, count + 20)) + random.choice([0, 2000]))
    c = 0.3 * a + 7 * unit if seed % 2 else a / 3 - 1.7 * b
    table = {"a": a, "b": b, "c": c, "y": random.normal(size=len(a))}
    degree = 1 + (count > 9) * (seed % 3)
    options = {"degree": degree, "interactions": True, "features": ["a", "b", "c"], "target": "y"}
    fit = rs.fit({name: values[:count] for name, values in table.items()}, **options)
    assert not fit.undetermined(table).any()
    assert fit.undetermined(table | {"c": c + 0.05 * unit}).all()


def test_the_middle_row_keeps_its_interval():
    table = LINE | {"b": 0.3 * A + 0.7}
    assert rs.fit(table, target="y", predict=[5, table["b"][4]]).prediction_interval


def test_with_more_terms_than_rows_only_the_training_rows_are_determined():
    values = np.random.default_rng(0).normal(size=(31, 20))
    table = {f"x{j}": line for j, line in enumerate(values[1:])} | {"y": values[0]}
    fit = rs.fit(table, target="y", excluded=list(range(12, 20)))
    assert fit.undetermined(table).tolist() == [False] * 12 + [True] * 8
    note = predictions_table(fit.run).by_name["note"]
    assert ["disagree" in cell_text(note, row) for row in range(20)] == [False] * 12 + [True] * 8


def test_tables_of_predictions_mark_the_rows():
    fit, new = rs.fit(LINE, target="y"), {"a": [2, 2, None], "b": [4, 14, 3]}
    with pytest.warns(UserWarning, match="1 row: equally good fits disagree"):
        fit.predict(new)
    result = applied_table(fit.run, read_table(new))
    assert [bool(cell_text(result.by_name["note"], row)) for row in range(3)] == [0, 1, 0]
    assert any("1 row: equally good fits disagree" in note for note in result.notes)
    assert "note" not in applied_table(fit.run, read_table(LINE)).by_name
    assert "note" not in predictions_table(fit.run).by_name
