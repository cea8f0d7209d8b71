"""The shape of worked mathematics: headed lines, each a chain of formulas."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """A line may wrap between any two of its pieces, which are LaTeX."""

    heading: str
    symbols: tuple[str, ...]
    numbers: tuple[str, ...] = ()
    """What follows the symbols, and holds only for this step."""
    remark: str = ""
    """Plain text, and the only place for a user's names."""


T = r"^{\mathsf{T}}"
"""Transposed."""
