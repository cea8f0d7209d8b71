"""What a best fit says of its penalty, its outliers and its noise."""

from collections.abc import Iterator

import numpy as np

from regression_studio.explain.locality import about_locality
from regression_studio.study.run import Run
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted

_UNLIKELY, _OVERDISPERSED = 0.025, 1.2
_STRAY_SHARE, _STRAY_FREEDOM = 2 / 3, range(6, 10_000)

Finding = tuple[str, bool]
"""A sentence, and whether it changes how the answer should be read."""


def findings(run: Run) -> Iterator[Finding]:
    family, design = run.family, run.problem.design
    if not run.at_optimum:
        return
    if run.settings.lasso:
        slopes = run.final.theta.reshape(family.score_count, -1)[:, design.intercept :]
        kept = np.count_nonzero(slopes.any(axis=0))
        yield f"The lasso keeps {kept:,} of {counted(slopes.shape[1], 'term')}.", False
    if family.is_local:
        yield from ((sentence, False) for sentence in about_locality(run))
    if family.delta is not None:
        sizes = abs(run.final.score(design.data.rows) - design.data.y)
        rows = counted(int(np.count_nonzero(sizes > family.delta)), "row")
        yield f"Residuals beyond δ = {number(family.delta)} get less weight: {rows}.", False
    if family.known_dispersion and not family.predicts_class and not run.inference.obstacle:
        yield from _scatter(run)


def _scatter(run: Run) -> Iterator[Finding]:
    """Against the size that the model takes it to have."""
    from scipy.special import chdtrc

    squares, freedom = run.inference.pearson_squares, run.inference.residual_df
    if not freedom:
        return
    ratio, above = squares / freedom, float(chdtrc(freedom, squares))
    figure = f"χ² = {number(squares, 3)} on {freedom:,} degrees of freedom"
    factor = number(ratio**0.5, 2)
    if not run.family.least_squares:
        if above < _UNLIKELY and ratio > _OVERDISPERSED:
            text = (
                f"The counts are overdispersed: they vary {number(ratio, 2)} times as much as a "
                f"{run.family.in_prose} model allows, so its classical standard errors are about "
                f"{factor} times too small. Robust errors allow for that."
            )
            yield text, run.settings.errors == "classical"
    elif above < _UNLIKELY and (stray := _stray_row(run, squares, freedom)):
        row, share = stray
        yield f"{figure}, and row {row + 1:,} alone gives {share:.0%} of it. Check that row.", True
    elif above < _UNLIKELY:
        text = (
            f"{figure}: the points scatter {factor} times as far as their uncertainties say. "
            "Those are too small, or the model has the wrong shape."
        )
        yield text, True
    elif above > 1 - _UNLIKELY:
        yield f"{figure}: the points lie so close that the uncertainties look too large.", False
    else:
        yield f"{figure}: the scatter agrees with the uncertainties.", False


def _stray_row(run: Run, squares: float, freedom: int) -> tuple[int, float] | None:
    """The row of the table that gives most of χ², and its share. Among very few, one always may."""
    data = run.problem.design.data
    if freedom not in _STRAY_FREEDOM or data.weights is None:
        return None
    shares = data.weights * (run.final.predict(data.rows) - data.y) ** 2 / squares
    worst = int(shares.argmax())
    return (
        (int(data.rows.table_rows[worst]), float(shares[worst]))
        if shares[worst] > _STRAY_SHARE
        else None
    )
