"""The recipes are scripts that import their neighbours, not a package."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "packaging"))
