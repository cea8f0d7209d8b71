"""Small workbooks that stand for huge ones, and what a sheet says besides its values."""

import subprocess
import sys

import openpyxl
import pytest
import xlwt

import regression_studio as rs
from regression_studio.data.cells import cell_text
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading.files import read_file
from regression_studio.errors import InputError
from tests.data.workbook_files import ods, ods_cell, ods_row, xls, xlsb, xlsx

CELLS, SPARSE, TEXT = "20,000,000 cells", "5,000,000 cells", "250 MB"
LONG = "word " * 6000
ONE = ods_row(ods_cell(1))
FIRST = '<row r="1"><c r="A1"><v>1</v></c></row>'
MANY = [(row, column) for row in range(400) for column in range(250)]


def down(count):
    return f'table:number-rows-repeated="{count}"'


def across(count):
    return f'table:number-columns-repeated="{count}"'


def far_ods(rows, columns):
    gap = ods_row(ods_cell(), more=down(rows))
    return ONE + gap + ods_row(ods_cell(more=across(columns)), ods_cell(2))


HUGE = {
    "ods far cell": (CELLS, ods, far_ods(99_000, 1000)),
    "ods far cells on many sheets": (CELLS, ods, *[far_ods(19_000, 1000)] * 9),
    "ods repeated number": (CELLS, ods, ods_row(ods_cell(1, across(90)), more=down(10**6))),
    "ods cell not so far": (SPARSE, ods, far_ods(19_000, 1000)),
    "xls last cell": (SPARSE, xls, {(0, 0): 1, (65535, 255): 2}),
    "ods repeated letter": (SPARSE, ods, ods_row(ods_cell("a", across(19)), more=down(10**6))),
    "ods text repeated down": (TEXT, ods, ods_row(ods_cell(LONG), more=down(10**6))),
    "ods text repeated across": (TEXT, ods, ods_row(ods_cell(LONG * 9, across(9000)))),
    "ods repeated spaces": (TEXT, ods, ods_row(ods_cell('<text:s text:c="2000000000"/>'))),
    "ods repeated formula": (
        *(TEXT, ods),
        ods_row(ods_cell(1, f'table:formula="{LONG}"'), more=down(10**6)),
    ),
    "xls far cells on many sheets": (CELLS, xls, *[{(0, 0): 1, (65535, 255): 2}] * 5),
    "xls shared text": (TEXT, xls, {(0, 0): "é€" * 9000} | dict.fromkeys(MANY[1:], LONG)),
    "xlsb far cell": (CELLS, xlsb, {(0, 0): 1, (10**6, 9000): 2}),
    "xlsb shared text": (TEXT, xlsb, dict.fromkeys(MANY, LONG)),
    "xlsx far cell first": (CELLS, xlsx, '<row><c r="ZZ999999"><v>1</v></c></row>' + FIRST),
    "xlsx other quotes": (CELLS, xlsx, FIRST + "<row><c s='0' r='ZZ999999'><v>1</v></c></row>"),
    "xlsx prefixes": (CELLS, xlsx, FIRST + '<x:row><x:c r="ZZ999999"><x:v>1</x:v></x:c></x:row>'),
    "xlsx cells without places": (
        *(CELLS, xlsx),
        FIRST + f'<row r="999999">{"<c/>" * 900}<c><v>1</v></c></row>',
    ),
    "xlsx sheet elsewhere": (
        *(CELLS, xlsx, FIRST + '<row><c r="ZZ999999"><v>1</v></c></row>'),
        *("", "data.xml"),
    ),
    "xlsx shared text": (
        TEXT,
        xlsx,
        ("<row>" + '<c t="s"><v>0</v></c>' * 99 + "</row>") * 999,
        LONG,
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize("name", HUGE)
def test_a_small_file_of_a_huge_workbook_is_refused_within_2_gb(tmp_path, name):
    limit, write, *contents = HUGE[name]
    path = write(tmp_path / f"small.{write.__name__}", *contents)
    capped = ["sh", "-c", 'ulimit -v 2000000; OPENBLAS_NUM_THREADS=1 exec "$@"', "sh"]
    command = [*capped, sys.executable, "-m", "regression_studio.cli", "fit", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, limit in done.stderr) == (2, True), done.stderr


def test_the_empty_rest_of_an_ods_sheet_costs_nothing(tmp_path):
    rest = ods_cell(more=across(16_000))
    rows = [ods_row(ods_cell(x), ods_cell(x + 0.5), rest) for x in range(3)]
    table = read_file(ods(tmp_path / "a.ods", "".join(rows) + ods_row(rest, more=down(10**6))))
    assert table.columns[1].values.tolist() == [0.5, 1.5, 2.5]


ROWS = [["dose", "site", "y"], [10, "a", 1.5], [None, None, 2.5], [None, "b", 3], [20, "b", 4]]
ROWS += [[None, "c", 6]]
MERGED = [(1, 3, 0, 0), (1, 2, 1, 1)]
FILLED = {(r, c): v for r, row in enumerate(ROWS) for c, v in enumerate(row) if v is not None}


def marked_xlsx(path):
    """It starts at C3, where the others start at A1."""
    book = openpyxl.Workbook()
    for (row, column), value in FILLED.items():
        book.active.cell(row + 3, column + 3, value)
    book.active.merge_cells("C4:C6")
    book.active.merge_cells("D4:D5")
    book.active.row_dimensions[7].hidden = True
    book.save(path)


def marked_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("One", cell_overwrite_ok=True)
    for merge in MERGED:
        sheet.merge(*merge)
    for (row, column), value in FILLED.items():
        sheet.write(row, column, value)
    sheet.row(4).hidden = True
    book.save(path)


def marked_xlsb(path):
    xlsb(path, FILLED, hidden=[4], merged=MERGED)


def marked_ods(path):
    cells = [[ods_cell(value) for value in row] for row in ROWS]
    for top, bottom, column, _ in MERGED:
        spanned = f'table:number-rows-spanned="{bottom - top + 1}"'
        cells[top][column] = ods_cell(ROWS[top][column], spanned)
        for row in range(top + 1, bottom + 1):
            cells[row][column] = ods_cell(tag="covered-table-cell")
    hidden = {4: 'table:visibility="filter"'}
    ods(path, "".join(ods_row(*row, more=hidden.get(i, "")) for i, row in enumerate(cells)))


@pytest.mark.parametrize("write", [marked_xlsx, marked_xls, marked_xlsb, marked_ods])
def test_merged_cells_hold_their_value_and_hidden_rows_are_mentioned(tmp_path, write):
    write(tmp_path / "book")
    table = read_file(tmp_path / "book")
    assert {c.name: [cell_text(c, row) for row in range(5)] for c in table.columns} == {
        "dose": ["10", "10", "10", "20", ""],
        "site": ["a", "a", "b", "b", "c"],
        "y": ["1.5", "2.5", "3", "4", "6"],
    }
    row = 7 if write is marked_xlsx else 5
    assert f"hides or filters out 1 row, starting with row {row}." in " ".join(table.notes)


def test_a_hidden_sheet_is_read_only_when_chosen(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    secret = book.create_sheet("Old", 0)
    secret.sheet_state = "hidden"
    for row in (["x", "y"], [1, 2], [2, 5]):
        secret.append(row)
    book.save(path)
    with pytest.raises(InputError, match="hides “Old”"):
        read_file(path)
    for row in (["weight"], [4], [5]):
        book["Sheet"].append(row)
    book.save(path)
    assert read_file(path).names == ("weight",)
    assert "hides “Old”" in read_file(path).notes[0]
    assert read_file(path, ReadOptions(sheet="old")).names == ("x", "y")


def formulas_xlsx(path, result="<v/>", settings=""):
    names = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in "xzy")
    row = '<row r="{0}"><c r="A{0}"><v>{0}</v></c><c r="B{0}"><v>{1}</v></c>'
    row += '<c r="C{0}"><f>A{0}*2</f>{2}</c></row>'
    rows = "".join(row.format(i, i * i, result) for i in range(2, 8))
    return xlsx(path, f"<row>{names}</row>{rows}", settings=settings)


def zeros_xlsx(path):
    formulas_xlsx(path, "<v>0</v>", '<calcPr fullCalcOnLoad="1"/>')


def formulas_xls(path):
    rows = ["xzy", *([i, i * i, xlwt.Formula(f"A{i}*2")] for i in range(2, 8))]
    xls(path, {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row)})


def formulas_ods(path):
    formula = ods_cell(more='table:formula="of:=[.A2]*2"')
    rows = [ods_row(ods_cell(i), ods_cell(i * i), formula) for i in range(2, 8)]
    ods(path, ods_row(*map(ods_cell, "xzy")) + "".join(rows))


@pytest.mark.parametrize("write", [formulas_xlsx, zeros_xlsx, formulas_xls, formulas_ods])
def test_formulas_that_were_never_calculated_are_named(tmp_path, write):
    write(path := tmp_path / "book")
    with pytest.raises(InputError, match="“y” holds formulas that were never calculated"):
        rs.fit(path, target="y")
    assert rs.fit(path, target="z", features="x").rows_used == 6
    assert "“y” were never calculated" in read_file(path).notes[-1]


def test_a_calculated_zero_is_a_number(tmp_path):
    table = read_file(formulas_xlsx(tmp_path / "book", "<v>0</v>"))
    assert table.column("y").values.tolist() == [0] * 6


def test_totals_that_were_never_calculated_are_still_a_footer(tmp_path):
    book = openpyxl.Workbook()
    rows = [[f"n{i}", i, i * i] for i in range(8)]
    for row in (["name", "x", "y"], *rows, ["Total", "=SUM(B2:B9)", "=SUM(C2:C9)"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert rs.fit(tmp_path / "book.xlsx").rows_used == 8
