"""Each row's weight, from a column of weights or of standard deviations."""

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.data.missing_codes import check_codes
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.study.roles import Role, check_readable
from regression_studio.study.settings import Settings

_WIDEST = 1e100


def row_weights(table: Table, settings: Settings, roles: Ints) -> Floats | None:
    """For each row of the table. One that has no weight, or a weight of 0, is marked in `roles`."""
    if not settings.weight_columns:
        return None
    column = table.column(settings.weight_columns[0])
    what = "a weight" if settings.weights else "an uncertainty"
    if column.kind != "number":
        raise InputError(f"“{column.name}” must hold {what} for each row, as a number.")
    check_codes(column, roles != Role.EXCLUDED)
    check_readable(column, settings, roles)
    values, used = column.values, roles <= Role.TEST
    wrong = used & ((values < 0) if settings.weights else (values <= 0))
    if wrong.any():
        row, rule = int(wrong.argmax()), "negative" if settings.weights else "0 or negative"
        raise InputError(
            f"Row {row + 1:,} of “{column.name}” holds {values[row]:g}, but {what} cannot be "
            f"{rule}. Correct it, or exclude the row.",
            column=column.name,
            row=row,
        )
    roles[used & np.isnan(values)] = Role.SKIPPED
    roles[used & (values == 0)] = Role.EXCLUDED
    with np.errstate(all="ignore"):
        weights = values if settings.weights else values**-2.0
    kept = weights[roles <= Role.TEST]
    if len(kept) and not 1 / _WIDEST < kept.min() <= kept.max() < _WIDEST:
        raise InputError(
            f"The weights from “{column.name}” must lie within 1e±100. Use other units.",
            column=column.name,
        )
    return weights
