"""Numbers that are known only to the digits they were printed with."""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.design.rows import ALL, RowIndex

# Two correct programs round differently on the way; these shares allow for it.
_DOUBLE_SLACK, _SINGLE_SLACK = 1e-9, 1e-4

VALUE = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?|nan|inf(?:inity)?)"
NUMBER = rf"(?<![\w.^]){VALUE}(?![\w^]|\.\d)"


class Order(Enum):
    """What says where the intercept is."""

    ANY = auto()
    THETA = auto()
    """Only the name θ, by which it should come first."""
    LABELLED = auto()


@dataclass(frozen=True, eq=False)
class Printed:
    values: Floats
    margins: Floats
    """How far from each value the true one may be."""
    digits: int
    """The most significant digits that any value shows."""
    steps: Ints | None = None
    """The iteration that each value was labelled with."""
    gap: int | None = None
    """How many values come before a "..." that stands for some left out."""
    order: Order = Order.ANY
    intercept_moved: bool = False
    """Whether the first value was printed last."""

    @staticmethod
    def of(tokens: list[str], factor: float, single_precision: bool, size: float) -> "Printed":
        """`factor` is a common scale factor that was printed once, ahead of the numbers.

        A value that is tiny beside `size` is only what rounding left of 0.
        """
        forms = [Decimal(token).as_tuple() for token in tokens]
        places = np.array([float(f"1e{form.exponent}") for form in forms])
        # numpy drops trailing zeros, so its "1." is as exact as the numbers beside it.
        places[[token.endswith(".") for token in tokens]] = places.min()
        values = np.array([float(token) for token in tokens]) * factor
        slack = _SINGLE_SLACK if single_precision else _DOUBLE_SLACK
        margins = places * factor / 2 + slack * (abs(values) + 1e-4 * size * factor)
        return Printed(values, margins, max(len(form.digits) for form in forms))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def last_step(self) -> int:
        return len(self) if self.steps is None else int(self.steps.max())

    def with_last_first(self) -> "Printed":
        values, margins = np.roll(self.values, 1), np.roll(self.margins, 1)
        return replace(self, values=values, margins=margins, intercept_moved=True)

    def fits(self, ours: Floats, part: RowIndex = ALL) -> Bools:
        """For each of our numbers, whether it would have printed so."""
        return abs(ours - self.values[part]) <= self.margins[part]
