"""Text, numbers, vectors and matrices as LaTeX, with the middle of large ones left out."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from regression_studio.arrays import Floats
from regression_studio.text.numbers import latex_number

DIGITS = 5
_MOST_WHOLE = 6
_LEADING = 3

# What pdflatex can set with amsmath alone, in its default fonts.
_PLAIN = re.compile(r"(?![ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ])[ -~À-ſ£§¡¿–—‘’“”€¥¢‰©®™]")
_IN_TEXT = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    **dict(zip("ĐđÐðĦħıŦŧ«»„‚‐‑", "DdDdHhiTt“”“‘--", strict=True)),
    **{"Þ": "Th", "þ": "th"},
}
_COMMANDS = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho ςvarsigma σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi "
    "ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ∆Delta ×times ÷div ±pm ∓mp ·cdot ⋅cdot •bullet ≤leq ≥geq "
    "≠neq ≈approx ∼sim ∝propto ∞infty √surd ∂partial ∇nabla ∑Sigma →rightarrow ←leftarrow "
    "↑uparrow ↓downarrow ↔leftrightarrow ¬neg †dagger"
)
_IN_MATHS = {
    **{entry[0]: "\\" + entry[1:] for entry in _COMMANDS.split()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο−⁄∕<>|", "ABEZHIKMNOPTXo-//<>|", strict=True)),
    **{"°": r"{}^\circ", "′": r"{}^\prime"},
}
_SCRIPTS = {"<sub>": "_", "<super>": "^"}


def latex_text(text: str) -> str | None:
    """Text inside a formula, or None if pdflatex has no letters for it, as for Chinese."""
    written = ""
    for script, run in groupby(unicodedata.normalize("NFC", " ".join(text.split())), _script):
        letters = "".join(map(_simplified, run))
        if not all(map(_can_set, letters)):
            return None
        body = "".join(
            "".join(f"{{{_IN_MATHS[c]}}}" for c in part)
            if is_maths
            else r"\text{" + "".join(_IN_TEXT.get(c, c) for c in part) + "}"
            for is_maths, part in groupby(letters, _IN_MATHS.__contains__)
        )
        written += f"{{}}{script}{{{body}}}" if script else body
    return written


def _script(character: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _can_set(character: str) -> bool:
    return character in _IN_MATHS or character in _IN_TEXT or bool(_PLAIN.match(character))


def _simplified(character: str) -> str:
    """₂ as 2, ℃ as °C, and a letter without an accent that the fonts lack."""
    if _can_set(character) and not _script(character):
        return character
    parts = unicodedata.normalize("NFKD", character)
    return "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))


def kept(count: int) -> list[int]:
    """Which of so many lines or columns are written out."""
    return list(range(count)) if count <= _MOST_WHOLE else [*range(_LEADING), count - 1]


def scalar(value: float, digits: int = DIGITS) -> str:
    # In braces, a minus is a sign and is not spaced as a subtraction.
    return f"{{{latex_number(float(value), digits)}}}"


def vector(values: Floats) -> str:
    return column(values[kept(len(values))], len(values))


def column(values: Floats, count: int) -> str:
    """From the `kept` entries of a vector of `count`."""
    return matrix(values[:, None], count, 1, DIGITS)


def matrix(values: Floats, lines: int, columns: int, digits: int = 4) -> str:
    """From the `kept` entries of a matrix of this shape."""
    cells = [_elided([scalar(v, digits) for v in line], columns, r"\cdots") for line in values]
    dots = _elided([r"\vdots"] * values.shape[1], columns, r"\ddots")
    body = r" \\ ".join(_elided([r" & \; ".join(line) for line in cells], lines, " & ".join(dots)))
    return rf"\left[\begin{{array}}{{{'r' * len(dots)}}}{body}\end{{array}}\right]"


def _elided(entries: Sequence[str], count: int, dots: str) -> list[str]:
    return list(entries) if len(entries) == count else [*entries[:-1], dots, entries[-1]]
