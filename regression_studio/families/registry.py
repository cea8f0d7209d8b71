"""The list of families."""

from regression_studio.errors import InputError
from regression_studio.families.equation import EQUATION
from regression_studio.families.family import Family
from regression_studio.families.huber import HUBER
from regression_studio.families.linear import LINEAR
from regression_studio.families.local import LOCAL
from regression_studio.families.logistic import LOGISTIC
from regression_studio.families.poisson import POISSON
from regression_studio.families.softmax import SOFTMAX

FAMILIES: dict[str, Family] = {
    family.name: family for family in (LINEAR, LOGISTIC, SOFTMAX, POISSON, HUBER, LOCAL)
}


def family_named(name: str | None) -> Family:
    if name == EQUATION.name:  # it is not offered beside the others, since it needs its text
        return EQUATION
    if name not in FAMILIES:
        raise InputError(f"There is no model “{name}”. Choose from: {', '.join(FAMILIES)}.")
    return FAMILIES[name]
