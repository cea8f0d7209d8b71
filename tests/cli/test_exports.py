import os
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from regression_studio.cli.main import main
from regression_studio.study.pins import Pin
from regression_studio.study.saved import SavedDocument, load_document, save_document
from regression_studio.study.view_states import CostState, ViewStates
from tests.support.tables import linear_table, logistic_table, run_of, write_csv


@pytest.fixture
def source(tmp_path):
    return write_csv(tmp_path / "data.csv", linear_table())


@pytest.mark.parametrize("table", [linear_table(features=1), logistic_table(features=1)])
def test_a_report_needs_no_display(tmp_path, table):
    source = write_csv(tmp_path / "data.csv", {"<b>x</b>": table["x1"], "y": table["y"]})
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    report = tmp_path / "report.html"
    command = [sys.executable, "-m", "regression_studio.cli", "fit", source, "--report", report]
    done = subprocess.run(command, env=environment, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    page = BeautifulSoup(report.read_bytes(), "html.parser")
    fit, *others = page.select("figure svg")
    assert "<b>x</b>" in fit.text
    assert ("Iteration" in others[0].text) == ("Newton" in page.text)
    assert not page.select("b, script, link, [src]")


def test_a_reports_words_and_sections_are_saved_with_the_study(qapp, source, tmp_path, capsys):
    study, report = str(tmp_path / "s.regstudio"), tmp_path / "r.html"
    words = ["--title", "Spring", "--author", "Ann", "--leave-out", "fit", "check", "data"]
    assert main(["fit", str(source), *words]) == 2 and "--report" in capsys.readouterr().err
    assert main(["fit", str(source), "--save", study, "--leave-out", "all"]) == 2
    assert main(["fit", str(source), "--save", study, *words]) == 0
    assert main(["fit", study, "--report", str(report), "--comments", "Stiff."]) == 0
    page = BeautifulSoup(report.read_bytes(), "html.parser")
    assert [e.text for e in page.select("h1, .author, .comments")] == ["Spring", "Ann", "Stiff."]
    assert page.select("#coefficients") and not page.select("figure, #data")


def test_the_script_prints_the_summarys_coefficients(source, tmp_path, capsys):
    script = tmp_path / "fit.py"
    assert main(["fit", str(source), "--script", str(script)]) == 0
    printed = subprocess.check_output([sys.executable, script], text=True).split()[1::2]
    summary = capsys.readouterr().out.replace("−", "-")
    assert len(printed) == 4 and all(f"{float(value):.6g}" in summary for value in printed)


@pytest.mark.parametrize("option", ["--save", "--report", "--script"])
def test_the_input_is_never_overwritten(source, tmp_path, capsys, option):
    before, alias = source.read_bytes(), tmp_path / "alias.csv"
    alias.hardlink_to(source)
    for path in (source, alias):
        assert main(["fit", str(source), option, str(path)]) == 2
        assert "file that was read" in capsys.readouterr().err
    assert source.read_bytes() == before


def test_two_outputs_cannot_share_a_file(source, tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["fit", str(source), "--save", str(out), "--script", str(out)]) == 2
    assert "same file" in capsys.readouterr().err and not out.exists()


def test_a_failed_export_says_why(source, tmp_path, capsys):
    assert main(["fit", str(source), "--script", str(tmp_path / "absent" / "fit.py")]) == 2
    out, err = capsys.readouterr()
    assert not out and "folder does not exist" in err


def test_saving_keeps_the_pins_and_the_views(tmp_path):
    study = run_of(linear_table()).study
    first, second = tmp_path / "first.regstudio", tmp_path / "second.regstudio"
    pins = (Pin("cubic", study.with_settings(degree=3), 1),)
    views = ViewStates().replace(CostState(log_axis=True))
    save_document(first, SavedDocument(study, pins, views=views))
    assert main(["fit", str(first), "--degree", "2", "--save", str(second)]) == 0
    saved = load_document(second)
    assert saved.study.settings.degree == 2
    assert [(pin.name, pin.study.settings.degree) for pin in saved.pins] == [("cubic", 3)]
    assert saved.views == views
