"""Text to tree, refusing with its place whatever is outside the language."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from regression_studio.errors import InputError
from regression_studio.expressions.tree import (
    BINDING,
    COMPARISONS,
    FUNCTIONS,
    Apply,
    Label,
    Name,
    Node,
    Number,
    operands_of,
    walk,
)
from regression_studio.limits import MAX_EXPRESSION_LENGTH, MAX_NESTING
from regression_studio.text.phrases import shorten

_FOREIGN = r"[^\x00-\x9f\s×÷−–≤≥≠·“”‘’\ud800-\udfff]"
NAME = re.compile(rf"(?!\.[0-9])(?:[A-Za-z_.]|{_FOREIGN})(?:[A-Za-z0-9_.]|{_FOREIGN})*")
WORDS = ("and", "or", "not", "pi")

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME.pattern})|(?P<quoted>`(?:[^`]|``)*`)"
    r"""|(?P<label>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|‘[^’]*’)"""
    r"|(?P<symbol>\*\*|%in%|[<>=!]=|\S)"
)
_SPELLINGS = {
    **{"**": "^", "=": "==", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-"},
    **{"≤": "<=", "≥": ">=", "≠": "!="},
}
_IN_WORDS = {"&": "and", "|": "or", "!": "not"}


class ExpressionError(InputError):
    """`span` is the part of the text to blame, as the bounds of a slice."""

    def __init__(
        self, cause: str, span: tuple[int, int], whole: str = "", setting: str | None = None
    ) -> None:
        place = f"character {span[0] + 1:,}"
        message = f"In {whole}, at {place}: {cause}" if whole else f"At {place}: {cause}"
        super().__init__(message, setting=setting)
        self.cause, self.span = cause, span

    def within(self, whole: str, setting: str | None = None) -> "ExpressionError":
        """The same, saying which text it is about."""
        return ExpressionError(self.cause, self.span, whole, setting)


class Token(NamedTuple):
    kind: str
    text: str
    span: tuple[int, int]


def tokens(text: str) -> list[Token]:
    """Any text has them, however wrong it is."""
    return [
        Token("symbol" if found[0] in WORDS else str(found.lastgroup), found[0], found.span())
        for found in _TOKEN.finditer(text)
    ]


@contextmanager
def blaming_bare_names(text: str, columns: Iterable[str]) -> Iterator[None]:
    """A mistake at a column's name that lacks its backticks, as in Force (N), is told as that."""
    try:
        yield
    except ExpressionError as error:
        spans = [token.span for token in tokens(text[:MAX_EXPRESSION_LENGTH])]
        ends = {end for _, end in spans}
        starts = [start for start, _ in spans if start < error.span[1]]
        for name in sorted((n for n in columns if not NAME.fullmatch(n)), key=len, reverse=True):
            for start in starts if name in text else ():
                end = start + len(name)
                if end > error.span[0] and end in ends and text.startswith(name, start):
                    cause = f"Write this column's name in backticks: `{name.replace('`', '``')}`."
                    raise ExpressionError(cause, (start, end)) from None
        raise


def parse(text: str) -> Node:
    return checked(parse_syntax(text))


def parse_syntax(text: str) -> Node:
    """A tree that may call any function and hold ~ and :, for a notation built on this one."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(
            f"This is longer than the limit of {MAX_EXPRESSION_LENGTH:,} characters.",
            (MAX_EXPRESSION_LENGTH, len(text)),
        )
    return _Parser(text).whole()


def name_nodes(text: str) -> list[Name]:
    """The names in an expression or a formula, but for keywords: the df of bs(x, df = 4).

    A text that cannot be read has none.
    """
    try:
        nodes = list(walk(parse_syntax(text)))
    except ExpressionError:
        return []
    calls = (n for n in nodes if isinstance(n, Apply) and n.operation not in (*BINDING, *FUNCTIONS))
    options = {each for call in calls for option in call.operands[1:] for each in walk(option)}
    return [node for node in nodes if isinstance(node, Name) and node not in options]


def names_used(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.name for node in name_nodes(text)))


def checked(tree: Node) -> Node:
    """The tree itself, if it holds only the language's operations, each with proper operands."""
    for node in walk(tree):
        if isinstance(node, Apply) and (cause := _fault(node)):
            raise ExpressionError(cause, node.span)
        operands = operands_of(node)
        compares = isinstance(node, Apply) and node.operation in COMPARISONS
        if not compares or not any(isinstance(each, Name) for each in operands):
            for label in (each for each in (*operands, tree) if isinstance(each, Label)):
                raise ExpressionError(
                    "A label in quotes can only be compared with a column. "
                    "A column's name goes in backticks: `like this`.",
                    label.span,
                )
    return tree


def _fault(node: Apply) -> str | None:
    name, count = node.operation, len(node.operands)
    if name in ("~", ":", "%in%"):
        return f"“{name}” cannot be used in arithmetic."
    if name in BINDING or name == "pi":
        return None
    if name not in FUNCTIONS:
        close = ["log"] if name == "ln" else get_close_matches(name.lower(), FUNCTIONS, 1, 0.7)
        known = ", ".join(FUNCTIONS)
        hint = f"Did you mean “{close[0]}”?" if close else f"The functions are: {known}."
        return f"There is no function “{shorten(name, 40)}” here. {hint}"
    if FUNCTIONS[name].nin == 1:
        return None if count == 1 else f"“{name}” takes one value, not {count}."
    return None if count > 1 else f"“{name}” takes two or more values, and compares them by row."


class _Parser:
    def __init__(self, text: str) -> None:
        end = Token("end", "", (len(text), len(text)))
        self._ahead = [end, *reversed(tokens(text))]
        self._last = end

    def whole(self) -> Node:
        tree = self._expression(0, 0)
        if self._ahead[-1].kind != "end":
            raise self._unexpected("An operator such as + or * is missing before “{text}”.")
        return tree

    def _take(self) -> Token:
        self._last = self._ahead.pop()
        return self._last

    def _symbol(self) -> str:
        kind, text, _ = self._ahead[-1]
        return _SPELLINGS.get(text, text) if kind == "symbol" else ""

    def _since(self, start: int) -> tuple[int, int]:
        return start, self._last.span[1]

    def _expression(self, above: int, depth: int) -> Node:
        """As far as the operators hold more tightly than `above`."""
        start = self._ahead[-1].span[0]
        left, compared = self._operand(depth), False
        while (symbol := self._symbol()) != "not" and BINDING.get(symbol, 0) > above:
            operator = self._take()
            if compared and symbol in COMPARISONS:
                raise ExpressionError(
                    "Comparisons cannot be chained. Join them with “and”.", operator.span
                )
            compared = symbol in COMPARISONS
            is_power = symbol == "^"  # which alone groups to the right
            right = self._expression(BINDING[symbol] - is_power, depth + is_power)
            left = Apply(symbol, (left, right), span=self._since(start))
        return left

    def _operand(self, depth: int) -> Node:
        symbol, (kind, text, span) = self._symbol(), self._ahead[-1]
        if depth > MAX_NESTING:
            raise ExpressionError(f"This is nested more than {MAX_NESTING} levels deep.", span)
        if kind == "end" or symbol not in ("", "(", "-", "+", "not", "pi"):
            raise self._unexpected("A name or a number is missing before “{text}”.")
        self._take()
        if symbol == "(":
            inner = self._expression(0, depth + 1)
            self._close(span)
            return inner
        if symbol == "pi":
            return Apply("pi", span=span)
        if symbol:
            operation = "not" if symbol == "not" else "neg"
            inner = self._expression(BINDING[operation], depth + 1)
            signed = Apply(operation, (inner,), span=self._since(span[0]))
            return inner if symbol == "+" else signed
        if kind == "number":
            if math.isinf(float(text)):
                raise ExpressionError("This number is too large.", span)
            return Number(float(text), span=span)
        if kind == "name":
            is_call = self._symbol() == "(" and text != "neg"
            return self._call(text, span[0], depth + 1) if is_call else Name(text, span=span)
        inside = text[1:-1].replace(text[-1] * 2, text[-1])
        return Label(inside, span=span) if kind == "label" else Name(inside, span=span)

    def _call(self, function: str, start: int, depth: int) -> Node:
        opening = self._take()
        operands = [self._expression(0, depth)]
        while self._symbol() == ",":
            self._take()
            operands.append(self._expression(0, depth))
        self._close(opening.span)
        return Apply(function, tuple(operands), span=self._since(start))

    def _close(self, opening: tuple[int, int]) -> None:
        if self._ahead[-1].kind == "end":
            raise ExpressionError("This bracket is never closed.", opening)
        if self._symbol() != ")":
            raise self._unexpected("An operator such as + or * is missing before “{text}”.")
        self._take()

    def _unexpected(self, usual: str) -> ExpressionError:
        symbol, (kind, text, span) = self._symbol(), self._ahead[-1]
        if kind == "end":
            return ExpressionError("A name or a number is missing at the end.", span)
        if symbol in _IN_WORDS:
            cause = f"“{text}” is not part of the language. In a condition, write “{{word}}”."
        elif symbol in tuple("`\"'“‘"):
            cause = "This quotation mark is never closed."
        elif symbol == ",":
            cause = "A comma only separates a function's values. Decimals take a point: 1.5."
        elif symbol == ")" and self._last.text not in (*BINDING, *_SPELLINGS, "(", ","):
            cause = "This bracket was never opened."
        elif symbol and symbol not in (*BINDING, "(", ")", "pi"):
            text = text if text.isprintable() else ascii(text)[1:-1]
            cause = "“{text}” is not part of the language. A name that holds it needs backticks."
        elif kind == self._last.kind == "name":
            cause = usual + " A name with spaces goes in backticks: `like this`."
        else:
            cause = usual
        word = _IN_WORDS.get(symbol)
        return ExpressionError(cause.format(text=shorten(text, 40), word=word), span)
