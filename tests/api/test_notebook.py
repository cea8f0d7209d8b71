"""What a fit offers in a notebook, and the keywords' types."""

import ast
import inspect
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regression_studio as rs
from regression_studio.api import keywords, processes
from regression_studio.data.options import ReadOptions
from regression_studio.explain.coefficients import fit_statistics
from regression_studio.families.registry import FAMILIES
from regression_studio.study.settings import Settings


@pytest.fixture
def frame():
    draw = np.random.default_rng(0)
    x, g = draw.normal(size=60), draw.choice(["<b>", "$a$", "c"], 60)
    return pd.DataFrame({"x": x, "g": g, "y": 2 * x + draw.normal(size=60)}, range(100, 160))


def test_the_keywords_are_the_settings_and_each_is_described():
    reading = {*ReadOptions.__struct_fields__, "no_header", "no_row_names"}
    assert set(keywords.ReadingOptions.__annotations__) == reading
    assert set(keywords.Options.__annotations__) == {
        *reading,
        *Settings.__struct_fields__,
        "no_intercept",
    }
    for node in ast.parse(inspect.getsource(keywords)).body:
        if isinstance(node, ast.ClassDef):
            for line, following in pairwise([*node.body, None]):
                assert not isinstance(line, ast.AnnAssign) or isinstance(following, ast.Expr)


@pytest.mark.parametrize("model", FAMILIES)
def test_the_json_holds_every_statistic(frame, model):
    fit = rs.fit(frame.assign(y=1 * (frame.y > 0)), model=model, validation=0.2)
    found = fit.to_dict()
    for statistic in fit_statistics(fit.run):
        assert found[statistic.key] == statistic.value


def test_tables_residuals_and_intervals_are_statsmodels(frame):
    fit, theirs = rs.fit(frame, features=["x"]), smf.ols("y ~ x", frame).fit()
    table = fit.coefficient_table()
    assert table.loc["x", "p_value"] == pytest.approx(theirs.pvalues["x"])
    assert table[["lower_95", "upper_95"]].to_numpy() == pytest.approx(theirs.conf_int().to_numpy())
    assert fit.residuals == pytest.approx(theirs.resid.to_numpy())
    expected = theirs.get_prediction(frame)
    frame.loc[100, "x"] = np.nan
    for interval, observations in (("confidence", False), ("prediction", True)):
        found = fit.predict(frame, interval=interval)
        assert found.loc[100].isna().all()
        assert found.to_numpy()[1:, 1:] == pytest.approx(expected.conf_int(observations)[1:])
    with pytest.raises(rs.InputError, match="Ridge"):
        rs.fit(frame, ridge=1).predict(frame, interval="confidence")


def test_the_html_keeps_text_as_text(frame):
    fit = rs.fit(frame, features=["x", "g"], baselines={"g": "c"})
    html = fit._repr_html_()
    assert "g[&lt;b&gt;]" in html and "<b>" not in html and "$a$" not in html
    assert "Sum of squares" in html and "g[<b>]" in repr(fit.summary())


def test_a_report_is_written_without_loading_qt_or_replacing_the_data(frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False)
    script = (
        "import sys, regression_studio as rs\n"
        "rs.fit('data.csv', features=['x', 'g']).report('-out.html', title='-Lab <3>',"
        " author='Zoë', comments='It bends.', leave_out=['fit'])\n"
        "assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    page = (tmp_path / "-out.html").read_text(encoding="utf-8")
    assert "<svg" in page and "Tests of the terms" in page and "<b>" not in page
    assert "<h1>-Lab &lt;3&gt;</h1>" in page and "Zoë" in page and "It bends." in page
    assert page.count("<svg") == 1
    with pytest.raises(rs.InputError, match="not overwritten"):
        rs.fit(tmp_path / "data.csv").report(tmp_path / "data.csv")


def test_show_opens_a_window_that_outlives_the_call(frame, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    window = processes.open_window(rs.fit(frame).run.study)
    try:
        assert window.poll() is None
    finally:
        window.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack a display.")
def test_show_says_when_there_is_no_display(frame, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(rs.InputError, match="display"):
        rs.fit(frame).show()
