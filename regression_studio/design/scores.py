"""Parameters of a model with several scores for each row.

They stay one flat vector: the first score's, a value for each term, then the second's, and so on.
"""

from collections.abc import Callable

import numpy as np

from regression_studio.arrays import Floats


def for_each_score(convert: Callable[[Floats], Floats], values: Floats, width: int) -> Floats:
    """Convert each score's `width` parameters: of a vector, or of each column of an array."""
    if len(values) == width:
        return convert(values)
    return np.concatenate([convert(part) for part in np.split(values, len(values) // width)])


def against_first(values: Floats, width: int) -> Floats:
    """Only differences between scores matter, so the others are reported less the first."""
    if len(values) == width:
        return values
    first, *others = np.split(values, len(values) // width)
    return np.concatenate([part - first for part in others])


def contrasts(count: int) -> Floats:
    """Helmert's: `count` - 1 orthonormal columns, each of which adds up to 0."""
    sizes = np.arange(1.0, count)
    columns = np.triu(np.ones((count, count - 1))) - np.eye(count, count - 1, -1) * sizes
    return columns / np.sqrt(sizes * (sizes + 1))
