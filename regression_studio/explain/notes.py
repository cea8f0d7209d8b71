"""What a run skipped, assumed or found, beyond its verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.collinearity import Dependency, summands
from regression_studio.data.levels import distinct_values, label_of
from regression_studio.design.terms import degree_of
from regression_studio.explain.equation import (
    SHOWN_DIGITS,
    UNWRITABLE,
    digits_needed,
    term_text,
    weighted_sum,
)
from regression_studio.explain.findings import findings
from regression_studio.explain.typed_equation import parameter_notes
from regression_studio.explain.unusual_settings import idle_model_settings
from regression_studio.explain.verdict import ADD_RIDGE, Fix
from regression_studio.formulas.editing import without_term
from regression_studio.study.roles import Role
from regression_studio.study.run import Run
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted, listed, quoted

_MOST_TERMS_WRITTEN = 8
_MOST_ROWS_NAMED = 3


@dataclass(frozen=True)
class Note:
    text: str
    fixes: tuple[Fix, ...] = ()
    important: bool = False
    """It changes how the answer should be read."""


def notes(run: Run) -> list[Note]:
    """Findings first, then what was left out. The table's own notes are not among them."""
    if equation := run.selection.equation:
        own = [Note(text, (), important) for text, important in parameter_notes(run, equation)]
    else:
        kinds = _idle_powers, _singularity, _near_dependence, _sensitivity, _target
        own = [note for kind in kinds for note in kind(run)]
    return [
        *own,
        *(Note(text, (), important) for text, important in findings(run)),
        *map(Note, idle_model_settings(run)),
        *_selection(run),
    ]


def left_out_sentence(reasons: dict[str, str]) -> str | None:
    """From `Study.left_out_by_default`."""
    groups: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        groups.setdefault(reason, []).append(name)
    parts = [f"{listed(names)} ({reason})" for reason, names in groups.items()]
    return f"Not used as features by default: {'; '.join(parts)}." if parts else None


def _idle_powers(run: Run) -> Iterator[Note]:
    for power in run.study.formula.idle_powers if run.study.formula else ():
        text = f"In a formula, {power} crosses a term with itself, which adds nothing."
        yield Note(f"{text} For the power, write I({power}).", important=True)


def _relation(run: Run, dependency: Dependency, sign: str, digits: int) -> str:
    design = run.problem.design
    terms = design.terms
    parts = [(weight, term_text(design, terms[k])) for k, weight in dependency.others]
    parts.sort(key=lambda part: not part[1])
    right = weighted_sum(parts[:_MOST_TERMS_WRITTEN], lambda v: number(v, digits))
    right += " + …" if len(parts) > _MOST_TERMS_WRITTEN else ""
    return f"{term_text(design, terms[dependency.term])} {sign} {right}"


def _removal(run: Run, dependency: Dependency) -> tuple[Fix, ...]:
    design = run.problem.design
    term = design.terms[dependency.term]
    if formula := run.study.formula:
        groups = (g for g in run.selection.groups(run.settings) if dependency.term in g.places)
        return tuple(
            Fix(f"Drop {quoted(group.name)}", {"formula": without_term(formula, group.parts)})
            for group in groups
        )
    if (degree := degree_of(term)) > 1:
        return (Fix(f"Use degree {degree - 1}", {"degree": degree - 1}),)
    column = design.variables[term[0][0]].column
    others = tuple(name for name in run.settings.features or () if name != column)
    return (Fix(f"Drop {quoted(column)}", {"features": others}),) if others else ()


def _singularity(run: Run) -> Iterator[Note]:
    problem = run.problem
    count, rank = problem.design.term_count, problem.rank
    if rank == count:
        return
    dependencies = run.collinearity.exact
    if dependencies:
        # Once a feature is dependent its powers are too, which is not worth saying.
        degrees = [degree_of(problem.design.terms[each.term]) for each in dependencies]
        dependencies = [d for d, k in zip(dependencies, degrees, strict=True) if k == degrees[0]]
        cause = "; ".join(_relation(run, each, "=", SHOWN_DIGITS) for each in dependencies)
    elif rank == problem.row_count:
        cause = f"there are more terms than the {problem.row_count:,} rows"
    else:
        cause = "some terms are, to within rounding, combinations of the others"
    text = f"XᵀX is singular (rank {rank:,} for {count:,} terms) because {cause}. "
    fixes = _removal(run, dependencies[0]) if dependencies else ()
    if problem.penalty.l2:
        yield Note(text + "Ridge makes the best fit unique all the same.", fixes)
    elif problem.penalty:
        yield Note(text + "The lasso may choose among them arbitrarily.", (*fixes, ADD_RIDGE))
    elif problem.separation:
        yield Note(text.strip(), fixes, important=True)
    else:
        plain_descent = not run.method.adaptive and run.settings.start is None
        chosen = run.at_optimum and (plain_descent or not run.method.uses_alpha)
        text += "Many θ fit equally well" + ("; this is the one of least norm." if chosen else ".")
        yield Note(text, (*fixes, ADD_RIDGE), important=True)


def _near_dependence(run: Run) -> Iterator[Note]:
    for dependency in run.collinearity.near:
        text = (
            f"Nearly dependent: {_relation(run, dependency, '≈', 3)}. Predictions hold, but the "
            "data can barely tell these coefficients apart."
        )
        ridge = () if run.problem.penalty else (ADD_RIDGE,)
        yield Note(text, (*_removal(run, dependency), *ridge), important=True)


def _sensitivity(run: Run) -> Iterator[Note]:
    if not run.at_optimum:
        return
    final = run.final
    if not np.isfinite(final.coefficients).all():
        yield Note(f"{UNWRITABLE} Predictions are not affected.", important=True)
    elif (needed := digits_needed(final)) > 16:
        yield Note(
            "The equation in original units is too sensitive to copy, even at full precision: its "
            "terms are huge and cancel. Predictions made here do not use it, and are accurate.",
            important=True,
        )
    elif needed > SHOWN_DIGITS:
        yield Note(
            f"The equation in original units is too sensitive to copy at {SHOWN_DIGITS} digits: "
            f"its terms are large and cancel. Copy it at {needed} digits or more."
        )


def _target(run: Run) -> Iterator[Note]:
    selection, name = run.selection, quoted(run.selection.target.name)
    if selection.classes:
        return
    y, rows = selection.target.values, selection.rows.table_rows
    if run.study.settings.model is None and len(rows) > 3 and len(set(y[rows[:16]])) <= 2:
        found = distinct_values(selection.target, y[rows])
        if len(found) == 2:
            low, high = (label_of(selection.target, value) for value in found)
            yield Note(
                f"{name} is always {low} or {high}. If those stand for two classes, use the "
                "logistic model.",
                (Fix("Use the logistic model", {"model": "logistic"}),),
            )
    numbers = [column for column in selection.features if column.name not in selection.levels]
    if parts := summands(y, [column.values for column in numbers], rows):
        signed = [(sign, quoted(numbers[k].name)) for k, sign in parts.items()]
        total = weighted_sum(signed, lambda _: "", times="")
        dropped = [numbers[k].name for k in parts]
        others = tuple(each for each in run.settings.features or () if each not in dropped)
        yield Note(
            f"{name} is exactly {total} in every row, so the fit only finds that sum again.",
            (Fix(f"Drop {listed(dropped)}", {"features": others}),)
            if others and not run.study.formula
            else (),
            important=True,
        )


def _selection(run: Run) -> Iterator[Note]:
    selection = run.selection
    for name, value in selection.constants.items():
        shown = quoted(value) if isinstance(value, str) else number(value, 10)
        yield Note(f"{quoted(name)} is constant ({shown} in every row), so it is left out.")
    blank_rows = run.study.table.blank_rows
    if skipped := selection.rows_skipped - selection.unseen_rows:
        names = filter(None, [run.settings.split, *run.settings.weight_columns])
        split = map(run.study.full_table.column, names)
        used = selection.target, *selection.features, *split
        gappy = [column.name for column in used if column.gap_count > len(blank_rows)]
        yield Note(f"Skipped {counted(skipped, 'row')} with a missing value in {listed(gappy)}.")
    if selection.unseen_rows:
        rows = counted(selection.unseen_rows, "held-out row")
        yield Note(f"Skipped {rows} with a level that no training row has.")
    if (excluded := selection.count(Role.EXCLUDED)) > _MOST_ROWS_NAMED:
        yield Note(f"{counted(excluded, 'row')} excluded from the fit.")
    elif excluded:
        which = ", ".join(
            f"row {k + 1:,}" for k in np.flatnonzero(selection.roles == Role.EXCLUDED)
        )
        yield Note(f"{counted(excluded, 'row')} excluded from the fit: {which}.")
    for part, data in selection.held_out.items():
        yield Note(f"{counted(len(data), 'row')} held out for {part.replace('test', 'testing')}.")
    target = quoted(selection.target.name)
    if selection.positive_class is not None and selection.classes != ("0", "1"):
        yield Note(f"The positive class of {target} is {quoted(selection.positive_class)}.")
    for first in run.family.score_names[:1]:
        yield Note(f"The classes of {target} are measured against {quoted(first)}.")
    whole = {variable.column for variable in selection.variables if variable.is_baseline}
    baselines = [
        (quoted(name), quoted(levels[0]))
        for name, levels in selection.levels.items()
        if len(levels) > 1 and name not in whole
    ]
    if len(baselines) == 1:
        name, level = baselines[0]
        yield Note(f"The levels of {name} are measured against {level}.")
    elif baselines:
        pairs = ", ".join(f"{level} in {name}" for name, level in baselines)
        yield Note(f"Levels are measured against {pairs}.")
