"""A typed equation in words and symbols: with its parameters' names, or with their values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.design.rows import Rows
from regression_studio.equations.equation import Equation, sides
from regression_studio.expressions.parsing import checked
from regression_studio.expressions.tree import Apply, Name, Node, Number, names_in, rewritten, walk
from regression_studio.expressions.writing import as_latex, as_text
from regression_studio.problem.equation import EquationProblem
from regression_studio.study.run import Frame, Run
from regression_studio.text.latex import latex_text
from regression_studio.text.phrases import listed, quoted

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi "
    "omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)


def with_values(
    tree: Node, names: Sequence[str], numbers: Floats, digits: int | None = None
) -> Node:
    """With numbers for these names, and a − 2 in place of a + −2."""
    values = dict(zip(names, numbers.tolist(), strict=True))

    def filled(node: Node) -> Node:
        match node:
            case Name(name) if name in values:
                size = abs(values[name])
                number = Number(size if digits is None else float(f"{size:.{digits}g}"))
                return Apply("neg", (number,)) if values[name] < 0 else number
            case Apply("neg", (Apply("neg", (inner,)),)):
                return inner
            case Apply("+" | "-" as sign, (left, right)) if unsigned := _without_minus(right):
                return Apply("-" if sign == "+" else "+", (left, unsigned))
        return node

    return rewritten(tree, filled)


def _without_minus(node: Node) -> Node | None:
    """A product without the minus sign of its first factor, if that has one."""
    products = []
    while isinstance(node, Apply) and node.operation in ("*", "/"):
        products.append(node)
        node = node.operands[0]
    if not isinstance(node, Apply) or node.operation != "neg":
        return None
    node = node.operands[0]
    for product in reversed(products):
        node = replace(product, operands=(node, product.operands[1]))
    return node


def _fitted_sides(equation: Equation, theta: Floats, digits: int | None) -> tuple[Node, Node]:
    right = with_values(equation.right, equation.curve.parameters, theta, digits)
    return equation.inputs.left.inner, right


def fitted_text(equation: Equation, theta: Floats, digits: int | None) -> str:
    """With `digits` None, at full precision and in the language itself."""
    write = as_text if digits is None else _shown
    return " = ".join(map(write, _fitted_sides(equation, theta, digits)))


def worked_example(frame: Frame, equation: Equation, rows: Rows, digits: int) -> str:
    """The right side with the first row's values as well as the parameters'."""
    curve = equation.curve
    numbers = np.r_[frame.theta, rows.values()[0]]
    return _shown(with_values(curve.tree, (*curve.parameters, *curve.columns), numbers, digits))


def _shown(tree: Node) -> str:
    """Names go in last, since they may hold operators of their own."""
    names = names_in(tree)
    text = as_text(tree, lambda name: f"\0{names.index(name)}\0")
    text = re.sub(r"(?<!\de)-", "−", text.replace(" * ", " × "))
    return re.sub("\0(\\d+)\0", lambda found: names[int(found[1])], text)


def fitted_latex(equation: Equation, theta: Floats, digits: int) -> str:
    return _typeset(*_fitted_sides(equation, theta, digits))


def symbol(name: str) -> str | None:
    """tau as τ, V0 as V₀ and t_half with a subscript. None if pdflatex cannot set it."""
    stem, _, index = name.partition("_")
    if not index:
        stem = name.rstrip("0123456789")
        index = name[len(stem) :]
    is_letter = len(stem) == 1 and stem.isascii() and stem.isalpha()
    if not (is_letter or stem in _GREEK.split()) or not (index.isalnum() or not index):
        return latex_text(name)
    letter, below = stem if is_letter else f"\\{stem}", index.isdecimal() and index.isascii()
    if not index:
        return letter
    subscript = index if below else latex_text(index)
    return subscript and f"{letter}_{{{subscript}}}"


def _typeset(*trees: Node) -> str:
    """A name that pdflatex cannot set becomes a symbol, explained in a comment line above."""
    stand_ins: dict[str, str] = {}

    def spell(name: str) -> str:
        return symbol(name) or stand_ins.setdefault(name, f"u_{{{len(stand_ins) + 1}}}")

    written = " = ".join(as_latex(tree, spell) for tree in trees)
    return "".join(f"% {each} is {name!r}\n" for name, each in stand_ins.items()) + written


def typeset_side(tree: Node, names: Sequence[str]) -> str:
    """For the window. One of the `names` that cannot be set is known by its position."""
    return as_latex(tree, lambda name: name and (symbol(name) or f"u_{{{names.index(name) + 1}}}"))


def typeset_pieces(text: str) -> list[str]:
    """The left side and each summand, between which a line may break."""
    left, right = sides(text)
    names, pieces = (*names_in(checked(left)), *names_in(right)), []
    while isinstance(right, Apply) and right.operation in ("+", "-"):
        last = Apply(right.operation, (Name(""), right.operands[1]))
        pieces.append(typeset_side(last, names).replace(" ", r"\,", 2).removeprefix(r"\,"))
        right = right.operands[0]
    return [f"{typeset_side(left, names)} =", typeset_side(right, names), *reversed(pieces)]


def parameter_notes(run: Run, equation: Equation) -> Iterator[tuple[str, bool]]:
    """Sentences, and whether each changes how the answer should be read."""
    names, design = equation.curve.parameters, run.problem.design
    tied = design.independence.null_space != 0
    if run.at_optimum and tied.size:
        alone = tied[:, tied.sum(axis=0) == 1].any(axis=1)
        if idle := [names[j] for j in np.flatnonzero(alone)]:
            yield (
                f"A small change in {listed(idle)} changes no prediction, so it has no error.",
                True,
            )
        if together := [names[j] for j in np.flatnonzero(tied.any(axis=1) & ~alone)]:
            text = (
                f"The data cannot tell {listed(together)} apart: many values fit equally well, so "
                "they have no errors. Replace one of them with a number."
            )
            yield text, True
    if run.at_optimum and isinstance(run.problem, EquationProblem) and not run.problem.is_level:
        text = (
            "J still slopes at the lowest point found. It lies at a corner or an edge of the "
            "equation, or a parameter is running off without limit, so the errors are only rough."
        )
        yield text, True
    yield f"Taken as parameters, since no column has their names: {', '.join(names)}.", False
    powers = (n for n in walk(equation.right) if isinstance(n, Apply) and n.operation == "^")
    if "e" in names and any(as_text(power.operands[0]) == "e" for power in powers):
        yield "“e” is fitted as a parameter. For the exponential, write exp(x) and not e^x.", True
    for name, column in equation.near_misses.items():
        if column not in (*equation.inputs.columns, *equation.inputs.left.columns):
            yield f"{quoted(name)} is fitted as a parameter. The column is {quoted(column)}.", True
