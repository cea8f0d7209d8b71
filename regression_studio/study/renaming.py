"""Edits of a table that its settings must follow, since they name columns and number rows."""

from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from regression_studio.data import edits
from regression_studio.data.table import Table, label_key
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import names_used
from regression_studio.expressions.writing import renamed
from regression_studio.formulas.editing import with_features
from regression_studio.study.roles import is_split_condition
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

Pair = tuple[Table, Settings]


def rename_column(table: Table, settings: Settings, name: str, new_name: str) -> Pair:
    """The column may be a derived one."""
    derived = {recipe.name for recipe in settings.derived}
    name = name if name in derived else table.column(name).name
    new_name = edits.free_name(new_name, {*table.names, *derived} - {name})
    settings = _respelled(table, settings, name, new_name)
    return table if name in derived else edits.rename_column(table, name, new_name), settings


def delete_column(table: Table, settings: Settings, name: str) -> Pair:
    """The columns derived from it go too, and so do its terms."""
    is_own = all(recipe.name != name for recipe in settings.derived)
    name = table.column(name).name if is_own else name
    settings = _respelled(table, settings, name, name)
    gone = _with_dependents(settings, {name})
    with suppress(InputError):  # a formula that cannot be read goes whole
        if gone.intersection(names_used(settings.formula or "")):
            formula = Study(table, settings).formula
            assert formula is not None
            kept = [each for each in formula.columns if each not in gone]
            settings = settings.changed(formula=with_features(formula, kept))
    table = edits.delete_column(table, name) if is_own else table
    if settings.features is None:
        settings = settings.replace(start=None)
    return table, without_columns(settings, {name})


def _with_dependents(settings: Settings, names: set[str]) -> set[str]:
    found = set(names)
    for recipe in settings.derived:
        if found.intersection(recipe.sources):
            found.add(recipe.name)
    return found


def without_columns(settings: Settings, names: set[str]) -> Settings:
    """The settings with no mention of these columns, or of any derived from them."""
    gone = _with_dependents(settings, names)

    def mentions(text: str | None) -> bool:
        return not gone.isdisjoint(names_used(text or ""))

    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in names if each not in gone)

    s = settings
    if mentions(s.formula):
        s = s.changed(formula=None, model=None, positive_class=None)
    if mentions(s.equation):
        s = s.changed(equation=None)
    if s.target in gone:
        s = s.changed(target=None)
    if gone.intersection(s.features or ()):
        s = s.changed(features=kept(s.features or ()) or None)
    return s.replace(
        split=None if s.split in gone or mentions(s.split) else s.split,
        weights=None if s.weights in gone else s.weights,
        uncertainty=None if s.uncertainty in gone else s.uncertainty,
        derived=tuple(recipe for recipe in s.derived if recipe.name not in gone),
        categorical=kept(s.categorical),
        query=tuple(pair for pair in s.query if pair[0] not in gone),
        baselines=tuple(pair for pair in s.baselines if pair[0] not in gone),
        excluded_where=tuple(each for each in s.excluded_where if not mentions(each)),
        faults_as_missing=kept(s.faults_as_missing),
    )


def insert_row(table: Table, settings: Settings, at: int) -> Pair:
    excluded = tuple(row + (row >= at) for row in settings.excluded)
    return edits.insert_rows(table, at), settings.replace(excluded=excluded)


def delete_rows(table: Table, settings: Settings, rows: Iterable[int]) -> Pair:
    gone = set(rows)
    ordered = sorted(gone)
    excluded = tuple(r - bisect_left(ordered, r) for r in settings.excluded if r not in gone)
    return edits.delete_rows(table, ordered), settings.replace(excluded=excluded)


def _respelled(table: Table, s: Settings, name: str, new_name: str) -> Settings:
    """A name that was typed in another case follows too."""
    names = {*table.names, *(recipe.name for recipe in s.derived)}

    def new(each: str) -> str:
        is_alike = each not in names and label_key(each) == label_key(name)
        return new_name if each == name or is_alike else each

    def in_equation(each: str) -> str:
        """A name in another case is a parameter, and a parameter must not turn into the column."""
        if each == name or each not in names_used((s.equation or "").partition("=")[2]):
            return new(each)
        return f"{each}_fitted" if each == new_name else each

    by_rule = s.split not in names and is_split_condition(table, s.split or "")
    return s.replace(
        formula=s.formula and renamed(s.formula, new),
        equation=s.equation and renamed(s.equation, in_equation),
        target=s.target and new(s.target),
        features=s.features and tuple(map(new, s.features)),
        split=s.split and (renamed(s.split, new) if by_rule else new(s.split)),
        weights=s.weights and new(s.weights),
        uncertainty=s.uncertainty and new(s.uncertainty),
        derived=tuple(
            replace(recipe, name=new(recipe.name), expression=renamed(recipe.expression, new))
            for recipe in s.derived
        ),
        categorical=tuple(map(new, s.categorical)),
        query=tuple((new(column), value) for column, value in s.query),
        baselines=tuple((new(column), level) for column, level in s.baselines),
        excluded_where=tuple(renamed(each, new) for each in s.excluded_where),
        faults_as_missing=tuple(map(new, s.faults_as_missing)),
    )
