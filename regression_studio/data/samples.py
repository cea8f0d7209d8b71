"""The tables that come with the app."""

import numpy as np

from regression_studio.data.table import Column, Table


def load_sample(name: str) -> Table:
    random = np.random.default_rng(4)
    size = np.round(random.uniform(700, 3600, 48), -1)
    price = np.round(70 + 0.135 * size + random.normal(0, 42, 48))
    return Table((Column("size", size), Column("price", price)), name, ("Synthetic data.",))
