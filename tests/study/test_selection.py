"""Which columns and rows are fitted."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from regression_studio.data.derived import Derived
from regression_studio.study.run import solve
from tests.support.tables import linear_table, logistic_table, run_of

X = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
Y = [2.0, 3.5, 3.0, 6.0, 5.5, 9.0]


@pytest.mark.parametrize("index", ["id", "No", "Serial No.", "PassengerId", "row_id"])
def test_defaults_leave_out_an_index_and_text(index):
    fit = rs.fit({index: [6, 1, 2, 9, 4, 5], "level": X, "y": Y, "name": list("abcdef")})
    assert (fit.target, fit.features) == ("y", ["level"])
    assert f"“{index}” (an index); “name” (text)" in " ".join(fit.notes)


def test_a_series_is_fitted_on_its_dates():
    days = np.array(["2020-01-01", "2020-07-02", "2021-01-01"], "datetime64[D]")
    fit = rs.fit({"day": days, "y": [1.0, 2.0, 3.0]}, predict=["2022-01-01"])
    assert fit.prediction == pytest.approx(5)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [((0, 1), "1"), ((-1, 1), "1"), (("YES", "zero"), "YES"), (("b", "A"), "b")],
)
def test_two_classes_make_a_logistic_model(labels, positive):
    fit = rs.fit({"x": X, "y": [labels[i] for i in (0, 1, 0, 0, 1, 1)]})
    assert (fit.model, fit.method, fit.positive_class) == ("logistic", "newton", positive)


def test_other_pairs_of_numbers_stay_linear():
    assert rs.fit({"x": X, "y": [3, 7, 3, 3, 7, 7]}).model == "linear"
    assert rs.fit({"x": X, "y": [-1, 0, 1, 0, 1, 1]}).model == "linear"


def test_choosing_the_positive_class_flips_the_signs():
    table = logistic_table()
    flipped = rs.fit(table, positive_class=0).coefficients
    assert_allclose(flipped, np.negative(rs.fit(table).coefficients))


def test_codes_as_categories_against_a_chosen_baseline():
    table = {"site": [1, 2, 10, 1, 2, 10], "y": Y}
    fit = rs.fit(table, categorical=["site"], baselines={"site": 2}, predict=[10])
    assert fit.terms == ["intercept", "site[1]", "site[10]"]
    assert_allclose([*fit.coefficients, fit.prediction], [4.5, -0.5, 1.5, 6.0])


def test_missing_and_excluded_rows_are_left_out_and_counted():
    table = {"x": [*X, None, 7, 80, 9], "y": [*Y, 1, 50, 50, None]}
    fit = rs.fit(table, excluded=[7], excluded_where=["x > 20"])
    assert (fit.rows_used, fit.rows_skipped) == (6, 2)
    assert_allclose(fit.coefficients, np.polyfit(X, Y, 1)[::-1])
    assert "2 rows excluded" in " ".join(fit.notes)


def test_a_faulty_cell_is_refused_unless_it_is_left_out():
    table = {"x": [*X, np.inf], "y": [*Y, 1]}
    with pytest.raises(rs.InputError, match="Row 7 of “x” holds “inf”") as refusal:
        rs.fit(table)
    assert (refusal.value.column, refusal.value.row) == ("x", 6)
    assert rs.fit(table, faults_as_missing=["x"]).rows_skipped == 1
    assert rs.fit(table, excluded=[6]).rows_used == 6


def test_derived_columns_predict_from_their_sources():
    logs = [Derived("log y", "log(y)"), Derived("root", "x^0.5")]
    table = {"x": X, "y": np.exp(1 + 2 * np.sqrt(X))}
    fit = rs.fit(table, derived=logs, target="log y", features=["root"], predict=[9])
    assert fit.prediction == pytest.approx(7)
    assert (fit.median_of, fit.median) == ("y", pytest.approx(np.exp(7)))
    assert rs.fit(table, derived=logs, target="log y").features == ["x"]
    with pytest.raises(rs.InputError, match=r"Row 2 of “root” holds “-4\^0.5”"):
        fit.predict({"x": [1, -4]})


def test_new_rows_are_matched_by_name_and_level():
    table = {"state": ["Ohio", "Iowa", "Utah"] * 2, "x": X, "y": Y}
    fit = rs.fit(table, features=["state", "x"])
    new = fit.predict({"X": [3, 1, None], "state": [" utah", "OHIO", "Iowa"]})
    assert_allclose(new, [*fit.predict(table)[[2, 0]], np.nan])
    with pytest.raises(rs.InputError, match=r"“Maine” \(row 2\) is not a level of “state”"):
        fit.predict({"x": [1, 2], "state": ["Ohio", "Maine"]})
    with pytest.raises(rs.InputError, match="needs “state”"):
        fit.predict({"x": [1]})


def test_a_new_alpha_scaling_ridge_or_lower_degree_keeps_the_reduction(monkeypatch):
    run = run_of(linear_table(), degree=3)
    monkeypatch.setattr("regression_studio.design.design.reduce_rows", None)
    changes = {"method": "gd", "alpha": 0.1, "scaling": "range", "ridge": 1.0, "degree": 2}
    assert solve(run.study.with_settings(**changes), run).finished


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ({"features": ["g"]}, "0 + g"),
        ({"features": ["x", "g", "h"]}, "0 + x + g + h"),
        ({"features": ["g", "h"], "degree": 2, "interactions": True}, "0 + g * h"),
    ],
)
def test_without_an_intercept_the_first_text_feature_keeps_every_level(options, formula):
    import pandas as pd
    from statsmodels.formula.api import ols

    random = np.random.default_rng(0)
    data = pd.DataFrame({"g": random.choice(list("abc"), 60), "h": random.choice(list("uv"), 60)})
    data["x"], data["y"] = random.normal(5, 1, (2, 60))
    ours, theirs = rs.fit(data, intercept=False, **options), ols(f"y ~ {formula}", data).fit()
    assert ours.rank == len(ours.terms) and "g[a]" in ours.terms
    assert sorted(ours.coefficients) == pytest.approx(sorted(theirs.params), rel=1e-10)
    assert sorted(ours.standard_errors) == pytest.approx(sorted(theirs.bse), rel=1e-10)


@pytest.mark.parametrize(("rows", "first", "second"), [(700, 110, 10), (400, 30, 25)])
def test_more_cells_than_rows_fit_each_cell_by_its_mean(rows, first, second):
    import pandas as pd

    random = np.random.default_rng(rows)
    labels = {"g": random.integers(first, size=rows), "h": random.integers(second, size=rows)}
    data = pd.DataFrame({name: [f"{name}{k}" for k in codes] for name, codes in labels.items()})
    data["y"] = random.normal(size=rows)
    cells = data.groupby(["g", "h"])["y"]
    result = rs.fit(data, target="y", features=["g", "h"], degree=2, interactions=True)
    assert result.rank == cells.ngroups
    assert result.predict(data) == pytest.approx(cells.transform("mean").to_numpy(), abs=1e-9)
