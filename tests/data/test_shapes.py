"""Where the table begins and ends."""

import pytest

import regression_studio as rs
from regression_studio.data.reading import delimited
from regression_studio.data.reading.files import read_text
from regression_studio.errors import InputError
from tests.data.shapes import SHAPES

NUMBERS = "1.5,2\n3.5,4\n5.5,7\n6.5,9\n7.5,3\n"
PEOPLE = "Ann,1.5,2\nBo,3.5,4\nCy,5.5,7\nDi,6.5,9\nEd,7.5,3\n"


@pytest.mark.parametrize("rows", [5, 140])
@pytest.mark.parametrize("name", SHAPES)
def test_teaching_files(monkeypatch, tmp_path, name, rows):
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 1000)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 400)
    shape = SHAPES[name]
    text, numbers = shape.written(rows)
    (tmp_path / "data").write_text(text, encoding="windows-1252")
    table = rs.read_table(tmp_path / "data")
    if isinstance(shape.names, str):
        assert "|".join(table.names) == shape.names
    else:
        assert table.names == tuple(f"column {i + 1}" for i in range(shape.names))
    assert "".join(column.kind[0] for column in table.columns) == shape.kinds
    assert not any(column.faults or column.ambiguity for column in table.columns)
    assert table.row_count == rows
    for row, written in enumerate(numbers):
        assert set(written) <= {abs(column.values[row]) for column in table.columns}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("abc,7\n" + NUMBERS, "abc"),
        ("l.2,7\n" + NUMBERS, "l.2"),
        ("7,oops\n" + NUMBERS, "oops"),
        ("5 kg,7\n" + NUMBERS, "5 kg"),
        ("Zed,absent,5\n" + PEOPLE, "absent"),
        ("n,x,y\nZed,absent,absent\n" + PEOPLE, "absent"),
        ("n,x,y\nZed,C,\n" + PEOPLE, "C"),
        ("low,5more\nlow,2\nmed,3\nmed,5more\ntop,5more\ntop,4\n", "5more"),
    ],
)
def test_a_stray_cell_does_not_make_the_first_row_a_header(text, fault):
    table = read_text(text)
    assert table.row_count == 6
    assert fault in [column.faults.get(0) for column in table.columns]


@pytest.mark.parametrize(
    "header", ["time,10,20,50", "Year,1,2,3", "place,2015,size,weight", "'a','b','c','d'"]
)
def test_unusual_headings(header):
    table = read_text(header + "\n1,0.5,2,3\n2,1.5,1,4\n3,0.7,3,2\n")
    assert table.names == tuple(header.replace("'", "").split(","))


@pytest.mark.parametrize(
    "last",
    ["Zed,,", "Zed", "Zed,3,", ",3,4", "Max,4.9,5", "Saint Vincent and the Grenadines,NA,NA"],
)
def test_an_odd_last_row_is_data(last):
    assert read_text(f"n,x,y\n{PEOPLE}{last}\n").row_count == 6


@pytest.mark.parametrize(
    "last", ["Mean,4.9,5", "Total,24.5,25", "Source: me,,", "All figures are rounded to a tenth,,"]
)
def test_a_footer_is_not(last):
    assert read_text(f"n,x,y\n{PEOPLE}{last}\n").row_count == 5


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("n,x\nLee, Ann,2\nBo,4\nCy,6\nDi,8\n", 2),
        ("Lee, Ann,2\nBo,4\nCy,6\nDi,8\n", 1),
        ("New York 2 4\nOhio 2 3\nUtah 5 6\nIowa 8 9\n", 1),
    ],
)
def test_a_first_row_with_a_split_label_is_refused(text, line):
    with pytest.raises(InputError, match=f"Line {line} has"):
        read_text(text)


def test_an_empty_comment_is_no_header():
    assert read_text("#\n1 2\n3 4\n").names == ("column 1", "column 2")


def test_a_count_above_the_rows_is_no_heading():
    assert read_text("5\n" + NUMBERS).names == ("column 1", "column 2")


@pytest.mark.parametrize("title", ["Houses in Portland, Oregon, sold in 2020", "By: Ann, room 3"])
@pytest.mark.parametrize("separator", ";\t| ")
def test_commas_in_a_title_and_in_numbers_separate_nothing(title, separator):
    table = read_text(title + "\n\nx;y\n1,5;2,5\n3,5;4,5\n5,5;6,5\n".replace(";", separator))
    assert table.column("y").values.tolist() == [2.5, 4.5, 6.5]
