"""Regression Studio: fit regression models and see how it is done."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from regression_studio.errors import InputError

if TYPE_CHECKING:
    from regression_studio.api import (
        Comparison,
        Fit,
        Marks,
        Sweep,
        check,
        compare,
        fit,
        read_table,
        sweep,
    )

__version__ = "1.0.0"
__all__ = [
    "Comparison",
    "Fit",
    "InputError",
    "Marks",
    "Sweep",
    "check",
    "compare",
    "fit",
    "read_table",
    "sweep",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that importing one module of the package does not import the rest.
    if name in __all__:
        return globals().setdefault(name, getattr(import_module("regression_studio.api"), name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
