"""The course's two notations: θ and h, or the newer w, b and f.

Every formula is written once, in θ and h, and is translated here on its way to the reader.
"""

import re
from dataclasses import replace
from typing import Literal

from regression_studio.text.numbers import subscript
from regression_studio.text.worked import Line, T

Letters = Literal["theta", "wb"]
THETA: Letters = "theta"
WB: Letters = "wb"

_UPDATE = r"\theta \leftarrow \theta"
_SLOPE = r"\\nabla\s*(J|\\ell)\(\\theta\)"
# What a solver keeps for each parameter: a gradient, a velocity, a mean square.
_PER_PARAMETER = r"\\hat\{[vs]\}|(?<![a-zA-Z\\])[gvs](?![a-zA-Z])"
_QUOTED = re.compile("(“.*”)", re.DOTALL)  # from the first to the last, since a name may hold one


def parameter_name(index: int, letters: Letters) -> str:
    """Index 0 is the intercept's."""
    if letters == THETA:
        return f"θ{subscript(index)}"
    return f"w{subscript(index)}" if index else "b"


def stacked(top: str, rest: str) -> str:
    return rf"\left[\begin{{array}}{{c}}{top} \\ {rest}\end{{array}}\right]"


def in_words(text: str, letters: Letters, intercept: bool = True) -> str:
    """For the app's own sentences, in which a user's names stand only between “ and ”."""
    if letters == THETA:
        return text
    rules = [
        (r"\bw\b|(?<=Σ)w", "c"),
        (r"\bb\b", "|B|"),
        (r"\bh\b", "f"),
        ("θᵀx", "w·x + b" if intercept else "w·x"),
        ("θ₀", "b"),
        ("θ(?=[₁-₉ⱼ])", "w"),
        ("(?:(?<=[Ee]ach )|(?<=[Ee]very )|(?<=this )|(?<= a ))θ", "parameter"),
        ("θ", "(b, w)" if intercept else "w"),
    ]
    parts = _QUOTED.split(text)
    parts[::2] = [_rewritten(part, rules) for part in parts[::2]]
    return "".join(parts)


def in_lines(lines: list[Line], letters: Letters, intercept: bool) -> list[Line]:
    if letters == THETA:
        return lines
    return [_line(line, intercept) for line in lines]


def in_numpy(source: str, letters: Letters, parameters: str) -> str:
    """For source that holds nothing of the user's."""
    if letters == THETA:
        return source
    return _rewritten(source, [(r"\btheta\b", parameters), (r"\bh\(", "f(")])


def _line(line: Line, intercept: bool) -> Line:
    symbols = [in_latex(piece, intercept) for piece in line.symbols]
    numbers = list(line.numbers)
    move = line.symbols[0].removeprefix(_UPDATE)
    if intercept and move != line.symbols[0] and _goes_entry_by_entry(move):
        symbols = [_update("w", move) + ",", rf"\quad {_update('b', move)},"]
        symbols.append(r"\quad" + stacked("b", "w"))
        numbers[0] = numbers[0].replace("=", r"\leftarrow", 1)
    remark = in_words(line.remark, WB, intercept)
    return replace(line, symbols=tuple(symbols), numbers=tuple(numbers), remark=remark)


def _goes_entry_by_entry(move: str) -> bool:
    """It follows something that each parameter has, and no matrix mixes them."""
    has_matrix = re.search("[A-Z]", re.sub(_SLOPE, "", move))
    return bool(re.search(f"{_SLOPE}|{_PER_PARAMETER}", move)) and not has_matrix


def _update(name: str, move: str) -> str:
    move = re.sub(_PER_PARAMETER, lambda found: f"{found[0]}_{name}", move)
    move = re.sub(_SLOPE, lambda found: rf"\frac{{\partial {found[1]}}}{{\partial {name}}}", move)
    return rf"{name} \leftarrow {name} {move}"


def in_latex(latex: str, intercept: bool) -> str:
    """In w, b and f. Where a formula needs the whole of θ, b is stacked on w."""
    both, score = ("w,b", r"w \cdot x + b") if intercept else ("w", r"w \cdot x")
    theta_x = re.escape(rf"\theta{T} x")
    alone = r"(?<![a-zA-Z\\])%s(?![a-zA-Z])"
    rules = [
        (alone % "w", "c"),  # a row's weight and a batch's size make way
        (alone % "b", "|B|"),
        (r"h_\\theta", f"f_{{{both}}}"),
        (alone % "h", "f"),
        (f"(?<=-){theta_x}", f"({score})"),
        (theta_x, score),
        (r"\(\\theta\)", f"({both})"),
        (r"\\theta_0", " b"),
        (r"\\theta(?=_)", " w"),
        (r"\\theta", stacked("b", "w") if intercept else " w"),
    ]
    return _rewritten(latex, rules)


def _rewritten(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, new in rules:
        text = re.sub(pattern, new.replace("\\", r"\\"), text)
    return text
