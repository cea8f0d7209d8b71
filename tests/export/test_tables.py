import csv

import numpy as np
import pytest
import statsmodels.api as sm

import regression_studio as rs
from regression_studio.data.derived import Derived
from regression_studio.data.table import Column
from regression_studio.export import tables
from regression_studio.export.csv_text import write_csv
from regression_studio.progress import Cancelled, watched_by
from tests.support.tables import linear_table, logistic_table, matrix_of, run_of

TABLE = linear_table()


@pytest.fixture
def written(tmp_path):
    """Columns as they read back from a file: the cells under each heading."""

    def write(columns):
        write_csv(tmp_path / "out.csv", columns)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}

    return write


def numbers(cells):
    return np.array([float(cell or "nan") for cell in cells])


def test_every_number_reads_back_exactly(written):
    random = np.random.default_rng(0)
    values = random.normal(size=30_000) * 10.0 ** random.integers(-300, 300, 30_000)
    values[:6] = 10.0, 100.0, 1e22, -0.05, np.nan, 5e-324
    cells = written([Column("a", values), Column("b", values[::-1])])
    assert cells["a"][:2] == ["10", "100"] and cells["a"][4] == ""
    np.testing.assert_array_equal(numbers(cells["b"]), values[::-1])


def test_text_cannot_become_a_formula(written):
    risky = ("=1+1", "+1", "-x", "@SUM(A1)", "\t=2", "  =3")
    plain = ('say "a,b"', "two\nlines", "a;=4", "θ")
    codes = np.arange(10.0)
    cells = written(
        [
            Column("=name", codes, "text", risky + plain),
            Column("n", np.where(codes == 1, np.nan, -codes), faults={1: "=5"}),
        ]
    )
    assert cells["'=name"] == ["'" + text for text in risky] + list(plain)
    assert cells["n"][1:3] == ["'=5", "-2"]


@pytest.mark.parametrize(
    ("column", "marked"),
    [
        (Column("size", np.zeros(1)), False),
        (Column("größe", np.zeros(1)), True),
        (Column("town", np.zeros(1), "text", ("Łódź",)), True),
        (Column("n", np.full(1, np.nan), faults={0: "½"}), True),
        (Column("n", np.ones(1), spellings={1.0: "０１"}), True),
        (Column("ID", np.zeros(1)), True),
    ],
)
def test_a_file_has_a_byte_order_mark_only_where_excel_needs_one(tmp_path, column, marked):
    write_csv(tmp_path / "out.csv", [column])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf") == marked


def test_dates_are_written_as_dates(written):
    years = np.array([2020.5, np.nan, 1999.0])
    cells = written([Column("day", years, "date"), Column("n", years)])
    assert cells["day"] == ["2020-07-02", "", "1999-01-01"]


def test_a_cancelled_export_leaves_the_previous_file(tmp_path):
    def cancel_midway(_task, fraction):
        if fraction:
            raise Cancelled

    path = tmp_path / "out.csv"
    path.write_text("before")
    with watched_by(cancel_midway), pytest.raises(Cancelled):
        write_csv(path, [Column("a", np.zeros(100_000))])
    assert path.read_text() == "before" and list(tmp_path.iterdir()) == [path]


def test_predictions_cover_every_row(written):
    table = {name: values.copy() for name, values in TABLE.items()}
    table["x1"][0] = table["y"][1] = np.nan
    run = run_of(table, excluded=(2,), validation=0.2)
    cells = written(tables.predictions_table(run).columns)
    assert list(cells) == [*table, "prediction", "residual", "role"]
    assert cells["role"][:3] == ["skipped", "skipped", "excluded"]
    fitted, x = np.array(cells["role"]) == "train", matrix_of(table)
    expected = x @ sm.OLS(table["y"][fitted], x[fitted]).fit().params
    np.testing.assert_allclose(numbers(cells["prediction"]), expected)
    np.testing.assert_allclose(numbers(cells["residual"]), table["y"] - expected, atol=1e-10)


def test_an_unfitted_level_gets_no_prediction(written):
    table = {"g": ["new", "a", "b", "a", "b"], "y": [9, 1, 5, 3, 7]}
    run = run_of(table, features=["g"], excluded=(0,))
    predictions = numbers(written(tables.predictions_table(run).columns)["prediction"])
    np.testing.assert_allclose(predictions, [np.nan, 2, 6, 2, 6])


def test_a_class_residual_is_from_0_or_1(written):
    table = logistic_table()
    run = run_of({**table, "y": np.where(table["y"], "Yes", "No")})
    expected = sm.Logit(table["y"], matrix_of(table)).fit(disp=0).resid_response
    cells = written(tables.predictions_table(run).columns)
    np.testing.assert_allclose(numbers(cells["residual"]), expected, atol=1e-9)


def test_coefficients(written):
    cells = written(tables.coefficients_table(run_of(TABLE)).columns)
    expected = sm.OLS(TABLE["y"], matrix_of(TABLE)).fit()
    assert cells["term"] == ["intercept", "x1", "x2", "x3"]
    np.testing.assert_allclose(numbers(cells["coefficient"]), expected.params)
    np.testing.assert_allclose(numbers(cells["p_value"]), expected.pvalues)
    np.testing.assert_allclose(numbers(cells["upper_95"]), expected.conf_int()[:, 1])


def test_the_cost_history_starts_at_iteration_0(written):
    run = run_of(TABLE, method="gd", iterations=3)
    cells = written(tables.cost_history_table(run).columns)
    assert cells["iteration"] == ["0", "1", "2", "3"]
    assert float(cells["cost"][0]) == pytest.approx(np.mean(TABLE["y"] ** 2) / 2)


@pytest.mark.parametrize(
    "make", [tables.predictions_table, tables.coefficients_table, tables.cost_history_table]
)
def test_short_of_the_optimum_every_row_says_so(written, make):
    assert "note" not in written(make(run_of(TABLE)).columns)
    notes = written(make(run_of(TABLE, method="gd", iterations=2)).columns)["note"]
    assert all(note.startswith("Not the best fit") for note in notes)


def test_a_log_target_is_converted_back_and_no_column_is_lost(written):
    x = np.arange(1.0, 9.0)
    derived = (Derived("log(y)", "log(y)"),)
    run = run_of({"x": x, "y": 3 * 2**x}, derived=derived, target="log(y)", features=["x"])
    result = tables.applied_table(run, rs.read_table({"x": [10], "prediction": [7]}))
    cells = written(result.columns)
    assert list(cells) == ["x", "prediction (2)", "prediction", "predicted y"]
    assert float(cells["predicted y"][0]) == pytest.approx(3072)
    assert "prediction (2)" in result.notes[0]
