"""Tables inside a zip archive: a description as plain values, and a member per column."""

import zipfile
from collections.abc import Sequence

import msgspec
import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.names import check_width
from regression_studio.data.samples.generated import made_by
from regression_studio.data.samples.tables import recipe_of
from regression_studio.data.table import Column, Kind, Table
from regression_studio.data.truth import Recipe
from regression_studio.files import printable
from regression_studio.progress import checkpoint

_STORED = np.dtype("<f8")
_CHUNK_ROWS = 500_000


class StoredColumn(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    member: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    faults: dict[int, str] = {}
    ambiguity: str | None = None
    unnamed: bool = False
    exact_labels: bool = False
    spellings: dict[float, str] = {}
    suspects: tuple[str, ...] = ()


_DESCRIPTION = tuple(name for name in StoredColumn.__struct_fields__ if name != "member")


class StoredTable(msgspec.Struct, frozen=True):
    columns: tuple[StoredColumn, ...]
    name: str = ""
    notes: tuple[str, ...] = ()
    has_room: bool = False
    recipe: Recipe | None = None


def write_tables(archive: zipfile.ZipFile, tables: Sequence[Table]) -> tuple[StoredTable, ...]:
    """Write the values, once where columns share them. The caller stores the descriptions."""
    members: dict[int, str] = {}

    def store(c: Column) -> StoredColumn:
        if id(c.values) not in members:
            members[id(c.values)] = f"columns/{len(members)}.f64"
            _write_values(archive, members[id(c.values)], c.values)
        description = {name: getattr(c, name) for name in _DESCRIPTION}
        return StoredColumn(member=members[id(c.values)], **description)

    return tuple(
        StoredTable(
            tuple(map(store, t.columns)),
            printable(t.name),
            tuple(map(printable, t.notes)),
            t.has_room,
            recipe_of(t),
        )
        for t in tables
    )


def read_tables(archive: zipfile.ZipFile, stored: Sequence[StoredTable]) -> list[Table]:
    """Raises ValueError, KeyError or an error of `zipfile` if the archive is damaged."""
    latest: dict[str, tuple[StoredColumn, Column]] = {}

    def load(s: StoredColumn) -> Column:
        known = latest.get(s.member)
        if known and known[0] == s:
            return known[1]
        values = known[1].values if known else _read_values(archive, s.member)
        column = Column(values=values, **{name: getattr(s, name) for name in _DESCRIPTION})
        _check_column(column)
        latest[s.member] = s, column
        return column

    tables = []
    for each in stored:
        check_width(len(each.columns))
        table = Table(tuple(map(load, each.columns)), each.name, each.notes, has_room=each.has_room)
        if len({len(column.values) for column in table.columns}) > 1:
            raise ValueError("its columns differ in length")
        if len(table.by_name) < len(table.columns):
            raise ValueError("two columns have the same name")
        tables.append(made_by(each.recipe, table))
    return tables


def _write_values(archive: zipfile.ZipFile, member: str, values: Floats) -> None:
    with archive.open(member, "w", force_zip64=values.nbytes > 2**30) as file:
        for start in range(0, len(values), _CHUNK_ROWS):
            checkpoint("Saving")
            file.write(np.ascontiguousarray(values[start : start + _CHUNK_ROWS], _STORED).data)


def _read_values(archive: zipfile.ZipFile, member: str) -> Floats:
    count, spare = divmod(archive.getinfo(member).file_size, _STORED.itemsize)
    if spare:
        raise ValueError(f"{member} is cut short")
    values = np.empty(count)
    with archive.open(member) as file:
        for start in range(0, count, _CHUNK_ROWS):
            checkpoint("Opening")
            chunk = values[start : start + _CHUNK_ROWS]
            chunk[:] = np.frombuffer(file.read(chunk.nbytes), _STORED).reshape(chunk.shape)
    return values


def _check_column(column: Column) -> None:
    values, (least, greatest) = column.values, column.extent
    sound = not np.isinf([least, greatest]).any() and all(
        0 <= row < len(values) and np.isnan(values[row]) for row in column.faults
    )
    if sound and column.kind == "text":
        sound = not (least < 0 or greatest >= len(column.levels) or (values % 1 > 0).any())
    if not sound:
        raise ValueError(f"the column “{column.name}” holds impossible values")
