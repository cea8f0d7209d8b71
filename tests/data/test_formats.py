"""MATLAB, Stata, ARFF and archives; and the formats that are only named."""

import bz2
import gzip
import io
import lzma
import pickle
import random
import sqlite3
import tarfile
import tracemalloc
from contextlib import closing, suppress

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import regression_studio as rs
from regression_studio.data.cells import cell_text
from regression_studio.data.reading import packed
from regression_studio.data.reading.files import preview_file, read_file, sheet_names
from regression_studio.errors import InputError
from tests.data.workbook_files import archive, xls

CSV = b"x,y\n1,2.5\n2,4\n3,7\n"
CELLS = {"x": ["1", "2", "3"], "y": ["2.5", "4", "7"]}
X, Y = np.array([[1.0, 5], [2, 3], [3, 9], [4, 1]]), np.array([[2.0], [3], [7], [6]])
ARFF = """% A comment, with 'quotes'
@RELATION plants
@attribute 'leaf width' REAL
@attribute grade{1, 2}
@attribute place string
@attribute day date "yyyy-MM-dd"

@DATA
1.234, 1, Orléans, 2020-07-02
% Another
?, 2, 'Lyon, l\\'est', 2021-01-01
"""


def cells(path):
    table = read_file(path)
    return {c.name: [cell_text(c, row) for row in range(table.row_count)] for c in table.columns}


def mat(folder, variables, **options):
    savemat(folder / "data.mat", variables, **options)
    return folder / "data.mat"


@pytest.mark.parametrize("options", [{}, {"do_compression": True}, {"format": "4"}])
@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_matlab_x_and_y(tmp_path, options, turn):
    path = mat(tmp_path, {"y": turn(Y), "X": turn(X), "about": "words"}, **options)
    assert read_file(path).names == ("X 1", "X 2", "y")
    assert "also has “about”" in read_file(path).notes[0]
    expected = np.linalg.lstsq(np.c_[np.ones(4), X], Y)[0].ravel()
    np.testing.assert_allclose(rs.fit(path).coefficients, expected)


def test_matlab_validation_and_test_rows_split_the_table(tmp_path):
    held = {"Xval": X[:2] + 1, "yval": Y[:2], "Xtest": X[:3] * 2, "ytest": Y[:3]}
    path = mat(tmp_path, {"X": X, "y": Y, **held})
    assert cells(path)["part"] == ["train"] * 4 + ["validation"] * 2 + ["test"] * 3
    theta = np.linalg.lstsq(np.c_[np.ones(4), X], Y)[0].ravel()
    for fit in (rs.fit(path), rs.fit(rs.read_table(path))):
        np.testing.assert_allclose(fit.coefficients, theta)
        for cost, part in ((fit.validation_cost, "val"), (fit.test_cost, "test")):
            errors = theta[0] + held[f"X{part}"] @ theta[1:] - held[f"y{part}"].ravel()
            assert cost == pytest.approx(np.mean(errors**2) / 2)
    assert rs.fit(path, split=None).rows_used == 9
    assert rs.fit(path, validation=0.3).test_cost is None


def test_matlab_without_x_and_y(tmp_path):
    path = mat(
        tmp_path, {"t": [1, 2, 3], "volts": np.uint8([[4], [5], [6]]), "g": 9.8, "s": {"a": 1}}
    )
    assert cells(path) == {"t": ["1", "2", "3"], "volts": ["4", "5", "6"]}


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"X": X, "y": Y[:3]}, "same number of rows"),
        ({"X": X, "y": Y, "Xval": X[:, :1], "yval": Y}, "“Xval” and “X” differ"),
        ({"z": X * 1j, "s": {"a": 1}}, "no matrix of real numbers"),
    ],
)
def test_matlab_refusals(tmp_path, variables, cause):
    with pytest.raises(InputError, match=cause):
        read_file(mat(tmp_path, variables))


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata(tmp_path, version):
    days = pd.to_datetime(["2020-07-02", "2021-01-01"])
    frame = pd.DataFrame(
        {"w": [1.5, None], "sex": [1, 2], "age": [30, 99], "s": ["é", ""], "d": days}
    )
    labels = {"sex": {1: "male", 2: "female"}, "age": {99: "99 or more"}}
    path = tmp_path / "survey.dta"
    frame.to_stata(path, write_index=False, version=version, value_labels=labels)
    assert cells(path) == {
        "w": ["1.5", ""],
        "sex": ["male", "female"],
        "age": ["30", "99"],
        "s": ["é", ""],
        "d": ["2020-07-02", "2021-01-01"],
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arff(tmp_path, end):
    (path := tmp_path / "plants.arff").write_text(ARFF, encoding="utf-8-sig", newline=end)
    assert cells(path) == {
        "leaf width": ["1.234", ""],
        "grade": ["1", "2"],
        "place": ["Orléans", "Lyon, l'est"],
        "day": ["2020-07-02", "2021-01-01"],
    }
    assert [column.kind for column in read_file(path).columns] == ["number", "text", "text", "date"]
    assert preview_file(path, rows=1).row_count == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,2,a,?,5", "Line 12 has 5"),
        ("1,2", "Line 12 has 2"),
        ("{0 1}", "sparse"),
        ("1,2,a,'?\n1,2,b,?", "Line 12 has a quote"),
    ],
)
def test_arff_refusals(tmp_path, row, cause):
    (tmp_path / "odd.arff").write_text(ARFF + row, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_file(tmp_path / "odd.arff")


def test_an_archive_of_one_table(tmp_path):
    (tmp_path / "prices.csv.gz").write_bytes(gzip.compress(CSV))
    assert cells(tmp_path / "prices.csv.gz") == CELLS
    assert read_file(tmp_path / "prices.csv.gz").name == "prices"
    others = {"__MACOSX/d/._a.csv": "\0", "README.txt": "Words", "d/": "", "d/a.names": "Words"}
    assert cells(archive(tmp_path / "a.zip", {"d/a.csv": CSV, **others})) == CELLS
    book = xls(tmp_path / "a.xls", {(0, 0): 1, (1, 0): 2}).read_bytes()
    assert sheet_names(archive(tmp_path / "b.zip", {"a.xls": book})) == ("S0",)
    assert read_file(tmp_path / "b.zip").row_count == 2


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"a.csv": CSV, "b.csv": CSV}, "several files: “a.csv” and “b.csv”"),
        ({"a.gz": gzip.compress(CSV)}, "another archive"),
        ({"[Content_Types].xml": "", "word/document.xml": ""}, "a document"),
        ({}, "empty"),
    ],
)
def test_other_archives_are_refused(tmp_path, parts, cause):
    with pytest.raises(InputError, match=cause):
        read_file(archive(tmp_path / "a.zip", parts))


@pytest.mark.parametrize("kind", ["gz", "zip", "mat"])
def test_unpacking_stops_at_the_limit(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(packed, "MAX_UNPACKED_BYTES", 30_000_000)
    path, zeros = tmp_path / f"data.{kind}", np.zeros((5_000_000, 1))
    if kind == "mat":
        mat(tmp_path, {"X": zeros}, do_compression=True)
    elif kind == "zip":
        archive(path, {"a.csv": zeros.tobytes()})
    else:
        path.write_bytes(gzip.compress(zeros.tobytes(), 1))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 30 MB"):
            read_file(path)
        assert tracemalloc.get_traced_memory()[1] < 25_000_000
    finally:
        tracemalloc.stop()


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def sqlite():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table t (x)")
        return database.serialize()


@pytest.mark.parametrize(
    ("name", "data"),
    {
        "SPSS": b"$FL2@(#) IBM SPSS STATISTICS\0",
        "Parquet": b"PAR1\x15\x04\x15\0",
        "write.csv": gzip.compress(b"RDX3\nX\n\0\0\0\3"),
        "R data": gzip.compress(b"X\n\0\0\0\3\0\4"),
        "MATLAB 7.3 .* -v7": b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM",
        "XML": '<?xml version="1.0"?><rows/>'.encode("utf-16"),
        "NumPy": written(lambda file: np.save(file, X)),
        "pickle": pickle.dumps({"x": [1, 2]}),
        "SQLite": sqlite(),
        "bzip2": bz2.compress(CSV),
        "xz": lzma.compress(CSV),
        "tar": gzip.compress(tarfile.TarInfo("a.csv").tobuf()),
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(tmp_path, name, data):
    (tmp_path / "file.csv").write_bytes(data)
    with pytest.raises(InputError, match=name):
        read_file(tmp_path / "file.csv")


@pytest.mark.parametrize("name", ["PAR1", "ORC", "RDX2", "MATLAB", "BZh", "CDF", "PK"])
@pytest.mark.parametrize("between", ",\t")
def test_a_heading_is_no_signature(tmp_path, name, between):
    (tmp_path / "a.csv").write_text(f"{name},y\n1,2\n3,5\n".replace(",", between))
    assert read_file(tmp_path / "a.csv").names == (name, "y")


def test_damaged_files_give_a_table_or_a_refusal(tmp_path):
    sound = [
        mat(tmp_path, {"X": X, "y": Y, "z": Y * 1j}).read_bytes(),
        mat(tmp_path, {"X": X, "y": Y}, do_compression=True).read_bytes(),
        written(pd.DataFrame(X, columns=["a", "b"]).to_stata),
        archive(tmp_path / "a.zip", {"a.csv": CSV}).read_bytes(),
        gzip.compress(CSV),
        ARFF.encode(),
    ]
    draw, path, read = random.Random(0), tmp_path / "damaged", 0
    for data in map(bytearray, sound * 100):
        data[draw.randrange(len(data))] = draw.randrange(256)
        path.write_bytes(data[: draw.choice([None, None, draw.randrange(len(data))])])
        with suppress(InputError):
            read += bool(read_file(path).columns)
    assert 100 < read < 500
