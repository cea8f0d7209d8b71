from dataclasses import replace

import numpy as np

from regression_studio.data.samples.generated import generate
from regression_studio.data.samples.tables import recipe_of, truth_of
from regression_studio.data.table import Column
from regression_studio.data.truth import Recipe
from regression_studio.study.saved import SavedDocument, load_document, save_document
from regression_studio.study.study import Study


def reopened(table, folder):
    save_document(folder / "a.regstudio", SavedDocument(Study(table)))
    return load_document(folder / "a.regstudio").study.table


def test_a_saved_study_keeps_the_truth_of_generated_data_until_they_are_edited(tmp_path):
    recipe, x = Recipe("wave", rows=25, noise=0.5, seed=7), np.linspace(0, 10)
    table = reopened(generate(recipe), tmp_path)
    assert recipe_of(table) == recipe
    np.testing.assert_allclose(truth_of(table).mean(x), 7 + 4 * np.sin(0.8 * x))
    edited = replace(table, columns=(table.columns[0], Column("y", table.columns[1].values + 1)))
    assert truth_of(reopened(edited, tmp_path)) is None
