import numpy as np
import pytest

import regression_studio as rs
from regression_studio.data.derived import Derived
from regression_studio.formulas import editing
from regression_studio.study.editing import add_derived, delete_column, rename_column
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from tests.support.formulas import mixed_table

TABLE = rs.read_table(mixed_table())
STUDY = Study(TABLE, Settings(formula="log(y) ~ x * g + z"))


@pytest.mark.parametrize(
    ("edit", "arguments", "expected"),
    [
        (editing.with_form, ("x", "ns({}, 4)"), "log(y) ~ ns(x, 4) + g + z + ns(x, 4):g"),
        (editing.with_form, ("k", "log({})"), "log(y) ~ x + g + z + x:g + log(k)"),
        (editing.with_form, ("y", "{}"), "y ~ x + g + z + x:g"),
        (editing.with_product, ("z", "h"), "log(y) ~ x + g + z + x:g + h + z:h"),
        (editing.with_product, ("g", "x"), "log(y) ~ x + g + z + x:g"),
        (editing.without_term, (("g", "x"),), "log(y) ~ x + g + z"),
    ],
)
def test_edits(edit, arguments, expected):
    assert edit(STUDY.formula, *arguments) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"target": "log(y)", "features": ("g", "z", "k")}, "log(y) ~ g + z + k"),
        ({"features": ()}, "log(y) ~ 1"),
        ({"target": "z"}, "z ~ x + g + x:g"),
        ({"degree": 2}, "log(y) ~ poly(x, 2) + g + poly(z, 2) + poly(x, 2):g"),
        ({"intercept": False, "interactions": False}, "log(y) ~ x + g + z - 1"),
        ({"degree": 1, "alpha": 0.1}, "log(y) ~ x * g + z"),
    ],
)
def test_the_other_settings_rewrite_a_formula(change, expected):
    assert STUDY.changed(**change).settings.formula == expected


def test_a_new_left_side_chooses_its_model_afresh():
    study = STUDY.changed(model="huber")
    assert study.changed(formula="log(y) ~ x").chosen.model == "huber"
    assert study.changed(formula="I(y > 6) ~ x").chosen.model == "logistic"
    classes = Study(TABLE, Settings(target="k", categorical=("k",), positive_class="6"))
    assert classes.changed(formula=rs.fit(classes).formula).chosen.positive_class == "6"


@pytest.mark.parametrize(
    ("text", "cursor", "span", "offered"),
    [
        ("y ~ ma", 6, (4, 6), ["mass", "`body mass`", "max("]),
        ("y ~ pol + x", 6, (4, 7), ["poly("]),
        ("y ~ `body m", 11, (4, 11), ["`body mass`"]),
        ("y ~ ", 4, (4, 4), []),
    ],
)
def test_completions(text, cursor, span, offered):
    assert editing.completions(text, cursor, ["body mass", "mass"]) == (span, offered)


def test_renaming_and_deleting_follow_through_every_expression():
    study = Study(
        TABLE,
        Settings(
            formula="y ~ bs(X, df = 4) + r * g + z",
            derived=(Derived("r", "sqrt(x)+k"),),
            excluded_where=("x > 8 or g = 'x'", "z > 2"),
            split="x < 7",
        ),
    )
    renamed = rename_column(rename_column(study, "x", "df"), "df", "a b")
    assert renamed.settings.formula == "y ~ bs(`a b`, df = 4) + r * g + z"
    assert rs.fit(renamed).test_cost == rs.fit(study).test_cost
    left = delete_column(study, "x").settings
    assert left == Settings(formula="y ~ g + z", excluded_where=("z > 2",))
    assert delete_column(study, "y").settings.formula is None


def test_a_computed_column_takes_its_place_in_a_formula():
    root = Derived("root", "sqrt(X)")
    assert add_derived(STUDY, root, "instead").settings.formula == "log(y) ~ root * g + z"
    assert add_derived(STUDY, root, "feature").chosen.features == ("x", "g", "z", "root")


def test_conditions_take_labels_dates_and_gaps(tmp_path):
    path = tmp_path / "a.csv"
    rows = (
        f"2020-01-{d:02},{'ab'[d % 2]},{d if d > 2 else ''},{d < 16},{d % 7}" for d in range(1, 21)
    )
    path.write_text("day,g,x,early,y\n" + "\n".join(rows))

    def used(**options):
        return rs.fit(path, formula="y ~ day", **options).rows_used

    assert used(excluded_where="day >= '2020-01-18'") == 17
    assert used(excluded_where="'A' == g and x > 10") == 15
    assert used(excluded_where=["x < 5 or g = 'b'", "g = 'gone'"]) == 9
    assert used(split="early") == 15 and used(split="x < 16") == 13
    assert used(split="first", derived={"first": "x <= 10"}) == 8
    with pytest.raises(rs.InputError, match="condition “x”, at character 1: A condition must"):
        used(excluded_where="x")


def test_a_computed_column_is_as_doubtful_as_its_source(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("day,y\n" + "".join(f"0{d}/0{d % 3 + 1}/2020,{d * d}\n" for d in range(1, 9)))
    for options in ({"formula": "y ~ log(day)"}, {"derived": {"l": "log(day)"}, "features": "l"}):
        with pytest.raises(rs.InputError, match="month"):
            rs.fit(path, **options)
    migrated = Derived("l", "log(day)", despite_ambiguity=True)
    assert np.isfinite(rs.fit(path, derived=[migrated], features="l", target="y").cost)
