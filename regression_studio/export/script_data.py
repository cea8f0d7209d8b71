"""The numbers that a script carries, and the Python that turns them into its x and y."""

import numpy as np

from regression_studio.data.derived import lineage, without_labels
from regression_studio.data.table import Column
from regression_studio.design.rows import Variable
from regression_studio.expressions.writing import as_numpy
from regression_studio.study.run import Run
from regression_studio.text.numbers import exact


class ScriptData:
    """All user text in these lines is inside a `repr`, even in comments, so it stays text."""

    def __init__(self, run: Run) -> None:
        selection = run.selection
        encoder = selection.encoder
        used = [*encoder.columns, selection.target.name, *run.settings.weight_columns]
        needed, recipes = lineage(encoder.recipes, used)
        self.derivations = [
            f"{_cell(recipe.name)} = {as_numpy(without_labels(recipe.tree, encoder.table), _cell)}"
            for recipe in recipes
        ]
        self.offset = encoder.offset and _cell(encoder.offset)
        carried = [column for column in run.study.table.columns if column.name in needed]
        rows = selection.rows.table_rows
        self.columns = [Column(column.name, column.values[rows]) for column in carried]
        """The fitted rows of the source columns, as plain numbers."""
        self.kinds = {column.kind for column in carried}
        self.features = [
            self._feature(variable, code)
            for variable, code in zip(selection.variables, selection.rows.codes, strict=True)
        ]
        self.weights = None
        """Python for each row's weight."""
        for name in run.settings.weight_columns:
            self.weights = _cell(name) if run.settings.weights else f"1 / {_cell(name)} ** 2"
        self.target = _cell(selection.target.name)
        if selection.family.scores_each_class:
            codes = np.unique(selection.target.values[rows]).tolist()
            self.target = f"1.0 * ({self.target}[:, None] == {codes})  # a column for each class"
        elif selection.classes:
            positive = selection.target.values[rows[selection.training.y.argmax()]]
            self.target = f"1.0 * ({self.target} == {exact(positive)})  # {selection.classes[1]!r}"

    def _feature(self, variable: Variable, code: float | None) -> str:
        if code is None:
            return f"{_cell(variable.column)},"
        return f"1.0 * ({_cell(variable.column)} == {exact(code)}),  # {variable.level!r}"


def _cell(name: str) -> str:
    return f"table[{name!r}]"
