"""The tables that come with the app."""

from dataclasses import replace
from functools import cache

import numpy as np

from regression_studio.data.options import ReadOptions
from regression_studio.data.samples.synthetic import SYNTHETIC, TRUTHS
from regression_studio.data.table import Table
from regression_studio.data.truth import Recipe, Truth
from regression_studio.errors import InputError
from regression_studio.resources import resource_path

CREDITS = {
    "penguins": "Kristen Gorman and the Palmer Station LTER; Horst, Hill and Gorman. CC0.",
    "engel": "Engel (1857), as used by Koenker and Bassett (1982). Public domain.",
    "mauna-loa": "Keeling and Whorf (2004), Scripps Institution of Oceanography. Public domain.",
    "longley": "Longley (1967). Public domain.",
    "stack-loss": "Brownlee (1965). Public domain.",
}
"""The real tables, each a file in `resources/datasets`."""


@cache
def load_sample(name: str) -> Table:
    """Its first note gives the credit, or says that it is synthetic."""
    if name in SYNTHETIC:
        make, units = SYNTHETIC[name]
        columns, truth = make(), TRUTHS.get(name)
        truth = truth and replace(truth, drawn={each.name: each.values for each in columns})
        return Table(columns, name, (f"Synthetic data. {units}",), truth=truth)
    if name not in CREDITS:
        names = ", ".join([*SYNTHETIC, *CREDITS])
        raise InputError(f"There is no sample “{name}”. Choose from: {names}.")
    from regression_studio.data.reading.files import read_file  # the first window needs no readers

    columns = read_file(
        resource_path("datasets", f"{name}.csv"), ReadOptions(separator=",")
    ).columns
    return Table(columns, name, (f"Data: {CREDITS[name]}",))


def recipe_of(table: Table) -> Recipe | None:
    """Of data made to order, for as long as its truth holds."""
    truth = table.truth and truth_of(table)
    return truth.recipe if truth else None


def truth_of(table: Table) -> Truth | None:
    """None once its target or features have been edited. A saved sample is known by its values."""
    truth = table.truth or (load_sample(table.name).truth if table.name in TRUTHS else None)
    if truth is None:
        return None
    for name in (truth.target, *truth.features):
        column, drawn = table.by_name.get(name), truth.drawn[name]
        if column is None or not (column.values is drawn or np.array_equal(column.values, drawn)):
            return None
    return truth
