import random

import numpy as np
import pandas as pd
import pytest

from regression_studio.data.cells import cell_text
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading import blocks, delimited
from regression_studio.data.reading.files import preview_file, read_file, read_text, sheet_names
from regression_studio.errors import InputError


def shown(table):
    return {c.name: [cell_text(c, r) for r in range(table.row_count)] for c in table.columns}


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nx;y\n1,5;2\n3;4\n",
        "Houses, Oregon\nx,y\n1.5,2\n3,4\n",
        "Year,2020\n\nx,y\n1.5,2\n3,4\n",
        "# made by hand\n# x y\n1.5   2\n3     4\n",
        "x,y\nkg,(m)\n1.5,2\n3,4\n",
        "x,y\n1.5,2\nx,y\n# pause\n3,4\nTotal,6\n\nSource: a survey\n",
        ",,,\n, x ,y,\n,1.5,2,\n,,,\n,3,4,\n",
    ],
)
def test_what_surrounds_the_table_is_skipped(text):
    assert shown(read_text(text)) == {"x": ["1.5", "3"], "y": ["2", "4"]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "2.000"], ["1234.5", "2000"]),
        (["(123)", "−4", "1'200", "1\u00a0300"], ["-123", "-4", "1200", "1300"]),
        (["12%", "n/a", "7%"], ["0.12", "", "0.07"]),
        (["$1,200.50", "$    3.00"], ["1200.5", "3"]),
        (["None", "Mild", "mild ", "NA"], ["None", "Mild", "Mild", ""]),
        (["n\u00e9", "ne\u0301"], ["né", "né"]),
        (["13/1/2020", "2/7/2020"], ["2020-01-13", "2020-07-02"]),
        (["Jul 2, 2020 3:30 PM", "5-Mar-21"], ["2020-07-02 15:30:00", "2021-03-05"]),
    ],
)
def test_spellings(cells, expected):
    text = "n;v\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells))
    assert shown(read_text(text))["v"] == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2015,2016,2017\nA,5,6,\nB,7,8,\n", ["land", "2015", "2016", "2017"]),
        ("Ann,NA,5\nBo,1,2\nCy,3,4\n", ["column 1", "column 2", "column 3"]),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', ["column 1", "a", "b"]),
        ("a,b\n1,5.5,6\n1,7,8\n", ["a", "b", "column 3"]),
        ("a,a\n1,5\n2,7\n", ["a", "a (2)"]),
        ("a\n1,5\n2,25\n", ["a"]),
        ("Sales by year\n100,200\n300,400\n", ["column 1", "column 2"]),
    ],
)
def test_headers(text, names):
    assert list(read_text(text).names) == names


def test_doubt_is_kept_until_an_option_settles_it():
    text = "v;day;w\n1.234;1/2/2020;1.2o\n2.500;3/4/2020;3\n"
    v, day, w = read_text(text).columns
    assert "1.234" in v.ambiguity and "month first" in day.ambiguity and w.faults == {0: "1.2o"}
    settled = shown(read_text(text, ReadOptions(decimal=",", dates="mdy")))
    assert (settled["v"][0], settled["day"][0]) == ("1234", "2020-01-02")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("a\0b", "binary"),
        ("x,y\n1,2\n3,4\n5,6,7\n8,9\n", "Line 4"),
        ('x,y\n1,2\n3,4\n"5,6\n8,9\n', "line 4"),
        (("1," * 10_000 + "1\n") * 2, "10,000"),
    ],
    ids=["empty", "binary", "long row", "open quote", "too wide"],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_workbooks(tmp_path, suffix):
    path = tmp_path / f"book{suffix}"
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame({"About": ["words"]}).to_excel(writer, sheet_name="notes", index=False)
        pd.DataFrame({"x": [1.234, 2], "y": [3, 4]}).to_excel(writer, index=False, startrow=2)
    assert sheet_names(path) == ("notes", "Sheet1")
    assert shown(read_file(path)) == {"x": ["1.234", "2"], "y": ["3", "4"]}
    assert read_file(path, ReadOptions(sheet="notes")).names == ("About",)
    assert preview_file(path, rows=1).row_count == 1


@pytest.mark.parametrize("odd", ["", "1.2o,a,3", ",,", "x,k,y", "4,a", "NA,b,inf", '"1,5",a,2'])
def test_large_files_read_like_small_ones(monkeypatch, odd):
    lines = [f"{v!r},{'ab'[v > 0]},{i}" for i, v in enumerate(np.sin(range(3000)).tolist())]
    text = "\n".join(["x,k,y", *lines[:1500], odd, *lines[1500:], "Source: me"])
    expected = read_text(text)
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 0)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 2000)
    table = read_text(text)
    assert (shown(table), table.notes) == (shown(expected), expected.notes)


@pytest.mark.parametrize("odd", ["", "1.2o,3", "4", ",", "x,y", "NA, 2", "1,inf", '"1\n",2'])
def test_numbers_parsed_in_blocks_keep_their_order(monkeypatch, odd):
    lines = [f"{v!r},{i}" for i, v in enumerate(np.sin(range(3000)).tolist())]
    text = "\n".join(["x,y", *lines[:1500], odd, *lines[1500:]])
    expected = read_text(text)
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 0)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 2000)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES", 5000)
    table = read_text(text)
    assert (shown(table), table.notes) == (shown(expected), expected.notes)


@pytest.mark.parametrize("odd", ["", "4", "4,", "# note", "x,k", '5,"a\nb"', "NA,NA"])
def test_odd_rows_all_through_a_large_file_of_labels(monkeypatch, odd):
    lines = [odd if i % 700 == 699 else f"{i},{'baB'[i % 7 % 3]}" for i in range(6000)]
    text = "\n".join(["x,k", *lines])
    expected = read_text(text)
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 0)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 500)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES", 1000)
    monkeypatch.setattr(blocks, "_BYTES_PER_COLUMN", 0)
    table = read_text(text)
    assert (shown(table), table.notes) == (shown(expected), expected.notes)


@pytest.mark.parametrize("seed", range(100))
def test_round_trip(tmp_path, seed):
    pick = random.Random(seed)
    separator, decimal = pick.choice([",.", ";,", ";.", "\t.", "\t,", "|."])
    rows = [
        [pick.choice(["né", "a, b", "c\nd"]), pick.randint(-(10**7), 10**7) / 100, float(n)]
        for n in range(pick.randint(4, 30))
    ]
    style = pick.choice(["{:.2f}", "{:,.2f}", "€{:,.2f}"])
    marks = str.maketrans(".,", ",.") if decimal == "," else {}
    cells = [[label, style.format(v).translate(marks), f"{n:g}"] for label, v, n in rows]
    end = pick.choice(["", separator])
    lines = [separator.join(f'"{c}"' for c in row) + end for row in [["k", "v", "n"], *cells]]
    above, below = pick.choice([[], ["A title", ""], ["# note"]]), pick.choice([[], ["", "By me"]])
    text = pick.choice(["\n", "\r\n", "\r"]).join(above + lines + below)
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode(pick.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    table = read_file(path)
    assert table.names == ("k", "v", "n")
    read = zip(shown(table)["k"], *(c.values.tolist() for c in table.columns[1:]), strict=True)
    assert list(map(list, read)) == rows


def test_fuzzed_bytes_give_a_table_or_a_refusal(tmp_path):
    pick = random.Random(0)
    bits = [bytes([b]) for b in b',,,;\t|  \n\n\n\r"#.-%$(0129xe\xff\xe9']
    bits += [b"NA", b"Total", b"2020", b"1/2/2020", b"x,y\n", b"1,2\n", b"---", b"PK\x03\x04"]
    path = tmp_path / "fuzz.csv"
    for _ in range(1500):
        path.write_bytes(b"".join(pick.choices(bits, k=pick.randint(0, 40))))
        try:
            table = read_file(path)
        except InputError:
            continue
        assert {len(column.values) for column in table.columns} == {table.row_count}
