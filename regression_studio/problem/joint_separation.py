"""Proves that a cost with a score for each class has no minimum, and names the classes at fault.

The proof is a direction that lowers no margin and raises some. A row has a margin over each other
class: its own class's score less that one's.
"""

from itertools import combinations

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.design.basis import Basis, Estimate, good_basis
from regression_studio.design.design import Design
from regression_studio.design.linalg import nonzero, norms, triangular_factor, without_noise
from regression_studio.problem.separation import Separation, by_one_column
from regression_studio.progress import checkpoint

_TASK = "Checking whether a minimum exists"
_ROUNDING, _ALIKE = 1e-12, 1e-10
_AT_REST = 0.01


def class_by_one_column(design: Design, count: int) -> Separation | None:
    y = design.data.y
    found = {k: each for k in range(count) if (each := by_one_column(design, 2.0 * (y == k) - 1))}
    if not found:
        return None
    complete = any(each.complete for each in found.values())
    found = {k: each for k, each in found.items() if each.complete == complete}
    columns = dict.fromkeys(name for each in found.values() for name in each.columns)
    return Separation(complete, tuple(columns), tuple(found))


def class_by_direction(design: Design, before: Estimate, after: Estimate) -> Separation | None:
    """From two successive Newton steps, which come to lead along such a direction if there is one.

    The margins that have come to rest must stay as they are, so a guess is first moved to the
    nearest direction that leaves them so. Only the check of every margin counts as proof.
    """
    data = design.data
    step = Estimate(after.basis, after.beta - before.on(after.basis).beta)
    if found := _checked(design, after) or _checked(design, step):
        return found
    moves, own = step.moves(data.rows), data.y == np.arange(len(step.parts))[:, None]
    resting = (abs((moves * own).sum(axis=0) - moves) < _AT_REST) & ~own
    if not resting.any() or (resting | own).all():
        return None
    # On a basis of the resting rows' own, no far row can make their margins look like 0.
    basis = good_basis(design.terms, data.rows.subset(np.flatnonzero(resting.any(axis=0))))
    free, units = _free_directions(design, basis, resting)
    for guess in (step, after) if len(free) else ():
        nearest = free @ (guess.on(basis).beta.reshape(len(own), -1) * units).ravel() @ free
        direction = _snapped(nearest.reshape(len(own), -1)) / units
        if found := _checked(design, Estimate(basis, direction.ravel())):
            return found
    return None


def _free_directions(design: Design, basis: Basis, resting: Bools) -> tuple[Floats, Floats]:
    """Orthonormal rows that span what moves no resting margin; and the terms' units in them."""
    data, count, width = design.data, len(resting), design.term_count
    pairs: dict[tuple[int, int], Floats] = {}
    for a, b in combinations(range(count), 2):
        checkpoint(_TASK)
        rows = np.flatnonzero((resting[a] & (data.y == b)) | (resting[b] & (data.y == a)))
        for _, block in basis.blocks(data.rows.subset(rows), _TASK):
            pairs[a, b] = triangular_factor(np.vstack([pairs.get((a, b), block[:0]), block]))
    units, classes = nonzero(norms(np.vstack(list(pairs.values())))), np.eye(count)
    factor: Floats = np.zeros((count * width, count * width))
    for first in range(count - 1):
        more = [
            np.kron(classes[a] - classes[b], each / units)
            for (a, b), each in pairs.items()
            if a == first
        ]
        factor = triangular_factor(np.vstack([factor, *more]))
    _, sizes, directions = np.linalg.svd(factor)
    return directions[sizes <= _ROUNDING * sizes[0]], units


def _snapped(direction: Floats) -> Floats:
    """Classes whose values for a term differ only by rounding get the very same one."""
    alike = abs(direction[:, None] - direction) <= _ALIKE * abs(direction).max()
    return np.take_along_axis(direction, alike.argmax(axis=0), axis=0)


def _checked(design: Design, direction: Estimate) -> Separation | None:
    data, beta = design.data, direction.beta.reshape(-1, design.term_count)
    # For each two classes: whether any margin between them rises, and whether any does not.
    rises, rests = np.zeros((2, len(beta), len(beta)), bool)
    level = np.zeros((len(beta), len(data)), bool)
    for which, block in direction.basis.blocks(data.rows, _TASK):
        for k, own in enumerate(beta):
            rows = np.flatnonzero(data.y[which] == k)
            x, ahead = block[rows], (own - beta).T
            margins = without_noise(x @ ahead, abs(x) @ abs(ahead), _ROUNDING)
            if not (margins >= 0).all():
                return None
            level[:, which.start + rows] = (margins == 0).T
            rises[k] |= (margins > 0).any(axis=0)
            rests[k] |= (margins == 0).any(axis=0)
    if not rises.any() or not _lie_on_boundaries(design, beta, level):
        return None
    np.fill_diagonal(rests, False)
    if len(apart := np.flatnonzero(~(rests | rests.T).any(axis=0))):
        return Separation(True, classes=tuple(apart.tolist()))
    return Separation(False, classes=_fewest_involved(rises | rises.T))


def _lie_on_boundaries(design: Design, beta: Floats, level: Bools) -> bool:
    """Whether the rows with no margin, by class and row, can truly have none.

    Beside far rows, near ones all look alike. On a basis of their own, those on a boundary between
    two different scores must leave some term undetermined.
    """
    data, sides = design.data, np.unique(beta, axis=0, return_inverse=True)[1].ravel()
    own, rank = sides[data.y.astype(np.intp)], design.independence.rank
    against = [level[sides == side].any(axis=0) for side in range(sides.max() + 1)]
    for a, b in combinations(range(len(against)), 2):
        rows = np.flatnonzero((against[a] & (own == b)) | (against[b] & (own == a)))
        if len(rows) >= rank:
            boundary = Design.build(design.terms, data.subset(rows))
            if boundary.independence.rank >= rank:
                return False
    return True


def _fewest_involved(pairs: Bools) -> tuple[int, ...]:
    """A few classes, one of which is in each of these pairs."""
    named = []
    while pairs.any():
        named.append(int(pairs.sum(axis=0).argmax()))
        pairs[named[-1]] = pairs[:, named[-1]] = False
    return tuple(sorted(named))
