import numpy as np
import pytest
import statsmodels.api as sm

from regression_studio.data.samples.generated import SHAPES, Recipe, generate, true_curve
from regression_studio.errors import InputError


def values(recipe):
    return np.array([column.values for column in generate(recipe).columns])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_seed_decides_the_rows(shape):
    assert np.array_equal(values(Recipe(shape, seed=3)), values(Recipe(shape, seed=3)))
    assert not np.array_equal(values(Recipe(shape, seed=3)), values(Recipe(shape, seed=4)))
    assert generate(Recipe(shape)).notes[0].startswith("Synthetic")


@pytest.mark.parametrize("noise", [0, 0.5, 3])
def test_noise_is_the_spread_about_the_true_curve(noise):
    recipe = Recipe("wave", 20_000, noise)
    x, y = values(recipe)
    assert np.sqrt(np.mean((y - true_curve(recipe, x)) ** 2)) == pytest.approx(noise, rel=0.02)


@pytest.mark.parametrize("shape", ["line", "ring"])
def test_outliers_change_just_so_many_rows(shape):
    clean, spoilt = values(Recipe(shape, 50, 0)), values(Recipe(shape, 50, 0, outliers=4))
    assert (clean != spoilt).sum() == (clean != spoilt)[-1].sum() == 4


def test_classes_follow_the_true_probability():
    recipe = Recipe("threshold", 20_000, 2.0)
    x, y = values(recipe)
    fitted = sm.Logit(y, sm.add_constant(x)).fit(disp=0).predict()
    assert fitted == pytest.approx(true_curve(recipe, x), abs=0.02)


@pytest.mark.parametrize(
    "bad", [{"shape": "star"}, {"rows": 1}, {"outliers": 31}, {"noise": np.nan}, {"seed": -1}]
)
def test_refusals(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        generate(Recipe(**bad))
