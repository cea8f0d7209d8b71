"""Tables from a DataFrame or a dict of arrays."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.cells import object_text
from regression_studio.data.dates import years_of
from regression_studio.data.missing_codes import blank_codes, with_suspects
from regression_studio.data.names import check_width, distinct_names
from regression_studio.data.numbers import number_text
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.columns import column_from_texts
from regression_studio.data.reading.identifiers import EXACT
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.text.phrases import Notes, counted

_FLOAT = np.dtype(np.float64)
_NUMERIC = (int, float, np.number, np.bool_, type(None))


def table_from(data: Any, options: ReadOptions = GUESS) -> Table:
    """A copy of a DataFrame, or of a dict of arrays, lists and scalars (which fill a column)."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, Mapping) and not hasattr(data, "columns"):
        raise InputError(
            f"The data must be a table, a DataFrame or a dict of arrays, not {type(data).__name__}."
        )
    check_width(len(data.keys()))
    notes = Notes()
    names = distinct_names([str(key).strip() for key in data.keys()], notes)  # noqa: SIM118
    with np.errstate(all="ignore"):
        cells = _cells(data)
        columns = [_column(name, each, options) for name, each in zip(names, cells, strict=True)]
    if len({len(column.values) for column in columns}) > 1:
        columns = _same_length(columns, cells, options)
    return Table(tuple(columns), notes=notes.sentences())


def _cells(data: Any) -> list[Any]:
    if isinstance(data, Mapping):
        return list(data.values())
    # A Series per column costs tens of microseconds; a frame of floats is already one block.
    if len(data) < 10_000 and all(dtype == _FLOAT for dtype in data.dtypes.tolist()):
        return list(data.to_numpy().T)
    return [series for _, series in data.items()]


def _same_length(columns: list[Column], cells: list[Any], options: ReadOptions) -> list[Column]:
    scalar = [np.isscalar(each) or not hasattr(each, "__len__") for each in cells]
    first, *others = (c for c, is_scalar in zip(columns, scalar, strict=True) if not is_scalar)
    rows = len(first.values)
    for column in others:
        if len(column.values) != rows:
            raise InputError(
                f"The columns differ in length: “{first.name}” has {counted(rows, 'value')} "
                f"and “{column.name}” has {len(column.values):,}."
            )
    return [
        _column(column.name, [each] * rows, options) if is_scalar else column
        for column, each, is_scalar in zip(columns, cells, scalar, strict=True)
    ]


def _column(name: str, cells: Any, options: ReadOptions) -> Column:
    if type(cells) is not np.ndarray or cells.ndim != 1:
        dtype = getattr(cells, "dtype", None)
        if getattr(dtype, "name", "") == "category":
            return _categorical(name, getattr(cells, "array", cells))
        cells = _array(name, cells)
    kind = cells.dtype.kind
    if kind in "fb" or (kind in "iu" and not _has_long_integers(cells)):
        return _numeric(name, np.array(cells, _FLOAT, order="C"), options)
    if kind == "M":
        return Column(name, years_of(cells), "date")
    if kind in "cmV":
        raise InputError(f"The column “{name}” holds {cells.dtype} values. Give it plain numbers.")
    objects = cells.tolist()
    types = set(map(type, objects))
    if all(issubclass(each, _NUMERIC) for each in types):
        with suppress(OverflowError, TypeError):
            values = np.array(objects, _FLOAT)
            if not (types <= {int, type(None)} and _has_long_integers(values)):
                return _numeric(name, values, options)
    texts = objects if types == {str} else list(map(object_text, objects))
    return column_from_texts(name, texts, None, options)


def _has_long_integers(values: np.ndarray) -> bool:
    return bool(len(values)) and bool(np.fmax.reduce(values) >= EXACT)


def _array(name: str, cells: Any) -> np.ndarray:
    """One dimension of values, with None for whatever pandas or a mask calls missing."""
    if isinstance(cells, np.ma.MaskedArray):
        cells = cells.tolist()
    if hasattr(cells, "isna") and hasattr(cells, "dtype") and cells.dtype.kind not in "cm":
        if cells.dtype.kind == "M":
            return np.asarray(cells.to_numpy("datetime64[us]"))
        if cells.dtype.kind in "fiub":
            values = np.asarray(cells.to_numpy(_FLOAT, na_value=np.nan))
            if cells.dtype.kind == "f" or not _has_long_integers(values):
                return values
        return np.asarray(cells.to_numpy(object, na_value=None))
    try:
        array = np.atleast_1d(np.asarray(cells))
        if array.dtype.kind in "US" and isinstance(cells, list | tuple):
            array = np.array(cells, object)  # Keeps a number among strings a number.
    except ValueError as error:
        raise InputError(f"The column “{name}” must hold one value per row.") from error
    if array.size != len(array) or isinstance(cells, Mapping | set) or hasattr(cells, "__next__"):
        raise InputError(f"The column “{name}” must be a list or array with one value per row.")
    return array.reshape(-1)


def _numeric(name: str, values: Floats, options: ReadOptions) -> Column:
    blank_codes(values, options.missing)
    if (column := Column(name, values)).is_plainly_finite:
        return with_suspects(column, options)
    infinite = np.isinf(values)
    faults = {row: str(values[row]) for row in np.flatnonzero(infinite).tolist()}
    values[infinite] = np.nan
    return with_suspects(Column(name, values, faults=faults), options)


def _categorical(name: str, cells: Any) -> Column:
    """The categories as given, and in their order."""
    codes = cells.codes.astype(np.intp)
    used = np.bincount(codes + 1, minlength=len(cells.categories) + 1)[1:].tolist()
    texts = [number_text(c) if isinstance(c, float) else str(c) for c in cells.categories]
    texts = [text if count else "" for text, count in zip(texts, used, strict=True)]
    levels = {text: code for code, text in enumerate(filter(None, dict.fromkeys(texts)))}
    values = np.array([levels.get(text, np.nan) for text in (*texts, "")], _FLOAT)[codes]
    return Column(name, values, "text", tuple(levels), exact_labels=True)
