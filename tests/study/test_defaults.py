"""Which columns are fitted when the user names none."""

import numpy as np
import pytest

import regression_studio as rs

X, Y = [1, 2, 4, 5, 7, 8, 9, 12, 13, 15], [2.5, 3, 1, 6, 8, 7, 11, 12, 10, 19]
OTHER = [31, 12, 43, 15, 52, 19, 27, 66, 58, 35]
SMALL = [value / 100 for value in OTHER]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("again", X, "a copy"),
        ("g", [9.81] + [None] * 9, "nearly empty"),
        ("store_id", [1, 2] * 5, "an identifier"),
        ("Account Number", [*OTHER[1:], 12], "an identifier"),
        ("ZIP Code", OTHER, "a postcode"),
        ("place", [f"0{n}34" for n in OTHER], "codes"),
        ("key", [f"{n}34567890123456781" for n in OTHER], "codes"),
        ("ticket", ["A/5 21", "PC 17", *map(str, OTHER[2:])], "not numbers"),
        ("picked", ["1,2,4", "2,3,4", *map(str, OTHER[2:])], "not numbers"),
        ("flagged", [f"{n} e" for n in OTHER], "--ignore-marks"),
        ("clock", [f"9:{n}:00" for n in sorted(OTHER)], "times"),
        *(
            (name, SMALL, "an uncertainty")
            for name in ("uncertainty (V)", "± v", "y_err", "sigma y", "u(y)", "Std. Error", "unc")
        ),
    ],
)
def test_a_column_that_is_neither_target_nor_feature(name, cells, reason):
    for data in ({"x": X, "y": Y, name: cells}, {"x": X, name: cells, "y": Y}):
        fit = rs.fit(data)
        assert (fit.target, fit.features, fit.rows_used) == ("y", ["x"], 10)
        assert any(f"“{name}” (" in note and reason in note for note in fit.notes)


@pytest.mark.parametrize(
    "name", ["paid", "Mach number", "errors", "radius error", "L (cm ± 0.1)", "ΔT", "sex", "NO"]
)
def test_a_name_that_only_resembles_those(name):
    assert rs.fit({name: [*OTHER[1:], 12], "x": X, "y": Y}).features == [name, "x"]


def test_a_lone_typo_is_refused_and_so_are_several_in_the_only_target():
    with pytest.raises(rs.InputError, match="“1O”"):
        rs.fit({"a": ["1O", *OTHER[1:]], "x": X, "y": Y})
    with pytest.raises(rs.InputError, match="“1O”"):
        rs.fit({"x": X, "y": ["1O", "2O", *Y[2:]]})


def test_durations_can_be_the_target():
    assert rs.fit({"km": [5, 10, 21], "time": ["25:10", "52:30", "1:55:00"]}).target == "time"


def test_copies_are_fitted_only_if_there_is_nothing_else():
    assert rs.fit({"x": X, "y": X}).coefficients == pytest.approx([0, 1], abs=1e-12)
    assert rs.fit({"y": Y, "x": X, "again": Y}, target="again").features == ["x"]


def test_two_codes_are_offered_the_logistic_model():
    data = {"x": X, "y": [2, 4] * 5}
    assert any("always 2 or 4" in note for note in rs.fit(data).notes)
    assert not any("logistic" in note for note in rs.fit(data, model="linear").notes)


def test_a_total_is_pointed_out():
    data = {"a": SMALL, "b": Y, "x": X, "total": np.round(np.add(SMALL, Y), 2)}
    assert any("“total” is exactly “a” + “b”" in note for note in rs.fit(data).notes)
    data["total"][3] += 0.01
    assert not any("is exactly" in note for note in rs.fit(data).notes)
