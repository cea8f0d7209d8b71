"""A study's refits to resampled rows: their curves, and each coefficient's spread."""

from dataclasses import dataclass

import numpy as np

from regression_studio.analysis.bootstrap import MOST_LOST, Resamples, bootstrap
from regression_studio.analysis.inference import Inference
from regression_studio.arrays import Floats
from regression_studio.errors import InputError
from regression_studio.problem.equation import EquationProblem
from regression_studio.progress import checkpoint
from regression_studio.scenes.geometry import Span, is_drawable, span_of
from regression_studio.study.run import Run

# Rows times parameters that are refitted in a few seconds, together and one resample at a time.
_WORK, _MOST_PENALISED, _FEWEST = 2e8, 500, 50
_BINS = 32
_TAILS = 0.2, 2.5, 97.5, 99.8


@dataclass(frozen=True, eq=False)
class Spread:
    """One coefficient over the resamples."""

    estimate: float
    sd: float
    middle: Span
    """Where the middle 95% lie."""
    textbook: Span | None
    """The classical 95% interval."""
    textbook_error: float | None
    span: Span
    counts: Floats
    """In equal bins over `span`, which leaves out the wildest few."""


@dataclass(frozen=True, eq=False)
class Resampled:
    fits: Resamples
    spreads: list[Spread | None]
    """None for a coefficient that the data do not determine, or that no float can hold."""
    no_textbook: str | None
    """Why there are no classical intervals."""

    @property
    def count(self) -> int:
        return len(self.fits.betas) + self.fits.lost

    @property
    def is_sound(self) -> bool:
        return self.fits.lost <= MOST_LOST * self.count


def resample(run: Run) -> Resampled:
    """The resamples of bootstrap errors, or the first of them. The run must have a best fit."""
    problem, best, settings = run.problem, run.best, run.settings
    assert best is not None
    fits = run.covariance and run.covariance.resamples
    if not fits:
        affordable = int(_WORK / (problem.row_count * problem.parameter_count))
        if isinstance(problem, EquationProblem) and not problem.is_level:  # each refit crawls
            affordable = _FEWEST
        if problem.penalty:
            affordable = min(affordable, _MOST_PENALISED)
        fits = bootstrap(problem, min(settings.resamples, max(affordable, _FEWEST)), settings.seed)
    if len(fits.betas) < 2:
        raise InputError(
            "Hardly any resample of these rows has a single best fit. Use fewer terms, or add a "
            "ridge penalty."
        )
    textbook = Inference(problem, best.estimate, best.coefficients, best.cost, True)
    spreads = []
    for j, values in enumerate(fits.coefficients.T):
        checkpoint("Counting the coefficients", j / len(best.coefficients))
        known = bool(problem.penalty) or textbook.identified[j]
        spreads.append(_spread(values, textbook, j) if known else None)
    return Resampled(fits, spreads, textbook.no_errors)


@np.errstate(all="ignore")
def _spread(values: Floats, textbook: Inference, j: int) -> Spread | None:
    estimate, error = float(textbook.coefficients[j]), float(textbook.standard_errors[j])
    sd = float(values.std(ddof=1))
    if not np.isfinite(sd + estimate):
        return None
    least, low, high, most = np.percentile(values, _TAILS).tolist()
    interval = None
    if np.isfinite(error):
        interval = float(textbook.intervals[0][j]), float(textbook.intervals[1][j])
    reach = high - low or np.inf
    ends = [max(least, low - reach), min(most, high + reach), estimate, *(interval or ())]
    span = span_of(ends, pad=0.04)
    if not is_drawable(span):
        span = span_of([estimate])
    if not is_drawable(span):
        return None
    counts = np.histogram(values, min(_BINS, len(values) // 4 + 1), span)[0].astype(float)
    return Spread(estimate, sd, (low, high), interval, error if interval else None, span, counts)
