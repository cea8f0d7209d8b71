"""A numpy script that repeats a fit. Its text is `resources/templates/script.py.j2`."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from regression_studio.data.table import Column
from regression_studio.design.linalg import nonzero, norms
from regression_studio.design.scaling import Scaling
from regression_studio.explain.equation import caveat, letters_for
from regression_studio.explain.locality import query_of
from regression_studio.export.csv_text import csv_blocks
from regression_studio.export.script_curve import ScriptCurve
from regression_studio.export.script_data import ScriptData
from regression_studio.export.templates import render
from regression_studio.families.family import written
from regression_studio.files import AnyPath, atomic_write, check_destination, is_same_file
from regression_studio.study.roles import Role
from regression_studio.study.run import Run
from regression_studio.text.letters import THETA, WB, Letters
from regression_studio.text.numbers import exact
from regression_studio.text.phrases import counted

_MOST_ROWS_INSIDE, _MOST_CELLS_INSIDE = 200, 2000
_WORST_CONDITION = 1e5  # beyond this, rounding reaches the ten digits that are printed
_MOST_TERMS_CHECKED = 300
_POLISHING_STEPS = 3
_LEAPT_STEPS = 12  # the most that the fit to a sample stands in for


def write_script(
    run: Run, path: AnyPath, source: AnyPath | None = None, letters: Letters = THETA
) -> Path | None:
    """Returns the data file that was written beside the script, if the table is large."""
    check_destination(path, source)
    data = ScriptData(run)
    rows, width = len(run.selection.rows), len(data.columns)
    with atomic_write(path) as script:
        if rows <= _MOST_ROWS_INSIDE and rows * width <= _MOST_CELLS_INSIDE:
            script.write(_script_text(run, data, None, letters).encode())
            return None
        beside = _data_path(Path(path), source)
        script.write(_script_text(run, data, beside.name, letters).encode())
        script.flush()  # a full disk must show before the data file is replaced
        with atomic_write(beside) as file:
            file.writelines(csv_blocks(data.columns))
    return beside


def _data_path(script: Path, source: AnyPath | None) -> Path:
    """A free name, or the one that the script being replaced reads."""
    previous = b""
    with suppress(OSError):
        previous = script.read_bytes()
    names = (f"{script.stem}_data{n if n > 1 else ''}.csv" for n in count(1))
    return next(
        path
        for path in map(script.with_name, names)
        if not path.exists()
        or (
            (f"__file__).with_name({path.name!r})".encode() in previous)
            and not is_same_file(path, source)
        )
    )


def _script_text(run: Run, data: ScriptData, data_file: str | None, letters: Letters) -> str:
    problem, design = run.problem, run.problem.design
    scaling = _scaling(run)
    exponents = (
        tuple(dict(term).get(j, 0) for j in range(len(design.variables))) for term in design.terms
    )
    polynomial = design.terms.degree > 1
    letters = letters_for(run, letters)
    has_b = letters == WB and design.intercept
    equation = run.selection.equation
    return render(
        "script_equation.py.j2" if equation else "script.py.j2",
        curve=equation and ScriptCurve(equation.curve),
        **_solver(run, scaling),
        run=run,
        letters=letters,
        apart=has_b and run.method.script_has_b_apart,
        stacked=has_b and not run.method.script_has_b_apart,
        settings=run.settings,
        family=run.family,
        method=run.method,
        mean=written(run.family.notation.mean.numpy, "z"),
        ridge=run.problem.penalty.l2,
        lasso=run.problem.penalty.l1,
        weighted=design.data.weights is not None,
        query=_wrapped(tuple(query_of(run).tolist())) if problem.smoother else None,
        units=_wrapped(tuple(problem.smoother.units.tolist())) if problem.smoother else None,
        offset=design.data.rows.offsets is not None,
        damped=run.settings.damped,
        at_optimum=run.at_optimum,
        intercept=design.intercept,
        caveat=caveat(run.final),
        data=data,
        data_file=data_file,
        rows=[] if data_file else _rows(data.columns),
        left_out=", ".join(_left_out(run)),
        names=_wrapped(run.problem.coefficient_names),
        powers=_wrapped(tuple(exponents)) if polynomial else None,
        scaling=scaling.kind,
        scales_first=polynomial and scaling.scales_columns_first,
        rescaled=scaling is not run.problem.scaling,
    )


def _scaling(run: Run) -> Scaling:
    """The run's own, unless plain numpy would lose digits in it and another gives the same fit."""
    problem = run.problem
    design, scaling = problem.design, problem.scaling
    unique = not problem.penalty and not problem.is_singular
    is_best = scaling.kind != "none" and (design.terms.degree == 1 or scaling.scales_columns_first)
    if (
        (run.method.iterative and not run.method.invariant)
        or not (unique and run.family.has_terms)
        or is_best
        or _is_well_conditioned(scaling)
    ):
        return scaling
    return Scaling(design)


def _is_well_conditioned(scaling: Scaling) -> bool:
    factor = scaling.factor
    if scaling.design.term_count > _MOST_TERMS_CHECKED or not np.isfinite(factor).all():
        return False
    return bool(np.linalg.cond(factor / nonzero(norms(factor))) < _WORST_CONDITION)


def _solver(run: Run, scaling: Scaling) -> dict[str, Any]:
    problem, iterations, first = run.problem, run.last_step, run.frame(0)
    start = None
    if run.method.iterative and (run.settings.start is not None or first.theta.any()):
        start = first.theta if scaling is problem.scaling else scaling.theta(first.estimate)
    if run.method.invariant:
        # Asked for every iteration, a method that has stopped repeats its last point.
        iterations = int(np.flatnonzero(np.diff(run.costs, prepend=-1))[-1])
        if run.at_optimum:
            # Rounding and damping steer a run from afar differently in other coordinates.
            iterations += _POLISHING_STEPS if start is None or problem.family.quadratic else 50
            iterations += _LEAPT_STEPS * bool(problem.search and problem.search.trail.leaps)
    return {
        "iterations": iterations,
        "start": None if start is None else _wrapped(tuple(start.tolist())),
        "rank": problem.rank if problem.is_singular and problem.family.has_terms else None,
    }


def _left_out(run: Run) -> Iterator[str]:
    reasons = {
        Role.VALIDATION: "held out for validation",
        Role.TEST: "held out for testing",
        Role.SKIPPED: "skipped",
        Role.EXCLUDED: "excluded",
    }
    for role, reason in reasons.items():
        if rows := run.selection.count(role):
            yield f"{counted(rows, 'row')} {reason}"


def _rows(columns: list[Column]) -> list[str]:
    """Several short rows share a line."""
    rows = np.column_stack([column.values for column in columns]).tolist()
    return _lines([f"[{', '.join(map(exact, row))}]" for row in rows])


def _wrapped(items: tuple[object, ...]) -> str:
    """A list as Python source, on as many lines as it needs."""
    lines = _lines([repr(item) for item in items])
    if len(lines) == 1 and len(lines[0]) < 76:
        return f"[{lines[0].removesuffix(',')}]"
    return "[\n" + textwrap.indent("\n".join(lines), "    ") + "\n]"


def _lines(items: list[str]) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < 90:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return lines
