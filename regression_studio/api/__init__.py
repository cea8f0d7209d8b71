"""The Python API. The command line is a thin layer over it."""

from regression_studio.api.checking import Marks, check
from regression_studio.api.comparing import Comparison, compare
from regression_studio.api.fitting import Fit, fit
from regression_studio.api.inputs import read_table
from regression_studio.api.sweeping import Sweep, sweep

__all__ = ["Comparison", "Fit", "Marks", "Sweep", "check", "compare", "fit", "read_table", "sweep"]
