import numpy as np
import pytest

from regression_studio.data import edits
from regression_studio.data.cells import parse_value
from regression_studio.data.reading.memory import table_from
from regression_studio.errors import InputError


def test_a_typo_is_a_fault_that_follows_its_row():
    table = table_from({"x": [1, 2, 3], "k": ["b", "c", "b"]})
    edited = edits.set_cell(table, "x", 2, "3o")
    assert edited.columns[1] is table.columns[1] and table.columns[0].values[2] == 3
    assert edits.insert_rows(edited, 0, 2).columns[0].faults == {4: "3o"}
    x, k = edits.delete_rows(edited, [1]).columns
    assert (x.faults, k.levels) == ({1: "3o"}, ("b",))


def test_a_new_label_is_a_level():
    (k,) = edits.set_cell(table_from({"k": ["b", "c", "b"]}), "k", 2, "a").columns
    assert (k.levels, k.values.tolist()) == (("a", "b", "c"), [1, 2, 0])


def test_pasting_grows_the_table_and_sets_the_kinds():
    table = edits.paste(edits.empty_table(), 0, 0, "1,5\tyes\t2020-07-02\n2,250\tno\t\n")
    assert [column.kind for column in table.columns] == ["number", "text", "date"]
    assert table.columns[0].values.tolist() == [1.5, 2.25]
    assert edits.sort_order(table.columns[2], descending=True).tolist() == [0, 1]


def test_arrays_are_copied_and_checked():
    x = np.arange(2.0)
    table = table_from({"x": x, "y": [np.inf, None], "k": "a"})
    assert table.columns[0].values is not x and table.columns[1].faults == {0: "inf"}
    with pytest.raises(InputError, match="length"):
        table_from({"x": x, "y": [1]})


def test_typed_values():
    assert (parse_value("12%"), parse_value("2020-07-02", "date")) == (0.12, 2020.5)
    with pytest.raises(InputError, match="1650 or"):
        parse_value("1,650")
