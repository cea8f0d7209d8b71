"""The Python API. The command line is a thin layer over it."""

from regression_studio.api.fitting import Fit, fit
from regression_studio.api.inputs import read_table

__all__ = ["Fit", "fit", "read_table"]
