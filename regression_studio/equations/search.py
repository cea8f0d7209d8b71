"""Finds an equation's parameters with no start. It is seeded, and knows nothing of any data set.

The parameters that enter linearly are solved for at every trial (variable projection). The others
are guessed by the thousand, and the best guesses are polished side by side. Later rounds keep the
best answer and guess some of its parameters again.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from regression_studio.arrays import EPSILON, Floats
from regression_studio.equations.curve import Columns, Curve
from regression_studio.equations.guesses import Guesser
from regression_studio.progress import checkpoint

_TASK = "Searching for the parameters"
SAMPLE_ROWS = 400
_GUESSES, _POLISHED, _POLISHING_STEPS = 1200, 24, 40
_CELLS_AT_ONCE = 60_000
_MOST_ROUNDS = 40
_SAME_COST = 1e-6
_RIDGE = 1e-13


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows to fit. Arrays of θ have a row for each trial."""

    curve: Curve
    columns: Columns
    y: Floats
    roots: Floats
    """Of the rows' weights, scaled so that y varies by about 1."""

    @property
    def rounding(self) -> float:
        return float(np.sum((64 * EPSILON * self.y * self.roots) ** 2))

    def completed(self, thetas: Floats) -> tuple[Floats, Floats]:
        """With the linear parameters solved for; and each one's sum of squares, or infinity."""
        size = max(1, _CELLS_AT_ONCE // len(self.y))
        parts = [self._solved(thetas[k : k + size])[:2] for k in range(0, len(thetas), size)]
        return np.concatenate([each for each, _ in parts]), np.concatenate([s for _, s in parts])

    def polished(self, thetas: Floats, steps: int = _POLISHING_STEPS) -> tuple[Floats, Floats]:
        """Levenberg-Marquardt on the other parameters, for all the trials at once."""
        free = self.curve.nonlinear
        thetas, squares, residuals, columns = self._solved(thetas)
        damping, moving = np.full(len(thetas), 1e-2), np.flatnonzero(np.isfinite(squares))
        for _ in range(steps if free else 0):
            if not len(moving):
                break
            checkpoint(_TASK)
            slopes = self.curve.with_slopes(thetas[moving], self.columns, free)[1]
            slopes = slopes * self.roots[:, None]
            slopes = slopes - columns[moving] @ _least_squares(columns[moving], slopes)
            trials = thetas[moving]
            step = _least_squares(slopes, residuals[moving, :, None], damping[moving])
            trials[:, free] += step[..., 0]
            found = self._solved(trials)
            gains = squares[moving] - found[1]
            for kept, new in zip((thetas, squares, residuals, columns), found, strict=True):
                kept[moving[gains > 0]] = new[gains > 0]
            damping[moving] *= np.where(gains > 0, 0.1, 8.0)
            settled = (abs(gains) <= 1e-10 * squares[moving] + self.rounding) | (
                damping[moving] > 1e6
            )
            moving = moving[~settled]
        return thetas, squares

    def _solved(self, thetas: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Also the residuals, and the linear parameters' columns."""
        linear, thetas = self.curve.linear, thetas.copy()
        thetas[:, linear] = 0.0
        values, columns = self.curve.with_slopes(thetas, self.columns, linear)
        residuals, columns = (self.y - values) * self.roots, columns * self.roots[:, None]
        if linear:
            solved = _least_squares(columns, residuals[..., None])
            residuals = residuals - (columns @ solved)[..., 0]
            thetas[:, linear] = solved[..., 0]
        squares = np.einsum("ij,ij->i", residuals, residuals)
        is_sound = np.isfinite(squares) & np.isfinite(thetas).all(axis=1)
        return thetas, np.where(is_sound, squares, np.inf), residuals, columns


def _least_squares(matrices: Floats, targets: Floats, damping: Floats | float = 0.0) -> Floats:
    """For each matrix. Columns are normalised, so that their units do not matter."""
    sizes = abs(matrices).max(axis=1, keepdims=True, initial=0.0)
    sizes[~(sizes > 1e-290)] = np.inf
    columns = (matrices / sizes).swapaxes(1, 2)
    gram = columns @ columns.swapaxes(1, 2)
    gram[~np.isfinite(gram)] = 0.0
    diagonal = np.einsum("ijj->ij", gram)
    diagonal += np.maximum(diagonal, 1.0) * (np.reshape(damping, (-1, 1)) + _RIDGE)
    return np.linalg.solve(gram, columns @ targets) / sizes.swapaxes(1, 2)


@dataclass(frozen=True, eq=False)
class Found:
    thetas: Floats
    """The different minima, the best and plainest first."""
    guess: Floats
    """The guess that led to the best."""


def search(sample: Sample) -> Found | None:
    """None if no guess gives every row a finite value."""
    guesser, free = Guesser(sample.curve, sample.columns, sample.y), len(sample.curve.nonlinear)
    patience = (0, 1, 1, 3)[free] if free < 4 else 8
    patience += 2 * (len(guesser.waves) > 1)
    rounds, idle, best, least = [], 0, None, np.inf
    with np.errstate(all="ignore"):
        for turn in range(_MOST_ROUNDS):
            checkpoint(_TASK, max(turn / _MOST_ROUNDS, idle / (patience + 1)))
            is_fresh = free < 2 or turn % 3 == 2
            count = _GUESSES if free > 1 else 1 + 300 * free * (1 + len(guesser.waves))
            guesses = (
                guesser.draw(count) if best is None or is_fresh else guesser.redraw(best, count)
            )
            guesses, squares = sample.completed(np.unique(guesses, axis=0))
            # Some of the runners-up too, since the best guesses often share one valley.
            order = np.argsort(squares, kind="stable")
            guesses = guesses[
                np.r_[order[: _POLISHED // 2], order[_POLISHED // 2 :: 10][: _POLISHED // 2]]
            ]
            thetas, squares = sample.polished(guesses)
            rounds.append((thetas, squares, guesses))
            idle = 0 if squares.min() < least * (1 - _SAME_COST) - sample.rounding else idle + 1
            if squares.min() < least:
                best, least = thetas[squares.argmin()], squares.min()
            if idle >= patience + 2 * (best is None) or least <= sample.rounding:
                break
        if best is None:
            return None
        thetas, squares, starts = map(np.concatenate, zip(*rounds, strict=True))
        order = np.argsort(squares, kind="stable")[: np.count_nonzero(np.isfinite(squares))]
        thetas[order[:8]], squares[order[:8]] = sample.polished(thetas[order[:8]], 150)
        order = order[np.argsort(squares[order], kind="stable")]
        ties = order[squares[order] <= squares[order[0]] * (1 + _SAME_COST) + sample.rounding]
        plainest = _plainest(sample, guesser, thetas[ties[:40]], squares[order[0]])
    distinct = order[1:][
        np.diff(squares[order]) > _SAME_COST * squares[order[1:]] + sample.rounding
    ]
    nearest = ties[np.argmin((np.sign(thetas[ties]) != np.sign(plainest)).sum(axis=1))]
    return Found(np.vstack([plainest, thetas[distinct[:7]]]), starts[nearest])


def _plainest(sample: Sample, guesser: Guesser, thetas: Floats, least: float) -> Floats:
    """Of these equally good answers and their mirror images: the slowest waves, and then the fewest
    negative values. A parameter that makes no difference is set to 1."""
    free, phases = sample.curve.nonlinear, guesser.phases
    rates = [j for j in guesser.waves if j not in phases]
    others = [j for j in range(thetas.shape[1]) if j not in phases]

    def best_of(trials: Floats) -> Floats:
        trials, squares = sample.completed(trials)
        kept = trials[squares <= least * (1 + 2 * _SAME_COST) + 2 * sample.rounding]
        if not len(kept):
            return trials[squares.argmin()]
        speeds = np.log(abs(kept[:, rates])) @ -guesser.units[rates].sum(axis=1)
        is_slowest = speeds <= speeds.min() + 1e-3
        keys = (
            abs(kept[:, phases]).sum(axis=1).round(3),
            (kept[:, others] < 0).sum(axis=1),
            (kept[:, free] != 1).sum(axis=1),
            (kept[:, [j for j in free if j in others]] < 0).sum(axis=1),
            ~is_slowest,
        )
        return kept[np.lexsort(keys)[0]]

    theta = best_of(thetas)
    for _ in range(len(free)):
        trials = [theta]
        for j in free:
            trials.append(np.where(np.arange(len(theta)) == j, 1.0, theta))
        for j, k, turn in product(free, free, (0, np.pi) if phases else (0,)):
            mirrored = theta.copy()
            mirrored[[j, k]] *= -1
            trials.append(mirrored + turn * np.isin(np.arange(len(theta)), phases))
        for j, turn in product(phases, (0, np.pi)):
            trials.append(theta.copy())
            trials[-1][j] = (theta[j] + turn + np.pi) % (2 * np.pi) - np.pi
        before, theta = theta, best_of(np.array(trials))
        if np.array_equal(before[free], theta[free]):
            break
    return theta
