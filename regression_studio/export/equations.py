"""The equation for pasting elsewhere, as text or as LaTeX."""

from regression_studio.explain.equation import (
    SHOWN_DIGITS,
    caveat,
    digits_needed,
    equation_latex,
    equation_text,
)
from regression_studio.study.run import Frame
from regression_studio.text.latex import latex_text


def as_text(frame: Frame) -> str:
    """The equation is one line, which a spreadsheet does not take for a formula."""
    equation = " ".join(equation_text(frame, digits=None).split())
    if equation.startswith(tuple('=+-@"')):  # a paste drops the quotes around a cell's start
        equation = "'" + equation
    return "\n".join(filter(None, [equation, caveat(frame)]))


def safe_digits(frame: Frame) -> int:
    """Enough for someone who predicts from the written equation."""
    return min(max(digits_needed(frame) + 1, SHOWN_DIGITS), 17)


def as_latex(frame: Frame) -> str:
    latex = equation_latex(frame, safe_digits(frame))
    warning = caveat(frame)
    return rf"{latex} \quad {latex_text(f'({warning})')}" if warning else latex
