import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_studio as rs
from tests.support.tables import linear_table, write_csv

TABLE = linear_table()


def test_every_kind_of_source_gives_the_same_fit(tmp_path):
    path = write_csv(tmp_path / "data.csv", TABLE)
    expected = rs.fit(TABLE).coefficients
    for source in (path, str(path), rs.read_table(path), pd.DataFrame(TABLE)):
        assert_allclose(rs.fit(source).coefficients, expected, rtol=1e-13)


def test_keywords_take_what_people_pass():
    plain = rs.fit(TABLE, target="y", features=["x2"], method="gd", degree=2)
    loose = rs.fit(TABLE, target=4, features="X2", method="GD", degree=np.int64(2), alpha="auto")
    assert loose.to_dict() == plain.to_dict()


def test_a_table_does_not_follow_its_source():
    source = {name: values.copy() for name, values in TABLE.items()}
    table = rs.read_table(source)
    source["y"][:] = 0
    assert rs.fit(table).coefficients == rs.fit(TABLE).coefficients


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, {"target": "price"}, "no column “price”"),
        (TABLE, {"alpha": 0}, "above 0"),
        (TABLE, {"alpha": float("nan")}, "above 0"),
        (TABLE, {"alpha": "fast"}, "alpha"),
        (TABLE, {"degree": 21}, "from 1 to 20"),
        (TABLE, {"degre": 2}, "Did you mean “degree”"),
        (TABLE, {"iterations": 10**7}, "1,000,000"),
        (TABLE, {"ridge": -1}, "0 or more"),
        (TABLE, {"method": "magic"}, "no method “magic”"),
        (TABLE, {"scaling": "robust"}, "scaling"),
        (TABLE, {"model": "logistic"}, "two classes, but “y” has 60"),
        (TABLE, {"target": "y", "features": ["y"]}, "both the target and a feature"),
        (TABLE, {"start": [1, 2]}, "needs 4 values"),
        (TABLE, {"predict": [1]}, "that is 3, not 1"),
        (TABLE, {"predict": [1, "two", 3]}, "x2: “two” is not a number"),
        (TABLE, {"split": "x1"}, "train, validation or test"),
        ({"x": [1], "y": [2]}, {}, "only one row"),
        ({"x": [1, None], "y": [2, 3]}, {}, "“x” has no value"),
        ({"x": list("abc"), "y": list("def")}, {}, "no numeric column"),
        ({"x": [1, 2], "y": [0, 1]}, {"method": "normal"}, "Newton"),
        ({"x": [1, 2], "y": [1, 1]}, {"model": "logistic"}, "needs two classes"),
        ({"x": [1, 2], "y": [1e200, 3]}, {}, "Use units"),
        ({"x": list(map("n{}".format, range(300))), "y": range(300)}, {"features": "x"}, "200"),
    ],
)
def test_bad_input_is_one_value_error(table, options, message):
    with pytest.raises(ValueError, match=message) as refusal:
        rs.fit(table, **options)
    assert refusal.type is rs.InputError


def test_fitting_imports_neither_qt_nor_pandas():
    program = (
        "import sys, regression_studio as rs; rs.fit({'x': [1., 2, 4], 'y': [2., 3, 9]}).to_dict();"
        "sys.exit(bool({'PySide6', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
