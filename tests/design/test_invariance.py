"""Predictions do not change where the maths says they should not."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regression_studio as rs
from tests.support.tables import linear_table, logistic_table


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 1000),
    make=st.sampled_from([linear_table, logistic_table]),
    degree=st.integers(1, 3),
    interactions=st.booleans(),
    ridge=st.sampled_from([0, 3]),
    scaling=st.sampled_from(["standard", "range", "none"]),
    exponent=st.integers(-30, 30),
    offset=st.sampled_from([0, -50, 1e5]),
)
def test_row_order_column_order_units_and_offsets(
    seed, make, degree, interactions, ridge, scaling, exponent, offset
):
    table = make(seed, rows=150, features=2)
    order = np.random.default_rng(seed).permutation(150)
    moved = {name: table[name][order] for name in ("x2", "x1", "y")}
    if scaling != "none" or not ridge:  # a penalty on raw terms does depend on their units
        moved["x1"] = (moved["x1"] + offset) * 10.0**exponent
    options = {"degree": degree, "interactions": interactions, "ridge": ridge, "scaling": scaling}
    expected = rs.fit(table, **options).predict(table)[order]
    assert_allclose(rs.fit(moved, **options).predict(moved), expected, rtol=1e-8, atol=1e-9)
