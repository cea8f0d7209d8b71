import numpy as np
import pytest

import regression_studio as rs
from regression_studio.analysis.folds import Pool
from regression_studio.api.inputs import study_from
from regression_studio.study.roles import Role
from regression_studio.study.selection import Selection
from regression_studio.study.sweeps import Sweeper

RARE = (np.arange(200) % 5 == 0).astype(float)


def deal(rows, count, seed, classes=None):
    return Pool(np.ones(rows, bool), classes).deal(count, seed)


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
    folds = deal(200, 5, 0, RARE)
    assert [RARE[members].sum() for members in folds.members] == [8] * 5
    for sample in Pool(np.ones(200, bool), RARE).samples([10, 33, 120], 0):
        assert abs(RARE[sample].sum() - len(sample) / 5) <= 1
        assert np.ptp(np.bincount(folds.labels[sample], minlength=5)) <= 2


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


def gappy(rows, gaps, classes=False, seed=0):
    x, z, y = np.random.default_rng(seed).normal(size=(3, rows))
    z[gaps] = np.nan
    return {"x": x, "z": z, "y": (y > 0.4).astype(float) if classes else y}


def test_a_table_without_gaps_is_drawn_by_one_permutation():
    table, order = gappy(40, []), np.random.default_rng(7).permutation(40)
    roles = rs.fit(table, validation=0.25, seed=7).run.selection.roles
    assert set(np.flatnonzero(roles == Role.VALIDATION)) == set(order[:10])
    found = rs.sweep(table, max_degree=1, seed=7)
    assert [set(scored) for _, scored in found.splits] == [set(order[k::5]) for k in range(5)]


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("options", [{}, {"validation": 0.3}, {"split": "part", "excluded": [9]}])
def test_a_feature_with_gaps_only_takes_its_rows_out_of_each_draw(classes, options):
    gaps = [3, 41, 42]
    table = gappy(90, gaps, classes) | {"part": ["train"] * 80 + ["test"] * 10}
    table["y"][20] = np.nan

    def draws(features):
        study = study_from(table, {"target": "y", "features": features, "seed": 4, **options})
        sweeper = Sweeper.of(Selection(study), study.chosen, "rows", None)
        found = rs.sweep(table, target="y", features=features, max_degree=1, seed=4, **options)
        rows = sweeper.selection.rows.table_rows
        samples = [rows[sample] for sample in sweeper.samples(found.curves.splits)]
        return [set(part) for part in (*samples[1:], *(r for pair in found.splits for r in pair))]

    assert draws(["x", "z"]) == [part - set(gaps) for part in draws(["x"])]


@pytest.mark.parametrize("classes", [False, True])
def test_a_feature_that_is_nearly_all_gaps_still_gives_folds_that_can_be_fitted(classes):
    for seed in range(25):
        table = gappy(40, slice(4 + seed % 4, None), classes, seed)
        table["y"][:4] = 0, 1, 0, 1
        for over, folds in (("ridge", None), ("rows", 2), ("rows", 4 + seed % 4)):
            found = rs.sweep(table, target="y", features=["z"], over=over, folds=folds, seed=seed)
            assert sorted(np.concatenate([s for _, s in found.splits])) == [*range(4 + seed % 4)]
            for fitted, scored in found.splits:
                assert len(scored) > 0 and len(fitted) > 1
                assert not classes or set(table["y"][fitted]) == {0, 1}


def test_gaps_in_every_held_out_row_are_named():
    table = gappy(20, np.random.default_rng(0).permutation(20)[:2])
    with pytest.raises(rs.InputError, match=r"held out for validation has a gap.*“z”"):
        rs.fit(table, target="y", features=["x", "z"], validation=0.1, seed=0)
