"""A locally weighted model's costs at each τ. The folds share one scaling, so τ is one distance."""

import numpy as np

from regression_studio.analysis.folds import Folds, Splits
from regression_studio.analysis.trial_fits import Gap
from regression_studio.analysis.validation import IN_COSTS, Score
from regression_studio.arrays import Floats, finite_or_none
from regression_studio.design.rows import Observations
from regression_studio.problem.smoother import Smoother


@np.errstate(all="ignore")
def bandwidth_score(splits: Splits, smoother: Smoother, bandwidth: float, ridge: float) -> Score:
    data, against = splits.data, splits.against

    def costs(predictions: Floats, scored: Observations) -> Floats:
        return IN_COSTS[splits.measure] * (predictions - scored.y) ** 2 / 2

    score = Score(
        finite_or_none(float(data.mean(costs(smoother.fit_at(data.rows, bandwidth, ridge), data))))
    )
    if isinstance(against, Folds):
        everyone, weights = np.arange(len(data)), 1.0 if data.weights is None else data.weights
        each = costs(smoother.left_out(everyone, against.labels, bandwidth, ridge), data)
        totals = np.bincount(against.labels, weights * each)
        score.fold_costs = (totals / np.bincount(against.labels, data.weights)).tolist()
        score.validation = finite_or_none(float(data.mean(each)))
    else:
        score.row_costs = costs(smoother.fit_at(against.rows, bandwidth, ridge), against)
        score.fold_costs = [float(against.mean(score.row_costs))]
        score.validation = finite_or_none(score.fold_costs[0])
    return Score(score.training, gap=Gap.TOO_LARGE) if score.validation is None else score
