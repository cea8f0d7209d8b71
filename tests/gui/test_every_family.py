"""Every view draws, or says what it needs, for every family and method."""

import pytest

from regression_studio.families.registry import FAMILIES
from regression_studio.gui.views.registry import view_names
from regression_studio.solvers.registry import METHODS
from tests.support.tables import TERM_METHODS, family_table


def visit_every_view(studio):
    for name in view_names():
        view = studio.view(name)
        assert view.isVisible() and not view.grab().isNull(), name
        assert not studio.session.messages.faults and not studio.message, name


@pytest.mark.parametrize("model", FAMILIES)
def test_every_view_with_each_family(studio, model):
    studio.open_columns(**family_table(model, rows=60))
    studio.choose("modelBox", model)
    assert studio.run.family.name == model and studio.run.at_optimum
    visit_every_view(studio)


@pytest.mark.parametrize("method", TERM_METHODS)
def test_every_view_with_each_method_and_weights(studio, method):
    table = family_table("linear")
    studio.open_columns(w=abs(table["x1"]) + 1, **table)
    lasso = 300.0 * METHODS[method].takes_l1
    studio.change(weights="w", lasso=lasso, method=method, iterations=40)
    assert studio.run.method.name == method
    visit_every_view(studio)
