import numpy as np
import pytest
import statsmodels.api as sm
from bs4 import BeautifulSoup

from regression_studio.export.report import Figure, report_html
from regression_studio.study.view_states import ViewStates
from tests.support.tables import linear_table, logistic_table, matrix_of, run_of

TABLE = linear_table()
SVG = '<?xml version="1.0"?><svg><clipPath id="c"/><g clip-path="url(#c)"/></svg>'


def page_of(table, figures=(), **options):
    return BeautifulSoup(
        report_html(run_of(table, **options), figures, ViewStates()), "html.parser"
    )


def column(page, table, position):
    cells = page.select(f"#{table} tbody td:nth-of-type({position})")
    return [float(cell.text.replace("−", "-").replace(",", "")) for cell in cells]


def test_its_numbers_are_right():
    page, expected = page_of(TABLE), sm.OLS(TABLE["y"], matrix_of(TABLE)).fit()
    np.testing.assert_allclose(column(page, "coefficients", 1), expected.params, rtol=1e-5)
    np.testing.assert_allclose(column(page, "coefficients", 2), expected.bse, rtol=1e-3)
    sds = [TABLE[name].std(ddof=1) for name in ("y", "x1", "x2", "x3")]
    np.testing.assert_allclose(column(page, "data", 2), sds, rtol=1e-5)
    assert page.select_one(".verdict").text.startswith("Solved exactly")
    assert not page.select(".caveat")


def test_names_and_labels_stay_text():
    names = ["<b>bold</b>", "{{ 7 * 7 }}", "back\\slash \"'", "<script>y</script>"]
    table = dict(zip(names, TABLE.values(), strict=True))
    table["g"] = np.resize(["<i>a", "<img src=x>"], 60)
    page = page_of(table, [Figure("<b>", SVG)], target=names[3], features=[*names[:3], "g"])
    assert not page.select("b, i, img, script")
    assert all(text in page.body.text for text in [*names, "<img src=x>"])


def test_figures_do_not_share_ids():
    page = page_of(TABLE, [Figure("One", SVG), Figure("Two", SVG)])
    ids = [clip["id"] for clip in page.select("clippath")]
    assert len(set(ids)) == 2
    assert [group["clip-path"] for group in page.select("g")] == [f"url(#{i})" for i in ids]


@pytest.mark.parametrize(
    ("table", "options", "warning"),
    [
        (TABLE, {"method": "sgd", "iterations": 2}, "stopped short"),
        (TABLE, {"method": "gd", "alpha": 50, "tolerance": 0}, "diverged"),
        (logistic_table(), {"method": "adam", "iterations": 0, "validation": 0.2}, "stopped short"),
        ({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, {}, "separated"),
    ],
)
def test_it_says_when_there_is_no_best_fit(table, options, warning):
    page = page_of(table, **options)
    assert warning in page.select_one(".caveat").text
    assert not {"nan", "inf"} & set(page.body.get_text(" ").lower().split())


def test_figures_name_their_rows_and_intervals_their_kind():
    figure = Figure("Classes", SVG, "of the training rows")
    page = page_of(logistic_table(), [figure], validation=0.25)
    labels = [cell.text for cell in page.select_one(".pairs").select("th")]
    assert labels[:2] == ["Training J", "Accuracy (training)"]
    assert labels[-2:] == ["Validation J", "Validation accuracy"]
    assert all(label.endswith("(training)") for label in labels[1:-2])
    assert page.select_one("figcaption").text == "Classes of the training rows"
    assert "95% CI from" in page.select_one("#coefficients").text
    assert "CI is the 95% confidence interval" in page.body.text


def test_it_leads_with_the_result_in_its_units():
    table = {"t (s)": [1, 2, 3, 4, 5], "d (m)": [2.1, 3.9, 6.2, 7.8, 10.1]}
    lines = list(page_of(table).select_one(".result").stripped_strings)
    assert lines[0] == "slope = 1.99 ± 0.06 m/s" and "standard error" in lines[-1]
    assert not page_of(table, method="gd", alpha=0.01, iterations=2).select(".result")
