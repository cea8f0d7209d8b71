from dataclasses import replace

from regression_studio.data.derived import Derived
from regression_studio.data.reading.memory import table_from
from regression_studio.study import renaming
from regression_studio.study.settings import Settings

TABLE = table_from({"x": [1, 2, 3], "z": [1, 0, 1], "y": [4, 5, 7]})
SETTINGS = Settings(features=("x", "z", "l"), derived=(Derived("l", "log(x)"),), excluded=(2,))


def test_the_notes_on_a_file_follow_a_renamed_column():
    noted = replace(TABLE, notes=("In “x”, “?” was read as a missing value.",))
    table, _ = renaming.rename_column(noted, SETTINGS, "x", "power")
    assert table.notes == ("In “power”, “?” was read as a missing value.",)


def test_settings_follow_columns():
    table, settings = renaming.rename_column(TABLE, SETTINGS, "x", "a")
    assert (table.names[0], settings.features[0], *settings.derived[0].sources) == ("a",) * 3
    _, settings = renaming.delete_column(TABLE, SETTINGS, "x")
    assert (settings.features, settings.derived) == (("z",), ())


def test_exclusions_follow_rows():
    assert renaming.insert_row(TABLE, SETTINGS, 1)[1].excluded == (3,)
    assert renaming.delete_rows(TABLE, SETTINGS, [0])[1].excluded == (1,)
    assert renaming.delete_rows(TABLE, SETTINGS, [2])[1].excluded == ()
