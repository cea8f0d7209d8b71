"""A table and the settings to fit it with."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from regression_studio.data.derived import Derived, Recipe, lineage, with_derived
from regression_studio.data.names import tidy_name
from regression_studio.data.table import Table
from regression_studio.equations.equation import Equation, read_equation
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import ExpressionError, blaming_bare_names
from regression_studio.expressions.tree import Name, Node
from regression_studio.expressions.writing import as_text
from regression_studio.families.equation import EQUATION
from regression_studio.formulas import editing
from regression_studio.formulas.formula import Formula, read_formula
from regression_studio.lazy import lazy
from regression_studio.study import defaults, error_bars
from regression_studio.study.settings import FORMULA_FIELDS, Settings

STUDY_SUFFIX = ".regstudio"
_NOT_GIVEN = Settings()
_FORMULA_EDITS: dict[str, Callable[[Formula, Any], str]] = {
    "target": editing.with_target,
    "features": editing.with_features,
    "degree": editing.with_degree,
    "interactions": editing.with_interactions,
    "intercept": editing.with_intercept,
}


@dataclass(frozen=True, eq=False)
class _Computation:
    table: Table
    derived: tuple[Derived, ...]
    _formulas: dict[object, Formula] = field(default_factory=dict)
    _equations: dict[str, Equation] = field(default_factory=dict)

    def equation(self, text: str) -> Equation:
        """The last one is kept too."""
        if not (found := self._equations.get(text)):
            try:
                with blaming_bare_names(text, self.result[0].names):
                    found = read_equation(text, self.result[0])
            except ExpressionError as error:
                raise error.within("the equation", "equation") from None
            self._equations.clear()
            self._equations[text] = found
        return found

    @lazy
    def result(self) -> tuple[Table, tuple[Recipe, ...]]:
        return with_derived(self.table, self.derived)

    def formula(self, text: str, settings: Settings) -> Formula:
        """The last one is kept, since it holds the target's values."""
        table, recipes = self.result
        reserved = (settings.split, *settings.weight_columns)

        def others(left: Sequence[str]) -> list[str]:
            # A column must not help to predict its own logarithm, nor the other way round.
            related = set(lineage(recipes, left)[0])
            for recipe in recipes:
                related.update([recipe.name] * bool(related.intersection(recipe.sources)))
            taken = {table.named(name) for name in (*related, *reserved) if name}
            return [c.name for c in table.columns if c not in taken and not c.is_blank]

        key = text, settings.categorical, reserved
        if not (found := self._formulas.get(key)):
            try:
                with blaming_bare_names(text, table.names):
                    found = read_formula(text, table, settings.categorical, others)
            except ExpressionError as error:
                raise error.within("the formula", "formula") from None
            self._formulas.clear()
            self._formulas[key] = found
        return found


@dataclass(frozen=True)
class Study:
    table: Table
    settings: Settings = _NOT_GIVEN
    inherited: _Computation | None = field(default=None, compare=False, repr=False)
    """An earlier study's computed columns, which serve if they are this one's too."""

    def __post_init__(self) -> None:
        if self.settings is _NOT_GIVEN and self.table.split:
            object.__setattr__(self, "settings", Settings(split=self.table.split))

    def with_settings(self, **changes: Any) -> "Study":
        return Study(self.table, self.settings.replace(**changes), self._computation)

    def changed(self, **changes: Any) -> "Study":
        """As `Settings.changed`. A change to what a formula stands in for rewrites it."""
        study = self._changed(**changes)
        return study if "uncertainty" in changes else study.following_error_bars(self)

    def following_error_bars(self, before: "Study") -> "Study":
        """Those of an earlier study, propagated to this target, or dropped if it is unrelated."""
        old = before.settings.uncertainty
        moved = before.settings.differences(self.settings) & {"target", "formula", "equation"}
        if old is None or self.settings.uncertainty != old or not moved:
            return self
        try:
            if as_text(before.left_side) == as_text(self.left_side):
                return self
        except InputError:  # the fit will say so
            return self
        old = before.full_table.column(old).name
        measured, sigma = error_bars.measurement(before.left_side, old, before.recipes)
        study = self.with_error_bars(measured, sigma)
        if sigma == old:
            return study
        return Study(self.table, error_bars.without_idle_column(study.settings, old))

    def with_error_bars(self, measured: str | None, sigma: str) -> "Study":
        """Those that `sigma` holds for `measured`, in a new column if the target is computed."""
        target, recipes = self.left_side, self.recipes
        if isinstance(target, Name) and target.name == measured:
            return self.changed(uncertainty=sigma)
        expression = measured and error_bars.propagated(target, measured, sigma, recipes)
        if not expression:
            return self.changed(uncertainty=None)
        if same := [each.name for each in recipes if as_text(each.tree) == expression]:
            return self.changed(uncertainty=same[0])
        name = tidy_name(f"± {as_text(target, str)}")
        while name in self.full_table.by_name:
            name += "′"
        derived = (*self.settings.derived, Derived(name, expression))
        return self.changed(derived=derived, uncertainty=name)

    @property
    def left_side(self) -> Node:
        """What is fitted: the target column, or the expression on the left of the model's text."""
        if formula := self.equation.inputs if self.equation else self.formula:
            return formula.left.inner
        return Name(self.full_table.column(self.settings.target or self.chosen.target or "").name)

    def _changed(self, **changes: Any) -> "Study":
        named = changes.keys() & {"equation", "formula", "target", "features"}
        if (
            self.settings.equation
            and not named
            and changes.get("model") not in (None, EQUATION.name)
        ):
            with suppress(InputError):  # another kind of model takes over the equation's columns
                assert self.equation is not None
                inputs = self.equation.inputs
                changes |= {"target": inputs.left.columns[0], "features": inputs.columns}
        if self.settings.formula is None or "formula" in changes or changes.get("equation"):
            return Study(self.table, self.settings.changed(**changes), self._computation)
        edits = {name: changes.pop(name) for name in FORMULA_FIELDS if name in changes}
        study = self._changed(formula=self.settings.formula, **changes)
        with suppress(ExpressionError):
            for name, value in edits.items():
                assert study.formula is not None
                if value is not None and value != defaults.from_formula(study.formula)[name]:
                    text = _FORMULA_EDITS[name](study.formula, value)
                    study = study._changed(formula=text, **changes)
            return study
        return self._changed(formula=None, **edits, **changes)  # it could not be read

    @property
    def full_table(self) -> Table:
        """The table with the derived columns."""
        return self._computation.result[0]

    @property
    def recipes(self) -> tuple[Recipe, ...]:
        return self._computation.result[1]

    @lazy
    def formula(self) -> Formula | None:
        text = self.settings.formula
        return None if text is None else self._computation.formula(text, self.settings)

    @lazy
    def equation(self) -> Equation | None:
        text = self.settings.equation
        return None if text is None else self._computation.equation(text)

    @lazy
    def _computation(self) -> _Computation:
        known, derived = self.inherited, self.settings.derived
        if known and known.table is self.table and known.derived == derived:
            return known
        return _Computation(self.table, derived)

    @lazy
    def chosen(self) -> Settings:
        """The settings, checked, with the target, features, model and method filled in."""
        settings, formula = self.settings, self.formula
        if self.equation:
            settings = settings.replace(formula=None, model=EQUATION.name, scaling="none")
            formula = self.equation.inputs
        return defaults.choose(self.table, self.full_table, settings, formula)

    @lazy
    def left_out_by_default(self) -> dict[str, str]:
        """Why each unused column is no feature. Empty once the user has chosen the features."""
        if self.settings.features is not None or self.formula or self.equation:
            return {}
        return defaults.left_out(self.table, self.chosen)
