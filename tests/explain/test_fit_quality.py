import numpy as np
import pytest

import regression_studio as rs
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
    assert "more rows would help little" in rs.sweep(cubic(2000), over="rows").notes[0]
    assert "it overfits" in rs.sweep(cubic(30), over="rows", degree=10, validation=0.4).notes[0]
