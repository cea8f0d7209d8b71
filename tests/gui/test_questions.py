"""What the window asks about a table's values, and the clicks that answer."""

import pytest

from regression_studio.study.saved import SavedDocument, save_document
from tests.support.editing import dialog, shown

X = [1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(("answer", "rows"), [("-999 means missing", 6), ("-999 is a value", 8)])
def test_a_code_is_asked_about_once(studio, answer, rows):
    studio.open_columns(x=[-999, 2, 3, 4, 5, -999, 7, 8], y=[-999, 1, 4, 3, 6, -999, 9, 7])
    assert studio.run is None and "-999" in studio.message
    studio.press(answer)
    assert studio.run.problem.row_count == rows and not studio.message
    cells = studio["dataTable"].model()
    cells.setData(cells.index(1, 1), "2")
    studio.settle()
    save_document(studio.folder / "s.regstudio", SavedDocument(studio.session.study))
    assert studio.run.problem.row_count == rows
    studio.session.guards.clear()
    studio.open(studio.folder / "s.regstudio")
    assert studio.run.problem.row_count == rows and not studio.message


def test_an_answer_outlasts_reading_the_file_again(studio):
    studio.open_columns(x=[-999, 2, 3, 4, 5, -999, 7, 8], y=X)
    studio.press("-999 means missing")
    studio.session.guards.clear()
    studio.trigger("importAction")
    studio.settle()
    studio.choose("exact_labelsBox", True)
    dialog(studio).ok.click()
    studio.settle()
    assert studio.session.document.state.source[1].exact_labels
    assert studio.run.problem.row_count == 6


def test_text_features_are_added_in_one_click_and_na_settled_in_another(studio):
    region = ["NA", "EMEA", "APAC", "NA"] * 2
    studio.open_columns(region=region, name=list("abcdefgh"), x=X, y=[2, 1, 4, 3, 6, 9, 9, 7])
    studio.press("Add “region”")
    studio.press("NA is a value")
    assert studio.run.selection.levels == {"region": ["APAC", "EMEA", "NA"]}


@pytest.mark.parametrize("marked", [1, 3, 7])
def test_marks_are_ignored_in_one_click(studio, marked):
    y = [f"{2 * x}{'*' * (x <= marked)}" for x in X]
    studio.open_columns(x=X, w=[5, 1, 4, 3, 6, 9, 9, 7], y=y)
    studio.press("Ignore the marks")
    assert studio.run.final.coefficients == pytest.approx([0, 2, 0], abs=1e-9)


def test_the_import_options_reach_labels_marks_and_codes(studio):
    studio.open_columns(g=["AA", "Aa", "NA", "b"], x=[1, 2, "3*", 4], y=[2, 1, 4, 3])
    studio.trigger("importAction")
    studio.settle()
    studio["notMissingBox"].setText("NA")
    studio.choose("exact_labelsBox", True)
    studio.choose("ignore_marksBox", True)
    dialog(studio).ok.click()
    studio.settle()
    assert shown(studio["dataTable"])[1:3] == [["Aa", "2", "1"], ["NA", "3", "4"]]


def test_two_codes_are_offered_the_logistic_model(studio):
    studio.open_columns(x=X, y=[2, 4, 2, 2, 4, 2, 4, 4])
    studio.press("Use the logistic model")
    assert studio.run.selection.classes == ("2", "4")


def test_a_guessed_target_is_asked_about_while_it_is_fitted(studio):
    studio.open_columns(**{name: [x**k % 11 for x in X] for k, name in enumerate("abcdef", 1)})
    assert studio["targetQuestionLabel"].isVisible() and studio.run.settings.target == "f"
    studio["keepTargetButton"].click()
    studio.settle()
    assert not studio["targetQuestionLabel"].isVisible() and studio.run.settings.target == "f"
    studio.session.guards.clear()
    studio.open_line(features=6)
    assert not studio["targetQuestionLabel"].isVisible()
