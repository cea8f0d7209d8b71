"""Brings a saved study within the limits, so that its table opens whatever else it holds."""

from collections.abc import Callable

from regression_studio.errors import InputError
from regression_studio.expressions.parsing import names_used
from regression_studio.limits import MAX_COMPUTED_COLUMNS, MAX_CONDITIONS
from regression_studio.study.renaming import without_columns
from regression_studio.study.roles import excluded_rows
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study
from regression_studio.text.phrases import counted, first_few, shorten

Tell = Callable[[str], None]


def trimmed(study: Study, tell: Tell) -> Study:
    """`tell` is given a sentence on each thing that is left out."""
    settings = study.settings
    if (count := len(conditions := settings.excluded_where)) > MAX_CONDITIONS:
        settings = settings.replace(excluded_where=conditions[:MAX_CONDITIONS])
        tell(
            f"Of {count:,} conditions that exclude rows, those after the first {MAX_CONDITIONS} "
            "were left out, as that is the limit. The fit may differ from the saved one."
        )
    if len(settings.derived) > MAX_COMPUTED_COLUMNS:
        settings = _with_fewer_columns(settings, tell)
    rows = excluded_rows(settings, study.table.row_count)
    if strays := len(settings.excluded) - len(rows):
        settings = settings.replace(excluded=tuple(rows.tolist()))
        exclusions = counted(strays, "exclusion")
        tell(f"Opening left out {exclusions} of rows that the table does not have.")
    return Study(study.table, _in_range(settings, tell))


def _with_fewer_columns(settings: Settings, tell: Tell) -> Settings:
    """Those that the fit rests on are the last to go."""
    recipes = settings.derived
    needed = {settings.target, settings.split, *settings.weight_columns, *(settings.features or ())}
    texts = filter(
        None, (settings.formula, settings.equation, settings.split, *settings.excluded_where)
    )
    needed.update(name for text in texts for name in names_used(text))
    for recipe in reversed(recipes):
        if recipe.name in needed:
            needed.update(recipe.sources)
    spare = sorted(recipes, key=lambda recipe: recipe.name not in needed)[MAX_COMPUTED_COLUMNS:]
    names = [recipe.name for recipe in spare]
    tell(
        f"Of {len(recipes):,} computed columns, {len(names):,} were left out, as the limit is "
        f"{MAX_COMPUTED_COLUMNS}: {first_few(names, 3)}."
    )
    if needed.intersection(names):
        tell("The saved fit used some of those columns, so this is another fit.")
    return without_columns(settings, set(names))


def _in_range(settings: Settings, tell: Tell) -> Settings:
    sound = Settings()
    for name in Settings.__struct_fields__:
        tried = sound.replace(**{name: getattr(settings, name)})
        try:
            tried.check()
            sound = tried
        except InputError as error:
            reason = shorten(str(error), 120)
            tell(f"The saved setting “{name}” was left out, and has its default. {reason}")
    return sound
