"""A typed equation and its slopes as Python."""

import keyword

from regression_studio.equations.curve import Curve
from regression_studio.errors import InputError
from regression_studio.expressions.writing import as_numpy

_MOST_NODES = 5000
_TAKEN = ("np", "table", "theta", "y", "slopes", "D")


class ScriptCurve:
    """A parameter keeps its name where that is a plain one that the script does not need."""

    def __init__(self, curve: Curve) -> None:
        names = {
            name: name if _is_free(name) else f"_{j}" for j, name in enumerate(curve.parameters)
        }

        def spell(name: str) -> str:
            return names.get(name) or f"table[{name!r}]"

        self.unpacked = f"[{', '.join(names.values())}] = theta"
        self.value = as_numpy(curve.tree, spell)
        self.slopes = []
        for j in range(len(names)):
            if (tree := curve.slope_tree(j, _MOST_NODES)) is None:
                raise InputError("This equation's derivatives are too long to write in a script.")
            self.slopes.append(as_numpy(tree, spell))


def _is_free(name: str) -> bool:
    is_plain = name.isascii() and name.isidentifier() and not name.startswith("_")
    return is_plain and not keyword.iskeyword(name) and name not in _TAKEN
