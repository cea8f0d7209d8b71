"""A tree as plain text, LaTeX, numpy source or a spreadsheet formula."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from regression_studio.expressions.parsing import NAME, WORDS, name_nodes
from regression_studio.expressions.tree import (
    BINDING,
    COMPARISONS,
    FUNCTIONS,
    Apply,
    Label,
    Name,
    Node,
    Number,
    fold,
)
from regression_studio.text.latex import latex_text
from regression_studio.text.numbers import exact, latex_number

Spell = Callable[[str], str]
"""How a name is written. The result must stand as an operand without more brackets."""

_WHOLE = 99


class _Notation(NamedTuple):
    number: Callable[[float], str]
    label: Spell
    operators: Mapping[str, str]
    """Templates whose operands are bracketed as their binding requires."""
    call: Callable[[str, Sequence[str]], str]
    """Any other operation, which brings its own brackets."""
    brackets: str = "({})"


def _write(tree: Node, notation: _Notation, spell: Spell) -> str:
    def visit(node: Node, operands: Sequence[tuple[str, int]]) -> tuple[str, int]:
        if isinstance(node, Number):
            written = notation.number(node.value)
            return written, 0 if node.value < 0 or " " in written else _WHOLE
        if isinstance(node, Name):
            return spell(node.name), _WHOLE
        if isinstance(node, Label):
            return notation.label(node.text), _WHOLE
        assert isinstance(node, Apply)
        name = node.operation
        if name not in notation.operators:
            whole = BINDING["^"] if name in ("^", "/") else _WHOLE
            return notation.call(name, [text for text, _ in operands]), whole
        binding = BINDING[name]
        least = (binding + (name == "^" or name in COMPARISONS), binding + 1)
        texts = [
            text if held >= needed else notation.brackets.format(text)
            for (text, held), needed in zip(operands, least, strict=False)
        ]
        if name == "^" and notation is _LATEX:  # a raised exponent needs no brackets
            texts[1] = operands[1][0]
        return notation.operators[name].format(*texts), binding

    return fold(tree, visit)[0]


def quoted_name(name: str) -> str:
    is_ordinary = NAME.fullmatch(name) and name not in WORDS and name != "."
    return name if is_ordinary else "`" + name.replace("`", "``") + "`"


def quoted_label(label: str) -> str:
    return '"' + label.replace('"', '""') + '"'


def _plain_call(name: str, operands: Sequence[str]) -> str:
    return f"{name}({', '.join(operands)})" if operands else name


def _latex_call(name: str, operands: Sequence[str]) -> str:
    special = {
        **{"pi": r"\pi", "/": r"\frac{{{}}}{{{}}}", "sqrt": r"\sqrt{{{}}}"},
        **{"abs": r"\left|{}\right|", "log10": r"\log_{{10}}\left({}\right)"},
    }
    if name in special:
        return special[name].format(*operands)
    return rf"\{'arctan' if name == 'atan' else name}\left({', '.join(operands)}\right)"


def _numpy_call(name: str, operands: Sequence[str]) -> str:
    if name in ("min", "max"):
        return f"np.{name}(np.broadcast_arrays({', '.join(operands)}), axis=0)"
    if name in FUNCTIONS or name == "pi":
        return "np." + _plain_call("arctan" if name == "atan" else name, operands)
    if name in COMPARISONS:
        return f"(1.0 * ({f' {name} '.join(operands)}))"
    return f"(1.0 * np.logical_{_plain_call(name, operands)})"


def _spreadsheet_call(name: str, operands: Sequence[str]) -> str:
    if name == "neg":  # a spreadsheet's minus sign holds more tightly than its power
        return f"(-({operands[0]}))"
    if name in COMPARISONS:
        return f"IF({ {'==': '=', '!=': '<>'}.get(name, name).join(operands) },1,0)"
    call = f"{'LN' if name == 'log' else name.upper()}({','.join(operands)})"
    return f"IF({call},1,0)" if name in BINDING else call


def _spaced(*operators: str) -> dict[str, str]:
    return {each: f"{{}} {each} {{}}" for each in operators}


_TEXT = _Notation(
    exact,
    quoted_label,
    _spaced(*BINDING) | {"^": "{}^{}", ":": "{}:{}", "neg": "-{}", "not": "not {}"},
    _plain_call,
)
_LATEX = _Notation(
    lambda value: latex_number(value, 15),
    lambda label: latex_text(f"“{label}”") or r"\text{?}",
    _spaced("+", "-", "<", ">")
    | {"*": r"{} \cdot {}", "^": "{{{}}}^{{{}}}", "neg": "-{}", "==": "{} = {}"}
    | {"<=": r"{} \leq {}", ">=": r"{} \geq {}", "!=": r"{} \neq {}"}
    | {"and": r"{} \land {}", "or": r"{} \lor {}", "not": r"\neg {}"},
    _latex_call,
    r"\left({}\right)",
)
_NUMPY = _Notation(
    lambda value: repr(float(value)),
    repr,
    _spaced("+", "-", "*", "/") | {"^": "{} ** {}", "neg": "-{}"},
    _numpy_call,
)
_SPREADSHEET = _Notation(
    lambda value: exact(value).upper(),
    quoted_label,
    {each: f"{{}}{each}{{}}" for each in "+-*/^"},
    _spreadsheet_call,
)


def as_text(tree: Node, spell: Spell = quoted_name) -> str:
    return _write(tree, _TEXT, spell)


def as_latex(tree: Node, spell: Spell) -> str:
    return _write(tree, _LATEX, spell)


def as_numpy(tree: Node, spell: Spell) -> str:
    """For rows with no missing value, with numpy imported as np."""
    return _write(tree, _NUMPY, spell)


def as_spreadsheet(tree: Node, spell: Spell) -> str:
    """In brackets, unless it is a name or a function's value."""
    written = _write(tree, _SPREADSHEET, spell)
    is_bare = isinstance(tree, Apply) and tree.operation in _SPREADSHEET.operators
    return f"({written})" if is_bare else written


def renamed(text: str, new: Spell) -> str:
    """The text as it was typed, but for its names."""
    for node in reversed(name_nodes(text)):
        if new(node.name) != node.name:
            text = text[: node.span[0]] + quoted_name(new(node.name)) + text[node.span[1] :]
    return text
