"""LaTeX as SVG. Nothing here uses Qt, so it can run in a worker."""

from functools import lru_cache

from regression_studio.progress import checkpoint

SIZE = 20
"""The type size of every formula, in the SVG's units. Its baseline is at y = 0."""
INK = b"black"


@lru_cache(maxsize=160)
def typeset(latex: str) -> bytes:
    checkpoint("Typesetting")
    import ziamath

    ziamath.config.svg2 = False  # Qt knows only the older SVG
    ziamath.config.precision = 2
    return str(ziamath.Latex(latex, size=SIZE).svg()).encode()
