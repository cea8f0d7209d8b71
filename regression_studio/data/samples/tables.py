"""The tables that come with the app."""

from functools import cache

from regression_studio.data.options import ReadOptions
from regression_studio.data.samples.synthetic import SYNTHETIC
from regression_studio.data.table import Table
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
        return Table(make(), name, (f"Synthetic data. {units}",))
    if name not in CREDITS:
        names = ", ".join([*SYNTHETIC, *CREDITS])
        raise InputError(f"There is no sample “{name}”. Choose from: {names}.")
    from regression_studio.data.reading.files import read_file  # the first window needs no readers

    columns = read_file(
        resource_path("datasets", f"{name}.csv"), ReadOptions(separator=",")
    ).columns
    return Table(columns, name, (f"Data: {CREDITS[name]}",))
