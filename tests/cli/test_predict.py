import csv

import pytest

from regression_studio.cli.main import main

# price = 10 + 2 × size, and 5 more in the south
FITTED = "size,side,price\n1,north,12\n2,south,19\n3,north,16\n4,south,23\n6,north,22\n"


@pytest.fixture
def predict(tmp_path, capsys):
    def run(text, *options, fitting=()):
        fitted, study, new = (tmp_path / name for name in ("a.csv", "a.regstudio", "new.csv"))
        fitted.write_text(FITTED)
        new.write_text(text, encoding="utf-8")
        main(["fit", str(fitted), "--features", "size", "side", *fitting, "--save", str(study)])
        capsys.readouterr()
        status = main(["predict", str(study), str(new), *options])
        out, err = capsys.readouterr()
        return status, list(csv.DictReader(out.splitlines())), err

    return run


def test_columns_are_matched_by_name(predict):
    status, rows, err = predict("who,Side,size\n=Ann,SOUTH,100\nBo,north,0.5\nCy,north,\n")
    assert status == 0 and list(rows[0]) == ["who", "Side", "size", "prediction"]
    assert [float(row["prediction"]) for row in rows[:2]] == pytest.approx([215, 11])
    assert rows[0]["who"] == "'=Ann" and rows[2]["prediction"] == ""
    assert "No prediction for 1 row" in err


def test_reading_options_apply_to_the_new_file(predict):
    _, rows, _ = predict("size;side\n1,500;north\n", "--separator", ";", "--decimal", ",")
    assert float(rows[0]["prediction"]) == pytest.approx(13)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("side,other\nnorth,1\n", "“size”"),
        ("size,side\n1,north\n2,east\n", "“east” (row 2)"),
        ("size,side\n1,north\n2,north\n3,north\n1.2o,north\n", "“1.2o”"),
    ],
)
def test_what_cannot_be_predicted_is_named(predict, text, named):
    status, rows, err = predict(text)
    assert status == 2 and not rows and named in err and err.count("\n") == 1


def test_short_of_the_optimum_it_says_so(predict):
    status, rows, err = predict(FITTED, fitting=["--method", "gd", "--iterations", "1"])
    assert status == 0 and "Not the best fit" in err and "Not the best fit" in rows[0]["note"]


def test_a_diverged_run_predicts_nothing(predict):
    status, rows, err = predict(FITTED, fitting=["--method", "gd", "--alpha", "9"])
    assert status == 1 and "Diverged" in err and {row["prediction"] for row in rows} == {""}


def test_a_table_is_not_a_study(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text(FITTED)
    assert main(["predict", str(path), str(path)]) == 2
    assert "not a saved study" in capsys.readouterr().err


def test_output_writes_a_file_that_excel_reads_and_prints_nothing(predict, tmp_path):
    out = tmp_path / "out.csv"
    new = "größe,side,size\n=Łukasz,south,100\nBo,north,\n"
    status, printed, err = predict(new, "--output", str(out))
    assert (status, printed) == (0, []) and "No prediction for 1 row" in err
    assert out.read_bytes().startswith("\ufeffgröße,".encode())
    rows = list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()))
    assert rows == predict(new)[1]
    assert rows[0]["größe"] == "'=Łukasz" and float(rows[0]["prediction"]) == pytest.approx(215)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("new.csv", "the file that was read"),
        ("a.regstudio", "the file that was read"),
        ("out.XLSX", "not a workbook"),
        ("absent/out.csv", "folder does not exist"),
    ],
)
def test_an_output_that_would_do_harm_or_fail_is_refused(predict, tmp_path, name, cause):
    status, _, err = predict(FITTED, "--output", str(tmp_path / name))
    assert status == 2 and cause in err and err.count("\n") == 1
    assert (tmp_path / "new.csv").read_text() == FITTED and len(list(tmp_path.iterdir())) == 3


def test_a_refused_table_leaves_the_previous_output(predict, tmp_path):
    (out := tmp_path / "out.csv").write_text("before")
    assert predict("other\n1\n", "--output", str(out))[0] == 2
    assert out.read_text() == "before"
