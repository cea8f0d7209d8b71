"""Proves that a cost has no minimum, by a direction along which no row's loss rises and some fall.

`signs` gives, per row, the way in which its score may move for that, or 0 if it may not.
"""

from dataclasses import dataclass

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.design.basis import Estimate
from regression_studio.design.design import Design
from regression_studio.design.linalg import without_noise
from regression_studio.progress import checkpoint

_TASK = "Checking whether a minimum exists"
_ROUNDING = 1e-12
_AT_REST = 0.01
_MOST_ROUNDS = 3


@dataclass(frozen=True)
class Separation:
    complete: bool
    """A boundary is known that leaves no row on it."""
    columns: tuple[str, ...] = ()
    """The columns that each separate the rows alone."""
    classes: tuple[int, ...] = ()
    """Where each class has a score: the places of those that can be split off."""


def by_one_column(design: Design, signs: Floats) -> Separation | None:
    rising, falling = signs >= 0, signs <= 0
    if not (rising.any() and falling.any()):
        return None
    found: dict[str, bool] = {}
    for j in design.terms.linear:
        checkpoint(_TASK, j / len(design.variables))
        variable, values = design.variables[j], design.data.rows.variable(j)
        ones, zeros = values[rising], values[falling]
        for below, above in ((zeros.max(), ones.min()), (ones.max(), zeros.min())):
            can_cut = design.intercept or below <= 0 <= above
            if below <= above and can_cut and variable.value_count > 1:
                complete = below < above if design.intercept else below < 0 < above
                found[variable.column] = found.get(variable.column, False) or bool(complete)
    for column in _columns_with_a_pure_baseline(design, signs):
        found.setdefault(column, False)
    if not found:
        return None
    complete = any(found.values())
    return Separation(complete, tuple(name for name, full in found.items() if full == complete))


def _columns_with_a_pure_baseline(design: Design, signs: Floats) -> list[str]:
    """The baseline level has no indicator of its own, but separates like any other."""
    in_other_levels: dict[str, Floats] = {}
    for j in design.terms.linear if design.intercept else ():
        variable = design.variables[j]
        if variable.level is not None:
            so_far = in_other_levels.get(variable.column, 0.0)
            in_other_levels[variable.column] = so_far + design.data.rows.variable(j)
    baselines = {name: signs[other == 0] for name, other in in_other_levels.items()}
    return [name for name, own in baselines.items() if own.any() and not np.ptp(own)]


def by_direction(
    design: Design, signs: Floats, before: Estimate, after: Estimate
) -> Separation | None:
    """From two successive Newton steps, which come to lead along such a direction if there is one.

    The rows that have come to rest must lie on the boundary. So the direction is replaced by one
    that leaves them exactly where they are, judged on a basis of their own, where no far row can
    make their scores look like 0.
    """
    step = Estimate(after.basis, after.beta - before.on(after.basis).beta)
    if any((signs * _clear_scores(design, each, _ROUNDING) > 0).all() for each in (after, step)):
        return Separation(True)
    at_rest = (abs(step.moves(design.data.rows)) < _AT_REST) | (signs == 0)
    return Separation(False) if _spares(design, signs, at_rest, (step, after)) else None


def _spares(design: Design, signs: Floats, resting: Bools, guesses: tuple[Estimate, ...]) -> bool:
    """Whether a direction near a guess separates, with the resting rows on its boundary."""
    for _ in range(_MOST_ROUNDS):
        if not resting.any() or resting.all():
            return False
        boundary = Design.build(design.terms, design.data.subset(np.flatnonzero(resting)))
        independence = boundary.independence
        if independence.rank >= design.independence.rank:
            return False
        free = np.setdiff1d(np.arange(design.term_count), independence.triangle.kept)
        for guess in guesses:
            beta = independence.null_space @ guess.on(boundary.basis).beta[free]
            margins = signs * _clear_scores(
                design, Estimate(boundary.basis, beta), independence.noise
            )
            if (margins[~resting] > 0).all():
                return True
            if (margins[~resting] >= 0).all():
                resting = resting | (margins == 0)  # these are on the boundary too, if anywhere
                break
        else:
            return False
    return False


def _clear_scores(design: Design, estimate: Estimate, noise: float) -> Floats:
    """Each row's score, or 0 where rounding could have made it."""
    blocks = estimate.basis.blocks(design.data.rows, _TASK)
    beta = estimate.beta
    return np.concatenate([without_noise(b @ beta, abs(b) @ abs(beta), noise) for _, b in blocks])
