"""The Python API. The command line is a thin layer over it."""

from regression_studio.api.comparing import Comparison, compare
from regression_studio.api.fitting import Fit, fit
from regression_studio.api.inputs import read_table
from regression_studio.api.sweeping import Sweep, sweep

__all__ = ["Comparison", "Fit", "Sweep", "compare", "fit", "read_table", "sweep"]
