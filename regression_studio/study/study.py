"""A table and the settings to fit it with."""

from dataclasses import dataclass, field
from typing import Any

from regression_studio.data.derived import Derived, with_derived
from regression_studio.data.table import Table
from regression_studio.lazy import lazy
from regression_studio.study import defaults
from regression_studio.study.settings import Settings

STUDY_SUFFIX = ".regstudio"
_NOT_GIVEN = Settings()


@dataclass(frozen=True, eq=False)
class _Computation:
    table: Table
    recipes: tuple[Derived, ...]

    @lazy
    def result(self) -> Table:
        return with_derived(self.table, self.recipes)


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
        """As `Settings.changed`."""
        return Study(self.table, self.settings.changed(**changes), self._computation)

    @property
    def full_table(self) -> Table:
        """The table with the derived columns."""
        return self._computation.result

    @lazy
    def _computation(self) -> _Computation:
        known, recipes = self.inherited, self.settings.derived
        if known and known.table is self.table and known.recipes == recipes:
            return known
        return _Computation(self.table, recipes)

    @lazy
    def chosen(self) -> Settings:
        """The settings, checked, with the target, features, model and method filled in."""
        return defaults.choose(self.table, self.full_table, self.settings)

    @lazy
    def left_out_by_default(self) -> dict[str, str]:
        """Why each unused column is no feature. Empty once the user has chosen the features."""
        if self.settings.features is not None:
            return {}
        return defaults.left_out(self.table, self.chosen)
