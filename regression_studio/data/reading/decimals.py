"""Deciding whether a column's decimal mark is the point or the comma."""

from collections.abc import Iterable

from regression_studio.data.reading.raw import Survey


def proven_decimal(survey: Survey) -> str | None:
    """The mark under which more of the column's cells are numbers, if there is one."""
    point, comma = (sum(n for form, n in survey.forms if form.decimals == mark) for mark in ".,")
    if point or comma:
        return "." if point >= comma else ","
    return None


def shared_decimal(surveys: Iterable[Survey]) -> str | None:
    """The mark that the numeric columns of a file prove, if they agree."""
    marks = {proven_decimal(survey) for survey in surveys if survey.kind == "number"} - {None}
    return marks.pop() if len(marks) == 1 else None


def likely_decimal(survey: Survey, shared: str | None, separator: str) -> str | None:
    """The mark of a column that proves none, such as one of 1,234 and 5,678. None if in doubt."""
    marks = {form.mark for form, _ in survey.forms} - {""}
    if not marks:
        return shared or "."
    if len(marks) == 2:
        return shared
    if marks == {"."}:
        if shared == ",":
            # Where commas separate the fields, a few quoted decimal commas prove too little.
            return None if separator == "," else ","
        return "." if shared or separator != ";" or _has_dollars(survey) else None
    if shared == "," and separator != ";" and _straddles_a_thousand(survey):
        return None
    if shared:
        return shared
    if separator == "," or _has_dollars(survey):
        return "."
    if separator == ";":
        return None if _straddles_a_thousand(survey) else ","
    return "." if _straddles_a_thousand(survey) else None


def _has_dollars(survey: Survey) -> bool:
    return any(form.unit in ("$", "£") for form, _ in survey.forms)


def _straddles_a_thousand(survey: Survey) -> bool:
    """852 beside 1,416 suggests thousands, unless 1416 is there too."""
    digits = {form.digits for form, _ in survey.forms}
    return {"999", "9,999"} <= digits and "9999" not in digits
