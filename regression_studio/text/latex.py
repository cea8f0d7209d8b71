"""Numbers, vectors and matrices as LaTeX, with the middle of large ones left out."""

from collections.abc import Sequence

from regression_studio.arrays import Floats
from regression_studio.text.numbers import latex_number

DIGITS = 5
_MOST_WHOLE = 6
_LEADING = 3


def kept(count: int) -> list[int]:
    """Which of so many lines or columns are written out."""
    return list(range(count)) if count <= _MOST_WHOLE else [*range(_LEADING), count - 1]


def scalar(value: float, digits: int = DIGITS) -> str:
    # In braces, a minus is a sign and is not spaced as a subtraction.
    return f"{{{latex_number(float(value), digits)}}}"


def vector(values: Floats) -> str:
    return column(values[kept(len(values))], len(values))


def column(values: Floats, count: int) -> str:
    """From the `kept` entries of a vector of `count`."""
    return matrix(values[:, None], count, 1, DIGITS)


def matrix(values: Floats, lines: int, columns: int, digits: int = 4) -> str:
    """From the `kept` entries of a matrix of this shape."""
    cells = [_elided([scalar(v, digits) for v in line], columns, r"\cdots") for line in values]
    dots = _elided([r"\vdots"] * values.shape[1], columns, r"\ddots")
    body = r" \\ ".join(_elided([r" & \; ".join(line) for line in cells], lines, " & ".join(dots)))
    return rf"\left[\begin{{array}}{{{'r' * len(dots)}}}{body}\end{{array}}\right]"


def _elided(entries: Sequence[str], count: int, dots: str) -> list[str]:
    return list(entries) if len(entries) == count else [*entries[:-1], dots, entries[-1]]
