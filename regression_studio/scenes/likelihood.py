"""The distribution that a model gives each row's target, and how likely the data then are."""

from dataclasses import dataclass, replace

import numpy as np

from regression_studio.analysis.inference import Inference
from regression_studio.arrays import Floats, Ints
from regression_studio.design.rows import Observations
from regression_studio.errors import InputError
from regression_studio.scenes.fit_scene import FitScene, Placement, Projection, place_rows
from regression_studio.scenes.geometry import Span, cloud, span_of
from regression_studio.study.run import Frame, Run

MOST_ROWS = 150
_CANDIDATES = 5000
_SEEN = 0.05  # of a distribution's peak


@dataclass(frozen=True, eq=False)
class Stands:
    """A distribution at each chosen row. Heights are densities, or probabilities."""

    means: Floats
    values: Floats
    """Indexed [row, value], as is `heights`."""
    heights: Floats
    observed: Floats
    """The height at the row's own target: its likelihood."""


@dataclass(frozen=True, eq=False)
class LikelihoodScene:
    """Unless one input settles the prediction, the rows stand at their scores under `reference`."""

    fit: FitScene
    reference: Frame
    """The best fit or, where there is none, the run's last."""
    x: Floats
    chosen: Observations
    variance: float
    """Of a row of weight 1, at its most likely for the reference. 1 unless it must be estimated."""
    ceiling: float
    """ℓ if every prediction were perfect."""

    @property
    def by_score(self) -> bool:
        return self.fit.projection.kind != "curve"

    def deviance(self, frame: Frame) -> float:
        """For least squares, the sum of the squared residuals."""
        problem = frame.run.problem
        penalty = problem.penalty_at(frame.theta) if problem.penalty else 0.0
        return 2 * problem.total_weight * (frame.cost - penalty)

    def log_likelihood(self, frame: Frame) -> float:
        return self.ceiling - self.deviance(frame) / (2 * self.variance)

    @np.errstate(all="ignore")
    def stands(self, frame: Frame) -> Stands:
        family, data = frame.run.family, self.chosen
        scores = frame.score(data.rows)[:, None]
        weights = np.ones(len(data)) if data.weights is None else data.weights
        sds = np.sqrt(self.variance / weights)[:, None]
        values = family.outcomes(scores, sds)
        heights = np.exp(family.log_likelihoods(scores, values, sds))
        observed = np.exp(family.log_likelihoods(scores, data.y[:, None], sds))
        return Stands(family.mean(scores[:, 0]), values, heights, observed[:, 0])

    def spans(self) -> tuple[Span, Span]:
        """With room for the distributions on the right, and for a line of text on top."""
        placement, stands = self.fit.placement, self.stands(self.reference)
        (left, right), (bottom, top) = placement.x_span, placement.y_span
        seen = stands.values[stands.heights > _SEEN * stands.heights.max(axis=1, keepdims=True)]
        room = (top - bottom) / 2
        bottom, top = span_of([bottom, top], seen.clip(bottom - room, top + room), pad=0)
        return (left, right + 0.08 * (right - left)), (bottom, top + 0.14 * (top - bottom))


def likelihood_scene(run: Run, count: int) -> LikelihoodScene:
    """With distributions at up to `count` rows. This passes over the rows."""
    data, family = run.selection.training, run.family
    reference = run.best or run.frame(0 if run.status == "diverged" else run.last_step)
    fitted = Inference(
        run.problem, reference.estimate, reference.coefficients, reference.cost, True
    )
    variance = 1.0 if family.known_dispersion else fitted.deviance / len(data)
    if not variance > 0 or fitted.is_perfect:
        raise InputError(
            "The best fit passes through every row, so the most likely noise is 0 and the "
            "likelihood has no greatest value. This needs more rows than parameters, and noise."
        )
    projection, scores = Projection.overview(run), reference.score(data.rows)
    some = data.subset(data.rows.evenly(_CANDIDATES))
    if projection.kind == "curve" and not run.selection.levels:
        placement = place_rows(run, projection)
        training = {key: each for key, each in placement.clouds.items() if key[0] == "train"}
        placement, x = replace(placement, clouds=training), projection.place(reference, some)[0]
    else:
        placement, x = _by_score(run, scores), scores[data.rows.evenly(_CANDIDATES)]
    picked = _spread_out(x, count)
    ceiling = fitted.log_likelihood + fitted.deviance / (2 * variance)
    fit = FitScene(run, placement)
    return LikelihoodScene(fit, reference, x[picked], some.subset(picked), variance, ceiling)


def _by_score(run: Run, scores: Floats) -> Placement:
    y = run.selection.training.y
    spans = span_of(scores), span_of(y, pad=0.07)
    members = {0: y == 0, 1: y == 1} if run.family.predicts_class else {None: slice(None)}
    clouds = {
        ("train", label): cloud(scores[which], y[which], spans=spans)
        for label, which in members.items()
    }
    return Placement(Projection("actual"), clouds, *spans)


def _spread_out(x: Floats, count: int) -> Ints:
    """All the positions if they are few, or else those nearest to evenly spaced places."""
    if len(x) <= count:
        return np.arange(len(x))
    places = np.linspace(x.min(), x.max(), count)
    distances = abs(x - places[:, None])
    near = distances.min(axis=1) <= (places[1] - places[0]) / 3
    return np.unique(distances.argmin(axis=1)[near])
