"""Input at and past the stated limits, and the old Excel format."""

import tracemalloc
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pytest
import xlwt

import regression_studio as rs
from regression_studio.data.reading import workbooks
from regression_studio.data.reading.files import preview_file, read_file, sheet_names
from regression_studio.data.reading.scans import sheet as sheet_scan
from regression_studio.errors import InputError
from regression_studio.limits import MAX_COLUMNS, MAX_FILE_BYTES
from regression_studio.study import saved
from regression_studio.study.study import Study


@pytest.fixture
def xls(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("About").write(0, 0, "Words")
    sheet = book.add_sheet("Données")
    day = xlwt.easyxf(num_format_str="DD/MM/YYYY")
    rows = [["A title"], [], ["x", "k", "day"], [1.234, "é"], ["n/a", "b"], [0.1 + 0.2, "é"]]
    for line, cells in enumerate(rows):
        for position, cell in enumerate(cells):
            sheet.write(line, position, cell)
        if line > 2:
            sheet.write(line, 2, date(2020, 7, 2), day)
    book.save(tmp_path / "old.xls")
    return tmp_path / "old.xls"


def test_xls(xls):
    assert sheet_names(xls) == ("About", "Données")
    x, k, day = read_file(xls).columns
    np.testing.assert_array_equal(x.values, [1.234, np.nan, 0.1 + 0.2])
    assert (k.name, k.levels, day.values.tolist()) == ("k", ("b", "é"), [2020.5] * 3)


def test_a_workbook_cut_short_is_refused(xls):
    xls.write_bytes(xls.read_bytes()[:700])
    with pytest.raises(InputError, match="damaged"):
        read_file(xls)


@pytest.mark.parametrize("read", [read_file, preview_file, sheet_names])
def test_a_huge_file_is_refused_unread(tmp_path, read):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 100_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"2\.1 GB; the limit is 2 GB"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
        path.unlink()


def test_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["Z1000000"] = 1, 2
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match=r"26,000,000 cells; the limit .* 20,000,000"):
        read_file(tmp_path / "stray.xlsx")


def test_the_cell_limit_holds_for_xls_too(xls, monkeypatch):
    monkeypatch.setattr(sheet_scan, "MAX_WORKBOOK_CELLS", 18)
    with pytest.raises(InputError, match="19 cells"):
        read_file(xls)


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_FILE_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 100_001)
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_file(tmp_path / "packed.xlsx")


def write_wide(path, columns):
    names = ",".join(f"x{i}" for i in range(columns))
    path.write_text(names + "\n" + (",".join(map(str, range(columns))) + ".5\n") * 3)
    return path


def test_the_widest_table(tmp_path):
    table = read_file(write_wide(tmp_path / "wide.csv", MAX_COLUMNS))
    assert (len(table.columns), table.row_count) == (MAX_COLUMNS, 3)
    assert table.column("x9999").values.tolist() == [9999.5] * 3
    with pytest.raises(InputError, match="10,001 columns; the limit is 10,000"):
        read_file(write_wide(tmp_path / "wider.csv", MAX_COLUMNS + 1))


def test_a_study_of_any_size_is_saved_but_none_unpacks_past_the_limit(tmp_path, monkeypatch):
    path, packed = tmp_path / "big.regstudio", tmp_path / "packed.regstudio"
    monkeypatch.setattr(saved, "MAX_FILE_BYTES", 4000)
    saved.save_document(path, saved.SavedDocument(Study(rs.read_table({"x": np.ones(1000)}))))
    assert saved.load_document(path).study.table.row_count == 1000
    with zipfile.ZipFile(path) as plain, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as out:
        for name in plain.namelist():
            out.writestr(name, plain.read(name))
    with pytest.raises(InputError, match="larger than the limit"):
        saved.load_document(packed)


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", bytes(range(256)) * 4])
def test_a_refusal_is_the_only_message(tmp_path, caplog, data):
    (tmp_path / "odd.csv").write_bytes(data)
    with pytest.raises(InputError, match=r"empty|binary"):
        read_file(tmp_path / "odd.csv")
    assert not caplog.records
