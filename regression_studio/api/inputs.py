"""Turns the API's data and keywords into a Study."""

import operator
import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, Unpack

import msgspec
import numpy as np

from regression_studio.api.keywords import ReadingOptions
from regression_studio.data.cells import object_text
from regression_studio.data.derived import Derived
from regression_studio.data.missing_codes import answered
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.memory import table_from
from regression_studio.data.table import Table
from regression_studio.errors import InputError
from regression_studio.families.equation import EQUATION
from regression_studio.study.settings import FORMULA_FIELDS, Query
from regression_studio.study.study import Study

Struct = TypeVar("Struct", bound=msgspec.Struct)

_READING = {*ReadOptions.__struct_fields__, "no_header", "no_row_names"}
_FOR_ANY_SOURCE = {"missing", "not_missing", "exact_labels", "ignore_marks"}
_NEGATED = {"no_header": "header", "no_row_names": "row_names", "no_intercept": "intercept"}
_TEXTS = {"features", "categorical", "faults_as_missing", "excluded_where"}
_TEXTS |= {"missing", "not_missing"}
_TEXT = {"target", "weights", "uncertainty", "split", "positive_class", "sheet"}
_AUTOMATIC = {"alpha": "The learning rate α (alpha)", "bandwidth": "The bandwidth τ"}
_CHOICES = {"model", "method", "scaling", "powers", "dates", "errors"}


def read_table(source: Any, **options: Unpack[ReadingOptions]) -> Table:
    """A table from a file, a DataFrame or a dict of arrays.

    The options, which `ReadingOptions` describes, override what is guessed.
    """
    if isinstance(source, str | os.PathLike):
        return _open(source, options).table
    for name in options.keys() - _FOR_ANY_SOURCE:
        raise InputError(f"“{name}” applies only to reading a file.")
    reading = _updated(GUESS, _plain(options)) if options else GUESS
    return answered(table_from(source, reading), reading.missing, reading.not_missing)


def study_from(source: Any, options: Mapping[str, Any]) -> Study:
    """A saved study keeps the settings that `options` does not name."""
    reading = {name: value for name, value in options.items() if name in _READING}
    changes = _plain({name: value for name, value in options.items() if name not in _READING})
    if changes.get("formula") is not None:
        for name in (name for name in FORMULA_FIELDS if changes.get(name) is not None):
            raise InputError(f"A formula already says the {name}. Give one or the other.")
    if changes.get("equation") is not None:
        named = [name for name in ("formula", *FORMULA_FIELDS) if changes.get(name) is not None]
        for name in named + ["model"] * (changes.get("model") not in (None, EQUATION.name)):
            raise InputError(f"An equation stands in place of the {name}. Give one or the other.")
    if isinstance(source, Study):
        study = source
    elif isinstance(source, str | os.PathLike):
        study = _open(source, reading)
    else:
        study = Study(read_table(source, **reading))
    if not changes:
        return study
    checked = _updated(study.settings, changes)
    changes = {name: getattr(checked, name) for name in changes}
    if changes.get("target") is not None and (study.settings.features or study.settings.formula):
        # as the features spell it
        changes["target"] = (
            study.with_settings(**changes).full_table.column(checked.target or "").name
        )
    return study.changed(**changes)


def whole(name: str, value: Any) -> int | None:
    try:
        return None if value is None else operator.index(value)
    except TypeError:
        raise InputError(f"The option “{name}” must be a whole number, not {value!r}.") from None


def _open(path: str | os.PathLike[str], options: Mapping[str, Any]) -> Study:
    from regression_studio.study.saved import open_document  # data in memory needs no readers

    reading = _updated(GUESS, _plain(options))
    study = open_document(path, reading).study
    # A study may have been saved with a question open.
    return Study(answered(study.table, reading.missing, reading.not_missing), study.settings)


def _plain(options: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords as people pass them, in the forms that the settings hold."""
    plain = {}
    for name, value in options.items():
        if hasattr(value, "tolist"):
            value = value.tolist()
        if name in _NEGATED:
            name, value = _NEGATED[name], not value
        elif value is None:
            pass
        elif name in _TEXTS:
            value = tuple(map(str, [value] if np.isscalar(value) else value))
        elif name in _TEXT:
            value = str(value)
        elif name in _CHOICES:
            value = str(value).lower()
        elif name == "baselines" and isinstance(value, Mapping):
            value = tuple((str(column), str(level)) for column, level in value.items())
        elif name == "derived" and isinstance(value, Mapping | list | tuple):
            items = value.items() if isinstance(value, Mapping) else value
            value = [_derived(each) for each in items]
        elif name == "start" and isinstance(value, list | tuple):
            value = np.ravel(value).tolist()
        elif name == "query" and isinstance(value, Mapping):
            value = as_query(value.items())
        elif name in _AUTOMATIC and isinstance(value, str):
            value = _number_or_auto(_AUTOMATIC[name], value)
        plain[name] = value
    return plain


def _derived(given: Any) -> Any:
    is_pair = isinstance(given, list | tuple) and len(given) == 2
    return Derived(str(given[0]), str(given[1])) if is_pair else given


def as_query(pairs: Iterable[tuple[Any, Any]]) -> Query:
    return tuple((str(name), object_text(value)) for name, value in pairs)


def _number_or_auto(what: str, text: str) -> float | None:
    try:
        return None if text.lower() == "auto" else float(text)
    except ValueError:
        raise InputError(f"{what} is a number or auto, not “{text}”.") from None


def _updated(base: Struct, changes: dict[str, Any]) -> Struct:
    known = base.__struct_fields__
    for name in changes.keys() - known:
        close = get_close_matches(name, known, n=1)
        hint = f" Did you mean “{close[0]}”?" if close else ""
        raise InputError(f"There is no option “{name}”.{hint}")
    try:
        return msgspec.convert(msgspec.structs.asdict(base) | changes, type(base), strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        raise InputError(f"The option “{place.rstrip('`')}” is not valid: {problem}.") from None
