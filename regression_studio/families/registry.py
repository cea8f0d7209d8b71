"""The list of families."""

from regression_studio.errors import InputError
from regression_studio.families.family import Family
from regression_studio.families.linear import LINEAR
from regression_studio.families.logistic import LOGISTIC

FAMILIES: dict[str, Family] = {family.name: family for family in (LINEAR, LOGISTIC)}


def family_named(name: str | None) -> Family:
    if name not in FAMILIES:
        raise InputError(f"There is no model “{name}”. Choose from: {', '.join(FAMILIES)}.")
    return FAMILIES[name]
