"""The design matrix in any coordinates, a block of rows at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Floats, Ints
from regression_studio.design.basis import Basis
from regression_studio.design.blocks import Block, compact_blocks
from regression_studio.design.expansion import Matrix
from regression_studio.design.rows import ALL, Rows
from regression_studio.lazy import lazy

_KEPT_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """X = basis · `to_beta`. A small X is kept whole; a tall one is never built.

    For speed, a tall table's blocks stay on the basis, and `inward` and `outward` carry vectors
    across; `map_blocks` gives that up for accuracy.
    """

    basis: Basis
    rows: Rows
    to_beta: Matrix
    map_blocks: bool = False

    @lazy
    def whole(self) -> Floats | None:
        count, width = len(self.rows), len(self.basis.terms)
        if count * width > _KEPT_CELLS and count > 2 * width:
            return None
        return np.asfortranarray(self._mapped(self.basis.matrix(self.rows)))

    @lazy
    def _blocks_are_mapped(self) -> bool:
        return self.map_blocks or self.whole is not None

    def blocks(self, task: str) -> Iterator[tuple[slice, Floats]]:
        """The caller may overwrite a block unless it is `whole`."""
        if self.whole is not None:
            yield ALL, self.whole
            return
        for index, block in self.basis.blocks(self.rows, task):
            yield index, self._mapped(block) if self.map_blocks else block

    def compact_blocks(self, task: str) -> Iterable[tuple[slice, Block]]:
        if self.whole is not None:
            return [(ALL, Block(self.whole, is_kept=True))]
        if self.map_blocks:
            return ((which, Block(block)) for which, block in self.blocks(task))
        return compact_blocks(self.basis, self.rows, task)

    def inward(self, theta: Floats) -> Floats:
        """Parameters, as weights for the blocks' columns."""
        return theta if self._blocks_are_mapped else self.to_beta @ theta

    def outward(self, sums: Floats) -> Floats:
        """Sums down the blocks' columns, as sums down X's."""
        return sums if self._blocks_are_mapped else self.to_beta.T @ sums

    def take(self, positions: Ints) -> Floats:
        """Some rows of X."""
        if self.whole is not None:
            return self.whole[positions]
        return self._mapped(self.basis.matrix(self.rows, positions))

    def _mapped(self, block: Floats) -> Floats:
        return (self.to_beta.T @ block.T).T  # this way round keeps the Fortran order
