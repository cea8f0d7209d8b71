"""The lasso's minimum of a quadratic at every λ₁ at once: between corners it moves in a line."""

import numpy as np

from regression_studio.arrays import Bools, Floats
from regression_studio.progress import checkpoint

# Of a term's sum of squares, the least share that the terms in play must leave unexplained.
_INDEPENDENT = 1e-8
_TOLERANCE = 1e-9


@np.errstate(all="ignore")
def lasso_paths(grams: Floats, moments: Floats, lassos: Floats) -> tuple[Floats, Bools]:
    """For each G and b, the θ that minimise θᵀGθ / 2 − bᵀθ + λ₁Σ|θⱼ|: [problem, λ₁, θ].

    Also where each is proved to be the minimum, which nearly dependent terms can prevent.
    """
    ends, levels, rates = _stretches(grams, moments, float(lassos.min()))
    stretch = (ends[:, :, None] > lassos).sum(axis=0).clip(max=len(ends) - 1)
    each = np.arange(len(grams))[:, None]
    thetas = levels[stretch, each] + rates[stretch, each] * lassos[:, None]

    pulls, limits = moments[:, None] - thetas @ grams, lassos[:, None]
    errors = np.where(thetas == 0, abs(pulls) - limits, abs(pulls - limits * np.sign(thetas)))
    lengths = np.sqrt(np.einsum("kjj->kj", grams))
    sizes = lengths * np.fmax.reduce(abs(moments) / lengths, axis=1, keepdims=True)
    proved = (errors <= _TOLERANCE * sizes[:, None]).all(axis=2)
    # Without a penalty, a term left out is a dependent one, and the least norm must decide.
    return thetas, proved & ((lassos > 0) | thetas.all(axis=2))


def wide_lasso_path(terms: Floats, y: Floats, ridge: float, lassos: Floats) -> tuple[Floats, Bools]:
    """The same for one X with far more terms than rows, and for λ₁ above 0.

    The path is followed on the terms that pull hardest, until no other pulls more than its λ₁.
    """
    count, width = terms.shape
    moments, chosen = y @ terms, np.arange(0)
    excess = abs(moments)
    while True:
        hardest = np.argsort(-excess)[: max(count, len(chosen) // 2)]
        chosen = np.union1d(chosen, hardest)
        some = terms[:, chosen]
        gram = some.T @ some + ridge * np.eye(len(chosen))
        (path,), (proved,) = lasso_paths(gram[None], moments[None, chosen], lassos)
        excess = (abs((y - path[proved] @ some.T) @ terms) / lassos[proved, None]).max(0, initial=0)
        excess[chosen] = 0.0
        if not excess.max() > 1 + _TOLERANCE:
            thetas = np.zeros((len(lassos), width))
            thetas[:, chosen] = path
            return thetas, proved


def _stretches(grams: Floats, moments: Floats, lowest: float) -> tuple[Floats, Floats, Floats]:
    """From the largest λ₁ down: where each stretch ends, and θ = level + rate × λ₁ along it.

    A term has a θ and a pull, b − Gθ. In play its pull is ±λ₁, and otherwise its θ is 0. The
    table gives each unknown from the knowns, and at a corner one term's two change places.
    """
    count, width = moments.shape
    table = np.concatenate([-grams, moments[:, :, None]], axis=2)
    level, diagonal = table[:, :, -1], np.einsum("kjj->kj", table[:, :, :-1])
    least = _INDEPENDENT * diagonal
    signs, each, end = np.zeros((count, width)), np.arange(count), np.full(count, np.inf)
    found = []
    for _ in range(10 * width + 10):
        checkpoint("Following the lasso's path")
        rate, side, playing = (
            (table[:, :, :-1] @ signs[:, :, None])[..., 0],
            np.sign(level),
            signs != 0,
        )
        corners = np.where(playing, -level / rate, level / (side - rate))
        turns = np.where(playing, side == -signs, diagonal < least) & (corners > 0)
        corners = np.where(turns, corners, 0.0)
        j = corners.argmax(axis=1)
        end = np.minimum(end, corners[each, j])
        found.append((end, np.where(playing, level, 0.0), np.where(playing, rate, 0.0)))
        if (end <= lowest).all():
            break
        signs[each, j] = np.where(playing[each, j], 0.0, side[each, j])
        pivot = diagonal[each, j]
        row, column = table[each, j] / -pivot[:, None], table[each, :, j]
        table += column[:, :, None] * row[:, None]
        table[each, j], table[each, :, j] = row, column / pivot[:, None]
        diagonal[each, j] = 1 / pivot
    ends, levels, rates = map(np.array, zip(*found, strict=True))
    return ends, levels, rates
