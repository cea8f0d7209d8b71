"""Puts together J as a function of θ."""

from dataclasses import replace

from regression_studio.costs.cost import RowCost
from regression_studio.costs.joint_loss import JointLoss
from regression_studio.costs.least_squares import LeastSquares
from regression_studio.costs.mean_loss import MeanLoss
from regression_studio.costs.penalty import Penalty
from regression_studio.design.matrix import DesignMatrix
from regression_studio.design.reduction import reduce_rows
from regression_studio.design.rows import Observations
from regression_studio.design.scaling import Scaling
from regression_studio.families.family import Family
from regression_studio.families.softmax import Softmax


def theta_cost(
    scaling: Scaling,
    family: Family,
    penalty: Penalty,
    data: Observations,
    offset: float = 0.0,
    eager_hessian: bool = False,
) -> RowCost:
    """As the training rows or a sample of them give it, with `offset` taken from y."""
    design, to_beta = scaling.design, scaling.to_beta
    x = DesignMatrix(design.basis, data.rows, to_beta)
    cost: RowCost
    if isinstance(family, Softmax):
        cost = JointLoss(family, x, data, None, eager_hessian)
    else:
        moved = replace(data, y=data.y - offset) if offset else data
        cost = MeanLoss(family, x, moved, eager_hessian)
    if family.quadratic:
        reduced = design.reduction if data is design.data else reduce_rows(design.basis, data)
        target = reduced.factor[:, -1] + (reduced.offset - offset) * reduced.factor[:, 0]
        cost = LeastSquares(reduced.matrix @ to_beta, target, data.total_weight, by_rows=cost)
    return penalty.added_to(cost, design.terms, design.data.total_weight, family.score_count)
