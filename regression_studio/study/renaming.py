"""Edits of a table that its settings must follow, since they name columns and number rows."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from regression_studio.data import edits
from regression_studio.data.table import Table
from regression_studio.study.settings import Settings

Pair = tuple[Table, Settings]


def rename_column(table: Table, settings: Settings, name: str, new_name: str) -> Pair:
    """The column may be a derived one."""
    derived = {recipe.name for recipe in settings.derived}
    name = name if name in derived else table.column(name).name
    new_name = edits.free_name(new_name, {*table.names, *derived} - {name})
    if name not in derived:
        table = edits.rename_column(table, name, new_name)
    return table, _renamed(settings, lambda each: new_name if each == name else each)


def delete_column(table: Table, settings: Settings, name: str) -> Pair:
    """The columns derived from it go too."""
    if all(recipe.name != name for recipe in settings.derived):
        name = table.column(name).name
        table = edits.delete_column(table, name)
    if settings.features is None:
        settings = settings.replace(start=None)
    return table, without_columns(settings, {name})


def without_columns(settings: Settings, names: set[str]) -> Settings:
    """The settings with no mention of these columns, or of any derived from them."""
    gone = set(names)
    for recipe in settings.derived:
        if gone.intersection(recipe.sources):
            gone.add(recipe.name)

    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in names if each not in gone)

    s = settings
    if s.target in gone:
        s = s.changed(target=None)
    if gone.intersection(s.features or ()):
        s = s.changed(features=kept(s.features or ()) or None)
    return s.replace(
        split=None if s.split in gone else s.split,
        weights=None if s.weights in gone else s.weights,
        uncertainty=None if s.uncertainty in gone else s.uncertainty,
        derived=tuple(recipe for recipe in s.derived if recipe.name not in gone),
        categorical=kept(s.categorical),
        baselines=tuple(pair for pair in s.baselines if pair[0] not in gone),
        excluded_where=tuple(each for each in s.excluded_where if each.column not in gone),
        faults_as_missing=kept(s.faults_as_missing),
    )


def insert_rows(table: Table, settings: Settings, at: int, count: int = 1) -> Pair:
    excluded = tuple(row + count * (row >= at) for row in settings.excluded)
    return edits.insert_rows(table, at, count), settings.replace(excluded=excluded)


def delete_rows(table: Table, settings: Settings, rows: Iterable[int]) -> Pair:
    gone = set(rows)
    ordered = sorted(gone)
    excluded = tuple(r - bisect_left(ordered, r) for r in settings.excluded if r not in gone)
    return edits.delete_rows(table, ordered), settings.replace(excluded=excluded)


def _renamed(s: Settings, new: Callable[[str], str]) -> Settings:
    return s.replace(
        target=s.target and new(s.target),
        features=s.features and tuple(map(new, s.features)),
        split=s.split and new(s.split),
        weights=s.weights and new(s.weights),
        uncertainty=s.uncertainty and new(s.uncertainty),
        derived=tuple(
            replace(recipe, name=new(recipe.name), sources=tuple(map(new, recipe.sources)))
            for recipe in s.derived
        ),
        categorical=tuple(map(new, s.categorical)),
        baselines=tuple((new(column), level) for column, level in s.baselines),
        excluded_where=tuple(replace(each, column=new(each.column)) for each in s.excluded_where),
        faults_as_missing=tuple(map(new, s.faults_as_missing)),
    )
