"""Reading a Stata file."""

import io
import warnings
from contextlib import suppress
from dataclasses import replace

from regression_studio.data.reading.memory import table_from
from regression_studio.data.table import Table
from regression_studio.text.phrases import Notes


def read_stata(data: bytes) -> Table:
    """A column takes its value labels if all its values have one, and else stays numbers."""
    import pandas as pd

    notes = Notes()
    with (
        warnings.catch_warnings(action="ignore"),
        pd.read_stata(io.BytesIO(data), convert_categoricals=False, iterator=True) as reader,
    ):
        frame = reader.read()
        if reader.value_labels():
            with suppress(ValueError):  # Two values with one label, which must stay apart.
                for name, cells in (
                    pd.read_stata(io.BytesIO(data)).select_dtypes("category").items()
                ):
                    labels = [each for each in cells.cat.categories if isinstance(each, str)]
                    if len(labels) == len(cells.cat.categories):
                        frame[name] = cells
                    elif labels:
                        notes.about(name, "only some values have labels, so all stay numbers")
    table = table_from(frame)
    return replace(table, notes=table.notes + notes.sentences())
