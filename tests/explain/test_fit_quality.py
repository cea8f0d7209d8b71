import numpy as np
import pytest

import regression_studio as rs
from regression_studio.study.samples import sample_study
from regression_studio.text.numbers import number


def cubic(rows):
    random = np.random.default_rng(3)
    x = random.uniform(-2, 2, rows)
    return {"x": x, "y": x**3 - 2 * x + random.normal(0, 0.4, rows)}


@pytest.mark.parametrize(
    ("degree", "words"), [(1, "Degree 1 underfits"), (3, "Degree 3 "), (14, "Degree 14 overfits")]
)
def test_the_sentence_judges_the_degree_and_quotes_its_evidence(degree, words):
    found = rs.sweep(cubic(25), degree=degree, max_degree=14)
    sentence = found.notes[0]
    assert sentence.startswith(words)
    assert number(found.validation_cost[degree - 1], 3) in sentence
    assert number(min(found.validation_cost), 3) in sentence


def test_a_difference_within_the_noise_is_not_called_overfitting():
    found = rs.sweep(cubic(2000), degree=8)
    assert found.best_degree < 8 and "no clear under- or overfitting" in found.notes[0]


@pytest.mark.parametrize(("ridge", "words"), [(0, "λ = 0 overfits"), (100, "λ = 100 underfits")])
def test_less_ridge_is_the_flexible_side(ridge, words):
    assert rs.sweep(cubic(25), over="ridge", degree=14, ridge=ridge).notes[0].startswith(words)


def test_the_learning_curve_says_whether_more_rows_would_help():
    assert "More rows cannot cure" in rs.sweep(cubic(2000), over="rows").notes[0]
    assert "more rows would help little" in rs.sweep(cubic(2000), over="rows", degree=3).notes[0]
    assert "it overfits" in rs.sweep(cubic(30), over="rows", degree=10, validation=0.4).notes[0]


def drawn(shape, rows, seed):
    random = np.random.default_rng(100 + seed)
    x = random.uniform(-2, 2, rows)
    return {"x": x, "y": shape(x) + random.normal(size=rows)}


def sentences(shape, rows, seeds=20, **options):
    return [rs.sweep(drawn(shape, rows, s), seed=s, **options).notes[0] for s in range(seeds)]


@pytest.mark.parametrize("validation", [0, 0.3])
def test_a_small_but_certain_bend_is_underfitting(validation):
    """The square explains 4% of the cost: less than folds differ by, but F is about 120."""
    found = sentences(lambda x: x + 0.17 * x**2, 3000, max_degree=4, validation=validation)
    assert sum("underfits" in sentence for sentence in found) >= 18


@pytest.mark.parametrize("over", ["degree", "rows"])
@pytest.mark.parametrize(("rows", "validation"), [(20, 0), (100, 0), (100, 0.3)])
def test_a_true_line_is_seldom_said_to_underfit(over, rows, validation):
    found = sentences(lambda x: x, rows, over=over, validation=validation)
    assert sum("underfits" in sentence for sentence in found) <= 2
    assert not any("overfits" in sentence for sentence in found)


@pytest.mark.parametrize("validation", [0, 0.5])
def test_a_line_through_a_parabola_has_high_bias_however_few_the_rows(validation):
    for sentence in sentences(lambda x: 4 * x**2, 24, 10, over="rows", validation=validation):
        assert "high bias" in sentence and "should help" not in sentence


def test_ridge_does_not_deny_the_gap_that_the_learning_curve_shows():
    longley = sample_study("longley")
    for seed in range(10):
        ridge, rows = (rs.sweep(longley, over=o, seed=seed).notes[0] for o in ("ridge", "rows"))
        assert "more rows should help" in rows and "overfits" not in rows
        assert "no clear under- or overfitting" not in ridge


def test_under_heavy_ridge_more_rows_lower_both_curves():
    found = rs.sweep(drawn(lambda x: 9 * x, 400, 0), over="rows", ridge=200)
    assert "more rows still lower both" in found.notes[0]
