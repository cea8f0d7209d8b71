"""The point at which a locally weighted model is fitted."""

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.cells import object_text, value_in
from regression_studio.data.derived import lineage
from regression_studio.data.levels import label_of, require_level
from regression_studio.data.reading.identifiers import is_spelled
from regression_studio.data.table import Column
from regression_studio.errors import InputError
from regression_studio.study.encoder import Encoder
from regression_studio.study.settings import Query


def one_cell(like: Column, value: str | float) -> Column:
    """A typed value, as a column of one row."""
    text = object_text(value).strip()
    if like.kind == "text":
        return Column(like.name, np.zeros(1), "text", (text,))
    try:
        number = value_in(like, text)
        spellings = {number: text} if is_spelled(text) else {}
        return Column(like.name, np.array([number]), like.kind, spellings=spellings)
    except InputError as error:
        raise InputError(f"{like.name}: {error}", column=like.name) from None


def in_use(encoder: Encoder, query: Query) -> Query:
    """Without the columns that the model does not have."""
    names = {*encoder.sources, *encoder.columns}
    return tuple(pair for pair in query if pair[0] in names)


def query_values(encoder: Encoder, query: Query, means: Floats) -> Floats:
    """Each variable at the query. One that the query does not settle is at its mean."""
    given = [one_cell(encoder.table.by_name[name], value) for name, value in in_use(encoder, query)]
    columns, values = encoder.compute(given) if given else {}, means.copy()
    for j, variable in enumerate(encoder.variables):
        if (column := columns.get(variable.column)) is None:
            continue
        if not np.isfinite(value := column.values[0]):
            raise InputError(f"“{column.name}” has no value at the query.", setting="query")
        if variable.level is not None:
            label = require_level(label_of(column, value), encoder.levels[column.name], column)
            value = label == variable.level
        values[j] = value
    return values


def moved_query(encoder: Encoder, query: Query, name: str, value: str | float) -> Query:
    """With this column's new value, in place of any for a column that shares its sources."""
    mine = set(lineage(encoder.recipes, [name])[0])
    pairs = in_use(encoder, query)
    others = (pair for pair in pairs if mine.isdisjoint(lineage(encoder.recipes, [pair[0]])[0]))
    return *others, (name, value)
