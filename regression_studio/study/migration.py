"""What version 1 of the study and lesson files left unsaid, as release 1.0 understood it.

These rules are frozen. They repeat 1.0's defaults so that today's are free to change.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal
from unicodedata import normalize

import msgspec
import numpy as np

from regression_studio.data.numbers import number_text
from regression_studio.data.table import Column
from regression_studio.errors import InputError
from regression_studio.expressions.writing import quoted_label, quoted_name
from regression_studio.study.roles import Role, assign_roles, skip_gaps
from regression_studio.study.selection import Selection
from regression_studio.study.study import Study
from regression_studio.text.numbers import exact

_INDEX_NAME = re.compile(
    r"(?i:id|no|nr|num|n[°º]|#|index|idx|rows?|row.?names|row.?num(ber)?|obs|case|s\.?no|unnamed.*"
    r"|.*[ _.-](id|no|nr|#))\.?|.*[a-z](Id|ID|No)"
)


_OPERATIONS = {
    "log": "log({a})",
    "power": "{a}^{k}",
    "reciprocal": "1 / {a}",
    "product": "{a} * {b}",
    "ratio": "{a} / {b}",
    "multiple": "{k} * {a}",
}


class _Derived(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    operation: Literal["log", "power", "reciprocal", "product", "ratio", "multiple"]
    sources: tuple[str, ...]
    number: float = 1.0

    def rewritten(self) -> dict[str, Any]:
        template = _OPERATIONS[self.operation]
        if len(self.sources) != 1 + ("{b}" in template):
            raise ValueError(f"“{self.name}” is computed from the wrong number of columns")
        a, b = quoted_name(self.sources[0]), quoted_name(self.sources[-1])
        text = template.format(a=a, b=b, k=exact(self.number))
        return {"name": self.name, "expression": text, "despite_ambiguity": True}


class _Condition(msgspec.Struct, forbid_unknown_fields=True):
    column: str
    comparison: Literal["<", "<=", "=", "!=", ">=", ">"]
    value: float | str

    def rewritten(self) -> str:
        value = quoted_label(self.value) if isinstance(self.value, str) else exact(self.value)
        return f"{quoted_name(self.column)} {self.comparison} {value}"


def with_expressions(part: Any) -> Any:
    """Undecoded fields, with every computed column and condition in them as an expression."""
    if isinstance(part, list) and part and isinstance(part[0], dict):
        return [with_expressions(each) for each in part]
    if not isinstance(part, dict):
        return part
    new = {key: with_expressions(value) for key, value in part.items()}
    for key, kind in (("derived", _Derived), ("excluded_where", _Condition)):
        if key in part:
            old: list[Any] = [
                msgspec.convert(each, kind) for each in msgspec.convert(part[key], list)
            ]
            new[key] = [each.rewritten() for each in old]
    return new


def from_version_1(study: Study) -> Study:
    """The study with 1.0's choices written out. One that 1.0 could not make stays open."""
    with suppress(InputError):
        study.settings.check()
        for name, choose in (
            ("target", _target),
            ("features", _features),
            ("model", _model),
            ("positive_class", _positive_class),
        ):
            if getattr(study.settings, name) is None:
                study = study.with_settings(**{name: choose(study)})
            if study.settings.target is None:
                break
        study = study.with_settings(start=_start(study))
    return study


def labels_from_version_1(labels: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A lesson's text cells and their levels: the first spelling stood for those like it."""
    spellings = {_key(label): label for label in reversed(labels) if label.strip()}
    cells = tuple(spellings.get(_key(label), "") for label in labels)
    return cells, tuple(spellings[key] for key in sorted(spellings))


def _key(label: str) -> str:
    return " ".join(normalize("NFKC", label).split()).casefold()


def _columns(study: Study, *references: str | None) -> list[Column]:
    return [study.full_table.column(each) for each in references if each is not None]


def _target(study: Study) -> str | None:
    taken = _columns(study, *(study.settings.features or ()), study.settings.split)
    for column in reversed(study.table.columns):
        fits = column.kind == "number" or len(column.levels) == 2
        if fits and column not in taken and not column.is_blank:
            return column.name
    return None


def _features(study: Study) -> tuple[str, ...] | None:
    settings = study.settings
    taken = {column.name for column in _columns(study, settings.target)}
    for recipe in reversed(settings.derived):
        if recipe.name in taken:
            taken.update(recipe.sources)
    taken.update(column.name for column in _columns(study, settings.split))
    others = [c for c in study.table.columns if c.name not in taken and not c.is_blank]
    numbers = [c.name for c in others if c.kind == "number" and not _is_index(c)]
    return tuple(numbers or [c.name for c in others if c.kind == "date"][:1]) or None


def _is_index(column: Column) -> bool:
    if not column.unnamed and not _INDEX_NAME.fullmatch(column.name):
        return False
    values = np.sort(column.values)[: len(column.values) - column.gap_count]
    return bool((values == np.round(values)).all() and np.diff(values).all())


def _model(study: Study) -> str:
    (target,) = _columns(study, study.settings.target)
    if target.kind == "text" or target.name in study.settings.categorical:
        return "logistic"
    (least, most), values = target.extent, target.values
    is_class = most == 1 and least in (0, -1) and not ((values > least) & (values < 1)).any()
    return "logistic" if is_class else "linear"


def _positive_class(study: Study) -> str | None:
    settings = study.settings
    target, *features = _columns(study, settings.target, *(settings.features or ()))
    if settings.model == "linear" and target.kind != "text":
        return None
    lenient = _despite_faults(study).settings
    roles = skip_gaps(
        assign_roles(study.full_table, target, features, lenient, study.recipes), features
    )
    found = np.unique(target.values[roles <= Role.TEST]).tolist()
    if len(found) != 2:
        return None
    labels = [target.levels[int(v)] if target.levels else number_text(v + 0.0) for v in found]
    return next((each for each in labels if _key(each) in ("1", "yes", "true")), labels[-1])


def _start(study: Study) -> tuple[float, ...] | None:
    """Without an intercept 1.0 held one level at 0. It now has a term, which starts there."""
    start = study.settings.start
    if start is not None and not study.settings.intercept:
        for at, variable in enumerate(Selection(_despite_faults(study)).variables):
            if variable.is_baseline:  # in no product, and the variables are the first terms
                return *start[:at], 0.0, *start[at:]
    return start


def _despite_faults(study: Study) -> Study:
    """An unreadable cell holds up the fit, but does not change the classes or the terms."""
    return study.with_settings(faults_as_missing=study.full_table.names)
