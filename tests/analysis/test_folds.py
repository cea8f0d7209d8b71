import numpy as np
import pytest

import regression_studio as rs
from regression_studio.analysis.folds import arrival_order, deal
from regression_studio.study.roles import Role

RARE = (np.arange(200) % 5 == 0).astype(float)


@pytest.mark.parametrize("count", [2, 7, 256, 300])
def test_folds_share_out_every_row_evenly(count):
    folds = deal(300, count, seed=1)
    assert np.array_equal(np.sort(np.concatenate(folds.members)), np.arange(300))
    assert np.ptp([len(members) for members in folds.members]) <= 1
    assert np.array_equal(folds.others(1), np.setdiff1d(np.arange(300), folds.members[1]))


def test_folds_follow_the_seed():
    assert np.array_equal(deal(50, 5, 3).labels, deal(50, 5, 3).labels)
    assert not np.array_equal(deal(50, 5, 3).labels, deal(50, 5, 4).labels)


def test_folds_and_growing_samples_are_stratified():
    folds, order = deal(200, 5, 0, RARE), arrival_order(200, 0, RARE)
    assert [RARE[members].sum() for members in folds.members] == [8] * 5
    for size in (10, 33, 120):
        assert abs(RARE[order[:size]].sum() - size / 5) <= 1
        assert np.ptp(np.bincount(folds.labels[order[:size]], minlength=5)) <= 2


def test_the_validation_fraction_is_stratified():
    x = np.random.default_rng(0).normal(size=200)
    roles = rs.fit({"x": x, "y": RARE}, validation=0.25).run.selection.roles
    assert np.bincount(RARE[roles == Role.VALIDATION].astype(int)).tolist() == [40, 10]


@pytest.mark.parametrize("scaling", ["standard", "range"])
@pytest.mark.parametrize("method", ["normal", "gd"])
def test_changing_held_out_rows_does_not_change_the_fit(scaling, method):
    x, y = np.random.default_rng(0).normal(size=(2, 60))
    options = {"degree": 3, "ridge": 2, "validation": 0.3, "scaling": scaling, "method": method}
    before = rs.fit({"x": x, "y": y}, **options)
    held = before.run.selection.roles == Role.VALIDATION
    after = rs.fit({"x": x + 50 * held, "y": y - 900 * held}, **options)
    assert (after.theta, after.coefficients) == (before.theta, before.coefficients)
    assert after.validation_cost > 100 * before.validation_cost
