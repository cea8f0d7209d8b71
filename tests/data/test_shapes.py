"""Where the table begins and ends."""

import random
from itertools import zip_longest

import numpy as np
import openpyxl
import pandas as pd
import pytest

import regression_studio as rs
from regression_studio.data.options import ReadOptions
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


def written_tables(pick):
    """Tables stacked or side by side, as a grid of cells; and each one's names and numbers."""
    tables, blocks, beside = [], [], pick.random() < 0.4
    for number, length in enumerate(pick.sample([5, 8, 30, 150, 700], pick.randint(1, 3))):
        width = pick.choice([2, 3, 4])
        names = [f"{pick.choice('uv')}{letter}" for letter in "abcd"[:width]]
        top = [names]
        if width == 4 and pick.random() < 0.5:
            top = [["Before", "", "After", ""], ["mass", "pulse"] * 2]
            names = ["Before mass", "Before pulse", "After mass", "After pulse"]
        rows = [[pick.randint(100, 9999) / 100 for _ in names] for _ in range(length)]
        title = pick.choice([[], [[f"Trial {number}"]]])
        means = [[], [round(sum(column) / length, 4) for column in zip(*rows, strict=True)]]
        blocks.append([*title, *top, *rows, *pick.choice([[], means])])
        tables.append((names, rows))
    if not beside:
        return [row for block in blocks for row in [*block, []]], tables
    grid = [[] for _ in range(max(map(len, blocks)))]
    for block, (names, _) in zip(blocks, tables, strict=True):
        for line, row in zip_longest(grid, block, fillvalue=[]):
            line += [*row, *[""] * (len(names) + 1 - len(row))]
    return grid, tables


@pytest.mark.parametrize("seed", range(80))
def test_each_of_several_tables_is_read_whole(monkeypatch, tmp_path, seed):
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 1000)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 1500)
    pick = random.Random(seed)
    grid, tables = written_tables(pick)
    path = tmp_path / "tables"
    if separator := pick.choice([",", ";", "\t", None]):
        text = "".join(separator.join(map(str, row)) + "\n" for row in grid)
        path.write_text(text, newline=["\r\n", "\n"][seed % 2])
    else:
        book = openpyxl.Workbook()
        for row in grid:
            book.active.append(row)
        book.save(path)
    for number, (names, rows) in enumerate(tables, 1):
        table = rs.read_table(path, table=number)
        assert list(table.names) == names
        assert np.array([column.values for column in table.columns]).T.tolist() == rows
        assert len(table.choices) == (len(tables) if tables[1:] else 0)
    with pytest.raises(InputError, match="no table 4"):
        rs.read_table(path, table=4)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_means_between_two_tables_are_no_data_wherever_a_block_ends(monkeypatch, line_end):
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 1000)
    rows = [f"{x}.25,{3 * x}.50" for x in range(500)]
    text = line_end.join(["a,b", *rows, "", "249.75,749.0", "", "Trial B", "c,d", *rows[:200]])
    for size in range(1000, 1600, 11):
        monkeypatch.setattr(delimited, "_PIECE_SIZE", size)
        assert len(read_text(text).column("a").values) == 500, size


def test_an_untitled_table_under_means_is_found_wherever_a_piece_ends(monkeypatch):
    rows = [f"{x}.25,{3 * x}.50" for x in range(400, 900)]
    text = "\n".join(["a,b", *rows, "", "649.75,1949.0", "", "c,d", *rows * 4])
    for size in range(7400, 7550, 7):
        monkeypatch.setattr(delimited, "_PIECE_SIZE", size)
        assert len(read_text(text).column("a").values) == 500, size


@pytest.mark.parametrize(
    ("between", "start", "rows"),
    [("\nx,y\n", 6, 10), ("x,y\n", 1, 10), ("Page 2\nx,y\n", 1, 10), ("\nx,y\n", 1, 5)],
)
def test_pages_are_one_table_but_runs_are_not(between, start, rows):
    first, second = ("".join(f"{x},{x * x}.5\n" for x in range(a, a + 5)) for a in (1, start))
    text = f"x,y\n{first}{between}{second}"
    assert np.isfinite(read_text(text).column("y").values).sum() == rows
    assert np.isfinite(read_text(text, ReadOptions(cells="1:")).column("y").values).sum() == 10


def test_the_same_header_over_labels_begins_a_table_and_its_faults_do_not_matter():
    table = read_text("n,x\nAl,1\nBo,2\nCy,4\n\nn,x\nAl,5\nBo,6\nCy,7,7\nDi,8\n")
    assert (table.row_count, len(table.choices)) == (3, 2)


def test_an_empty_column_within_a_table_is_a_spacer():
    assert read_text("a,b,,c,d\n1,2,,3,4\n5,6,,,8\n9,1,,2,3\n").names == tuple("abcd")


def test_a_short_header_over_bare_numbers_is_asked_about():
    text = "year,mass\n2011,2,137\n2012,3,250\n2013,4,125\n"
    with pytest.raises(InputError, match=r"row names.*comma inside a number"):
        read_text(text)
    assert read_text(text, ReadOptions(row_names=True)).names == ("column 1", "year", "mass")
    assert read_text(text, ReadOptions(row_names=False)).names == ("year", "mass", "column 3")


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("2011,1,2.5\n2012,2,3.5\n3,4.5\n2014,4,5.5\n", [2011, 2012, 2014]),
        ("2011,1,2.5\n2,3.5\n3,4.5\n2012,1,5.5\n2,6.5\n3,7.5\n", [2011, 2012]),
    ],
)
def test_a_row_that_may_have_shifted_is_left_out_and_named(rows, kept):
    table = read_text("year,x,y\n" + rows)
    assert table.column("year").values.tolist() == kept
    assert "line 4 (“3, 4.5”)" in table.notes[-1]


@pytest.mark.parametrize("rows", ['n,1,2\n",2,3\n",3,5\ns,4,6\n', '1,2,n\n2,3,"\n3,5,"\n4,6,s\n'])
def test_ditto_marks_swallow_no_rows(rows):
    with pytest.raises(InputError, match="Line 3 has a lone quotation mark"):
        read_text("a,b,c\n" + rows)


@pytest.mark.parametrize(("last", "rows"), [(",4.9,5", 5), (",4.9,5\n,2.4,2.9", 5), (",4.9,6", 6)])
def test_unlabelled_means_are_a_footer(last, rows):
    assert read_text(f"n,x,y\n{PEOPLE}{last}\n").row_count == rows


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_range_of_cells_and_its_header_rows(tmp_path, suffix):
    grid = [[""] * 4, ["", "7", "8", "9"], ["", "1", "dose", "10"], ["", "2", "low", "mg"]]
    grid += [["", 3, 1.5, 2], ["", 4, 2.5, 3], ["", 5, 3.5, 5], ["", 6, 9, 9]]
    path = tmp_path / f"odd{suffix}"
    frame = pd.DataFrame(grid).replace("", None)
    (frame.to_csv if suffix == ".csv" else frame.to_excel)(path, header=False, index=False)
    table = rs.read_table(path, cells="c3:d7", header_rows=2)
    assert table.names == ("dose low", "10 mg")
    assert table.column(2).values.tolist() == [2, 3, 5]


@pytest.mark.parametrize("cells", ["B3", "C1:A4", "4:2", "0:", "A1:9", "1:B9"])
def test_a_bad_range_is_refused(cells):
    with pytest.raises(InputError, match="not a range"):
        read_text(NUMBERS, ReadOptions(cells=cells))


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Доход"), ("gb18030", "收入")])
def test_a_code_page_is_named_and_can_be_chosen(tmp_path, encoding, name):
    (path := tmp_path / "old.csv").write_text(f"x,{name}\n{NUMBERS}", encoding=encoding)
    assert "windows-1252" in rs.read_table(path).notes[0]
    assert rs.read_table(path, encoding=encoding).names == ("x", name)
    for wrong in ("utf-8", "rot13", "nonesuch"):
        with pytest.raises(InputError, match=wrong):
            rs.read_table(path, encoding=wrong)


def test_a_comment_that_is_pointed_at_names_its_own_columns():
    table = read_text("# x y z\n1 2 3\n4 5 7\n", ReadOptions(cells="A1:B", header_rows=1))
    assert table.names == ("x", "y")


def test_an_incomplete_row_is_no_title_and_a_stray_word_no_header():
    rows = "Al,u,1.5,2\nBo,u,2.5,3\nCy,v,3.5,5\n"
    table = read_text(f"n,c,x,y\n{rows}Zed,,,\nDi,v,absent,\n{rows}")
    assert table.row_count == 8


def lines(pattern, start=1, count=5):
    return "".join(pattern.format(x, x * x % 7 + 0.5) + "\n" for x in range(start, start + count))


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("a,b,,c,d\n" + lines("{0},{1},,{0}0,{1}"), "cd"),
        ("a,b,,,c,d\n" + lines("{1},{0},,,{1},{0}"), "cd"),
        ("Spring,,,Gas,\na,b,,c,d\n" + lines("{1},{0},,{1},{0}"), "cd"),
        ("a,b\n" + lines("{},{}") + "c,d\n" + lines("{},{}"), "cd"),
        ("# a b\n" + lines("{} {}") + "\n\n# c d e\n" + lines("{} {} 3"), "cde"),
        ("# run 1\n# a,b\n" + lines("{},{}") + "\n# run 2\n# a,b\n" + lines("{},{}"), "ab"),
        ("a,b\n" + lines("n{},red") + "\nc,d\n" + lines("t{},Ed"), "cd"),
        ("a,b\n" + lines("n{0},m{0}") + "\nc,d,e\n" + lines("t{0},u{0},v{0}"), "cde"),
    ],
)
def test_tables_of_one_length_are_told_apart(text, second):
    tables = [read_text(text, ReadOptions(table=number)) for number in (1, 2)]
    assert [("".join(t.names), t.row_count) for t in tables] == [("ab", 5), (second, 5)]


@pytest.mark.parametrize(
    "text",
    [
        "# a b\n" + lines("{} {}") + "\n# sensor replaced\n" + lines("{} {}", 6),
        "a,b\n" + lines("n{},red") + "\n" + lines("m{},red"),
        "a,b\n" + lines("n{0},p{0}") + "\n" + lines("m{0},q{0}"),
        "a,b,,c,d\n" + lines("{0},{1},,{1},{0}", count=10),
    ],
)
def test_a_gap_alone_begins_no_table(text):
    table = read_text(text)
    assert (table.row_count, table.choices) == (10, ())


def test_means_above_a_second_table_are_found_wherever_a_block_ends(monkeypatch):
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 1000)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 400)
    for count in range(120, 320):
        rows = [(x, x * x % 7 + 0.5) for x in range(1, count + 1)]
        means = "{:.4f},{:.4f}\n".format(*np.mean(rows, axis=0))
        text = "a,b\n" + lines("{},{}", 1, count) + means + "\nc,d\n" + lines("{},{}", 1, 400)
        assert read_text(text).row_count == count


def test_a_margin_needs_no_note():
    assert read_text(",,a,b\n" + lines(",,{},{}")).notes == ()


def test_counts_keep_their_marks_and_a_caption_names_nothing():
    assert read_text("# beds,# baths\n" + lines("{},{}")).names == ("# beds", "# baths")
    assert read_text("# Measured on Tuesday\n" + lines("{} {} 3")).names[0] == "column 1"


def test_ditto_marks_that_a_spreadsheet_saved_are_no_level():
    text = "site,x,y\n" + lines("North,{},{}", 1, 2) + lines('"""",{},{}') + lines("South,{},{}")
    with pytest.raises(InputError, match="the same as above"):
        rs.fit(read_text(text), target="y", features=["site"])


def test_01_beside_1_is_another_code_if_both_recur():
    assert read_text("c\n01\n1\n2\n01\n1\n").column("c").levels == ("01", "1", "2")
    stray = "c\n1\n01\n2\n1\n"
    assert read_text(stray).column("c").values.tolist() == [1, 1, 2, 1]
    assert read_text(stray, ReadOptions(exact_labels=True)).column("c").levels == ("01", "1", "2")


def test_a_duration_is_fitted_in_a_dated_log_and_the_subject_is_not():
    rows = (f"{n},2024-03-0{n},{n * n % 7}.5,0:{20 + n * n % 11}:10\n" for n in range(1, 9))
    fit = rs.fit(read_text("subject,date,km,time\n" + "".join(rows)))
    assert (fit.target, list(fit.features)) == ("time", ["km"])


def test_xml_is_known_without_its_declaration():
    with pytest.raises(InputError, match="is XML"):
        read_text('<rows>\n<row a="1"/>\n</rows>')
    assert read_text("<DAY>\t<OPEN>\n" + lines("{}\t{}")).names == ("<DAY>", "<OPEN>")


def test_a_comment_that_names_the_occasion_is_no_header():
    for comment, row in [
        ("# lab 3, group B", "{},{}"),
        ("# Experiment 2b, pendulum", "{},{}"),
        ("# lab 3, group B", "{} {} 3 4"),
    ]:
        assert read_text(f"{comment}\n" + lines(row)).names[0] == "column 1"
    assert read_text("# lab 3, group B\nx,y\n" + lines("{},{}")).names == ("x", "y")
    assert read_text("# trial 1, trial 2\n" + lines("{},{}")).names == ("trial 1", "trial 2")
    assert read_text("# time, run 1\n" + lines("{},{}")).names == ("time", "run 1")
