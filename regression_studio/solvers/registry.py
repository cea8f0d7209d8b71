"""The list of methods."""

from regression_studio.errors import InputError
from regression_studio.families.family import Family
from regression_studio.solvers.adam import ADAM
from regression_studio.solvers.coordinate_descent import COORDINATE_DESCENT
from regression_studio.solvers.gradient_descent import GRADIENT_DESCENT
from regression_studio.solvers.levenberg_marquardt import LEVENBERG_MARQUARDT
from regression_studio.solvers.method import Method
from regression_studio.solvers.momentum import MOMENTUM
from regression_studio.solvers.newton import NEWTON
from regression_studio.solvers.normal_equation import NORMAL_EQUATION
from regression_studio.solvers.stochastic import STOCHASTIC_DESCENT

METHODS = {
    method.name: method
    for method in (
        NORMAL_EQUATION,
        NEWTON,
        COORDINATE_DESCENT,
        GRADIENT_DESCENT,
        STOCHASTIC_DESCENT,
        MOMENTUM,
        ADAM,
        LEVENBERG_MARQUARDT,
    )
}


def method_named(name: str | None) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method “{name}”. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def exact_method(family: Family, l1: float = 0.0) -> Method:
    """The first that can fit this family, which goes straight to the minimum."""
    if not family.has_terms:
        return LEVENBERG_MARQUARDT
    return next(method for method in METHODS.values() if not method.refusal(family, l1))
