"""A table and the settings to fit it with."""

from dataclasses import dataclass
from typing import Any

from regression_studio.data.derived import with_derived
from regression_studio.data.table import Table
from regression_studio.lazy import lazy
from regression_studio.study import defaults
from regression_studio.study.settings import Settings

STUDY_SUFFIX = ".regstudio"
_NOT_GIVEN = Settings()


@dataclass(frozen=True)
class Study:
    table: Table
    settings: Settings = _NOT_GIVEN

    def __post_init__(self) -> None:
        if self.settings is _NOT_GIVEN and self.table.split:
            object.__setattr__(self, "settings", Settings(split=self.table.split))

    def with_settings(self, **changes: Any) -> "Study":
        study = Study(self.table, self.settings.replace(**changes))
        if "full_table" in self.__dict__ and study.settings.derived == self.settings.derived:
            study.__dict__["full_table"] = self.full_table
        return study

    @lazy
    def full_table(self) -> Table:
        """The table with the derived columns."""
        return with_derived(self.table, self.settings.derived)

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
