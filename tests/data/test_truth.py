"""Made-up tables know what they were drawn from, until they are edited."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from regression_studio.data.samples.draws import Draws
from regression_studio.data.samples.generated import Recipe, generate
from regression_studio.data.samples.tables import load_sample, truth_of
from regression_studio.data.table import Table


@pytest.mark.parametrize("shape", ["wave", "threshold", "ring"])
def test_the_truth_has_the_moments_of_the_generator_and_of_its_own_draws(shape):
    table = generate(Recipe(shape, rows=200_000, noise=3, outliers=20_000))
    truth = truth_of(table)
    features = [table.by_name[name].values for name in truth.features]
    fresh = islice(Draws(5, table.row_count).mirrored_targets(truth, *features), 2)
    for y in (table.by_name["y"].values, *fresh):
        errors = y - truth.mean(*features)
        assert abs(errors.mean()) < 0.01 * errors.std()
        assert np.mean(errors**2) == pytest.approx(truth.variance(*features).mean(), rel=0.02)


def test_a_saved_sample_keeps_its_truth_and_an_edited_one_loses_it():
    table = load_sample("houses")
    size, price = (replace(each, values=each.values.copy()) for each in table.columns)
    assert truth_of(Table((size, price), "houses")) is table.truth is not None
    price.values[3] += 1
    assert truth_of(replace(table, columns=(size, price))) is None
    assert truth_of(replace(table, columns=(size,))) is None
    assert truth_of(load_sample("engel")) is None
