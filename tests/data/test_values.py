"""Dates, times, marks and codes for "missing"."""

import random
from datetime import date, datetime, timedelta

import numpy as np
import pytest

import regression_studio as rs
from regression_studio.data import edits
from regression_studio.data.cells import cell_text, object_text
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading import delimited
from regression_studio.data.reading.files import read_text
from regression_studio.study.saved import SavedDocument, save_document
from regression_studio.study.study import Study


def table_of(cells, name="v", **options):
    text = f"{name};y\n" + "".join(f"{cell};{2 * n + 1}\n" for n, cell in enumerate(cells))
    return read_text(text, ReadOptions(separator=";", **options))


def shown(table):
    return [cell_text(table.columns[0], row) for row in range(table.row_count)]


@pytest.mark.parametrize("seed", range(40))
def test_two_digit_years_stay_together_and_in_the_past(seed):
    pick, now = random.Random(seed), date.today().year
    first = pick.randint(now - 99, now - 1)
    years = [pick.randint(first, min(first + 45, now)) for _ in range(8)]
    spelling = pick.choice(["%d-%b-%y", "%d/%m/%y", "%b %d, %y", "%m/%d/%y %H:%M"])
    days = [date(year, pick.randint(1, 12), pick.randint(13, 28)) for year in years]
    assert shown(table_of([f"{day:{spelling}}" for day in days])) == list(map(str, days))


def test_a_forecast_stays_with_its_history():
    ahead = date.today().year + 3
    years = range(ahead - 40, ahead + 1)
    assert table_of([f"1-Jan-{y % 100:02}" for y in years]).column("v").extent == (
        ahead - 40,
        ahead,
    )


def test_a_month_and_two_digits_is_a_date_unless_they_could_be_days():
    assert shown(table_of(["Nov-21", "Dec-21", "Jan-22"]))[1:] == ["2021-12-01", "2022-01-01"]
    assert shown(table_of(["Jan '98", "Jan '99", "Jan '00"]))[2] == "2000-01-01"
    days = table_of(["Jan-30", "Jan-31", "Feb-01", "Feb-02"])
    assert days.column("v").kind == "text" and "a day or a year" in days.notes[0]


@pytest.mark.parametrize(
    "stamp",
    [
        "2021/03/15 3:22:33 PM GMT+1",
        "2021/03/15 9:22:33 a. m. GMT-5",
        "2021/03/15 7:52:33\u202fPM GMT+5:30",
        "2021/03/15 2:22:33 PM EST",
        "3/15/21 14:22:33",
        "15.3.2021 14.22.33",
        "Mon Mar 15 2021 15:22:33 GMT+0100 (Central European Standard Time)",
    ],
)
def test_form_timestamps(stamp):
    assert shown(table_of([stamp] * 3))[0] == str(datetime(2021, 3, 15, 14, 22, 33))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["09:00:00", "09:30:00", "09:45:36"], [9, 9.5, 9.76]),
        (["12:30 AM", "11:30 am", "1:15 PM"], [0.5, 11.5, 13.25]),
        (["1:30", "2:15", "0:07.5"], [1.5, 2.25, 0.125]),
        (["45:00", "1:30:00", "58:30"], [0.75, 1.5, 0.975]),
        (["1h 30m", "45 min", "PT2H15M"], [1.5, 0.75, 2.25]),
        (["1 day, 2:00:00", "0 days 00:30:00", object_text(timedelta(hours=49))], [26, 0.5, 49]),
    ],
)
def test_times_are_numbers_that_keep_their_spelling(cells, values):
    table = table_of(cells)
    assert table.column("v").values == pytest.approx(values) and shown(table) == cells
    typed = edits.set_cell(table, "v", 0, cells[2])
    assert typed.column("v").values[0] == pytest.approx(values[2]) and shown(typed)[0] == cells[2]
    fit = rs.fit(table, features="v", predict=[cells[2]])
    expected = np.polyval(np.polyfit(values, [1, 3, 5], 1), values[2])
    assert [fit.prediction, *fit.predict({"v": cells[2:]})] == pytest.approx([expected] * 2)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(["23:40", "23:50", "00:00", "00:10"], "midnight"), (["9:05", "9:05:30"], "one way")],
)
def test_times_in_doubt_are_refused(cells, cause):
    with pytest.raises(rs.InputError, match=cause):
        rs.fit(table_of(cells))


def test_lengths_and_ratios_are_not_times_nor_is_a_time_a_number():
    assert table_of(["5 m", "7 m", "9 m"]).column("v").kind == "text"
    assert table_of(["1:10", "1:20", "1:40", "1:80"]).column("v").kind == "text"
    assert edits.set_cell(table_of([1, 2, 3]), "v", 0, "1:30").column("v").faults == {0: "1:30"}


@pytest.mark.parametrize(
    "cells",
    [
        ["1.5", "35.5*", "2620 e", "4", "5"],
        ["1,5 p", "35,5†", "2.620(e)", "4[1]", "5"],
    ],
)
def test_marks_are_ignored_on_request(cells):
    with_option = table_of(cells, ignore_marks=True)
    with_click = edits.ignore_marks(table_of(cells), "v")
    assert shown(with_option) == shown(with_click) == ["1.5", "35.5", "2620", "4", "5"]


def test_a_multiple_is_no_mark_and_a_refusal_names_the_option():
    assert table_of(["1", "2", "5k"], ignore_marks=True).column("v").faults == {2: "5k"}
    with pytest.raises(rs.InputError, match="--ignore-marks"):
        rs.fit(table_of([1, 2, "3*", 4]))


@pytest.mark.parametrize(
    ("codes", "others"),
    [
        ([-999], [2.1, 3.9, 7.8]),
        ([-200], [647, 900, 910, 950, 2040]),
        ([-99.99], [-20, 3, 35]),
        ([9999], [5, 400, 2000]),
        ([99], [1, 2, 3, 4, 5]),
        ([-9], [0, 1, 2]),
        ([999], [0, 1]),
        ([-999, -99], [1, 2, 7]),
    ],
)
def test_a_code_for_missing_is_asked_about(codes, others):
    cells = [*codes, *others] * 2
    data = {"v": cells, "y": np.arange(len(cells)) * 1.5}
    for source in (data, table_of(cells)):
        with pytest.raises(rs.InputError, match=f"--missing {codes[0]}"):
            rs.fit(source)
        assert rs.fit(source, missing=codes).rows_used == 2 * len(others)
        assert rs.fit(source, not_missing=list(map(float, codes))).rows_used == len(cells)


@pytest.mark.parametrize(
    "values",
    [
        [-1, 1],
        [-1, 0, 1, 2],
        [-20, 0, 20, 40],
        [-80, -20, 4, 25, 37],
        [-100, 0, 100, 200],
        range(-100, 30, 10),
        range(100),
        [60, 72, 75, 99],
        [4.99, 9.99, 14.99, 99.99],
        [199, 249, 299, 999],
    ],
)
def test_ordinary_values_are_not(values):
    assert table_of([*values] * 2).column("v").suspects == ()


def test_the_question_comes_only_when_the_rows_are_used(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 1000)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 400)
    rows = (f"{-999 if n in (900, 901) else n % 7},{n},{n % 5}\n" for n in range(2000))
    table = read_text("v,x,y\n" + "".join(rows))
    assert rs.fit(table, features="x").rows_used == 2000
    assert rs.fit(table, excluded=[900, 901]).rows_used == 1998
    square = {"name": "v²", "expression": "v^2"}
    with pytest.raises(rs.InputError, match="“v” holds -999 in 2 rows"):
        rs.fit(table, derived=[square], features="v²")
    save_document(tmp_path / "open.regstudio", SavedDocument(Study(table)))
    assert rs.fit(tmp_path / "open.regstudio", missing=-999).rows_used == 1998


def test_na_among_regions_is_asked_about_and_elsewhere_missing():
    regions = ["NA", "EMEA", "APAC"] * 2
    with pytest.raises(rs.InputError, match="--not-missing NA"):
        rs.fit(table_of(regions), features="v")
    fit = rs.fit(table_of(regions, not_missing=("NA",)), features="v")
    assert fit.predict({"v": ["NA", "APAC"]}) == pytest.approx([4, 8])
    assert rs.fit(table_of(regions), features="v", missing="NA").rows_used == 4
    assert rs.fit(table_of(["NA", "TRUE", "FALSE"] * 2), features="v").rows_used == 4
    assert table_of([1, "NA", 2], not_missing=("NA",)).column("v").faults == {}
