"""Labels and identifiers stay distinct, and leave as they came in."""

import numpy as np
import pandas as pd
import pytest

import regression_studio as rs
from regression_studio.data import edits
from regression_studio.data.cells import cell_text
from regression_studio.data.options import ReadOptions
from regression_studio.data.reading import delimited
from regression_studio.data.reading.files import read_text
from regression_studio.export.csv_text import csv_blocks
from regression_studio.lessons import tables
from regression_studio.study.saved import SavedDocument, load_document, save_document
from regression_studio.study.study import Study

ACCOUNTS = [f"123456789012345678{n}" for n in range(3)]
IDENTIFIERS = [
    ACCOUNTS,
    ["9134567890123456781", "1234567890123456782", "5234567890123456783"],
    ["02134", "90210", "00501"],
    ["007", "7", "07"],
    ["01", "02", "11"],
]


def groups(labels, **options):
    """The mean of y is 1, 11, 21 and so on, label by label."""
    rows = [f"{label},{10 * k + e}\n" for e in (0, 2) for k, label in enumerate(labels)]
    return read_text("g,y\n" + "".join(rows), ReadOptions(**options))


def cells(table):
    return [cell_text(table.columns[0], row) for row in range(table.row_count)]


def test_case_is_merged_unless_it_is_all_there_is_or_labels_are_exact():
    assert groups(["AA", "Aa", "aa", "NA"]).column("g").levels == ("AA", "Aa", "aa")
    assert groups(["AA", "Aa", "b"]).column("g").levels == ("AA", "b")
    assert groups(["b", "Aa", "AA"], exact_labels=True).column("g").levels == ("AA", "Aa", "b")


def test_whatever_names_a_label_tells_case_apart(tmp_path):
    table = groups(["AA", "Aa", "aa", "b"], exact_labels=True)
    fit = rs.fit(table, features="g", baselines={"g": "Aa"})
    assert fit.coefficients == pytest.approx([11, -10, 10, 20])
    (tmp_path / "new.csv").write_text("g,n\naa,1\nAa,1\nb,1\n")
    assert fit.predict(tmp_path / "new.csv") == pytest.approx([21, 11, 31])
    assert fit.predict({"g": ["b", "AA", "aa"]}) == pytest.approx([31, 1, 21])
    with pytest.raises(rs.InputError, match="“B” is not a level"):
        fit.predict({"g": ["B"]})
    assert rs.fit(table, features="g", excluded_where=['g = "Aa"']).rows_used == 6
    assert rs.fit(table, target="g", positive_class="Aa").positive_class == "Aa"
    assert cells(edits.set_cells(table, "g", {0: "aa", 1: "B"}))[:4] == ["aa", "B", "aa", "b"]


def test_pasted_genotypes_stay_apart():
    table = edits.paste(groups(["p"]), 0, 0, "AA\nAa\naa")
    assert cells(table) == ["AA", "Aa", "aa"]


def test_categories_are_taken_as_given():
    labels = ["control", "case", "control", "case", "control", "control"]
    frame = pd.DataFrame({"x": [0, 0, 1, 1, 0, 0], "y": pd.Categorical(labels, labels[:2])})
    assert rs.fit(frame).coefficients == pytest.approx([np.log(1 / 3), np.log(3)])
    given = ["low", "NA", "High", "high"]
    table = rs.read_table({"g": pd.Categorical(given * 2, given)})
    assert table.column("g").levels == tuple(given)
    assert edits.set_cell(table, "g", 0, "a").column("g").levels == (*given, "a")


@pytest.mark.parametrize(
    ("negative", "positive"),
    [("Not admitted", "Admitted"), ("nein", "ja"), ("unpaid", "paid"), ("нет", "да"), ("a", "b")],
)
def test_a_denial_is_not_the_positive_class(negative, positive):
    data = {"x": [1, 2, 3, 4], "y": [negative, positive] * 2}
    assert rs.fit(data).positive_class == positive


def test_a_fit_keeps_its_own_copy_of_arrays():
    x, y = np.arange(6.0), np.array([0.0, 1, 0, 1, 0, 1])
    fit = rs.fit({"x": x, "y": y})
    x[:] = -x
    assert fit.auc == pytest.approx(6 / 9)


@pytest.mark.parametrize("labels", IDENTIFIERS)
def test_identifiers_are_distinct_categories(labels):
    fit = rs.fit(groups(labels), features="g", categorical="g")
    assert fit.predict({"g": labels}) == pytest.approx([1, 11, 21])
    typed = rs.fit(groups(labels), features="g", categorical="g", predict=[labels[1]])
    assert typed.prediction == pytest.approx(11)


@pytest.mark.parametrize("labels", IDENTIFIERS)
def test_identifiers_leave_as_they_came_in(tmp_path, labels):
    table = groups(labels)
    save_document(tmp_path / "s.regstudio", SavedDocument(Study(table)))
    saved = load_document(tmp_path / "s.regstudio").study.table
    pasted = edits.paste(edits.empty_table(), 0, 0, "\n".join(labels * 2))
    for each in (table, saved, tables.restore("t", tables.store(table)), pasted):
        assert cells(each) == labels * 2
        assert b"".join(csv_blocks(each.columns[:1])).decode().split()[1:] == labels * 2


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, lambda v: pd.array(v, "Int64")])
def test_long_integers_in_memory(kind):
    assert cells(rs.read_table({"g": kind(list(map(int, ACCOUNTS)))})) == ACCOUNTS


def test_padded_numbers_are_still_numbers():
    assert rs.fit(groups(["01", "02", "03"])).coefficients == pytest.approx([-9, 10])


@pytest.mark.parametrize("where", [slice(0, None, 7), slice(1500, 1510)])
@pytest.mark.parametrize("odd", ["02134", ACCOUNTS[1]])
def test_identifiers_in_a_large_file(monkeypatch, where, odd):
    monkeypatch.setattr(delimited, "_PANDAS_SIZE", 1000)
    monkeypatch.setattr(delimited, "_PIECE_SIZE", 400)
    written = [str(50_000 + n) for n in range(3000)]
    for row in range(3000)[where]:
        written[row] = odd[:-3] + f"{row % 1000:03}"
    assert cells(read_text("g,y\n" + "".join(f"{g},1.5\n" for g in written))) == written
