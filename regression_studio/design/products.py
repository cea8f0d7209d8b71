"""XᵀX and XᵀWX of a block of rows, where most of a tall fit's time goes."""

import os

import numpy as np

from regression_studio.arrays import Floats

_TILE_ROWS, _TILE_COLUMNS, _WIDEST_TILED = 512, 8, 72
_SMALL_PRODUCT = 500_000  # multiplications
_CACHE_CELLS, _LEAST_PIECE = 80_000, 256


def _multiplies_in_place() -> bool:
    """Whether BLAS has its AVX-512 kernels for small products, which skip copying the factors."""
    found = np.show_config(mode="dicts").get("SIMD Extensions", {}).get("found", ())
    return bool({"X86_V4", "AVX512_SKX"} & set(found)) and "OPENBLAS_CORETYPE" not in os.environ


_TILES_PAY = _multiplies_in_place()
_BELOW = np.tri(_WIDEST_TILED, dtype=bool)


def gram_of(block: Floats) -> Floats:
    """XᵀX, for an X in Fortran order."""
    columns, (count, width) = block.T, block.shape
    if not _TILES_PAY or count < 4 * _TILE_ROWS or width > _WIDEST_TILED:
        return columns @ block
    # For a narrow X this is twice as quick as BLAS's own routine for XᵀX.
    tiled = count - count % _TILE_ROWS
    tiles = columns[:, :tiled].reshape(width, -1, _TILE_ROWS).transpose(1, 0, 2)
    lower = columns[:, tiled:] @ block[tiled:]
    lower[0, 0] = columns[0] @ columns[0]
    for start in range(1, width, _TILE_COLUMNS):
        stop = start + _TILE_COLUMNS
        lower[start:stop, :stop] += (tiles[:, start:stop] @ tiles[:, :stop].mT).sum(axis=0)
    return np.where(_BELOW[:width, :width], lower, lower.T)


def sums_down(lines: Floats, block: Floats) -> Floats:
    """`lines` · X, for a few lines with a value for each row."""
    height = max(_SMALL_PRODUCT // (len(lines) * block.shape[1]), 4 * _TILE_ROWS)
    total = lines[:, :height] @ block[:height]
    for start in range(height, len(block), height):
        total += lines[:, start : start + height] @ block[start : start + height]
    return total


def weighted_grams(block: Floats, roots: Floats) -> Floats:
    """XᵀWX for each line of `roots`, which holds the root of each row's weight."""
    columns, (count, width) = block.T, block.shape
    if len(roots) < width:
        scaled = np.empty(columns.shape)
        return np.array([gram_of(np.multiply(columns, each, scaled).T) for each in roots])
    # Each product of two columns is made once, for a piece of the rows that stays in the cache.
    first, second = np.triu_indices(width)
    sums, height = np.zeros((len(roots), len(first))), _CACHE_CELLS // len(first) + _LEAST_PIECE
    for start in range(0, count, height):
        piece = columns[:, start : start + height]
        products, place = np.empty((len(first), piece.shape[1])), 0
        for j, column in enumerate(piece):
            np.multiply(piece[j:], column, products[place : (place := place + width - j)])
        sums += roots[:, start : start + height] ** 2 @ products.T
    grams = np.empty((len(roots), width, width))
    grams[:, first, second] = grams[:, second, first] = sums
    return grams
