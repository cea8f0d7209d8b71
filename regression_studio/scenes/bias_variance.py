"""Many fits of a study to other samples, and their error against the degree or λ."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regression_studio.analysis.bias_variance import Decomposition, decompose, fresh_fits
from regression_studio.analysis.bootstrap import MOST_LOST, Resamples, bootstrap
from regression_studio.arrays import Floats
from regression_studio.costs.penalty import Penalty
from regression_studio.data.samples.draws import Draws
from regression_studio.data.samples.tables import truth_of
from regression_studio.data.truth import Truth
from regression_studio.design.design import Design
from regression_studio.design.rows import Rows
from regression_studio.errors import InputError
from regression_studio.lazy import lazy
from regression_studio.problem.problem import Problem
from regression_studio.progress import part_of
from regression_studio.scenes.curves import rows_along
from regression_studio.scenes.fit_scene import Projection
from regression_studio.scenes.refits import Refits, draw_refits
from regression_studio.study.run import Run
from regression_studio.study.sweeps import ridge_grid

Varied = Literal["degree", "ridge"]
_FEWEST_PAIRS, _MOST_PAIRS, _PAIRED_ROWS = 5, 100, 200_000
_PILOT = 20
_GRID_POINTS, _MOST_PLACES = 200, 2000
_MOST_RIDGES, _SOLVED_DEGREE, _SEARCHED_DEGREE = 12, 10, 6
_MOST_TERMS, _WORK = 40, 3e8  # samples times rows times terms squared
_APART = 1 << 40  # from the seeds that made the data


@dataclass(frozen=True, eq=False)
class Outcome:
    """Of the model as it is set."""

    picture: Refits
    parts: Decomposition
    lost: int
    known: bool
    """Whether the samples came from a truth, and are not resamples."""
    along_curve: bool


@dataclass(frozen=True, eq=False)
class Tradeoff:
    varied: Varied
    values: Sequence[float]
    parts: list[Decomposition | None]
    """None where too many samples have no single best fit."""

    @property
    def best(self) -> int | None:
        """The position of the least error, which takes a truth to know."""
        known = {i: p.total for i, p in enumerate(self.parts) if p and p.noise is not None}
        return min(known, key=known.__getitem__, default=None)


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every model gets the same samples. The run must have a best fit."""

    run: Run
    draw: int = 0

    @property
    def count(self) -> int:
        pairs = _PAIRED_ROWS // self.run.problem.row_count
        return 2 * min(max(pairs, _FEWEST_PAIRS), _MOST_PAIRS)

    @lazy
    def truth(self) -> Truth | None:
        """Only if the model predicts the truth's own target, coded as it was drawn."""
        selection, truth = self.run.selection, truth_of(self.run.study.table)
        if truth is None or selection.target.name != truth.target:
            return None
        drawn = truth.drawn[truth.target][selection.rows.table_rows]
        return truth if np.array_equal(drawn, selection.training.y) else None

    def outcome(self, projection: Projection) -> Outcome:
        fits = self._fits(self.run.problem, self.count)
        if not (parts := self._parts(fits)):
            raise InputError(
                f"Of {self.count} samples, {fits.lost} have no single best fit, which leaves too "
                "few to compare. Use fewer terms, or add a ridge penalty."
            )
        picture = draw_refits(self.run, projection, fits, True, self.truth)
        return Outcome(picture, parts, fits.lost, self.truth is not None, self._grid is not None)

    def tradeoff(self, varied: Varied) -> Tradeoff:
        values = self.degrees() if varied == "degree" else self._ridges()
        parts: list[Decomposition | None] = []
        for position, problem in enumerate(self._problems(varied, values)):
            with part_of("Fitting the samples", position, len(values)):
                parts.append(self._parts_of(problem))
            if varied == "degree" and parts[-1] is None:
                break  # more terms cannot give a sample the single best fit that it lacks
        return Tradeoff(varied, values, parts + [None] * (len(values) - len(parts)))

    def degrees(self) -> Sequence[float]:
        """As many as take a few seconds, and at least up to the one in use."""
        selection, settings, rows = (
            self.run.selection,
            self.run.settings,
            self.run.problem.row_count,
        )
        usual = _SOLVED_DEGREE if selection.family.quadratic else _SEARCHED_DEGREE
        most_terms = min(_MOST_TERMS, (_WORK / (rows * self.count)) ** 0.5)
        highest = 2
        with suppress(InputError):  # too many terms to list
            while highest < usual:
                if len(selection.terms(settings.replace(degree=highest + 1))) > most_terms:
                    break
                highest += 1
        return range(1, max(highest, settings.degree) + 1)

    def _ridges(self) -> Sequence[float]:
        ridges = ridge_grid(self.run.problem)[1:]
        return ridges[:: -(-len(ridges) // _MOST_RIDGES)]

    def _problems(self, varied: Varied, values: Sequence[float]) -> Iterator[Problem]:
        selection, problem = self.run.selection, self.run.problem
        settings = self.run.settings.replace(delta=problem.family.delta)
        for value in values:
            if varied == "ridge":
                yield replace(problem, penalty=Penalty(value, settings.lasso), shared=None)
            else:
                terms = selection.terms(settings.replace(degree=int(value)))
                yield selection.problem(Design.build(terms, selection.training), settings)

    def _parts_of(self, problem: Problem) -> Decomposition | None:
        try:
            if problem.optimum is None:
                return None
        except InputError:
            return None
        if self.count > _PILOT and self._fits(problem, _PILOT).lost > 2 * MOST_LOST * _PILOT:
            return None
        return self._parts(self._fits(problem, self.count))

    def _fits(self, problem: Problem, count: int) -> Resamples:
        seed, truth = self.run.settings.seed + self.draw, self.truth
        if truth is None:
            return bootstrap(problem, count, seed)
        features = _features(truth, self.run.selection.rows)
        targets = Draws(_APART + seed, problem.row_count).mirrored_targets(truth, *features)
        return fresh_fits(problem, targets, count)

    def _parts(self, fits: Resamples) -> Decomposition | None:
        """The fits that are left would understate the variance, if many were lost."""
        if fits.lost > MOST_LOST * self.count:
            return None
        (rows, moments), mean = self._places, self.run.family.mean
        with np.errstate(all="ignore"):
            predictions = np.array([mean(each.scores(rows)) for each in fits.estimates()])
        return decompose(predictions, moments)

    @lazy
    def _grid(self) -> tuple[int, Floats] | None:
        """The one number that the model and the truth follow from, over its training range."""
        selection, truth = self.run.selection, self.truth
        encoder = selection.encoder
        if truth is None or tuple(encoder.sources) != truth.features or len(truth.features) > 1:
            return None
        position = encoder.positions.get(truth.features[0])
        if position is None or encoder.group_count(position):
            return None
        values = encoder.values_of(position, selection.rows)
        return position, np.linspace(values.min(), values.max(), _GRID_POINTS)

    @lazy
    def _places(self) -> tuple[Rows, tuple[Floats, Floats] | None]:
        """Where the error is measured, and the target's mean and variance there."""
        rows, truth = self.run.selection.rows, self.truth
        if self._grid:
            rows, features = rows_along(self.run, dict([self._grid])), [self._grid[1]]
        else:
            rows = rows.subset(rows.evenly(_MOST_PLACES))
            features = _features(truth, rows) if truth else []
        return rows, (truth.mean(*features), truth.variance(*features)) if truth else None


def _features(truth: Truth, rows: Rows) -> list[Floats]:
    return [truth.drawn[name][rows.table_rows] for name in truth.features]
