"""Reading the matrices of a MATLAB or Octave file as one table."""

import io
import re
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from struct import unpack_from

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.names import check_width
from regression_studio.data.reading.memory import table_from
from regression_studio.data.reading.packed import check_unpacked
from regression_studio.data.reading.raw import READING
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import listed

_NUMERIC = re.compile(r"double|single|logical|u?int\d+")
_PARTS = {"train": ("", "train"), "validation": ("val", "valid", "cv"), "test": ("test",)}
"""What follows X and y in the names of each part's variables."""
_SPLIT = "part"
_MATRIX, _COMPRESSED, _NUMBER_TYPES = 14, 15, (1, 2, 3, 4, 5, 6, 7, 9, 12, 13)
_NUMBER_CLASSES, _COMPLEX = range(6, 16), 0x800


def read_matlab(data: bytes) -> Table:
    arrays, names = _arrays(data)
    if not arrays:
        raise InputError(
            "The file holds no matrix of real numbers. Save a table, struct or cell array as "
            "CSV, with writetable or writecell."
        )
    parts = _parts(arrays)
    table, used = _stacked(arrays, parts) if "train" in parts else _side_by_side(arrays)
    if unused := [name for name in names if name not in used]:
        note = f"Read {listed(used)}. The file also has {listed(unused)}."
        return replace(table, notes=(*table.notes, note))
    return table


def _arrays(data: bytes) -> tuple[dict[str, Floats], list[str]]:
    """The real matrices, and the names of all the variables."""
    from scipy.io import loadmat, whosmat

    with warnings.catch_warnings(action="ignore"):
        # Version 4 starts with a zero among its first bytes, and has no compression.
        plain = repeat(True) if b"\0" in data[:4] else list(_are_plain(data))
        listing = whosmat(io.BytesIO(data))
        others = {
            name for (name, _, _), is_plain in zip(listing, plain, strict=False) if not is_plain
        }
        shapes = {
            name: shape
            for name, shape, kind in listing
            if _NUMERIC.fullmatch(kind) and len(shape) == 2 and min(shape) > 0
            if name not in others and not name.startswith("_")
        }
        check_unpacked(sum(8 * int(rows) * int(columns) for rows, columns in shapes.values()))
        loaded = loadmat(io.BytesIO(data), variable_names=list(shapes)) if shapes else {}
    real = [n for n in shapes if loaded[n].dtype.kind != "c"]
    return {name: loaded[name] for name in real}, [name for name, _, _ in listing]


def _are_plain(data: bytes) -> Iterator[bool]:
    """Whether each variable is a dense array of real numbers.

    The library unpacks without a limit, and crashes on a type of number that does not exist.
    """
    order = "<" if data[126:128] == b"IM" else ">"
    at, size = 128, 0
    while at + 8 <= len(data):
        kind, length = unpack_from(f"{order}II", data, at)
        head, body = data[at : at + 1000], memoryview(data)[at + 8 : (at := at + 8 + length)]
        if kind == _COMPRESSED:
            head, stream = zlib.decompressobj().decompress(body[:9000], 1000), zlib.decompressobj()
            for start in range(0, len(body), 9000):
                checkpoint(READING)
                check_unpacked(size := size + len(stream.decompress(body[start : start + 9000])))
        kind, _, _, _, flags = unpack_from(f"{order}5I", head)
        plain = kind == _MATRIX and flags & 0xFF in _NUMBER_CLASSES and not flags & _COMPLEX
        if plain:
            place = 24
            for _ in ("shape", "name"):
                tag, length = unpack_from(f"{order}II", head, place)
                place += 8 if tag >> 16 else 8 + -(-length // 8) * 8
            if unpack_from(f"{order}I", head, place)[0] & 0xFFFF not in _NUMBER_TYPES:
                raise ValueError("The type of a matrix is unknown.")
        yield plain


def _parts(arrays: dict[str, Floats]) -> dict[str, tuple[str, str]]:
    """For train, validation and test, the names of X and y."""
    spelled = {name.lower().replace("_", ""): name for name in arrays}
    return {
        part: (spelled[f"x{ending}"], spelled[f"y{ending}"])
        for part, endings in _PARTS.items()
        for ending in reversed(endings)
        if f"x{ending}" in spelled and f"y{ending}" in spelled
    }


def _stacked(
    arrays: dict[str, Floats], parts: dict[str, tuple[str, str]]
) -> tuple[Table, list[str]]:
    pairs = [_by_rows(arrays, x, y) for x, y in parts.values()]
    for names, pair in zip(parts.values(), pairs, strict=True):
        for name, matrix, first, like in zip(names, pair, parts["train"], pairs[0], strict=True):
            if matrix.shape[1] != like.shape[1]:
                raise InputError(f"“{name}” and “{first}” differ in their number of columns.")
    matrices = map(np.vstack, zip(*pairs, strict=True))
    table = _table(dict(zip(parts["train"], matrices, strict=True)))
    used = [name for names in parts.values() for name in names]
    if len(parts) == 1:
        return table, used
    levels = tuple(sorted(parts))
    codes = np.repeat([float(levels.index(part)) for part in parts], [len(y) for _, y in pairs])
    note = f"{listed(used[::2])} were stacked. The column “{_SPLIT}” says where a row came from."
    columns = (*table.columns, Column(_SPLIT, codes, "text", levels))
    return Table(columns, notes=(*table.notes, note), split=_SPLIT), used


def _by_rows(arrays: dict[str, Floats], x_name: str, y_name: str) -> tuple[Floats, Floats]:
    """With a row for each example, where the file may have a column for each."""
    x, y = arrays[x_name], arrays[y_name]
    if len(y) == 1 and y.size in x.shape:
        y = y.T
    if len(y) not in x.shape:
        raise InputError(
            f"“{x_name}” is {len(x):,} × {x.shape[1]:,} and “{y_name}” is {len(y):,} × "
            f"{y.shape[1]:,}. They need the same number of rows."
        )
    return (x if len(x) == len(y) else x.T), y


def _side_by_side(arrays: dict[str, Floats]) -> tuple[Table, list[str]]:
    """The largest matrix, and the others that have as many rows."""
    upright = {name: array.T if len(array) == 1 else array for name, array in arrays.items()}
    rows = len(max(upright.values(), key=np.size))
    alike = {name: array for name, array in upright.items() if len(array) == rows}
    return _table(alike), list(alike)


def _table(matrices: dict[str, Floats]) -> Table:
    check_width(sum(matrix.shape[1] for matrix in matrices.values()))
    columns = {
        name if matrix.shape[1] == 1 else f"{name} {number}": values
        for name, matrix in matrices.items()
        for number, values in enumerate(matrix.T, 1)
    }
    return table_from(columns)
