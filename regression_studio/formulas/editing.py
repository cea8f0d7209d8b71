"""Writes a formula with one thing changed. Each function gives the new formula's text."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, combinations

from regression_studio.expressions.parsing import tokens
from regression_studio.expressions.tree import FUNCTIONS, Name
from regression_studio.expressions.writing import as_text, quoted_name
from regression_studio.formulas.atoms import FUNCTION_NAMES, Atom, Shape, term_text
from regression_studio.formulas.formula import Formula

Parts = Sequence[str]
"""A term, as the texts of what it multiplies."""


def written(left: str, terms: Iterable[Parts], intercept: bool = True) -> str:
    """With no term left, the intercept stays."""
    distinct: dict[frozenset[str], str] = {}
    for parts in terms:
        distinct.setdefault(frozenset(parts), ":".join(dict.fromkeys(parts)))
    right = " + ".join(distinct.values())
    return f"{left} ~ {right or 1}{'' if intercept or not right else ' - 1'}"


def _terms(formula: Formula, without: Collection[str] = ()) -> list[Parts]:
    """The terms and the offsets, but for those that use these columns."""
    return [
        [atom.text for atom in term]
        for term in (*formula.terms, *((offset,) for offset in formula.offsets))
        if not any(name in without for atom in term for name in atom.columns)
    ]


def _with_terms(formula: Formula, terms: Iterable[Parts]) -> str:
    return written(formula.left.text, terms, formula.intercept)


def with_target(formula: Formula, column: str) -> str:
    return written(quoted_name(column), _terms(formula, [column]), formula.intercept)


def with_intercept(formula: Formula, intercept: bool) -> str:
    return written(formula.left.text, _terms(formula), intercept)


def with_degree(formula: Formula, degree: int) -> str:
    return _with_terms(formula, _terms(formula.at_degree(degree)))


def with_features(formula: Formula, columns: Sequence[str]) -> str:
    """Every term of a column that is not among these goes, and a new column becomes a term."""
    added = ([quoted_name(name)] for name in columns if name not in formula.columns)
    return _with_terms(formula, [*_terms(formula, set(formula.columns) - set(columns)), *added])


def with_interactions(formula: Formula, wanted: bool) -> str:
    """With the product of every two main effects, or with no product at all."""
    if not wanted:
        return _with_terms(formula, (term for term in _terms(formula) if len(term) == 1))
    alone = [term[0] for term in formula.terms if len(term) == 1]
    pairs = ([a.text, b.text] for a, b in combinations(alone, 2) if a.columns != b.columns)
    return _with_terms(formula, [*_terms(formula), *pairs])


def without_term(formula: Formula, parts: Collection[str]) -> str:
    """`parts` are those of a `TermGroup`."""
    return _with_terms(formula, (term for term in _terms(formula) if set(term) != set(parts)))


def without_power(formula: Formula, polynomial: Atom, power: int) -> str:
    """One power goes from a poly() that is a term by itself."""
    column, degree = as_text(polynomial.inner), polynomial.degree
    base = column if isinstance(polynomial.inner, Name) else f"({column})"
    if power < degree:
        kept = [f"I({base}^{k})" for k in range(2, degree + 1) if k != power]
        kept = [term_text(polynomial.inner)] * (power > 1) + kept
    else:
        kept = [f"poly({column}, {degree - 1})" if degree > 2 else term_text(polynomial.inner)]
    terms = (zip(kept) if [*term] == [polynomial.text] else [term] for term in _terms(formula))
    return _with_terms(formula, chain.from_iterable(terms))


def in_form(column: str, form: str) -> str:
    return form.format(quoted_name(column))


def with_form(formula: Formula, column: str, form: str) -> str:
    """The column enters in another form, also in its products: "log({})", "poly({}, 2)",
    "ns({}, 4)" or "{}". The target can take one too."""
    text = in_form(column, form)
    if formula.left.columns == (column,):
        return written(text, _terms(formula), formula.intercept)
    old = {atom.text for atom in forms_of(formula, column)}
    terms = [[text if part in old else part for part in term] for term in _terms(formula)]
    return _with_terms(formula, terms if old else [*terms, [text]])


def with_product(formula: Formula, first: str, second: str) -> str:
    """Of the two columns in the forms that they have, and each by itself too."""
    a, b = (
        next((atom.text for atom in forms_of(formula, name)), quoted_name(name))
        for name in (first, second)
    )
    return _with_terms(formula, [*_terms(formula), [a], [b], [a, b]])


def forms_of(formula: Formula, column: str) -> list[Atom]:
    return [a for a in formula.atoms if a.columns == (column,) and a.shape is not Shape.OFFSET]


def completions(
    text: str, cursor: int, columns: Iterable[str]
) -> tuple[tuple[int, int], list[str]]:
    """The span of the name being typed at the cursor, and what could replace it, best first."""
    found = tokens(text[:cursor])
    unclosed = next((token for token in found if token.text == "`"), None)
    if unclosed:
        start, typed = unclosed.span[0], text[unclosed.span[1] : cursor]
    elif found and found[-1].span[1] == cursor and found[-1].text[0].isidentifier():
        start, typed = found[-1].span[0], found[-1].text
    else:
        return (cursor, cursor), []
    end = next((t.span[1] for t in tokens(text) if t.span[0] == start and t.text != "`"), cursor)
    typed = typed.casefold()
    names = [name for name in columns if typed in name.casefold()]
    names.sort(key=lambda name: not name.casefold().startswith(typed))
    functions = () if unclosed else (*FUNCTION_NAMES, *FUNCTIONS)
    calls = [f"{name}(" for name in functions if name.casefold().startswith(typed)]
    return (start, end), [*map(quoted_name, names), *calls]
