"""One test for each term of the formula, of type II.

A term is added to a model of all the others, less those that contain it: a is tested without a:b.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from regression_studio.analysis.inference import Inference
from regression_studio.analysis.nested import Test, deviance_of, nested_test
from regression_studio.design.expansion import dense
from regression_studio.design.linalg import triangular_factor
from regression_studio.progress import checkpoint
from regression_studio.study.term_groups import TermGroup

_MOST_WORK = 2e9  # rows times terms squared, over all the refits: about a second
_TOO_LONG = "The model is too large to refit once for each term. Compare two models instead."
_ADDS_NOTHING = "The other terms already hold this one, so it adds nothing to test."
_NOT_FOUND = "The model without this term has no best fit that can be found."
_SINGULAR = "Some terms depend on others, and this model has no likelihood to compare refits by."


def term_tests(inference: Inference, groups: Sequence[TermGroup]) -> list[Test]:
    if reason := inference.untestable:
        return [Test(reason=reason)] * len(groups)
    from scipy.special import fdtrc

    problem, having = inference.problem, defaultdict(list)
    family, design = problem.family, problem.design
    for group in groups:
        for part in group.parts:
            having[part].append(group)
    rows = design.term_count if family.quadratic else problem.row_count
    affordable = rows * problem.parameter_count**2 * len(groups) <= _MOST_WORK

    sources = defaultdict(set)  # the places of β that each coefficient is made from
    for place, source in np.transpose(design.basis.to_raw.matrix.nonzero()).tolist():
        sources[place].add(source)

    def stand_apart(places: list[int]) -> bool:
        """Whether these coefficients are 0 just when the same places of β are."""
        return set(places).issuperset(source for j in places for source in sources[j])

    @cache
    def without(dropped: frozenset[int]) -> tuple[float, int] | None:
        kept = [j for j in range(design.term_count) if j not in dropped]
        return deviance_of(problem, kept) if dropped else (inference.deviance, problem.freedom)

    def test(group: TermGroup) -> Test:
        checkpoint("Testing each term")
        above = [j for each in having[group.parts[0]] if each.contains(group) for j in each.places]
        own = list(group.places)
        apart = stand_apart(above) and stand_apart(above + own)
        if not family.has_likelihood:
            if problem.is_singular:
                return Test(reason=_SINGULAR)
            f = _wald(inference, above, own, apart) / len(own)
            return Test(len(own), None, f, float(fdtrc(len(own), inference.residual_df, f)))
        if family.quadratic and not problem.is_singular and apart:
            gain = _wald(inference, above, own, apart) * (inference.residual_sd or 1.0) ** 2
            return nested_test(gain, len(own), inference)
        if not affordable:
            return Test(reason=_TOO_LONG)
        smaller, larger = without(frozenset(above + own)), without(frozenset(above))
        if smaller is None or larger is None:
            return Test(reason=_NOT_FOUND)
        if larger[1] <= smaller[1]:
            return Test(0, reason=_ADDS_NOTHING)
        return nested_test(smaller[0] - larger[0], larger[1] - smaller[1], inference)

    return [test(group) for group in groups]


def _wald(inference: Inference, above: list[int], own: list[int], apart: bool) -> float:
    """Wald's χ² for all these terms, less that for those `above`. It is exact for least squares."""
    basis, root = inference.classical_root
    assert inference.problem.optimum is not None
    beta, places = inference.problem.optimum.estimate.on(basis).beta, above + own
    if apart:
        root, beta = root[places], beta[places]
    else:
        to_raw = dense(basis.to_raw.matrix[places])
        root, beta = to_raw @ root, to_raw @ beta
    steps = np.linalg.solve(triangular_factor(root.T).T, beta)[len(above) :]
    return float(steps @ steps)
